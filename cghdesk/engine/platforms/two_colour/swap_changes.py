"""The changes that one array of a dye swap shows clearly, by the default caller's test for levels.

Nothing is known here of the sexes, so X and Y count as changed wherever they differ from the reference's.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import numpy as np

from cghdesk.engine.calling.constants import MOSAIC_MARGIN, PART_COPY, WHOLE_COPY
from cghdesk.engine.calling.levels import LevelTest, count_free_edges
from cghdesk.engine.calling.pieces import Piece
from cghdesk.engine.calling.rules import Rules
from cghdesk.engine.calling.segments import Segment, Segments
from cghdesk.engine.calling.sums import Stretch, Sums
from cghdesk.engine.copy_number.complements import X_SD, Y_SD, absent_y_sd
from cghdesk.engine.copy_number.response import LEAST_CHANGES, cross_hybridization, ideal_log2
from cghdesk.engine.copy_number.zones import ZoneModel
from cghdesk.engine.platforms.two_colour.swap_arrays import SwapArray
from cghdesk.engine.pseudoautosomal import fixed_edges
from cghdesk.engine.robust import autosomal_mask, weighted_median
from cghdesk.genome.build import Genome
from cghdesk.model.calls import Zone
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Positions

POOR_RESPONSE = 0.6  # a trisomy reads +0.35, as on a poor BAC array or with amplified DNA
_WHOLE_COPY_LEVEL = float(ideal_log2(2 + WHOLE_COPY, 2, cross_hybridization(POOR_RESPONSE)))
_SAME_LEVEL = _WHOLE_COPY_LEVEL / 2  # log2: nearer than this, two segments hold the same number of copies

_PLAIN_MARGIN = 2 * MOSAIC_MARGIN  # in z: as in the caller, what passes by so much needs no cautious test

# Two women's Y is background alone, which differs between the dyes. Only so much more shows that a Y is there.
_LEAST_Y_BY_BRIGHTNESS = float(np.log2(1 + PART_COPY))
_LEAST_Y_BY_RATIO = 1.0  # log2: one channel twice as bright as the other
_QUIET_Y = 2.0  # times the array's variance, which one copy in each channel gives. Background alone gives more.
_ABSENT_Y_SD = float(absent_y_sd(1.0))  # read by brightness, as log2(1 + copies)

Rows = tuple[slice, ...]


@dataclass(frozen=True)
class SwapChange:
    rows: slice  # its extent
    own: Rows  # those of its rows that give its level
    base: Rows  # those that it departs from
    is_long: bool

    def height(self, sums: Sums) -> float:
        return stretch_of(sums, self.own).level - stretch_of(sums, self.base).level


def stretch_of(sums: Sums, parts: Rows) -> Stretch:
    return reduce(Stretch.plus, (sums.between(rows.start, rows.stop) for rows in parts))


def baseline_rows(segments: Segments) -> Rows:
    """The autosomal segments at the median level."""
    positions = segments.sums.positions
    autosomal = autosomal_mask(positions)
    return _bulk([(rows, own) for rows, own in segments.within(slice(0, len(positions))) if autosomal[rows.start]])


def _bulk(segments: list[Segment]) -> Rows:
    """Those that lie at about the median level."""
    levels = np.array([own.level for _, own in segments])
    median = weighted_median(levels, np.array([own.reach for _, own in segments]))
    return tuple(rows for rows, own in segments if abs(own.level - median) < _SAME_LEVEL)


def is_crowded(array: SwapArray, baseline: Rows, genome: Genome | None) -> bool:
    """Whether several autosomes have plain long changes, as in a tumour. The cautious noise takes those for waves."""
    positions = array.segments.sums.positions
    autosomal = autosomal_mask(positions)
    chromosomes = {
        candidate.model.zone.chrom
        for candidate in _candidates(array, baseline, genome)
        if candidate.change.is_long
        and autosomal[candidate.change.rows.start]
        and candidate.height >= _SAME_LEVEL
        and candidate.margin(array.segments) >= _PLAIN_MARGIN
    }
    return len(chromosomes) >= LEAST_CHANGES


def clear_changes(array: SwapArray, baseline: Rows, genome: Genome | None) -> list[SwapChange]:
    """Those that the default caller would call, were the array's response poor."""
    return [each.change for each in _candidates(array, baseline, genome) if each.is_clear(array.segments)]


