"""An array as it was imported: where its spots lie, and what was measured on them."""

import hashlib
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from enum import IntEnum, StrEnum, auto
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.account import SCALE_OF_SNP_ARRAYS, Account, Fact
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.flags import Flag
from cghdesk.model.regions import Region
from cghdesk.quantiles import median

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def digest_of(*parts: object) -> str:
    """A hash of arrays and plain values."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(np.ascontiguousarray(part).view(np.uint8).data)
        else:
            digest.update(repr(part).encode())
    return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class Columns:
    """Makes the numpy columns of a dataclass read-only, so that threads and caches can share them."""

    def __post_init__(self) -> None:
        for column in fields(self):
            if isinstance(value := getattr(self, column.name), np.ndarray):
                value.flags.writeable = False


@dataclass(frozen=True, eq=False)
class Positions(Columns):
    """Places on the genome, sorted.

    Rows `offsets[i]` up to `offsets[i + 1]` lie on `chromosomes[i]`. Every listed chromosome has at least one row.
    """

    chromosomes: tuple[str, ...]
    offsets: Integers
    start: Integers
    end: Integers

    def __len__(self) -> int:
        return len(self.start)

    def by_chromosome(self) -> Iterator[tuple[str, slice]]:
        for i, chrom in enumerate(self.chromosomes):
            yield chrom, slice(int(self.offsets[i]), int(self.offsets[i + 1]))

    @cached_property
    def _rows(self) -> dict[str, slice]:
        return dict(self.by_chromosome())

    def on(self, chrom: str) -> slice:
        """The rows of a chromosome."""
        return self._rows.get(chrom, slice(0, 0))

    def within(self, region: Region) -> slice:
        """The rows that start inside a region."""
        rows = self.on(region.chrom)
        start, stop = rows.start + np.searchsorted(self.start[rows], [region.start, region.end])
        return slice(int(start), int(stop))

    def chrom_of(self, row: int) -> str:
        return self.chromosomes[int(np.searchsorted(self.offsets, row, side="right")) - 1]

    def span(self, rows: slice) -> Region:
        """The region covered by some rows of one chromosome."""
        return Region(self.chrom_of(rows.start), int(self.start[rows.start]), int(self.end[rows].max()))

    @cached_property
    def autosomal(self) -> Mask:
        return np.repeat([is_autosome(chrom) for chrom in self.chromosomes], np.diff(self.offsets)).astype(bool)

    def take(self, rows: Integers) -> "Positions":
        """The positions of some rows, given in rising order."""
        offsets = np.searchsorted(rows, self.offsets)
        kept = tuple(chrom for chrom, count in zip(self.chromosomes, np.diff(offsets), strict=True) if count)
        return Positions(kept, np.unique(offsets), self.start[rows], self.end[rows])


@dataclass(frozen=True, eq=False)
class Design(Positions):
    """The mapped spots of an array, sorted by chromosome, start, end and name, so that replicates are neighbours."""

    name: NDArray[np.bytes_]  # UTF-8; empty where the file names no probe
    row: Integers | None = None  # on the whole slide
    column: Integers | None = None
    block: Integers | None = None  # print tip
    probe_gc: Floats | None = None  # GC fraction of the probe's own sequence

    @cached_property
    def probe(self) -> Integers:
        """Each spot's probe number. Spots with one start are replicates if they share their end or their name.

        Names do not keep spots at one place apart: a call on them alone would have no extent.
        """
        same_start = self.start[1:] == self.start[:-1]
        same_end = self.end[1:] == self.end[:-1]
        same_name = (self.name[1:] == self.name[:-1]) & (self.name[1:] != b"")
        begins_probe = np.concatenate([[True], ~(same_start & (same_end | same_name))])
        begins_probe[self.offsets[:-1]] = True
        return np.cumsum(begins_probe) - 1

    @cached_property
    def digest(self) -> str:
        """Projects and panels store it, so it covers these columns alone, whatever others are added."""
        places = (self.chromosomes, self.offsets, self.start, self.end)
        return digest_of(*places, self.name, self.row, self.column, self.block, self.probe_gc)


@dataclass(frozen=True, eq=False)
class Channel(Columns):
    signal: Floats  # linear, background subtracted, so it may be negative; NaN where missing
    background: float | None = None  # the array's median background
    noise: float | None = None  # SD of the background: of negative controls, where the array has them
    saturated: Mask | None = None  # flagged spots that reach the scanner's ceiling here, and have no other fault


@dataclass(frozen=True)
class Brightness:
    """One channel of one scan, in the scanner's own counts."""

    signal: float  # the median, less the background
    background: float | None
    noise: float | None

    @classmethod
    def of(cls, channel: Channel, spots: Mask) -> "Brightness":
        signal = channel.signal[spots]
        signal = signal[np.isfinite(signal)]
        return cls(median(signal) if len(signal) else 0.0, channel.background, channel.noise)


