"""The analyst's edits: how they meet the computed calls, and what each editing step does to them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.chromosomes import order
from cghdesk.model.errors import ProjectError
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary
from cghdesk.model.review import Assessment, Edit, Finding, FindingState

Edits = tuple[Edit, ...]
Measure = Callable[[Region, bool], Call]
"""Measures a gain or a loss in a region. The call has no probes where the region has none."""

SAME_CALL = 0.5  # the reciprocal overlap at which a call of a later run is the one that was edited


def findings_of(summary: Summary, edits: Edits, measure: Measure) -> tuple[Finding, ...]:
    computed = [Finding(call) for call in summary.calls] + [
        Finding(call, FindingState.POSSIBLE) for call in summary.possible
    ]
    edited = []
    for edit in sorted(edits, key=lambda edit: not edit.drawn):
        if edit.drawn:
            call = measure(edit, (edit.direction is Direction.GAIN))
            # A new baseline or dye can turn the probes the other way. Such a call must not be reported.
            holds = call.probes > 0 and (call.log2 > call.expected_log2) == (edit.direction is Direction.GAIN)
            if holds:
                computed = [finding for finding in computed if not _covered(finding.call, edit, call)]
            finding = Finding(call, FindingState.CALLED if holds else FindingState.LAPSED)
        elif same := [finding for finding in computed if _same(finding.call, edit, (edit.direction is Direction.GAIN))]:
            finding = max(same, key=lambda finding: finding.call.reciprocal_overlap(edit))
            computed.remove(finding)
            if finding.call.region != edit.region:
                edit = replace(edit, assessment=replace(edit.assessment, confirmed=False))
        elif edit.rejected:
            continue
        else:
            finding = Finding(measure(edit, (edit.direction is Direction.GAIN)), FindingState.LAPSED)
        edited.append(
            Finding(_overruled(finding.call, edit), FindingState.REJECTED if edit.rejected else finding.state, edit)
        )
    return tuple(sorted(computed + edited, key=lambda f: (order(f.call.chrom), f.call.start, -f.call.end)))


def _same(call: Call, region: Region, is_gain: bool) -> bool:
    return call.is_gain == is_gain and call.reciprocal_overlap(region) >= SAME_CALL


def _covered(call: Call, edit: Edit, drawn: Call) -> bool:
    """Whether a drawn call stands in the place of a computed one."""
    inside = not edit.rejected and edit.contains(call) and call.type == drawn.type
    return inside or any(_same(call, region, (edit.direction is Direction.GAIN)) for region in edit.replaces)


def _overruled(call: Call, edit: Edit) -> Call:
    kind, copies = edit.type or call.type, call.copy_number
    if edit.copy_number is not None:
        copies = edit.copy_number
    elif kind != call.type and not call.is_gain:
        copies = 0 if kind == "homozygous_loss" else call.normal_copies and call.normal_copies - 1
    if not edit.type and edit.copy_number is not None and not call.is_gain:
        kind = CallType.HOMOZYGOUS_LOSS if copies == 0 and call.normal_copies == 2 else CallType.LOSS
    # The fraction was estimated for the computed number of copies.
    fraction = call.mosaic_fraction if copies == call.copy_number else None
    return replace(call, type=kind, copy_number=copies, mosaic_fraction=fraction)


def edit_of(finding: Finding) -> Edit:
    """The finding's edit, or one that changes nothing, at the place where the call now lies."""
    call = finding.call
    if finding.edit and (finding.edit.drawn or finding.state is FindingState.LAPSED):
        return finding.edit
    return replace(
        finding.edit or Edit("", 0, 0, direction=call.direction), chrom=call.chrom, start=call.start, end=call.end
    )


def without(edits: Edits, *findings: Finding) -> Edits:
    def key(edit: Edit) -> object:
        return edit.region, (edit.direction is Direction.GAIN), edit.drawn, edit.rejected

    gone = {key(finding.edit) for finding in findings if finding.edit}
    return tuple(edit for edit in edits if key(edit) not in gone)


def drawn(
    edits: Edits, findings: Sequence[Finding], sources: Sequence[Finding], calls: Sequence[Call], assessment: Assessment
) -> Edits:
    """Puts calls with the analyst's own edges in the place of some findings, and of like calls that they enclose."""
    sources = list(sources)
    for call in calls:
        for other in findings:
            if other in sources or not other.reported or not call.overlap(other.call):
                continue
            if call.contains(other.call) and (call.type == other.call.type or call.region == other.call.region):
                sources.append(other)
            elif not (call.contains(other.call) or other.call.contains(call)):
                raise ProjectError(
                    f"That would cut into the call at {other.call.locus}. Move, merge or reject it first."
                )
    comments = dict.fromkeys(filter(None, [assessment.comment, *(source.assessment.comment for source in sources)]))
    assessment = replace(assessment, comment="\n".join(comments), confirmed=False)
    replaces = tuple(
        region
        for source in sources
        for region in (source.edit.replaces if source.edit and source.edit.drawn else (source.call.region,))
    )
    new = (
        Edit(c.chrom, c.start, c.end, direction=c.direction, drawn=True, replaces=replaces, assessment=assessment)
        for c in calls
    )
    return (*without(edits, *sources), *new)


def shared_assessment(findings: Sequence[Finding]) -> Assessment:
    """What still holds when calls are merged or split: not the class, for that was given to other genes."""
    inheritances = {finding.assessment.inheritance for finding in findings}
    return Assessment(inheritance=inheritances.pop() if len(inheritances) == 1 else "")
