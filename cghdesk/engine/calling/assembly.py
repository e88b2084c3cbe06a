"""From a caller's decision to the sample's calls: X and Y are made whole, and every call is measured."""

from dataclasses import replace

import numpy as np

from cghdesk.engine.calling.base import Change, Segmented
from cghdesk.engine.calling.measuring import Ruler
from cghdesk.model.calls import Call, CallType, Candidate, Direction, Zone
from cghdesk.model.chromosomes import X, Y, is_autosome
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Design, Integers, Mask
from cghdesk.model.results import Pairing

_CANDIDATE_SDS, _CANDIDATE_LEVEL, _MOST_CANDIDATES = 6.0, 0.6, 500
_SAME_LEVEL = 0.3  # log2, across a pseudo-autosomal edge
_TELLING_PROBES = 5


def _zone_of(sample: Segmented, change: Change) -> Zone:
    return next(zone for zone in sample.zones if change.first < sample.positions.within(zone).stop)


def _fills_zone(sample: Segmented, change: Change) -> bool:
    rows = sample.positions.within(_zone_of(sample, change))
    return change.probes >= 0.9 * (rows.stop - rows.start)


def _on_sex_chromosomes(sample: Segmented, changes: list[Change]) -> list[Change]:
    """Segments end at pseudo-autosomal edges. A change does not."""
    positions = sample.positions

    def is_main(change: Change) -> bool:
        rows = positions.on(positions.chrom_of(change.first))
        return change.probes * 2 > rows.stop - rows.start and _fills_zone(sample, change)

    wholes = [change for change in changes if is_main(change)]
    joined: list[Change] = []
    for change in changes:
        rows = positions.on(positions.chrom_of(change.first))
        if change in wholes:
            ends = np.r_[sample.deviation[rows.start : change.first], sample.deviation[change.last : rows.stop]]
            follows = len(ends) < _TELLING_PROBES or np.median(ends) * change.level > 0
            joined.append(replace(change, first=rows.start, last=rows.stop) if follows else change)
        elif _fills_zone(sample, change) and any(whole.level * change.level > 0 for whole in wholes):
            continue  # an extra or missing X or Y brings its pseudo-autosomal regions with it
        elif (
            joined
            and (before := joined[-1]).last == change.first > rows.start
            and _zone_of(sample, before) != _zone_of(sample, change)
            and _zone_of(sample, before).normal_copies == _zone_of(sample, change).normal_copies
            and abs(before.level - change.level) < _SAME_LEVEL
        ):
            joined[-1] = replace(before, last=change.last)
        else:
            joined.append(change)
    return joined


def whole_changes(sample: Segmented, changes: list[Change]) -> list[Change]:
    ordered = sorted(changes, key=lambda change: (change.first, -change.last))
    autosomal = [change for change in ordered if is_autosome(sample.positions.chrom_of(change.first))]
    return autosomal + _on_sex_chromosomes(sample, ordered[len(autosomal) :])


def measured(ruler: Ruler, changes: list[Change]) -> list[Call]:
    return [ruler.measure(slice(change.first, change.last), change.level > 0) for change in changes]


def with_y_counted(calls: list[Call], ruler: Ruler, design: Design, pairing: Pairing) -> tuple[list[Call], list[Flag]]:
    """A female reference has no Y to compare with, but a second Y shows as a third pseudo-autosomal copy."""
    if (pairing.sample, pairing.reference) != ("male", "female") or X not in ruler.positions.chromosomes:
        return calls, []
    pars = [zone for zone in ruler.zones if zone.chrom == X and zone.normal_copies == 2]
    rows = [ruler.positions.within(zone) for zone in pars]
    telling = [zone for zone, on in zip(pars, rows, strict=True) if on.stop - on.start >= _TELLING_PROBES]
    if not telling:
        detail = "Against a female reference and without pseudo-autosomal probes, a second Y would not show."
        return calls, [Flag(FlagKind.Y_NOT_COUNTED, detail)]
    gains = [
        call
        for call in calls
        if call.direction is Direction.GAIN and any(call.reciprocal_overlap(zone) > 0.8 for zone in pars)
    ]
    raised = all(np.median(ruler.values[ruler.positions.within(zone)]) > 0.2 for zone in telling)
    if not (gains and raised and gains[0].overlap(pars[0]) and ruler.genome and Y in ruler.genome.lengths):
        return calls, []
    on_y, length = design.on(Y), ruler.genome.lengths[Y]
    span = design.span(on_y) if on_y.stop > on_y.start else Zone(Y, 0, length)
    extra = replace(
        gains[0], chrom=Y, start=span.start, end=span.end, outer_start=0, outer_end=length, type=CallType.GAIN,
        copy_number=2, normal_copies=1, whole_chromosome=True,
    )  # fmt: skip
    detail = "The gain of Y is read from a gain of the pseudo-autosomal regions, whose probes and level it shows."
    return [*(call for call in calls if call not in gains), extra], [Flag(FlagKind.Y_INFERRED, detail)]


def candidates(sample: Segmented, called: Mask, design: Design, spot: Integers) -> tuple[Candidate, ...]:
    """The most extreme probes outside the calls."""
    size, least = np.where(called, 0, np.abs(sample.deviation)), np.full(len(called), np.inf)
    for zone, on, _ in sample.assessed():
        least[on] = max(_CANDIDATE_SDS * sample.sd * max(sample.noisier[zone], 1), _CANDIDATE_LEVEL)
    rows = np.flatnonzero(size > least)
    positions = sample.positions
    return tuple(
        Candidate(
            positions.chrom_of(row), int(positions.start[row]), int(positions.end[row]),
            design.name[spot[row]].decode(errors="replace"), float(sample.values[row]),
        )
        for row in np.sort(rows[np.argsort(-size[rows], kind="stable")[:_MOST_CANDIDATES]])
    )  # fmt: skip
