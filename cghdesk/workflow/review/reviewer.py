"""The analyst's steps on a sample's calls, with undo."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cghdesk.interpretation.acmg import worksheet
from cghdesk.model.calls import Call, CallType
from cghdesk.model.errors import ProjectError
from cghdesk.model.history import Action, EventKind
from cghdesk.model.presets import SampleKind
from cghdesk.model.regions import Region
from cghdesk.model.review import Assessment, Finding, FindingState, classes_for, is_scored_by_acmg
from cghdesk.model.samples import Sample
from cghdesk.storage.project import Project
from cghdesk.workflow import startup
from cghdesk.workflow.cases import annotating_genome
from cghdesk.workflow.review.edits import Edits
from cghdesk.workflow.review.sorting import Sorting, is_triaged, with_triage
from cghdesk.workflow.review.steps import CallEditor, Edited

EditingStep = Callable[[CallEditor], Edited]


class Reviewer:
    """Undo reaches back to when the project was opened. The history keeps every step, undone or not."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # For each sample: the edits that undoing or redoing a step brings back, with that step's words.
        self._undo_stacks: dict[int, list[Edited]] = defaultdict(list)
        self._redo_stacks: dict[int, list[Edited]] = defaultdict(list)

    def add(self, key: int, region: Region) -> None:
        """The call snaps to the probes inside the region, which also give its direction."""
        self._apply(key, lambda editor: editor.add(region))

    def resize(self, key: int, finding: Finding, region: Region) -> None:
        self._apply(key, lambda editor: editor.resize(finding, region))

    def merge(self, key: int, findings: Sequence[Finding]) -> None:
        self._apply(key, lambda editor: editor.merge(findings))

    def split(self, key: int, finding: Finding, position: int) -> None:
        self._apply(key, lambda editor: editor.split(finding, position))

    def reject(self, key: int, findings: Sequence[Finding]) -> None:
        if standing := [finding for finding in findings if finding.state is not FindingState.REJECTED]:
            self._apply(key, lambda editor: editor.reject(standing))

    def accept(self, key: int, findings: Sequence[Finding]) -> None:
        """Restores those that were rejected. If none was, those that fall short become the analyst's own calls."""
        if rejected := [finding for finding in findings if finding.state is FindingState.REJECTED]:
            self._apply(key, lambda editor: editor.restore(rejected))
        elif falling_short := [finding for finding in findings if finding.falls_short]:
            self._apply(key, lambda editor: editor.accept(falling_short))

    def classify(self, key: int, findings: Sequence[Finding], classification: str) -> None:
        """An empty class takes theirs away."""
        _check_class(classification, self._project.sample(key))
        self._apply(key, lambda editor: editor.classify(findings, classification))

    def set_inheritance(self, key: int, codes: Mapping[Call, str]) -> None:
        """Of several calls, in one step. The codes are keys of INHERITANCE."""

        def step(editor: CallEditor) -> Edited:
            texts = []
            for finding in (finding for finding in editor.findings if finding.call in codes):
                edited = editor.change_assessments([finding], inheritance=codes[finding.call])
                editor = replace(editor, edits=edited.edits)
                texts.append(edited.text)
            return Edited(editor.edits, "; ".join(filter(None, texts)))

        self._apply(key, step)

    def set_reportable(self, key: int, findings: Sequence[Finding], reportable: bool) -> None:
        """To be reported, a rejected call is restored and a possible one accepted."""
        self._apply(key, lambda editor: editor.set_reportable(findings, reportable))

    def revert(self, key: int, findings: Sequence[Finding]) -> None:
        self._apply(key, lambda editor: editor.revert(findings))

    def assess(
        self,
        key: int,
        finding: Finding,
        assessment: Assessment,
        *,
        call_type: CallType | None = None,
        copy_number: int | None = None,
        cell_fraction: float | None = None,
        region: Region | None = None,
    ) -> None:
        """A type, a copy number or a share of cells overrules the computed one; None does not. A region moves it."""
        sample = self._project.sample(key)
        if assessment.classification != finding.assessment.classification:  # one from an earlier preset may stay
            _check_class(assessment.classification, sample)
        if sample.kind is SampleKind.BIOPSY and cell_fraction:
            is_above_band = 100 * cell_fraction >= float(sample.settings["calling.mosaic_below"])
            cell_fraction = max(cell_fraction, 1) if is_above_band else cell_fraction
        self._apply(
            key, lambda editor: editor.assess(finding, assessment, call_type, copy_number, cell_fraction, region)
        )

    def save_worksheet(self, key: int, finding: Finding, assessment: Assessment) -> None:
        """Takes the ACMG evidence from `assessment`. The call has the worksheet's class while that is confirmed."""
        sample = self._project.sample(key)
        if not is_scored_by_acmg(sample.kind):
            raise ProjectError("The ACMG/ClinGen worksheet is for constitutional changes, not for a tumour's.")
        if finding.call.is_neutral:
            raise ProjectError("The ACMG/ClinGen worksheet is for losses and gains, not for a copy-neutral finding.")
        sheet = worksheet(finding.call, annotating_genome(sample), assessment)
        changes: dict[str, Any] = {"evidence": assessment.evidence, "confirmed": assessment.confirmed}
        if not sheet.provisional:
            changes["confirmed_total"] = sheet.total
            if sheet.classification:
                changes["classification"] = sheet.classification
        elif any(each.call == finding.call and each.assessment.confirmed for each in sample.findings):
            changes["classification"] = ""
        self._apply(key, lambda editor: editor.change_assessments([finding], **changes))

    def can_undo(self, key: int) -> bool:
        return bool(self._undo_stacks.get(key))

    def can_redo(self, key: int) -> bool:
        return bool(self._redo_stacks.get(key))

    def undo(self, key: int) -> None:
        self._step_between(key, self._undo_stacks[key], self._redo_stacks[key], "Undid")

    def redo(self, key: int) -> None:
        self._step_between(key, self._redo_stacks[key], self._undo_stacks[key], "Redid")

    def _step_between(self, key: int, source: list[Edited], target: list[Edited], verb: str) -> None:
        with self._project.lock:
            if not source:
                return
            wanted = source[-1]
            edits_before = self._project.sample(key).edits
            self._store(key, lambda editor: Edited(wanted.edits, f"{verb}: {wanted.text}"))
            source.pop()
            target.append(Edited(edits_before, wanted.text))

    def _apply(self, key: int, step: EditingStep) -> None:
        with self._project.lock:
            edits_before = self._project.sample(key).edits
            edited = self._store(key, step)
            if edited.edits != edits_before:
                self._undo_stacks[key].append(Edited(edits_before, edited.text))
                self._redo_stacks[key].clear()

    def _store(self, key: int, step: EditingStep) -> Edited:
        self._project.unsigned_sample(key)
        sample, result = self._project.result(key)
        if result is None:
            raise ProjectError(f"{sample.name} has no result to edit.")
        measure = startup.measuring.measurer(sample, result, result.summary.calls)

        def with_edits(edits: Edits) -> Sample:
            changed = startup.measuring.with_findings(replace(sample, edits=edits), result)
            return with_triage(changed, self._project.samples.values()) if is_triaged(sample) else changed

        edited = step(CallEditor(sample.edits, sample.findings, measure, lambda edits: with_edits(edits).findings))
        if edited.edits != sample.edits:
            changed = with_edits(edited.edits)
            if _omitted_aneuploidies(changed) - _omitted_aneuploidies(sample):
                raise ProjectError(
                    "An embryo's aneuploidy cannot be left out of its report. If it is not real, reject it."
                )
            self._project.update(changed, Action(EventKind.CALLS_EDITED, edited.text))
            Sorting(self._project).follow_normals()
        return edited


def _check_class(classification: str, sample: Sample) -> None:
    if classification not in ("", *classes_for(sample.kind)):
        raise ProjectError(f"'{classification}' is not a class for this kind of sample.")


def _omitted_aneuploidies(sample: Sample) -> set[str]:
    """The chromosomes whose aneuploidy an embryo's report would leave out, so that it could read as euploid."""
    calls = [each.call for each in sample.findings if sample.is_embryo and each.is_called and each.group.is_settled]
    return {call.chrom for call in calls if call.whole_chromosome and not call.is_mosaic}
