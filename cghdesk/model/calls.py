"""The changes that are called from a profile, and the zones in which they are judged."""

import math
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal

from cghdesk.model.regions import Region

MOST_WITHOUT_COPY = 0.1  # of the autosomes: no cell lacks more, so a baseline that says so is wrong
_HIGHEST_LOG2 = 12  # no array shows more, and a table's wild value must not overflow
_FEWEST_COPIES = 0.001  # keeps the level of no copy finite


class Direction(StrEnum):
    """Which way a change departs from the normal number of copies."""

    GAIN = "gain"
    LOSS = "loss"
    NEUTRAL = "neutral"  # it does not: only the alleles have changed

    @property
    def opposite(self) -> "Direction":
        """That of the changes which interrupt it. A loss leaves no room for homozygosity."""
        return Direction.GAIN if self is Direction.LOSS else Direction.LOSS

    @property
    def label(self) -> str:
        return "copy-neutral change" if self is Direction.NEUTRAL else self.value


GAIN_AND_LOSS = (Direction.GAIN, Direction.LOSS)


class CallType(StrEnum):
    LOSS = "loss"
    HOMOZYGOUS_LOSS = "homozygous_loss"
    GAIN = "gain"
    AMPLIFICATION = "amplification"
    LOH = "loh"  # a run of homozygosity, or copy-neutral loss of heterozygosity
    UPD = "upd"  # uniparental disomy, as a parent's genotypes show it

    @property
    def direction(self) -> Direction:
        return _DIRECTIONS[self]

    @property
    def label(self) -> str:
        return {CallType.LOH: "homozygosity", CallType.UPD: "uniparental disomy"}.get(self, self.replace("_", " "))


_DIRECTIONS = {
    CallType.LOSS: Direction.LOSS,
    CallType.HOMOZYGOUS_LOSS: Direction.LOSS,
    CallType.GAIN: Direction.GAIN,
    CallType.AMPLIFICATION: Direction.GAIN,
    CallType.LOH: Direction.NEUTRAL,
    CallType.UPD: Direction.NEUTRAL,
}
PLAIN_TYPES = {Direction.GAIN: CallType.GAIN, Direction.LOSS: CallType.LOSS, Direction.NEUTRAL: CallType.LOH}


class Reason(StrEnum):
    """Why a change was called, or is only possible."""

    # Called
    THRESHOLD = auto()
    LONG = auto()
    PAIR = auto()
    RESTORES = auto()
    COUNTED = auto()
    SEGREGATION = auto()
    ALLELES = auto()
    RUN = auto()
    PARENTS = auto()

    # Possible
    UNSURE = auto()
    LOW = auto()
    FEW_PROBES = auto()
    SMALL = auto()
    MIXTURE = auto()
    X_TRANSPOSED = auto()
    CONTRADICTED = auto()
    IMBALANCE = auto()
    ONE_PARENT = auto()

    @property
    def is_doubt(self) -> bool:
        return self in _DOUBTS

    @property
    def label(self) -> str:
        return _REASON_LABELS[self]


_DOUBTS = (
    Reason.UNSURE,
    Reason.LOW,
    Reason.FEW_PROBES,
    Reason.SMALL,
    Reason.MIXTURE,
    Reason.X_TRANSPOSED,
    Reason.CONTRADICTED,
    Reason.IMBALANCE,
    Reason.ONE_PARENT,
)
_REASON_LABELS = {
    Reason.THRESHOLD: "beyond the threshold",
    Reason.LONG: "low, but long and clear",
    Reason.PAIR: "two probes at a whole copy",
    Reason.RESTORES: "normal copies within a larger change",
    Reason.COUNTED: "counted from X, Y and the pseudo-autosomal regions",
    Reason.SEGREGATION: "tested as a segment of the parent's translocation",
    Reason.ALLELES: "shown by the alleles",
    Reason.RUN: "a run of homozygous markers",
    Reason.PARENTS: "shown by the parents' genotypes",
    Reason.UNSURE: "possible mosaic",
    Reason.LOW: "under the least height",
    Reason.FEW_PROBES: "too few probes",
    Reason.SMALL: "under the least size",
    Reason.MIXTURE: "possible mixture or triploidy",
    Reason.X_TRANSPOSED: "probes may bind both X and Y",
    Reason.CONTRADICTED: "the alleles do not show it",
    Reason.IMBALANCE: "the alleles are out of balance, by a loss, a gain or homozygosity",
    Reason.ONE_PARENT: "it needs the other parent's genotypes",
}


