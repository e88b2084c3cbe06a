"""What the analyst adds to a result. It is kept by genomic position, so it outlives a re-run."""

from dataclasses import dataclass, field
from enum import StrEnum

from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.presets import SampleKind
from cghdesk.model.regions import Region
from cghdesk.model.triage import Ground, Group, Precedent, Triage

CLASSES = ("pathogenic", "likely pathogenic", "uncertain", "likely benign", "benign")
TIERS = ("tier 1", "tier 2", "tier 3", "tier 4")
HARMFUL_CLASSES = ("pathogenic", "likely pathogenic", "tier 1", "tier 2")
HARMLESS_CLASSES = ("likely benign", "benign", "tier 4")
INHERITANCE = {
    "dn": "de novo",
    "mat": "maternal",
    "pat": "paternal",
    "mat pat": "from both parents",
    "inh": "inherited, parent unspecified",
    "dmat": "from a maternal rearrangement",
    "dpat": "from a paternal rearrangement",
    "dinh": "from a parental rearrangement",
    "umat": "both copies from the mother",
    "upat": "both copies from the father",
    "c": "constitutional, in a tumour",
}

_GROUNDS_OF_WHOLES = (Ground.ANEUPLOIDY, Ground.DISOMY, Ground.HOMOZYGOSITY)  # a tumour's labels have others


def is_scored_by_acmg(kind: SampleKind | None) -> bool:
    """The ACMG/ClinGen standard is for constitutional changes. A tumour's calls are put in tiers."""
    return kind is not SampleKind.TUMOUR


def classes_for(kind: SampleKind | None) -> tuple[str, ...]:
    return CLASSES if is_scored_by_acmg(kind) else TIERS


def classes_by_key(kind: SampleKind | None) -> dict[int, str]:
    """As laboratories number them: class 1 is benign and class 5 pathogenic, but tier 1 is the strongest."""
    return dict(enumerate(reversed(CLASSES) if is_scored_by_acmg(kind) else TIERS, 1))


@dataclass(frozen=True)
class Assessment:
    classification: str = ""  # one of CLASSES or TIERS
    comment: str = ""
    inheritance: str = ""  # a key of INHERITANCE
    evidence: dict[str, int] = field(default_factory=dict)  # the analyst's ACMG codes, in hundredths of a point
    confirmed: bool = False  # the analyst has been through the worksheet
    confirmed_total: int | None = None  # its total then, which other dosage tables would change. Format 1 has none.
    reportable: bool | None = None  # the analyst's switch. None leaves it to the class, or else to triage.
    judged_priority: int | None = None  # the call's, when its class or its switch was last set


@dataclass(frozen=True, kw_only=True)
class Edit(Region):
    """The analyst's word on the change in a region."""

    direction: Direction
    drawn: bool = False  # the analyst set the edges, so it stands whatever is computed
    replaces: tuple[Region, ...] = ()  # the computed calls that it was drawn from
    rejected: bool = False
    type: CallType | None = None  # overrules the computed type
    copy_number: int | None = None  # overrules the computed copy number
    cell_fraction: float | None = None  # overrules the computed share of cells; 1 is every cell
    assessment: Assessment = field(default_factory=Assessment)


class FindingState(StrEnum):
    CALLED = "called"
    POSSIBLE = "possible"  # it falls short of a call
    REJECTED = "rejected"
    LAPSED = "lapsed"  # an edited call that the last run no longer makes


class Origin(StrEnum):
    """Whose call it is."""

    COMPUTED = "computed"
    EDITED = "edited"
    ADDED = "added"


