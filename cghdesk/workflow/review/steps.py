"""What each editing step does to a sample's edits, and which steps make no sense."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.errors import ProjectError
from cghdesk.model.regions import Region
from cghdesk.model.review import Assessment, Edit, Finding, FindingState
from cghdesk.workflow.review.edits import (
    Edits,
    Measure,
    computed_regions_of,
    draw_calls,
    edit_of,
    shared_assessment,
    without_edits_of,
)

_OPPOSITE_SIDE = {Direction.GAIN: "below", Direction.LOSS: "above"}


@dataclass(frozen=True)
class Edited:
    """A sample's edits after a step, and the step's line in the history."""

    edits: Edits
    text: str


@dataclass(frozen=True)
class CallEditor:
    """A sample's calls before a step. Every call that a step makes is measured afresh from its probes."""

    edits: Edits
    findings: tuple[Finding, ...]
    measure: Measure
    findings_with: Callable[[Edits], tuple[Finding, ...]]  # what other edits would give

    def add(self, region: Region) -> Edited:
        call = self._measure_or_refuse(region, [])
        edits = draw_calls(
            self.edits, self.findings, calls=[call], instead_of=[], assessment=Assessment(reportable=True)
        )
        return Edited(edits, f"Added {_name(call)}")

    def resize(self, finding: Finding, region: Region) -> Edited:
        """Given its own region, a possible or a lapsed call is accepted, and so reported."""
        self._require_current([finding])
        call = self._measure_or_refuse(region, [finding])
        assessment = finding.assessment
        if finding.falls_short and assessment.reportable is None:
            assessment = replace(assessment, reportable=True)
        *other_edits, new = draw_calls(
            self.edits, self.findings, calls=[call], instead_of=[finding], assessment=assessment
        )
        old = edit_of(finding)
        edits = (
            *other_edits,
            replace(new, type=old.type, copy_number=old.copy_number, cell_fraction=old.cell_fraction),
        )
        if call.region == finding.call.region:
            return Edited(edits, f"Accepted {_name(finding.call)}")
        return Edited(edits, f"Moved {_name(finding.call)} to {call.locus}")

    def accept(self, findings: Sequence[Finding]) -> Edited:
        """Findings that fall short become the analyst's own calls, with their edges as they are."""
        editor = self
        for finding in findings:
            editor = replace(editor, edits=editor.resize(finding, finding.call.region).edits)
        return Edited(editor.edits, f"Accepted {_names(findings)}")

    def merge(self, findings: Sequence[Finding]) -> Edited:
        self._require_current(findings)
        calls = [finding.call for finding in findings]
        if len(calls) < 2 or len({(call.chrom, call.direction) for call in calls}) > 1:
            raise ProjectError("Choose two or more calls of one kind on one chromosome.")
        span = Region(calls[0].chrom, min(call.start for call in calls), max(call.end for call in calls))
        merged = self._measure_or_refuse(span, findings)
        assessment = shared_assessment(findings)
        edits = draw_calls(self.edits, self.findings, calls=[merged], instead_of=findings, assessment=assessment)
        return Edited(edits, f"Merged {len(calls)} calls into {_name(merged)}")

    def split(self, finding: Finding, position: int) -> Edited:
        self._require_current([finding])
        call = finding.call
        if not call.start < position < call.end:
            raise ProjectError(f"Position {position + 1:,} is not inside the call.")
        right = self._measure_or_refuse(Region(call.chrom, position, call.end), [finding])
        left = self._measure_or_refuse(Region(call.chrom, call.start, right.start), [finding])
        assessment = shared_assessment([finding])
        edits = draw_calls(self.edits, self.findings, calls=[left, right], instead_of=[finding], assessment=assessment)
        return Edited(edits, f"Split {_name(call)} at {right.start + 1:,}")

    def reject(self, findings: Sequence[Finding]) -> Edited:
        return Edited(self._with_rejected(findings, True), f"Rejected {_names(findings)}")

    def restore(self, findings: Sequence[Finding]) -> Edited:
        return Edited(self._with_rejected(findings, False), f"Restored {_names(findings)}")

    def revert(self, findings: Sequence[Finding]) -> Edited:
        self._require_current(findings)
        return Edited(without_edits_of(self.edits, findings), f"Removed the edits of {_names(findings)}")

    def assess(
        self,
        finding: Finding,
        assessment: Assessment,
        call_type: CallType | None,
        copy_number: int | None,
        cell_fraction: float | None,
        region: Region | None,
    ) -> Edited:
        self._require_current([finding])
        _check_overruling(finding.call, call_type, copy_number)
        if cell_fraction is not None and not 0 < cell_fraction <= 1:
            raise ProjectError("A share of cells must be above 0% and at most 100%.")
        old = edit_of(finding)
        has_new_class = assessment.classification != old.assessment.classification
        if has_new_class or assessment.reportable != old.assessment.reportable:
            assessment = _judged_now(assessment, finding)
        new = replace(old, assessment=assessment, type=call_type, copy_number=copy_number, cell_fraction=cell_fraction)
        changes = _changes_text(old, new)
        edits = (*without_edits_of(self.edits, [finding]), new)
        if region is None:
            return Edited(edits if changes else self.edits, f"Assessed {_name(finding.call)}. {changes}")
        if not region.overlap(finding.call):
            raise ProjectError("The new position must overlap the call. To call another place, add a call there.")
        assessed = replace(finding, edit=new)
        findings = tuple(assessed if other == finding else other for other in self.findings)
        moved = replace(self, edits=edits, findings=findings).resize(assessed, region)
        return Edited(moved.edits, f"{moved.text}. {changes}".strip())

    def classify(self, findings: Sequence[Finding], classification: str) -> Edited:
        edits = self.change_assessments(findings, classification=classification).edits
        return Edited(edits, f"Classified {_names(findings)} as {classification or 'nothing'}")

    def set_reportable(self, findings: Sequence[Finding], reportable: bool) -> Edited:
        editor = self._after(self.change_assessments(findings, reportable=reportable).edits)
        if not reportable:
            return Edited(editor.edits, f"Made not reportable: {_names(findings)}")
        if rejected := [each for each in editor._as_they_stand(findings) if each.state is FindingState.REJECTED]:
            editor = editor._after(editor.restore(rejected).edits)
        # A rejected call that no later run has made is gone once it is restored.
        calls = {finding.call for finding in findings}
        falling_short = [each for each in editor.findings if each.call in calls and each.falls_short]
        return Edited(editor.accept(falling_short).edits, f"Made reportable: {_names(findings)}")

    def change_assessments(self, findings: Sequence[Finding], **changes: Any) -> Edited:
        """Changes some fields of each finding's assessment, and leaves the others as they now are."""
        changed = []
        new_edits = []
        texts = []
        for finding in self._as_they_stand(findings):
            old = edit_of(finding)
            assessment = replace(old.assessment, **changes)
            if changes.keys() & {"classification", "reportable"}:
                assessment = _judged_now(assessment, finding)
            new = replace(old, assessment=assessment)
            if new != old:
                changed.append(finding)
                new_edits.append(new)
                texts.append(f"Assessed {_name(finding.call)}. {_changes_text(old, new)}")
        return Edited((*without_edits_of(self.edits, changed), *new_edits), "; ".join(texts))

    def _as_they_stand(self, findings: Sequence[Finding]) -> list[Finding]:
        """A key may be pressed before the window has shown the step before it, which left the calls as they were."""
        by_call = {(finding.call, finding.state): finding for finding in self.findings}
        current = [by_call.get((finding.call, finding.state), finding) for finding in findings]
        self._require_current(current)
        return current

    def _after(self, edits: Edits) -> "CallEditor":
        return replace(self, edits=edits, findings=self.findings_with(edits))

    def _with_rejected(self, findings: Sequence[Finding], rejected: bool) -> Edits:
        findings = self._as_they_stand(findings)
        new_edits = [replace(edit_of(finding), rejected=rejected) for finding in findings]
        return (*without_edits_of(self.edits, findings), *new_edits)

    def _require_current(self, findings: Sequence[Finding]) -> None:
        if any(finding not in self.findings for finding in findings):
            raise ProjectError("The call has changed in the meantime. Choose it again.")

    def _measure_or_refuse(self, region: Region, instead_of: Sequence[Finding]) -> Call:
        direction = instead_of[0].call.direction if instead_of else None
        replaces = [computed for finding in instead_of for computed in computed_regions_of(finding)]
        call = self.measure(region, direction, replaces)
        if not call.probes:
            raise ProjectError(f"There is no usable probe in {region.locus}.")
        if direction is not None and call.measured_direction is not direction:
            raise ProjectError(f"The probes in {region.locus} lie {_OPPOSITE_SIDE[direction]} the normal level.")
        return call


