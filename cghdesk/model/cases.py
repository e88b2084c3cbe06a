"""A sample as it is shown, exported and reported."""

from dataclasses import dataclass
from functools import cached_property

from cghdesk.model.calls import Call
from cghdesk.model.review import Annotation, Finding
from cghdesk.model.samples import Sample


@dataclass(frozen=True)
class Case:
    """A sample, with what its genome and its project add."""

    sample: Sample
    annotations: tuple[Annotation, ...]  # one for each finding
    iscn: str = ""  # of the reportable findings
    iscn_all: str = ""  # of every call

    @property
    def annotated_findings(self) -> list[tuple[Finding, Annotation]]:
        return list(zip(self.sample.findings, self.annotations, strict=True))

    @property
    def called(self) -> list[tuple[Finding, Annotation]]:
        """Reportable or not, in genome order."""
        return [(finding, annotation) for finding, annotation in self.annotated_findings if finding.is_called]

    @property
    def falling_short(self) -> list[tuple[Finding, Annotation]]:
        return [(finding, annotation) for finding, annotation in self.annotated_findings if finding.falls_short]

    @cached_property
    def _annotations_by_call(self) -> dict[Call, Annotation]:
        return {finding.call: annotation for finding, annotation in self.annotated_findings}

    def annotation_of(self, finding: Finding) -> Annotation:
        return self._annotations_by_call[finding.call]
