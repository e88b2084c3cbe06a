"""Finds the place that the user typed: a locus, a chromosome, a band, a gene or an ISCN item."""

import re

from cghdesk.genome.build import Genome
from cghdesk.genome.cancer_genes import place_of_gene
from cghdesk.genome.catalogue import build_name
from cghdesk.model.chromosomes import canonical
from cghdesk.model.coverage import HUMAN_AUTOSOMES
from cghdesk.model.regions import Region, parse_locus

UNBOUNDED = 2**31  # stands for a chromosome's end when there is no genome; longer than any real one
MAX_TEXT_LENGTH = 200  # no place is longer, and int() refuses a number of thousands of digits

_BAND = r"[pq][a-h]?[\d.]*"  # mouse bands have a letter: qA1
_BAND_RANGE = re.compile(
    rf"""
    (?:chr)? (?P<chrom>\d+|[xy]) \s*
    (?P<first>{_BAND})
    (?: \s* [-–]? \s* (?P<last>{_BAND}) )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ISCN_ITEM = re.compile(
    r"""
    (?:arr)? \s* (?: \[ (?P<build>[\w.]+) \] )? \s*   # arr[GRCh37]
    (?P<chrom>\d+|[xy]) [pq][\w.]*                    # 22q11.21
    \( (?P<span>[\d,]+ [_–-] [\d,]+) \)               # (18,916,842_21,465,659)
    [^,]*                                             # x1dn
    """,
    re.IGNORECASE | re.VERBOSE,
)


def find_place(text: str, genome: Genome | None) -> Region | None:
    """Without a genome only a locus or a chromosome is found, and the chromosome's end is UNBOUNDED."""
    text = text.strip()
    if len(text) > MAX_TEXT_LENGTH:
        return None
    if item := _ISCN_ITEM.fullmatch(text):
        if item["build"] and (genome is None or build_name(item["build"]) != genome.name):
            return None  # the same numbers are another place in another build
        text = f"{item['chrom']}:{item['span']}"
    if genome is None:
        return _chromosome_or_locus(text, HUMAN_AUTOSOMES)
    if region := _chromosome_or_locus(text, genome.autosomes):
        return _clip_to_chromosome(region, genome)
    return _find_bands(text, genome) or _find_gene(text, genome)


def _chromosome_or_locus(text: str, autosomes: int) -> Region | None:
    if chrom := canonical(text, autosomes):
        return Region(chrom, 0, UNBOUNDED)
    return parse_locus(text, autosomes)


def _clip_to_chromosome(region: Region, genome: Genome) -> Region | None:
    length = genome.lengths.get(region.chrom, 0)
    if region.start >= length:
        return None
    return Region(region.chrom, region.start, min(region.end, length))


def _find_bands(text: str, genome: Genome) -> Region | None:
    """A band with its sub-bands, or a range from one band to another."""
    match = _BAND_RANGE.fullmatch(text)
    track = genome.track("cytobands")
    if match is None or track is None:
        return None
    chrom = canonical(match["chrom"], genome.autosomes)
    if chrom is None:
        return None
    chromosome_rows = range(len(track))[track.on(chrom)]
    rows = []
    for band in (match["first"], match["last"] or match["first"]):
        band_rows = [row for row in chromosome_rows if track["band"][row].lower().startswith(band.lower())]
        if not band_rows:
            return None
        rows += band_rows
    return Region(chrom, int(track["start"][rows].min()), int(track["end"][rows].max()))


def _find_gene(text: str, genome: Genome) -> Region | None:
    """ClinGen's list and the cancer loci add some non-coding genes. A pseudo-autosomal gene is found on X."""
    wanted = text.upper()
    if place := place_of_gene(wanted, genome):
        return place
    for table in ("genes", "clingen_genes"):
        if track := genome.track(table):
            for row, symbol in enumerate(track["symbol"].tolist()):
                if symbol.upper() == wanted:
                    return track.region(row)
    return None
