"""Turns a run of probes into a call with all its figures. The analyst's own calls are measured here too."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cghdesk.engine.calling.base import USUAL_MOSAIC_LIMIT, Caller, Change, restores, whole_copies
from cghdesk.engine.calling.constants import WHOLE_SHARE
from cghdesk.engine.calling.states import (
    MOSAIC_PROBES,
    NEARLY_ALL_CELLS,
    Reading,
    mosaic_fraction,
    restored_fraction,
    type_and_copies,
)
from cghdesk.engine.calling.sums import backbone_spacing, probe_weights
from cghdesk.engine.calling.tumour_calls import follows_from_ploidy, in_tumour_cells
from cghdesk.engine.robust import autosomal_mask, weighted_median
from cghdesk.engine.spacing import spacing_of
from cghdesk.genome.build import Genome
from cghdesk.model.calls import Call, CallType, Direction, Reason, Zone
from cghdesk.model.chromosomes import Y
from cghdesk.model.families import RegionLevel
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.model.purity import Solution
from cghdesk.model.results import Noise
from cghdesk.quantiles import mad_sd

_HIGH_Z = 8.0
_MEDIUM_Z = 5.0
_CLIP_SDS = 4
_LEAST_BACKGROUND_PROBES = 5
_LONG_RUN = 200  # markers
_LEAST_SPAN = 0.3  # of a chromosome, to be called whole: a targeted array may hold one small region of it


def p_snr(inside: Floats, background: Floats) -> float | None:
    """The posterior signal-to-noise ratio of Hu et al. 2007."""
    if len(background) < 2:
        return None
    noise = max(inside.std(ddof=1) if len(inside) > 1 else 0, background.std(ddof=1))
    return float(abs(inside.mean() - background.mean()) / noise) if noise > 1e-6 else None


def _outside(rows: slice, islands: Sequence[slice]) -> Mask:
    """Which of the rows lie in no island."""
    is_outside = np.ones(rows.stop - rows.start, bool)
    for island in islands:
        is_outside[max(island.start - rows.start, 0) : max(island.stop - rows.start, 0)] = False
    return is_outside


@dataclass(frozen=True, eq=False, kw_only=True)
class CallMeasurer:
    positions: Positions
    values: Floats
    zones: tuple[Zone, ...]
    called: Mask
    noise: Noise
    rules: Caller
    genome: Genome | None
    solution: Solution | None = None  # of a tumour
    counted_y: float = 0  # the copies of Y in a cell, on average, where a person's alleles have counted them

    def measure_changes(self, changes: Sequence[Change]) -> tuple[Call, ...]:
        return tuple(call for call in map(self._measure_change, changes) if not self._shows_no_change(call))

    def _measure_change(self, change: Change) -> Call:
        measurer = self
        if change.reason.is_doubt and not self.rules.mosaic_below:
            # What is too low to be called must not become a change of every cell by being accepted.
            measurer = replace(self, rules=replace(self.rules, mosaic_below=USUAL_MOSAIC_LIMIT))
        call = measurer.measure(change.rows, change.direction, change.islands, change.surrounding)
        if change.reason is Reason.MIXTURE:
            # A mixture is never of every cell.
            zone = self.main_zone(change.rows)[0]
            call = replace(call, mosaic_fraction=min(abs(zone.change_at(call.log2)), NEARLY_ALL_CELLS))
        elif call.chrom == Y and call.whole_chromosome and call.copy_number == 0 and not call.is_mosaic:
            # Elsewhere a loss in nine tenths of the cells counts as complete. But cells with Y bring a risk of tumour.
            call = replace(call, mosaic_fraction=1 - self.counted_y) if self.counted_y else call
        return replace(call, reason=change.reason)

    def level_of(self, rows: slice, islands: Sequence[slice] = ()) -> RegionLevel | None:
        """In the zone that holds most of the rows, without the islands. None where they leave no row."""
        if not _outside(rows, islands).any():
            return None
        zone, main = self.main_zone(rows)
        own = self._without(main, islands)
        log2 = _level(self.values[own].astype(np.float64), probe_weights(self.positions)[own])
        return RegionLevel(probes=len(own), log2=log2, sd=self.sd(own), zone=zone)

    def level_within(self, parent: Call, rows: slice) -> float:
        """The level that rows inside a call would have without a change of their own."""
        zone = self.main_zone(rows)[0]
        parents_zone = self.main_zone(self.positions.within(parent))[0]
        return zone.level_of(zone.copies_at(zone.expected_log2) + parents_zone.change_at(parent.log2))

    def measure(
        self, rows: slice, direction: Direction | None, islands: Sequence[slice] = (), surrounding: float | None = None
    ) -> Call:
        """Without a direction, that of the probes is taken. `surrounding` is the level of a change around the rows."""
        positions = self.positions
        span = positions.span(rows)
        zone, main = self.main_zone(rows)
        own = self._without(main, islands)
        values = self.values[own].astype(np.float64)
        log2 = _level(values, probe_weights(positions)[own])
        sd = self.sd(own)

        expected = zone.expected_log2
        normal = zone.normal_copies
        whole = self._is_whole(rows, zone, main)
        around = 0.0 if surrounding is None else zone.change_at(surrounding)
        to_normal = restores(zone.change_at(log2), around) and direction is not _direction(around)
        reading = Reading(
            zone=zone, log2=log2, sd=sd, probes=len(own), size=span.size, whole_chromosome=whole, around=around
        )
        is_neutral = direction is Direction.NEUTRAL
        if is_neutral:
            normal = self.solution.unchanged_copies(normal) if self.solution and normal else normal
            kind, copies, fraction = CallType.LOH, normal, None
        elif surrounding is not None and to_normal:
            expected = surrounding
            kind = CallType.GAIN if log2 > expected else CallType.LOSS
            copies = normal
            normal = None if normal is None else normal + whole_copies(around)
            fraction = restored_fraction(reading, self.rules)
        else:
            kind, copies = type_and_copies(reading, direction or _direction(log2 - expected), self.rules)
            fraction = mosaic_fraction(reading, copies, self.rules)

        chromosome = positions.on(span.chrom)
        z = abs(log2 - expected) / sd
        previous_end = int(positions.end[rows.start - 1]) if rows.start > chromosome.start else 0
        next_start = int(positions.start[rows.stop]) if rows.stop < chromosome.stop else self._length(span.chrom)
        call = Call(
            span.chrom,
            span.start,
            span.end,
            type=kind,
            probes=rows.stop - rows.start,
            log2=log2,
            expected_log2=expected,
            p_snr=p_snr(values - expected, self._background(zone, main).astype(np.float64)),
            z=z,
            confidence=_confidence(z, len(own)),
            copy_number=copies,
            normal_copies=normal,
            mosaic_fraction=fraction,
            outer_start=min(previous_end, span.start),
            outer_end=max(next_start, span.end),
            whole_chromosome=whole,
            to_normal=to_normal and not is_neutral,
        )
        if is_neutral:
            return replace(call, minor_copies=0, confidence="high" if len(own) >= _LONG_RUN else "medium")
        return in_tumour_cells(call, reading, self.solution, self.rules) if self.solution else call

    def _shows_no_change(self, call: Call) -> bool:
        if self.solution is None or call.to_normal:
            return False
        zone = self.main_zone(self.positions.within(call))[0]
        return follows_from_ploidy(zone.copies_at(call.log2), zone.normal_copies, self.solution)

    def _length(self, chrom: str) -> int:
        return self.genome.lengths.get(chrom, 0) if self.genome else 0

    def _reach(self, rows: slice | Integers) -> float:
        return float(spacing_of(self.positions).stretch[rows].sum())

    def main_zone(self, rows: slice) -> tuple[Zone, slice]:
        """The zone that holds most of the rows' bases, and those rows."""
        chrom = self.positions.chrom_of(rows.start)
        parts = ((zone, self.positions.within(zone)) for zone in self.zones if zone.chrom == chrom)
        shared = ((zone, slice(max(part.start, rows.start), min(part.stop, rows.stop))) for zone, part in parts)
        return max(shared, key=lambda pair: self._reach(pair[1]))

    @staticmethod
    def _without(rows: slice, islands: Sequence[slice]) -> Integers:
        own = np.arange(rows.start, rows.stop)
        kept = _outside(rows, islands)
        return own[kept] if kept.any() else own

    def sd(self, rows: Integers) -> float:
        """Of the rows' mean: the white noise falls with their number, and the rest with their bases."""
        reach = max(self._reach(rows) / backbone_spacing(self.positions), 1)
        white = self.noise.probe_sd**2
        return float(np.sqrt(max(self.noise.at(reach) ** 2 - white / reach, 0) + white / len(rows)))

    def _is_whole(self, rows: slice, zone: Zone, main: slice) -> bool:
        chromosome = self.positions.on(zone.chrom)
        fills_zone = main == self.positions.within(zone)
        covers = rows == chromosome or (fills_zone and self._reach(rows) >= WHOLE_SHARE * self._reach(chromosome))
        spans = self.positions.span(rows).size >= _LEAST_SPAN * self._length(zone.chrom)
        return covers and spans and rows.stop - rows.start >= MOSAIC_PROBES

    def _background(self, zone: Zone, rows: slice) -> Floats:
        """The uncalled rest of the chromosome, or the uncalled autosomes where next to none is left."""
        around = self.positions.within(zone)
        free = ~self.called[around]
        free[rows.start - around.start : rows.stop - around.start] = False
        if free.sum() >= _LEAST_BACKGROUND_PROBES:
            return self.values[around][free] - zone.expected_log2
        free = autosomal_mask(self.positions) & ~self.called
        free[rows] = False
        return self.values[free]


def _direction(change: float) -> Direction:
    return Direction.GAIN if change > 0 else Direction.LOSS


def _level(values: Floats, weights: Floats) -> float:
    """The weighted mean, after clipping at four robust SDs from the median."""
    median = weighted_median(values, weights) if np.ptp(weights) > 0 else np.median(values)
    limit = _CLIP_SDS * mad_sd(values)
    return float(np.average(np.clip(values, median - limit, median + limit), weights=weights))


def _confidence(z: float, probes: int) -> Literal["high", "medium", "low"]:
    if z >= _HIGH_Z and probes > 2:
        return "high"
    return "medium" if z >= _MEDIUM_Z else "low"
