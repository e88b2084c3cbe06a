"""Decides for each piece whether it is a call, possible, or nothing, and records why."""

from collections.abc import Sequence
from dataclasses import dataclass

from cghdesk.engine.calling.base import Change, Segmented, restores, whole_copies
from cghdesk.engine.calling.constants import (
    FAINT_MARGIN,
    LARGE_PART_OF_Y,
    MOSAIC_MARGIN,
    NESTED_SHARE,
    PART_COPY,
    SURE_Z,
    WHOLE_COPY,
)
from cghdesk.engine.calling.extent import without_sparse_ends, without_sparse_normal
from cghdesk.engine.calling.levels import LevelTest, count_free_edges
from cghdesk.engine.calling.noise_model import CHROMOSOMES
from cghdesk.engine.calling.pieces import Piece, are_alike
from cghdesk.engine.calling.rules import Rules
from cghdesk.engine.copy_number.zones import ZoneModel
from cghdesk.model.calls import Direction, Reason


@dataclass(frozen=True)
class _Judged:
    piece: Piece
    changes: list[Change]  # its own, and those of its islands

    @property
    def is_found(self) -> bool:
        return any(change.rows == self.piece.rows for change in self.changes)


@dataclass(frozen=True)
class Judge:
    rules: Rules
    sample: Segmented
    long_calls: int  # that the sample is taken to have

    def changes_of(self, zones: list[tuple[ZoneModel, list[Piece]]]) -> list[Change]:
        return [change for model, pieces in zones for change in self._among(pieces, model, model.surrounding)]

    def _among(self, pieces: Sequence[Piece], model: ZoneModel, surrounding: float | None) -> list[Change]:
        """The findings of pieces in a row. A peak and its shoulder may be clear only together."""
        base = model.zone.expected_log2 if surrounding is None else surrounding
        judged: list[_Judged] = []
        for piece in pieces:
            judged.append(_Judged(piece, self.changes(piece, model, surrounding)))
            if len(judged) > 1 and self._belong_together(judged[-2], judged[-1], base):
                both = judged[-2].piece.joined(piece)
                together = _Judged(both, self.changes(both, model, surrounding))
                if together.is_found or not (judged[-2].is_found or judged[-1].is_found):
                    judged[-2:] = [together]
        return [change for each in judged for change in each.changes]

    def _belong_together(self, left: _Judged, right: _Judged, base: float) -> bool:
        """Whether two pieces touch and depart the same way, and the higher is no finding, nor much the shorter."""
        shoulder, peak = sorted((left, right), key=lambda each: abs(each.piece.own.level - base))
        if left.piece.rows.stop < right.piece.rows.start or peak.changes:
            return False
        stretches = (peak.piece.own, shoulder.piece.own)
        scores = [(stretch.level - base) / self.sample.segments.noise.sd(stretch) for stretch in stretches]
        same_way = min(scores) > SURE_Z or max(scores) < -SURE_Z
        return same_way and peak.piece.probes >= NESTED_SHARE * shoulder.piece.probes

    def changes(self, piece: Piece, model: ZoneModel, surrounding: float | None) -> list[Change]:
        """The piece, if it is a finding, and those among its islands."""
        change = self._change(piece, model, surrounding)
        if not piece.islands and piece.rows != model.rows:
            narrower = self._narrower(piece, model, change) if change else self._in_its_tile(piece, model, surrounding)
            if narrower:
                return narrower
        islands = piece.islands
        if change and change.reason.is_doubt:
            # What lies within a possible change is measured from normal, but must be more than noise on top of it.
            islands = tuple(island for island in islands if self._stands_out(island, piece, model))
        elif change:
            surrounding = piece.own.level
        inner = self._among(islands, model, surrounding)
        return [change, *inner] if change else inner

    def _stands_out(self, island: Piece, host: Piece, model: ZoneModel) -> bool:
        test = LevelTest(island, host.own.level, model, self.sample.segments, free_edges=2)
        return test.margin(self.rules.false_calls) >= 0

    def _narrower(self, piece: Piece, model: ZoneModel, change: Change) -> list[Change]:
        """The change without its sparse normal probes, if it has any and what is left still stands."""
        base = model.zone.expected_log2 if change.surrounding is None else change.surrounding
        parts = without_sparse_normal(piece, base, self.sample.segments.sums)
        found = [self.changes(part, model, change.surrounding) for part in parts]
        return [narrower for changes in found for narrower in changes] if all(found) else []

    def _in_its_tile(self, piece: Piece, model: ZoneModel, surrounding: float | None) -> list[Change]:
        """What a piece that is no finding shows without the backbone probes at its ends."""
        core = without_sparse_ends(piece, self.sample.segments.sums)
        return self.changes(core, model, surrounding) if core else []

    def _change(self, piece: Piece, model: ZoneModel, surrounding: float | None) -> Change | None:
        zone = model.zone
        base = zone.expected_log2 if surrounding is None else surrounding
        change = zone.change_at(piece.own.level)
        around = zone.change_at(base)
        if piece.own.probes < min(self.rules.min_probes, 2) or change == around:
            return None
        reason = self._reason(piece, model, base, change - around)
        if reason and around:
            reason = self._within_a_change(piece, reason, change / model.step, around / model.step)
        is_part_of_y = zone.normal_copies == 1 and not model.has_ratio and piece.rows != model.rows
        if reason and is_part_of_y and change > -WHOLE_COPY and not restores(change, around):
            # Against a female, parts of Y differ in brightness in every man. Only one that is gone is sure.
            whole_y = self.sample.segments.sums.between(model.rows.start, model.rows.stop)
            is_far_off = piece.own.reach >= LARGE_PART_OF_Y * whole_y.reach and not are_alike(1 + change, 1)
            reason = Reason.UNSURE if is_far_off else None
        if reason is None:
            return None
        departure = change - around if restores(change, around) else change
        return Change(
            rows=piece.rows,
            direction=Direction.GAIN if departure > 0 else Direction.LOSS,
            reason=reason,
            islands=tuple(island.rows for island in piece.islands),
            surrounding=surrounding,
        )

    def _within_a_change(self, piece: Piece, reason: Reason, change: float, around: float) -> Reason | None:
        """What becomes of a clear piece there. Both it and the change around it are given as copies gained or lost."""
        step = abs(change - around)
        if restores(change, around):
            if not reason.is_doubt:
                return Reason.RESTORES
            # In every change, a few probes fail to respond.
            under_a_floor = reason in (Reason.FEW_PROBES, Reason.SMALL)
            return reason if piece.own.probes > 2 and (under_a_floor or step >= WHOLE_COPY) else None
        if 0 < change / around < 1:
            is_long = self.rules.is_long(self.sample.positions, piece.rows)
            in_fewer_cells = is_long and round(abs(around)) == 1 and step >= PART_COPY
            if reason.is_doubt or not (in_fewer_cells or whole_copies(change) != whole_copies(around)):
                return None
        may_be_uneven_response = are_alike(change, around) and step < WHOLE_COPY
        return Reason.UNSURE if may_be_uneven_response and not reason.is_doubt else reason

    def _reason(self, piece: Piece, model: ZoneModel, base: float, copies: float) -> Reason | None:
        """Why a piece that departs from `base` by so many copies is called or possible. None if it is not clear."""
        rules = self.rules
        on_chromosome = self.sample.positions.on(model.zone.chrom)
        is_whole = piece.rows == model.rows and 2 * piece.probes > on_chromosome.stop - on_chromosome.start
        is_long = is_whole or rules.is_long(self.sample.positions, piece.rows)
        free_edges = count_free_edges(piece.rows, on_chromosome, is_whole=is_whole, is_long=is_long)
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
        # Whether a woman has cells with a Y is one question of its own, and not one try among all chromosomes.
        risk = rules.false_calls * (CHROMOSOMES if is_whole and model.zone.normal_copies == 0 else 1)
        return reason if test.margin(risk) >= (FAINT_MARGIN if is_faint else 0) else None
