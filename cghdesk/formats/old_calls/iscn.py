"""The changes that an ISCN microarray string names."""

import re
from dataclasses import dataclass

from cghdesk.model.calls import Direction
from cghdesk.model.errors import InputError

_BUILD = re.compile(r"arr\s*\[([\w./]+)\]")
_STATE = (
    r"(?:x(?P<copies>\d{1,4}(?:[~-]\d{1,4})?)|(?P<amp>amp)|x\?(?=h[mt]z))?(?P<hmz>(?:mos)?h[mt]z)?"
    r"(?P<inheritance>matpat|[du]?[mp]at|d?inh|dn)?(?P<share>\[[\d.?~-]*\])?"
)
_SEGMENT = re.compile(rf"(?P<chrom>\d+|[XY])[pq][\w.]*\((?P<start>[\d,]+)[_-](?P<end>[\d,]+)\){_STATE}")
_WHOLE = re.compile(rf"(?<![\w.])\((?P<chroms>[\dXY,-]{{1,80}})\){_STATE}")
_WITHOUT_ITEMS = re.compile(
    r"(46,X[XY]\.?)?(arr(cgh)?)?(\[[\w./]+\])?[ ,.;]*|normal(male|female)?|n/?a|-", re.IGNORECASE
)
_NEEDS_SEX = "has copies of X or Y that mean one thing in a male and another in a female. Add a column for the sex."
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


def changes_in(iscn: str, is_male: bool | None) -> list[IscnChange]:
    """There are none in a normal string. One with anything that cannot be placed is refused, lest a change be lost."""
    text = "".join(iscn.split()).replace("–", "-").replace("×", "x").replace("arr(", "arr (")
    segments = list(_SEGMENT.finditer(text))
    wholes = list(_WHOLE.finditer(text))
    if not _WITHOUT_ITEMS.fullmatch(_WHOLE.sub("", _SEGMENT.sub("", text))):
        raise InputError("has ISCN that is no array item with its bases. Give each call its chromosome, start and end.")
    if any("Y" in item["chroms"] and item["copies"] != "0" for item in wholes):
        is_male = True
    elif any(_AUTOSOMES in item["chroms"] or _counts(item) != [2] for item in wholes if "X" in item["chroms"]):
        is_male = False
    changes = [_change(item, item["chrom"], _normal_copies(item, is_male)) for item in segments]
    for item in wholes:
        for chrom in item["chroms"].replace("XY", "X,Y").split(","):
            if chrom == "X" and is_male is None and _AUTOSOMES not in text:
                raise InputError(_NEEDS_SEX)
            change = _change(item, chrom, {"X": 1 if is_male else 2, "Y": 1}.get(chrom, 2))
            if change and chrom == _AUTOSOMES:
                raise InputError("has a change of every autosome, which is no call.")
            changes.append(change)
    return [change for change in changes if change]


def _counts(item: re.Match[str]) -> list[int]:
    return [int(count) for count in re.findall(r"\d+", item["copies"] or "")]


def _normal_copies(segment: re.Match[str], is_male: bool | None) -> int:
    """The copies that the segment would have without its change.

    ISCN names a segment only where it has changed. So one copy of X is a female's loss, and two are a male's gain.
    """
    counts = _counts(segment)
    is_unclear = counts == ([1] if segment["chrom"] == "Y" else [1, 2])
    if segment["chrom"] not in "XY" or segment["hmz"]:
        return 2
    if is_unclear and is_male is None:
        raise InputError(_NEEDS_SEX)
    if segment["chrom"] == "Y":
        if is_unclear:  # one copy is a male's loss in a pseudo-autosomal region, or a female's gain
            return 2 if is_male else 0
        return 1
    return 1 if (is_unclear and is_male) or counts in ([2], [0], [0, 1]) else 2


def _change(item: re.Match[str], chrom: str, normal: int) -> IscnChange | None:
    counts = _counts(item)
    copies = max(counts, key=lambda count: abs(count - normal), default=None)
    if not (counts or item["amp"] or item["hmz"]):
        raise InputError("has an ISCN item without its copies.")
    if copies == normal or (item["hmz"] and copies is None):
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
