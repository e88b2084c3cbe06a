"""A laboratory's own regions, from a BED file as editors and spreadsheets save it."""

import csv
import re
from pathlib import Path

import numpy as np

from cghdesk.formats.annotation.sources import check_build, opened
from cghdesk.genome.build import Genome
from cghdesk.genome.tables import Track
from cghdesk.model.chromosomes import canonical
from cghdesk.model.coverage import HUMAN_AUTOSOMES
from cghdesk.model.errors import InputError
from cghdesk.model.regions import Region

LARGEST_FILE = 100_000_000  # unpacked; about two million regions
_PREAMBLE = re.compile(r'[\s"]*(#|track\b|browser\b)', re.IGNORECASE)
_DATABASE = re.compile(r'\bdb="*(\w+)')
_SEPARATOR = re.compile(r'\s*"?[\w.]+"? *([\t;,])')  # what follows the chromosome
_POSITION = re.compile(r"\d{1,12}(?=(?:[.,]0{1,2})?$)|\d{1,3}(?:([,.' \xa0\u202f])\d{3})(?:\1\d{3}){0,2}$")
_EXPONENT = re.compile(r"\d(\.\d\d?)?e\+0\d")  # R writes round numbers so. A spreadsheet's 1.89E+07 has lost digits.
_ONE_MARK = re.compile(r"\d{1,3}[.,]\d{3}")
_TWO_MARKS = re.compile(r"\d{1,3}([.,])\d{3}\1\d{3}")
_UNPLACED = re.compile(r"(chr)?(mt?|un|(\d+|[xy]|un)_\w+|(gl|ki|jh)\d+\.\d)", re.IGNORECASE)


def read_bed(path: Path, genome: Genome | None) -> Track:
    """Columns chrom, start, end and name. Regions on unplaced contigs and the mitochondrion are left out."""
    if genome:
        check_build(path.name, genome.name, path.name)
    found = []
    ambiguous, grouped = "", False
    for number, line in enumerate(re.split(r"\r\n?|\n", _text_of(path)), 1):
        if _PREAMBLE.match(line):
            if genome and (database := _DATABASE.search(line)):
                check_build(database[1], genome.name, path.name)
            continue
        where = f"Line {number} of {path.name}"
        fields = _fields(line, where)
        if not any(fields):
            continue
        chrom = canonical(fields[0], genome.autosomes if genome else HUMAN_AUTOSOMES)
        positions = [_position(field) for field in fields[1:3]]
        if chrom:
            grouped = grouped or any(map(_TWO_MARKS.fullmatch, fields[1:3]))
            if not ambiguous and (marked := next(filter(_ONE_MARK.fullmatch, fields[1:3]), None)):
                ambiguous = f"{where} has the position {marked}, which may be in bases or in Mb. Write plain bases."
            region = _region(chrom, positions, genome, where)
            found.append((chrom, region.start, region.end, "".join(fields[3:4]) or region.locus))
            continue
        heading = not found and all(position is None for position in positions)  # a title or the column names
        if not heading and not _UNPLACED.fullmatch(fields[0]):
            raise InputError(f"{where} does not begin with a chromosome, but with '{fields[0][:30]}'.")
    if ambiguous and not grouped:
        raise InputError(ambiguous)
    if not found:
        raise InputError(f"{path.name} holds no region. A BED file has a chromosome, a start and an end on each line.")
    kinds = {"chrom": object, "start": np.int64, "end": np.int64, "name": object}
    columns = zip(kinds.items(), zip(*found, strict=True), strict=True)
    return Track({name: np.array(values, kind) for (name, kind), values in columns})


def _text_of(path: Path) -> str:
    import charset_normalizer  # here, so that the window opens without it

    with opened(path) as (content, _):
        data = content.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(f"{path.name} is larger than {LARGEST_FILE // 10**6} MB, the limit for a BED file.")
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise InputError(f"{path.name} is not text. Save it from its program as tab-separated text.")
    return str(text)


def _fields(line: str, where: str) -> list[str]:
    if separator := _SEPARATOR.match(line):
        try:
            return [field.strip() for field in next(csv.reader([line], delimiter=separator[1]))]
        except csv.Error as error:
            raise InputError(f"{where} is too long for a BED file.") from error
    if not line.strip('\t ;,"'):
        return []
    fields = line.split()
    # Between spaces, a name runs to the end of the line unless a score follows it.
    return fields if fields[4:] and fields[4].isdecimal() and fields[5:] else [*fields[:3], " ".join(fields[3:])]


def _position(field: str) -> int | None:
    if _EXPONENT.fullmatch(field):
        return round(float(field))
    match = _POSITION.match(field)
    return int(re.sub(r"\D", "", match[0])) if match else None


def _region(chrom: str, positions: list[int | None], genome: Genome | None, where: str) -> Region:
    start, end = [*positions, None, None][:2]
    if start is None or end is None:
        raise InputError(f"{where} needs a start and an end in whole bases after the chromosome.")
    if end < start:
        raise InputError(f"{where} ends before it starts.")
    if genome and end > genome.lengths.get(chrom, 0):
        raise InputError(f"{where} lies beyond the end of {chrom} in {genome.name}. Is the file for another build?")
    return Region(chrom, start, max(end, start + 1))  # a point must still be drawn and found