@dataclass(frozen=True, kw_only=True)
class Disomy:
    """Only one parent's alleles are there. Unless it may be a deletion, both copies are from that parent."""

    is_maternal: bool
    markers: int  # that show it
    isodisomic: tuple[Region, ...]  # where they are one chromosome of that parent, twice
    has_heterodisomy: bool  # somewhere they are both of that parent's chromosomes
    is_parent_in_doubt: bool = False  # by their sexes, the parents' samples were exchanged
    may_be_deletion: bool = False  # of the other parent's copy, for the copies were not counted

    @property
    def code(self) -> str:
        """ISCN's; empty while the parent, or the disomy itself, is in doubt."""
        return "" if self.is_parent_in_doubt or self.may_be_deletion else disomy_code(self.is_maternal)

    @property
    def missing(self) -> str:
        """The alleles that are not there."""
        if self.is_parent_in_doubt:
            return "one parent's alleles"
        return "the paternal alleles" if self.is_maternal else "the maternal alleles"

    @property
    def label(self) -> str:
        if self.may_be_deletion:
            return "deletion or isodisomy"
        kind = "heterodisomy" if self.has_heterodisomy else "isodisomy"
        if self.has_heterodisomy and self.isodisomic:
            kind = "hetero- and isodisomy"
        parent = "maternal" if self.is_maternal else "paternal"
        return f"{'uniparental' if self.is_parent_in_doubt else parent} {kind}"


def disomy_code(is_maternal: bool) -> str:
    return "umat" if is_maternal else "upat"


