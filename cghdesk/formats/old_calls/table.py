"""Old calls in a table with titles: a row for each call, with 1-based positions. A row without one is a normal case."""

import math
import re
from collections.abc import Mapping

from cghdesk.formats.old_calls.listing import CallListing, ListedCase, direction_of_copies, positions, refuse_simulated
from cghdesk.formats.old_calls.words import class_in, direction_in, is_no_change
from cghdesk.formats.tables.sheet_columns import SheetColumn, column_of_title
from cghdesk.formats.text.file import Line, TextFile
from cghdesk.formats.text.numbers import number_in
from cghdesk.formats.text.table import title_key
from cghdesk.model.anonymous import without_person
from cghdesk.model.calls import Direction
from cghdesk.model.errors import InputError
from cghdesk.model.laboratory import LabCall
from cghdesk.model.regions import Region
from cghdesk.model.review import INHERITANCE

Cells = Mapping[str, str]
_NUMBER = r"(?:id|identifier|no|nr|num|number|code)"
_BASES = r"(?:pos|position|bp|base)*(?:hg\d\d|grch\d\d)?"
_TITLES = {
    "identifier": rf"(?:sample|specimen|dna|lab|laboratory|accession|case){_NUMBER}|accession|identifier|id",
    "sample": r"sample|samplename|case|arrayid",
    "patient_id": rf"(?:patient|hospital|person){_NUMBER}|mrn",
    "chrom": r"chr|chrom|chromosome|seqnames",
    "start": rf"(?:chrom|chr|loc|genomic)?(?:start|from|begin|min){_BASES}",
    "end": rf"(?:chrom|chr|loc|genomic)?(?:end|stop|to|max){_BASES}",
    "locus": r"(?:chromosome|genomic)?(?:region|locus|location|position|coordinates)(?:hg\d\d|grch\d\d)?",
    "iscn": r"iscn(?:\d{4})?(?:nomenclature|string)?|microarraynomenclature",
    "type": (
        r"(?:cnv|sv|call|variant|aberration|event)?type"
        r"|event|call|aberration|change|direction|gainloss|lossgain|cnv"
    ),
    "copies": r"copynumber(?:state)?|copies|cn|cnstate",
    "log2": r"(?:mean|median)?log2?(?:ratio|r)?|segmean",
    "mosaic": r"mosaic(?:fraction)?",
    "class": (
        r"(?:acmg|clinical|variant|cnv|final)?(?:class|classification|significance|pathogenicity|interpretation)"
        r"|acmg|tier"
    ),
    "comment": r"comments?|notes?|remarks?",
    "inheritance": r"inheritance",
    "date": r"(?:report|analysis|test|run)?date(?:reported)?",
    "build": r"genome|build|genomebuild|assembly",
    "qc": r"qc",
    "flags": r"flags",
}
_NAMES = ("identifier", "sample", "patient_id")
_LOCUS = re.compile(r"(?P<chrom>\w+)\s*:\s*(?P<start>[\d,. ]+?)\s*[-–_]\s*(?P<end>[\d,. ]+)")
_ISCN_ITEM = re.compile(
    r"(?P<chrom>\d+|[XY])[pq][\w.]*\s*\((?P<start>[\d,]+)[_–-](?P<end>[\d,]+)\)\s*(?P<state>[x×]\s*\d+(?:[~-]\d+)?|amp|hmz)\s*(?P<hmz>hmz)?"
)
_ISCN_BUILD = re.compile(r"arr\s*\[([\w./]+)\]")
_NORMAL_ISCN = re.compile(r"(arr(\[\w+\])?)?(\((X,|1-22|,X|X,Y|,)+\)[x×][12],?)*|normal")
_INHERITANCE = {title_key(text): code for code, words in INHERITANCE.items() for text in (code, words)}
_JUDGED_LINES = 30


def read_table_calls(file: TextFile, listing: CallListing) -> None:
    header = next(filter(_is_header, file.head[:_JUDGED_LINES]), None)
    if header is None:
        raise InputError(
            "It is no project, and no table of calls. Such a table has titles for the sample, the chromosome, the "
            "start, the end and the type. A BED file must end in .bed."
        )
    columns = _columns(header)
    listing.note_build(" ".join(line.text for line in file.head if line.number <= header.number))
    roles = [column_of_title(title) for title in header.cells]
    name_columns = [
        at
        for at, title in enumerate(header.cells)
        if roles[at] is SheetColumn.PATIENT_NAME or title_key(title) == "name"
    ]
    birth_columns = [at for at, role in enumerate(roles) if role is SheetColumn.BIRTH_DATE]
    for line in file.records(header.number):
        row = (*line.cells, *[""] * (len(header.cells) - len(line.cells)))
        if not any(row) or line.cells == header.cells or (row[0].startswith("#") and not any(row[1:])):
            continue
        with listing.line(line.number):
            if any(row[len(header.cells) :]):
                raise InputError("has more cells than the header.")
            people = [(row[at], "") for at in name_columns] + [("", row[at]) for at in birth_columns]
            cells = dict.fromkeys(_TITLES, "") | {role: row[at] for role, at in columns.items()}
            for role in ("sample", "comment"):
                cells[role] = without_person(cells[role], people)
            _read_row(cells, listing)


