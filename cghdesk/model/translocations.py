"""A parent's balanced translocation, and what an embryo has received of it."""

import re
from dataclasses import dataclass

from cghdesk.model.chromosomes import canonical, is_autosome, short
from cghdesk.model.errors import SettingsError
from cghdesk.model.regions import Region

TRANSLOCATION_SETTING = "embryo.translocation"

_BAND = r"[pq]\d+(?:\.\d+)?"
_REARRANGEMENT = re.compile(rf"(?:rcp|rob|der|t)\((\w+)[;:,](\w+)\)\(({_BAND})[;:,]({_BAND})\)")
_AROUND_IT = re.compile(r"(?:\d\d,x[xy],?)?(?:mat|pat|dn|inh)?")
_HARMLESS_VARIANT = re.compile(r",?(?:inv\(9\)\(p1[12](?:\.\d+)?q1[23]\)|(?:\d+|y)(?:qh|ps|pstk)[+-])")
_ACROCENTRICS = ("chr13", "chr14", "chr15", "chr21", "chr22")
_EXAMPLES = "as t(4;8)(p16.1;p23.1), or as der(13;14)(q10;q10)"
_LONGEST_QUOTE = 60  # characters


@dataclass(frozen=True)
class Breakpoint:
    chrom: str
    band: str  # p16.1; p10 and q10 are the centromere

    @property
    def is_centromeric(self) -> bool:
        return self.band[1:] == "10"


@dataclass(frozen=True)
class Translocation:
    first: Breakpoint
    second: Breakpoint

    @property
    def breakpoints(self) -> tuple[Breakpoint, Breakpoint]:
        return self.first, self.second

    @property
    def is_robertsonian(self) -> bool:
        return all(each.is_centromeric and each.chrom in _ACROCENTRICS for each in self.breakpoints)

    @property
    def text(self) -> str:
        chromosomes = ";".join(short(each.chrom) for each in self.breakpoints)
        bands = ";".join(each.band for each in self.breakpoints)
        return f"{'der' if self.is_robertsonian else 't'}({chromosomes})({bands})"


def parse_translocation(text: str) -> Translocation:
    """From ISCN, alone or within the parent's whole karyotype."""
    typed = _HARMLESS_VARIANT.sub("", "".join(text.lower().split()))
    quote = text.strip()[:_LONGEST_QUOTE]
    match = _REARRANGEMENT.search(typed)
    chromosomes = [canonical(name) for name in match.groups()[:2]] if match else []
    if match is None or chromosomes[0] is None or chromosomes[1] is None:
        raise SettingsError(f"'{quote}' is not a translocation. Write it {_EXAMPLES}.")
    if not _AROUND_IT.fullmatch(typed.replace(match[0], "", 1)):
        raise SettingsError(f"'{quote}' holds more than one rearrangement. Give the translocation to be tested alone.")
    if chromosomes[0] == chromosomes[1] or not (is_autosome(chromosomes[0]) and is_autosome(chromosomes[1])):
        raise SettingsError(f"'{quote}' cannot be tested: that takes a translocation of two different autosomes.")
    translocation = Translocation(Breakpoint(chromosomes[0], match[3]), Breakpoint(chromosomes[1], match[4]))
    if match[0].startswith(("der", "rob")) and not translocation.is_robertsonian:
        raise SettingsError(f"'{quote}' is not balanced. Give the parent's translocation, {_EXAMPLES}.")
    return translocation


@dataclass(frozen=True, kw_only=True)
class SegmentReading(Region):
    """The part of a chromosome on one side of a breakpoint."""

    name: str  # 4pter-p16.1
    probes: int
    copies: float | None  # as measured; None without a probe
    sd: float | None  # in copies


@dataclass(frozen=True, kw_only=True)
class Segregation:
    translocation: str  # in ISCN
    segments: tuple[SegmentReading, ...]
    product: str  # for people: the segregation and its chromosomes, or why that is open
    is_balanced: bool | None  # None where it is open. An array cannot tell a carrier from a normal embryo.
