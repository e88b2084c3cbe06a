"""Cheng et al. 2011: GC correction, and single cells. No real single-cell array is at hand, so those are simulated."""

from dataclasses import replace
from functools import cache

import numpy as np

from cghdesk.engine.settings import VARIANT
from cghdesk.engine.simulation import SINGLE_CELL, Planted, simulate, whole_chromosome
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.calls import Direction
from cghdesk.quantiles import mad_sd
from tests.arrays import analyse, analyse_batch, design, pack, simulated, wavy_chr15


def _change(chrom, start_mb, size_mb, copies):
    return Planted(chrom, start_mb * 10**6, (start_mb + size_mb) * 10**6, copies)


SEVEN_CELLS = (
    (_change("chr18", 0, 10, 3), _change("chr2", 100, 40, 1)),
    (_change("chr1", 160, 60, 3),),
    (_change("chr4", 150, 20, 1), _change("chr14", 70, 30, 3)),
    (_change("chr9", 80, 15, 3),),
    (_change("chr7", 100, 10, 1), _change("chr20", 35, 25, 3)),
    (_change("chr3", 20, 50, 1),),
    (_change("chr12", 50, 12, 3),),
)
SHARED = _change("chr5", 100, 20, 3)
_BULK = {"gc.method": "none", "recurrent.method": "none"}
METHODS = {  # the settings, and the paper's TPR and FPR
    "Single-cell preset": ({}, ""),
    "Channel clone, as published": ({VARIANT: "full"}, "0.98, 0.006"),
    "CG": ({VARIANT: "CG"}, "0.86, 0.06"),
    "CA": ({VARIANT: "CA"}, "worse than the full method"),
    "CGprobeA": ({VARIANT: "CGprobeA"}, "0.86, 0.015"),
    "CGACBS": ({VARIANT: "CGACBS"}, "0.86, 0.02"),
    "Lowess": (_BULK | {"normalization.method": "lowess"}, "0.66, 0.13"),
    "popLowess": (_BULK | {"normalization.method": "poplowess"}, "0.71, 0.15"),
    "CGHnormaliter": (_BULK | {"normalization.method": "cghnormaliter"}, "0.71, 0.09"),
    "HaarSeg": (_BULK | {"normalization.method": "median", "segmentation.method": "haarseg"}, "0.66, 0.05"),
    "GADA": (_BULK | {"normalization.method": "median", "segmentation.method": "gada"}, "about 800 breakpoints"),
}


def wave(values):
    """The robust SD of the means of 100 probes."""
    return mad_sd(values[: len(values) // 100 * 100].reshape(-1, 100).mean(axis=1))


def trisomy_19_kept(method="robust"):
    """The share of its height that is left after GC correction, against the same array without a GC wave."""
    genome = find_genome("hg38")

    def height(gc_wave, method):
        result = analyse(simulated([whole_chromosome(genome, "chr19", 3)], gc_wave=gc_wave), genome, gc__method=method)
        return float(np.median(result.final[result.positions.on("chr19")]))

    return height(0.1, method) / height(0, "none")


def gc():
    """the wave on ArrayTV's chromosome 15 (real), and the height of a simulated trisomy 19"""
    yield "GC correction", "Wave", "Trisomy 19, share of its height"
    for method in ("none", "weighted", "robust"):
        yield method, wave(analyse(wavy_chr15(), pack("hg18"), gc__method=method).final), trisomy_19_kept(method)


@cache
def cells(changes, probes, seed=0):
    """One cell for each tuple of changes."""
    genome = find_genome("hg38")
    return [simulate(design(probes), genome, planted, SINGLE_CELL, seed + i) for i, planted in enumerate(changes)]


def rates(results, changes):
    """TPR and FPR over the autosomal probes of all the cells."""
    true_positives = false_positives = changed_count = normal_count = 0
    for result, planted in zip(results, changes, strict=True):
        positions = result.positions
        truth = np.full(len(positions), "", object)
        for change in planted:
            truth[positions.within(change)] = Direction.GAIN if change.copies > 2 else Direction.LOSS
        called = np.full(len(positions), "", object)
        for call in result.summary.calls:
            called[positions.within(call)] = call.direction
        changed = positions.autosomal & (truth != "")
        normal = positions.autosomal & (truth == "")
        true_positives += np.count_nonzero(changed & (called == truth))
        false_positives += np.count_nonzero(normal & (called != ""))
        changed_count += np.count_nonzero(changed)
        normal_count += np.count_nonzero(normal)
    return true_positives / changed_count, false_positives / normal_count


def gain_heights(results, changes):
    heights = []
    for result, planted in zip(results, changes, strict=True):
        gains = [change for change in planted if change.copies == 3]
        heights += [float(result.final[result.positions.within(gain)].mean()) for gain in gains]
    return heights


def single_cells(changes, probes, settings=None):
    return analyse_batch(cells(changes, probes), find_genome("hg38"), {"preset": "single-cell"} | (settings or {}))


def single_cell():
    """seven simulated cells on 244k probes, with changes of 10 to 60 Mb"""
    yield "Method", "Paper's TPR, FPR", "TPR", "FPR", "TPR, fixed thresholds", "FPR, fixed thresholds", "One-copy gain"
    for name, (settings, paper) in METHODS.items():
        results = single_cells(SEVEN_CELLS, 244_000, settings)
        fixed = single_cells(SEVEN_CELLS, 244_000, settings | {"calling.method": "fixed"})
        figures = [f"{rate:.4f}" for rate in (*rates(results, SEVEN_CELLS), *rates(fixed, SEVEN_CELLS))]
        heights = gain_heights(results, SEVEN_CELLS)
        yield name, paper, *figures, f"{min(heights):.2f} to {max(heights):.2f}"
    yield "Raw ratio SD", "0.85 to 1.44", float(np.mean([result.raw.std() for result in results])), "", "", "", ""


def rough_cells():
    """the same seven cells on 60k probes, with more noise, waves and artefacts, five times over"""
    genome = find_genome("hg38")
    how = replace(SINGLE_CELL, noise=1.0, wave=0.15, artefacts=0.35)
    yield "Batch", "TPR", "FPR", "False calls", "Changes not called, of 10", "Nor possible"
    for batch in range(5):
        arrays = [
            simulate(design(60_000), genome, planted, how, seed)
            for seed, planted in enumerate(SEVEN_CELLS, start=10 * batch)
        ]
        results = analyse_batch(arrays, genome, {"preset": "single-cell"})
        false_calls = 0
        uncalled = 0
        unlisted = 0
        for result, planted in zip(results, SEVEN_CELLS, strict=True):
            calls = result.summary.calls
            false_calls += sum(not any(map(call.overlap, planted)) for call in calls)
            uncalled += sum(not any(map(change.overlap, calls)) for change in planted)
            unlisted += sum(not any(map(change.overlap, calls + result.summary.possible)) for change in planted)
        yield batch + 1, *rates(results, SEVEN_CELLS), false_calls, uncalled, unlisted


def siblings():
    """eight simulated embryos on 60k probes, of which four share a gain of 20 Mb"""
    yield "Embryo", "Has the gain", "Calls"
    changes = ((SHARED,), ()) * 4
    results = single_cells(changes, 60_000)
    for number, (planted, result) in enumerate(zip(changes, results, strict=True), start=1):
        calls = "; ".join(f"{call.type} {call.locus}" for call in result.summary.calls)
        yield number, "yes" if planted else "no", calls or "none"
