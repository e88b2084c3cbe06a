"""GADA (Pique-Regi et al. 2008): sparse Bayesian learning of the steps, then backward elimination of weak ones."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.robust import partial_sums
from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.engine.segmentation.merging import strongest
from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.settings import setting

_GONE = 1e-8  # a step whose prior variance falls under this, in units of the probe noise, is dropped
_SETTLED, _MOST_ROUNDS = 1e-10, 2000


@kernel
def _learn(sums: Floats, sparseness: float) -> Integers:
    """Expectation-maximization of each step's prior variance. The sums are in units of the probe noise.

    The observed steps have a tridiagonal covariance, so a round is linear in the steps that are left.
    """
    count = len(sums) - 2
    breaks, prior, estimate = np.arange(count + 2), np.ones(count), np.zeros(count)
    forward, solved = np.empty(count), np.empty(count)
    for _ in range(_MOST_ROUNDS):
        for k in range(count):
            left, right = 1 / (breaks[k + 1] - breaks[k]), 1 / (breaks[k + 2] - breaks[k + 1])
            here = sums[breaks[k + 1]]
            forward[k] = prior[k] + left + right
            solved[k] = (sums[breaks[k + 2]] - here) * right - (here - sums[breaks[k]]) * left
            if k:
                forward[k] -= left * left / forward[k - 1]
                solved[k] += left * solved[k - 1] / forward[k - 1]
        change, inverse, following = 0.0, 0.0, 0.0
        for k in range(count - 1, -1, -1):
            right = 1 / (breaks[k + 2] - breaks[k + 1])
            following = (solved[k] + right * following) / forward[k]
            inverse = 1 / forward[k] + (right / forward[k]) ** 2 * inverse
            step = prior[k] * following
            change, estimate[k] = max(change, abs(step - estimate[k])), step
            prior[k] = (step * step + prior[k] - prior[k] ** 2 * inverse) / (1 + 2 * sparseness)
        kept = 0
        for k in range(count):
            if prior[k] > _GONE:
                breaks[kept + 1], prior[kept], estimate[kept] = breaks[k + 1], prior[k], estimate[k]
                kept += 1
        breaks[kept + 1], count = len(sums) - 1, kept
        if change < _SETTLED:
            break
    return breaks[1 : count + 1]


@dataclass(frozen=True)
class Gada(Segmenter):
    title = "GADA"

    sparseness: float = setting(0.2, "Sparseness", "The prior's parameter a. Larger gives fewer breaks.", "", (0.05, 2))
    critical_t: float = setting(4.0, "Critical T", "Breaks with a smaller t statistic are removed.", "", (0, 20))

    def breaks(self, values: Floats, sd: float) -> Integers:
        learned = _learn(partial_sums(values / sd), float(self.sparseness))
        return strongest(values, learned, sd, self.critical_t, len(learned))
