"""A sample's ratios as running sums, from which any stretch's mean and size come in a few steps."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cghdesk.engine.calling.constants import CLUSTER_PROBES
from cghdesk.engine.robust import LEAST_SD, accumulate, autosomal_mask, block_breaks, probe_sd, smooth_outliers
from cghdesk.engine.spacing import probes_within, spacing_of
from cghdesk.model.chromosomes import Y
from cghdesk.model.probes import Floats, Integers, Positions
from cghdesk.quantiles import median, row_medians

_LOCAL_PROBES = 50  # the noise of a place is that of so many probes around it
_SD_ERROR = 3.0  # over the root of the probes: between two and three standard errors of a robust SD


class Stretch(NamedTuple):
    """Sums over some probes. Those of two stretches add up to those of both."""

    probes: float
    weight: float
    weighted_log2: float
    weighted_gc: float  # of GC content, in SDs from the usual
    weighted_noise: float  # of the local noise's variance, as a multiple of the array's
    white: float  # of squared weight times that multiple
    reach: float  # the bases that the probes stand for, in usual spacings

    @property
    def level(self) -> float:
        return self.weighted_log2 / self.weight

    def plus(self, other: "Stretch") -> "Stretch":
        return Stretch(*(own + added for own, added in zip(self, other, strict=True)))

    def with_noise_up_to(self, most: float) -> "Stretch":
        scale = min(most * self.weight / self.weighted_noise, 1)
        return self._replace(weighted_noise=scale * self.weighted_noise, white=scale * self.white)

    def less(self, part: "Stretch") -> "Stretch":
        return Stretch(*(own - removed for own, removed in zip(self, part, strict=True)))


@dataclass(frozen=True, eq=False)
class Sums:
    positions: Positions
    raw: Floats
    values: Floats  # with single outliers pulled in
    weights: Floats
    local_noise: Floats  # for each probe, the variance there as a multiple of the array's; at least 1
    spacing: float  # in bp: the unit of reach
    table: Floats  # row i holds the fields of a Stretch, for the first i probes

    def between(self, first: int, stop: int) -> Stretch:
        return Stretch(*(self.table[stop] - self.table[first]).tolist())

    def less(self, offset: float) -> "Sums":
        """With zero moved to that level."""
        table = np.copy(self.table)  # in the same layout, for which the kernels are compiled
        table[:, Stretch._fields.index("weighted_log2")] -= offset * table[:, Stretch._fields.index("weight")]
        return replace(self, raw=self.raw - offset, values=self.values - offset, table=table)

    def levels_between(self, breaks: Integers) -> Floats:
        sums = Stretch(*np.diff(self.table[breaks], axis=0).T)
        return np.asarray(sums.level)


def sum_up(positions: Positions, values: Floats, edges: Integers, gc: Floats) -> Sums:
    """`edges` part the chromosomes and their zones. `gc` is each probe's GC content, in SDs from the usual."""
    smoothed = smooth_outliers(positions, values, probe_sd(positions, values))
    weights = probe_weights(positions)
    local_noise = _local_noise(positions, values, edges)
    stretch = spacing_of(positions).stretch
    spacing = backbone_spacing(positions)
    columns = (
        np.ones(len(values)),
        weights,
        weights * smoothed,
        weights * gc,
        weights * local_noise,
        weights**2 * local_noise,
        stretch / spacing,
    )
    by_field = np.zeros((len(columns), len(values) + 1))
    for sums, column in zip(by_field, columns, strict=True):
        sums[1:] = column
        accumulate(sums)
    return Sums(positions, values, smoothed, weights, local_noise, spacing, by_field.T)


@lru_cache(maxsize=4)
def backbone_spacing(positions: Positions) -> float:
    """The mean distance in bp between the probes of the design's even backbone."""
    spacing = spacing_of(positions)
    return float(spacing.stretch.sum() / spacing.backbone.sum())


@lru_cache(maxsize=4)
def probe_weights(positions: Positions) -> Floats:
    """1 for a probe of the backbone, and less where probes crowd, so that no tile can outvote its chromosome."""
    usual = spacing_of(positions).usual
    # Of a window that holds too many probes, one half reaches at least this many rows from its centre.
    rows_away = int(CLUSTER_PROBES + 1) // 2
    is_near = positions.start[rows_away:] - positions.start[:-rows_away] <= usual / 2
    may_crowd = np.zeros(len(positions), bool)
    may_crowd[rows_away:] = is_near
    may_crowd[:-rows_away] |= is_near
    crowd = probes_within(positions, usual, may_crowd)
    return np.minimum(CLUSTER_PROBES / crowd, 1)


def _local_noise(positions: Positions, values: Floats, edges: Integers) -> Floats:
    """A male's X, a lost Y, an amplicon or a tile can be noisier than the array. Only a sure excess counts."""
    steps = np.abs(np.diff(values, append=values[-1]))
    usual = max(median(steps[autosomal_mask(positions)]), LEAST_SD)
    by_zone = _least_median(steps, edges)
    on_y = positions.on(Y)
    if on_y.stop - on_y.start > 2:
        # Y has few probes, and is noisy far more often than not.
        by_zone[on_y] = median(steps[on_y][:-1])
    by_block = _least_median(steps, block_breaks(edges, _LOCAL_PROBES))
    return np.maximum(np.maximum(by_zone, by_block) / usual, 1) ** 2


def _least_median(steps: Floats, breaks: Integers) -> Floats:
    """For each probe, a lower confidence bound of the median step in its part. A part's last step leaves it."""
    sizes = np.diff(breaks)
    medians = np.zeros(len(sizes))
    for size in np.unique(sizes[sizes > 2]).tolist():
        parts = np.flatnonzero(sizes == size)
        medians[parts] = row_medians(steps[breaks[parts, None] + np.arange(size - 1)])
    return np.repeat(medians / (1 + _SD_ERROR / np.sqrt(sizes)), sizes)
