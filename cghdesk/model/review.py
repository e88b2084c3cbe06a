"""What the analyst adds to a result. It is kept by genomic position, so it outlives a re-run."""

from dataclasses import dataclass, field
from typing import Literal

from cghdesk.model.calls import Call, CallType
from cghdesk.model.regions import Region

CLASSES = ("pathogenic", "likely pathogenic", "uncertain", "likely benign", "benign")
TIERS = ("tier 1", "tier 2", "tier 3", "tier 4")  # for tumours
INHERITANCE = {
    "dn": "de novo",
    "mat": "maternal",
    "pat": "paternal",
    "mat pat": "from both parents",
    "inh": "inherited, parent unspecified",
    "dmat": "from a maternal rearrangement",
    "dpat": "from a paternal rearrangement",
    "dinh": "from a parental rearrangement",
    "c": "constitutional, in a tumour",
}


@dataclass(frozen=True)
class Assessment:
    classification: str = ""  # one of CLASSES or TIERS
    comment: str = ""
    inheritance: str = ""  # a key of INHERITANCE
    evidence: dict[str, int] = field(default_factory=dict)  # the analyst's ACMG codes, in hundredths of a point
    confirmed: bool = False  # the analyst has been through the worksheet


@dataclass(frozen=True)
class Edit(Region):
    """The analyst's word on the gain or loss in a region."""

    is_gain: bool
    drawn: bool = False  # the analyst set the edges, so it stands whatever is computed
    replaces: tuple[Region, ...] = ()  # the computed calls that it was drawn from
    rejected: bool = False
    type: CallType | None = None  # overrules the computed type
    copy_number: int | None = None  # overrules the computed copy number
    assessment: Assessment = field(default_factory=Assessment)


@dataclass(frozen=True)
class Finding:
    """A call after the edits. `lapsed` is an edited call that the last run no longer makes."""

    call: Call
    state: Literal["called", "possible", "rejected", "lapsed"] = "called"
    edit: Edit | None = None

    @property
    def reported(self) -> bool:
        return self.state == "called"

    @property
    def assessment(self) -> Assessment:
        return self.edit.assessment if self.edit else Assessment()

    @property
    def origin(self) -> str:
        """Whose call it is."""
        edit = self.edit
        if edit and edit.drawn and not edit.replaces:
            return "added"
        return "edited" if edit and (edit.drawn or edit.type or edit.copy_number is not None) else "computed"


@dataclass(frozen=True)
class SignOff:
    analyst: str
    time: str  # ISO 8601, with the offset from UTC
    note: str = ""
