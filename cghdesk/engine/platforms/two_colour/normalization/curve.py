"""A lowess curve of M against A."""

import numpy as np

from cghdesk.engine.platforms.two_colour.normalization.lowess import lowess
from cghdesk.engine.robust import subsample
from cghdesk.model.probes import Floats
from cghdesk.quantiles import median, quantiles, row_medians

# Staaf et al. 2007
SPAN = 0.33
ITERATIONS = 4

_MOST_POINTS = 6000  # more are averaged with their neighbours in A, which moves so smooth a curve by next to nothing
_LEAST_NEIGHBOURS = 30  # behind each point of the curve
_FITS = 40  # the curve is fitted at about this many places
_SPARSE_END = 0.005  # of the points. They would let a few probes tilt the curve, and with it a homozygous loss.
_MOST_CURVE_POINTS = 400
_TABLE_STEPS = 2**14  # on so many even steps a curve can be looked up, which is far quicker than searching it


def fit_curve(intensity: Floats, log2: Floats, span: float = SPAN, iterations: int = ITERATIONS) -> Floats:
    """Two rows: A, rising, and M."""
    order = np.argsort(intensity, kind="stable")
    a = intensity[order]
    m = log2[order]
    if (group := len(a) // _MOST_POINTS) > 2:
        whole = len(a) // group * group
        a = row_medians(a[:whole].reshape(-1, group))
        m = row_medians(m[:whole].reshape(-1, group))
    low, high = quantiles(a, [_SPARSE_END, 1 - _SPARSE_END])
    is_inside = (a >= low) & (a <= high)
    if high - low < 1e-6 or not is_inside.any():
        return np.array([[low, high + 1e-6], [median(m)] * 2])
    fitted = lowess(a, m, max(span, _LEAST_NEIGHBOURS / len(a)), iterations, delta=(high - low) / _FITS)
    return np.array([subsample(row[is_inside], _MOST_CURVE_POINTS) for row in (a, fitted)])


def curve_at(curve: Floats, intensity: Floats) -> Floats:
    """The curve's M at each intensity. It runs on flat at both ends."""
    a, m = curve
    if len(intensity) <= _TABLE_STEPS or a[0] == a[-1]:
        return np.interp(intensity, a, m)
    table = np.interp(np.linspace(a[0], a[-1], _TABLE_STEPS + 1), a, m)
    place = np.clip((intensity - a[0]) * (_TABLE_STEPS / (a[-1] - a[0])), 0, _TABLE_STEPS)
    step = np.minimum(place.astype(np.intp), _TABLE_STEPS - 1)
    return table[step] + (place - step) * np.diff(table)[step]
