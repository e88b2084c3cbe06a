"""Turns a run of probes into a call with all its figures. The analyst's own calls are measured here too."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cghdesk.engine.calling.base import Caller, Change, restores, whole_copies
from cghdesk.engine.calling.constants import WHOLE_COPY, WHOLE_SHARE
from cghdesk.engine.calling.sums import backbone_spacing, probe_weights
from cghdesk.engine.robust import autosomal_mask, mad_sd, weighted_median
from cghdesk.engine.spacing import spacing_of
from cghdesk.genome.build import Genome
from cghdesk.model.calls import Call, CallType, Direction, Reason, Zone
from cghdesk.model.chromosomes import Y
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.model.results import Noise

_HIGH_Z = 8.0
_MEDIUM_Z = 5.0
_CLIP_SDS = 4
_LEAST_BACKGROUND_PROBES = 5
# A shorter change is low for many reasons beside mosaicism.
_MOSAIC_PROBES = 10
_MOSAIC_SIZE = 1_000_000
_LEAST_SPAN = 0.3  # of a chromosome, to be called whole: a targeted array may hold one small region of it
_NEARLY_ALL_CELLS = 0.9  # a Y that is left in more of the rest must not be written as lost in all
_LESS_SURE = 0.7  # of the mosaic limit, for a short change, and for a ratio that rests on the background
_OWN_CHANGE = 2.5  # times the change around it: two copies in the same cells would give 2


def p_snr(inside: Floats, background: Floats) -> float | None:
    """The posterior signal-to-noise ratio of Hu et al. 2007."""
    if len(background) < 2:
        return None
    noise = max(inside.std(ddof=1) if len(inside) > 1 else 0, background.std(ddof=1))
    return float(abs(inside.mean() - background.mean()) / noise) if noise > 1e-6 else None


@dataclass(frozen=True, eq=False, kw_only=True)
class CallMeasurer:
    positions: Positions
    values: Floats
    zones: tuple[Zone, ...]
    called: Mask
    noise: Noise
    rules: Caller
    genome: Genome | None

    def measure_change(self, change: Change) -> Call:
        call = self.measure(change.rows, change.direction, change.islands, change.surrounding)
        return replace(call, reason=change.reason)

    def level_within(self, parent: Call, rows: slice) -> float:
        """The level that rows inside a call would have without a change of their own."""
        zone = self._main_zone(rows)[0]
        parents_zone = self._main_zone(self.positions.within(parent))[0]
        return zone.level_of(zone.copies_at(zone.expected_log2) + parents_zone.change_at(parent.log2))

    def measure(
        self, rows: slice, direction: Direction | None, islands: Sequence[slice] = (), surrounding: float | None = None
    ) -> Call:
        """Without a direction, that of the probes is taken. `surrounding` is the level of a change around the rows."""
        positions = self.positions
        span = positions.span(rows)
        zone, main = self._main_zone(rows)
        own = self._without(main, islands)
        values = self.values[own].astype(np.float64)
        log2 = _level(values, probe_weights(positions)[own])
        sd = self._sd(own)

        expected = zone.expected_log2
        normal = zone.normal_copies
        whole = self._is_whole(rows, zone, main)
        around = 0.0 if surrounding is None else zone.change_at(surrounding)
        fraction = None
        reason = None
        if surrounding is not None and restores(zone.change_at(log2), around) and direction is not _direction(around):
            expected = surrounding
            reason = Reason.RESTORES
            copies = normal
            normal = None if normal is None else normal + whole_copies(around)
            kind = CallType.GAIN if log2 > expected else CallType.LOSS
        else:
            kind, copies = self._state(zone, log2, direction or _direction(log2 - expected), around)
            limit = self._mosaic_limit(zone, copies, around, whole, len(own), span.size)
            fraction = _mosaic_fraction(zone, copies, log2, sd, limit)

        chromosome = positions.on(span.chrom)
        z = abs(log2 - expected) / sd
        previous_end = int(positions.end[rows.start - 1]) if rows.start > chromosome.start else 0
        next_start = int(positions.start[rows.stop]) if rows.stop < chromosome.stop else self._length(span.chrom)
        return Call(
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
            reason=reason,
        )

    def _length(self, chrom: str) -> int:
        return self.genome.lengths.get(chrom, 0) if self.genome else 0

    def _reach(self, rows: slice | Integers) -> float:
        return float(spacing_of(self.positions).stretch[rows].sum())

    def _main_zone(self, rows: slice) -> tuple[Zone, slice]:
        """The zone that holds most of the rows' bases, and those rows."""
        chrom = self.positions.chrom_of(rows.start)
        parts = ((zone, self.positions.within(zone)) for zone in self.zones if zone.chrom == chrom)
        shared = ((zone, slice(max(part.start, rows.start), min(part.stop, rows.stop))) for zone, part in parts)
        return max(shared, key=lambda pair: self._reach(pair[1]))

    @staticmethod
    def _without(rows: slice, islands: Sequence[slice]) -> Integers:
        own = np.arange(rows.start, rows.stop)
        kept = np.ones(len(own), bool)
        for island in islands:
            kept[max(island.start - rows.start, 0) : max(island.stop - rows.start, 0)] = False
        return own[kept] if kept.any() else own

    def _sd(self, rows: Integers) -> float:
        """Of the rows' mean: the white noise falls with their number, and the rest with their bases."""
        reach = max(self._reach(rows) / backbone_spacing(self.positions), 1)
        white = self.noise.probe_sd**2
        return float(np.sqrt(max(self.noise.at(reach) ** 2 - white / reach, 0) + white / len(rows)))

    def _is_whole(self, rows: slice, zone: Zone, main: slice) -> bool:
        chromosome = self.positions.on(zone.chrom)
        fills_zone = main == self.positions.within(zone)
        covers = rows == chromosome or (fills_zone and self._reach(rows) >= WHOLE_SHARE * self._reach(chromosome))
        spans = self.positions.span(rows).size >= _LEAST_SPAN * self._length(zone.chrom)
        return covers and spans and rows.stop - rows.start >= _MOSAIC_PROBES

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

    def _state(self, zone: Zone, log2: float, direction: Direction, around: float) -> tuple[CallType, int | None]:
        """The type and the copies. `around` is what a change around it has gained or lost."""
        normal = zone.normal_copies
        mixture = zone.copies_at(log2)
        height = np.log2(max(mixture, 1e-3) / (2 if normal is None else max(normal, 1)))
        # What departs further than the change around it has at least one copy more, or fewer, in that change's cells.
        # But a whole copy within a low mosaic is in every cell, and a change of its own.
        change = zone.change_at(log2)
        is_own = abs(change) >= max(WHOLE_COPY, _OWN_CHANGE * abs(around))
        departed = whole_copies(around) if around and change / around > 1 and not is_own else 0
        if direction is Direction.GAIN:
            kind = CallType.AMPLIFICATION if height >= self.rules.amplification else CallType.GAIN
            return kind, None if normal is None else max(round(mixture), normal + max(departed, 0) + 1)
        if normal is None:
            return CallType.LOSS, None
        copies = 0 if height <= self.rules.homozygous_loss else max(normal + min(departed, 0) - 1, 0)
        return CallType.HOMOZYGOUS_LOSS if copies == 0 and normal == 2 else CallType.LOSS, copies

    def _mosaic_limit(
        self, zone: Zone, copies: int | None, around: float, whole: bool, probes: int, size: int
    ) -> float:
        """The share of cells below which a change is called mosaic. 0 where it never is."""
        limit = self.rules.mosaic_below / 100
        if copies is None or zone.normal_copies is None or not limit:
            return 0
        if abs(copies - zone.normal_copies) > 1:
            # Only within a mosaic can several copies in some cells be told from fewer in all.
            return _NEARLY_ALL_CELLS if 0 < abs(around) < limit and abs(copies - zone.normal_copies) == 2 else 0
        if copies == 0:
            return max(limit, _NEARLY_ALL_CELLS) if whole and zone.chrom == Y else limit * _LESS_SURE
        if whole or (probes >= _MOSAIC_PROBES and size >= _MOSAIC_SIZE):
            return limit
        return limit * _LESS_SURE if probes >= _MOSAIC_PROBES else 0


def _mosaic_fraction(zone: Zone, copies: int | None, log2: float, sd: float, limit: float) -> float | None:
    """The share of cells that have these copies, if it is two SDs under the limit."""
    if copies is None or zone.normal_copies is None or copies == zone.normal_copies:
        return None
    step = copies - zone.normal_copies
    fraction = zone.change_at(log2) / step
    highest = zone.change_at(log2 + 2 * sd * np.sign(step)) / step
    return float(fraction) if fraction > 0 and highest < limit else None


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
