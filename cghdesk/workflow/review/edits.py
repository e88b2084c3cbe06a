"""The analyst's edits: how they meet the computed calls, and what drawing a call does to them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.chromosomes import order
from cghdesk.model.errors import ProjectError
from cghdesk.model.laboratory import is_same_change
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary
from cghdesk.model.review import Assessment, Edit, Finding, FindingState

Edits = tuple[Edit, ...]


class Measure(Protocol):
    def __call__(self, region: Region, direction: Direction | None, replaces: Sequence[Region] = ()) -> Call:
        """Measures a change in a region, in the direction given or else in that of its probes. It may have no probes.

        `replaces` are the computed calls that it was drawn from. Others within it stay changes of their own.
        """


def findings_of(summary: Summary, edits: Edits, measure: Measure) -> tuple[Finding, ...]:
    """The computed calls with the edits applied, in genome order."""
    unedited = [Finding(call) for call in summary.calls]
    unedited += [Finding(call, FindingState.POSSIBLE) for call in summary.possible]
    computed = (*summary.calls, *summary.possible)
    edited = []
    # Drawn calls go first, for they take the place of computed ones.
    for edit in (edit for edit in edits if edit.drawn):
        call = measure(edit, edit.direction, edit.replaces)
        # A new baseline or dye can turn the probes the other way. Such a call must not be reported.
        if call.probes and call.measured_direction is edit.direction:
            replaced = _displaced_by(edit, call, computed)
            unedited = [finding for finding in unedited if finding.call not in replaced]
            edited.append(_apply(edit, Finding(call)))
        else:
            edited.append(_apply(edit, Finding(call, FindingState.LAPSED)))
    for edit in (edit for edit in edits if not edit.drawn):
        successors = [finding for finding in unedited if _is_same_call(finding.call, edit, edit.direction)]
        if successors:
            successor = max(successors, key=lambda finding: finding.call.reciprocal_overlap(edit))
            unedited.remove(successor)
            edited.append(_apply(_carry_over(edit, successor.call), successor))
        elif not edit.rejected:
            edited.append(_apply(edit, Finding(measure(edit, edit.direction), FindingState.LAPSED)))
    return _nested(sorted(unedited + edited, key=_genome_order))


def _nested(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Tells each finding where it is interrupted. A return to normal is nothing without the change around it."""
    reported: dict[tuple[str, Direction], list[Call]] = defaultdict(list)
    for finding in findings:
        if finding.is_called:
            reported[finding.call.chrom, finding.call.direction].append(finding.call)
    nested = []
    for finding in findings:
        call = finding.call
        opposite = [other for other in reported[call.chrom, call.direction.opposite] if other.overlap(call)]
        if not call.to_normal or opposite:
            inner = [other for other in opposite if call.encloses(other) and not other.is_mosaic]
            spared = tuple(other.region for other in inner if not any(each.encloses(other) for each in inner))
            nested.append(replace(finding, call=replace(call, spared=spared)))
        elif finding.edit and not finding.edit.rejected:
            nested.append(replace(finding, state=FindingState.LAPSED))
    return tuple(nested)


def _genome_order(finding: Finding) -> tuple[tuple[int, str], int, int]:
    """A call goes before those that lie inside it."""
    return order(finding.call.chrom), finding.call.start, -finding.call.end


def _is_same_call(call: Call, region: Region, direction: Direction) -> bool:
    return call.direction is direction and is_same_change(call, region)


def replaced_calls(computed: Sequence[Call], regions: Sequence[Region], direction: Direction | None) -> list[Call]:
    """For each region that a call was drawn from, the computed call that now stands for it. Nested ones may be near."""
    replaced = []
    for region in regions:
        if same := [call for call in computed if direction and _is_same_call(call, region, direction)]:
            replaced.append(max(same, key=region.reciprocal_overlap))
    return replaced


def _displaced_by(edit: Edit, drawn: Call, computed: Sequence[Call]) -> list[Call]:
    """The computed calls in whose place a drawn call stands."""
    redrawn = replaced_calls(computed, edit.replaces, edit.direction)
    if edit.rejected:
        return redrawn
    return redrawn + [call for call in computed if edit.contains(call) and _swallows(drawn, call, redrawn)]


def _swallows(drawn: Call, enclosed: Call, redrawn: Sequence[Region]) -> bool:
    """A call with other copies is a change of its own, and so is one that lay within a call that is `redrawn`."""
    return drawn.has_state_of(enclosed) and not any(region.encloses(enclosed) for region in redrawn)


def _carry_over(edit: Edit, successor: Call) -> Edit:
    """Other edges may hold other genes, so the worksheet must then be confirmed again."""
    if successor.region == edit.region:
        return edit
    return replace(edit, assessment=replace(edit.assessment, confirmed=False))


