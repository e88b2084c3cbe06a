"""Array noise at every scale (Hu et al. 2007).

Neighbouring probes err together, so the mean of n probes wanders far more than SD / sqrt(n).
"""

from enum import StrEnum, auto
from itertools import pairwise

import numpy as np

from cghdesk.engine.robust import LEAST_PROBES, LEAST_SD, partial_sums, subsample, weighted_median, winsorized_sd
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.results import Noise

_LEAST_BLOCKS = 12  # a scale with fewer independent blocks is extrapolated from the scales below it
_MOST_BLOCKS = 20_000
# Windows wider than this share of a chromosome hold a breakpoint too often, in a tumour, to show the noise.
_WIDEST_WINDOW_SHARE = 1 / 24
_ALWAYS_MEASURED_WINDOW = 4  # probes

# Slopes of log SD against log scale
_INDEPENDENT_SLOPE = -0.5
_FLATTEST_SLOPE = -0.1
_USUAL_SLOPE = -0.3
_SLOPE_SCALES = 4  # the last so many measured scales give the slope

_HURST_SCALES = 2 ** np.arange(8)
_LEAST_HURST_BLOCKS = 8


class HurstMethod(StrEnum):
    VARIANCE = auto()
    DFA = auto()


def _window_starts(offsets: Integers, size: int) -> Integers:
    """Overlapping windows that stay inside a chromosome."""
    stride = max(size // 4, int(offsets[-1]) // _MOST_BLOCKS, 1)
    return np.concatenate([np.arange(first, stop - size + 1, stride) for first, stop in pairwise(offsets)])


def _extrapolate(measured_sd: list[float], longest: int) -> Noise:
    """Carries the SDs at 1, 2, 4 ... probes on to the longest scale, at their last slope.

    No SD lies below that of independent noise, or above that of a smaller scale.
    """
    independent_sd = max(measured_sd[0], LEAST_SD) / np.sqrt(2.0 ** np.arange(len(measured_sd)))
    sd = np.maximum(measured_sd, independent_sd).tolist()
    tail = np.log2(sd[-_SLOPE_SCALES:])
    slope = _USUAL_SLOPE
    if len(tail) > 1:
        slope = float(np.clip(np.polyfit(np.arange(len(tail)), tail, 1)[0], _INDEPENDENT_SLOPE, _FLATTEST_SLOPE))
    while 2 ** (len(sd) - 1) < longest:
        sd.append(sd[-1] * 2**slope)
    return Noise(scales=tuple(2**power for power in range(len(sd))), sd=tuple(np.minimum.accumulate(sd).tolist()))


def noise_of_normal(values: Floats, offsets: Integers, longest: int) -> Noise:
    """From probes with no change among them: the SD of window means about zero.

    A chromosome shorter than the window counts as one window, so the largest scales show how chromosomes scatter.
    """
    sums = partial_sums(values)
    lengths = np.diff(offsets)
    chromosome_means = np.diff(sums[offsets]) / lengths
    sd: list[float] = []
    while not sd or 2 ** (len(sd) - 1) < longest:
        size = 2 ** len(sd)
        block_count = (lengths // size).sum()
        short = (lengths < size) & (lengths >= min(size, np.median(lengths)) / 4)
        if sd and block_count + short.sum() < _LEAST_BLOCKS:
            break
        starts = _window_starts(offsets, size)
        means = (sums[starts + size] - sums[starts]) / size
        # Windows overlap, so each short chromosome is repeated to weigh as much as its length would.
        repeats = max(round(len(means) / max(block_count, 1)), 1)
        sd.append(winsorized_sd(np.concatenate([means, np.repeat(chromosome_means[short], repeats)])))
    return _extrapolate(sd, longest)


def noise_despite_changes(values: Floats, offsets: Integers, longest: int) -> Noise:
    """From the steps between neighbouring windows, few of which hold a breakpoint. Blind to chromosomes' scatter."""
    sums = partial_sums(values)
    lengths = np.diff(offsets)
    widest = max(weighted_median(lengths.astype(float), lengths) * _WIDEST_WINDOW_SHARE, _ALWAYS_MEASURED_WINDOW)
    step_variances: list[float] = []
    size = 1
    while size <= widest and (lengths // (2 * size)).sum() >= _LEAST_BLOCKS:
        starts = _window_starts(offsets, 2 * size)
        half_steps = (sums[starts + 2 * size] - 2 * sums[starts + size] + sums[starts]) / (2 * size)
        step_variances.append(winsorized_sd(half_steps) ** 2)
        size *= 2
    if not step_variances:
        sd = winsorized_sd(np.diff(values)) / np.sqrt(2) if len(values) > 1 else LEAST_SD
        return _extrapolate([sd], longest)
    # A window's variance is that of the next larger window plus that of the step inside it.
    variances = np.cumsum(step_variances[::-1])[::-1] + 2 * step_variances[-1]
    return _extrapolate(np.sqrt(variances).tolist(), longest)


def variance_by_length(noise: Noise, longest: int) -> Floats:
    """Element n is the variance of the mean of n probes."""
    lengths = np.log(np.maximum(np.arange(longest + 1), 1))
    return np.exp(2 * np.interp(lengths, np.log(noise.scales), np.log(noise.sd)))


def _blocks(values: Floats, size: int) -> Floats:
    """A row for each whole block of `size` values."""
    return values[: len(values) // size * size].reshape(-1, size)


def variance_spacing(values: Floats) -> Floats:
    """Two rows: block sizes, and the variance of the means of blocks of that size."""
    sizes = _HURST_SCALES[len(values) // _HURST_SCALES >= _LEAST_HURST_BLOCKS]
    variances = [_blocks(values, size).mean(axis=1).var(ddof=1) for size in sizes.tolist()]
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
