"""The test for breakpoints: which of the segmenter's cuts are steps, and not waves or noise.

A cut's evidence is its best step over the scales that fit between its neighbours. A wave has no scale at which it is
a step. The weakest cut is removed, again and again, until all stand.
"""

import math
from itertools import pairwise

import numpy as np

from cghdesk.engine.calling.constants import FALSE_BREAKPOINTS, PLACEMENTS
from cghdesk.engine.calling.noise_model import NoiseModel, critical_z
from cghdesk.engine.calling.sums import Stretch, Sums
from cghdesk.engine.robust import partial_sums
from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers

_MOST_SHIFT = 3  # probes

# The kernels take a Stretch as a plain tuple of its fields.
_Fields = tuple[float, ...]
_PROBES, _WEIGHT, _LOG2, _GC, _NOISE, _WHITE, _REACH = range(len(Stretch._fields))


@kernel
def _between(table: Floats, first: int, stop: int) -> _Fields:
    """Field by field: a difference of two rows would allocate an array, which takes longer than the test itself."""
    return (
        table[stop, _PROBES] - table[first, _PROBES],
        table[stop, _WEIGHT] - table[first, _WEIGHT],
        table[stop, _LOG2] - table[first, _LOG2],
        table[stop, _GC] - table[first, _GC],
        table[stop, _NOISE] - table[first, _NOISE],
        table[stop, _WHITE] - table[first, _WHITE],
        table[stop, _REACH] - table[first, _REACH],
    )


@kernel
def _step_z(left: _Fields, right: _Fields, white: float, waves: Floats, uneven: float) -> float:
    """The difference between two neighbouring stretches, in its SDs.

    With W the variance that a stretch shares, the waves add W(a) + 3 W(b) - 4 W(2b) for reaches a <= b.
    """
    left_level = left[_LOG2] / left[_WEIGHT]
    right_level = right[_LOG2] / right[_WEIGHT]
    variance = white * (left[_WHITE] / left[_WEIGHT] ** 2 + right[_WHITE] / right[_WEIGHT] ** 2)
    last = len(waves) - 1
    shorter = min(round(min(left[_REACH], right[_REACH])), last)
    longer = min(max(round(max(left[_REACH], right[_REACH])), 1), last)
    shared = waves[shorter] + 3 * waves[longer] - 4 * waves[min(2 * longer, last)]
    variance += max(shared, 0.0) * (left[_NOISE] + right[_NOISE]) / (left[_WEIGHT] + right[_WEIGHT])
    if left_level * right_level > 0:
        variance += (uneven * min(abs(left_level), abs(right_level))) ** 2
    return abs(left_level - right_level) / math.sqrt(variance)


@kernel
def _evidence(
    table: Floats, first: int, middle: int, stop: int, white: float, waves: Floats, needed: Floats, uneven: float
) -> float:
    """By how much the best step at `middle` passes the z that is needed at its scale."""
    best = -np.inf
    for power in range(1, len(needed)):
        size = 2**power
        left = _between(table, max(middle - size, first), middle)
        right = _between(table, middle, min(middle + size, stop))
        shorter = min(left[_PROBES], right[_PROBES])
        best = max(best, _step_z(left, right, white, waves, uneven) - needed[int(math.log2(shorter))])
        if size >= max(middle - first, stop - middle):
            break
    return best


@kernel
def _prune(
    table: Floats, breaks: Integers, white: float, waves: Floats, needed: Floats, uneven: float, evidence: Floats,
    before: Integers, after: Integers, weakest: Integers,
) -> None:  # fmt: skip
    """Fills in each break's evidence once all stand. It is negative for those that were removed.

    `before` and `after` link each break to its standing neighbours. `weakest` is a tournament: node 1 is its root,
    node n has the children 2n and 2n + 1, and each holds the weakest standing break below it. Break 0, an edge with
    infinite evidence, stands for none.
    """
    last = len(breaks) - 1
    leaves = len(weakest) // 2
    stale = 1  # the breaks from here to `last_stale` have new neighbours
    last_stale = last
    while True:
        k = stale
        while k <= last_stale and k < last:
            if k > 0:
                first = breaks[before[k]]
                evidence[k] = _evidence(table, first, breaks[k], breaks[after[k]], white, waves, needed, uneven)
                weakest[leaves + k] = k
                _replay(weakest, leaves + k, evidence)
            k = after[k]
        removed = weakest[1]
        if not evidence[removed] < 0:
            return
        weakest[leaves + removed] = 0
        _replay(weakest, leaves + removed, evidence)
        stale = before[removed]
        last_stale = after[removed]
        after[stale] = last_stale
        before[last_stale] = stale


