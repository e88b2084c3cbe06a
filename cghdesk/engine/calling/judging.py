"""Decides for each piece whether it is a call, possible, or nothing, and records why."""

from dataclasses import dataclass

from cghdesk.engine.calling.base import Change, Segmented, restores, whole_copies
from cghdesk.engine.calling.constants import FAINT_MARGIN, MOSAIC_MARGIN, WHOLE_COPY
from cghdesk.engine.calling.extent import without_sparse_normal
from cghdesk.engine.calling.levels import LevelTest
from cghdesk.engine.calling.pieces import Piece
from cghdesk.engine.calling.rules import Rules
from cghdesk.engine.copy_number.zones import ZoneModel
from cghdesk.model.calls import Direction, Reason


@dataclass(frozen=True)
class Judge:
    rules: Rules
    sample: Segmented
    long_calls: int  # that the sample is taken to have

    def changes_of(self, pieces: list[tuple[ZoneModel, Piece]]) -> list[Change]:
        return [change for model, piece in pieces for change in self.changes(piece, model, model.surrounding)]

    def changes(self, piece: Piece, model: ZoneModel, surrounding: float | None) -> list[Change]:
        """The piece, if it is a finding, and those among its islands."""
        change = self._change(piece, model, surrounding)
        if change and (narrower := self._narrower(piece, model, change)):
            return narrower
        if change and not change.reason.is_doubt:
            surrounding = piece.own.level
        inner = [found for island in piece.islands for found in self.changes(island, model, surrounding)]
        return [change, *inner] if change else inner

    def _narrower(self, piece: Piece, model: ZoneModel, change: Change) -> list[Change]:
        """The change without its sparse normal probes, if it has any and what is left still stands."""
        if piece.islands or piece.rows == model.rows:
            return []
        base = model.zone.expected_log2 if change.surrounding is None else change.surrounding
        parts = without_sparse_normal(piece, base, self.sample.segments.sums)
        found = [self.changes(part, model, change.surrounding) for part in parts]
        return [narrower for changes in found for narrower in changes] if all(found) else []

    def _change(self, piece: Piece, model: ZoneModel, surrounding: float | None) -> Change | None:
        zone = model.zone
        base = zone.expected_log2 if surrounding is None else surrounding
        change = zone.change_at(piece.own.level)
        around = zone.change_at(base)
        if piece.own.probes < min(self.rules.min_probes, 2) or change == around:
            return None
        reason = self._reason(piece, model, base, change - around)
        if reason is None:
            return None
        direction = Direction.GAIN if change > 0 else Direction.LOSS
        # Within a change, a step back towards normal counts only where it is plain, and changes the copies.
        if restores(change, around):
            if reason.is_doubt:
                return None
            direction = Direction.GAIN if change > around else Direction.LOSS
            reason = Reason.RESTORES
        elif around and 0 < change / around < 1:
            if reason.is_doubt or whole_copies(change) == whole_copies(around):
                return None
        elif zone.normal_copies == 1 and not model.has_ratio and piece.rows != model.rows and change > -WHOLE_COPY:
            # Against a female, parts of Y differ in brightness in every man. Only one that is gone can be told.
            return None
        islands = tuple(island.rows for island in piece.islands)
        return Change(rows=piece.rows, direction=direction, reason=reason, islands=islands, surrounding=surrounding)

    def _reason(self, piece: Piece, model: ZoneModel, base: float, copies: float) -> Reason | None:
        """Why a piece that departs from `base` by so many copies is called or possible. None if it is not clear."""
        rules = self.rules
        on_chromosome = self.sample.positions.on(model.zone.chrom)
        is_whole = piece.rows == model.rows and 2 * piece.probes > on_chromosome.stop - on_chromosome.start
        is_long = is_whole or rules.is_long(self.sample.positions, piece.rows)
        is_terminal = is_long and (piece.rows.start == on_chromosome.start or piece.rows.stop == on_chromosome.stop)
        free_edges = 0 if is_whole else 2 - is_terminal
        test = LevelTest(piece, base, model, self.sample.segments, free_edges)

        reason = rules.by_floors(self.sample.positions, piece, model, copies, is_long)
        is_whole_copy = abs(copies) >= WHOLE_COPY
        # Over a whole chromosome of usual GC content, the waves cancel.
        gc_wave = 0 if is_whole and piece.own.weighted_gc <= 0 else self.sample.gc_waves.get(model.zone.chrom, 0)
        if not reason.is_doubt and abs(piece.own.level - base) < gc_wave:
            reason = Reason.UNSURE
        if not reason.is_doubt:
            # Long changes of a sample vouch for one another, but not for what lies within them.
            others = self.long_calls if is_long and base == model.zone.expected_log2 else 1
            needed = 0 if is_whole_copy and reason is not Reason.PAIR else MOSAIC_MARGIN / others
            cautious = LevelTest(piece, base, model, self.sample.segments.cautious, free_edges)
            is_plain = is_whole_copy and test.margin(rules.false_calls) >= 2 * MOSAIC_MARGIN
            if is_plain or cautious.margin(min(rules.false_calls * others, 1)) >= needed:
                return reason
            reason = Reason.FEW_PROBES if reason is Reason.PAIR else Reason.UNSURE
        is_faint = reason is Reason.LOW and abs(copies) < WHOLE_COPY / 2
        return reason if test.margin(rules.false_calls) >= (FAINT_MARGIN if is_faint else 0) else None
