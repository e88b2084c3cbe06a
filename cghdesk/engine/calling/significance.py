"""Whether a run of probes stands out from a sample's own noise, given how many such runs the array holds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from cghdesk.engine.noise import variance_by_length
from cghdesk.model.probes import Floats
from cghdesk.model.results import Noise

_PLACEMENTS = 4  # runs that overlap are not independent, but each block of n probes still offers a few tries
_TAIL_PROBES = 40  # up to here, a mean still inherits its probes' heavy tails
_OVERWHELMING_SDS = 6.0
_TRIALS = 30
GAIN = float(np.log2(1.5))
SURE_Z = 1.645  # a change this far past a limit is found 19 times in 20


def critical_z(alpha: float, tries: float) -> float:
    return float(-ndtri(alpha / 2 / max(tries, 1)))


def scan_z(alpha: float, total: int, probes: int) -> float:
    """The z that a run of this length must reach, anywhere among `total` probes."""
    return critical_z(alpha, _PLACEMENTS * total / probes)


@dataclass(frozen=True, eq=False)
class Yardstick:
    noise: Noise
    residuals: Floats  # of normal probes, sorted
    white: float  # the variance that neighbours do not share
    total: int
    longest: int
    alpha: float

    @cached_property
    def variance(self) -> Floats:
        return variance_by_length(self.noise, self.longest)

    @cached_property
    def wave(self) -> Floats:
        """The part of each length's variance that independent noise does not explain."""
        return np.maximum(self.variance - self.white / np.maximum(np.arange(self.longest + 1), 1), 0)

    @cached_property
    def shared(self) -> Floats:
        """What two neighbours have in common: the wave that is longer than both together."""
        doubled = np.minimum(2 * np.arange(self.longest + 1), self.longest)
        return np.minimum(self.wave[doubled], 0.8 * self.variance)

    def scaled(self, factor: float) -> "Yardstick":
        """For a chromosome whose probes are this much noisier."""
        noise = Noise(self.noise.scales, tuple(factor * sd for sd in self.noise.sd))
        return replace(self, noise=noise, residuals=factor * self.residuals, white=factor**2 * self.white)

    def needed(self, probes: int) -> float:
        return scan_z(self.alpha, self.total, probes)

    def z(self, level: float, probes: int) -> float:
        return abs(level) / float(np.sqrt(self.variance[probes]))

    def step_z(self, step: float, left: int, right: int) -> float:
        shared = self.shared[min(left + right, self.longest)]
        return abs(step) / float(np.sqrt(self.variance[left] + self.variance[right] - 2 * shared))

    def _tail(self, deviations: Floats, upward: bool) -> Floats:
        """For each probe, the share of normal probes that lie further out."""
        count = len(self.residuals)
        below, up_to = (np.searchsorted(self.residuals, deviations, side) for side in ("left", "right"))
        return ((count - (below + up_to) / 2 if upward else (below + up_to) / 2) + 0.5) / (count + 1)

    def run_z(self, deviations: Floats, level: float) -> float:
        """The run's z. A short run is also scored by its probes' ranks, which no heavy tail can inflate."""
        probes = len(deviations)
        z = self.z(level, probes)
        if probes > _TAIL_PROBES:
            return z
        scores = -ndtri(self._tail(deviations, level > 0))
        wave = min(self.wave[probes] / self.variance[1], 0.9)
        # On a small array ranks cannot go far out, and so cannot say more than that every probe is extreme.
        if scores.min() >= -ndtri(2 / len(self.residuals)):
            return z
        return min(z, float(scores.mean() / np.sqrt(1 / probes + wave * (1 - 1 / probes))))

    def overwhelming(self, deviations: Floats, level: float) -> bool:
        """Every probe is far out, and so few others are that chance would not have put these side by side."""
        weakest = float(np.min(deviations * np.sign(level)))
        if len(deviations) < 2 or weakest < _OVERWHELMING_SDS * self.noise.sd[0]:
            return False
        tail = float(self._tail(np.array([weakest * np.sign(level)]), level > 0)[0])
        return self.total * tail ** min(len(deviations), 10) < self.alpha

    def shortest(self, normal: Floats, level: float, floor: float, least: int) -> int | None:
        """The fewest probes at which a change of this level is surely called. Short ones are tried on real probes."""
        probes = least
        while probes <= min(self.longest, len(normal)):
            sd = np.sqrt(self.variance[probes])
            if abs(level) >= max(self.needed(probes) * sd, abs(floor)) + SURE_Z * sd:
                starts = np.linspace(0, len(normal) - probes, _TRIALS).astype(int)
                scores = [self.run_z(normal[start : start + probes] + level, level) for start in starts]
                if np.percentile(scores, 10) >= self.needed(probes):
                    return probes
            probes += max(1, probes // 8)
        return None
