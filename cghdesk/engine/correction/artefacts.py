"""A panel's profiles in blocks of probes, and how large the artefacts among those blocks usually are."""

import math

import numpy as np

from cghdesk.engine.correction.scatter import scatter_by_length
from cghdesk.engine.robust import (
    LEAST_SD,
    block_breaks,
    means_between,
    partial_sums,
    steps_between_blocks,
    winsorized_sd,
)
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.model.results import Noise

LARGE_CHANGE = 9_000_000  # shorter steps are common among the artefacts themselves
LEAST_COPY_STEP = 0.2  # log2: where ratios are most compressed, a gain of one copy still reads well above this
_MOST_BLOCKS = 8000  # dense arrays are averaged down to this many
_LOG2_LIMIT = 3  # keeps one outlier from deciding a block's mean
_EDGE_WIDTHS = (4, 8, 16, 32, 64)  # blocks on each side of an edge
_LEAST_ARTEFACT_SD = 0.05


class Blocks:
    """Runs of neighbouring probes, none of which crosses a chromosome's end."""

    def __init__(self, positions: Positions) -> None:
        spacing = spacing_of(positions)
        self.edges = block_breaks(positions.offsets, math.ceil(len(positions) / _MOST_BLOCKS))  # as rows
        self.offsets = np.searchsorted(self.edges, positions.offsets)  # each chromosome's first block
        self.lengths = np.add.reduceat(spacing.stretch, self.edges[:-1])  # in bp
        # The even blocks cover the genome evenly: of a tile's blocks, no more than its thinned probes would fill.
        filled = partial_sums(means_between(spacing.thinned.astype(float), self.edges))
        self.even: Mask = np.diff(np.ceil(filled)) > 0
        self.even[self.offsets[:-1]] = True

    def rows(self, first: int, stop: int) -> slice:
        return slice(self.edges[first], self.edges[stop])

    def means(self, values: Floats) -> Floats:
        """Along the last axis, skipping NaN. An empty block gives 0."""
        known = np.isfinite(values)
        clipped = np.where(known, np.clip(values, -_LOG2_LIMIT, _LOG2_LIMIT), 0)
        sums = np.add.reduceat(clipped, self.edges[:-1], axis=-1, dtype=np.float64)
        return sums / np.maximum(np.add.reduceat(known, self.edges[:-1], axis=-1, dtype=np.int64), 1)

    def scatter(self, means: Floats) -> Noise:
        """Of one profile's block means about zero, at each number of blocks."""
        even_offsets = np.searchsorted(np.flatnonzero(self.even), self.offsets)
        return scatter_by_length(means[self.even], even_offsets, len(means))


class ArtefactModel:
    """How far the members' mean profile usually lies from zero, and how large its steps are."""

    def __init__(self, mean: Floats, blocks: Blocks) -> None:
        self._noise = blocks.scatter(mean)
        mean = mean[blocks.even]
        self._step_sds: dict[int, float] = {}
        sums = partial_sums(mean)
        for width in _EDGE_WIDTHS:
            if 2 * width < len(mean):
                steps = steps_between_blocks(sums, width, stride=1)
                self._step_sds[width] = max(winsorized_sd(steps), LEAST_SD)

    def sd(self, blocks: int) -> float:
        """Of the mean of so many blocks."""
        return self._noise.at(blocks)

    def expected_level(self, mean: Floats, first: int, stop: int) -> tuple[float, float]:
        """The normal level in a region of one chromosome, and its SD.

        Zero is one estimate. Each edge gives another: the region's level less the step into it. They are averaged
        by inverse variance.
        """
        length = stop - first
        level = mean[first:stop].mean()
        estimates = [(0.0, self.sd(length))]
        if width := self._best_width(min(first, length)):
            estimates.append((level - _step_at(mean, first, width), self._step_sds[width]))
        if width := self._best_width(min(len(mean) - stop, length)):
            estimates.append((level + _step_at(mean, stop, width), self._step_sds[width]))
        levels, sds = np.array(estimates).T
        weights = sds**-2
        return float(np.average(levels, weights=weights)), max(float(weights.sum() ** -0.5), _LEAST_ARTEFACT_SD)

    def _best_width(self, widest: int) -> int | None:
        """The width at which a step is measured with the least error."""
        widths = [width for width in self._step_sds if width <= widest]
        return min(widths, key=lambda width: self._step_sds[width], default=None)


def _step_at(values: Floats, edge: int, width: int) -> float:
    return float(values[edge : edge + width].mean() - values[edge - width : edge].mean())
