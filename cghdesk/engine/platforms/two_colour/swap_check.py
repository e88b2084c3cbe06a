"""Whether the two arrays of a dye swap show the same sample.

Their mean hides it if they do not. An array that was not swapped cancels every change, and another person's halves
them. So each change that is clear on one array is looked up on the other. It must be there at least as high as a
poor response would leave it, within the noise of that comparison at that length.

Dye bias has opposite signs on the two arrays, just as a change has on a pair that was not swapped. Only its size tells
it apart: each array is corrected alone, and what is left of its bias is part of the noise that a change must pass.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from cghdesk.engine.copy_number.response import STRAY, cross_hybridization, ideal_log2
from cghdesk.engine.platforms.two_colour.filtering import Spots
from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios
from cghdesk.engine.platforms.two_colour.swap_arrays import Normalized, SwapArray, segment_arrays
from cghdesk.engine.platforms.two_colour.swap_changes import (
    POOR_RESPONSE,
    SwapChange,
    baseline_rows,
    clear_changes,
    is_crowded,
    stretch_of,
)
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Positions
from cghdesk.model.qc import QcStatus

_RISK = 0.05  # of doubting a true swap that has changes, if its responses are as unlike as they may be
_HIGHEST = 1.0  # log2: beyond it, the background and saturation of each scan decide how high a change reads
_MOST_PLACES = 4  # that are named


@dataclass(frozen=True)
class _Disagreement:
    rows: slice
    heights: tuple[float, float]  # on the first array and on the second
    is_mirrored: bool
    z: float


def check_swap(spots: Spots, joined: ProbeRatios, arrays: Sequence[Normalized], reference_sex: str) -> Iterator[Flag]:
    """`joined` are the ratios of the whole sample."""
    pair = segment_arrays(spots, joined, arrays, reference_sex)
    if not pair:
        return
    # Both take their zero from the same probes, for their own baselines could lie on two levels of a tumour.
    baseline = baseline_rows(min(pair, key=lambda array: array.segments.noise.white).segments)
    crowded = any(is_crowded(array, baseline, joined.genome) for array in pair)
    if crowded:
        pair = [array.as_tumour() for array in pair]
    changes = [change for array in pair for change in clear_changes(array, baseline, joined.genome)]
    if crowded:
        # The long changes tell whose tumour it is. The many short ones would only add chances to doubt it.
        changes = [change for change in changes if change.is_long]
    if not changes:
        return
    first, second = pair
    needed = -ndtri(_RISK / len(changes))
    found = [each for each in (_compare(change, first, second) for change in changes) if each.z >= needed]
    if found:
        yield Flag(FlagKind.SWAP_DISAGREES, _detail(found, first.segments.sums.positions), QcStatus.REVIEW)


def _compare(change: SwapChange, first: SwapArray, second: SwapArray) -> _Disagreement:
    """By how many SDs the lower of a change's two heights falls short of the least that the higher implies."""
    heights = (change.height(first.segments.sums), change.height(second.segments.sums))
    sds = [array.segments.cautious_noise.sd(stretch_of(array.segments.sums, change.own)) for array in (first, second)]
    (low, low_sd), (high, high_sd) = sorted(zip(heights, sds, strict=True), key=lambda each: abs(each[0]))
    least = _least_height(high, first.segments.sums.positions.chrom_of(change.rows.start))
    along = low * np.sign(high)
    sd = math.hypot(low_sd, least / abs(high) * high_sd, STRAY * least)
    return _Disagreement(change.rows, heights, is_mirrored=along < -least / 2, z=float((least - along) / sd))


def _least_height(height: float, chrom: str) -> float:
    """What a poor response leaves of a height that was read at full response. X and Y may have one copy."""
    copies = 2 if is_autosome(chrom) else 1
    ratio = 2 ** np.clip(height, -_HIGHEST, _HIGHEST)
    return abs(float(ideal_log2(copies * ratio, copies, cross_hybridization(POOR_RESPONSE))))


def _detail(found: list[_Disagreement], positions: Positions) -> str:
    places = _distinct(found)
    named = sorted(places[:_MOST_PLACES], key=lambda place: place.rows.start)
    listed = ", ".join(_place_text(place, positions) for place in named)
    if len(places) > len(named):
        listed += f" and {len(places) - len(named)} more"
    # Two people can differ in opposite ways at a common variant, but not at most of their changes.
    if sum(place.z if place.is_mirrored else -place.z for place in places) > 0:
        return (
            f"The two arrays mirror each other at {listed}. The second was probably not swapped, and then changes "
            "cancel. Check the 'dye swap' column and the dyes, or import each array alone."
        )
    return (
        f"Only one of the two arrays shows the change at {listed}. They may be of two samples, and then changes are "
        "halved and pass for mosaics. Check the 'dye swap' column or the pairing, or import each array alone."
    )


def _distinct(found: list[_Disagreement]) -> list[_Disagreement]:
    """The surest first, without those that overlap a surer one."""
    kept: list[_Disagreement] = []
    for place in sorted(found, key=lambda place: -place.z):
        if all(place.rows.stop <= other.rows.start or other.rows.stop <= place.rows.start for other in kept):
            kept.append(place)
    return kept


def _place_text(place: _Disagreement, positions: Positions) -> str:
    region = positions.span(place.rows)
    name = region.chrom if place.rows == positions.on(region.chrom) else region.locus
    first, second = place.heights
    return f"{name} (log2 {first:+.2f} on array 1, {second:+.2f} on array 2)"
