"""Measures the analyst's calls from their probes, as the engine measures its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cghdesk.engine.calling.constants import NESTED_SHARE, SURE_Z
from cghdesk.engine.calling.measuring import CallMeasurer
from cghdesk.engine.settings import Settings
from cghdesk.interpretation.inheritance import ReadLevel
from cghdesk.interpretation.precedents import kept_precedent
from cghdesk.model.calls import Call, Direction, Reason
from cghdesk.model.families import Descent, RegionLevel
from cghdesk.model.laboratory import is_same_change
from cghdesk.model.probes import Genotype
from cghdesk.model.regions import Region
from cghdesk.model.results import Result, Summary
from cghdesk.model.samples import Sample
from cghdesk.workflow.analysis.methods import known_settings
from cghdesk.workflow.cases import genome_of
from cghdesk.workflow.review.edits import Measure, findings_of, replaced_calls

_LEAST_RUN_MARKERS = 20
_MOST_HETEROZYGOUS = 0.05
_LEAST_PROBES_FOR_CORE = 5  # three are left, which make a call by themselves


def _call_measurer(sample: Sample, result: Result, abnormal: Sequence[Region]) -> CallMeasurer:
    positions = result.positions
    summary = result.summary
    is_abnormal = np.zeros(len(positions), bool)
    for region in abnormal:
        is_abnormal[positions.within(region)] = True
    rules = Settings.of(known_settings(sample.settings)).calling
    return CallMeasurer(
        positions=positions,
        values=result.final if summary.has_ratios else np.zeros(len(positions)),
        zones=summary.zones,
        called=is_abnormal,
        noise=summary.noise,
        rules=rules,
        genome=genome_of(sample),
        solution=summary.solution,
    )


def level_reader(sample: Sample, result: Result) -> ReadLevel:
    call_measurer = _call_measurer(sample, result, ())
    positions = result.positions

    def read_level(region: Region, left_out: Sequence[Region]) -> RegionLevel | None:
        return call_measurer.level_of(positions.within(region), [positions.within(part) for part in left_out])

    return read_level


def measurer(sample: Sample, result: Result, abnormal: Sequence[Region]) -> Measure:
    """`abnormal` regions are left out of the background that a call is compared with."""
    positions = result.positions
    call_measurer = _call_measurer(sample, result, abnormal)
    summary = _with_disomies(result.summary, sample.descent)
    computed = (*summary.calls, *summary.possible)

    def measure(region: Region, direction: Direction | None, replaces: Sequence[Region] = ()) -> Call:
        rows = positions.within(region)
        # Probes may overlap. One that starts inside a call but ends beyond it is not the call's.
        inside = np.flatnonzero(positions.end[rows] <= region.end)
        if len(inside) == 0:
            return Call.without_probes(region, direction or Direction.LOSS)
        rows = slice(rows.start, rows.start + int(inside[-1]) + 1)
        if direction is Direction.NEUTRAL or (direction is None and _is_copy_neutral(call_measurer, result, rows)):
            call = call_measurer.measure(rows, Direction.NEUTRAL)
            like = [other for other in computed if other.is_neutral and other.overlap(call)]
            return _with_state_of(call, max(like, key=call.overlap)) if like else call
        islands = [positions.within(call) for call in _islands(computed, region, direction, replaces)]
        call = call_measurer.measure(rows, direction, islands)
        noise = SURE_Z * call_measurer.sd(np.arange(rows.start, rows.stop))
        around = [other for other in computed if _lies_within(region, other) and not other.is_neutral]
        if around:
            surrounding = call_measurer.level_within(min(around, key=_size), rows)
            # Probes at the level of the change around them are simply a part of it.
            if abs(call.log2 - surrounding) >= noise:
                call = call_measurer.measure(rows, direction, islands, surrounding)
        same = [other for other in computed if other.reason and _is_redrawn(other, call, noise)]
        return _with_state_of(call, min(same, key=_size)) if same else call

    return measure


def _with_disomies(summary: Summary, descent: Descent) -> Summary:
    """A disomy takes the place of the runs within it."""
    if not descent.disomies:
        return summary
    sure = [call for call in descent.disomies if call.reason is Reason.PARENTS]
    others = [
        call for call in summary.calls if not (call.is_run and any(2 * call.overlap(each) > call.size for each in sure))
    ]
    possible = (*summary.possible, *(call for call in descent.disomies if call not in sure))
    return replace(summary, calls=(*others, *sure), possible=possible)


def _is_copy_neutral(measurer: CallMeasurer, result: Result, rows: slice) -> bool:
    """Whether markers that the analyst has drawn a call on are homozygous, and nearer two copies than one or three."""
    if not result.summary.has_ratios:
        return True
    level = measurer.level_of(rows)
    if result.genotype is None or level is None or level.zone.normal_copies != 2:
        return False
    called = result.genotype[rows][result.genotype[rows] != Genotype.NO_CALL]
    is_homozygous = len(called) >= _LEAST_RUN_MARKERS and np.mean(called == Genotype.AB) <= _MOST_HETEROZYGOUS
    return bool(is_homozygous and abs(level.zone.change_at(level.log2)) < 1 / 2)


def _islands(
    computed: Sequence[Call], region: Region, direction: Direction | None, replaces: Sequence[Region]
) -> list[Call]:
    """The computed calls whose probes are left out of the level of a call that is drawn around them."""
    # The calls of version 0.1.0 have no reason, and were measured with all their probes.
    enclosed = [call for call in computed if call.reason and region.encloses(call) and not call.is_neutral]
    if replaced := replaced_calls(computed, replaces, direction):
        return [call for call in enclosed if call not in replaced]
    # Where they are much of it, they are what it was drawn for.
    return enclosed if sum(map(_size, enclosed)) < NESTED_SHARE * region.size else []


def _size(call: Call) -> int:
    return call.size


def _is_redrawn(computed: Call, drawn: Call, noise: float) -> bool:
    """Whether a drawn call lies mostly in a computed one, and at its level."""
    same_kind = computed.direction is drawn.direction and computed.normal_copies == drawn.normal_copies
    return same_kind and 2 * computed.overlap(drawn) >= drawn.size and abs(computed.log2 - drawn.log2) < noise


def _with_state_of(drawn: Call, computed: Call) -> Call:
    """Moving an edge must not change the copies or the share of cells, while the level stays."""
    return replace(
        drawn,
        type=computed.type,
        copy_number=computed.copy_number,
        mosaic_fraction=computed.mosaic_fraction,
        tumour_share=computed.tumour_share,
        minor_copies=computed.minor_copies,
        major_share=computed.major_share,
        disomy=computed.disomy,
    )


def _lies_within(inner: Region, outer: Region) -> bool:
    """As a change of its own. With more of the outer one, it would be that change with other edges."""
    return outer.contains(inner) and inner.size < NESTED_SHARE * outer.size


def with_findings(sample: Sample, result: Result) -> Sample:
    """The sample with its edits applied to this result."""
    abnormal = [*result.summary.calls, *(edit for edit in sample.edits if edit.drawn)]
    findings = findings_of(
        _with_disomies(result.summary, sample.descent), sample.edits, measurer(sample, result, abnormal)
    )
    earlier = [finding for finding in sample.findings if finding.precedent]
    completed = (
        replace(
            each,
            call=_with_origin(each.call, sample.descent),
            core=_core_of(each.call, result),
            precedent=kept_precedent(each.call, earlier),
        )
        for each in findings
    )
    return replace(sample, findings=tuple(completed))


def _with_origin(call: Call, descent: Descent) -> Call:
    """It outlasts a move of the edges."""
    same = (each for each in descent.origins if each.direction is call.direction and is_same_change(each, call))
    return next((replace(call, parent_of_origin=each.parent_of_origin) for each in same), call)


def _core_of(call: Call, result: Result) -> Region | None:
    rows = result.positions.within(call)
    if rows.stop - rows.start < _LEAST_PROBES_FOR_CORE:
        return None
    return result.positions.span(slice(rows.start + 1, rows.stop - 1))
