"""The robust fit of the ratio on GC, which neither eats a change nor invents one.

The bias is a sum of curves, one for each window. Slopes come only from within stretches that lie at one level, so
no step between two stretches can pass for bias. The first fit is straight, and trusts short stretches alone. Later
ones may curve, and trust whole chromosomes less the candidate changes that the fit before them laid bare.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cghdesk.engine.robust import (
    LEAST_SD,
    block_breaks,
    dlrs,
    means_between,
    partial_sums,
    steps_between_blocks,
    subsample,
    weighted_median,
)
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.spacing import fit_mask, spacing_of
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.quantiles import mad_sd, median, quantiles

USUAL_GC = 0.41
GC_UNIT = 0.05  # slopes are for five points of GC
_TABLE_STEPS = 10_000  # a curve is looked up, at so many contents

# A line may bend at these quantiles of GC. They crowd towards the rich end, where GC has its long tail.
_BEND_QUANTILES = np.array([1 / 4, 1 / 2, 3 / 4, 15 / 16, 63 / 64])
# So much must lie beyond a bend, or one place could set the slope there.
_LEAST_BEYOND_PROBES = 60
_LEAST_BEYOND_WINDOWS = 15
_MOST_QUANTILE_PROBES = 5000
# The expected change of slope at a bend, as a share of the bias's SD. A faint bias thus stays nearly straight.
_CURVE_SHARE = 0.3

_HUBER_SDS = 1.345  # the usual limit, which keeps 95% efficiency on Gaussian noise
# The windows overlap, so their slopes need a little shrinking to stay finite on few probes.
_RIDGE_PER_PROBE = 1e-3
_LEAST_RIDGE = 10

_SHORT_STRETCH = 1_500_000  # bp: few so short hold a breakpoint, and GC still varies within them
_LEAST_STRETCH_PROBES = 8
_REFITS = 3
_MOST_BLOCKS = 400  # of a chromosome, in the search for candidates
_LOG2_LIMIT = 3  # keeps one outlier from deciding a block's mean
_CANDIDATE_Z = 3  # lenient, for a false candidate costs the fit next to nothing
_LEAST_STEPS = 12  # that do not overlap, to measure the noise at a length


@dataclass(frozen=True, eq=False)
class _Curve:
    """The shapes of one window's bias: a parabola with bends, which runs straight on where probes are few."""

    low: float
    high: float
    bends: Floats

    @classmethod
    def allowed_by(cls, gc: Floats, probes_a_window: float) -> "_Curve":
        least_share = max(_LEAST_BEYOND_PROBES, _LEAST_BEYOND_WINDOWS * probes_a_window) / len(gc)
        at_bends = _BEND_QUANTILES[np.minimum(_BEND_QUANTILES, 1 - _BEND_QUANTILES) >= least_share]
        tail = min(least_share, 1 / 4)
        low, high, *bends = quantiles(subsample(gc, _MOST_QUANTILE_PROBES), [tail, 1 - tail, *at_bends])
        return cls(low, high, np.unique(bends))

    def terms(self, gc: Floats) -> Floats:
        """A row for GC, one for its square, and one for the distance from each bend."""
        scaled = (gc - USUAL_GC) / GC_UNIT
        inside = (np.clip(gc, self.low, self.high) - USUAL_GC) / GC_UNIT
        square = inside * (2 * scaled - inside)  # outside, the tangent
        return np.vstack([scaled, square, np.abs(gc - self.bends[:, None]) / (2 * GC_UNIT)])

    @property
    def is_curved(self) -> Mask:
        """For each term: all are, but the first."""
        return np.arange(2 + len(self.bends)) > 0

    def at(self, gc: Floats, slopes: Floats) -> Floats:
        table = slopes @ self.terms(np.linspace(0, 1, _TABLE_STEPS + 1))
        return table.take(np.rint(gc * _TABLE_STEPS).astype(np.intp), mode="clip")


def fit_bias(gc: Floats, windows: list[int], values: Floats, positions: Positions, rows: Integers) -> Floats:
    """The bias at every probe, fitted on `rows`. `gc` has a row for each window."""
    gap = float(spacing_of(positions).stretch.sum(where=fit_mask(positions))) / len(rows)  # bp for each row
    curves = [_Curve.allowed_by(own[rows], window / gap) for own, window in zip(gc, windows, strict=True)]
    terms = np.concatenate([curve.terms(own[rows]) for curve, own in zip(curves, gc, strict=True)], dtype=np.float32)
    is_curved = np.concatenate([curve.is_curved for curve in curves])
    slopes = _slopes(terms, is_curved, values[rows], positions.take(rows).offsets, gap)
    slopes_by_curve = np.split(slopes, np.cumsum([len(curve.is_curved) for curve in curves])[:-1])
    bias = np.zeros(len(values))
    for curve, own, own_slopes in zip(curves, gc, slopes_by_curve, strict=True):
        bias += curve.at(own, own_slopes)
    return bias


