"""Sorts probes into copy-number populations (Staaf et al. 2007, steps 3 to 5).

Quiet probes are segmented, and the segments' levels fall into three clusters, of which close ones merge. A segment
weighs as much as the stretch of genome that it covers.
"""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cghdesk.engine.robust import (
    autosomal_mask,
    block_breaks,
    means_between,
    partial_sums,
    probe_sd,
    smooth_outliers,
    subsample,
    weighted_median,
    windowed_sd,
)
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.spacing import fit_mask, spacing_of
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.quantiles import median

# The paper's
WINDOW = 11  # probes
MERGE_DISTANCE = 0.2  # log2
MOST_POPULATIONS = 3

NEAR_TIE = 0.7  # a population this large beside the largest could overtake it after a small change upstream
_MOST_POINTS = 12_000  # populations are broad, so dense arrays are averaged down to this many points
_LEVEL_LIMIT = 1.0  # levels further from the median count as this far, so that no amplicon takes a cluster
_BIN_WIDTH = 0.01  # log2


@dataclass(frozen=True, eq=False, kw_only=True)
class Populations:
    label: Integers  # for each probe, from the lowest population up; -1 off the autosomes
    quiet: Mask  # probes whose surroundings vary less than the median
    segment_level: Floats  # for each probe
    stretch: Floats  # bp, for each probe
    levels: Floats
    shares: Floats  # of the autosomes' length

    def core(self, population: int) -> Mask:
        """The population's probes, less those of segments that were merged in from some way off, such as a mosaic."""
        near = np.abs(self.segment_level - self.levels[population]) <= MERGE_DISTANCE / 2
        return (self.label == population) & near

    def near_largest(self) -> list[int]:
        """The populations that could each be called the largest, from low to high.

        Only their cores count: tetrasomies and subclones that were merged in say nothing for a level.
        """
        sizes = [self.stretch[self.core(population)].sum() for population in range(len(self.levels))]
        return [population for population, size in enumerate(sizes) if size >= NEAR_TIE * max(sizes)]

    def split(self, population: int, level: float) -> "Populations | None":
        """With one population parted into its segments below a level and above it. None unless it has both."""
        members = self.label == population
        above = members & (self.segment_level > level)
        if not above.any() or np.array_equal(above, members):
            return None
        return self._relabelled(self.label + (above | (self.label > population)))

    def merged(self, distance: float) -> "Populations":
        """With the populations that lie closer than this made one."""
        if len(self.levels) == 1 or np.diff(self.levels).min() >= distance:
            return self
        lower = int(np.argmin(np.diff(self.levels)))
        return self._relabelled(self.label - (self.label > lower)).merged(distance)

    def _relabelled(self, label: Integers) -> "Populations":
        groups = [label == number for number in range(label.max() + 1)]
        sizes = np.array([self.stretch[group].sum() for group in groups])
        levels = np.array([weighted_median(self.segment_level[group], self.stretch[group]) for group in groups])
        return replace(self, label=label, levels=levels, shares=sizes / sizes.sum())


def _cluster_costs(histogram: Floats) -> Floats:
    """Element [i, j] is the summed distance of the weight in bins i to j - 1 from its median bin."""
    weight = partial_sums(histogram)
    moment = partial_sums(histogram * np.arange(len(histogram)))
    first, stop = np.triu_indices(len(weight))
    after_median = np.clip(np.searchsorted(weight, (weight[first] + weight[stop]) / 2), first, stop)
    weight_below_less_above = 2 * weight[after_median] - weight[first] - weight[stop]
    moment_above_less_below = moment[first] + moment[stop] - 2 * moment[after_median]
    cost = np.full((len(weight), len(weight)), np.inf)
    cost[first, stop] = (after_median - 1) * weight_below_less_above + moment_above_less_below
    return cost


