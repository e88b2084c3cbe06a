"""Finds the members of a panel that carry a real change, so that it stays out of their common profile.

Where the members fall into groups, one group is normal, and its level there is the artefact. An artefact is usually
small, and unlike a change it has no step at the region's edges.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cghdesk.engine.correction.artefacts import LARGE_CHANGE, LEAST_COPY_STEP, ArtefactModel, Blocks
from cghdesk.engine.pseudoautosomal import sex_linked
from cghdesk.engine.robust import LEAST_SD, dlrs, means_between, partial_sums
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Floats, Positions
from cghdesk.model.progress import Progress
from cghdesk.model.results import Noise

_GROUP_GAP = 0.3  # log2 between two groups of members: about half of a one-copy gain, at full response
_SAME_GROUP = 2 / 3  # of the gap: how far two members of one group may lie apart
_SUSPECT_Z = 2.5  # of one member's segment, against the others
_CARRIER_Z = 3.0  # of the difference between two groups
_LOW_CARRIER_Z = 4.5  # of a difference under the gap, which noise reaches far more often than a compressed change
_SAME_REGION = 0.7  # reciprocal overlap

_MAJORITY_LOG_ODDS = 6.0  # that a level which all members share is the normal one, against one that next to none has
_MIN_LOG_ODDS = 2.0  # by which the normal level must beat every other, or the locus stays in doubt
_T_FREEDOM = 4  # artefacts follow Student's t, for a few are very large


def _group_gap(levels: Floats) -> float:
    """How far a carrier lies from the normal level, at least. Compressed ratios bring the groups closer."""
    return float(np.clip(np.ptp(levels) / 2, LEAST_COPY_STEP * _SAME_GROUP, _GROUP_GAP))


def _normal_level(levels: Floats, gap: float, expected: float, sd: float) -> tuple[float, bool]:
    """The level of the group of members that is likeliest to be unchanged, and whether no other comes close.

    The likelihood of a group is that of an artefact at its level. Its prior grows with its share of the members.
    """
    groups = np.abs(levels[:, None] - levels) < _SAME_GROUP * gap  # a row for each member: those near it
    centres = np.array([np.median(levels[group]) for group in groups])
    neg_log_likelihood = (_T_FREEDOM + 1) / 2 * np.log1p(((centres - expected) / sd) ** 2 / _T_FREEDOM)
    neg_log_posterior = neg_log_likelihood - _MAJORITY_LOG_ODDS * groups.mean(axis=1)
    normal = float(centres[np.argmin(neg_log_posterior)])
    is_other_level = np.abs(centres - normal) > gap * (1 + _SAME_GROUP / 2)
    log_odds = neg_log_posterior[is_other_level] - neg_log_posterior.min()
    return normal, bool((log_odds > _MIN_LOG_ODDS).all())


def _two_group_region(members: Floats, first: int, stop: int, noises: Sequence[Noise]) -> tuple[int, int] | None:
    """The whole region around these blocks in which the members form two groups, if they do."""
    levels = members[:, first:stop].mean(axis=1)
    ranked = np.sort(levels)
    high = levels > ranked[np.argmax(np.diff(ranked))]  # above the widest gap
    if not high.any():
        return None
    # The difference between the groups is far less noisy than any one member.
    contrast = members[high].mean(axis=0) - members[~high].mean(axis=0)
    # These sums rise where the contrast is over half its height, and fall elsewhere.
    sums = partial_sums(contrast - contrast[first:stop].mean() / 2)
    middle = (first + stop) // 2
    first = int(np.argmin(sums[: middle + 1]))
    stop = middle + 1 + int(np.argmax(sums[middle + 1 :]))
    member_sd = np.median([noise.at(stop - first) for noise in noises])
    contrast_sd = member_sd * np.sqrt(1 / high.sum() + 1 / (~high).sum())
    least = min(max(_GROUP_GAP, _CARRIER_Z * contrast_sd), max(LEAST_COPY_STEP, _LOW_CARRIER_Z * contrast_sd))
    return (first, stop) if contrast[first:stop].mean() > least else None


def _is_same_region(one: tuple[int, int], other: tuple[int, int]) -> bool:
    overlap = min(one[1], other[1]) - max(one[0], other[0])
    return overlap > _SAME_REGION * max(one[1] - one[0], other[1] - other[0])


def _add_region(regions: list[tuple[int, int]], new: tuple[int, int]) -> list[tuple[int, int]]:
    """The regions and the new one, which takes in those that are nearly the same."""
    same = [region for region in regions if _is_same_region(region, new)]
    firsts, stops = zip(new, *same, strict=True)
    return [*(region for region in regions if region not in same), (min(firsts), max(stops))]


def _two_group_regions(members: Floats, noises: Sequence[Noise]) -> list[tuple[int, int]]:
    """Each region of one chromosome in which the members form two groups, once."""
    regions: list[tuple[int, int]] = []
    for deviation, noise in zip(members - np.median(members, axis=0), noises, strict=True):
        breaks = Cbs(alpha=1e-3).breaks(deviation, max(dlrs(deviation), LEAST_SD))
        for first, stop in pairwise([0, *breaks, len(deviation)]):
            least = max(LEAST_COPY_STEP / 2, _SUSPECT_Z * noise.at(stop - first))
            if abs(deviation[first:stop].mean()) > least and (
                region := _two_group_region(members, first, stop, noises)
            ):
                regions = _add_region(regions, region)
    return regions


def _highest_first(members: Floats, regions: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return sorted(regions, key=lambda region: -np.ptp(members[:, slice(*region)].mean(axis=1)))


def _member_blocks(positions: Positions, values: Floats, blocks: Blocks) -> Floats:
    """Each member's block means, less its own level of X."""
    members = blocks.means(values)
    # A member's zero was chosen among its artefacts. Against the other members it is known far better.
    members -= np.median((members - np.median(members, axis=0))[:, blocks.even], axis=1, keepdims=True)
    share_on_x = means_between(sex_linked(positions, X, None).astype(float), blocks.edges)
    if (on_x := blocks.even & (share_on_x > 0)).any():
        members -= share_on_x * np.median(members[:, on_x], axis=1, keepdims=True)
    return members


