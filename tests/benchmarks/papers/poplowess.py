"""Staaf et al. 2007: figures 2 and 4, and tables 2 and 3, on other real arrays than the paper's."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cghdesk.engine.platforms.two_colour.filtering import Filter, combine, screen
from cghdesk.engine.platforms.two_colour.normalization.poplowess import straightened
from cghdesk.engine.platforms.two_colour.spatial import Spatial
from cghdesk.engine.populations import find_populations
from cghdesk.model.probes import Channel, Design, Probes, Source
from cghdesk.model.settings import ImportSettings
from tests.arrays import agilent, analyse, leukaemia, table

TRISOMIES = ("chr4", "chr6", "chr10", "chr14", "chr17", "chr18")  # of leukaemia case 1, which also has four of 21
METHODS = ("median", "lowess", "poplowess")


def with_share_gained(share):
    """Leukaemia case 1, thinned as in the paper until this share of its autosomal probes is gained."""
    probes = leukaemia(1)
    chrom = np.repeat(probes.design.chromosomes, np.diff(probes.design.offsets))
    gained = np.isin(chrom, TRISOMIES)
    diploid = probes.design.autosomal & ~gained & (chrom != "chr21")
    odds = share / (1 - share) * diploid.sum() / gained.sum()
    kept = np.random.default_rng(0).random(len(chrom)) < gained * odds + diploid / odds
    return replace(probes, channels=tuple(Channel(np.where(kept, c.signal, np.nan)) for c in probes.channels))


def levels(share, method):
    """The medians of the diploid and the gained probes."""
    result = analyse(with_share_gained(share), normalization__method=method)
    gained = np.isin(np.repeat(result.positions.chromosomes, np.diff(result.positions.offsets)), TRISOMIES)
    return float(np.median(result.final[~gained])), float(np.median(result.final[gained]))


def drift():
    """the diploid and the gained level of a real array, as more of its probes are gained"""
    yield "Gained", *(f"{method}, {level}" for method in METHODS for level in ("diploid", "gained"))
    for percent in range(5, 45, 5):
        yield f"{percent}%", *(level for method in METHODS for level in levels(percent / 100, method))
    yield "Paper, 5% to 40%", "-0.01 to -0.13", "0.42 to 0.30", "-0.01 to -0.14", "0.42 to 0.22", "no shift", "no shift"


def population_sds(probes):
    """For each population, its level, its share, and the SD of its quiet probes after each method."""
    results = [analyse(probes, preset="tumour", normalization__method=method) for method in METHODS]
    profile = combine(screen(probes, ImportSettings(), Filter()))
    found = find_populations(profile.positions, straightened(profile))
    for number, share in enumerate(found.shares):
        inside = (found.label == number) & found.quiet
        yield (
            float(np.median(results[-1].final[inside])),
            share,
            *(float(result.final[inside].std()) for result in results),
        )


def table_2():
    """SD within populations on real two-channel arrays. The paper: popLowess is lowest in most populations"""
    arrays = {f"Leukaemia {case}": leukaemia(case) for case in (1, 2, 3)}
    arrays |= {name: agilent(name) for name in ("rCGH/Agilent4x180K.txt.bz2", "PyCGH/test_agilent.txt.gz")}
    rows = [(name, *row) for name, probes in arrays.items() for row in population_sds(probes)]
    yield "Array", "Level", "Share", *METHODS
    yield from rows
    yield "popLowess is lower in", "", len(rows), *(sum(row[-1] < row[i] for row in rows) for i in (3, 4)), ""


def manor(name):
    """One of MANOR's slides. Its clones' order stands in for their positions."""
    spots = table(f"MANOR/{name}_spots.tsv.gz")
    if name == "edge":
        spots = spots.merge(table("MANOR/edge_clones.tsv.gz")).rename(columns={"PosOrder": "Clone"})
    spots["Chromosome"] = pd.to_numeric(spots.Chromosome, errors="coerce")
    spots = spots.dropna(subset=["Clone", "LogRatio"]).query("Chromosome <= 22").sort_values(["Chromosome", "Clone"])
    numbers, offsets = np.unique(spots.Chromosome.astype(int), return_index=True)
    start = spots.Clone.to_numpy(np.int64) * 1000
    design = Design(
        tuple(f"chr{number}" for number in numbers), np.append(offsets, len(spots)), start, start + 1,
        start.astype("S"), spots.Row.to_numpy(), spots.Col.to_numpy(),
    )  # fmt: skip
    return Probes(design, Source(name), log2=spots.LogRatio.to_numpy(np.float32))


def surface_sds(name, method):
    """The SD of the medians of blocks other than those that were levelled, and the SD between a clone's replicates."""
    probes = manor(name)
    log2 = Spatial(method).correct(screen(probes, ImportSettings(), Filter()))[0].log2
    blocks, clone = Spatial(tile_spots=170).blocks(probes.design), probes.design.probe
    apart = log2 - (np.bincount(clone, log2) / np.bincount(clone))[clone]
    return float(np.std([np.median(log2[blocks == block]) for block in np.unique(blocks)])), float(apart.std())


def table_3():
    """block correction on MANOR's real slides. The paper: it lowers the SD of block medians"""
    yield "Slide", "Block medians, before", "After", "Replicates, before", "After"
    for name in ("edge", "gradient"):
        before, after = (surface_sds(name, method) for method in ("none", "median"))
        yield name, before[0], after[0], before[1], after[1]
