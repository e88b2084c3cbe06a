"""Array noise at every scale (Hu et al. 2007).

Neighbouring probes err together, so the mean of n probes wanders far more than SD / sqrt(n).
"""

from itertools import pairwise

import numpy as np

from cghdesk.engine.robust import LEAST_PROBES, LEAST_SD, partial_sums, spread, thinned, weighted_median
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.results import Noise

_LEAST_BLOCKS = 12  # a scale with fewer independent blocks is extrapolated from the scales below it
_MOST_BLOCKS = 20_000
# Windows wider than this share of a chromosome hold a breakpoint too often, in a tumour, to show the noise.
_WIDEST_STEP, _SHORT_STEP = 1 / 24, 4
HURST_SCALES = 2 ** np.arange(8)


def _window_starts(offsets: Integers, size: int) -> Integers:
    """Overlapping windows that stay inside a chromosome."""
    stride = max(size // 4, int(offsets[-1]) // _MOST_BLOCKS, 1)
    return np.concatenate([np.arange(first, last - size + 1, stride) for first, last in pairwise(offsets)])


def _extended(sd: list[float], longest: int) -> Noise:
    """Carries the measured scales on to the longest, at their last slope. Averaging never beats independence."""
    sd = np.maximum(sd, max(sd[0], LEAST_SD) / np.sqrt(2.0 ** np.arange(len(sd)))).tolist()
    tail = np.log2(sd[-4:])
    slope = np.clip(np.polyfit(np.arange(len(tail)), tail, 1)[0], -0.5, -0.1) if len(tail) > 1 else -0.3
    while 2 ** (len(sd) - 1) < longest:
        sd.append(sd[-1] * 2 ** float(slope))
    return Noise(tuple(2**k for k in range(len(sd))), tuple(np.minimum.accumulate(sd).tolist()))


def noise_of_normal(values: Floats, offsets: Integers, longest: int) -> Noise:
    """From probes with no change among them: the spread of window means about zero.

    A chromosome shorter than the window counts as one window, so the largest scales show how chromosomes scatter.
    """
    sums, lengths = partial_sums(values), np.diff(offsets)
    whole = np.diff(sums[offsets]) / lengths
    sd: list[float] = []
    while not sd or 2 ** (len(sd) - 1) < longest:
        size = 2 ** len(sd)
        short = (lengths < size) & (lengths >= min(size, np.median(lengths)) / 4)
        if sd and (lengths // size).sum() + short.sum() < _LEAST_BLOCKS:
            break
        starts = _window_starts(offsets, size)
        means = (sums[starts + size] - sums[starts]) / size
        # Windows overlap, so each short chromosome is repeated to weigh as much as its length would.
        weight = max(round(len(means) / max((lengths // size).sum(), 1)), 1)
        sd.append(spread(np.concatenate([means, np.repeat(whole[short], weight)])))
    return _extended(sd, longest)


def noise_despite_changes(values: Floats, offsets: Integers, longest: int) -> Noise:
    """From the steps between neighbouring windows, few of which hold a breakpoint. Blind to chromosomes' scatter."""
    sums = partial_sums(values)
    details: list[float] = []
    lengths = np.diff(offsets)
    widest = max(weighted_median(lengths.astype(float), lengths) * _WIDEST_STEP, _SHORT_STEP)
    while (size := 2 ** len(details)) <= widest and (lengths // (2 * size)).sum() >= _LEAST_BLOCKS:
        starts = _window_starts(offsets, 2 * size)
        details.append(spread((sums[starts + 2 * size] - 2 * sums[starts + size] + sums[starts]) / (2 * size)) ** 2)
    if not details:
        return _extended([spread(np.diff(values)) / np.sqrt(2) if len(values) > 1 else LEAST_SD], longest)
    # A window's variance is that of the next larger window plus that of the step inside it.
    return _extended(np.sqrt(np.cumsum(details[::-1])[::-1] + 2 * details[-1]).tolist(), longest)


def variance_by_length(noise: Noise, longest: int) -> Floats:
    """Element n is the variance of the mean of n probes."""
    lengths = np.log(np.maximum(np.arange(longest + 1), 1))
    return np.exp(2 * np.interp(lengths, np.log(noise.scales), np.log(noise.sd)))


def variance_spacing(values: Floats) -> Floats:
    """Rows m and the variance of the means of blocks of m probes."""
    scales = HURST_SCALES[len(values) // HURST_SCALES >= 8]
    variances = [values[: len(values) // m * m].reshape(-1, m).mean(axis=1).var(ddof=1) for m in scales]
    return np.array([scales, variances], float)


def fluctuation(values: Floats) -> Floats:
    """Detrended fluctuation analysis: rows m and the RMS of the walk about its line in blocks of m probes."""
    walk, scales = np.cumsum(values - values.mean()), 4 * HURST_SCALES[len(values) // HURST_SCALES >= 32]
    sizes = []
    for m in scales:
        blocks, x = thinned(walk[: len(walk) // m * m].reshape(-1, m), _MOST_BLOCKS), np.arange(m) - (m - 1) / 2
        line = blocks.mean(axis=1, keepdims=True) + np.outer(blocks @ x / (x @ x), x)
        sizes.append(np.sqrt(np.mean((blocks - line) ** 2)))
    return np.array([scales, sizes], float)


def log_slope(curve: Floats) -> float | None:
    if curve.shape[1] < 3 or curve[1].min() < 1e-12:
        return None
    return float(np.polyfit(np.log(curve[0]), np.log(curve[1]), 1)[0])


def hurst(values: Floats, method: str = "variance") -> float | None:
    """0.5 for independent noise, and nearer 1 the further it is correlated."""
    if len(values) < LEAST_PROBES:
        return None
    if method == "dfa":
        return log_slope(fluctuation(values))
    slope = log_slope(variance_spacing(values))
    return None if slope is None else 1 + slope / 2
