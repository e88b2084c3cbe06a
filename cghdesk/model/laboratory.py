"""What the laboratory's database keeps of a case, and what it says about a call."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.calls import PLAIN_TYPES, Direction
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Integers
from cghdesk.model.regions import Region
from cghdesk.model.review import CLASSES, HARMFUL_CLASSES, TIERS

SAME_CHANGE = 0.5  # the reciprocal overlap at which two calls of one direction are taken for one change
REJECTED = "rejected"  # in place of a class, for a call that the analyst found to be an artefact
UNAVAILABLE = "unavailable"  # in place of a count
LAB_CLASSES = (*(name for pair in zip(CLASSES, TIERS, strict=False) for name in pair), "benign", "", REJECTED)
"""From the gravest."""
ProbePlaces = dict[str, Integers]
"""Where a design's probes start, in rising order, by chromosome."""


class Stage(StrEnum):
    """How far a case has come. The values are stored."""

    UNSIGNED = auto()
    REOPENED = auto()  # or sent back by the checker
    ANALYSED = auto()  # signed once, and waiting for the second signature
    AUTHORISED = auto()  # it has every signature that the laboratory asks for
    IMPORTED = auto()  # from a file of old calls

    @property
    def label(self) -> str:
        return _STAGE_LABELS[self]


_STAGE_LABELS = {
    Stage.UNSIGNED: "To analyse",
    Stage.REOPENED: "Reopened",
    Stage.ANALYSED: "To check",
    Stage.AUTHORISED: "Authorised",
    Stage.IMPORTED: "Old calls",
}


@dataclass(frozen=True, kw_only=True)
class LabCall(Region):
    direction: Direction
    copies: int | None = None
    is_mosaic: bool = False
    classification: str = ""  # one of LAB_CLASSES
    inheritance: str = ""
    comment: str = ""

    @property
    def is_extreme(self) -> bool:
        return self.copies is not None and is_extreme(self.copies)

    @property
    def label(self) -> str:
        """Mosaic loss x1."""
        kind = "disomy" if self.inheritance in ("umat", "upat") else PLAIN_TYPES[self.direction].label
        words = ["mosaic" if self.is_mosaic else "", kind, "" if self.copies is None else f"x{self.copies}"]
        return " ".join(filter(None, words)).capitalize()


def is_extreme(copies: int) -> bool:
    """No copy, or four and more. That carriers of one copy are healthy says nothing of these."""
    return not 0 < copies < 4


def is_same_change(one: Region, other: Region) -> bool:
    """For two calls of one direction."""
    return one.reciprocal_overlap(other) >= SAME_CHANGE


@dataclass(frozen=True, kw_only=True)
class Sight:
    """What an array could have shown. Its figures are rounded, so that many cases share one. The names are stored."""

    design: str = ""  # the digest of its probes' places; empty for old calls, and where those would tell genotypes
    noise: float = 0.0  # the SD of one probe, with its share of the waves, over the array's response
    least_size: int = 0  # in bases, for old calls
    blind: tuple[Region, ...] = ()  # where nothing was assessed
    has_ratios: bool = True
    has_alleles: bool = False


@dataclass(frozen=True, kw_only=True)
class CaseIdentity:
    """All that tells whether two cases are one, or are of one person."""

    key: str  # a digest of the measurements and the build, so that an array is one case in however many projects
    build: str
    kind: SampleKind
    identifier: str = ""
    patient_id: str = ""


@dataclass(frozen=True, kw_only=True)
class LabCase(CaseIdentity):
    """It holds no patient's name or date of birth. The fields' names are stored."""

    name: str = ""  # the sample's
    family: str = ""  # a digest, for a family often goes by its surname
    relation: str = ""  # a value of Relation
    project: str = ""  # the path of the file that has its probes
    sample: str = ""  # its UUID there; for old calls, the digest of their file's path
    revision: int = 0
    stage: Stage = Stage.IMPORTED
    analysed_by: str = ""  # accounts
    checked_by: str = ""
    signed_at: str = ""  # in UTC, so that two can be compared as text
    recorded_at: str = ""  # likewise: when this record was made
    date: str = ""  # of the import, as 2026-01-05
    design_name: str = ""
    verdict: str = ""
    qc: str = ""
    metrics: dict[str, float] = field(default_factory=dict)  # by label
    sight: Sight | None = None  # None for a case with no result, which counts nowhere
    calls: tuple[LabCall, ...] = ()

    @property
    def label(self) -> str:
        return self.identifier or self.name

    @property
    def project_label(self) -> str:
        """With its folder, for every run of the command line has one name."""
        return "/".join(re.split(r"[/\\]", self.project)[-2:])


@dataclass(frozen=True)
class Match:
    """A case that a search found, without its sight and its other calls."""

    case: LabCase
    call: LabCall | None = None
    is_same_person: bool = False  # as the sample that was asked about


@dataclass(frozen=True)
class Matches:
    listed: tuple[Match, ...] = ()
    total: int = 0  # listed or not


class Tally(NamedTuple):
    """What the people with one change are summed by."""

    sight_id: int
    classification: str
    is_extreme: bool


@dataclass(frozen=True, kw_only=True)
class LabCount:
    """The laboratory's other people with one change."""

    cases: int = 0  # those who showed it, or whose arrays could have
    covered: int = 0  # likewise, whatever their arrays' noise
    classes: dict[str, int] = field(default_factory=dict)  # the people by class, from the gravest
    as_extreme: int | None = None  # for a call of no copy, or of four and more: those of the people who have that too
    is_harmful_in_repeat: bool = False  # another case of the same person has it as pathogenic

    @property
    def seen(self) -> int:
        return sum(people for name, people in self.classes.items() if name != REJECTED)

    @property
    def harmful(self) -> int:
        return sum(self.classes.get(name, 0) for name in HARMFUL_CLASSES)

    @property
    def text(self) -> str:
        """seen in 3 of 2,140; pathogenic 3 times"""
        classes = [f"{name} {_times(people)}" for name, people in self.classes.items() if name]
        return "; ".join([f"seen in {self.seen:,} of {self.cases:,}", *classes])


def _times(number: int) -> str:
    return "once" if number == 1 else f"{number:,} times"


@dataclass(frozen=True, eq=False, kw_only=True)
class EarlierCalls:
    """The distinct calls on one chromosome, as columns."""

    chrom: str
    starts: Integers
    ends: Integers
    directions: NDArray[np.str_]
    classes: NDArray[np.str_]
    people: Integers

    @classmethod
    def of(cls, chrom: str, people: Mapping[tuple[int, int, str, str], int]) -> Self:
        """`people` goes by start, end, direction and class."""
        return cls(
            chrom=chrom,
            starts=np.array([call[0] for call in people], np.int64),
            ends=np.array([call[1] for call in people], np.int64),
            directions=np.array([call[2] for call in people], str),
            classes=np.array([call[3] for call in people], str),
            people=np.array(list(people.values()), np.int64),
        )


@dataclass(frozen=True, kw_only=True)
class SettingVersion:
    """One saved state of a shared setting. The fields' names are stored."""

    name: str  # that of its file: triage-rule.json
    text: str  # JSON; null for one that was removed
    uuid: str
    account: str
    saved_at: str  # in UTC
    version: int = 0  # from 1; the database gives it
