"""How far the means of 1, 2, 4 ... values scatter about zero. For a panel's profiles, whose every bump counts."""

from itertools import pairwise

import numpy as np

from cghdesk.engine.robust import LEAST_SD, partial_sums, winsorized_sd
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.results import Noise

_LEAST_BLOCKS = 12  # a scale with fewer independent blocks is extrapolated from the scales below it
_MOST_BLOCKS = 20_000

# Slopes of log SD against log scale
_INDEPENDENT_SLOPE = -0.5
_FLATTEST_SLOPE = -0.1
_USUAL_SLOPE = -0.3
_SLOPE_SCALES = 4  # the last so many measured scales give the slope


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


def scatter_by_length(values: Floats, offsets: Integers, longest: int) -> Noise:
    """The SD of window means about zero.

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
