"""Keeps a sample's triage in step with the laboratory's rule and the genome's tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cghdesk.interpretation.triage import triaged
from cghdesk.interpretation.tumours.triage import TumourContext
from cghdesk.model.history import Action, EventKind
from cghdesk.model.presets import SampleKind
from cghdesk.model.progress import Progress, silent
from cghdesk.model.samples import Sample
from cghdesk.storage.project import Project
from cghdesk.workflow.cases import annotating_genome, matched_normal
from cghdesk.workflow.laboratory.gene_panels import panel_for
from cghdesk.workflow.laboratory.triage_rule import current_rule

OUTDATED_TRIAGE = "Today's triage rule, tables or earlier cases would show a call that is folded away."


def with_triage(sample: Sample, samples: Iterable[Sample]) -> Sample:
    """By the rule and the tables as they are now. A tumour's matched normal is looked for among `samples`."""
    context = None
    if sample.kind is SampleKind.TUMOUR:
        context = TumourContext(panel_for(sample.settings), matched_normal(sample, samples))
    return replace(sample, findings=triaged(sample, annotating_genome(sample), current_rule(), context))


def is_triaged(sample: Sample) -> bool:
    """False for calls of version 0.1.0. They all stay reportable until the analyst asks for triage or a new run."""
    return all(finding.triage for finding in sample.findings)


def hides_too_much(sample: Sample, samples: Iterable[Sample]) -> bool:
    """Whether today's rule and tables would show a call that is folded away. It reads the genome."""
    if sample.signed or not any(finding.triage and finding.group.is_settled for finding in sample.findings):
        return False
    pairs = zip(sample.findings, with_triage(sample, samples).findings, strict=True)
    return any(stored.group.is_settled and not new.group.is_settled for stored, new in pairs)


class Sorting:
    def __init__(self, project: Project) -> None:
        self._project = project

    def triage_again(self, keys: Sequence[int], progress: Progress = silent) -> int:
        """No call changes, nor any decision of the analyst's. It gives the number of samples that changed."""
        changed = 0
        for number, key in enumerate(keys):
            progress(number / len(keys), "Sorting the calls")
            with self._project.lock:
                old = self._project.samples.get(key)
                if old is None or old.signed:
                    continue
                new = with_triage(old, self._project.samples.values())
                if new.findings != old.findings:
                    self._project.update(new, Action(EventKind.TRIAGED, f"Triaged again: {new.outcome}"))
                    changed += 1
        return changed

    def follow_normals(self) -> None:
        """After any change to a sample that may be a tumour's matched normal."""
        samples = self._project.samples
        self.triage_again(
            [key for key, sample in samples.items() if sample.details.matched_normal and is_triaged(sample)]
        )

    def follow_changes(self, progress: Progress = silent) -> int:
        """After a new rule or new tables."""
        if self._project.read_only:
            return 0
        return self.triage_again([key for key, sample in self._project.samples.items() if is_triaged(sample)], progress)
