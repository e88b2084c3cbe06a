"""Circular binary segmentation (Olshen et al. 2004), without permutations.

The arc that differs most from the rest of a segment is found exactly, by branch and bound over a pyramid of the
minima and maxima of the partial sums. It is judged by Siegmund's (1988) tail probability for that maximum.
"""

import math
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.settings import setting

_LEAF = 8  # partial sums in a block at the pyramid's foot
_PRIOR_PROBES = 10.0  # the weight of the array's noise beside a segment's own variance, which is unsteady when short
_EDGE_Z = 2.58  # each end of an arc must be a step in its own right, at two-sided 1%


@kernel
def _tail_probability(b: float, n: int, width: int) -> float:
    """The chance that some arc of n independent values reaches b standard errors."""
    low, steps, total = math.log(width / n), 16, 0.0
    step = (math.log(0.5) - low) / steps
    for i in range(steps):
        t = math.exp(low + (i + 0.5) * step)
        x = b / math.sqrt(n * t * (1 - t))
        below = 0.5 * math.erfc(-x / 2 / math.sqrt(2))
        overshoot = 2 / x * (below - 0.5) / (x / 2 * below + math.exp(-x * x / 8) / math.sqrt(2 * math.pi))
        total += overshoot**2 / (t * (1 - t)) ** 2 * t * step
    return b**3 * math.exp(-b * b / 2) / math.sqrt(2 * math.pi) * total / 2


@kernel
def _critical_value(n: int, width: int, alpha: float) -> float:
    low, high = 2.5, 10.0
    for _ in range(10):
        middle = (low + high) / 2
        if _tail_probability(middle, n, width) > alpha:
            low = middle
        else:
            high = middle
    return high


@kernel
def _best_arc(sums: Floats, n: int, width: int, best: float, lows: Floats, highs: Floats) -> tuple[int, int, float]:
    """The arc i..j with the largest (S_j - S_i)² n / (k (n - k)), k = j - i, if that exceeds `best`; else j is 0."""
    leaves = 1
    while leaves * _LEAF <= n:
        leaves *= 2
    for node in range(2 * leaves - 1, 0, -1):
        if node >= leaves:
            low, high = np.inf, -np.inf
            for i in range((node - leaves) * _LEAF, min((node - leaves + 1) * _LEAF, n + 1)):
                low, high = min(low, sums[i]), max(high, sums[i])
            lows[node], highs[node] = low, high
        else:
            lows[node], highs[node] = min(lows[2 * node], lows[2 * node + 1]), max(highs[2 * node], highs[2 * node + 1])
    pairs, bounds = np.empty((256, 3), np.int64), np.empty(256)
    pairs[0, 0], pairs[0, 1], pairs[0, 2], bounds[0] = 1, 1, leaves, np.inf
    top, best_i, best_j = 1, 0, 0
    while top:
        top -= 1
        if bounds[top] <= best:
            continue
        a, b, span = pairs[top, 0], pairs[top, 1], pairs[top, 2]
        if span == 1:
            for i in range((a - leaves) * _LEAF, min((a - leaves + 1) * _LEAF, n + 1)):
                for j in range(max((b - leaves) * _LEAF, i + width), min((b - leaves + 1) * _LEAF, n + 1)):
                    gain, room = (sums[j] - sums[i]) ** 2 * n, (j - i) * (n - j + i)
                    if gain > best * room and (i == 0 or i >= width) and (j == n or n - j >= width) and room:
                        best, best_i, best_j = gain / room, i, j
            continue
        size, bottom = span // 2 * _LEAF, top
        for left in range(2 * a, 2 * a + 2):
            for right in range(max(2 * b, left), 2 * b + 2):
                rise = max(highs[right] - lows[left], highs[left] - lows[right])
                shortest, longest = max((right - left - 1) * size + 1, width), min((right - left + 1) * size, n - width)
                if rise <= 0 or shortest > longest:
                    continue
                bound = rise * rise * n / min(shortest * (n - shortest), longest * (n - longest))
                if bound > best:
                    slot = top  # the most promising pair is tried first
                    while slot > bottom and bounds[slot - 1] > bound:
                        bounds[slot] = bounds[slot - 1]
                        for k in range(3):
                            pairs[slot, k] = pairs[slot - 1, k]
                        slot -= 1
                    pairs[slot, 0], pairs[slot, 1], pairs[slot, 2], bounds[slot] = left, right, span // 2, bound
                    top += 1
    return best_i, best_j, best


@kernel
def _is_step(sums: Floats, first: int, middle: int, last: int, variance: float) -> bool:
    left, right = middle - first, last - middle
    step = (sums[middle] - sums[first]) / left - (sums[last] - sums[middle]) / right
    return step * step > _EDGE_Z**2 * variance * (1 / left + 1 / right)


@kernel
def _cut(values: Floats, sd: float, alpha: float, width: int) -> np.ndarray:
    """Marks the first row of each segment."""
    size = len(values)
    starts, sums = np.zeros(size + 1, np.bool_), np.zeros(size + 1)
    lows, highs = np.empty(size // 2 + 16), np.empty(size // 2 + 16)
    starts[size], first, last = True, 0, size
    while first < size:
        n, was_cut = last - first, False
        if n >= 2 * width:
            mean = squares = 0.0
            for i in range(first, last):
                mean += values[i] / n
            for i in range(n):
                sums[i + 1] = sums[i] + values[first + i] - mean
                squares += (values[first + i] - mean) ** 2
            # The t statistic passes the critical value exactly when the arc explains this much of the squares.
            freedom, total = n - 2 + _PRIOR_PROBES, squares + _PRIOR_PROBES * sd * sd
            z = _critical_value(n, width, alpha)
            critical = (z + (z**3 + z) / (4 * freedom)) ** 2  # Student's t, to first order
            i, j, explained = _best_arc(sums, n, width, critical * total / (freedom + critical), lows, highs)
            variance, inner = (total - explained) / freedom, i > 0 and j < n
            if i > 0 and (not inner or _is_step(sums, 0, i, j, variance)):
                starts[first + i] = was_cut = True
            if 0 < j < n and (not inner or _is_step(sums, i, j, n, variance)):
                starts[first + j] = was_cut = True
        if not was_cut:
            first = last
        last = first + 1
        while last < size and not starts[last]:
            last += 1
    return starts[:size]


@dataclass(frozen=True)
class Cbs(Segmenter):
    title = "CBS"

    alpha: float = setting(
        0.01, "Significance", "The chance of cutting a chromosome of pure noise. Larger gives more segments.",
        "", (1e-10, 0.5),
    )  # fmt: skip
    min_width: int = setting(2, "Shortest segment", "No segment is cut shorter than this.", "probes", (2, 100))

    def breaks(self, values: Floats, sd: float) -> Integers:
        return np.flatnonzero(_cut(np.array(values, np.float64), float(sd), float(self.alpha), self.min_width))
