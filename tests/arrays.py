"""Arrays and analyses that many tests and benchmarks start from."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from cghdesk.engine.correction.panel import build_panel
from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.settings import Settings
from cghdesk.engine.simulation import Hybridization, simulate, simulated_design
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.calls import Call, Direction
from cghdesk.model.chromosomes import canonical, is_autosome, order
from cghdesk.model.probes import Channel, Design, Probes, Source
from cghdesk.model.regions import Region
from cghdesk.workflow.importing.items import ImportItem
from cghdesk.workflow.importing.loading import load
from tests.shared import shared


def analyse(probes, genome=None, panel=None, normal=None, **settings):
    """Settings are written `calling__t2=0.3`."""
    stored = {key.replace("__", "."): value for key, value in settings.items()}
    return Pipeline(probes, genome).run(Settings.of(stored), panel, normal=normal)


def analyse_batch(arrays, genome, stored):
    """Each array, corrected by the panel of them all."""
    settings = Settings.of(stored)
    pipelines = [Pipeline(probes, genome) for probes in arrays]
    members = [pipeline.member(str(number), settings) for number, pipeline in enumerate(pipelines)]
    panel = build_panel(members, genome.name if genome else "", settings.upstream)
    return [pipeline.run(settings, panel) for pipeline in pipelines]


def ratios_of(probes):
    """A two-channel array as a table of ratios would hold it."""
    test, reference = (np.maximum(channel.signal, channel.noise) for channel in probes.channels)
    return with_values(probes, np.log2(test / reference))


def probes_of(chroms, starts, log2=None, test=None, reference=None):
    """An array from rows in any order: log2 ratios, or else two channels. `chroms` may be one for all."""
    chroms = np.array([canonical(str(chrom)) for chrom in np.broadcast_to(chroms, len(starts))])
    names = sorted(set(chroms.tolist()), key=order)
    codes = pd.Categorical(chroms, names).codes
    rows = np.lexsort((starts, codes))
    start = np.asarray(starts, np.int64)[rows]
    offsets = np.searchsorted(codes[rows], np.arange(len(names) + 1))
    design = Design(tuple(names), offsets, start, start + 1, np.zeros(len(rows), "S1"))
    if log2 is not None:
        return Probes(design, Source("table"), log2=np.asarray(log2, np.float32)[rows])
    channels = tuple(Channel(np.asarray(signal, np.float32)[rows]) for signal in (test, reference))
    return Probes(design, Source("table"), channels)


def with_values(probes, log2):
    return Probes(probes.design, probes.source, log2=np.asarray(log2, np.float32))


def noise_profile(chromosomes=22, probes=500, sd=0.15, seed=0):
    """Independent Gaussian noise, with a probe every 100 kb."""
    starts = np.tile(np.arange(probes) * 100_000, chromosomes)
    values = np.random.default_rng(seed).normal(0, sd, len(starts))
    return probes_of(np.repeat(np.arange(1, chromosomes + 1), probes), starts, values)


def planted(probes, chrom, first, count, level):
    """Adds a level to `count` probes, from the chromosome's probe number `first`."""
    values = probes.log2.copy()
    start = probes.design.on(chrom).start + first
    values[start : start + count] += level
    return with_values(probes, values)


@cache
def design(probes=40_000, build="hg38"):
    return simulated_design(find_genome(build), probes)


def simulated(changes=(), seed=0, probes=40_000, build="hg38", **how):
    return simulate(design(probes, build), find_genome(build), changes, Hybridization(**how), seed)


def autosomal(calls):
    return [call for call in calls if is_autosome(call.chrom)]


def table(relative):
    return pd.read_csv(shared(f"data/{relative}"), sep="\t")


@cache
def coriell():
    frame = table("GLAD/snijders_log2.tsv.gz")
    return {line: probes_of(frame.Chromosome, frame.PosBase * 1000, frame[line]) for line in frame.columns[4:]}


@cache
def coriell_truth(line):
    """The direction of each known change of a line, by its region, in genome order."""
    rows = table("GLAD/snijders_truth_regions.tsv.gz")
    truth = {}
    for row in rows[rows["sample"] == line].itertuples():
        region = Region(f"chr{row.chromosome}", row.first_kb * 1000, row.last_kb * 1000 + 1)
        truth[region] = Direction.GAIN if row.status == "Trisomy" else Direction.LOSS
    return truth


@dataclass(frozen=True)
class Hit:
    line: str
    region: Region
    call: Call


def score_coriell(calls_by_line):
    """The known changes found as exactly one call, and the autosomal calls that touch no known change."""
    hits = []
    other_calls = []
    for line, calls in calls_by_line.items():
        explained = []
        for region, direction in coriell_truth(line).items():
            touching = [call for call in calls if call.overlap(region) and call.direction is direction]
            if len(touching) == 1 and touching[0].reciprocal_overlap(region) >= 0.5:
                hits.append(Hit(line, region, touching[0]))
            explained += touching
        other_calls += [(line, call) for call in autosomal(calls) if call not in explained]
    return hits, other_calls


@cache
def leukaemia(case):
    frame = table("CGHnormaliter/Leukemia.txt.gz")
    return probes_of(frame.Chromosome, frame.Start, test=frame[f"Case{case}.test"], reference=frame[f"Case{case}.ref"])


@cache
def wavy_chr15():
    """ArrayTV's normal line, past the polymorphic first 21 Mb."""
    frame = table("ArrayTV/agilent1M_chr15.tsv.gz").query("position > 21e6")
    return probes_of("15", frame.position, frame.M / 1000)


def agilent(relative):
    return load(ImportItem(shared(f"data/{relative}")))[0].probes


def pack(build):
    return find_genome(str(shared(f"genomes/{build}")))


def tumour_tables():
    """Three whole TCGA arrays, and chromosome 17 of six breast tumours."""
    for relative in ("cghMCR/TCGA_GBM_log2.tsv.gz", "copynumber/micma_244K_chr17.tsv.gz"):
        frame = table(relative)
        yield [probes_of(frame.iloc[:, 0], frame.iloc[:, 1], frame[name]) for name in frame.columns[2:]]


def glioblastoma(name):
    frame = table({"GBM29": "Lai2005/GBM29_chr7_EGFR.tsv.gz", "GBM31": "Lai2005/GBM31_chr13.tsv.gz"}[name])
    return probes_of(frame.CH, frame["POS.start"], frame[name])
