"""Calls with the default settings, beside DNAcopy's with a cut-off of 0.25 on the same corrected ratios."""

import numpy as np

from cghdesk.engine.robust import dlrs
from cghdesk.genome.catalogue import find_genome
from tests import arrays
from tests.arrays import analyse, autosomal, pack, score_coriell
from tests.benchmarks import planting
from tests.benchmarks.peers import dnacopy
from tests.benchmarks.planting import share_found

HEADER = "", "Target", "cghdesk", "DNAcopy"
CLEAR_STEP, CLEAR_SDS, NEAR = 0.3, 2, 2  # log2, DLRS and probes
_PEER_ARRAYS = 3  # of 180k probes: DNAcopy takes many seconds on each


def _both(results):
    return [result.summary.calls for result in results], list(dnacopy.calls(results))


def _shares(trials):
    return [f"{share_found(trials, calls):.0%}" for calls in _both([trial.result for trial in trials])]


def coriell():
    """the 15 Coriell lines (real)"""
    lines = arrays.coriell()
    scores = [
        score_coriell(dict(zip(lines, calls, strict=True))) for calls in _both(list(map(analyse, lines.values())))
    ]
    yield HEADER
    yield "Labelled regions of 22, each as one call", "21", *(len(found) for found, _ in scores)
    yield "Other autosomal calls", "at most 1", *(len(other) for _, other in scores)


def wavy():
    """ArrayTV's chromosome 15 past 21 Mb (real), as it is and with changes planted 30 times"""
    yield HEADER
    yield (
        "Calls as it is",
        "at most 2",
        *(len(calls[0]) for calls in _both([analyse(arrays.wavy_chr15(), pack("hg18"))])),
    )
    trials = planting.wavy_trials(30)
    found = [
        np.array([[hit is not None for hit in trial.hits(own)] for trial, own in zip(trials, calls, strict=True)])
        for calls in _both([trial.result for trial in trials])
    ]
    for column, (probes, level) in enumerate(planting.WAVY_CHANGES):
        yield f"{probes} probes at {level:+}", "", *(f"{hits[:, column].mean():.0%}" for hits in found)
    yield "All planted changes", "88%", *(f"{hits.mean():.0%}" for hits in found)


def mosaics():
    """mosaic trisomies, planted in the Coriell lines and on simulated 180k arrays with a DLRS of 0.2"""
    yield HEADER
    trials = planting.coriell_mosaics(0.3)
    yield f"30% of cells, Coriell noise, {len(trials)} trials", "85%", *_shares(trials)
    trials = [planting.simulated_mosaic(f"chr{number}", 0.15, number) for number in range(1, 23)]
    yield (
        "15% of cells, simulated, each autosome",
        "found",
        f"{share_found(trials):.0%}",
        _shares(trials[:_PEER_ARRAYS])[1],
    )
    fractions = [hit.mosaic_fraction for trial in trials for hit in trial.hits() if hit]
    yield "Estimated share of cells", "10% to 20%", f"{min(fractions):.0%} to {max(fractions):.0%}", ""


def normals():
    """100 simulated normal 180k arrays with correlated, heavy-tailed noise and a GC wave"""
    summaries = [planting.rough_normal(seed).summary for seed in range(100)]
    peer = dnacopy.calls([planting.rough_normal(seed) for seed in range(_PEER_ARRAYS)])
    yield HEADER
    ours = float(np.mean([len(summary.calls) for summary in summaries]))
    yield "False calls an array", "under 0.2", ours, float(np.mean([len(autosomal(calls)) for calls in peer]))
    yield "Possible mosaics an array", "", float(np.mean([len(summary.possible) for summary in summaries])), ""


def tumours():
    """two glioblastomas (real), with the tumour preset"""
    yield HEADER
    for name, target in (("GBM29", "three amplifications"), ("GBM31", "a step two thirds along")):
        both = _both([analyse(arrays.glioblastoma(name), preset="tumour")])
        words = (
            [f"{'+' if c.is_gain else '-'}{c.start / 1e6:.1f} to {c.end / 1e6:.1f}" for c in calls[0]] for calls in both
        )
        yield f"{name}, Mb", target, *(", ".join(calls) or "none" for calls in words)


def breakpoints():
    """DNAcopy's breakpoints between levels 0.3 and two DLRS apart (real), and ours within two probes of them"""
    tcga, breast = arrays.tumour_tables()
    sets = {
        "Coriell": arrays.coriell().values(),
        "Leukaemia": [arrays.leukaemia(case) for case in (1, 2, 3)],
        "ArrayTV": [arrays.wavy_chr15()],
        "Glioblastomas": [arrays.glioblastoma(name) for name in ("GBM29", "GBM31")],
        "TCGA": tcga,
        "Breast tumours": breast,
    }
    yield "Data", "DNAcopy's", "Found", "Share", "All segments, ours", "All segments, DNAcopy"
    total = np.zeros(4, int)
    for name, samples in sets.items():
        results, counts = list(map(analyse, samples)), np.zeros(4, int)
        for result, peer in zip(results, dnacopy.segment([(r.positions, r.final) for r in results]), strict=True):
            clear = np.abs(np.diff(peer.levels)) >= max(CLEAR_STEP, CLEAR_SDS * dlrs(result.final))
            theirs = np.setdiff1d(peer.breaks[1:-1][clear], result.positions.offsets)
            near = np.abs(theirs[:, None] - result.breaks).min(axis=1) <= NEAR
            counts += len(theirs), near.sum(), len(result.levels), len(peer.levels)
        total += counts
        yield name, *counts[:2], f"{counts[1] / counts[0]:.1%}", *counts[2:]
    yield "All", *total[:2], f"{total[1] / total[0]:.1%}", *total[2:]


def sensitivity():
    """changes planted at just the limits that each sample's QC states"""
    yield "Array", "Stated loss, gain (probes)", "Losses found", "Gains found", "Stated mosaic", "Mosaics found"
    genome = find_genome("hg38")
    samples = [
        (line, arrays.coriell()[line], None, planting.labelled(line)) for line in ("GM00143", "GM05296", "GM07408")
    ]
    samples += [("ArrayTV", arrays.wavy_chr15(), pack("hg18"), ())]
    for noise in (0.15, 0.3):
        probes = arrays.simulated(probes=60_000, noise=noise)
        samples += [(f"Simulated 60k, DLRS {noise}", arrays.with_values(probes, _final(probes, genome)), genome, ())]
    for name, probes, build, spare in samples:
        stated, trials = planting.at_stated_sizes(probes, build, 60, spare)
        found = np.mean([[hit is not None for hit in trial.hits()] for trial in trials], axis=0)
        mosaic = ("none", "")
        if cells := stated.mosaic_fraction:
            chroms = [f"chr{n}" for n in range(6, 16) if f"chr{n}" not in {region.chrom for region in spare}]
            mosaic = f"{cells:.0%}", f"{share_found([planting.mosaic(probes, build, c, cells) for c in chroms]):.0%}"
        yield name, f"{stated.loss_probes}, {stated.gain_probes}", *(f"{share:.0%}" for share in found), *mosaic


def _final(probes, genome):
    """Corrected ratios, for every spot of the design."""
    result, values = analyse(probes, genome), np.full(len(probes.design), np.nan)
    values[result.spot] = result.final
    return values
