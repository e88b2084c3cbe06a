"""Finds the members of a panel that carry a real change, so that it stays out of their common profile.

Where the members fall into groups, one group is normal, and its level there is the artefact. An artefact is usually
small, and unlike a change it has no step at the region's edges.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cghdesk.engine.noise import noise_of_normal
from cghdesk.engine.robust import LEAST_SD, block_breaks, dlrs, means_between, partial_sums, spread
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.zones import sex_linked
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Floats, Integers, Positions
from cghdesk.model.progress import Progress
from cghdesk.model.results import Noise

LARGE_CHANGE = 9_000_000  # shorter steps are common among the artefacts themselves
_BLOCKS = 8000
_SPLIT = 0.3  # log2 between members: about half of a one-copy gain
_ALIKE = 0.2
_SUSPECT_Z, _CARRIER_Z = 2.5, 3.0
_COMPANY = 6.0  # log odds that a level which all members share is the normal one, against one that next to none has
_SURE = 2.0  # log odds
_SAME_REGION = 0.7  # reciprocal overlap
_EDGE_WIDTHS = (4, 8, 16, 32, 64)  # blocks on each side of an edge
_LEAST_ARTEFACT = 0.05  # SD


def block_means(values: Floats, blocks: Integers) -> Floats:
    """Along the last axis, skipping NaN. An empty block gives 0."""
    known = np.isfinite(values)
    sums = np.add.reduceat(np.where(known, np.clip(values, -3, 3), 0), blocks[:-1], axis=-1, dtype=np.float64)
    return sums / np.maximum(np.add.reduceat(known, blocks[:-1], axis=-1, dtype=np.int64), 1)


class _Artefacts:
    """How large the members' mean profile usually is, and how large its steps."""

    def __init__(self, mean: Floats, offsets: Integers) -> None:
        self._noise = noise_of_normal(mean, offsets, len(mean))
        sums = partial_sums(mean)
        self._step_sds = {
            width: max(spread((sums[2 * width :] - 2 * sums[width:-width] + sums[: -2 * width]) / width), LEAST_SD)
            for width in _EDGE_WIDTHS
            if 2 * width < len(mean)
        }

    def expected(self, mean: Floats, first: int, last: int) -> tuple[float, float]:
        """The normal level in a region of one chromosome, and its SD: from zero, and from each edge."""
        guesses = [(0.0, self._noise.at(last - first))]
        for edge, room, inward in ((first, first, 1), (last, len(mean) - last, -1)):
            if widths := [width for width in self._step_sds if width <= min(room, last - first)]:
                width = min(widths, key=self._step_sds.__getitem__)
                step = inward * (mean[edge : edge + width].mean() - mean[edge - width : edge].mean())
                guesses.append((mean[first:last].mean() - step, self._step_sds[width]))
        levels, sds = np.array(guesses).T
        return float(np.average(levels, weights=sds**-2)), max(float((sds**-2).sum() ** -0.5), _LEAST_ARTEFACT)


def _normal_level(levels: Floats, expected: float, sd: float) -> tuple[float, bool]:
    """The level of the group of members that is likeliest to be unchanged, and whether no other comes close."""
    alike = np.abs(levels[:, None] - levels) < _ALIKE
    centres = np.array([np.median(levels[group]) for group in alike])
    # Student's t, for a few artefacts are very large.
    surprise = 2.5 * np.log1p(((centres - expected) / sd) ** 2 / 4) - _COMPANY * alike.mean(axis=1)
    normal = float(centres[np.argmin(surprise)])
    rivals = surprise[np.abs(centres - normal) > _SPLIT + _ALIKE / 2]
    return normal, bool((rivals - surprise.min() > _SURE).all())


def _split(points: Floats, first: int, last: int, noises: Sequence[Noise]) -> tuple[int, int] | None:
    """The whole region around these blocks in which the members form two groups, if they do."""
    levels = points[:, first:last].mean(axis=1)
    ranked = np.sort(levels)
    gap = int(np.argmax(np.diff(ranked)))
    high = levels > ranked[gap]
    if not high.any():
        return None
    # The difference between the groups is far less noisy than any one member.
    contrast = points[high].mean(axis=0) - points[~high].mean(axis=0)
    sums, middle = partial_sums(contrast - contrast[first:last].mean() / 2), (first + last) // 2
    first, last = int(np.argmin(sums[: middle + 1])), middle + 1 + int(np.argmax(sums[middle + 1 :]))
    error = np.median([noise.at(last - first) for noise in noises]) * np.sqrt(1 / high.sum() + 1 / (~high).sum())
    return (first, last) if contrast[first:last].mean() > max(_SPLIT, _CARRIER_Z * error) else None


def _disputed(points: Floats, noises: Sequence[Noise]) -> list[tuple[int, int]]:
    """Each such region of one chromosome, once."""
    found: list[tuple[int, int]] = []
    for apart, noise in zip(points - np.median(points, axis=0), noises, strict=True):
        for first, last in pairwise([0, *Cbs(alpha=1e-3).breaks(apart, max(dlrs(apart), LEAST_SD)), len(apart)]):
            suspect = abs(apart[first:last].mean()) > max(_SPLIT / 2, _SUSPECT_Z * noise.at(last - first))
            if suspect and (region := _split(points, first, last, noises)):
                a, b = region
                same = [(c, d) for c, d in found if min(b, d) - max(a, c) > _SAME_REGION * max(b - a, d - c)]
                found = [other for other in found if other not in same]
                found.append((min(c for c, _ in (region, *same)), max(d for _, d in (region, *same))))
    return found


def hide_changes(positions: Positions, values: Floats, progress: Progress) -> tuple[str, ...]:
    """Blanks each member's row of `values` where it is not at the normal level. Gives the loci that stay in doubt."""
    blocks = block_breaks(positions.offsets, -(-len(positions) // _BLOCKS))
    points, offsets = block_means(values, blocks), np.searchsorted(blocks, positions.offsets)
    on_x = means_between(sex_linked(positions, X, None).astype(float), blocks)
    if on_x.any():
        points -= on_x * np.median(points[:, on_x > 0], axis=1, keepdims=True)
    mean, hidden = points.mean(axis=0), np.zeros(points.shape, bool)
    artefacts, doubts = _Artefacts(mean, offsets), list[str]()
    noises = [noise_of_normal(apart, offsets, len(apart)) for apart in points - np.median(points, axis=0)]
    # On Y the members without one would pass for the normal group.
    for on in (slice(*offsets[i : i + 2]) for i, chrom in enumerate(positions.chromosomes) if chrom != Y):
        progress(on.start / len(mean), "Building the reference panel")
        for first, last in _disputed(points[:, on], noises):
            levels = points[:, on][:, first:last].mean(axis=1)
            normal, sure = _normal_level(levels, *artefacts.expected(mean[on], first, last))
            hidden[:, on][np.abs(levels - normal) > _SPLIT, first:last] = True
            span = positions.span(slice(blocks[on.start + first], blocks[on.start + last]))
            doubts += [span.locus] if not sure and span.size >= LARGE_CHANGE else []
    values[np.repeat(hidden, np.diff(blocks), axis=1)] = np.nan
    return tuple(doubts)
