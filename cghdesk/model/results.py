"""What an analysis leaves: a small summary, and a value at each stage for each probe."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.alleles import AlleleSummary, MakeUp, Platform
from cghdesk.model.calls import Call, Candidate, Zone
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Columns, Floats, Integers, Positions
from cghdesk.model.purity import PurityFit, Solution
from cghdesk.model.qc import Metric, QcStatus, worst
from cghdesk.model.regions import Region
from cghdesk.model.translocations import Segregation

Sex = Literal["female", "male", "unsure", "masked", "none"]
"""Masked: X and Y were counted, and the count is withheld. None: a SNP array has no reference DNA."""
STAGES = {"raw": "Raw", "normalized": "Normalized", "gc_corrected": "GC-corrected", "final": "Final"}


@dataclass(frozen=True)
class Pairing:
    sample: Sex
    reference: Sex
    evidence: str  # what was measured, in words

    @property
    def assessed(self) -> bool:
        """Whether the number of sex chromosomes could be judged."""
        return "unsure" not in (self.sample, self.reference)


@dataclass(frozen=True)
class Noise:
    """The SD of the mean of n neighbouring probes, for n = 1, 2, 4 ..."""

    scales: tuple[int, ...]
    sd: tuple[float, ...]
    probe_sd: float = 0.0  # the part of one probe's noise that its neighbours do not share

    def at(self, probes: float) -> float:
        """The SD of the mean of so many probes, interpolated between the scales on logarithmic axes."""
        return float(np.exp(np.interp(np.log(probes), np.log(self.scales), np.log(self.sd))))


class ResponseSource(StrEnum):
    """What an array's response was read from."""

    SEX_CHROMOSOMES = auto()  # X against a reference of the other sex
    CHANGES = auto()  # several clear changes of whole copies
    PANEL = auto()  # X in the arrays of its panel
    ASSUMED = auto()
    STATED = auto()
    ALLELES = auto()  # changes whose copies the alleles give


@dataclass(frozen=True)
class Response:
    value: float  # the share of a trisomy's ideal log2 ratio that the array shows
    least: float  # it is unlikely to be lower than this
    source: ResponseSource


@dataclass(frozen=True)
class Sensitivity:
    """The smallest changes of the autosomes that a sample surely shows, as calls or as possible ones.

    None means that no such change surely shows.
    """

    loss_probes: int | None  # of a one-copy loss in every cell
    gain_probes: int | None
    probe_spacing: int  # in bp, where the design is not tiled
    mosaic_fraction: float | None  # the share of cells, for a trisomy or monosomy of a middle-sized autosome
    any_mosaic_fraction: float | None = None  # the same for the hardest autosome
    segment_size: int = 0  # in bp; 0 where segmental mosaics were not estimated
    segment_fraction: float | None = None  # the share of cells, for a one-copy change of that size
    # In a tumour, of a change in all its cells
    tumour_loss_probes: int | None = None  # of one copy
    tumour_amplicon_probes: int | None = None


@dataclass(frozen=True)
class Population:
    """Autosomal probes at one copy-number level."""

    level: float  # on the final scale
    share: float


@dataclass(frozen=True, kw_only=True)
class Summary:
    probes: int
    dropped: dict[str, int]  # spots, by reason
    genome: str  # the genome that was used; empty for none
    test_dye: str  # cy5 or cy3; empty when the file names test and reference
    dlrs: float
    hurst: float | None
    noise: Noise
    pairing: Pairing
    zones: tuple[Zone, ...]
    populations: tuple[Population, ...]  # from low to high
    thresholds: tuple[float, float]  # loss and gain, from the expected level
    calls: tuple[Call, ...]
    possible: tuple[Call, ...]  # what falls short of a call, for review
    candidates: tuple[Candidate, ...]
    no_data: tuple[Region, ...]  # where the design has probes, but none was usable
    metrics: tuple[Metric, ...]
    flags: tuple[Flag, ...]
    sensitivity: Sensitivity | None
    response: Response | None = None  # None in a result of version 0.1.0
    purity_fit: PurityFit | None = None  # of a tumour that has changes, or a stated purity
    segregation: Segregation | None = None  # of a parent's translocation
    masked: tuple[str, ...] = ()  # the sex chromosomes whose probes are withheld, or moved to zero
    panel: str = ""  # digest of the reference panel that was subtracted
    panel_size: int = 0  # its number of arrays
    versions: dict[str, str] = field(default_factory=dict)
    alleles: AlleleSummary | None = None

    @property
    def has_ratios(self) -> bool:
        """Without them, no figure of the ratios means anything, and the result's columns of ratios are NaN."""
        return self.alleles is None or self.alleles.has_ratios

    @property
    def platform(self) -> Platform:
        if self.pairing.reference != "none":
            return Platform.TWO_COLOUR
        return Platform.SNP_ARRAY if self.has_ratios else Platform.ALLELES_ALONE

    @property
    def make_up(self) -> MakeUp:
        return self.alleles.make_up if self.alleles else MakeUp.DIPLOID

    @property
    def qc(self) -> QcStatus:
        return worst([*(flag.qc for flag in self.flags), *(metric.qc for metric in self.metrics)])

    @property
    def shown_response(self) -> Response | None:
        """X helps to set it, so its figures could tell a masked sex."""
        return None if self.masked else self.response

    @property
    def is_unbalanced(self) -> bool:
        return self.segregation is not None and self.segregation.is_balanced is False

    @property
    def solution(self) -> Solution | None:
        return self.purity_fit.solution if self.purity_fit else None

    def has_flag(self, kind: FlagKind) -> bool:
        return any(flag.kind is kind for flag in self.flags)


@dataclass(frozen=True, eq=False)
class Result(Columns):
    """The columns have one row for each probe that passed the filter."""

    summary: Summary
    positions: Positions
    spot: Integers  # the probe's first usable row in the design
    raw: Floats  # log2(test / reference)
    normalized: Floats
    gc_corrected: Floats
    final: Floats
    intensity: Floats | None  # A = log10 sqrt(test × reference); None for ratios alone
    population: Integers  # index into the summary's populations; -1 on X and Y
    breaks: Integers  # segment i is rows breaks[i] to breaks[i + 1], as the segmenter cut them
    levels: Floats  # each segment's mean
    diagnostics: dict[str, NDArray[Any]]  # small curves that the steps leave for the plots
    allele_share: Floats | None = None  # of the B allele; NaN at a marker that has none
    genotype: Integers | None = None  # values of Genotype; None without allele data

    def stage(self, name: str) -> Floats:
        values: Floats = getattr(self, name)
        return values
