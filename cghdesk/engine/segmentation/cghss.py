"""CGHss steps 1 to 4 (Hu et al. 2007): a smoothing that keeps edges, then a break at each jump above T1.

Steps 3 and 4 are reconstructed from the paper's prose.
"""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.robust import means_between
from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.settings import setting


@dataclass(frozen=True, eq=False)
class Signals:
    median: Floats  # y1
    walk: Floats  # Y
    detrended: Floats  # y2
    smoothed: Floats  # y1 after step 3
    jumps: Floats  # y3; 0 at the first probe
    threshold: float  # T1, in log2

    @property
    def breaks(self) -> Integers:
        return np.flatnonzero(np.abs(self.jumps) > self.threshold)

    @property
    def fitted(self) -> Floats:
        """y4."""
        breaks = np.concatenate([[0], self.breaks, [len(self.jumps)]])
        return np.repeat(means_between(self.smoothed, breaks), np.diff(breaks))


@dataclass(frozen=True)
class CghSs(Segmenter):
    title = "CGHss"

    t1: float = setting(0.5, "T1", "A jump larger than this starts a new segment.", "× noise SD", (0.05, 10))

    def signals(self, values: Floats, sd: float) -> Signals:
        padded = np.pad(values, 1, mode="reflect")
        left, right = padded[:-2], padded[2:]
        median = np.clip(values, np.minimum(left, right), np.maximum(left, right))
        # At either end the median of three would copy the neighbour, and erase a terminal change of two probes.
        median[[0, -1]] = values[[0, -1]]
        walk = np.cumsum(median - median.mean())
        steps = np.diff(median)
        # The walk less its straight-line fit over three points comes to a third of the next step, negated.
        detrended = np.append(-steps / 3, 0)
        to_left, to_right = np.append(np.inf, steps), np.append(steps, np.inf)
        smoothed = median + np.where(np.abs(to_left) <= np.abs(to_right), -to_left, to_right) / 2
        return Signals(median, walk, detrended, smoothed, np.diff(smoothed, prepend=smoothed[0]), self.t1 * sd)

    def breaks(self, values: Floats, sd: float) -> Integers:
        return self.signals(values, sd).breaks
