"""Robust locally weighted regression (Cleveland 1979), with the numbers that statsmodels gives.

statsmodels itself loads pandas, which takes longer than analysing an array.
"""

import numpy as np

from cghdesk.model.probes import Floats, Integers
from cghdesk.quantiles import median

_OUTLIER_MADS = 6  # a residual this far out gets no weight
_TINY = 1e-12


def lowess(x: Floats, y: Floats, span: float, iterations: int, delta: float) -> Floats:
    """The fit at each x. `x` rises. Lines are fitted at points about `delta` apart, and the rest is interpolated."""
    anchors = _anchors(x, delta)
    size = min(max(int(span * len(x) + 1e-10), 2), len(x))
    # The nearest `size` points of each anchor begin where the next point would be no nearer than the first.
    firsts = np.searchsorted((x[:-size] + x[size:]) / 2, x[anchors])
    neighbours = firsts[:, None] + np.arange(size)
    offsets = x[neighbours] - x[anchors, None]
    values = y[neighbours]
    nearness = _tricube(offsets)

    fitted = np.interp(x, x[anchors], _lines_at_zero(offsets, values, nearness, y[anchors]))
    for _ in range(iterations):
        weights = nearness * _bisquare(np.abs(y - fitted))[neighbours]
        fitted = np.interp(x, x[anchors], _lines_at_zero(offsets, values, weights, y[anchors]))
    return fitted


def _anchors(x: Floats, delta: float) -> Integers:
    """Each is the last point within `delta` of the one before, or else the next point."""
    anchors = [0]
    while (beyond_ties := int(x.searchsorted(x[anchors[-1]], "right"))) < len(x):
        beyond_delta = min(int(x.searchsorted(x[anchors[-1]] + delta, "right")), len(x) - 1)
        anchors.append(max(beyond_delta - 1, beyond_ties))
    return np.array(anchors)


def _tricube(offsets: Floats) -> Floats:
    """Weights that fall from 1 at the anchor to 0 at the farthest neighbour of its row."""
    radius = np.maximum(-offsets[:, :1], offsets[:, -1:])
    distance = np.abs(offsets) / np.maximum(radius, _TINY)
    closeness = np.where(radius > 0, 1 - distance * distance * distance, 0)
    return closeness * closeness * closeness


def _bisquare(residuals: Floats) -> Floats:
    limit = _OUTLIER_MADS * median(residuals)
    scaled = np.minimum(residuals / limit, 1) if limit else (residuals > 0).astype(np.float64)
    return (1 - scaled**2) ** 2


def _lines_at_zero(offsets: Floats, values: Floats, weights: Floats, own_values: Floats) -> Floats:
    """Each row's weighted least-squares line, at its anchor. With under two points of any weight, the anchor stays."""
    has_line = np.count_nonzero(weights > _TINY, axis=1) >= 2
    total = np.where(has_line, weights.sum(axis=1), 1)
    mean_offset = np.vecdot(weights, offsets) / total
    centred = offsets - mean_offset[:, None]
    weighted = weights * centred
    slope = np.vecdot(weighted, values) / np.maximum(np.vecdot(weighted, centred), _TINY * total)
    return np.where(has_line, np.vecdot(weights, values) / total - slope * mean_offset, own_values)