def _slopes(terms: Floats, is_curved: Mask, values: Floats, offsets: Integers, gap: float) -> Floats:
    ridge = _RIDGE_PER_PROBE * len(values) + _LEAST_RIDGE
    short = block_breaks(offsets, max(round(_SHORT_STRETCH / gap), _LEAST_STRETCH_PROBES))
    straight = terms[~is_curved]
    bias = _huber_slopes(straight, values, _numbered(short), values, np.full(len(straight), ridge)) @ straight
    for _ in range(_REFITS):
        residual = values - bias
        curve_ridge = (dlrs(residual) / (_CURVE_SHARE * max(bias.std(), LEAST_SD))) ** 2
        slopes = _huber_slopes(terms, values, _stretches(residual, offsets), residual, ridge + is_curved * curve_ridge)
        bias = slopes @ terms
    return slopes


def _numbered(breaks: Integers) -> Integers:
    """For each probe, the number of the run that it lies in."""
    return np.repeat(np.arange(len(breaks) - 1), np.diff(breaks))


def _huber_slopes(terms: Floats, values: Floats, stretch: Integers, residual: Floats, ridge: Floats) -> Floats:
    """One round of Huber regression, weighted by the residuals so far. Each stretch has an intercept of its own."""
    order = np.argsort(stretch, kind="stable")
    _, starts, sizes = np.unique(stretch[order], return_index=True, return_counts=True)
    residual = residual[order] - np.repeat(np.add.reduceat(residual[order], starts) / sizes, sizes)
    limit = _HUBER_SDS * max(mad_sd(residual), LEAST_SD)
    weight = (limit / np.maximum(np.abs(residual), limit)).astype(np.float32)
    table = np.vstack([terms, values], dtype=np.float32).take(order, axis=1)
    means = np.add.reduceat(table * weight, starts, axis=1) / np.add.reduceat(weight, starts)
    table -= np.repeat(means, sizes, axis=1)
    table *= np.sqrt(weight)
    products = table @ table.T
    return np.linalg.solve(products[:-1, :-1] + np.diag(ridge), products[:-1, -1]).astype(np.float32)


def _stretches(residual: Floats, offsets: Integers) -> Integers:
    """Labels each probe. Each candidate change has a label of its own, and the rest of its chromosome shares one."""
    lengths, sds = _noise_by_length(residual)
    stretch = np.empty(len(residual), np.int64)
    for first, stop in pairwise(offsets):
        values = np.clip(residual[first:stop] - median(residual[first:stop]), -_LOG2_LIMIT, _LOG2_LIMIT)
        blocks = block_breaks(np.array([0, len(values)]), math.ceil(len(values) / _MOST_BLOCKS))
        block_means = means_between(values, blocks)
        breaks = blocks[[0, *Cbs().breaks(block_means, max(dlrs(block_means), LEAST_SD)), -1]]
        sizes = np.diff(breaks)
        levels = means_between(values, breaks)
        heights = levels - weighted_median(levels, sizes)
        is_candidate = np.abs(heights) > _CANDIDATE_Z * np.interp(np.log(sizes), np.log(lengths), sds)
        labels = np.where(is_candidate, breaks[:-1], breaks[np.argmin(is_candidate)])  # a stretch's first row
        stretch[first:stop] = first + np.repeat(labels, sizes)
    return stretch


def _noise_by_length(values: Floats) -> tuple[Integers, Floats]:
    """The SD of the mean of 1, 2, 4... probes, from the steps between neighbouring means, which few changes enter."""
    sums = partial_sums(values)
    lengths = 2 ** np.arange(max(len(values) // (2 * _LEAST_STEPS), 1).bit_length())
    sds = []
    for length in lengths.tolist():
        stride = max(math.ceil((len(sums) - 2 * length) / _MOST_QUANTILE_PROBES), 1)
        sds.append(mad_sd(steps_between_blocks(sums, length, stride)) / np.sqrt(2))
    return lengths, np.minimum.accumulate(sds)
