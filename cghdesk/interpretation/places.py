"""Finds the place that the user typed: a locus, a chromosome, a band, a gene or an ISCN item."""

import re

from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import build_name
from cghdesk.model.chromosomes import canonical
from cghdesk.model.coverage import HUMAN_AUTOSOMES
from cghdesk.model.regions import Region, parse_locus

UNBOUNDED = 2**31  # stands for a chromosome's end when there is no genome; longer than any real one
_BAND = r"[pq][a-h]?[\d.]*"  # mouse bands have a letter: qA1
_BANDS = re.compile(rf"(?:chr)?(\d+|[xy])\s*({_BAND})(?:\s*[-–]?\s*({_BAND}))?", re.IGNORECASE)
_ISCN = re.compile(r"(?:arr)?\s*(?:\[([\w.]+)\])?\s*(\d+|[xy])[pq][\w.]*\(([\d,]+[_–-][\d,]+)\)[^,]*", re.IGNORECASE)
LONGEST_TEXT = 200


def find_place(text: str, genome: Genome | None) -> Region | None:
    """Without a genome only a locus or a chromosome is found, and the chromosome's end is UNBOUNDED."""
    text = text.strip()
    if len(text) > LONGEST_TEXT:
        return None
    if item := _ISCN.fullmatch(text):
        if item[1] and (genome is None or build_name(item[1]) != genome.name):
            return None  # the same numbers are another place in another build
        text = f"{item[2]}:{item[3]}"
    autosomes = genome.autosomes if genome else HUMAN_AUTOSOMES
    chrom = canonical(text, autosomes)
    region = Region(chrom, 0, UNBOUNDED) if chrom else parse_locus(text, autosomes)
    if genome is None:
        return region
    if region:
        length = genome.lengths.get(region.chrom, 0)
        return Region(region.chrom, region.start, min(region.end, length)) if region.start < length else None
    return _band(text, genome) or _gene(text, genome)


def _band(text: str, genome: Genome) -> Region | None:
    match, track = _BANDS.fullmatch(text), genome.track("cytobands")
    chrom = canonical(match[1], genome.autosomes) if match else None
    if not match or not chrom or track is None:
        return None
    rows = []
    for name in filter(None, match.groups()[1:]):
        named = [
            row for row in range(len(track))[track.on(chrom)] if track["band"][row].lower().startswith(name.lower())
        ]
        if not named:
            return None
        rows += named
    return Region(chrom, int(track["start"][rows].min()), int(track["end"][rows].max()))


def _gene(text: str, genome: Genome) -> Region | None:
    """ClinGen's list adds some non-coding genes. A pseudo-autosomal gene is found on X."""
    wanted = text.upper()
    for table in ("genes", "clingen_genes"):
        if track := genome.track(table):
            for row, symbol in enumerate(track["symbol"].tolist()):
                if symbol.upper() == wanted:
                    return track.region(row)
    return None
