"""What a sample's alleles show as a whole, and the laboratory's limits for homozygosity."""

from dataclasses import dataclass
from enum import StrEnum, auto

from cghdesk.model.regions import Region
from cghdesk.model.settings import Stored, fields_of, setting

MB = 1_000_000
MOSAIC_LIMIT_SIZE = 20 * MB
_SIZES = (0.1, 300)


class Platform(StrEnum):
    TWO_COLOUR = auto()  # or any table of ratios
    SNP_ARRAY = auto()
    ALLELES_ALONE = auto()


class MakeUp(StrEnum):
    """The sets of chromosomes in a sample."""

    DIPLOID = auto()  # or a tumour of any ploidy
    TRIPLOID = auto()
    HOMOZYGOUS = auto()  # two like sets
    MIXTURE = auto()  # of two people's DNA


@dataclass(frozen=True)
class AlleleSegment(Region):
    """A stretch whose heterozygous markers lie in one pair of bands."""

    major_share: float  # of the commoner allele: 0.5 in balance, and 1 where the other is gone
    log2: float | None  # None without ratios


@dataclass(frozen=True, kw_only=True)
class AlleleSummary:
    """What a result keeps of the alleles as a whole. It holds no genotype, so it may go into reports."""

    markers: int  # with a share or a genotype
    has_ratios: bool  # without them, copy number is not assessed
    has_shares: bool  # without them, neither are mosaics, triploidy and mixtures
    lists_variants: bool  # the markers are where this person differs from the reference, so their places identify
    make_up: MakeUp
    foreign_share: float | None  # of a mixture: the lesser person's share of the DNA
    roh_percent: float | None  # of the autosomes that have markers. None if not sought, or those are mostly bare.
    least_mosaic: float | None  # the share of cells from which a copy-neutral change of MOSAIC_LIMIT_SIZE surely shows
    segments: tuple[AlleleSegment, ...]
    normal: str = ""  # the digest of the matched normal whose genotypes it was analysed with


@dataclass(frozen=True)
class AlleleRules:
    least_run_mb: float = setting(1.5, "Shortest run", "Shorter runs of homozygosity are not listed.", "Mb", _SIZES)
    least_run_markers: int = setting(
        50, "Fewest markers in a run", "Fewer can be homozygous by chance.", "markers", (10, 10_000)
    )
    widest_gap_mb: float = setting(
        1.0, "Widest gap", "A run ends at a wider gap between markers. On a sparse design, it grows with the spacing.",
        "Mb", _SIZES,
    )  # fmt: skip
    counted_run_mb: float = setting(
        3.0, "Counted from", "Longer runs count towards the share of the autosomes. Shorter ones are common.",
        "Mb", _SIZES,
    )  # fmt: skip
    reported_run_mb: float = setting(10.0, "Reported from", "A run this long is reported by itself.", "Mb", _SIZES)
    reported_percent: float = setting(
        2.0, "Reported share", "Where runs on several chromosomes hold this share of the autosomes, all are reported.",
        "%", (0.1, 100),
    )  # fmt: skip
    terminal_upd_mb: float = setting(
        5.0, "UPD: terminal run", "A run this long at a chromosome's end suggests UPD, if other chromosomes have few.",
        "Mb", _SIZES,
    )  # fmt: skip
    imprinted_upd_mb: float = setting(
        10.0, "UPD: imprinted chromosome", "So much homozygosity anywhere on 6, 7, 11, 14, 15 or 20 suggests UPD.",
        "Mb", _SIZES,
    )  # fmt: skip
    other_upd_mb: float = setting(15.0, "UPD: other chromosome", "The same, on any other chromosome.", "Mb", _SIZES)
    disomy_markers: int = setting(
        15, "UPD: fewest markers", "With parents, so many markers must lack one parent's allele.",
        "markers", (3, 10_000),
    )  # fmt: skip
    disomy_mb: float = setting(3.0, "UPD: shortest", "With parents, those markers must span so much.", "Mb", _SIZES)
    mismatch_percent: float = setting(
        1.0, "A parent fits below",
        "A parent who shares no allele with the child at this share of the markers, on most chromosomes, does not fit.",
        "%", (0.1, 50),
    )  # fmt: skip
    imbalance_mb: float = setting(
        2.0, "Shortest imbalance", "A shorter change is not found by its alleles alone.", "Mb", _SIZES
    )
    mixture_percent: float = setting(
        8.0, "Mixture from", "Less of another person's DNA cannot be told from a poor array's noise.", "%", (2, 50)
    )

    @classmethod
    def of(cls, settings: Stored) -> "AlleleRules":
        keys = {name: f"alleles.{name}" for name in fields_of(cls)}
        return cls(**{name: settings[key] for name, key in keys.items() if key in settings})  # type: ignore[arg-type]
