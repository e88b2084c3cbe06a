"""Staaf et al. 2007: figures 2 and 4, and tables 2 and 3, on other real arrays than the paper's."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cghdesk.engine.platforms.two_colour.filtering import Filter, filter_spots
from cghdesk.engine.platforms.two_colour.normalization.poplowess import straightened
from cghdesk.engine.platforms.two_colour.probe_ratios import combine_replicates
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
    # Whichever kind is too common is thinned, and all of the other is kept.
    odds = share / (1 - share) * diploid.sum() / gained.sum()
    chance = np.select([gained, diploid], [odds, 1 / odds], default=0)
    kept = np.random.default_rng(0).random(len(chrom)) < chance
    channels = tuple(Channel(np.where(kept, channel.signal, np.nan)) for channel in probes.channels)
    return replace(probes, channels=channels)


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


@dataclass(frozen=True)
class PopulationScatter:
    level: float
    share: float
    sd: dict[str, float]  # of its quiet probes, after each method


def population_sds(probes):
    finals = {method: analyse(probes, preset="tumour", normalization__method=method).final for method in METHODS}
    ratios = combine_replicates(filter_spots(probes, ImportSettings(), Filter()))
    populations = find_populations(ratios.positions, straightened(ratios))
    for number, share in enumerate(populations.shares):
        quiet = (populations.label == number) & populations.quiet
        sd = {method: float(final[quiet].std()) for method, final in finals.items()}
        yield PopulationScatter(float(np.median(finals["poplowess"][quiet])), share, sd)


def table_2():
    """SD within populations on real two-channel arrays. The paper: popLowess is lowest in most populations"""
    arrays = {f"Leukaemia {case}": leukaemia(case) for case in (1, 2, 3)}
    arrays |= {name: agilent(name) for name in ("rCGH/Agilent4x180K.txt.bz2", "PyCGH/test_agilent.txt.gz")}
    yield "Array", "Level", "Share", *METHODS
    sds = []
    for name, probes in arrays.items():
        for population in population_sds(probes):
            sds.append(population.sd)
            yield name, population.level, population.share, *population.sd.values()
    below_median = sum(sd["poplowess"] < sd["median"] for sd in sds)
    below_lowess = sum(sd["poplowess"] < sd["lowess"] for sd in sds)
    yield "popLowess is lower in", "", len(sds), below_median, below_lowess, ""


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
        chromosomes=tuple(f"chr{number}" for number in numbers),
        offsets=np.append(offsets, len(spots)),
        start=start,
        end=start + 1,
        name=start.astype("S"),
        row=spots.Row.to_numpy(),
        column=spots.Col.to_numpy(),
    )
    return Probes(design, Source(name), log2=spots.LogRatio.to_numpy(np.float32))


def surface_sds(name, method):
    """The SD of the medians of blocks other than those that were levelled, and the SD between a clone's replicates."""
    probes = manor(name)
    log2 = Spatial(method).correct(filter_spots(probes, ImportSettings(), Filter())).spots.log2
    blocks = Spatial(tile_spots=170).blocks(probes.design)
    block_medians = [np.median(log2[blocks == block]) for block in np.unique(blocks)]
    clone = probes.design.probe
    clone_means = np.bincount(clone, log2) / np.bincount(clone)
    return float(np.std(block_medians)), float((log2 - clone_means[clone]).std())


def table_3():
    """block correction on MANOR's real slides. The paper: it lowers the SD of block medians"""
    yield "Slide", "Block medians, before", "After", "Replicates, before", "After"
    for name in ("edge", "gradient"):
        blocks_before, replicates_before = surface_sds(name, "none")
        blocks_after, replicates_after = surface_sds(name, "median")
        yield name, blocks_before, blocks_after, replicates_before, replicates_after
