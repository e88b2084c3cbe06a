"""Bottom-up merging: the two neighbours that differ least become one, again and again."""

import heapq

import numpy as np

from cghdesk.engine.robust import partial_sums
from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers


@kernel
def _step_z(sums: Floats, first: int, middle: int, last: int, variance: Floats, shared: Floats) -> float:
    left, right = middle - first, last - middle
    step = (sums[middle] - sums[first]) / left - (sums[last] - sums[middle]) / right
    return abs(step) / np.sqrt(variance[left] + variance[right] - 2 * shared[left + right])


@kernel
def _survivors(
    sums: Floats, breaks: Integers, variance: Floats, shared: Floats, least_z: float, most: int
) -> np.ndarray:
    count = len(breaks)
    before, after, alive, score = np.arange(count) - 1, np.arange(count) + 1, np.ones(count, np.bool_), np.zeros(count)
    heap = [(np.inf, 0)]
    for k in range(1, count - 1):
        score[k] = _step_z(sums, breaks[k - 1], breaks[k], breaks[k + 1], variance, shared)
        heapq.heappush(heap, (score[k], k))
    remaining = count - 2
    while remaining > 0:
        z, k = heapq.heappop(heap)
        if not alive[k] or z != score[k]:
            continue
        if z >= least_z and remaining <= most:
            break
        alive[k], remaining = False, remaining - 1
        after[before[k]], before[after[k]] = after[k], before[k]
        for j in (before[k], after[k]):
            if 0 < j < count - 1:
                score[j] = _step_z(sums, breaks[before[j]], breaks[j], breaks[after[j]], variance, shared)
                heapq.heappush(heap, (score[j], j))
    return alive


def merge(sums: Floats, breaks: Integers, variance: Floats, shared: Floats, least_z: float) -> Integers:
    """The breaks, both ends included, that are left when every step is at least `least_z`.

    `variance[n]` is that of the mean of n probes; `shared[n]` is the part of it that two neighbours with n probes
    between them have in common.
    """
    breaks = np.array(breaks, np.int64)
    return breaks[_survivors(sums, breaks, variance, shared, float(least_z), len(breaks))]


def strongest(values: Floats, breaks: Integers, sd: float, least_z: float, most: int) -> Integers:
    """The same for independent noise, on inner breaks alone, and leaving no more than `most`."""
    breaks = np.concatenate([[0], breaks, [len(values)]]).astype(np.int64)
    variance = sd**2 / np.maximum(np.arange(len(values) + 1), 1)
    alive = _survivors(partial_sums(values), breaks, variance, np.zeros(len(variance)), float(least_z), most)
    return breaks[alive][1:-1]
