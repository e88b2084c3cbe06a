"""HaarSeg (Ben-Yaacov and Eldar 2008): peaks of the undecimated Haar transform, kept by their false discovery rate."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from cghdesk.engine.robust import partial_sums, steps_between_blocks
from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.settings import setting


def _peaks(values: Floats, half: int) -> tuple[Integers, Floats]:
    """The rows where the step between `half` probes on either side is locally largest, and the coefficients there."""
    sums = partial_sums(np.pad(values, half, mode="symmetric"))
    coefficient = steps_between_blocks(sums, half, stride=1) * np.sqrt(half / 2)
    left, middle, right = coefficient[:-2], coefficient[1:-1], coefficient[2:]
    sign = np.sign(middle)
    rows = np.flatnonzero((sign * middle > sign * left) & (sign * middle >= sign * right))
    return rows + 1, np.abs(middle[rows])


@dataclass(frozen=True)
class HaarSeg(Segmenter):
    title = "HaarSeg"

    fdr: float = setting(0.001, "False discovery rate", "The expected share of false breaks.", "", (1e-10, 0.5))
    first_level: int = setting(1, "Finest level", "Level L compares 2^L probes on either side.", "", (0, 6))
    last_level: int = setting(5, "Coarsest level", "Raise it to find long, shallow changes.", "", (1, 12))

    def breaks(self, values: Floats, sd: float) -> Integers:
        found = np.empty(0, np.int64)
        for level in range(min(self.first_level, self.last_level), self.last_level + 1):
            if 2**level > len(values):
                break
            rows, size = _peaks(values, 2**level)
            order = np.argsort(-size, kind="stable")
            passed = np.flatnonzero(2 * ndtr(-size[order] / sd) <= self.fdr * np.arange(1, len(rows) + 1) / len(rows))
            rows = rows[order[: passed[-1] + 1 if len(passed) else 0]]
            # A finer level has placed the same step better.
            reach = 2**level // 2 + 1
            new = np.searchsorted(found, rows - reach) == np.searchsorted(found, rows + reach, "right")
            found = np.union1d(found, rows[new])
        return found