def hide_changes(positions: Positions, values: Floats, progress: Progress) -> tuple[str, ...]:
    """Blanks each member's row of `values` where it is not at the normal level. Gives the loci that stay in doubt."""
    blocks = Blocks(positions)
    members = _member_blocks(positions, values, blocks)
    mean = members.mean(axis=0)
    artefacts = ArtefactModel(mean, blocks)
    noises = [blocks.scatter(deviation) for deviation in members - np.median(members, axis=0)]
    hidden = np.zeros(members.shape, bool)
    doubts = []
    for chrom, (start, end) in zip(positions.chromosomes, pairwise(blocks.offsets), strict=True):
        if chrom == Y:  # there the members without one would pass for the normal group
            continue
        progress(start / len(mean), "Building the reference panel")
        for first, stop in _highest_first(members[:, start:end], _two_group_regions(members[:, start:end], noises)):
            region = slice(start + first, start + stop)
            levels = np.average(members[:, region], axis=1, weights=blocks.lengths[region])
            if np.ptp(levels) < LEAST_COPY_STEP:
                continue
            gap = _group_gap(levels)
            expected, sd = artefacts.expected_level(mean[start:end], first, stop)
            normal, certain = _normal_level(levels, gap, expected, sd)
            carriers = np.abs(levels - normal) > gap
            hidden[carriers, region] = True
            # A wider region around this one must not be judged by the same change again.
            members[carriers, region] -= (levels - normal)[carriers, None]
            span = positions.span(blocks.rows(region.start, region.stop))
            if not certain and span.size >= LARGE_CHANGE:
                doubts.append(span.locus)
    values[np.repeat(hidden, np.diff(blocks.edges), axis=1)] = np.nan
    return tuple(doubts)
