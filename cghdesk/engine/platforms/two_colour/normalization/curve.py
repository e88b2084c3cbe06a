"""A lowess curve of M against A."""

import numpy as np
from statsmodels.nonparametric.smoothers_lowess import lowess

from cghdesk.engine.robust import subsample
from cghdesk.model.probes import Floats

SPAN, ITERATIONS = 0.33, 4  # Staaf et al. 2007
_MOST_POINTS = 6000  # more are averaged with their neighbours in A, which moves so smooth a curve by next to nothing
_FITS = 40  # the curve is fitted at about this many places; without a delta, lowess is quadratic


def fit_curve(intensity: Floats, log2: Floats, span: float = SPAN, iterations: int = ITERATIONS) -> Floats:
    """Rows A and M, for np.interp, which extends the curve flat at both ends."""
    order = np.argsort(intensity, kind="stable")
    a, m = intensity[order], log2[order]
    if (group := len(a) // _MOST_POINTS) > 2:
        whole = len(a) // group * group
        a, m = (np.median(column[:whole].reshape(-1, group), axis=1) for column in (a, m))
    # The sparse ends would let a few probes tilt the curve, and with it every probe of a homozygous loss.
    low, high = np.percentile(a, [0.5, 99.5])
    flat = np.array([[low, high + 1e-6], [np.median(m)] * 2])
    if high - low < 1e-6:
        return flat
    with np.errstate(invalid="ignore", divide="ignore"):
        fitted = lowess(m, a, max(span, min(1, 30 / len(a))), iterations, (high - low) / _FITS, is_sorted=True)
    fitted = fitted[(a >= low) & (a <= high) & np.isfinite(fitted[:, 1])]
    return subsample(fitted, 400).T.copy() if len(fitted) else flat
