"""Old calls in a table with titles: a row for each call, with 1-based positions. A row without one is a normal case."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cghdesk.formats.old_calls.iscn import IscnChange, build_in, changes_in
from cghdesk.formats.old_calls.listing import (
    UNCHANGED,
    CallListing,
    ListedCase,
    direction_of_copies,
    positions,
    refuse_simulated,
)
from cghdesk.formats.old_calls.words import class_in, direction_in, is_no_change
from cghdesk.formats.tables.sheet_columns import ID_WORD, PATIENT_NUMBER, SheetColumn, column_of_title
from cghdesk.formats.text.file import Line, TextFile
from cghdesk.formats.text.numbers import number_in
from cghdesk.formats.text.table import title_key
from cghdesk.model.anonymous import name_pairs, without_pairs, without_person
from cghdesk.model.calls import Direction
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.errors import InputError
from cghdesk.model.laboratory import LabCall
from cghdesk.model.probes import digest_of
from cghdesk.model.regions import Region
from cghdesk.model.review import INHERITANCE
from cghdesk.model.words import identifier_key

Cells = Mapping[str, str]
_BASES = r"(?:pos|position|bp|base)*(?:hg\d\d|grch\d\d)?"
_TITLES = {
    "identifier": rf"(?:sample|specimen|dna|lab|laboratory|accession|case){ID_WORD}|accession|identifier|id",
    "sample": r"sample|samplename|case|arrayid",
    "patient_id": PATIENT_NUMBER,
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
        r"|acmg(?:category)?|tier"
    ),
    "comment": r"comments?|notes?|remarks?",
    "inheritance": r"inheritance",
    "date": r"(?:report|analysis|test|run)?date(?:reported)?",
    "build": r"genome|build|genomebuild|assembly",
    "sex": r"sex|gender",
    "qc": r"qc(?:status|result)?",
    "flags": r"flags",
}
_NAMES = ("identifier", "sample", "patient_id")
_LOCUS = re.compile(r"(?P<chrom>\w+)\s*:\s*(?P<start>[\d,. ]+?)\s*[-–_]\s*(?P<end>[\d,. ]+)")
_INHERITANCE = {title_key(text): code for code, words in INHERITANCE.items() for text in (code, words)}
_IS_MALE = {"m": True, "male": True, "xy": True, "f": False, "female": False, "xx": False}
_FAILURE = re.compile(r"(qc )?fail|no[ _]result|not analy[sz]ed", re.IGNORECASE)
_NO_COPY = re.compile(r"homozygous|hemizygous|homdel|nullisomy", re.IGNORECASE)
_HARMFUL = re.compile(r"(likely )?pathogenic", re.IGNORECASE)
_MAY_REPEAT = ("comment", "date", "locus", "log2", "identifier")  # of several such columns, the first is taken
_LEAST_LOG2 = 0.2  # a table with nothing but ratios may list every segment, and those under this are normal
_JUDGED_LINES = 30


def read_table_calls(file: TextFile, listing: CallListing) -> None:
    header = next(filter(_is_header, file.head[:_JUDGED_LINES]), None)
    if header is None:
        raise InputError(
            "It is no project, and no table of calls. Such a table has titles for the sample, the chromosome, the "
            "start, the end and the type. A BED file must end in .bed."
        )
    titles = header.cells
    columns = _columns(titles)
    unused = [at for at in range(len(titles)) if at not in columns.values()]
    may_be_class = [] if "class" in columns else unused
    listing.unused_columns = [titles[at] for at in unused if titles[at]]
    listing.note_build(" ".join(line.text for line in file.head if line.number <= header.number))
    roles = [column_of_title(title) for title in titles]
    names = [at for at in unused if roles[at] in (SheetColumn.PATIENT_NAME, SheetColumn.NAME)]
    birth_dates = [at for at in unused if roles[at] is SheetColumn.BIRTH_DATE]
    people_of: dict[str, set[tuple[str, str]]] = defaultdict(set)
    full_names: set[str] = set()
    for line in file.records(header.number):
        row = (*line.cells, *[""] * (len(titles) - len(line.cells)))
        if not any(row) or line.cells == titles or (row[0].startswith("#") and not any(row[1:])):
            continue
        with listing.line(line.number):
            if any(row[len(titles) :]):
                raise InputError("has more cells than the header.")
            if classed := [titles[at] for at in may_be_class if _HARMFUL.fullmatch(row[at])]:
                raise InputError(f"has a class under '{classed[0]}'. Title that column 'class'.")
            cells = dict.fromkeys(_TITLES, "") | {role: row[at] for role, at in columns.items()}
            people = [(row[at], "") for at in names] + [("", row[at]) for at in birth_dates]
            has_place = cells["start"] or cells["locus"] or "(" in cells["iscn"]
            if _FAILURE.match(cells["qc"]) or (not has_place and any(map(_FAILURE.match, row))):
                listing.left_out["of a sample that failed"] += 1
            else:
                case = _read_row(_without_people(cells, people), listing)
                if people:
                    people_of[case.identifier].update(people)
                    full_names.add(" ".join(row[at] for at in names))
    _mask_comments(listing, people_of, full_names)


def _mask_comments(listing: CallListing, people_of: Mapping[str, set[tuple[str, str]]], full_names: set[str]) -> None:
    """A name may stand in a patient's first row alone, and a comment may name another patient."""
    pairs = name_pairs(full_names)
    for case in listing.cases.values() if people_of else ():
        for number, call in enumerate(case.calls):
            comment = without_person(without_pairs(call.comment, pairs), people_of[case.identifier])
            case.calls[number] = replace(call, comment=comment) if comment != call.comment else call


