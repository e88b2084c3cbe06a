"""The test for breakpoints: which of the segmenter's cuts are steps, and not waves or noise.

A cut's evidence is its best step over the scales that fit between its neighbours. A wave has no scale at which it is
a step. The weakest cut is removed, again and again, until all stand.
"""

import heapq
import math

import numpy as np

from cghdesk.engine.calling.constants import FALSE_BREAKPOINTS, PLACEMENTS, UNEVEN_RESPONSE
from cghdesk.engine.calling.noise_model import NoiseModel, critical_z
from cghdesk.engine.calling.sums import Stretch, Sums
from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers, Mask


@kernel
def _step_z(left: Floats, right: Floats, white: float, waves: Floats, uneven: float) -> float:
    """The difference between two neighbouring stretches, in its SDs. Each is given as the fields of a Stretch.

    With W the variance that a stretch shares, the waves add W(a) + 3 W(b) - 4 W(2b) for reaches a <= b.
    """
    left_level = left[2] / left[1]
    right_level = right[2] / right[1]
    variance = white * (left[5] / left[1] ** 2 + right[5] / right[1] ** 2)
    last = len(waves) - 1
    shorter = min(round(min(left[6], right[6])), last)
    longer = min(max(round(max(left[6], right[6])), 1), last)
    shared = waves[shorter] + 3 * waves[longer] - 4 * waves[min(2 * longer, last)]
    variance += max(shared, 0.0) * (left[4] + right[4]) / (left[1] + right[1])
    if left_level * right_level > 0:
        variance += (uneven * min(abs(left_level), abs(right_level))) ** 2
    return abs(left_level - right_level) / math.sqrt(variance)


@kernel
def _evidence(
    table: Floats, first: int, middle: int, stop: int, white: float, waves: Floats, needed: Floats, uneven: float
) -> float:
    """By how much the best step at `middle` passes the z that is needed at its scale."""
    best = -np.inf
    for power in range(1, len(needed)):
        size = 2**power
        left = table[middle] - table[max(middle - size, first)]
        right = table[min(middle + size, stop)] - table[middle]
        shorter = min(left[0], right[0])
        best = max(best, _step_z(left, right, white, waves, uneven) - needed[int(math.log2(shorter))])
        if size >= max(middle - first, stop - middle):
            break
    return best


@kernel
def _prune(
    table: Floats, breaks: Integers, fixed: Mask, white: float, waves: Floats, needed: Floats, uneven: float
) -> Floats:
    """Each break's evidence once all stand: negative for those that were removed, and infinite for fixed ones."""
    count = len(breaks)
    before = np.arange(count) - 1
    after = np.arange(count) + 1
    evidence = np.full(count, np.inf)
    removed = np.zeros(count, np.bool_)
    heap = [(np.inf, 0)]
    for k in range(1, count - 1):
        if not fixed[k]:
            evidence[k] = _evidence(table, breaks[k - 1], breaks[k], breaks[k + 1], white, waves, needed, uneven)
            heapq.heappush(heap, (evidence[k], k))
    while heap[0][0] < 0:
        weakest, k = heapq.heappop(heap)
        if removed[k] or weakest != evidence[k]:
            continue
        removed[k] = True
        after[before[k]] = after[k]
        before[after[k]] = before[k]
        for j in (before[k], after[k]):
            if not fixed[j]:
                first = breaks[before[j]]
                evidence[j] = _evidence(table, first, breaks[j], breaks[after[j]], white, waves, needed, uneven)
                heapq.heappush(heap, (evidence[j], j))
    return evidence


def standing_breaks(sums: Sums, noise: NoiseModel, breaks: Integers, edges: Integers) -> Integers:
    """The breaks that stand, `edges` included."""
    breaks = np.array(breaks, np.int64)
    evidence = _prune(
        sums.table, breaks, np.isin(breaks, edges), float(noise.white), noise.waves, _needed(noise), UNEVEN_RESPONSE
    )
    return breaks[evidence >= 0]


def is_step(left: Stretch, right: Stretch, noise: NoiseModel) -> bool:
    """The same test for two stretches as wholes. They need not touch."""
    tries = PLACEMENTS * noise.probes / min(left.probes, right.probes)
    return step_z(left, right, noise) >= critical_z(FALSE_BREAKPOINTS, tries)


def step_z(left: Stretch, right: Stretch, noise: NoiseModel) -> float:
    return _step_z(np.array(left), np.array(right), float(noise.white), noise.waves, UNEVEN_RESPONSE)


def _needed(noise: NoiseModel) -> Floats:
    """The z for a step between 1, 2, 4 ... probes and as many or more."""
    sizes = 2 ** np.arange(noise.probes.bit_length() + 1)
    return np.array([critical_z(FALSE_BREAKPOINTS, PLACEMENTS * noise.probes / size) for size in sizes])
