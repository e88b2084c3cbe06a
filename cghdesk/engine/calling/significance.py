"""Whether a run of probes stands out from a sample's own noise, given how many such runs the array holds."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.special import ndtri

from cghdesk.engine.calling.base import Segmented
from cghdesk.engine.noise import variance_by_length
from cghdesk.engine.robust import autosomal_mask, subsample, winsorized_mean, winsorized_sd
from cghdesk.model.probes import Floats, Mask
from cghdesk.model.results import Noise

_PLACEMENTS = 4  # runs that overlap are not independent, but each block of n probes still offers a few tries
_TAIL_PROBES = 40  # up to here, a mean still inherits its probes' heavy tails
_OVERWHELMING_SDS = 6.0
_TRIALS = 60
_REMEMBERED = 4  # yardsticks: those of one usual decision
_FLANK = 2  # on each side, in lengths of the run
_LEAST_OWN = 0.4  # of a run's variance: the flanks are never trusted to explain more than the rest
_LEAST_Z = 3.5  # from zero, for a run that is judged against its flanks
LOSS, GAIN = -1.0, float(np.log2(1.5))  # one copy of two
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

    def capped(self, wave: float) -> "Yardstick":
        """With no more than this SD shared between neighbours."""
        sd = np.minimum(self.noise.sd, np.sqrt(self.white / np.array(self.noise.scales) + wave**2))
        return replace(self, noise=Noise(self.noise.scales, (self.noise.sd[0], *sd[1:].tolist())))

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

    def _contrast_sd(self, probes: int) -> float:
        """The SD of a run's mean less that of its flanks, which ride the same long waves."""
        around = 1 + 2 * _FLANK
        own = self.variance[probes] - self.variance[min(around * probes, self.longest)]
        return float(np.sqrt(max(own, _LEAST_OWN * self.variance[probes]))) * around / (around - 1)

    def _guarded_z(self, deviations: Floats, level: float, sd: float) -> float:
        """A short run is also scored by its probes' ranks, which no heavy tail can inflate."""
        z = abs(level) / sd
        if len(deviations) > _TAIL_PROBES:
            return z
        scores = -ndtri(self._tail(deviations, level > 0))
        # On a small array ranks cannot go far out, and so cannot say more than that every probe is extreme.
        if scores.min() >= -ndtri(2 / len(self.residuals)):
            return z
        return min(z, float(scores.mean()) * self.noise.sd[0] / sd)

    def significant(self, values: Floats, first: int, last: int, level: float) -> bool:
        """Whether a run of one chromosome's deviations stands out from zero or, if it nearly does, from its flanks."""
        run, probes = values[first:last], last - first
        z, needed = self._guarded_z(run, level, float(np.sqrt(self.variance[probes]))), self.needed(probes)
        flanks = np.concatenate([values[max(first - _FLANK * probes, 0) : first], values[last:][: _FLANK * probes]])
        if not _LEAST_Z <= z < needed or len(flanks) < 2 * _FLANK * probes:
            return z >= needed
        beside = winsorized_mean(flanks)
        return (level - beside) / level > 0 and self._guarded_z(
            run - beside, level - beside, self._contrast_sd(probes)
        ) >= needed

    def overwhelming(self, deviations: Floats, level: float) -> bool:
        """Every probe is far out, and so few others are that chance would not have put these side by side."""
        weakest = float(np.min(deviations * np.sign(level)))
        if len(deviations) < 2 or weakest < _OVERWHELMING_SDS * self.noise.sd[0]:
            return False
        tail = float(self._tail(np.array([weakest * np.sign(level)]), level > 0)[0])
        return self.total * tail ** min(len(deviations), 10) < self.alpha / 2

    def _would_show(self, normal: Floats, start: int, probes: int, level: float) -> bool:
        first = min(start, _FLANK * probes)
        values = normal[start - first : start + (1 + _FLANK) * probes].copy()
        run = values[first : first + probes]
        run += level
        return self.significant(values, first, first + probes, float(run.mean())) or self.overwhelming(run, level)

    def shortest(self, normal: Floats, level: float, floor: float, least: int) -> int | None:
        """The fewest probes at which a change of this level is surely called. Short ones are tried on real probes."""
        probes = least
        while probes <= min(self.longest, len(normal)):
            sd = np.sqrt(self.variance[probes])
            least_sd = min(sd, self._contrast_sd(probes))
            if abs(level) >= max((self.needed(probes) + SURE_Z) * least_sd, abs(floor) + SURE_Z * sd):
                starts = np.linspace(0, len(normal) - probes, _TRIALS + 2).astype(int)[1:-1]
                misses = (start for start in starts if not self._would_show(normal, start, probes, level))
                if len(list(islice(misses, _TRIALS // 20 + 1))) <= _TRIALS // 20:
                    return probes
            probes += max(1, probes // 8)
        return None


def yardstick_of(sample: Segmented, normal: Mask | None, alpha: float, before_gc: bool = False) -> Yardstick:
    """From the normal probes, or from all probes about their segments while it is not known which those are."""
    # A changed threshold seldom changes which probes are normal.
    known, key = sample.remembered, (normal is not None and np.packbits(normal).tobytes(), alpha, before_gc)
    known[key] = known.pop(key, None) or _measured(sample, normal, alpha, before_gc)
    if len(known) > _REMEMBERED:
        del known[next(iter(known))]
    yardstick: Yardstick = known[key]
    return yardstick


def _measured(sample: Segmented, normal: Mask | None, alpha: float, before_gc: bool) -> Yardstick:
    winsorized = sample.winsorized_before_gc if before_gc else sample.winsorized
    residuals: Floats
    if normal is not None and sample.enough(normal):
        residuals = sample.deviation[normal]
    else:
        residuals = (sample.deviation - np.repeat(sample.levels, np.diff(sample.breaks)))[
            autosomal_mask(sample.positions)
        ]
    white = winsorized_sd(subsample(np.diff(winsorized), 20_000)) ** 2 / 2
    return Yardstick(
        sample.noise(winsorized, normal), np.sort(residuals), white, len(winsorized), sample.longest, alpha
    )
