"""Joins a zone's segments into pieces of one state, each with the islands that interrupt it.

A trisomy with a deletion inside is one piece with one island, and so is a mosaic that a common variant has cut in two.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cghdesk.engine.calling.breakpoints import is_step
from cghdesk.engine.calling.constants import NESTED_SHARE, SAME_STATE, WHOLE_COPY, WHOLE_SHARE
from cghdesk.engine.calling.inner_levels import departing_runs
from cghdesk.engine.calling.noise_model import NoiseModel
from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.calling.sums import Stretch
from cghdesk.engine.copy_number.zones import ZoneModel

_MOST_ISLANDS = 8  # in a row, so that the work stays linear
_DIRECTION_Z = 3


@dataclass(frozen=True)
class Piece:
    rows: slice
    own: Stretch  # without its islands
    islands: tuple["Piece", ...] = ()

    @property
    def probes(self) -> int:
        return self.rows.stop - self.rows.start

    def joined(self, right: "Piece", between: Sequence["Piece"] = ()) -> "Piece":
        islands = (*self.islands, *between, *right.islands)
        return Piece(slice(self.rows.start, right.rows.stop), self.own.plus(right.own), islands)


def are_alike(one: float, other: float) -> bool:
    """Whether two departures from normal go the same way, and about as far."""
    return one * other >= SAME_STATE * max(one**2, other**2)


@dataclass(frozen=True, kw_only=True)
class Joiner:
    segments: Segments
    model: ZoneModel
    risk: float  # of a false call
    gc_wave: float  # the height that GC waves may reach, where they were not corrected
    broad_size: float  # in bp: a shorter change that returns to normal is two changes
    least_probes: int  # fewer are no return to normal
    amplified: float  # the copies gained from which all levels are one state
    emptied: float  # and likewise the copies lost, as a negative number

    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        for rows, stretch in self.segments.within(self.model.rows):
            pieces.append(Piece(rows, stretch))
            while (first := self._last_resumes(pieces)) is not None:
                left, *between, right = pieces[first:]
                pieces[first:] = [left.joined(right, between)]
        return [self._with_inner_levels(piece) for piece in self._whole(pieces)]

    def _last_resumes(self, pieces: list[Piece]) -> int | None:
        """The earlier piece whose state the last one takes up again."""
        right = pieces[-1]
        for first in range(len(pieces) - 2, max(len(pieces) - 3 - _MOST_ISLANDS, -1), -1):
            left = pieces[first]
            if self._bridges(left, pieces[first + 1 : -1], right) and self._same_state(left, right):
                return first
        return None

    def _change(self, piece: Piece) -> float:
        return self.model.zone.change_at(piece.own.level)

    def _same_state(self, left: Piece, right: Piece) -> bool:
        changes = (self._change(left), self._change(right))
        if min(changes) >= self.amplified or max(changes) <= self.emptied:
            return True
        # Copies tell gains apart best, and log2 ratios losses.
        heights = [piece.own.level - self.model.zone.expected_log2 for piece in (left, right)]
        if are_alike(*changes) and are_alike(*heights) and abs(changes[0] - changes[1]) < WHOLE_COPY * self.model.step:
            return True
        nearer_each_other = abs(heights[0] - heights[1]) < min(map(abs, heights))
        if nearer_each_other and self._is_change(left.own) and self._is_change(right.own):
            # Each is nearer the other than normal. An uneven response can give a part of a copy, but no whole one.
            one, other = (change / self.model.step for change in changes)
            differ_by_a_copy = abs(one - other) >= WHOLE_COPY and round(one) != round(other)
            noise = self.segments.noise if differ_by_a_copy else self.segments.cautious_noise
            return not self._is_sure_step(left.own, right.own, noise)
        # Neighbours are parted by a breakpoint that has already stood its test.
        return left.rows.stop < right.rows.start and not is_step(left.own, right.own, self.segments.noise)

    def _bridges(self, left: Piece, between: list[Piece], right: Piece) -> bool:
        """Whether one change can go on across the pieces between two flanks.

        What departs further the same way holds the change too. Anything else is an interruption.
        """
        change = self._change(max(left, right, key=self._reach))
        flanks = (self._reach(left), self._reach(right))
        if sum(map(self._reach, between)) > 2 * NESTED_SHARE * sum(flanks):
            return False
        is_change = self._is_change(left.own.plus(right.own))
        interruptions = [piece for piece in between if not (is_change and self._change(piece) * change > change**2)]
        if not interruptions:
            return True
        if sum(map(self._reach, interruptions)) > min(*flanks, NESTED_SHARE * sum(flanks)):
            return False
        is_broad = self.segments.sums.positions.span(slice(left.rows.start, right.rows.stop)).size >= self.broad_size
        return is_broad or sum(piece.probes for piece in interruptions) < self.least_probes

    def _is_change(self, stretch: Stretch) -> bool:
        """Noise has a direction too."""
        return abs(stretch.level - self.model.zone.expected_log2) > _DIRECTION_Z * self.segments.noise.sd(stretch)

    def _reach(self, piece: Piece) -> float:
        return self.segments.sums.between(piece.rows.start, piece.rows.stop).reach

    def _whole(self, pieces: list[Piece]) -> list[Piece]:
        """A piece that covers nearly all the zone takes in its ends as islands.

        But a chromosome is not gone while an end of it is there, as is SRY in an XX male.
        """
        main = max(pieces, key=self._reach)
        if self._reach(main) < WHOLE_SHARE * sum(map(self._reach, pieces)):
            return pieces
        ends = [piece for piece in pieces if piece is not main]
        change = self._change(main)
        probes_left = sum(end.probes for end in ends if self._change(end) > change / 2)
        if change <= self.emptied and probes_left >= self.least_probes:
            return pieces
        islands = [*ends, *main.islands]
        return [Piece(self.model.rows, main.own, tuple(sorted(islands, key=lambda piece: piece.rows.start)))]

    def _with_inner_levels(self, piece: Piece) -> Piece:
        """A long stretch that surely lies a part of a copy from the rest of its piece becomes an island."""
        own_segments = [
            (rows, stretch)
            for rows, stretch in self.segments.within(piece.rows)
            if not any(island.rows.start <= rows.start < island.rows.stop for island in piece.islands)
        ]
        for rows, stretch in departing_runs(own_segments, self.model.zone):
            rest = piece.own.less(stretch)
            is_broad = self.segments.sums.positions.span(rows).size >= self.broad_size
            if is_broad and self._is_sure_step(stretch, rest, self.segments.cautious_noise):
                islands = sorted((*piece.islands, Piece(rows, stretch)), key=lambda island: island.rows.start)
                piece = Piece(piece.rows, rest, tuple(islands))
        return piece

    def _is_sure_step(self, one: Stretch, other: Stretch, noise: NoiseModel) -> bool:
        """To cut a change in two takes as much evidence as to call one."""
        may_be_gc = abs(one.level - other.level) < 2 * self.gc_wave
        return not may_be_gc and is_step(one, other, noise, self.risk)
