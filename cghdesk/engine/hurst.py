"""The Hurst parameter: how far along the genome an array's noise is correlated (Hu et al. 2007)."""

from enum import StrEnum, auto

import numpy as np

from cghdesk.engine.robust import LEAST_PROBES, partial_sums, subsample
from cghdesk.model.probes import Floats

_MOST_BLOCKS = 20_000
_HURST_SCALES = 2 ** np.arange(8)
_LEAST_HURST_BLOCKS = 8


class HurstMethod(StrEnum):
    VARIANCE = auto()
    DFA = auto()


def _blocks(values: Floats, size: int) -> Floats:
    """A row for each whole block of `size` values."""
    return values[: len(values) // size * size].reshape(-1, size)


def variance_spacing(values: Floats) -> Floats:
    """Two rows: block sizes, and the variance of the means of blocks of that size."""
    sizes = _HURST_SCALES[len(values) // _HURST_SCALES >= _LEAST_HURST_BLOCKS]
    sums = partial_sums(values)
    variances = [np.var(np.diff(sums[::size]) / size, ddof=1) for size in sizes.tolist()]
    return np.array([sizes, variances], float)


def fluctuation(values: Floats) -> Floats:
    """Detrended fluctuation analysis. Two rows: block sizes, and the RMS of the walk about each block's line."""
    walk = np.cumsum(values - values.mean())
    sizes = 4 * _HURST_SCALES  # a line through fewer probes leaves next to no residual
    sizes = sizes[len(values) // sizes >= _LEAST_HURST_BLOCKS]
    rms = []
    for size in sizes.tolist():
        blocks = subsample(_blocks(walk, size), _MOST_BLOCKS)
        x = np.arange(size) - (size - 1) / 2
        line = blocks.mean(axis=1, keepdims=True) + np.outer(blocks @ x / (x @ x), x)
        rms.append(np.sqrt(np.mean((blocks - line) ** 2)))
    return np.array([sizes, rms], float)


def log_slope(curve: Floats) -> float | None:
    """The slope of the second row against the first, on log scales. None with too few points, or without noise."""
    x, y = curve
    if len(x) < 3 or y.min() < 1e-12:
        return None
    return float(np.polyfit(np.log(x), np.log(y), 1)[0])


def hurst(values: Floats, method: str = HurstMethod.VARIANCE) -> float | None:
    """0.5 for independent noise, and nearer 1 the further it is correlated.

    With blocks of m probes, the fluctuation grows as m^H, and the variance of the means falls as m^(2H - 2).
    """
    if len(values) < LEAST_PROBES:
        return None
    if method == HurstMethod.DFA:
        return log_slope(fluctuation(values))
    slope = log_slope(variance_spacing(values))
    return None if slope is None else 1 + slope / 2