@dataclass(frozen=True)
class _Candidate:
    change: SwapChange
    piece: Piece
    base: float  # the level that it departs from
    model: ZoneModel
    free_edges: int

    @property
    def height(self) -> float:
        return abs(self.piece.own.level - self.base)

    def margin(self, segments: Segments) -> float:
        return LevelTest(self.piece, self.base, self.model, segments, self.free_edges).margin(Rules.false_calls)

    def is_clear(self, segments: Segments) -> bool:
        is_whole_copy = self.height >= _WHOLE_COPY_LEVEL
        if is_whole_copy and self.margin(segments) >= _PLAIN_MARGIN:
            return True
        needed = 0 if is_whole_copy and self.piece.own.probes >= Rules.min_probes else MOSAIC_MARGIN
        return self.margin(segments.cautious) >= needed


def _candidates(array: SwapArray, baseline: Rows, genome: Genome | None) -> Iterator[_Candidate]:
    """Each chromosome or zone as a whole, and each of its segments, where they are high enough for a call."""
    sums = array.segments.sums
    zero = stretch_of(sums, baseline).level
    for first, stop in pairwise(fixed_edges(sums.positions, genome).tolist()):
        model = _zone_model(array, slice(first, stop))
        segments = array.segments.within(model.rows)
        bulk = _bulk(segments)
        islands = tuple(Piece(rows, own) for rows, own in segments if rows not in bulk)
        whole = Piece(model.rows, stretch_of(sums, bulk), islands)
        found = [_candidate(sums.positions, whole, bulk, baseline, zero, model)]
        base_rows = baseline
        base = zero
        if model.zone.chrom == X:
            # Against the other sex, a change on X can lie at zero.
            base_rows = bulk
            base = whole.own.level
            model = replace(model, sd=0)
        if len(segments) > 1:
            for rows, own in segments:
                found.append(_candidate(sums.positions, Piece(rows, own), (rows,), base_rows, base, model))
        yield from (each for each in found if each.piece.own.probes > 1 and each.height >= _floor(each, array))


def _zone_model(array: SwapArray, rows: slice) -> ZoneModel:
    """A sex chromosome of one copy or none is dimmer than the probes that were normalized, and its level less sure."""
    chrom = array.segments.sums.positions.chrom_of(rows.start)
    sds = {Y: _ABSENT_Y_SD} if array.reference_has_y is False else {X: X_SD, Y: Y_SD}
    return ZoneModel(Zone(chrom, 0, 0), rows, sd=sds.get(chrom, 0))


def _candidate(
    positions: Positions, piece: Piece, own: Rows, base_rows: Rows, base: float, model: ZoneModel
) -> _Candidate:
    chromosome = positions.on(model.zone.chrom)
    is_whole = piece.rows == model.rows and 2 * piece.own.probes > chromosome.stop - chromosome.start
    is_long = is_whole or positions.span(piece.rows).size >= Rules.broad_size_mb * 1e6
    free_edges = count_free_edges(piece.rows, chromosome, is_whole=is_whole, is_long=is_long)
    return _Candidate(SwapChange(piece.rows, own, base_rows, is_long), piece, base, model, free_edges)


def _floor(candidate: _Candidate, array: SwapArray) -> float:
    """The least height of a change there."""
    chrom = candidate.model.zone.chrom
    own = candidate.piece.own
    if chrom == Y and array.reference_has_y is False:
        return _LEAST_Y_BY_BRIGHTNESS
    if chrom == Y and array.reference_has_y is None:
        is_quiet = own.weighted_noise <= _QUIET_Y * own.weight
        return _WHOLE_COPY_LEVEL if is_quiet else _LEAST_Y_BY_RATIO
    if own.probes < Rules.min_probes:
        # A pair is called only as a whole copy, and is too unsure to be given the benefit of a poor response.
        return abs(float(np.log2(1 + np.sign(own.level - candidate.base) * WHOLE_COPY / 2)))
    # Over a whole chromosome of usual GC content, the waves cancel.
    gc_wave = 0 if candidate.free_edges == 0 and own.weighted_gc <= 0 else array.gc_waves.get(chrom, 0)
    return max(POOR_RESPONSE * (Rules.broad_level if candidate.change.is_long else Rules.t2), gc_wave)
