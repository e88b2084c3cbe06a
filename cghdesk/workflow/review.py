"""The analyst's steps on a sample's calls, with undo. Every edited call is measured afresh from its probes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cghdesk.engine.calling.measuring import Ruler
from cghdesk.engine.settings import Settings
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.errors import ProjectError
from cghdesk.model.regions import Region
from cghdesk.model.results import Result
from cghdesk.model.review import Assessment, Finding
from cghdesk.model.samples import Sample
from cghdesk.storage.store import Project
from cghdesk.workflow.cases import genome_of
from cghdesk.workflow.edits import Edits, drawn, edit_of, findings_of, shared_assessment, without

Measure = Callable[[Region, bool | None], Call]
Step = Callable[[Sample, Measure], tuple[Edits, str]]
"""Gives a sample's new edits, and the line for its history."""


def _measure(sample: Sample, result: Result, others: Sequence[Region]) -> Measure:
    called = np.zeros(len(result.positions), bool)
    for region in others:
        called[result.positions.within(region)] = True
    summary, rules = result.summary, Settings.of(sample.settings).calling
    ruler = Ruler(result.positions, result.final, summary.zones, called, summary.noise, rules, genome_of(sample))

    def measure(region: Region, gain: bool | None) -> Call:
        rows = result.positions.within(region)
        # Probes may overlap. One that starts inside a call but ends beyond it is not the call's.
        inside = np.flatnonzero(result.positions.end[rows] <= region.end)
        if len(inside):
            return ruler.measure(slice(rows.start, rows.start + int(inside[-1]) + 1), gain)
        return Call.without_probes(region, Direction.GAIN if gain else Direction.LOSS)

    return measure


def reviewed(sample: Sample, result: Result) -> Sample:
    """The sample with its edits applied to this result."""
    others = [*result.summary.calls, *(edit for edit in sample.edits if edit.drawn)]
    return replace(sample, findings=findings_of(result.summary, sample.edits, _measure(sample, result, others)))


def _named(call: Call) -> str:
    return f"the {call.type.label} at {call.locus}"


def _measured(measure: Measure, region: Region, gain: bool | None) -> Call:
    call = measure(region, gain)
    if not call.probes:
        raise ProjectError(f"There is no usable probe in {region.locus}.")
    if gain is not None and (call.log2 > call.expected_log2) != gain:
        raise ProjectError(f"The probes in {region.locus} lie {'below' if gain else 'above'} the normal level.")
    return call


def _current(sample: Sample, *findings: Finding) -> None:
    if any(finding not in sample.findings for finding in findings):
        raise ProjectError("The call has changed in the meantime. Choose it again.")


def add(region: Region) -> Step:
    def step(sample: Sample, measure: Measure) -> tuple[Edits, str]:
        call = _measured(measure, region, None)
        return drawn(sample.edits, sample.findings, [], [call], Assessment()), f"Added {_named(call)}"

    return step


def resize(finding: Finding, region: Region) -> Step:
    """Also accepts a possible or a lapsed call, when given its own region."""

    def step(sample: Sample, measure: Measure) -> tuple[Edits, str]:
        _current(sample, finding)
        call = _measured(measure, region, finding.call.is_gain)
        *edits, new = drawn(sample.edits, sample.findings, [finding], [call], finding.assessment)
        old = edit_of(finding)
        text = "Accepted {}" if call.region == finding.call.region else f"Moved {{}} to {call.locus}"
        return (*edits, replace(new, type=old.type, copy_number=old.copy_number)), text.format(_named(finding.call))

    return step


def merge(findings: Sequence[Finding]) -> Step:
    def step(sample: Sample, measure: Measure) -> tuple[Edits, str]:
        _current(sample, *findings)
        calls = [finding.call for finding in findings]
        if len(calls) < 2 or len({(call.chrom, call.is_gain) for call in calls}) > 1:
            raise ProjectError("Choose two or more gains, or losses, on one chromosome.")
        span = Region(calls[0].chrom, min(call.start for call in calls), max(call.end for call in calls))
        call = _measured(measure, span, calls[0].is_gain)
        edits = drawn(sample.edits, sample.findings, findings, [call], shared_assessment(findings))
        return edits, f"Merged {len(calls)} calls into {_named(call)}"

    return step


