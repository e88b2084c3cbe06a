"""A sample's noise at every length, measured so that its changes cannot inflate it.

Neighbouring probes err together, so the mean of n probes wanders far more than SD / √n (Hu et al. 2007). The noise is
read from differences between neighbouring blocks of probes. A level does not enter a difference, and breakpoints are
few. The variance of a mean then has three parts:

    white noise, which falls with the number of probes
  + waves, which fall with the number of bases
  + the error of GC correction and of the baseline, which does not fall at all
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.special import ndtri

from cghdesk.engine.calling.constants import (
    GC_LEVERAGE,
    LEAST_BLOCK_PAIRS,
    LEAST_LEVEL_SD,
    MOST_GC_SCORE,
    MOST_GC_SD,
    NOISE_SLOPES,
    UNEVEN_RESPONSE,
)
from cghdesk.engine.calling.sums import Stretch, Sums
from cghdesk.engine.robust import LEAST_SD, autosomal_mask, partial_sums, steps_between_blocks, winsorized_sd
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.results import Noise

_MOST_PAIRS = 20_000  # of blocks, at one scale: more add time and no precision
_SLOPE_SCALES = 4  # the last so many measured scales give the slope
CHROMOSOMES = 22  # a usual chromosome is this share of a genome


@dataclass(frozen=True, eq=False)
class NoiseModel:
    white: float  # the variance of one probe that its neighbours do not share
    waves: Floats  # element r is the variance that a stretch of r usual spacings shares
    gc: float  # the variance for each squared SD of GC content
    uneven: float  # the SD of a level, as a share of itself
    probes: int  # on the array
    reach: float  # of the whole array, in usual spacings

    def wave(self, reach: float) -> float:
        return float(self.waves[min(round(reach), len(self.waves) - 1)])

    def white_variance(self, stretch: Stretch) -> float:
        return self.white * stretch.white / stretch.weight**2

    def gc_variance(self, score: float) -> float:
        return self.gc * min(abs(score), MOST_GC_SCORE) ** 2

    def shared_variance(self, stretch: Stretch) -> float:
        """Of a stretch's mean about its true level, less the white noise."""
        waves = self.wave(stretch.reach) * stretch.weighted_noise / stretch.weight
        return waves + self.gc_variance(stretch.weighted_gc / stretch.weight) + LEAST_LEVEL_SD**2

    def sd(self, stretch: Stretch) -> float:
        return float(np.sqrt(self.white_variance(stretch) + self.shared_variance(stretch)))

    def with_waves_up_to(self, sd: float) -> "NoiseModel":
        largest = float(self.waves[0])
        return replace(self, waves=self.waves * sd**2 / largest) if largest > sd**2 else self

    def by_length(self) -> Noise:
        """As a result stores it."""
        scales = tuple(2**power for power in range(len(self.waves).bit_length()))
        variances = [self.white / scale + self.wave(scale) + LEAST_LEVEL_SD**2 for scale in scales]
        return Noise(scales, tuple(np.sqrt(variances).tolist()), probe_sd=float(np.sqrt(self.white)))


def measure_noise(sums: Sums, breaks: Integers) -> NoiseModel:
    """On the autosomes' backbone. No pair of blocks straddles one of the `breaks`."""
    positions = sums.positions
    rows = np.flatnonzero(autosomal_mask(positions) & spacing_of(positions).backbone)
    whole = sums.between(0, len(positions))
    longest = max(sums.between(first, stop).reach for first, stop in pairwise(positions.offsets))
    measured = _block_variances(sums.values[rows], np.unique(np.searchsorted(rows, breaks)))
    white = measured[0]
    waves = _waves(measured, longest, whole.reach)
    usual_chromosome = max(whole.reach / max(len(positions.chromosomes), CHROMOSOMES), 1)
    chromosome_variance = white / usual_chromosome + waves[min(round(usual_chromosome), len(waves) - 1)]
    return NoiseModel(
        white=white,
        waves=waves,
        gc=min(GC_LEVERAGE**2 * float(chromosome_variance), MOST_GC_SD**2),
        uneven=UNEVEN_RESPONSE,
        probes=len(positions),
        reach=whole.reach,
    )


def _block_variances(values: Floats, breaks: Integers) -> Floats:
    """s²(m) for m = 1, 2, 4 ...: half the robust variance of (the mean of m probes) - (the mean of the next m)."""
    sums = partial_sums(values)
    lengths = np.diff(breaks)
    rows_to_break = np.repeat(breaks[1:], lengths) - np.arange(len(values))
    variances: list[float] = []
    while True:
        size = 2 ** len(variances)
        if variances and (lengths[lengths >= 2 * size] / (2 * size)).sum() < LEAST_BLOCK_PAIRS:
            return np.array(variances)
        stride = max(size // 4, len(values) // _MOST_PAIRS, 1)
        steps = steps_between_blocks(sums, size, stride)
        steps = steps[rows_to_break[::stride][: len(steps)] >= 2 * size]
        variance = winsorized_sd(steps) ** 2 / 2 if len(steps) else 0
        variances.append(max(variance, LEAST_SD**2 / size))


def _waves(measured: Floats, longest: float, whole: float) -> Floats:
    """The variance that a stretch shares, for each reach up to twice the longest chromosome's.

    The variance of a mean of n probes is the sum of s²(m) / 2 over m = n, 2n, 4n ..., up to the whole array.
    """
    last = np.log2(measured[-_SLOPE_SCALES:])
    slope = np.polyfit(np.arange(len(last)), last, 1)[0] if len(last) > 1 else NOISE_SLOPES[1]
    further_scales = np.arange(1, max(int(np.log2(max(whole, 1))) - len(measured), 0) + 2)
    block_variances = np.append(measured, measured[-1] * 2 ** (np.clip(slope, *NOISE_SLOPES) * further_scales))
    scales = 2.0 ** np.arange(len(block_variances))
    beyond_white = np.maximum(block_variances - measured[0] / scales, 0)
    shared = np.cumsum(beyond_white[::-1])[::-1] / 2
    reaches = np.maximum(np.arange(2 * round(longest) + 2), 1)
    return np.interp(np.log2(reaches), np.log2(scales), shared)


def critical_z(risk: float, tries: float) -> float:
    """The z that noise passes, either way, `risk` times in so many tries. Every chromosome offers at least one."""
    return float(-ndtri(risk / 2 / max(tries, CHROMOSOMES)))
