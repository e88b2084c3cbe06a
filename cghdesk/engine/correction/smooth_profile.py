"""Averages a panel's members, and smooths their mean with a spline whose width cross-validation chooses."""

import numpy as np

from cghdesk.engine.spacing import spacing_of
from cghdesk.model.probes import Floats, Mask, Positions

_WIDTHS = (0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256)  # probes: the spline's widths that cross-validation chooses from
_VALIDATION_PROBES = 20_000
_VALIDATION_MEMBERS = 3
_GAP_WEIGHT = 0.01  # where nothing is known, a faint pull towards zero keeps the spline from swinging out


def spline(values: Floats, width: float) -> Floats:
    """A smoothing spline over probe order. NaN has no weight. `width` is its reach in probes.

    It minimizes sum(w (y - f)²) + width⁴ |D f|², where D takes second differences: (W + width⁴ DᵀD) f = W y.
    """
    known = np.isfinite(values)
    if len(values) < 4:
        return np.full(len(values), values[known].mean() if known.any() else 0.0)
    # The diagonal of DᵀD, and the two bands below it.
    bands = np.zeros((3, len(values)))
    bands[0] = 6
    bands[0, [0, -1]] = 1
    bands[0, [1, -2]] = 5
    bands[1, :-1] = -4
    bands[1, [0, -2]] = -2
    bands[2, :-2] = 1
    bands *= width**4
    bands[0] += np.where(known, 1, _GAP_WEIGHT)
    from scipy.linalg import solveh_banded  # here, so that an analysis without a panel starts without it

    smooth: Floats = solveh_banded(bands, np.where(known, values, 0), lower=True, check_finite=False)
    return smooth


def trimmed_mean(values: Floats, trim: float) -> Floats:
    """Down each column, skipping NaN. `trim` is the share left out, both tails together."""
    count = np.isfinite(values).sum(axis=0)
    tail = np.minimum(np.rint(count * trim / 2), (count - 1) // 2)
    rank = np.arange(len(values))[:, None]
    kept = (rank >= tail) & (rank < count - tail) & (count > 0)
    total = np.where(kept, np.sort(values, axis=0), 0).sum(axis=0)
    return np.where(count > 0, total / np.maximum(kept.sum(axis=0), 1), np.nan)


def best_width(members: Floats, probes: Mask, trim: float) -> float:
    """The width at which a member that is left out is best predicted by the others, at these probes."""
    members = members[:, np.flatnonzero(probes)[:_VALIDATION_PROBES]]
    errors = np.zeros(len(_WIDTHS))
    for left_out in range(min(len(members), _VALIDATION_MEMBERS)):
        common = trimmed_mean(np.delete(members, left_out, axis=0), trim)
        errors += [np.nansum(np.abs(members[left_out] - spline(common, width))) for width in _WIDTHS]
    return _WIDTHS[int(np.argmin(errors))]


def outside_tiles(positions: Positions) -> Mask:
    outside = np.ones(len(positions), bool)
    for tile in spacing_of(positions).tiles:
        outside[tile] = False
    return outside


def smooth_by_tiles(positions: Positions, mean: Floats, width: float, tile_width: float) -> Floats:
    """A spline for each tile, and one for the rest of each chromosome: a tile says nothing about the Mb around it."""
    smooth = np.empty(len(mean))
    outside = outside_tiles(positions)
    for _, rows in positions.by_chromosome():
        rest = rows.start + np.flatnonzero(outside[rows])
        smooth[rest] = spline(mean[rest], width)
    for tile in spacing_of(positions).tiles:
        smooth[tile] = spline(mean[tile], tile_width)
    return smooth
