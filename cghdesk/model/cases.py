"""A sample as it is shown, exported and reported."""

from dataclasses import dataclass
from typing import Literal

from cghdesk.model.flags import Flag
from cghdesk.model.probes import Source
from cghdesk.model.results import Summary
from cghdesk.model.review import Finding, SignOff
from cghdesk.model.settings import Stored

Status = Literal["analysed", "not analysed", "failed"]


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


@dataclass(frozen=True)
class Case:
    name: str
    status: Status
    source: Source
    settings: Stored
    message: str = ""  # why it failed
    summary: Summary | None = None  # only when analysed
    findings: tuple[Finding, ...] = ()  # in genome order
    annotations: tuple[Annotation, ...] = ()  # one for each finding
    iscn: str = ""
    sign_off: SignOff | None = None

    @property
    def flags(self) -> tuple[Flag, ...]:
        return self.summary.flags if self.summary else self.source.flags

    @property
    def reported(self) -> list[tuple[Finding, Annotation]]:
        return [pair for pair in zip(self.findings, self.annotations, strict=True) if pair[0].reported]