@kernel
def _replay(weakest: Integers, node: int, evidence: Floats) -> None:
    """The tournament's rounds above a node that has changed. The left one wins a tie."""
    while node > 1:
        node //= 2
        left = weakest[2 * node]
        right = weakest[2 * node + 1]
        weakest[node] = right if evidence[right] < evidence[left] else left


def standing_breaks(sums: Sums, noise: NoiseModel, breaks: Integers, edges: Integers, risk: float) -> Integers:
    """The breaks that stand, `edges` included. Noise may leave `risk` of them at each scale."""
    breaks = np.array(breaks, np.int64)
    needed = _needed(noise, risk)
    evidence = np.full(len(breaks), np.inf)
    # Zone by zone, for the sums of one fit in the processor's cache.
    for first, last in pairwise(np.searchsorted(breaks, edges)):
        zone = slice(first, last + 1)
        count = int(last + 1 - first)
        _prune(
            sums.table, breaks[zone], float(noise.white), noise.waves, needed, noise.uneven, evidence[zone],
            before=np.arange(-1, count - 1),
            after=np.arange(1, count + 1),
            weakest=np.zeros(2 << count.bit_length(), np.int64),
        )  # fmt: skip
    return breaks[evidence >= 0]


def sharpen(sums: Sums, noise: NoiseModel, breaks: Integers, edges: Integers) -> Integers:
    """Moves each break, by a few probes at most, to its likeliest place between the levels on its two sides.

    A breakpoint is as likely in any base, and so likelier in a wide gap. A segmenter knows nothing of that, and can
    leave a probe of the next exon at the end of a change.
    """
    levels = sums.levels_between(breaks)
    breaks = breaks.copy()
    for k in np.flatnonzero(~np.isin(breaks, edges)).tolist():
        step = levels[k] - levels[k - 1]
        first = max(breaks[k] - _MOST_SHIFT, breaks[k - 1] + 2)
        stop = min(breaks[k] + _MOST_SHIFT, breaks[k + 1] - 2)
        if step and first <= breaks[k] <= stop:
            # From 0 at the left level to 1 at the right one. An outlier counts for little more than that.
            nearness = np.clip((sums.raw[first:stop] - levels[k - 1]) / step, -0.5, 1.5)
            misfit = partial_sums(nearness - 0.5) * step**2 / (noise.white * sums.local_noise[breaks[k]])
            gaps = np.maximum(np.diff(sums.positions.start[first - 1 : stop + 1]), 1)
            breaks[k] = first + np.argmin(misfit - np.log(gaps))
    return breaks


def is_step(left: Stretch, right: Stretch, noise: NoiseModel, risk: float = FALSE_BREAKPOINTS) -> bool:
    """The same test for two stretches as wholes. They need not touch."""
    tries = PLACEMENTS * noise.probes / min(left.probes, right.probes)
    return step_z(left, right, noise) >= critical_z(risk, tries)


def step_z(left: Stretch, right: Stretch, noise: NoiseModel) -> float:
    return _step_z(tuple(map(float, left)), tuple(map(float, right)), float(noise.white), noise.waves, noise.uneven)


def _needed(noise: NoiseModel, risk: float) -> Floats:
    """The z for a step between 1, 2, 4 ... probes and as many or more."""
    sizes = 2 ** np.arange(noise.probes.bit_length() + 1)
    return np.array([critical_z(risk, PLACEMENTS * noise.probes / size) for size in sizes])
