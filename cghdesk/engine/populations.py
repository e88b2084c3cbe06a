"""Sorts probes into copy-number populations (Staaf et al. 2007, steps 3 to 5).

Quiet probes are segmented, and the segments' levels fall into three clusters, of which close ones merge.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cghdesk.engine.robust import (
    anchor,
    block_breaks,
    means_between,
    probe_sd,
    tamed,
    thinned,
    weighted_median,
    windowed_sd,
)
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.model.probes import Floats, Integers, Mask, Positions

WINDOW, MERGE_DISTANCE = 11, 0.2  # the paper's
_MOST_POINTS = 12_000  # populations are broad, so dense arrays are averaged down to this many points
_REACH, _STEP = 1.0, 0.01  # levels further than _REACH from the median count as that far: no amplicon takes a cluster


@dataclass(frozen=True, eq=False)
class Populations:
    label: Integers  # for each probe, from the lowest population up; -1 off the autosomes
    quiet: Mask  # probes whose surroundings vary less than the median
    segment_level: Floats  # for each probe
    levels: Floats
    shares: Floats

    def core(self, population: int) -> Mask:
        """The population's probes, less those of segments that were merged in from some way off, such as a mosaic."""
        near = np.abs(self.segment_level - self.levels[population]) <= MERGE_DISTANCE / 2
        return (self.label == population) & near


def _three_clusters(levels: Floats, weights: Integers) -> list[float]:
    """The two cuts of the exact weighted k-medians optimum, so there is no random start."""
    middle = weighted_median(levels, weights)
    cells = np.rint((np.clip(levels - middle, -_REACH, _REACH) + _REACH) / _STEP).astype(int)
    mass = np.bincount(cells, weights, round(2 * _REACH / _STEP) + 1)
    count, moment = (np.concatenate([[0], np.cumsum(terms)]) for terms in (mass, mass * np.arange(len(mass))))
    low, high = np.triu_indices(len(count))
    centre = np.clip(np.searchsorted(count, (count[low] + count[high]) / 2), low, high)
    cost = np.full((len(count), len(count)), np.inf)
    cost[low, high] = (centre - 1) * (2 * count[centre] - count[low] - count[high]) + (
        moment[low] + moment[high] - 2 * moment[centre]
    )
    cuts = np.unravel_index(np.argmin(cost[0][:, None] + cost + cost[:, -1][None, :]), cost.shape)
    return [middle - _REACH + (int(cut) - 0.5) * _STEP if cut else -np.inf for cut in cuts]


def _segments(positions: Positions, values: Floats, quiet: Mask, sd: float) -> tuple[Integers, Floats]:
    """Breaks over all the probes, and levels, from the quiet probes of each chromosome."""
    kept = np.flatnonzero(quiet)
    offsets = np.searchsorted(kept, positions.offsets)
    size = -(-len(kept) // _MOST_POINTS)
    blocks = block_breaks(offsets, size)
    points, edges = means_between(values[kept], blocks), np.searchsorted(blocks, offsets)
    sd /= np.sqrt(size)
    inner = np.concatenate([first + Cbs().breaks(points[first:last], sd) for first, last in pairwise(edges)])
    levels = means_between(values[kept], blocks[np.union1d(inner, edges)])
    return np.union1d(kept[blocks[inner]], positions.offsets), levels


def find_populations(
    positions: Positions, values: Floats, window: int = WINDOW, merge_distance: float = MERGE_DISTANCE
) -> Populations:
    used = anchor(positions)
    local_sd = np.concatenate([windowed_sd(values[rows], window) for _, rows in positions.by_chromosome()])
    quiet = local_sd <= np.median(thinned(local_sd[used], _MOST_POINTS))
    # A chromosome without a quiet probe still needs a level.
    sampled = quiet | np.repeat(~np.logical_or.reduceat(quiet, positions.offsets[:-1]), np.diff(positions.offsets))
    sd = probe_sd(positions, values)
    breaks, levels = _segments(positions, tamed(positions, values, sd), sampled, sd)
    sizes = np.diff(breaks)
    counted = used[breaks[:-1]]
    cluster = np.searchsorted(_three_clusters(levels[counted], sizes[counted]), levels)
    groups = [counted & (cluster == k) for k in np.unique(cluster[counted])]
    while True:
        centres = np.array([weighted_median(levels[group], sizes[group]) for group in groups])
        if len(groups) == 1 or np.diff(centres).min() >= merge_distance:
            break
        closest = int(np.argmin(np.diff(centres)))
        groups[closest : closest + 2] = [groups[closest] | groups[closest + 1]]
    label = np.select(groups, list(range(len(groups))), -1).astype(np.int8)
    shares = np.array([sizes[group].sum() for group in groups]) / sizes[counted].sum()
    return Populations(np.repeat(label, sizes), quiet, np.repeat(levels, sizes), centres, shares)
