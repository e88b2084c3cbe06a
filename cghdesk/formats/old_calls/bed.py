"""Old calls in a BED file. The cells after the third say gain or loss, and may name the case and the class."""

import re
from collections.abc import Sequence

from cghdesk.formats.annotation.bed import PREAMBLE, TRACK_DATABASE, parse_position, split_bed_line
from cghdesk.formats.old_calls.listing import UNCHANGED, CallListing, positions, refuse_simulated
from cghdesk.formats.old_calls.words import class_in, direction_in, is_no_change
from cghdesk.formats.text.decoding import read_lines
from cghdesk.formats.text.file import TextFile, unpacked_name
from cghdesk.formats.text.limits import ARRAY_TEXT
from cghdesk.model.calls import Direction
from cghdesk.model.errors import InputError
from cghdesk.model.laboratory import LabCall, is_same_change

# As in S17_loss_x1_mosaic, S17:DEL or "S17 gain".
_CASE_AND_CHANGE = re.compile(
    r"(?P<case>.*?)[\s_:|;,-]*(?<![a-z\d])(?:homozygous_)?(?:loss|gain|del|dup|deletion|duplication|amp|amplification)(?![a-z\d])(?P<rest>.*)",
    re.IGNORECASE,
)
_NOT_A_CALL = re.compile(r"(?P<case>.*)_(no_data|not_assessed|(?P<failed>failed_QC|failed|not_analysed))")
_HIGHEST_SCORE = 1000
_MOST_DIGITS = 20
_SHORT_CLASS = 2  # letters
_COPIES = re.compile(r"[_ ]x(\d{1,4})(?!\d)")
_SCORE_OR_STRAND = re.compile(r"[-+.]|-?[\d.,]+")


def read_bed_calls(file: TextFile, listing: CallListing) -> None:
    """A file that names no case is of one, and gives it its own name."""
    own_name = unpacked_name(file.path).stem
    for number, text in read_lines(file.path, ARRAY_TEXT):
        if PREAMBLE.match(text):
            with listing.line(number):
                refuse_simulated(text)
            listing.note_build(" ".join(found[0] for found in TRACK_DATABASE.finditer(text)))
            continue
        cells = split_bed_line(text)
        is_titles = not listing.cases and len(cells) > 2 and parse_position(cells[1]) is None and cells[2].isalpha()
        if cells and not is_titles:
            with listing.line(number):
                _read_line(cells, own_name, listing)


def _read_line(cells: list[str], own_name: str, listing: CallListing) -> None:
    chrom, start, end, name, *further = [*cells, "", "", ""][: max(len(cells), 4)]
    words = [cell for cell in further if cell and not _SCORE_OR_STRAND.fullmatch(cell)]
    if gap := _NOT_A_CALL.fullmatch(name):
        if not gap["failed"]:
            listing.case(gap["case"])
        return
    if further and further[0].isdecimal() and int(further[0][:_MOST_DIGITS]) > _HIGHEST_SCORE:
        words.insert(0, further[0])  # a case's number
    if is_no_change(name) or (any(map(is_no_change, words)) and not any(map(direction_in, [name, *words]))):
        listing.left_out[UNCHANGED] += 1
        return
    change = next(filter(direction_in, words), name)
    direction = direction_in(change)
    if direction is None:
        raise InputError("does not say gain or loss.")
    identifier = name
    words = [word for word in words if word != change]
    if change == name:
        in_name = _CASE_AND_CHANGE.fullmatch(name)
        identifier = in_name["case"] if in_name else ""
        words.append(in_name["rest"] if in_name else "")
    # B or P may be a case's name, or its class. The case comes first.
    if not identifier and words[1:] and (len(words[0]) <= _SHORT_CLASS or not _class_in(words[:1])):
        identifier = words.pop(0)
    case = listing.case(identifier or own_name)
    region = listing.region(case, chrom, *positions(start, end))
    if region is None:
        return
    if not identifier and any(each.direction is direction and is_same_change(each, region) for each in case.calls):
        raise InputError(
            "repeats a change, so the file is of several cases. Name each line's case in the fourth column."
        )
    call = LabCall(
        region.chrom,
        region.start,
        region.end,
        direction=direction,
        copies=_copies_in(change),
        is_mosaic="mosaic" in change.lower(),
        classification=_class_in(words),
    )
    case.calls.append(call)


def _copies_in(change: str) -> int | None:
    if copies := _COPIES.search(change):
        return int(copies[1])
    return 0 if "homozygous" in change.lower() and direction_in(change) is Direction.LOSS else None


def _class_in(cells: Sequence[str]) -> str:
    """The columns have no titles, so a word that is no class may be anything, unless it speaks of one."""
    for cell in cells:
        try:
            if classification := class_in(cell):
                return classification
        except InputError:
            if "patho" in cell.lower():
                raise
    return ""
