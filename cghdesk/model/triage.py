"""Where a call stands before the analyst has judged it, and the laboratory's rule for that."""

from dataclasses import dataclass
from enum import StrEnum, auto

from cghdesk.model.calls import Direction
from cghdesk.model.regions import Region


class Group(StrEnum):
    """In the order in which they are shown."""

    REPORT = auto()
    REVIEW = auto()
    ASIDE = auto()  # rejected, or not reported for another reason than being common
    COMMON = auto()

    @property
    def label(self) -> str:
        return _GROUP_LABELS[self]

    @property
    def is_settled(self) -> bool:
        """Whether a sample with nothing else can be normal."""
        return self in (Group.ASIDE, Group.COMMON)


_GROUP_LABELS = {Group.REPORT: "To report", Group.REVIEW: "To review", Group.ASIDE: "Set aside", Group.COMMON: "Common"}


class Ground(StrEnum):
    """The kind of reason for a call's priority."""

    ANEUPLOIDY = auto()
    SYNDROME = auto()
    DOSAGE_GENE = auto()
    NO_COPY = auto()
    OWN_REGION = auto()
    LARGE = auto()
    WITHIN_REPORTED = auto()
    DISOMY = auto()  # proven, or else suggested on an imprinted chromosome
    HOMOZYGOSITY = auto()
    UNSORTED = auto()  # in an embryo, or with no tables to go by
    DRIVER = auto()  # an amplification or homozygous loss of a cancer gene
    TUMOUR_PATTERN = auto()
    CANCER_GENE = auto()
    SOMATIC = auto()
    CONSTITUTIONAL = auto()  # also in the matched normal, but not to be folded away
    EARLIER_HARMFUL = auto()  # the laboratory has classified the same change as pathogenic
    LOW_PENETRANCE = auto()
    NEAR_DOSAGE = auto()
    DISEASE_GENE = auto()
    COMMON_BUT_KEPT = auto()
    RARE = auto()
    RUN_OF_NOTE = auto()
    SHORT_RUN = auto()
    SMALL = auto()
    PART_OF_ANOTHER = auto()
    UNDER_MOSAIC_BAND = auto()
    COMMON = auto()
    LAB_COMMON = auto()
    OWN_HARMLESS = auto()
    GERMLINE = auto()


# The priority runs from 1, which is looked at first, to 5.
_STANDINGS = {
    Ground.ANEUPLOIDY: (1, Group.REPORT),
    Ground.SYNDROME: (1, Group.REPORT),
    Ground.DOSAGE_GENE: (1, Group.REPORT),
    Ground.NO_COPY: (1, Group.REPORT),
    Ground.OWN_REGION: (2, Group.REPORT),
    Ground.LARGE: (2, Group.REPORT),
    Ground.WITHIN_REPORTED: (2, Group.REPORT),
    Ground.DISOMY: (1, Group.REPORT),
    Ground.HOMOZYGOSITY: (3, Group.REPORT),
    Ground.UNSORTED: (2, Group.REPORT),
    Ground.DRIVER: (1, Group.REPORT),
    Ground.TUMOUR_PATTERN: (2, Group.REPORT),
    Ground.CANCER_GENE: (3, Group.REPORT),
    Ground.SOMATIC: (4, Group.REPORT),
    Ground.CONSTITUTIONAL: (3, Group.REVIEW),
    Ground.EARLIER_HARMFUL: (3, Group.REVIEW),
    Ground.LOW_PENETRANCE: (3, Group.REVIEW),
    Ground.NEAR_DOSAGE: (3, Group.REVIEW),
    Ground.DISEASE_GENE: (3, Group.REVIEW),
    Ground.COMMON_BUT_KEPT: (4, Group.REVIEW),
    Ground.RARE: (4, Group.REVIEW),
    Ground.RUN_OF_NOTE: (4, Group.REVIEW),
    Ground.SHORT_RUN: (5, Group.ASIDE),
    Ground.SMALL: (5, Group.ASIDE),
    Ground.PART_OF_ANOTHER: (5, Group.ASIDE),
    Ground.UNDER_MOSAIC_BAND: (5, Group.ASIDE),
    Ground.COMMON: (5, Group.COMMON),
    Ground.LAB_COMMON: (5, Group.COMMON),
    Ground.OWN_HARMLESS: (5, Group.COMMON),
    Ground.GERMLINE: (5, Group.COMMON),
}
_WITHOUT_MEANING_OF_ITS_OWN = (Ground.UNSORTED, Ground.WITHIN_REPORTED, Ground.SOMATIC)


@dataclass(frozen=True)
class Triage:
    """It is stored with the call, so that a verdict is the same on every computer that opens the project."""

    ground: Ground
    reason: str  # for people
    name: str = ""  # 22q11.21 deletion (DiGeorge syndrome)
    fit: float = 0.0  # of its best gene with the patient's phenotype, from 0 to 1
    cancer_genes: tuple[str, ...] = ()  # in a tumour, the most important first
    label: str = ""  # what it stands for in a headline, perhaps with other calls: +7/−10, or a triploidy
    place: int = 0  # among the calls of its priority, from the first

    @property
    def priority(self) -> int:
        return _STANDINGS[self.ground][0]

    @property
    def group(self) -> Group:
        return _STANDINGS[self.ground][1]

    @property
    def may_be_diagnosis(self) -> bool:
        """Whether it is to report on a ground of its own."""
        return self.group is Group.REPORT and self.ground not in _WITHOUT_MEANING_OF_ITS_OWN

    @property
    def is_in_normal(self) -> bool:
        return self.ground in (Ground.GERMLINE, Ground.CONSTITUTIONAL)


@dataclass(frozen=True, kw_only=True)
class Precedent:
    """What triage takes from the laboratory's earlier cases. It is stored, so that triage needs no database."""

    carriers: int  # whether their calls were accepted or rejected
    covered: int  # the people whose arrays had probes there
    is_harmful: bool  # somebody has classified it as pathogenic or likely pathogenic
    is_uncertain: bool  # it has been classified as uncertain more often than as harmless


@dataclass(frozen=True, kw_only=True)
class OwnRegion(Region):
    """A place on which the laboratory has a policy."""

    build: str
    name: str = ""
    direction: Direction | None = None  # None for both


@dataclass(frozen=True, kw_only=True)
class TriageRule:
    """Sizes are in bases. The fields' names are stored in the user folder."""

    fold_common: bool = True
    fold_by_laboratory: bool = True  # also what is common only among the laboratory's own cases
    common_frequency: float = 0.01
    largest_common: int = 3_000_000  # the largest well-known polymorphism, at 15q11.1q11.2, has 2.5 Mb
    # Larger changes are rare in healthy people, and are reported whatever genes they hold.
    large_loss: int = 1_000_000
    large_gain: int = 2_000_000
    # Smaller changes with no disease gene are set aside. By default none is.
    small_loss: int = 0
    small_gain: int = 0
    reported_regions: tuple[OwnRegion, ...] = ()
    harmless_regions: tuple[OwnRegion, ...] = ()

    def large(self, direction: Direction) -> int:
        return self.large_gain if direction is Direction.GAIN else self.large_loss

    def small(self, direction: Direction) -> int:
        return self.small_gain if direction is Direction.GAIN else self.small_loss
