"""Statistics that a few outlying probes cannot move."""

import math
from itertools import pairwise

import numpy as np

from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.quantiles import SD_PER_MAD, distinct, median, quantiles

LEAST_PROBES = 20  # fewer give no usable estimate of level or noise
LEAST_SD = 0.005  # keeps a profile without noise from dividing by zero

# Of a Gaussian
_IQR_PER_SD = 1.349
_CLIP_SDS = 2.5
_CLIPPED_VARIANCE = 0.9776  # the share of its variance that is left after clipping at _CLIP_SDS

_OUTLIER_SDS = 2
_RUNNING_MEAN_PROBES = 16
_LEAST_RUNNING_MEANS = 20  # that do not overlap; on fewer probes the window shrinks


def autosomal_mask(positions: Positions) -> Mask:
    """The probes that levels and noise are measured on: the autosomes, or all if the array has next to none there."""
    autosomal = positions.autosomal
    return autosomal if np.count_nonzero(autosomal) >= LEAST_PROBES else np.ones(len(positions), bool)


def subsample(values: Floats | Integers, most: int) -> np.ndarray:
    """At most `most` of the values, evenly spaced."""
    stride = max(math.ceil(len(values) / most), 1)
    return values[::stride]


def partial_sums(values: Floats) -> Floats:
    """Element i is the sum of the first i values, so `sums[j] - sums[i]` is that of `values[i:j]`."""
    sums = np.concatenate([[0.0], values], dtype=np.float64)
    accumulate(sums)
    return sums


@kernel
def accumulate(values: Floats) -> None:
    """Replaces each value by the sum up to it. np.cumsum gives the same, but takes four times as long."""
    total = 0.0
    for row in range(len(values)):
        total += values[row]
        values[row] = total


def steps_between_blocks(sums: Floats, size: int, stride: int) -> Floats:
    """From partial sums: the mean of a block less that of the block before it, for every `stride`th start."""
    return (sums[2 * size :: stride] - 2 * sums[size:-size:stride] + sums[: -2 * size : stride]) / size


def winsorized_sd(deviations: Floats) -> float:
    """The SD about zero, clipped at 2.5 robust SDs: nearly as safe as the MAD, and far steadier on few values."""
    size = np.abs(deviations)
    clipped = np.minimum(size, _CLIP_SDS * SD_PER_MAD * median(size))
    return float(np.sqrt(np.mean(clipped**2) / _CLIPPED_VARIANCE))


def dlrs(values: Floats) -> float:
    """Derivative log ratio spread: the probe noise, from the interquartile range of neighbours' differences."""
    if len(values) < 3:
        return 0.0
    low, high = quantiles(np.diff(values), [0.25, 0.75])
    return float((high - low) / _IQR_PER_SD / np.sqrt(2))


def probe_sd(positions: Positions, values: Floats) -> float:
    """The autosomes' DLRS, never zero."""
    return max(dlrs(values[autosomal_mask(positions)]), LEAST_SD)


def median_running_mean(values: Floats) -> float:
    """The median of running means. Skewed noise moves a plain median, and short changes would move a mean."""
    window = max(min(_RUNNING_MEAN_PROBES, len(values) // _LEAST_RUNNING_MEANS), 1)
    sums = partial_sums(values)
    return median(sums[window:] - sums[:-window]) / window


def smooth_outliers(positions: Positions, values: Floats, sd: float) -> Floats:
    """Pulls each probe to within two SDs of its nearer neighbour. Steps and changes of two probes are left alone."""
    result = np.array(values, np.float64)
    for _, rows in positions.by_chromosome():
        if rows.stop - rows.start >= 3:
            own = result[rows]
            padded = np.concatenate([own[1:2], own, own[-2:-1]])  # an end probe has one neighbour
            lowest = np.minimum(padded[:-2], padded[2:]) - _OUTLIER_SDS * sd
            highest = np.maximum(padded[:-2], padded[2:]) + _OUTLIER_SDS * sd
            np.clip(own, lowest, highest, out=own)
    return result


def windowed_sd(values: Floats, window: int) -> Floats:
    """The sample SD in a window around each value."""
    window = min(window, len(values))
    if window < 2:
        return np.zeros(len(values))
    sums = partial_sums(values)
    squares = partial_sums(values**2)
    variance = (squares[window:] - squares[:-window] - (sums[window:] - sums[:-window]) ** 2 / window) / (window - 1)
    return centred_on_probes(np.sqrt(np.maximum(variance, 0)), window)


def centred_on_probes(by_window: Floats, window: int) -> Floats:
    """From a value for each window to one for each probe. The probes at the ends take the nearest window's."""
    return np.concatenate([np.full(window // 2, by_window[0]), by_window, np.full((window - 1) // 2, by_window[-1])])


def weighted_median(values: Floats, weights: Floats | Integers) -> float:
    order = np.argsort(values, kind="stable")
    cumulative_weight = np.cumsum(weights[order])
    return float(values[order][np.searchsorted(cumulative_weight, cumulative_weight[-1] / 2)])


def means_between(values: Floats, breaks: Integers) -> Floats:
    """The mean of each run of values from one break to the next. The breaks include 0 and the length."""
    return np.add.reduceat(values, breaks[:-1], dtype=np.float64) / np.diff(breaks)


def block_breaks(offsets: Integers, size: int) -> Integers:
    """Breaks that cut each chromosome into blocks of about `size` probes."""
    breaks = []
    for first, stop in pairwise(offsets):
        block_count = max(round((stop - first) / size), 1)
        breaks.append(np.linspace(first, stop, block_count + 1).astype(np.int64))
    return distinct(np.concatenate(breaks))
