"""How a probe's signal follows the copies of its target.

A probe fills up as it binds (a Langmuir isotherm), and it also binds foreign DNA. Both flatten the ratios, and both
differ from probe to probe. The product's model has only the second, with one value for the array.
"""

from dataclasses import dataclass

import numpy as np

from cghdesk.model.chromosomes import X, Y

_FILLING_SPREAD = 0.3  # SD of its logarithm, between probes
_FOREIGN_SPREAD = 0.4
_LEAST_FOREIGN = 0.02  # copies
_Y_FOREIGN_FACTOR = 1.3  # Y is rich in repeats
_Y_LEAST_FOREIGN = 0.06  # copies
_Y_WITH_X_HOMOLOGUE = 0.08  # share of Y's probes
_HOMOLOGUE_BINDING = 0.25  # of each X


@dataclass(frozen=True)
class Binding:
    filling: np.ndarray  # per copy
    foreign: np.ndarray  # in copies
    homologue: np.ndarray  # the share of each X that a probe sees as its own

    def signal(self, copies, x_copies=2):
        """On a scale where two copies give about 1."""
        seen = copies + self.homologue * x_copies
        own = seen * (1 + 2 * self.filling) / (1 + seen * self.filling)
        return (own + self.foreign) / (2 + self.foreign)


def draw_binding(design, response, random):
    """A trisomy of a usual probe reads `response` times log2(3/2). Filling causes a random part of the shortfall."""
    trisomy = 1.5**response
    by_filling_alone = 1.5 ** (response ** random.uniform(0.2, 0.7))
    filling = (3 - 2 * by_filling_alone) / (6 * by_filling_alone - 6)
    foreign = max(2 * (by_filling_alone - trisomy) / (trisomy - 1), _LEAST_FOREIGN)

    count = len(design)
    on_y = np.zeros(count, bool)
    on_y[design.on(Y)] = True
    foreign = np.where(on_y, _Y_FOREIGN_FACTOR * foreign + _Y_LEAST_FOREIGN, foreign)
    return Binding(
        filling * random.lognormal(0, _FILLING_SPREAD, count),
        foreign * random.lognormal(0, _FOREIGN_SPREAD, count),
        _HOMOLOGUE_BINDING * (on_y & (random.random(count) < _Y_WITH_X_HOMOLOGUE)),
    )


def copies_of(design, genome, sex, changes=()):
    """The copies of each probe's target, averaged over the cells. Pseudo-autosomal probes count X's and Y's."""
    copies = np.full(len(design), 2.0)
    copies[design.on(X)] = 1 if sex == "male" else 2
    copies[design.on(Y)] = 1 if sex == "male" else 0
    shared = list(zip(genome.pseudoautosomal(X), genome.pseudoautosomal(Y), strict=True)) if genome else []
    for on_x, _ in shared:
        copies[design.within(on_x)] = 2
    for change in changes:
        copies[design.within(change)] += change.step * change.cells
        for on_x, on_y in shared:
            if change.contains(on_y):
                copies[design.within(on_x)] += change.step * change.cells
    return copies.clip(0)
