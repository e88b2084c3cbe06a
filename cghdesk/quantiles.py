"""Medians and quantiles as numpy defines them, several times sooner. An analysis takes hundreds of them.

numpy selects one rank with vector instructions, but its own `median` and `quantile` ask for several ranks at once,
which takes a slower path.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]

SD_PER_MAD = 1.4826  # of a Gaussian


def _rank_and_next(values: Floats, rank: int) -> tuple[float, float]:
    """The value of a rank, counted from 0, and the next larger. That is NaN if any value is. It reorders `values`."""
    values.partition(rank)
    return values[rank], values[rank + 1 :].min()


def median(values: Floats) -> float:
    if len(values) < 2:
        return float(np.median(values))
    if len(values) % 2:
        return float(_rank_and_next(values.copy(), len(values) // 2 - 1)[1])
    lower, upper = _rank_and_next(values.copy(), len(values) // 2 - 1)
    return float((lower + upper) / 2)


def mad_sd(values: Floats) -> float:
    """The SD, estimated from the median absolute deviation."""
    return SD_PER_MAD * median(np.abs(values - median(values)))


def quantiles(values: Floats, shares: Iterable[float]) -> list[float]:
    """For each share from 0 to 1, the value with that share below it, interpolated between neighbouring ranks."""
    if len(values) < 2:
        return [float(np.quantile(values, share)) for share in shares]
    reordered = values.copy()
    found = []
    for share in shares:
        place = share * (len(values) - 1)
        rank = min(math.floor(place), len(values) - 2)
        lower, upper = _rank_and_next(reordered, rank)
        found.append(float(lower) + (float(upper) - float(lower)) * (place - rank))
    return found


def row_medians(table: Floats) -> Floats:
    """Of a table without NaN."""
    ordered = np.sort(table, axis=1)
    width = table.shape[1]
    return (ordered[:, (width - 1) // 2] + ordered[:, width // 2]) / 2


def distinct(values: Integers) -> Integers:
    """The different values, rising."""
    ordered = np.sort(values)
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0]
