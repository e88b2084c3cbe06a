"""Things that the analyst must know about a sample."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["pass", "review", "fail"]
VERDICTS: tuple[Verdict, ...] = ("pass", "review", "fail")


@dataclass(frozen=True)
class Flag:
    label: str  # two or three fixed words, for the `flags` column
    detail: str  # one or two sentences: what was seen, and what to do
    verdict: Verdict = "pass"  # the best QC verdict that the sample can still have

    @property
    def title(self) -> str:
        return self.label[:1].upper() + self.label[1:]


DYE_ASSUMED = "dye assumed"
AMBIGUOUS_BASELINE = "ambiguous baseline"
SEX_CONFLICT = "sex conflict"
SEX_NOT_ASSESSED = "sex chromosomes not assessed"
PARTIAL_GENOME = "partial genome"
SIMULATED = "simulated"
