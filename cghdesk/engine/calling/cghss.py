"""The default caller: CGHss step 5 (Hu et al. 2007), extended to any segmenter and to noise at every length.

A piece that stands out from the noise is a finding. The settings then decide only whether it is a call, or possible.
"""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.calling.base import Caller, Change, Decision, Segmented, restores
from cghdesk.engine.calling.constants import MOSAIC_MARGIN, WHOLE_COPY
from cghdesk.engine.calling.extent import without_sparse_normal
from cghdesk.engine.calling.levels import edge_margin, level_z, needed_z
from cghdesk.engine.calling.limits import detection_limits
from cghdesk.engine.calling.pieces import Joiner, Piece
from cghdesk.engine.copy_number.response import cross_hybridization, ideal_log2
from cghdesk.engine.copy_number.zones import ZoneModel
from cghdesk.model.calls import Direction, Reason
from cghdesk.model.settings import setting

_MOST_ROUNDS = 6


@dataclass(frozen=True)
class CghSsCaller(Caller):
    title = "CGHss"

    t2: float = setting(
        0.3, "Gain threshold (T2)", "The least height of a short gain, at full response.", "log2", (0.01, 3)
    )
    t3: float = setting(
        -0.35, "Loss threshold (T3)", "The least depth of a short loss, at full response.", "log2", (-3, -0.01)
    )
    false_calls: float = setting(
        0.01, "False-call risk", "The chance that noise alone gives a finding of any one length on this array.",
        "", (1e-6, 0.5),
    )  # fmt: skip
    broad_size_mb: float = setting(
        10.0, "Low-level changes from", "A change this long need not reach T2 or T3, only the level below.",
        "Mb", (0.1, 500),
    )  # fmt: skip
    broad_level: float = setting(
        0.08, "Lowest level",
        "The least height or depth of a long change, at full response. A gain in 12% of cells gives 0.08.",
        "log2", (0.01, 3),
    )  # fmt: skip
    largest_wave: float = setting(
        1.0, "Largest wave",
        "The noise that neighbouring probes share is never taken as larger than this SD. On a shattered chromosome, "
        "the changes lie too close together to be told from waves.", "log2", (0.01, 1),
    )  # fmt: skip
    pairs: bool = setting(True, "Call overwhelming pairs", "Call two probes when both are far beyond the noise.")

    @property
    def wave_limit(self) -> float:
        return self.largest_wave

    def decide(self, sample: Segmented) -> Decision:
        pieces = [(model, piece) for model in sample.assessed() for piece in self._joiner(sample, model).pieces()]
        # Each long change that is found makes another likelier, so they are held to a false discovery rate.
        long_changes = 0
        for _ in range(_MOST_ROUNDS):
            judge = _Judge(self, sample, long_changes)
            changes = [change for model, piece in pieces for change in judge.changes(piece, model, model.surrounding)]
            found = sum(judge.is_long(change.rows) for change in changes if change.surrounding is None)
            if found <= long_changes:
                break
            long_changes = found

        k = cross_hybridization(sample.copies.response.value)
        loss, gain = (float(ideal_log2(2 * 2**threshold, 2, k)) for threshold in (self.t3, self.t2))
        limits = detection_limits(sample, self.false_calls, self.broad_size_mb * 1e6, self.broad_level)
        return Decision(changes, (loss, gain), limits)

    def _joiner(self, sample: Segmented, model: ZoneModel) -> Joiner:
        return Joiner(
            segments=sample.segments,
            model=model,
            broad_size=self.broad_size_mb * 1e6,
            least_probes=self.min_probes,
            amplified=_single_copies(model) * (2**self.amplification - 1),
            emptied=_single_copies(model) * (2**self.homozygous_loss - 1),
        )


def _single_copies(model: ZoneModel) -> int:
    """The copies that a threshold in log2 is measured against. Where there are none, that is one."""
    normal = model.zone.normal_copies
    return 2 if normal is None else max(normal, 1)


@dataclass(frozen=True)
class _Judge:
    rules: CghSsCaller
    sample: Segmented
    long_changes: int  # found so far

    def is_long(self, rows: slice) -> bool:
        return self.sample.positions.span(rows).size >= self.rules.broad_size_mb * 1e6

    def changes(self, piece: Piece, model: ZoneModel, surrounding: float | None) -> list[Change]:
        """The piece, if it is a finding, and those among its islands."""
        change = self._change(piece, model, surrounding)
        if change is None:
            return [inner for island in piece.islands for inner in self.changes(island, model, surrounding)]
        if narrower := self._narrower(piece, model, change):
            return narrower
        return [change, *(inner for island in piece.islands for inner in self.changes(island, model, piece.own.level))]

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
        # Within a change, a step back towards normal is of interest only where it is plain.
        if reason is None or (reason.is_doubt and abs(change) < abs(around)):
            return None
        direction = Direction.GAIN if change > 0 else Direction.LOSS
        if restores(change, around):
            direction = Direction.GAIN if change > around else Direction.LOSS
            reason = Reason.RESTORES
        elif zone.normal_copies == 1 and not model.has_ratio and piece.rows != model.rows and change > -WHOLE_COPY:
            # Against a female, parts of Y differ in brightness in every man. Only one that is gone can be told.
            return None
        islands = tuple(island.rows for island in piece.islands)
        return Change(rows=piece.rows, direction=direction, reason=reason, islands=islands, surrounding=surrounding)

    def _reason(self, piece: Piece, model: ZoneModel, base: float, copies: float) -> Reason | None:
        """Why a piece that departs from `base` by so many copies is called or possible. None if it is not clear."""
        rules = self.rules
        segments = self.sample.segments
        on_chromosome = self.sample.positions.on(model.zone.chrom)
        is_whole = piece.rows == model.rows and 2 * piece.probes > on_chromosome.stop - on_chromosome.start
        is_long = is_whole or self.is_long(piece.rows)
        is_terminal = is_long and (piece.rows.start == on_chromosome.start or piece.rows.stop == on_chromosome.stop)
        free_edges = 0 if is_whole else 2 - is_terminal
        risk = min(rules.false_calls * (1 + is_long * self.long_changes), 1)
        z = level_z(piece, base, model, segments)
        margin = z - needed_z(segments.noise, piece.own.probes, risk, free_edges)
        margin = max(margin, edge_margin(piece, base, model, segments, risk))
        if margin < 0:
            return None

        single = _single_copies(model)
        height = np.log2(max(1 + copies / single, 1e-3))
        if height >= rules.t2 or height <= rules.t3:
            reason = Reason.THRESHOLD
        elif is_long and abs(height) >= rules.broad_level * 2 / single:
            # Of one copy, the same share of cells gives twice the height.
            reason = Reason.LONG if margin >= MOSAIC_MARGIN / max(self.long_changes, 1) else Reason.UNSURE
        else:
            is_plain = z >= needed_z(segments.noise, piece.own.probes, rules.false_calls, free_edges) + MOSAIC_MARGIN
            return Reason.LOW if is_plain else None

        if not rules.large_enough(self.sample.positions, piece.rows):
            return Reason.SMALL
        if piece.own.probes >= rules.min_probes:
            return reason
        is_pair = rules.pairs and rules.min_probes <= 3 and abs(copies) >= WHOLE_COPY
        return Reason.PAIR if is_pair else Reason.FEW_PROBES
