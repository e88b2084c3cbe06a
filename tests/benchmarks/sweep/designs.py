"""Where the probes of a simulated array lie: evenly, on exons over a thin backbone, or as BAC clones."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from cghdesk.genome.catalogue import find_genome
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Design
from cghdesk.model.regions import Region

ACROCENTRIC = ("chr13", "chr14", "chr15", "chr21", "chr22")
_REPETITIVE_STAINS = ("acen", "gvar", "stalk")
_OLIGO = 60  # bases
_CLONE = 150_000  # bases
_Y_DENSITY = 0.6  # of the autosomes': much of Y is too repetitive for a probe
_TARGETED_BACKBONE = 0.35  # of the probes
_PROBES_PER_EXON = 4
_EXON_FLANK = 300  # bases
_LEAST_EXONS = 10  # of a targeted gene
_ALWAYS_TARGETED = ("DMD", "MECP2", "NF1", "BRCA1", "TSC2", "STK11")  # large, GC-rich, or on X

# Each is a kind, a number of probes and its share of the draws.
_CHOICES = (
    ("even", 10_000, 0.16),
    ("even", 16_000, 0.14),
    ("even", 28_000, 0.09),
    ("even", 44_000, 0.05),
    ("even", 60_000, 0.04),
    ("even", 180_000, 0.01),
    ("targeted", 15_000, 0.18),
    ("targeted", 30_000, 0.09),
    ("targeted", 60_000, 0.02),
    ("BAC", 3_000, 0.22),
)


@dataclass(frozen=True)
class Layout:
    kind: str
    probes: int
    build: str
    pseudoautosomal: bool  # whether it has probes there, which are mapped to X

    def __str__(self):
        return f"{self.kind} {self.probes // 1000}k {self.build} {'with' if self.pseudoautosomal else 'no'} PAR"

    @property
    def genome(self):
        return _genome(self.build)

    @property
    def design(self):
        return _design(self)


def draw_layout(random):
    kind, probes, _ = _CHOICES[random.choice(len(_CHOICES), p=[share for *_, share in _CHOICES])]
    return Layout(kind, probes, str(random.choice(["hg19", "hg38"])), bool(random.integers(2)))


def arms(genome, chrom):
    """The short and the long arm."""
    bands = genome.track("cytobands")
    rows = bands.on(chrom)
    long_arm = np.array([band.startswith("q") for band in bands["band"][rows]])
    centromere = int(bands["start"][rows][long_arm][0])
    return Region(chrom, 0, centromere), Region(chrom, centromere, genome.lengths[chrom])


@cache
def _genome(build):
    return find_genome(build)


@cache
def _design(layout):
    genome = layout.genome
    random = np.random.default_rng([layout.probes, int(layout.build[2:]), layout.pseudoautosomal])
    backbone = int(layout.probes * (_TARGETED_BACKBONE if layout.kind == "targeted" else 1))
    chroms, starts = _backbone(genome, backbone, random)
    if layout.kind == "targeted":
        tile_chroms, tile_starts = _tiles(genome, layout.probes - backbone, random)
        chroms, starts = np.append(chroms, tile_chroms), np.append(starts, tile_starts)

    by_chromosome = []
    for chrom in genome.lengths:
        places = np.unique(starts[chroms == chrom])
        if chrom == Y or (chrom == X and not layout.pseudoautosomal):
            for region in genome.pseudoautosomal(chrom):
                places = places[(places < region.start) | (places >= region.end)]
        by_chromosome.append(places)
    start = np.concatenate(by_chromosome)
    offsets = np.cumsum([0, *map(len, by_chromosome)])
    length = _CLONE if layout.kind == "BAC" else _OLIGO
    chromosome_end = np.repeat(list(genome.lengths.values()), np.diff(offsets))
    end = np.minimum(start + length, chromosome_end)
    return Design(tuple(genome.lengths), offsets, start, end, np.zeros(len(start), "S1"))


def _backbone(genome, count, random):
    """Probes at about equal steps through the sequenced, unique part of the genome, denser where genes are."""
    bins = genome.track("gc")
    gc = np.nan_to_num(bins["gc"])
    density = np.where(gc > 0, 1 + 4 * (gc - 0.41), 0).clip(0)
    density[bins.on(Y)] *= _Y_DENSITY
    bands = genome.track("cytobands")
    repetitive = [bands.region(row) for row in np.flatnonzero(np.isin(bands["stain"], _REPETITIVE_STAINS))]
    for region in (*repetitive, *(arms(genome, chrom)[0] for chrom in ACROCENTRIC)):
        density[bins.overlapping(region)] = 0

    edges = np.append(0, np.cumsum(density))
    steps = (np.arange(count) + random.uniform(0.1, 0.9, count)) * edges[-1] / count
    row = np.searchsorted(edges, steps, "right") - 1
    into_bin = (steps - edges[row]) / density[row] * (bins["end"][row] - bins["start"][row] - _OLIGO)
    return bins["chrom"][row], bins["start"][row] + into_bin.astype(int)


def _tiles(genome, count, random):
    """Probes on and beside every exon of some genes."""
    exons = genome.track("exons")
    symbols, gene_of_exon, exon_counts = np.unique(exons["symbol"].astype(str), return_inverse=True, return_counts=True)
    always = np.isin(symbols, _ALWAYS_TARGETED)
    others = random.permutation(np.flatnonzero(~always & (exon_counts >= _LEAST_EXONS)))
    genes = np.append(np.flatnonzero(always), others)
    genes = genes[np.cumsum(exon_counts[genes]) * _PROBES_PER_EXON <= count]
    row = np.repeat(np.flatnonzero(np.isin(gene_of_exon, genes)), _PROBES_PER_EXON)
    return exons["chrom"][row], random.integers(exons["start"][row] - _EXON_FLANK, exons["end"][row] + _EXON_FLANK)
