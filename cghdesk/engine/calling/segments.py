"""A sample's noise and its standing breakpoints. Each is found with the help of the other."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cghdesk.engine.calling.breakpoints import standing_breaks
from cghdesk.engine.calling.noise_model import NoiseModel, measure_noise
from cghdesk.engine.calling.sums import Stretch, Sums
from cghdesk.model.probes import Integers
from cghdesk.model.results import Noise

_MOST_ROUNDS = 6


@dataclass(frozen=True, eq=False)
class Segments:
    sums: Sums
    noise: NoiseModel
    breaks: Integers  # those that stand, with the edges of the zones
    measured: Noise  # whatever the limit on waves

    def within(self, rows: slice) -> list[tuple[slice, Stretch]]:
        """The segments of a zone or a chromosome."""
        breaks = self.breaks[(self.breaks >= rows.start) & (self.breaks <= rows.stop)].tolist()
        return [(slice(first, stop), self.sums.between(first, stop)) for first, stop in pairwise(breaks)]


def find_segments(sums: Sums, breaks: Integers, edges: Integers, wave_limit: float) -> Segments:
    """The noise is measured again without the breakpoints that stand, until they stay the same."""
    standing = edges
    for _ in range(_MOST_ROUNDS):
        earlier = standing
        measured = measure_noise(sums, earlier)
        noise = measured.with_waves_up_to(wave_limit)
        standing = standing_breaks(sums, noise, breaks, edges)
        if np.array_equal(standing, earlier):
            break
    return Segments(sums, noise, standing, measured.by_length())
