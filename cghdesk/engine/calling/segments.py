"""A sample's noise and its standing breakpoints. Each is found with the help of the other.

The search can settle in two places. If it begins by trusting every cut of the segmenter, crowded changes cannot pass
for waves, but a few waves pass for changes. If it begins by trusting none, and comes to trust only sure ones, it is
the other way round. The first decides what is found, and the second what is sure enough to be called.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cghdesk.engine.calling.breakpoints import sharpen, standing_breaks
from cghdesk.engine.calling.constants import CAUTIOUS_UNEVEN_RESPONSE, FALSE_BREAKPOINTS, FALSE_SURE_BREAKPOINTS
from cghdesk.engine.calling.noise_model import NoiseModel, measure_noise
from cghdesk.engine.calling.sums import Stretch, Sums
from cghdesk.engine.calling.tails import Tails, fit_tails
from cghdesk.model.probes import Integers
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.results import Noise

_MOST_ROUNDS = 6

Segment = tuple[slice, Stretch]


@dataclass(frozen=True, eq=False, kw_only=True)
class Segments:
    sums: Sums
    breaks: Integers  # those that stand, with the edges of the zones
    tails: Tails
    noise: NoiseModel
    cautious_noise: NoiseModel
    measured: Noise  # the cautious noise, whatever the limit on waves

    def within(self, rows: slice) -> list[Segment]:
        """The segments of a zone or a chromosome."""
        breaks = self.breaks[(self.breaks >= rows.start) & (self.breaks <= rows.stop)].tolist()
        return [(slice(first, stop), self.sums.between(first, stop)) for first, stop in pairwise(breaks)]

    @property
    def cautious(self) -> "Segments":
        return replace(self, noise=self.cautious_noise)


def find_segments(
    sums: Sums, breaks: Integers, edges: Integers, wave_limit: float, tumour: bool, progress: Progress = silent
) -> Segments:
    """A tumour is expected to be crowded with changes, so there the first search alone counts."""

    def settle(trusted: Integers, risk: float, progress: Progress) -> tuple[Integers, NoiseModel]:
        """The noise is measured again without the breakpoints that stand, until they stay the same."""
        for done in range(_MOST_ROUNDS):
            progress(done / _MOST_ROUNDS, "Measuring the noise")
            noise = measure_noise(sums, trusted)
            earlier = trusted
            trusted = standing_breaks(sums, noise.with_waves_up_to(wave_limit), breaks, edges, risk)
            if np.array_equal(trusted, earlier):
                break
        return trusted, noise

    standing, noise = settle(breaks, FALSE_BREAKPOINTS, portion(progress, 0, 0.5))
    cautious = noise
    if not tumour and len(standing) > len(edges):
        _, cautious = settle(edges, FALSE_SURE_BREAKPOINTS, portion(progress, 0.5, 1))
    return Segments(
        sums=sums,
        breaks=sharpen(sums, noise, standing, edges),
        tails=fit_tails(sums, standing),
        noise=noise.with_waves_up_to(wave_limit),
        cautious_noise=replace(cautious.with_waves_up_to(wave_limit), uneven=CAUTIOUS_UNEVEN_RESPONSE),
        measured=cautious.by_length(),
    )
