"""What a reader gives: a file's rows in the file's own order, before they are joined, filtered or sorted."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from cghdesk.formats.text.numbers import Texts
from cghdesk.model.account import Fact, Topic
from cghdesk.model.flags import Flag
from cghdesk.model.probes import Alleles, Channel, Floats, Mask, Source
from cghdesk.quantiles import median

Dye = Literal["cy5", "cy3"]
OTHER_DYE: dict[str, Dye] = {"cy5": "cy3", "cy3": "cy5"}

# Why a spot is left out, as `Source.dropped` says it.
CONTROL = "control"
SNP_PROBE = "SNP probe"

_SNP_PREFIX = b"A_20_P"


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Where each row lies on the genome: in bp, 0-based and half-open, and NaN where it has no position."""

    chromosome: Texts  # as the file spells it
    start: Floats
    end: Floats
    unit: Fact  # in which the file gave them


@dataclass(frozen=True, eq=False, kw_only=True)
class SampleValues:
    """One sample's value for each row: channels or log2 ratios, and alleles; or else the reason why it has none."""

    name: str = ""  # empty when the sample goes by its file's name
    channels: tuple[Channel, ...] = ()  # ordered as in Probes; only one where each channel has its own file
    log2: Floats | None = None
    alleles: Alleles | None = None
    facts: tuple[Fact, ...] = ()  # those in which the samples of one file can differ
    flags: tuple[Flag, ...] = ()  # likewise
    problem: str = ""  # it is shown with this sample, so it never names another


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading:
    source: Source
    name: Texts  # of each row's probe
    coordinates: Coordinates | None
    samples: tuple[SampleValues, ...] = ()
    left_out: dict[str, Mask] = field(default_factory=dict)  # by reason
    flagged: Mask | None = None  # rejected by the scanner
    swapped: Mask | None = None  # of a dye swap: the rows of the second array
    row: Floats | None = None  # on the whole slide
    column: Floats | None = None
    block: Floats | None = None
    probe_gc: Floats | None = None
    intensity_only: Mask | None = None  # markers of a SNP array that have one allele
    feature: Texts | None = None  # a second name, by which a companion table may know the spot
    spot: tuple[Floats, Floats, Floats] | None = None  # the block, and the row and column within it
    dye: Dye | None = None  # of a file with one channel
    is_one_of_several: bool = False  # among the tables of its file
    own_table: "Reading | None" = None  # a table of positions that stands in the same file, and is yet to be joined

    @property
    def wanted(self) -> Mask:
        """The rows that are neither controls nor otherwise left out."""
        wanted = np.ones(len(self.name), bool)
        for rows in self.left_out.values():
            wanted &= ~rows
        return wanted

    @property
    def has_alleles(self) -> bool:
        return any(sample.alleles for sample in self.samples)

    def source_of(self, sample: SampleValues) -> Source:
        source = self.source.with_facts(*sample.facts).with_flags(*sample.flags)
        if dye := source.account.fact(Topic.DYE):
            return replace(source, usual_test_dye="cy5" if dye.value == "cy5" else "cy3")
        return source

    def with_flags(self, *flags: Flag) -> "Reading":
        return replace(self, source=self.source.with_flags(*flags))

    def with_facts(self, *facts: Fact) -> "Reading":
        return replace(self, source=self.source.with_facts(*facts))


def is_snp_probe(names: Texts) -> Mask:
    """The probes of CGH+SNP arrays whose signal tells an allele. They keep their names in any table made from one."""
    return has_prefix(names, _SNP_PREFIX)


def has_prefix(names: Texts, *prefixes: bytes) -> Mask:
    """In upper or lower case."""
    found = np.zeros(len(names), bool)
    for prefix in prefixes:
        beginnings = names.astype(f"S{len(prefix)}")
        found |= (beginnings == prefix.upper()) | (beginnings == prefix.lower())
    return found


def fits_float32(values: Floats) -> Mask:
    """False for NaN and infinity too."""
    return np.abs(values) < np.finfo(np.float32).max


def to_float32(values: Floats) -> Floats:
    """Values as they are stored. What is too large for that becomes missing."""
    return np.where(fits_float32(values), values, np.nan).astype(np.float32)


def finite_median(values: Floats | None) -> float | None:
    if values is None:
        return None
    finite = values[np.isfinite(values)]
    return median(finite) if len(finite) else None