@dataclass(frozen=True)
class Finding:
    """A call after the edits."""

    call: Call
    state: FindingState = FindingState.CALLED
    edit: Edit | None = None
    triage: Triage | None = None  # None in a result of version 0.1.0, whose calls are all reportable
    core: Region | None = None  # the call without its first and last probes, where it has enough
    precedent: Precedent | None = None  # as it was when it last changed the triage

    @property
    def is_called(self) -> bool:
        """Whether it counts as a change of this sample, reportable or not."""
        return self.state is FindingState.CALLED

    @property
    def falls_short(self) -> bool:
        """Whether it is only possible, or is an edited call that is no longer made."""
        return self.state in (FindingState.POSSIBLE, FindingState.LAPSED)

    @property
    def group(self) -> Group:
        """The analyst's word goes before triage. Only a call can be reported."""
        if self.state is FindingState.REJECTED:
            return Group.ASIDE
        if self.state is FindingState.LAPSED:
            return Group.REVIEW
        group = self.triage.group if self.triage else Group.REPORT
        if self._choice is False and self._has_outgrown_decision:
            return Group.REVIEW
        if self._choice is not None:
            set_aside = group if group.is_settled else Group.ASIDE
            group = Group.REPORT if self._choice else set_aside
        return group if self.is_called or group.is_settled else Group.REVIEW

    @property
    def _choice(self) -> bool | None:
        """Whether the analyst wants it reported: by the switch, or else by its class."""
        assessment = self.assessment
        if assessment.reportable is None and assessment.classification and self.triage:
            return assessment.classification not in HARMLESS_CLASSES
        return assessment.reportable

    @property
    def _has_outgrown_decision(self) -> bool:
        """Whether new edges or tables have made it one to report since the analyst judged it."""
        judged = self.assessment.judged_priority
        triage = self.triage
        return triage is not None and triage.group is Group.REPORT and judged is not None and triage.priority < judged

    @property
    def is_withheld(self) -> bool:
        """Whether it is omitted or rejected, though its class or its triage says that it could be the diagnosis."""
        has_ground = self.triage is not None and self.triage.may_be_diagnosis
        return self.group.is_settled and (has_ground or self.assessment.classification in HARMFUL_CLASSES)

    @property
    def reportable(self) -> bool:
        return self.group is Group.REPORT

    @property
    def is_open(self) -> bool:
        """Whether it waits for the analyst's decision."""
        return self.group is Group.REVIEW

    @property
    def name(self) -> str:
        return self.triage.name if self.triage else f"{self.call.label.capitalize()} of {self.call.locus}"

    @property
    def short_name(self) -> str:
        """Without the syndrome or the genes that follow in brackets."""
        return self.name.partition(" (")[0]

    @property
    def label(self) -> str:
        """A tumour's driver or pattern, or what it is a part of in the whole genome; else empty."""
        return self.triage.label if self.triage else ""

    @property
    def part_of(self) -> str:
        """The finding that it is one with other calls: a triploidy, or widespread homozygosity. Mostly empty."""
        return self.label if self.triage and self.triage.ground in _GROUNDS_OF_WHOLES else ""

    @property
    def cancer_genes(self) -> tuple[str, ...]:
        return self.triage.cancer_genes if self.triage else ()

    @property
    def assessment(self) -> Assessment:
        return self.edit.assessment if self.edit else Assessment()

    @property
    def origin(self) -> Origin:
        edit = self.edit
        if edit is None:
            return Origin.COMPUTED
        if edit.drawn:
            return Origin.EDITED if edit.replaces else Origin.ADDED
        is_overruled = (edit.type, edit.copy_number, edit.cell_fraction) != (None, None, None)
        return Origin.EDITED if is_overruled else Origin.COMPUTED


@dataclass(frozen=True)
class Annotation:
    """What the genome and the project know about a call. Without a genome, only `seen` is filled."""

    bands: str = ""  # 22q11.21, 1q21.1q21.2
    genes: tuple[str, ...] = ()
    dosage_genes: tuple[str, ...] = ()  # established as sensitive to this direction of change
    syndromes: tuple[str, ...] = ()
    population_frequency: float | None = None  # None without a table of common CNVs
    seen: int = 0  # other samples of the project with the same change
    iscn: str = ""
    exons: str = ""  # of the genes in which it ends: DMD NM_004006.3 exons 48-50, out of frame
    recessive_genes: tuple[str, ...] = ()  # that it makes homozygous