class Vendor(StrEnum):
    """The scanners for which QC has limits of their own."""

    AGILENT = auto()


@dataclass(frozen=True)
class Source:
    """Where a sample came from. It holds no folder, operator or computer name, for it goes into exports."""

    file: str
    _: KW_ONLY
    reference_file: str = ""  # of another array that gave the reference channel. It may be another patient's.
    checksum: str = ""  # SHA-256 of the file
    input_checksums: tuple[str, ...] = ()  # of every file that the import read, so that none is written over
    format: str = ""
    design: str = ""  # the vendor's design number or name
    barcode: str = ""  # slide and subarray
    build: str = ""  # the build of the positions, as a genome's name: hg19
    usual_test_dye: Literal["cy5", "cy3"] | None = None  # None unless the channels are known only by their dye
    vendor: Vendor | None = None  # of every scan that the sample is made of
    scanner_metrics: dict[str, float] = field(default_factory=dict)  # by the names of our own metrics
    scanner_verdict: str = ""
    # Of a dye swap: each array's channels, ordered as in Probes, before the dyes were balanced.
    swap_brightness: tuple[tuple[Brightness, Brightness], ...] = ()
    dropped: dict[str, int] = field(default_factory=dict)  # spots that the design leaves out, by reason
    flags: tuple[Flag, ...] = ()
    account: Account = field(default_factory=Account)

    def with_facts(self, *facts: Fact) -> Self:
        return replace(self, account=self.account.with_facts(*facts))

    def with_flags(self, *flags: Flag) -> Self:
        return replace(self, flags=tuple(dict.fromkeys((*self.flags, *flags))))

    @property
    def files(self) -> str:
        """For the laboratory's own records. A report names only `file`."""
        return f"{self.file} + {self.reference_file}" if self.reference_file else self.file


class Genotype(IntEnum):
    """The B alleles of two. In a VCF from sequencing, B is the alternative allele."""

    NO_CALL = -1
    AA = 0
    AB = 1
    BB = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class Alleles(Columns):
    """What a file says of each marker's two alleles. A marker of intensity alone has NaN, and no call."""

    share: Floats | None = None  # of the B allele, in the signal or the reads: the B allele frequency
    depth: Floats | None = None  # the reads, where the share is one of reads
    difference: Floats | None = None  # Affymetrix gives this in place of a share: about (A - B) / 2, in copies
    genotype: Integers | None = None  # values of Genotype, as int8

    @property
    def columns(self) -> tuple[NDArray[Any] | None, ...]:
        return self.share, self.depth, self.difference, self.genotype

    def take(self, rows: Integers) -> "Alleles":
        share, depth, difference, genotype = (None if column is None else column[rows] for column in self.columns)
        return Alleles(share=share, depth=depth, difference=difference, genotype=genotype)


@dataclass(frozen=True, eq=False, kw_only=True)
class SnpProbes(Columns):
    """The SNP probes of an Agilent CGH+SNP array, sorted by name. They are kept, but nothing is called from them."""

    name: NDArray[np.bytes_]
    chromosome: NDArray[np.bytes_]  # empty where a probe has no place; its start and end are then -1
    start: Integers
    end: Integers
    signals: Floats | None = None  # a row for each channel, ordered as in Probes
    log2: Floats | None = None
    flagged: Mask | None = None
    swapped: Mask | None = None


@dataclass(frozen=True, eq=False)
class Probes(Columns):
    """One sample's measurements, one row for each spot of its design: two channels, or else log2 ratios.

    A SNP array has alleles beside its ratios, and a file of genotypes has alleles alone.
    The channels are (Cy5, Cy3) when the source has a usual test dye, and (test, reference) when it has none.
    """

    design: Design
    source: Source
    channels: tuple[Channel, Channel] | None = None
    log2: Floats | None = None  # NaN where missing, and infinite where the file's value was too extreme for a ratio
    flagged: Mask | None = None  # spots that the scanner rejected
    swapped: Mask | None = None  # of a dye swap: the spots of the second array
    alleles: Alleles | None = None
    snp_probes: SnpProbes | None = None  # outside the design, and outside the digest

    @property
    def has_one_channel(self) -> bool:
        """A SNP array's ratios are to the signal that is usual for each marker, and not to a reference DNA."""
        return self.alleles is not None or SCALE_OF_SNP_ARRAYS in self.source.account.facts

    @property
    def has_ratios(self) -> bool:
        return self.channels is not None or self.log2 is not None

    @cached_property
    def digest(self) -> str:
        """Equal for the same measurements, whatever the file or the sample is called."""
        values = [channel.signal for channel in self.channels] if self.channels else [self.log2]
        return digest_of(self.design.digest, self.flagged, *values, *(self.alleles.columns if self.alleles else ()))