def _role(title: str) -> str:
    key = title_key(title)
    return next((role for role, pattern in _TITLES.items() if re.fullmatch(pattern, key)), "")


def _is_header(line: Line) -> bool:
    roles = set(map(_role, line.cells))
    return bool(roles.intersection(_NAMES)) and ({"chrom", "start", "end"} <= roles or bool(roles & {"locus", "iscn"}))


def _columns(titles: Sequence[str]) -> dict[str, int]:
    """A bare ID beside another name may number the rows, or the variants."""
    columns: dict[str, int] = {}
    keys = [title_key(title) for title in titles]
    has_other_name = any(_role(key) in _NAMES and key != "id" for key in keys)
    for at, title in enumerate(titles):
        role = "" if keys[at] == "id" and has_other_name else _role(title)
        if role in columns and role not in _MAY_REPEAT:
            raise InputError(f"Both '{titles[columns[role]]}' and '{title}' could give the {role}. Keep one.")
        if role:
            columns.setdefault(role, at)
    return columns


def _without_people(cells: dict[str, str], people: Sequence[tuple[str, str]]) -> Cells:
    """A sample that is named after its patient gets a digest in its place, which still tells it from the others."""
    for role in _NAMES if people else ():
        if without_person(cells[role], people) != cells[role]:
            cells[role] = f"Unnamed {digest_of(identifier_key(cells[role]))[:10]}"
    return cells


def _read_row(cells: Cells, listing: CallListing) -> ListedCase:
    refuse_simulated(cells["flags"])
    identifier = cells["identifier"] or cells["sample"] or cells["patient_id"]
    case = listing.case(identifier, cells["build"] or build_in(cells["iscn"]))
    case.name = case.name or cells["sample"]
    case.patient_id = case.patient_id or cells["patient_id"]
    case.date = case.date or cells["date"]
    if is_no_change(cells["type"]):
        listing.left_out[UNCHANGED] += bool(cells["start"] or cells["locus"])
    elif cells["start"] or cells["end"]:
        _add_call(case, cells, listing)
    elif locus := _LOCUS.fullmatch(cells["locus"]):
        _add_call(case, {**cells, **locus.groupdict()}, listing)
    elif cells["iscn"]:
        for change in changes_in(cells["iscn"], _IS_MALE.get(cells["sex"].lower())):
            _add_call(case, {**cells, **_cells_of(change, case, cells, listing)}, listing)
    elif cells["chrom"] or cells["locus"] or direction_in(cells["type"]):
        raise InputError("needs a start and an end in whole bases.")
    return case


def _cells_of(change: IscnChange, case: ListedCase, row: Cells, listing: CallListing) -> Cells:
    return {
        "chrom": change.chrom,
        "start": change.start or "1",
        "end": change.end or str(listing.length(case, f"chr{change.chrom}")),
        "type": change.direction,
        "copies": "" if change.copies is None else str(change.copies),
        "mosaic": "yes" if change.is_mosaic else "",
        "inheritance": change.inheritance or row["inheritance"],
    }


def _number(cell: str) -> float | None:
    number = number_in(cell.lstrip("x×")) if cell else None
    return number if number is not None and math.isfinite(number) else None


def _direction(region: Region, cells: Cells, copies: float | None) -> Direction | None:
    """None where nothing has changed."""
    if direction := direction_in(cells["type"]):
        return direction
    if copies is not None:
        return direction_of_copies(region, copies, _IS_MALE.get(cells["sex"].lower()))
    log2 = _number(cells["log2"])
    if log2 is None:
        raise InputError("does not say gain or loss, and has no copy number or log2 ratio.")
    if abs(log2) < _LEAST_LOG2:
        return None
    return Direction.GAIN if log2 > 0 else Direction.LOSS


def _add_call(case: ListedCase, cells: Cells, listing: CallListing) -> None:
    start, end = positions(cells["start"], cells["end"])
    region = listing.region(case, cells["chrom"], start - 1, end)
    if region is None:
        return
    copies = _number(cells["copies"])
    direction = _direction(region, cells, copies)
    if direction is None:
        listing.left_out[UNCHANGED] += 1
        return
    if copies is None and direction is Direction.LOSS and _leaves_no_copy(cells["type"], region):
        copies = 0.0
    says_mosaic = cells["mosaic"].lower() not in ("", "no", "n", "false", "0", "1", "na")
    call = LabCall(
        region.chrom,
        region.start,
        region.end,
        direction=direction,
        copies=int(copies) if copies is not None and copies.is_integer() and 0 <= copies < 10**6 else None,
        is_mosaic=says_mosaic or "mos" in cells["type"].lower(),
        classification=class_in(cells["class"]),
        inheritance=_INHERITANCE.get(title_key(cells["inheritance"]), "") if cells["inheritance"] else "",
        comment=cells["comment"],
    )
    case.calls.append(call)


def _leaves_no_copy(call_type: str, region: Region) -> bool:
    """On an autosome, "hemizygous" means that one copy is left."""
    word = _NO_COPY.search(call_type)
    return word is not None and not (word[0].lower() == "hemizygous" and is_autosome(region.chrom))