def split(finding: Finding, position: int) -> Step:
    def step(sample: Sample, measure: Measure) -> tuple[Edits, str]:
        _current(sample, finding)
        call = finding.call
        if not call.start < position < call.end:
            raise ProjectError(f"Position {position + 1:,} is not inside the call.")
        right = _measured(measure, Region(call.chrom, position, call.end), call.is_gain)
        left = _measured(measure, Region(call.chrom, call.start, right.start), call.is_gain)
        edits = drawn(sample.edits, sample.findings, [finding], [left, right], shared_assessment([finding]))
        return edits, f"Split {_named(call)} at {right.start + 1:,}"

    return step


def reject(findings: Sequence[Finding], rejected: bool = True) -> Step:
    def step(sample: Sample, measure: Measure) -> tuple[Edits, str]:
        _current(sample, *findings)
        edits = (*without(sample.edits, *findings), *(replace(edit_of(f), rejected=rejected) for f in findings))
        return edits, f"{'Rejected' if rejected else 'Restored'} {', '.join(_named(f.call) for f in findings)}"

    return step


def revert(findings: Sequence[Finding]) -> Step:
    def step(sample: Sample, measure: Measure) -> tuple[Edits, str]:
        _current(sample, *findings)
        return without(sample.edits, *findings), f"Removed the edits of {', '.join(_named(f.call) for f in findings)}"

    return step


def assess(
    finding: Finding,
    assessment: Assessment,
    kind: CallType | None = None,
    copies: int | None = None,
    region: Region | None = None,
) -> Step:
    """`kind` and `copies` overrule the computed ones; None leaves them to the probes. `region` moves the edges too."""

    def step(sample: Sample, measure: Measure) -> tuple[Edits, str]:
        _current(sample, finding)
        call, old = finding.call, edit_of(finding)
        if kind and (kind in ("gain", "amplification")) != call.is_gain:
            raise ProjectError("A gain cannot become a loss, nor a loss a gain. Check the dye and the baseline.")
        if copies is not None and call.normal_copies is not None:
            fits = copies > call.normal_copies if call.is_gain else copies < call.normal_copies
            if not fits or (kind == "homozygous_loss" and copies):
                raise ProjectError(f"{copies} copies do not fit a {(kind or call.type).replace('_', ' ')} here.")
        before = vars(old.assessment) | {"type": old.type, "copy number": old.copy_number}
        after = vars(assessment) | {"type": kind, "copy number": copies}
        changes = "; ".join(
            f"{key}: {'none' if new in (None, '') else new}" for key, new in after.items() if new != before[key]
        )
        edit = replace(old, assessment=assessment, type=kind, copy_number=copies)
        edits, text = (*without(sample.edits, finding), edit), f"Assessed {_named(call)}. {changes}"
        if region:
            assessed = replace(finding, edit=edit)
            findings = tuple(assessed if other == finding else other for other in sample.findings)
            edits, moved = resize(assessed, region)(replace(sample, edits=edits, findings=findings), measure)
            return edits, f"{moved}. {changes}".strip()
        return edits if changes else sample.edits, text

    return step


class Reviewer:
    """Undo reaches back to when the project was opened. The history keeps every step, undone or not."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.done: dict[int, list[tuple[Edits, str]]] = defaultdict(list)
        self.undone: dict[int, list[tuple[Edits, str]]] = defaultdict(list)

    def _store(self, key: int, step: Step) -> tuple[Edits, str] | None:
        with self._project.lock:
            self._project.unlocked(key)
            sample, result = self._project.result(key)
            if result is None:
                raise ProjectError(f"{sample.name} has no result to edit.")
            edits, text = step(sample, _measure(sample, result, result.summary.calls))
            if edits == sample.edits:
                return None
            self._project.update(reviewed(replace(sample, edits=edits), result), text)
            return sample.edits, text

    def apply(self, key: int, step: Step) -> None:
        if before := self._store(key, step):
            self.done[key].append(before)
            self.undone[key].clear()

    def undo(self, key: int) -> None:
        self._travel(key, self.done[key], self.undone[key], "Undid")

    def redo(self, key: int) -> None:
        self._travel(key, self.undone[key], self.done[key], "Redid")

    def _travel(self, key: int, source: list[tuple[Edits, str]], target: list[tuple[Edits, str]], word: str) -> None:
        if source:
            edits, text = source[-1]
            before = self._store(key, lambda sample, measure: (edits, f"{word}: {text}"))
            source.pop()
            target.append((before[0] if before else edits, text))