def _apply(edit: Edit, finding: Finding) -> Finding:
    state = FindingState.REJECTED if edit.rejected else finding.state
    return Finding(_overrule(finding.call, edit), state, edit)


def _overrule(call: Call, edit: Edit) -> Call:
    """The call with the analyst's type, copy number and share of cells. For a loss, the first two imply each other."""
    call_type = edit.type or call.type
    copies = call.copy_number if edit.copy_number is None else edit.copy_number
    if call.direction is Direction.LOSS:
        if edit.copy_number is None and call_type is not call.type:
            copies = _copies_after_loss(call_type, call.normal_copies)
        elif edit.copy_number is not None and edit.type is None:
            is_homozygous = copies == 0 and (call.normal_copies or 0) >= 2
            call_type = CallType.HOMOZYGOUS_LOSS if is_homozygous else CallType.LOSS
    # The fraction was estimated for the computed number of copies.
    fraction = call.mosaic_fraction if copies == call.copy_number else None
    share = call.tumour_share if copies == call.copy_number or call.tumour_share is None else 1.0
    if edit.cell_fraction is not None:
        fraction = edit.cell_fraction if edit.cell_fraction < 1 else None
        share = None  # the analyst's share is of all cells, and says nothing of the tumour's
    minor = call.minor_copies if copies == call.copy_number else None
    return replace(
        call, type=call_type, copy_number=copies, minor_copies=minor, mosaic_fraction=fraction, tumour_share=share
    )


def _copies_after_loss(call_type: CallType, normal_copies: int | None) -> int | None:
    if call_type is CallType.HOMOZYGOUS_LOSS:
        return 0
    return None if normal_copies is None else max(normal_copies - 1, 0)


def edit_of(finding: Finding) -> Edit:
    """The finding's edit, or one that changes nothing, at the place where the call now lies."""
    call = finding.call
    if finding.edit is None:
        return Edit(call.chrom, call.start, call.end, direction=call.direction)
    if finding.edit.drawn or finding.state is FindingState.LAPSED:
        return finding.edit
    return replace(finding.edit, chrom=call.chrom, start=call.start, end=call.end)


def without_edits_of(edits: Edits, findings: Sequence[Finding]) -> Edits:
    def identity(edit: Edit) -> object:
        return edit.region, edit.direction, edit.drawn, edit.rejected

    unwanted = {identity(finding.edit) for finding in findings if finding.edit}
    return tuple(edit for edit in edits if identity(edit) not in unwanted)


def draw_calls(
    edits: Edits,
    findings: Sequence[Finding],
    *,
    calls: Sequence[Call],
    instead_of: Sequence[Finding],
    assessment: Assessment,
) -> Edits:
    """Puts calls with the analyst's own edges in the place of some findings, and of like calls that they enclose.

    The new edits come last, and keep the comments of all that they replace.
    """
    replaced = list(instead_of)
    redrawn = [finding.call.region for finding in instead_of]
    for call in calls:
        replaced += _enclosed_by(call, [finding for finding in findings if finding not in replaced], redrawn)
    comments = [assessment.comment, *(finding.assessment.comment for finding in replaced)]
    distinct_comments = dict.fromkeys(filter(None, comments))
    assessment = replace(assessment, comment="\n".join(distinct_comments), confirmed=False)
    computed_regions = tuple(region for finding in replaced for region in computed_regions_of(finding))
    new_edits = [
        Edit(
            call.chrom,
            call.start,
            call.end,
            direction=call.direction,
            drawn=True,
            replaces=computed_regions,
            assessment=assessment,
        )
        for call in calls
    ]
    return (*without_edits_of(edits, replaced), *new_edits)


def _enclosed_by(call: Call, findings: Sequence[Finding], redrawn: Sequence[Region]) -> list[Finding]:
    """The calls that a new one swallows. Others may nest with it, but none may cross its edge."""
    enclosed = []
    for finding in findings:
        other = finding.call
        if not finding.is_called or not call.overlap(other) or call.is_neutral != other.is_neutral:
            continue
        if call.contains(other) and (_swallows(call, other, redrawn) or call.region == other.region):
            enclosed.append(finding)
        elif not (call.contains(other) or other.contains(call)):
            raise ProjectError(f"That would cut into the call at {other.locus}. Move, merge or reject it first.")
    return enclosed


def computed_regions_of(finding: Finding) -> tuple[Region, ...]:
    if finding.edit and finding.edit.drawn:
        return finding.edit.replaces
    return (finding.call.region,)


def shared_assessment(findings: Sequence[Finding]) -> Assessment:
    """What still holds when calls are merged or split: not the class, for that was given to other genes."""
    inheritances = {finding.assessment.inheritance for finding in findings}
    return Assessment(
        inheritance=inheritances.pop() if len(inheritances) == 1 else "",
        reportable=True if any(finding.assessment.reportable for finding in findings) else None,
    )
