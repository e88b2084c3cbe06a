"""The changes that an ISCN microarray string names."""

import re
from dataclasses import dataclass

from cghdesk.model.calls import Direction
from cghdesk.model.errors import InputError

_BUILD = re.compile(r"arr\s*\[([\w./]+)\]")
_STATE = (
    r"(?:x(?P<copies>\d{1,4}(?:[~-]\d{1,4})?)|(?P<amp>amp))?(?P<hmz>(?:mos)?hmz)?"
    r"(?P<inheritance>matpat|d?[mp]at|d?inh|dn)?(?P<share>\[)?"
)
_SEGMENT = re.compile(rf"(?P<chrom>\d+|[XY])[pq][\w.]*\((?P<start>[\d,]+)[_-](?P<end>[\d,]+)\){_STATE}")
_WHOLE = re.compile(rf"(?<![\w.])\((?P<chroms>[\dXY,-]{{1,80}})\){_STATE}")
_AUTOSOMES = "1-22"


@dataclass(frozen=True, kw_only=True)
class IscnChange:
    chrom: str
    start: str  # as written; empty for a whole chromosome
    end: str
    direction: Direction
    copies: int | None
    is_mosaic: bool
    inheritance: str


def build_in(iscn: str) -> str:
    named = _BUILD.search(iscn)
    return named[1] if named else ""


def changes_in(iscn: str) -> list[IscnChange]:
    """There are none in a normal string. One with an item that cannot be placed is refused, lest a change be lost."""
    text = "".join(iscn.split()).replace("–", "-").replace("×", "x").removeprefix("arr")
    segments = list(_SEGMENT.finditer(text))
    wholes = list(_WHOLE.finditer(text))
    if len(segments) + len(wholes) != text.count("("):
        raise InputError("has an ISCN item without its bases. Give that call its chromosome, start and end.")
    has_y = any("Y" in item["chroms"] and item["copies"] != "0" for item in wholes)
    changes = [_change(item, item["chrom"], _normal_beside(item)) for item in segments]
    for item in wholes:
        for chrom in item["chroms"].split(","):
            normal = {"X": 1 if has_y else 2, "Y": int(has_y)}.get(chrom, 2)
            if chrom == _AUTOSOMES and _change(item, chrom, normal):
                raise InputError("has a change of every autosome, which is no call.")
            changes.append(_change(item, chrom, normal))
    return [change for change in changes if change]


def _counts(item: re.Match[str]) -> list[int]:
    return [int(count) for count in re.findall(r"\d+", item["copies"] or "")]


def _normal_beside(segment: re.Match[str]) -> int:
    """A segment is named only where it has changed. So one copy on X is a female's loss, and two a male's gain."""
    counts = _counts(segment)
    if segment["chrom"] == "Y":
        return 0 if counts == [1] else 1
    return 1 if segment["chrom"] == "X" and counts in ([2], [0], [0, 1]) else 2


def _change(item: re.Match[str], chrom: str, normal: int) -> IscnChange | None:
    counts = _counts(item)
    copies = max(counts, key=lambda count: abs(count - normal), default=None)
    if not (counts or item["amp"] or item["hmz"]):
        raise InputError("has an ISCN item without its copies.")
    if item["hmz"] or copies == normal:
        return None
    return IscnChange(
        chrom=chrom,
        start=item.groupdict().get("start", ""),
        end=item.groupdict().get("end", ""),
        direction=Direction.GAIN if copies is None or copies > normal else Direction.LOSS,
        copies=copies,
        is_mosaic=len(counts) > 1 or bool(item["share"]),
        inheritance=(item["inheritance"] or "").replace("matpat", "mat pat"),
    )