def _judged_now(assessment: Assessment, finding: Finding) -> Assessment:
    return replace(assessment, judged_priority=finding.triage.priority if finding.triage else None)


def _name(call: Call) -> str:
    return f"the {call.label} at {call.locus}"


def _names(findings: Sequence[Finding]) -> str:
    return ", ".join(_name(finding.call) for finding in findings)


def _check_overruling(call: Call, call_type: CallType | None, copy_number: int | None) -> None:
    if call.is_neutral and (call_type not in (None, call.type) or copy_number not in (None, call.copy_number)):
        raise ProjectError("A copy-neutral finding keeps its type and copies. For a disomy, set its inheritance.")
    if call_type and call_type.direction is not call.direction:
        raise ProjectError("A gain cannot become a loss, nor a loss a gain. Check the dye and the baseline.")
    if copy_number is None or call.normal_copies is None or call.is_neutral:
        return
    fits_direction = {
        Direction.GAIN: copy_number > call.normal_copies,
        Direction.LOSS: copy_number < call.normal_copies,
    }
    if not fits_direction[call.direction] or (call_type is CallType.HOMOZYGOUS_LOSS and copy_number > 0):
        raise ProjectError(f"A copy number of {copy_number} does not fit a {(call_type or call.type).label} here.")


def _changes_text(old: Edit, new: Edit) -> str:
    """Each field that differs, with its new value."""

    def fields(edit: Edit) -> dict[str, object]:
        assessment = {name.replace("_", " "): value for name, value in vars(edit.assessment).items()}
        del assessment["judged priority"]
        return assessment | {"type": edit.type, "copy number": edit.copy_number, "share of cells": edit.cell_fraction}

    before = fields(old)
    changed = {name: value for name, value in fields(new).items() if value != before[name]}
    return "; ".join(f"{name}: {'none' if value in (None, '') else value}" for name, value in changed.items())
