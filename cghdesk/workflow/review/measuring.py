"""Measures the analyst's calls from their probes, as the engine measures its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cghdesk.engine.calling.constants import NESTED_SHARE
from cghdesk.engine.calling.measuring import CallMeasurer
from cghdesk.engine.settings import Settings
from cghdesk.model.calls import Call, Direction
from cghdesk.model.regions import Region
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.workflow.analysis.methods import known_settings
from cghdesk.workflow.cases import genome_of
from cghdesk.workflow.review.edits import Measure, findings_of


def measurer(sample: Sample, result: Result, abnormal: Sequence[Region]) -> Measure:
    """`abnormal` regions are left out of the background that a call is compared with."""
    positions = result.positions
    summary = result.summary
    is_abnormal = np.zeros(len(positions), bool)
    for region in abnormal:
        is_abnormal[positions.within(region)] = True
    rules = Settings.of(known_settings(sample.settings)).calling
    call_measurer = CallMeasurer(
        positions=positions,
        values=result.final,
        zones=summary.zones,
        called=is_abnormal,
        noise=summary.noise,
        rules=rules,
        genome=genome_of(sample),
    )

    computed = (*summary.calls, *summary.possible)

    def measure(region: Region, direction: Direction | None) -> Call:
        rows = positions.within(region)
        # Probes may overlap. One that starts inside a call but ends beyond it is not the call's.
        inside = np.flatnonzero(positions.end[rows] <= region.end)
        if len(inside) == 0:
            return Call.without_probes(region, direction or Direction.LOSS)
        rows = slice(rows.start, rows.start + int(inside[-1]) + 1)
        islands = [positions.within(call) for call in computed if call.reason and _lies_within(call, region)]
        around = [call for call in computed if _lies_within(region, call)]
        parent = min(around, key=lambda call: call.size, default=None)
        surrounding = None if parent is None else call_measurer.level_within(parent, rows)
        return call_measurer.measure(rows, direction, islands, surrounding)

    return measure


def _lies_within(inner: Region, outer: Region) -> bool:
    """As a change of its own. With more of the outer one, it would be that change with other edges."""
    return outer.contains(inner) and inner.size < NESTED_SHARE * outer.size


def with_findings(sample: Sample, result: Result) -> Sample:
    """The sample with its edits applied to this result."""
    abnormal = [*result.summary.calls, *(edit for edit in sample.edits if edit.drawn)]
    return replace(sample, findings=findings_of(result.summary, sample.edits, measurer(sample, result, abnormal)))
