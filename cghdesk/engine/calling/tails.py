"""How common outliers are on an array. A few probes that are far out must be held against that, not a Gaussian."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from cghdesk.engine.calling.sums import Sums
from cghdesk.engine.robust import LEAST_SD, autosomal_mask, subsample
from cghdesk.model.calls import Direction
from cghdesk.model.probes import Floats, Integers
from cghdesk.quantiles import quantiles

_MOST_TAIL_PROBES = 200_000
_TAIL_SHARE = 0.002  # the tails are fitted where this share of the probes lies further out ...
_LEAST_TAIL_PROBES = 5  # ... or this many
_FREEDOMS = np.geomspace(1.5, 200, 60)  # of Student's t, to choose from


@dataclass(frozen=True)
class Tail:
    """One side of the probes' errors, as Student's t: outliers are far commoner than a Gaussian has them."""

    freedom: float
    scale: float  # log2

    def normal_scores(self, deviations: Floats) -> Floats:
        """For each deviation, the z that is as rare under a Gaussian."""
        rarity = np.maximum(stdtr(self.freedom, -np.abs(deviations) / self.scale), np.finfo(float).tiny)
        scores: Floats = -np.sign(deviations) * ndtri(rarity)
        return scores


Tails = dict[Direction, Tail]


def fit_tails(sums: Sums, breaks: Integers) -> Tails:
    """Each side's Student's t, from how far the outermost probes lie from their segments."""
    levels = sums.levels_between(breaks)
    errors = (sums.raw - np.repeat(levels, np.diff(breaks))) / np.sqrt(sums.local_noise)
    errors = subsample(errors[autosomal_mask(sums.positions)], _MOST_TAIL_PROBES)
    share = min(max(_TAIL_SHARE, _LEAST_TAIL_PROBES / len(errors)), 0.2)
    lowest, low, high, highest = quantiles(errors, [share, 0.25, 0.75, 1 - share])
    quartile = max((high - low) / 2, LEAST_SD)
    spans = stdtrit(_FREEDOMS, 1 - share) / stdtrit(_FREEDOMS, 0.75)
    tails = {}
    for direction, outermost in ((Direction.LOSS, -lowest), (Direction.GAIN, highest)):
        freedom = float(_FREEDOMS[np.argmin(np.abs(spans - outermost / quartile))])
        tails[direction] = Tail(freedom, float(quartile / stdtrit(freedom, 0.75)))
    return tails


def tailed_variance(deviations: Floats, tails: Tails) -> float:
    """The variance at which a Gaussian mean would be as rare as these probes are among the array's own outliers."""
    mean = float(deviations.mean())
    scores = tails[Direction.GAIN if mean > 0 else Direction.LOSS].normal_scores(deviations)
    z = max(float(scores.sum()) * np.sign(mean) / np.sqrt(len(scores)), 1e-3)
    return float((mean / z) ** 2)
