"""A moving average over a window in kb, before segmentation (Staaf et al. 2007, figure 9)."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.robust import partial_sums
from cghdesk.model.probes import Floats, Positions
from cghdesk.model.settings import setting


def moving_average(positions: Positions, values: Floats, window: float) -> Floats:
    """The mean of the probes that start within half a window, in bp, of each probe."""
    smooth = np.empty(len(values))
    for _, rows in positions.by_chromosome():
        start = positions.start[rows]
        sums = partial_sums(values[rows])
        low = np.searchsorted(start, start - window / 2)
        high = np.searchsorted(start, start + window / 2, "right")
        smooth[rows] = (sums[high] - sums[low]) / (high - low)
    return smooth


@dataclass(frozen=True)
class Smoothing:
    window_kb: float = setting(
        0.0, "Window", "Averages the probes in this window before segmentation, which blurs edges. 0 is off.",
        "kb", (0, 20_000),
    )  # fmt: skip

    def apply(self, positions: Positions, values: Floats) -> Floats:
        return moving_average(positions, values, self.window_kb * 1000) if self.window_kb else values
