"""The best cut of a chromosome into 1, 2, 3 ... segments, by dynamic programming.

The programme is exact on short chromosomes. On long ones it is pruned to the breaks that survive bottom-up merging,
and each chosen break is then moved to its best place between its neighbours.
"""

import math
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.robust import partial_sums
from cghdesk.engine.segmentation.merging import strongest
from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers

MOST_CANDIDATES = 600
_LEAST_VARIANCE = 0.05  # of the probe noise's; else two equal probes would be an endlessly likely segment


@kernel
def _programme(
    places: Integers, sums: Floats, squares: Floats, most: int, width: int, floor: float
) -> tuple[Floats, Integers]:
    """With a `floor` for the variance, each segment has a variance of its own."""
    count = len(places)
    cost, previous = np.full((count, most), np.inf), np.zeros((count, most), np.int64)
    for j in range(1, count):
        for i in range(j):
            n = places[j] - places[i]
            if n < width:
                break
            own = squares[j] - squares[i] - (sums[j] - sums[i]) ** 2 / n
            if floor > 0:
                own = n * math.log(max(own / n, floor))
            if i == 0:
                cost[j, 0] = own
            for k in range(1, min(i + 1, most)):
                if cost[i, k - 1] + own < cost[j, k]:
                    cost[j, k], previous[j, k] = cost[i, k - 1] + own, i
    return cost[count - 1], previous


@dataclass(frozen=True, eq=False)
class BestCuts:
    costs: Floats  # costs[k]: with k breaks, the squared error, or the sum of n log variance
    _places: Integers
    _previous: Integers
    _sums: Floats
    _width: int

    def with_breaks(self, count: int) -> Integers:
        chosen = [len(self._places) - 1]
        for k in range(count, 0, -1):
            chosen.append(int(self._previous[chosen[-1], k]))
        breaks = self._places[[0, *chosen[::-1]]]
        if len(self._places) < len(self._sums):
            sums = self._sums
            for k in range(1, len(breaks) - 1):
                first, last = breaks[k - 1], breaks[k + 1]
                at = np.arange(first + self._width, last - self._width + 1)
                fit = (sums[at] - sums[first]) ** 2 / (at - first) + (sums[last] - sums[at]) ** 2 / (last - at)
                breaks[k] = at[np.argmax(fit)]
        return breaks[1:-1]


def best_cuts(values: Floats, sd: float, most_segments: int, width: int, own_variance: bool = False) -> BestCuts:
    inner: Integers = np.arange(1, len(values))
    if len(inner) > MOST_CANDIDATES:
        inner = strongest(values, inner, sd, 0, MOST_CANDIDATES)
    places = np.concatenate([[0], inner, [len(values)]]).astype(np.int64)
    sums, squares = partial_sums(values), partial_sums(values**2)
    floor = _LEAST_VARIANCE * sd**2 if own_variance else 0.0
    costs, previous = _programme(
        places, sums[places], squares[places], min(most_segments, len(places) - 1), width, floor
    )
    return BestCuts(costs[np.isfinite(costs)], places, previous, sums, width)
