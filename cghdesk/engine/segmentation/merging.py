"""Bottom-up merging: the two neighbours that differ least become one, again and again."""

import heapq

import numpy as np

from cghdesk.engine.robust import partial_sums
from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers


@kernel
def _step_z(sums: Floats, first: int, middle: int, stop: int, sd: float) -> float:
    left = middle - first
    right = stop - middle
    step = (sums[middle] - sums[first]) / left - (sums[stop] - sums[middle]) / right
    return abs(step) / np.sqrt(sd**2 / left + sd**2 / right)


@kernel
def _survivors(sums: Floats, breaks: Integers, sd: float, least_z: float, most: int) -> np.ndarray:
    count = len(breaks)
    before, after, alive, score = np.arange(count) - 1, np.arange(count) + 1, np.ones(count, np.bool_), np.zeros(count)
    heap = [(np.inf, 0)]
    for k in range(1, count - 1):
        score[k] = _step_z(sums, breaks[k - 1], breaks[k], breaks[k + 1], sd)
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
                score[j] = _step_z(sums, breaks[before[j]], breaks[j], breaks[after[j]], sd)
                heapq.heappush(heap, (score[j], j))
    return alive


def strongest(values: Floats, breaks: Integers, sd: float, least_z: float, most: int) -> Integers:
    """The inner breaks that are left when every step is at least `least_z`, and no more than `most` remain."""
    breaks = np.concatenate([[0], breaks, [len(values)]]).astype(np.int64)
    return breaks[_survivors(partial_sums(values), breaks, float(sd), float(least_z), most)][1:-1]
