"""ClinGen's dosage sensitivity curation: the gene list and the region list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cghdesk.formats.annotation.sources import NewTable, bad_line, check_build, provider_lines
from cghdesk.genome.build import Genome
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress
from cghdesk.model.regions import Region, parse_locus

HEADER = re.compile(r"#?(Gene Symbol|ISCA ID)\t.*Genomic Location\t.*")
_LOCATION = "Genomic Location"
_SCORES = ("Haploinsufficiency Score", "Triplosensitivity Score")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")  # in any locale
_DATE = re.compile(rf"#(?P<day>\d\d?) (?P<month>{'|'.join(_MONTHS)}), ?(?P<year>\d{{4}})\s*")


@dataclass(frozen=True)
class _CurationList:
    table: str
    name_columns: dict[str, str]  # ClinGen's title for each of the table's columns that name an entry


_LIST_BY_FIRST_TITLE = {
    "Gene Symbol": _CurationList("clingen_genes", {"symbol": "Gene Symbol"}),
    "ISCA ID": _CurationList("clingen_regions", {"id": "ISCA ID", "name": "ISCA Region Name"}),
}


def read_curation(path: Path, genome: Genome, progress: Progress) -> list[NewTable]:
    lines = provider_lines(path, progress)
    titles, release = _read_header(lines, path, genome)
    curation = _LIST_BY_FIRST_TITLE[titles[0]]
    needed_titles = [*_SCORES, *curation.name_columns.values(), _LOCATION]
    if missing := [title for title in needed_titles if title not in titles]:
        raise InputError(f"{path.name} lacks ClinGen's column '{missing[0]}'.")
    rows: list[tuple[object, ...]] = []
    unplaced = []
    for number, line in lines:
        entry = dict(zip(titles, map(str.strip, line.split("\t")), strict=False))
        if any(title not in entry for title in needed_titles):
            raise bad_line(path, number, "a ClinGen entry")
        names = [entry[title] for title in curation.name_columns.values()]
        scores = [entry[title] if entry[title].isdecimal() else "" for title in _SCORES]  # or "Not yet evaluated"
        # An entry may have "tbd" for its place. A gene can still be found by its symbol.
        location = parse_locus(entry[_LOCATION], genome.autosomes)
        regions = [location] if location else _gene_regions(names[0], genome)
        if not regions:
            unplaced.append(names[0])
        rows += [(region.chrom, region.start, region.end, *names, *scores, release) for region in regions]
    columns = ("chrom", "start", "end", *curation.name_columns, "hi_score", "ts_score", "release")
    note = f"Left out, having no position: {', '.join(unplaced)}." if unplaced else ""
    return [NewTable(curation.table, columns, rows, release=release, note=note)]


def _read_header(lines: Iterator[tuple[int, str]], path: Path, genome: Genome) -> tuple[list[str], str]:
    """The columns' titles, and the date of the release. The entries stay in `lines`."""
    release = ""
    for _, line in lines:
        if HEADER.fullmatch(line):
            return line.lstrip("#").split("\t"), release
        if date := _DATE.fullmatch(line):
            month = _MONTHS.index(date["month"]) + 1
            release = f"{date['year']}-{month:02}-{int(date['day']):02}"
        else:
            check_build(line, genome.name, path.name)
    raise InputError(f"{path.name} lacks ClinGen's column '{_LOCATION}'.")


def _gene_regions(symbol: str, genome: Genome) -> list[Region]:
    genes = genome.track("genes")
    return [genes.region(row) for row in np.flatnonzero(genes["symbol"] == symbol).tolist()] if genes else []
