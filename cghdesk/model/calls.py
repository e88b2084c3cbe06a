"""Segments, and the copy-number changes called from them."""

from dataclasses import dataclass
from typing import Literal

from cghdesk.model.regions import Region

CallType = Literal["loss", "homozygous_loss", "gain", "amplification"]
CALL_TYPES: tuple[CallType, ...] = ("loss", "homozygous_loss", "gain", "amplification")


@dataclass(frozen=True)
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

    @property
    def is_gain(self) -> bool:
        return self.type in ("gain", "amplification")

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
