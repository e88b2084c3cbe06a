"""Statistics that a few wild probes cannot move."""

from itertools import pairwise

import numpy as np

from cghdesk.model.probes import Floats, Integers, Mask, Positions

LEAST_PROBES = 20  # fewer give no usable estimate of level or noise
LEAST_SD = 0.005  # keeps a profile without noise from dividing by zero
_CENTRE_WINDOW = 16
_SD_PER_MAD = 1.4826
_CLIPPED_VARIANCE = 0.9776  # of a unit Gaussian clipped at 2.5


def anchor(positions: Positions) -> Mask:
    """The probes that levels and noise are measured on: the autosomes, unless the array has next to none."""
    autosomal = positions.autosomal
    return autosomal if autosomal.sum() >= LEAST_PROBES else np.ones(len(positions), bool)


def thinned(values: Floats | Integers, most: int) -> np.ndarray:
    """At most `most` of the values, evenly spread."""
    return values[:: -(-len(values) // most) or 1]


def partial_sums(values: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(values, dtype=np.float64)])


def mad_sd(values: Floats) -> float:
    return _SD_PER_MAD * float(np.median(np.abs(values - np.median(values))))


def spread(deviations: Floats) -> float:
    """The SD about zero, clipped at 2.5 robust SDs: nearly as safe as the MAD, and far steadier on few values."""
    size = np.abs(deviations)
    clipped = np.minimum(size, 2.5 * _SD_PER_MAD * np.median(size))
    return float(np.sqrt(np.mean(clipped**2) / _CLIPPED_VARIANCE))


def dlrs(values: Floats) -> float:
    """Derivative log ratio spread: the probe noise, from the interquartile range of neighbours' differences."""
    if len(values) < 3:
        return 0.0
    low, high = np.percentile(np.diff(values), [25, 75])
    return float((high - low) / 1.349 / np.sqrt(2))


def probe_sd(positions: Positions, values: Floats) -> float:
    return max(dlrs(values[anchor(positions)]), LEAST_SD)


def level_of(values: Floats) -> float:
    """The mean, after clipping at four robust SDs from the median."""
    middle, reach = np.median(values), 4 * mad_sd(values)
    return float(np.clip(values, middle - reach, middle + reach).mean())


def centre_of(values: Floats) -> float:
    """The median of running means. Skewed noise moves a plain median, and short changes would move a mean."""
    window = max(min(_CENTRE_WINDOW, len(values) // 20), 1)
    sums = partial_sums(values)
    return float(np.median(sums[window:] - sums[:-window])) / window


def tamed(positions: Positions, values: Floats, sd: float) -> Floats:
    """Pulls each probe to within two SDs of its nearer neighbour. Steps and changes of two probes are left alone."""
    result = np.array(values, np.float64)
    for _, rows in positions.by_chromosome():
        if rows.stop - rows.start >= 3:
            padded = np.pad(result[rows], 1, mode="reflect")
            left, right = padded[:-2], padded[2:]
            result[rows] = np.clip(padded[1:-1], np.minimum(left, right) - 2 * sd, np.maximum(left, right) + 2 * sd)
    return result


def windowed_sd(values: Floats, window: int) -> Floats:
    """The sample SD in a window around each value."""
    window = min(window, len(values))
    if window < 2:
        return np.zeros(len(values))
    sums, squares = partial_sums(values), partial_sums(values**2)
    variance = (squares[window:] - squares[:-window] - (sums[window:] - sums[:-window]) ** 2 / window) / (window - 1)
    return np.pad(np.sqrt(np.maximum(variance, 0)), (window // 2, (window - 1) // 2), mode="edge")


def weighted_median(values: Floats, weights: Floats | Integers) -> float:
    order = np.argsort(values, kind="stable")
    running = np.cumsum(weights[order])
    return float(values[order][np.searchsorted(running, running[-1] / 2)])


def means_between(values: Floats, breaks: Integers) -> Floats:
    """The mean of each run of values from one break to the next. The breaks include 0 and the length."""
    return np.add.reduceat(values, breaks[:-1], dtype=np.float64) / np.diff(breaks)


def block_breaks(offsets: Integers, size: int) -> Integers:
    """Breaks that cut each chromosome into blocks of about `size` probes."""
    pieces = (
        np.linspace(first, last, max(round((last - first) / size), 1) + 1).astype(np.int64)
        for first, last in pairwise(offsets)
    )
    return np.unique(np.concatenate(list(pieces)))
