"""Circular binary segmentation (Olshen et al. 2004), without permutations.

The arc that differs most from the rest of a segment is found exactly, by branch and bound over a pyramid of the
minima and maxima of the partial sums. It is judged by Siegmund's (1988) tail probability for that maximum.
"""

import math
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers, Mask
from cghdesk.model.settings import setting

_LEAF = 8  # partial sums in a block at the pyramid's foot
_MOST_PAIRS = 256  # on the stack, which grows by at most three for each level of the pyramid
_INTEGRAL_STEPS = 16
_ROOT_2 = math.sqrt(2)
_ROOT_2_PI = math.sqrt(2 * math.pi)
_PRIOR_PROBES = 10.0  # the weight of the array's noise beside a segment's own variance, which is unsteady when short
_EDGE_Z = 2.58  # each end of an arc must be a step in its own right, at two-sided 1%


@kernel
def _tail_probability(b: float, n: int, width: int) -> float:
    """The chance that some arc of n independent values reaches b standard errors. t is an arc's share of them."""
    low = math.log(width / n)
    step = (math.log(0.5) - low) / _INTEGRAL_STEPS
    total = 0.0
    for i in range(_INTEGRAL_STEPS):
        t = math.exp(low + (i + 0.5) * step)
        x = b / math.sqrt(n * t * (1 - t))
        below = 0.5 * math.erfc(-x / 2 / _ROOT_2)
        overshoot = 2 / x * (below - 0.5) / (x / 2 * below + math.exp(-x * x / 8) / _ROOT_2_PI)
        total += overshoot**2 / (t * (1 - t)) ** 2 * t * step
    return b**3 * math.exp(-b * b / 2) / _ROOT_2_PI * total / 2


@kernel
def _critical_value(n: int, width: int, alpha: float) -> float:
    """The b whose tail probability is alpha, by bisection."""
    low = 2.5
    high = 10.0
    for _ in range(10):
        middle = (low + high) / 2
        if _tail_probability(middle, n, width) > alpha:
            low = middle
        else:
            high = middle
    return high


@kernel
def _build_pyramid(sums: Floats, n: int, lows: Floats, highs: Floats) -> int:
    """The least and greatest partial sum under each node. Node k stands on 2k and 2k + 1. Gives the first leaf."""
    leaves = 1
    while leaves * _LEAF <= n:
        leaves *= 2
    for node in range(2 * leaves - 1, 0, -1):
        if node >= leaves:
            low = np.inf
            high = -np.inf
            for i in range((node - leaves) * _LEAF, min((node - leaves + 1) * _LEAF, n + 1)):
                low = min(low, sums[i])
                high = max(high, sums[i])
        else:
            low = min(lows[2 * node], lows[2 * node + 1])
            high = max(highs[2 * node], highs[2 * node + 1])
        lows[node] = low
        highs[node] = high
    return leaves


@kernel
def _best_arc(
    sums: Floats, n: int, width: int, best: float, lows: Floats, highs: Floats, pairs: Integers, bounds: Floats
) -> tuple[int, int, float]:
    """The arc i..j with the largest (S_j - S_i)² n / (k (n - k)), k = j - i, if that exceeds `best`; else j is 0.

    `pairs` is a stack of the nodes in which an arc may begin and end, with the leaves that each spans. `bounds` holds
    the most that such an arc could reach.
    """
    leaves = _build_pyramid(sums, n, lows, highs)
    pairs[0, 0] = pairs[0, 1] = 1
    pairs[0, 2] = leaves
    bounds[0] = np.inf
    top = 1
    best_i = best_j = 0
    while top:
        top -= 1
        if bounds[top] <= best:
            continue
        begins = pairs[top, 0]
        ends = pairs[top, 1]
        span = pairs[top, 2]
        if span == 1:
            for i in range((begins - leaves) * _LEAF, min((begins - leaves + 1) * _LEAF, n + 1)):
                for j in range(max((ends - leaves) * _LEAF, i + width), min((ends - leaves + 1) * _LEAF, n + 1)):
                    gain = (sums[j] - sums[i]) ** 2 * n
                    room = (j - i) * (n - j + i)
                    if gain > best * room and (i == 0 or i >= width) and (j == n or n - j >= width) and room:
                        best = gain / room
                        best_i = i
                        best_j = j
            continue
        size = span // 2 * _LEAF
        bottom = top
        for left in range(2 * begins, 2 * begins + 2):
            for right in range(max(2 * ends, left), 2 * ends + 2):
                rise = max(highs[right] - lows[left], highs[left] - lows[right])
                shortest = max((right - left - 1) * size + 1, width)
                longest = min((right - left + 1) * size, n - width)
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
                    pairs[slot, 0] = left
                    pairs[slot, 1] = right
                    pairs[slot, 2] = span // 2
                    bounds[slot] = bound
                    top += 1
    return best_i, best_j, best