def _cluster_boundaries(levels: Floats, weights: Floats) -> list[float]:
    """The two levels that part three clusters, by weighted k-medians. Every pair is tried: nothing is random."""
    centre = weighted_median(levels, weights)
    bins = np.rint((np.clip(levels - centre, -_LEVEL_LIMIT, _LEVEL_LIMIT) + _LEVEL_LIMIT) / _BIN_WIDTH).astype(int)
    histogram = np.bincount(bins, weights, minlength=round(2 * _LEVEL_LIMIT / _BIN_WIDTH) + 1)
    cost = _cluster_costs(histogram.astype(float))
    # Element [i, j]: the bins below i, those from i to j, and those from j on.
    total_cost = cost[0][:, None] + cost + cost[:, -1][None, :]
    cuts = np.unravel_index(np.argmin(total_cost), cost.shape)
    return [centre - _LEVEL_LIMIT + (int(cut) - 0.5) * _BIN_WIDTH if cut else -np.inf for cut in cuts]


def _quiet_probes(positions: Positions, values: Floats, window: int) -> Mask:
    local_sd = np.concatenate([windowed_sd(values[rows], window) for _, rows in positions.by_chromosome()])
    return local_sd <= median(subsample(local_sd[fit_mask(positions)], _MOST_POINTS))


def _segment_quiet_probes(positions: Positions, values: Floats, quiet: Mask) -> tuple[Integers, Floats]:
    """Breaks over all the probes, and each segment's level, both from the quiet probes alone."""
    sd = probe_sd(positions, values)
    # A chromosome without a quiet probe still needs a level.
    has_quiet_probe = np.logical_or.reduceat(quiet, positions.offsets[:-1])
    rows = np.flatnonzero(quiet | np.repeat(~has_quiet_probe, np.diff(positions.offsets)))
    quiet_values = smooth_outliers(positions, values, sd)[rows]
    offsets = np.searchsorted(rows, positions.offsets)

    block_size = math.ceil(len(rows) / _MOST_POINTS)
    blocks = block_breaks(offsets, block_size)
    block_means = means_between(quiet_values, blocks)
    block_sd = sd / np.sqrt(block_size)
    block_offsets = np.searchsorted(blocks, offsets)
    inner_breaks = np.concatenate(
        [first + Cbs().breaks(block_means[first:stop], block_sd) for first, stop in pairwise(block_offsets)]
    )
    levels = means_between(quiet_values, blocks[np.union1d(inner_breaks, block_offsets)])
    return np.union1d(rows[blocks[inner_breaks]], positions.offsets), levels


def _merge_close_clusters(
    clusters: list[Mask], levels: Floats, sizes: Floats, merge_distance: float
) -> tuple[list[Mask], Floats]:
    """The clusters of segments that are left, from low to high, and their levels."""
    clusters = list(clusters)
    while True:
        centres = np.array([weighted_median(levels[cluster], sizes[cluster]) for cluster in clusters])
        if len(clusters) == 1 or np.diff(centres).min() >= merge_distance:
            return clusters, centres
        closest = int(np.argmin(np.diff(centres)))
        clusters[closest : closest + 2] = [clusters[closest] | clusters[closest + 1]]


def find_populations(
    positions: Positions, values: Floats, window: int = WINDOW, merge_distance: float = MERGE_DISTANCE
) -> Populations:
    quiet = _quiet_probes(positions, values, window)
    breaks, levels = _segment_quiet_probes(positions, values, quiet)
    stretch = spacing_of(positions).stretch
    sizes = np.add.reduceat(stretch, breaks[:-1])
    autosomal = autosomal_mask(positions)[breaks[:-1]]
    cluster_number = np.searchsorted(_cluster_boundaries(levels[autosomal], sizes[autosomal]), levels)
    clusters = [autosomal & (cluster_number == number) for number in np.unique(cluster_number[autosomal])]
    clusters, centres = _merge_close_clusters(clusters, levels, sizes, merge_distance)
    label = np.select(clusters, list(range(len(clusters))), default=-1).astype(np.int8)
    return Populations(
        label=np.repeat(label, np.diff(breaks)),
        quiet=quiet,
        segment_level=np.repeat(levels, np.diff(breaks)),
        stretch=stretch,
        levels=centres,
        shares=np.array([sizes[cluster].sum() for cluster in clusters]) / sizes[autosomal].sum(),
    )