@dataclass(frozen=True, kw_only=True)
class Call(Region):
    """A change. Its region spans the abnormal probes.

    One that restores the normal copies within a larger change departs from that change, whose level and copies then
    stand in `expected_log2` and `normal_copies`.
    """

    type: CallType
    probes: int
    log2: float  # as measured
    expected_log2: float  # where the normal copy number lies here: not 0 on X against the other sex
    p_snr: float | None  # None where there is no background to compare with
    z: float  # distance from the expected level, in units of the noise at this length
    confidence: Literal["high", "medium", "low"]
    copy_number: int | None  # None where the normal copy number is unknown, or masked
    normal_copies: int | None  # in a tumour, those of its baseline
    mosaic_fraction: float | None  # an estimate; None unless clearly short of every cell
    outer_start: int  # the end of the flanking normal probe, or the chromosome's start
    outer_end: int
    whole_chromosome: bool
    reason: Reason | None = None  # None for the analyst's own call, and in a result of version 0.1.0
    to_normal: bool = False  # it restores the normal copies within a larger change
    spared: tuple[Region, ...] = ()  # where a reported change of the other direction, in every cell, lies within it
    tumour_share: float | None = None  # of the tumour's cells that have it; None without a fit of purity
    # With allele data
    minor_copies: int | None = None  # of the rarer parent's chromosome; None where the alleles do not tell
    major_share: float | None = None  # of the commoner allele, as measured at the heterozygous markers
    disomy: Disomy | None = None
    # Whose copy is lost, extra or there twice. It is kept only over an imprinted region, where the meaning rests on it.
    parent_of_origin: Literal["maternal", "paternal", ""] = ""

    @classmethod
    def without_probes(cls, region: Region, direction: Direction) -> "Call":
        """Stands for an edited call in a region where no probe is usable any more."""
        return cls(
            region.chrom,
            region.start,
            region.end,
            type=PLAIN_TYPES[direction],
            probes=0,
            log2=0.0,
            expected_log2=0.0,
            p_snr=None,
            z=0.0,
            confidence="low",
            copy_number=None,
            normal_copies=None,
            mosaic_fraction=None,
            outer_start=region.start,
            outer_end=region.end,
            whole_chromosome=False,
        )

    @property
    def direction(self) -> Direction:
        return self.type.direction

    @property
    def is_doubt(self) -> bool:
        """Whether it was computed as only possible."""
        return self.reason is not None and self.reason.is_doubt

    @property
    def is_neutral(self) -> bool:
        return self.direction is Direction.NEUTRAL

    @property
    def has_ratio(self) -> bool:
        """False for a finding in a file without ratios. Its `log2` then stands for nothing."""
        return not self.is_neutral or self.normal_copies is not None

    @property
    def copies_by_parent(self) -> str:
        """2+1. Empty where the alleles do not tell, and where no copy is left."""
        if not self.copy_number or self.minor_copies is None:
            return ""
        return f"{self.copy_number - self.minor_copies}+{self.minor_copies}"

    @property
    def is_run(self) -> bool:
        """Whether it is homozygosity of every cell, which a person is born with."""
        return self.type is CallType.LOH and self.minor_copies == 0 and not (self.mosaic_fraction or self.tumour_share)

    @property
    def uniparental_code(self) -> str:
        """ISCN's, for a disomy in all cells or in some. Empty unless its parent is known."""
        if self.disomy:
            return self.disomy.code
        is_doubled = self.is_neutral and self.minor_copies == 0
        return disomy_code(self.parent_of_origin == "maternal") if is_doubled and self.parent_of_origin else ""

    @property
    def label(self) -> str:
        if self.disomy:
            return self.disomy.label
        if self.type is CallType.LOH and not self.is_run:
            return "LOH" if self.minor_copies == 0 else "allelic imbalance"
        return f"{self.type.label} to normal" if self.to_normal else self.type.label

    @property
    def is_subclonal(self) -> bool:
        return self.tumour_share is not None and self.tumour_share < 1

    @property
    def is_mosaic(self) -> bool:
        """In a tumour, a change of all its cells is not, however many normal cells dilute it."""
        return self.mosaic_fraction is not None and self.tumour_share != 1

    @property
    def measured_direction(self) -> Direction:
        """The side of the normal level on which the probes lie. An edited call's type may say otherwise."""
        if self.is_neutral:
            return Direction.NEUTRAL
        return Direction.GAIN if self.log2 > self.expected_log2 else Direction.LOSS

    @property
    def outer(self) -> Region:
        return Region(self.chrom, self.outer_start, self.outer_end)

    def spares(self, region: Region) -> bool:
        return any(spared.contains(region) for spared in self.spared)

    def changed_bases(self, region: Region) -> int:
        """Those of the region that have the change."""
        return self.overlap(region) - sum(spared.overlap(region) for spared in self.spared)

    def has_state_of(self, other: "Call") -> bool:
        """Whether both would be written with the same copies. All amplifications are."""
        same_copies = self.copy_number == other.copy_number or self.type is CallType.AMPLIFICATION
        same_cells = self.is_mosaic == other.is_mosaic
        return self.type is other.type and same_copies and same_cells


@dataclass(frozen=True)
class Candidate(Region):
    """A single extreme probe. It is not a call."""

    probe: str
    log2: float


@dataclass(frozen=True)
class Zone(Region):
    """A chromosome, or a part of X or Y, with one normal copy number."""

    expected_log2: float = 0.0
    normal_copies: int | None = 2  # None where the sex is open
    assessed: bool = True  # False where no call is made at all
    cross_hybridization: float = 0.0  # in copies: what its probes show where there is no copy
    compression: float = 1.0  # a SNP array shows this share of every log2 ratio

    def copies_at(self, log2: float) -> float:
        """The copies, averaged over the cells, that give this ratio. Where the sex is open, two count as normal.

        ratio = ((copies + k) / (reference copies + k)) ^ compression, with k the cross-hybridization.
        """
        k = self.cross_hybridization
        height = min((log2 - self.expected_log2) / self.compression, _HIGHEST_LOG2)
        return max((self._usual_copies + k) * 2**height - k, 0.0)

    def change_at(self, log2: float) -> float:
        """The copies gained, or if negative lost."""
        return self.copies_at(log2) - self._usual_copies

    def level_of(self, copies: float) -> float:
        k = self.cross_hybridization
        height = math.log2(max(copies + k, _FEWEST_COPIES) / (self._usual_copies + k))
        return self.expected_log2 + self.compression * height

    @property
    def _usual_copies(self) -> int:
        return 2 if self.normal_copies is None else self.normal_copies
