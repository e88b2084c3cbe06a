"""A laboratory's own regions, from a BED file as editors and spreadsheets save it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cghdesk.formats.annotation.sources import check_build, errors_name_source
from cghdesk.formats.text.decoding import read_lines
from cghdesk.formats.text.limits import TextLimits
from cghdesk.formats.text.numbers import parse_number
from cghdesk.formats.text.separators import split_quoted
from cghdesk.genome.build import Genome
from cghdesk.genome.tables import Track
from cghdesk.model.chromosomes import canonical
from cghdesk.model.coverage import HUMAN_AUTOSOMES
from cghdesk.model.errors import InputError
from cghdesk.model.regions import Region

LARGEST_FILE = 100_000_000  # unpacked; about two million regions
_LONGEST_LINE = 2**17  # the longest cell that the csv module takes
_MOST_DIGITS = 12
_QUOTED_LENGTH = 30  # of a cell in a message
PREAMBLE = re.compile(r'[\s"]*(#|track\b|browser\b)', re.IGNORECASE)
TRACK_DATABASE = re.compile(r'\bdb="*(\w+)')
_SEPARATOR = re.compile(r'\s*"?[\w.]+"? *([\t;,])')  # what follows the chromosome
_R_EXPONENT = re.compile(r"\d(\.\d\d?)?e\+0\d")  # R writes round numbers so. A spreadsheet's 1.89E+07 has lost digits.
BASES_OR_MB = re.compile(r"\d{1,3}[.,]\d{3}")
_GROUPED_MILLIONS = re.compile(r"\d{1,3}([.,])\d{3}\1\d{3}")
UNPLACED = re.compile(r"(chr)?(mt?|un|(\d+|[xy]|un)_\w+|(gl|ki|jh)\d+\.\d)", re.IGNORECASE)


class _Row(NamedTuple):
    """A line's first four cells, as written."""

    where: str  # for messages
    chrom: str
    start: str
    end: str
    name: str


def read_bed(path: Path, genome: Genome | None) -> Track:
    """Columns chrom, start, end and name. Regions on unplaced contigs and the mitochondrion are left out."""
    if genome:
        check_build(path.name, genome.name, path.name)
    autosomes = genome.autosomes if genome else HUMAN_AUTOSOMES
    regions: list[Region] = []
    names = []
    marked_positions = []
    for row in _read_rows(path, genome):
        if chrom := canonical(row.chrom, autosomes):
            region = _region(chrom, row, genome)
            regions.append(region)
            names.append(row.name or region.locus)
            marked_positions += [(row.where, cell) for cell in (row.start, row.end) if not cell.isdecimal()]
            continue
        is_heading = not regions and parse_position(row.start) is None and parse_position(row.end) is None
        if not is_heading and not UNPLACED.fullmatch(row.chrom):
            raise InputError(f"{row.where} does not begin with a chromosome, but with '{row.chrom[:_QUOTED_LENGTH]}'.")
    _refuse_doubtful_unit(marked_positions)
    if not regions:
        raise InputError(f"{path.name} holds no region. A BED file has a chromosome, a start and an end on each line.")
    return Track(
        {
            "chrom": np.array([region.chrom for region in regions], object),
            "start": np.array([region.start for region in regions], np.int64),
            "end": np.array([region.end for region in regions], np.int64),
            "name": np.array(names, object),
        }
    )


def _read_rows(path: Path, genome: Genome | None) -> Iterator[_Row]:
    # The whole file decides the encoding, for its only accent may stand in the last name.
    limits = TextLimits(most_bytes=LARGEST_FILE, longest_line=LARGEST_FILE, sample_bytes=LARGEST_FILE + 1)
    with errors_name_source(path, f"is larger than {LARGEST_FILE // 10**6} MB, the limit for a BED file"):
        for number, line in read_lines(path, limits):
            if PREAMBLE.match(line):
                if genome and (database := TRACK_DATABASE.search(line)):
                    check_build(database[1], genome.name, path.name)
                continue
            where = f"Line {number} of {path.name}"
            if len(line) > _LONGEST_LINE:
                raise InputError(f"{where} is too long for a BED file.")
            cells = split_bed_line(line)
            if any(cells):
                chrom, start, end, name, *_ = [*cells, "", "", ""]
                yield _Row(where, chrom, start, end, name)


def split_bed_line(line: str) -> list[str]:
    """Each line has its own separator, for BED files are pasted together and their names hold commas."""
    if separator := _SEPARATOR.match(line):
        return [cell.strip() for cell in split_quoted(line, separator[1])]
    if not line.strip('\t ;,"'):
        return []
    # Between spaces, a name runs to the end of the line, unless a score and a strand follow it.
    words = line.split()
    has_score = len(words) > 5 and words[4].isdecimal()
    return words if has_score else [*words[:3], " ".join(words[3:])]


def parse_position(cell: str) -> int | None:
    """None unless the cell is a whole number of bases, with all its digits."""
    if cell.isdecimal() and len(cell) <= _MOST_DIGITS:  # the usual cell, taken quickly
        return int(cell)
    parsed = parse_number(cell) if cell[:1].isdecimal() else None  # a position has no sign
    if parsed is None or parsed.value >= 10**_MOST_DIGITS:
        return None
    if BASES_OR_MB.fullmatch(cell):
        return round(parsed.value * 1000)
    if "e" in cell.lower() and not _R_EXPONENT.fullmatch(cell):
        return None
    return int(parsed.value) if parsed.value.is_integer() else None


def _region(chrom: str, row: _Row, genome: Genome | None) -> Region:
    start = parse_position(row.start)
    end = parse_position(row.end)
    if start is None or end is None:
        raise InputError(f"{row.where} needs a start and an end in whole bases after the chromosome.")
    if end < start:
        raise InputError(f"{row.where} ends before it starts.")
    if genome and end > genome.lengths.get(chrom, 0):
        raise InputError(f"{row.where} lies beyond the end of {chrom} in {genome.name}. Is the file for another build?")
    return Region(chrom, start, max(end, start + 1))  # a point must still be drawn and found


def _refuse_doubtful_unit(marked_positions: list[tuple[str, str]]) -> None:
    """18.916 is taken for bases only in a file where a position such as 18.916.841 shows thousands separators."""
    if any(_GROUPED_MILLIONS.fullmatch(cell) for _, cell in marked_positions):
        return
    for where, cell in marked_positions:
        if BASES_OR_MB.fullmatch(cell):
            raise InputError(f"{where} has the position {cell}, which may be in bases or in Mb. Write plain bases.")
