"""The default caller's settings. Their floors can keep a change out of the calls, but never out of sight."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.calling.base import Caller
from cghdesk.engine.calling.constants import WHOLE_COPY
from cghdesk.engine.calling.pieces import Piece
from cghdesk.engine.copy_number.zones import ZoneModel
from cghdesk.model.calls import Reason
from cghdesk.model.probes import Positions
from cghdesk.model.settings import setting


@dataclass(frozen=True)
class Rules(Caller):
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

    def is_long(self, positions: Positions, rows: slice) -> bool:
        return positions.span(rows).size >= self.broad_size_mb * 1e6

    def by_floors(self, positions: Positions, piece: Piece, model: ZoneModel, copies: float, is_long: bool) -> Reason:
        """What the settings make of a clear piece that has gained or lost so many copies."""
        single = single_copies(model)
        height = np.log2(max(1 + copies / single, 1e-3))
        reaches_threshold = height >= self.t2 or height <= self.t3
        # Of one copy, the same share of cells gives twice the height.
        is_high_enough = abs(height) >= self.broad_level * 2 / single or abs(copies) >= WHOLE_COPY * model.step
        if not reaches_threshold and not (is_long and is_high_enough):
            return Reason.LOW
        if not self.large_enough(positions, piece.rows):
            return Reason.SMALL
        if piece.own.probes < self.min_probes:
            is_pair = self.pairs and self.min_probes <= 3 and abs(copies) >= WHOLE_COPY
            return Reason.PAIR if is_pair else Reason.FEW_PROBES
        return Reason.THRESHOLD if reaches_threshold else Reason.LONG


def single_copies(model: ZoneModel) -> int:
    """The copies that a threshold in log2 is measured against. Where there are none, that is one."""
    normal = model.zone.normal_copies
    return 2 if normal is None else max(normal, 1)
