"""The genes and non-coding loci whose copy number matters in tumours, placed on a genome."""

import csv
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, lru_cache

from cghdesk.genome.build import HUMAN_BUILDS, Genome
from cghdesk.genome.tables import read_table
from cghdesk.locations import resource
from cghdesk.model.calls import Direction
from cghdesk.model.gene_panels import GenePanel
from cghdesk.model.regions import Region

_LONGEST_GENE = 3_000_000  # bp
CANCER_GENE_SOURCES = "The built-in copy-number loci, which are model-labelled, and the drivers of Bailey et al. 2018"


class Listing(Enum):
    PANEL = auto()  # the laboratory's
    COPY_NUMBER = auto()  # known for its gain or loss
    MUTATED = auto()  # known for its point mutations, so only a change that is aimed at it counts


@dataclass(frozen=True, kw_only=True)
class CancerGene(Region):
    symbol: str
    direction: Direction | None  # in which it matters; None for both
    listing: Listing

    @property
    def is_broad(self) -> bool:
        """A band or an arm of a panel. One copy more of it matters, and it names no call."""
        return self.size > _LONGEST_GENE

    def matters_for(self, direction: Direction) -> bool:
        """Copy-neutral LOH takes a suppressor's other allele, as a loss does."""
        return self.direction in (None, Direction.LOSS if direction is Direction.NEUTRAL else direction)


def cancer_genes(genome: Genome | None, panel: GenePanel | None = None) -> list[CancerGene]:
    """The most important first: a panel's, and then the built-in ones that it lacks."""
    if genome is None:
        return []
    own = _panel_genes(genome, panel) if panel else []
    symbols = {gene.symbol for gene in own}
    built_in = _built_in(genome)
    # A gene that the panel has for one direction still drives in its usual one.
    usual = {gene.symbol: gene.direction for gene in built_in}
    own = [
        gene if usual.get(gene.symbol, gene.direction) is gene.direction else replace(gene, direction=None)
        for gene in own
    ]
    return own + [gene for gene in built_in if gene.symbol not in symbols]


def place_of_gene(symbol: str, genome: Genome) -> Region | None:
    """Of a coding gene, or of one of the built-in non-coding loci."""
    return _places(genome).get(symbol)


def symbol_of_alias(name: str) -> str:
    """ERBB2 for HER2. Empty for a name that no built-in locus goes by."""
    return next((locus["symbol"] for locus in _loci() if name.upper() in locus["aliases"].split()), "")


def usual_direction(symbol: str) -> Direction | None:
    """None for both, and for a gene that is not built in."""
    return {gene: direction for gene, direction, _ in reversed(_listed())}.get(symbol)


def _panel_genes(genome: Genome, panel: GenePanel) -> list[CancerGene]:
    placed = [(gene.symbol, gene.direction, place_of_gene(gene.symbol, genome)) for gene in panel.genes]
    placed += [(each.name or each.locus, each.direction, each) for each in panel.loci if each.build == genome.name]
    return [_gene(symbol, direction, place, Listing.PANEL) for symbol, direction, place in placed if place]


def _gene(symbol: str, direction: Direction | None, place: Region, listing: Listing) -> CancerGene:
    return CancerGene(place.chrom, place.start, place.end, symbol=symbol, direction=direction, listing=listing)


@lru_cache(maxsize=4)
def _built_in(genome: Genome) -> tuple[CancerGene, ...]:
    genes: dict[str, CancerGene] = {}
    for symbol, direction, listing in _listed() if genome.name in HUMAN_BUILDS else ():
        if place := place_of_gene(symbol, genome):
            genes.setdefault(symbol, _gene(symbol, direction, place, listing))
    return tuple(genes.values())


@cache
def _loci() -> list[dict[str, str]]:
    with resource("knowledge", "cancer_loci.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def _listed() -> list[tuple[str, Direction | None, Listing]]:
    drivers = read_table(resource("knowledge", "drivers.tsv.gz"), ("symbol", "direction"))
    rows = [(row["symbol"], row["direction"], Listing.COPY_NUMBER) for row in _loci()]
    rows += [(*row, Listing.MUTATED) for row in zip(drivers["symbol"], drivers["direction"], strict=True)]
    return [(symbol, None if word == "both" else Direction(word), listing) for symbol, word, listing in rows]


@lru_cache(maxsize=4)
def _places(genome: Genome) -> dict[str, Region]:
    """A non-coding locus is placed by its distance from a coding neighbour's start, which no build has changed."""
    track = genome.track("genes")
    if track is None:
        return {}
    places: dict[str, Region] = {}
    for row, symbol in enumerate(track["symbol"].tolist()):
        places.setdefault(symbol, track.region(row))
    for locus in _loci():
        if anchor := places.get(locus["anchor"]):
            start = anchor.start + int(locus["offset"])
            places[locus["symbol"]] = Region(anchor.chrom, start, start + int(locus["size"]))
    return places
