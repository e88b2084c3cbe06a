"""A sample as it is shown, exported and reported."""

from dataclasses import dataclass

from cghdesk.model.review import Annotation, Finding
from cghdesk.model.samples import Sample


@dataclass(frozen=True)
class Case:
    """A sample, with what its genome and its project add."""

    sample: Sample
    annotations: tuple[Annotation, ...]  # one for each finding
    iscn: str = ""

    @property
    def annotated_findings(self) -> list[tuple[Finding, Annotation]]:
        return list(zip(self.sample.findings, self.annotations, strict=True))

    @property
    def reported(self) -> list[tuple[Finding, Annotation]]:
        return [(finding, annotation) for finding, annotation in self.annotated_findings if finding.reported]

    @property
    def open(self) -> list[tuple[Finding, Annotation]]:
        return [(finding, annotation) for finding, annotation in self.annotated_findings if finding.is_open]

    def annotation_of(self, finding: Finding) -> Annotation:
        return self.annotations[self.sample.findings.index(finding)]
