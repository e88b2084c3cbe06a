"""The levels at which long stretches of the genome lie.

A population merges levels that are close, and in a tumour its median may fall between them. Zero belongs on one.
"""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.robust import LEAST_PROBES, centred_on_probes, median_running_mean, partial_sums, subsample
from cghdesk.engine.spacing import fit_mask, spacing_of, thin
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.quantiles import mad_sd, median

_WINDOW = 15_000_000  # bp: long enough to average waves out, and shorter than nearly every arm
_LEAST_WINDOW_PROBES = 12
_LEAST_WINDOWS = 20  # that do not overlap; on a short genome the window shrinks
_MOST_WINDOWS = 2000
_LEAST_BLUR = 0.02  # log2: whole chromosomes of a normal array scatter about this much
_BLUR_PER_SD = 0.6  # of a window's mean: smooths chance peaks away, yet parts levels that are 2.5 SDs apart
_REACH = 3  # blurs: a plateau's windows lie this near its level
_WAVE_SDS = 2  # noise that is parted in two gives halves about this far apart
_SADDLE = 0.85  # of a peak's density: with no dip below this, it is a chance bump on a higher one
_GRID_STEPS = 4  # to a blur
_LOG2_LIMIT = 2  # from the median: keeps an amplicon from deciding a window's mean


@dataclass(frozen=True, eq=False)
class Plateau:
    level: float
    probes: Mask
    share: float  # of the genome that was searched


def find_plateaus(positions: Positions, values: Floats, among: Mask) -> list[Plateau]:
    """The peaks in the density of running means, from low to high. There is at least one."""
    among = thin(positions, among, 1)
    rows = np.flatnonzero(among)
    if len(rows) < 2 * LEAST_PROBES:
        return [Plateau(median_running_mean(values[rows]), among, 1)]
    window = _window(positions, len(rows))
    means = _running_means(values[rows], window)
    blur = max(_BLUR_PER_SD * _window_sd(means, window), _LEAST_BLUR)
    peaks = _peaks(subsample(means, _MOST_WINDOWS), blur)

    nearest = np.searchsorted((peaks[1:] + peaks[:-1]) / 2, means)
    is_near = np.abs(means - peaks[nearest]) <= _REACH * blur
    plateaus = []
    for number in np.flatnonzero(np.bincount(nearest[is_near])):
        own_rows = rows[is_near & (nearest == number)]
        probes = np.zeros(len(values), bool)
        probes[own_rows] = True
        plateaus.append(Plateau(median_running_mean(values[own_rows]), probes, len(own_rows) / len(rows)))
    return plateaus


def wave_height(positions: Positions, values: Floats) -> float:
    """How far apart two levels may lie, and still be the crests and the troughs of the same waves."""
    values = values[fit_mask(positions)]
    if len(values) < 2 * LEAST_PROBES:
        return 0
    window = _window(positions, len(values))
    return _WAVE_SDS * _window_sd(_running_means(values, window), window)


def _window(positions: Positions, probes: int) -> int:
    return min(max(round(_WINDOW / spacing_of(positions).usual), _LEAST_WINDOW_PROBES), probes // _LEAST_WINDOWS)


def _window_sd(means: Floats, window: int) -> float:
    """Few neighbouring windows have a breakpoint between them, so their differences show the noise alone."""
    return mad_sd(subsample(means[window:] - means[:-window], _MOST_WINDOWS)) / 2**0.5


def _running_means(values: Floats, window: int) -> Floats:
    """The mean of a window around each value."""
    centre = median(values)
    sums = partial_sums(np.clip(values, centre - _LOG2_LIMIT, centre + _LOG2_LIMIT))
    return centred_on_probes((sums[window:] - sums[:-window]) / window, window)


def _peaks(means: Floats, blur: float) -> Floats:
    """The local maxima of a Gaussian kernel density."""
    step = blur / _GRID_STEPS
    reach = _REACH * _GRID_STEPS
    counts = np.bincount(np.rint((means - means.min()) / step).astype(int))
    kernel = np.exp(-((np.arange(-reach, reach + 1) / _GRID_STEPS) ** 2) / 2)
    density = np.convolve(counts.astype(np.float64), kernel)
    is_peak = (density[1:-1] > density[:-2]) & (density[1:-1] >= density[2:])
    peaks = [peak for peak in (np.flatnonzero(is_peak) + 1).tolist() if _stands_alone(density, peak)]
    return means.min() + (np.array(peaks) - reach) * step


def _stands_alone(density: Floats, peak: int) -> bool:
    """Whether the density dips between this peak and every higher place."""
    hill = np.cumsum(density < _SADDLE * density[peak])
    return bool(density[hill == hill[peak]].max() <= density[peak])