def _role(title: str) -> str:
    key = title_key(title)
    return next((role for role, pattern in _TITLES.items() if re.fullmatch(pattern, key)), "")


def _is_header(line: Line) -> bool:
    roles = set(map(_role, line.cells))
    return bool(roles.intersection(_NAMES)) and ({"chrom", "start", "end"} <= roles or bool(roles & {"locus", "iscn"}))


def _columns(header: Line) -> dict[str, int]:
    """A bare ID beside another name may number the rows, or the variants."""
    columns: dict[str, int] = {}
    keys = [title_key(title) for title in header.cells]
    has_other_name = any(_role(key) in _NAMES and key != "id" for key in keys)
    for at, title in enumerate(header.cells):
        role = "" if keys[at] == "id" and has_other_name else _role(title)
        if role in columns and role not in ("comment", "date", "locus", "log2", "identifier"):
            raise InputError(f"Both '{header.cells[columns[role]]}' and '{title}' could give the {role}. Keep one.")
        if role:
            columns.setdefault(role, at)
    return columns


def _read_row(cells: Cells, listing: CallListing) -> None:
    refuse_simulated(cells["flags"])
    if cells["qc"].lower().startswith("fail"):
        listing.left_out["of a sample that failed QC"] += 1
        return
    of_iscn = _ISCN_BUILD.search(cells["iscn"])
    build = cells["build"] or (of_iscn[1] if of_iscn else "")
    case = listing.case(cells["identifier"] or cells["sample"] or cells["patient_id"], build)
    case.name = case.name or cells["sample"]
    case.patient_id = case.patient_id or cells["patient_id"]
    case.date = case.date or cells["date"]
    if is_no_change(cells["type"]):
        listing.left_out["with no change of copy number"] += bool(cells["start"] or cells["locus"])
    elif cells["start"] or cells["end"]:
        _add_call(case, cells, listing)
    elif locus := _LOCUS.fullmatch(cells["locus"]):
        _add_call(case, {**cells, **locus.groupdict()}, listing)
    elif items := _iscn_items(cells["iscn"]):
        for item in items:
            _add_call(case, {**cells, **item}, listing)
    elif cells["chrom"] or cells["locus"] or direction_in(cells["type"]):
        raise InputError("needs a start and an end in whole bases.")


def _iscn_items(iscn: str) -> list[dict[str, str]]:
    """Only items with their bases can be placed. A string with any other is refused, lest a change be lost."""
    if _NORMAL_ISCN.fullmatch("".join(iscn.split()).replace("–", "-")) or iscn.lower() == "normal":
        return []
    items = list(_ISCN_ITEM.finditer(iscn))
    if len(items) != iscn.count("("):
        raise InputError("has an ISCN item without its bases. Give that call its chromosome, start and end.")
    cells = []
    for item in items:
        counts = [int(count) for count in re.findall(r"\d+", item["state"])]
        own = {"chrom": item["chrom"], "start": item["start"], "end": item["end"]}
        own["copies"] = str(max(counts, key=lambda count: abs(count - 2))) if counts else ""
        own["mosaic"] = "yes" if len(counts) > 1 else ""
        if item["state"] == "amp" or len(items) > 1:
            own["type"] = "amp" if item["state"] == "amp" else ""
        if not (item["hmz"] or item["state"] == "hmz"):
            cells.append(own)
    return cells


def _number(cell: str) -> float | None:
    number = number_in(cell.lstrip("x×")) if cell else None
    return number if number is not None and math.isfinite(number) else None


def _direction(region: Region, cells: Cells, copies: float | None) -> Direction | None:
    if direction := direction_in(cells["type"]):
        return direction
    if copies is not None:
        return direction_of_copies(region, copies)
    if log2 := _number(cells["log2"]):
        return Direction.GAIN if log2 > 0 else Direction.LOSS
    raise InputError("does not say gain or loss, and has no copy number or log2 ratio.")


def _add_call(case: ListedCase, cells: Cells, listing: CallListing) -> None:
    start, end = positions(cells["start"], cells["end"])
    region = listing.region(case, cells["chrom"], start - 1, end)
    if region is None:
        return
    copies = _number(cells["copies"])
    direction = _direction(region, cells, copies)
    if direction is None:
        listing.left_out["with no change of copy number"] += 1
        return
    is_mosaic = "mos" in cells["type"].lower() or cells["mosaic"].lower() not in (
        "",
        "no",
        "n",
        "false",
        "0",
        "1",
        "na",
    )
    call = LabCall(
        region.chrom,
        region.start,
        region.end,
        direction=direction,
        copies=int(copies) if copies is not None and copies.is_integer() and 0 <= copies < 10**6 else None,
        is_mosaic=is_mosaic,
        classification=class_in(cells["class"]),
        inheritance=_INHERITANCE.get(title_key(cells["inheritance"]), "") if cells["inheritance"] else "",
        comment=cells["comment"],
    )
    case.calls.append(call)
