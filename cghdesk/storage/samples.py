"""What a project keeps about a sample, apart from its columns of probe data."""

from dataclasses import dataclass, field
from typing import Any

from cghdesk.model.cases import Annotation, Status
from cghdesk.model.probes import Source
from cghdesk.model.results import Summary
from cghdesk.model.review import Edit, Finding, SignOff


@dataclass(frozen=True)
class Details:
    """What the analyst enters for the report."""

    identifier: str = ""
    specimen: str = ""
    indication: str = ""
    conclusion: str = ""


@dataclass(frozen=True)
class Signed:
    """A sign-off, with the annotation as it stood then: a genome's tables may change later."""

    sign_off: SignOff
    annotations: tuple[Annotation, ...]
    iscn: str


@dataclass(frozen=True)
class Sample:
    """The settings are always those that gave the status and the summary."""

    name: str
    source: Source
    settings: dict[str, Any]
    id: int = 0
    genome: str = ""  # the build's name
    genome_folder: str = ""  # when a pack was given by its folder
    design: str = ""  # digest; empty for a file that could not be read
    digest: str = ""  # of the probes
    status: Status = "not analysed"
    message: str = ""
    summary: Summary | None = None
    edits: tuple[Edit, ...] = ()
    findings: tuple[Finding, ...] = ()
    details: Details = field(default_factory=Details)
    signed: Signed | None = None


@dataclass(frozen=True)
class Event:
    """A line of the audit trail. It keeps the sample's name, for it outlives the sample."""

    time: str
    user: str
    sample: int  # 0 for the project as a whole
    name: str
    text: str


@dataclass(frozen=True)
class LabTrack:
    """The regions of a laboratory's own BED file."""

    name: str
    genome: str
    added: str
    regions: tuple[tuple[str, int, int, str], ...]  # chromosome, start, end, name