@kernel
def _is_step(left_sum: float, left: int, right_sum: float, right: int, variance: float) -> bool:
    step = left_sum / left - right_sum / right
    return step * step > _EDGE_Z**2 * variance * (1 / left + 1 / right)


@kernel
def _cut(
    values: Floats, sd: float, alpha: float, width: int, starts: Mask, sums: Floats, lows: Floats, highs: Floats,
    pairs: Integers, bounds: Floats,
) -> None:  # fmt: skip
    """Marks the first row of each segment in `starts`. The arrays after it are room to work in."""
    size = len(values)
    first = 0
    stop = size
    while first < size:
        n = stop - first
        was_cut = False
        if n >= 2 * width:
            mean = squares = 0.0
            for i in range(first, stop):
                mean += values[i] / n
            for i in range(n):
                sums[i + 1] = sums[i] + values[first + i] - mean
                squares += (values[first + i] - mean) ** 2
            # The t statistic passes the critical value exactly when the arc explains this much of the squares.
            freedom = n - 2 + _PRIOR_PROBES
            total = squares + _PRIOR_PROBES * sd * sd
            z = _critical_value(n, width, alpha)
            critical = (z + (z**3 + z) / (4 * freedom)) ** 2  # Student's t, to first order
            needed = critical * total / (freedom + critical)
            i, j, explained = _best_arc(sums, n, width, needed, lows, highs, pairs, bounds)
            variance = (total - explained) / freedom
            arc_sum = sums[j] - sums[i]
            if i > 0 and (j == n or _is_step(sums[i], i, arc_sum, j - i, variance)):
                starts[first + i] = was_cut = True
            if 0 < j < n and (i == 0 or _is_step(arc_sum, j - i, sums[n] - sums[j], n - j, variance)):
                starts[first + j] = was_cut = True
        if not was_cut:
            first = stop
        stop = first + 1
        while stop < size and not starts[stop]:
            stop += 1


@dataclass(frozen=True)
class Cbs(Segmenter):
    title = "CBS"

    alpha: float = setting(
        0.01, "Significance", "The chance of cutting a chromosome of pure noise. Larger gives more segments.",
        "", (1e-10, 0.5),
    )  # fmt: skip
    min_width: int = setting(2, "Shortest segment", "No segment is cut shorter than this.", "probes", (2, 100))

    def breaks(self, values: Floats, sd: float) -> Integers:
        starts = np.zeros(len(values), bool)
        nodes = len(values) // 2 + 16
        _cut(
            np.array(values, np.float64), float(sd), float(self.alpha), self.min_width, starts,
            sums=np.zeros(len(values) + 1),
            lows=np.empty(nodes),
            highs=np.empty(nodes),
            pairs=np.empty((_MOST_PAIRS, 3), np.int64),
            bounds=np.empty(_MOST_PAIRS),
        )  # fmt: skip
        return np.flatnonzero(starts)
