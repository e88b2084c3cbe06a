"""The copy-number changes that are called from a profile, and the zones in which they are judged."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from cghdesk.model.regions import Region


class Direction(StrEnum):
    """Which way a change departs from the normal number of copies."""

    GAIN = "gain"
    LOSS = "loss"


class CallType(StrEnum):
    LOSS = "loss"
    HOMOZYGOUS_LOSS = "homozygous_loss"
    GAIN = "gain"
    AMPLIFICATION = "amplification"

    @property
    def direction(self) -> Direction:
        return _DIRECTIONS[self]

    @property
    def label(self) -> str:
        return self.replace("_", " ")


_DIRECTIONS = {
    CallType.LOSS: Direction.LOSS,
    CallType.HOMOZYGOUS_LOSS: Direction.LOSS,
    CallType.GAIN: Direction.GAIN,
    CallType.AMPLIFICATION: Direction.GAIN,
}
_SINGLE_COPY_TYPES = {Direction.GAIN: CallType.GAIN, Direction.LOSS: CallType.LOSS}


@dataclass(frozen=True, kw_only=True)
class Call(Region):
    """A change. Its region spans the abnormal probes."""

    type: CallType
    probes: int
    log2: float  # as measured
    expected_log2: float  # where the normal copy number lies here: not 0 on X against the other sex
    p_snr: float | None  # None where there is no background to compare with
    z: float  # distance from the expected level, in units of the noise at this length
    confidence: Literal["high", "medium", "low"]
    copy_number: int | None  # None where the normal copy number is unknown
    normal_copies: int | None
    mosaic_fraction: float | None  # an estimate; None unless clearly short of every cell
    outer_start: int  # the end of the flanking normal probe, or the chromosome's start
    outer_end: int
    whole_chromosome: bool

    @classmethod
    def without_probes(cls, region: Region, direction: Direction) -> "Call":
        """Stands for an edited call in a region where no probe is usable any more."""
        return cls(
            region.chrom,
            region.start,
            region.end,
            type=_SINGLE_COPY_TYPES[direction],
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
    def measured_direction(self) -> Direction:
        """The side of the normal level on which the probes lie. An edited call's type may say otherwise."""
        return Direction.GAIN if self.log2 > self.expected_log2 else Direction.LOSS

    @property
    def outer(self) -> Region:
        return Region(self.chrom, self.outer_start, self.outer_end)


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
