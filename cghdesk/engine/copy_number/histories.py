"""The ways in which a tumour's karyotype comes about, and how likely each makes what an array shows.

The figures are round ones, for the tumours that a laboratory sees. They make the simplest history the likeliest: a
diploid baseline, steps of one copy, and no large homozygous loss.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaln

from cghdesk.engine.copy_number.tumour_levels import TumourLevel

# Cells survive the homozygous loss of a few Mb. The odds of a longer one fall with its length.
_SURVIVED_LOSS = 3_000_000
_LOSS_DECAY = 3_000_000

_ODDS_FOR_EACH_QUIETER = 0.5
_LEAST_RETAINED = 3  # whole autosomes, of which a near-haploid tumour keeps both copies
_ODDS_FOR_EACH_FEWER = 0.15
_HAPLOID_SEGMENT = 0.3  # the odds that it has a broad change of part of a chromosome, for each


@dataclass(frozen=True, kw_only=True)
class History:
    baseline: int  # the copies of most of the genome
    share: float  # of all tumours
    changed: tuple[float, float]  # the Beta distribution of the share of the genome that departs from the baseline
    steps: Mapping[int, float]  # the chance that a change is of so many copies
    usual_changes: int = 0  # it seldom has fewer broad ones
    extra_x: float = 0.15  # in a man, the odds of each X more, or fewer, than goes with the baseline

    def log_prior(self, levels: Sequence[TumourLevel]) -> float:
        broad = [level for level in levels if level.is_broad]
        changes = [level for level in broad if level.is_change]
        changed = np.clip(sum(level.size for level in changes) / max(sum(level.size for level in broad), 1), 0.01, 0.9)
        a, b = self.changed
        prior = np.log(self.share) + (a - 1) * np.log(changed) + (b - 1) * np.log(1 - changed) - betaln(a, b)
        prior += max(self.usual_changes - len(changes), 0) * np.log(_ODDS_FOR_EACH_QUIETER)
        if self.baseline == 1:
            retained = sum(level.is_whole and level.mixture > 2 for level in changes)
            prior += max(_LEAST_RETAINED - retained, 0) * np.log(_ODDS_FOR_EACH_FEWER)
            prior += (len(changes) - retained) * np.log(_HAPLOID_SEGMENT)
        return float(prior)

    def step_chances(self, level: TumourLevel) -> dict[int, float]:
        """What cannot be lost makes the other steps likelier."""
        chances = {step: chance * _viability(self.baseline + step, level) for step, chance in self.steps.items()}
        return {step: chance / sum(chances.values()) for step, chance in chances.items()}


def _viability(copies: int, level: TumourLevel) -> float:
    if copies == 0:
        return float(np.exp(-max(level.size - _SURVIVED_LOSS, 0) / _LOSS_DECAY))
    return float(copies > 0)


# A gain of more than four copies is too uneven to say anything of the comb.
_USUAL_STEPS = {-3: 0.01, -2: 0.06, -1: 0.41, 1: 0.41, 2: 0.08, 3: 0.02, 4: 0.01}
_HYPERDIPLOID_STEPS = {-2: 0.02, -1: 0.04, 1: 0.78, 2: 0.14, 3: 0.02}
_NEAR_DIPLOID = History(baseline=2, share=0.6, changed=(1, 3), steps=_USUAL_STEPS)
_HYPERDIPLOID = History(baseline=2, share=0.08, changed=(3, 6), steps=_HYPERDIPLOID_STEPS, extra_x=1)
_NEAR_HAPLOID = History(baseline=1, share=0.015, changed=(2, 6), steps={-1: 0.1, 1: 0.88, 2: 0.02})
# About a third of solid tumours have more than a diploid baseline, and those are never quiet.
_TRIPLOID = History(baseline=3, share=0.18, changed=(9, 11), steps=_USUAL_STEPS, usual_changes=8)
# A doubled genome keeps its earlier changes as steps of two, and then mostly sheds chromosomes.
_DOUBLED_STEPS = {-4: 0.01, -3: 0.04, -2: 0.2, -1: 0.42, 1: 0.2, 2: 0.1, 3: 0.02, 4: 0.01}
_DOUBLED = History(baseline=4, share=0.12, changed=(7, 11), steps=_DOUBLED_STEPS, usual_changes=8)

HISTORIES = (_NEAR_HAPLOID, _NEAR_DIPLOID, _HYPERDIPLOID, _TRIPLOID, _DOUBLED)
