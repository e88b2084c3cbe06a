"""How well a purity and a baseline explain a tumour's levels.

Whole copies in every tumour cell give evenly spaced mixtures: a comb. The levels show its spacing, but not how many
teeth lie below zero. So the priors decide much, and they favour the simplest history: a diploid baseline, steps of one
copy, few subclones, and no large homozygous loss. Each function gives a log probability for every purity of a grid.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import betaln, logsumexp, ndtr

from cghdesk.engine.copy_number.response import STRAY
from cghdesk.engine.copy_number.tumour_levels import TumourLevel
from cghdesk.model.probes import Floats

# The chance that a change is of so many copies. A higher gain is too uneven to say anything of the comb. A doubled
# genome keeps its earlier changes as steps of two, and then mostly sheds chromosomes.
_USUAL_STEPS = {-3: 0.01, -2: 0.06, -1: 0.41, 1: 0.41, 2: 0.08, 3: 0.02, 4: 0.01}
_DOUBLED_STEPS = {-4: 0.01, -3: 0.04, -2: 0.2, -1: 0.42, 1: 0.2, 2: 0.1, 3: 0.02, 4: 0.01}
_SUBCLONAL = 0.2  # of the changes
_OTHER_GAIN = 0.02  # of the changes: artefacts, and amplicons
_OTHER_LOSS = 0.001  # nothing but an artefact lies below every tooth
_OTHER_SPAN = 4.0  # copies of the mixture over which they are spread
_EVEN_ONLY = 0.05  # the odds of a tumour that has no change of one copy in all its cells

# Cells survive the homozygous loss of a few Mb. The odds of a longer one fall with its length.
_SURVIVED_LOSS = 3_000_000
_LOSS_DECAY = 3_000_000

# For each baseline: its share of all tumours, and the Beta distribution of the share of the genome that departs from
# it. About a third of solid tumours have doubled their genome, and those are never quiet.
_BASELINES = {2: (0.7, 1.0, 3.0), 3: (0.18, 9.0, 11.0), 4: (0.12, 7.0, 11.0)}
_HAPLOID_ODDS = 0.15  # against a diploid baseline, for a tumour that has only gained whole chromosomes
_HAPLOID_OTHER_CHANGE = 0.15  # the odds that it has any other broad change, for each of them
_LEAST_RETAINED = 2  # autosomes

_FULL_WEIGHT_SIZE = 20_000_000  # bp: shorter levels are less surely what they seem, and count for less
_LEAST_WEIGHT = 0.5
_MOST_WEIGHT = 15.0  # the levels of one array share their errors, so more than so many add nothing

# The shares of an array's shortfall that saturation may cause. Unlike cross-hybridization, it leaves losses deep.
_SATURATIONS = (0.0, 0.3, 0.6)
_HIGHEST_LOG2 = 8

_X_STRAY = 0.15
_X_ODDS_PER_COPY = 0.15
_X_OFF_COMB = 0.1
_MOST_X = 5


def steps_of(purities: Floats, baseline: int) -> Floats:
    return 2 * purities / (purities * baseline + 2 * (1 - purities))


def _reading(level: TumourLevel, response: float, saturation: float, stray: float = STRAY) -> tuple[float, float]:
    """A level's mixture and its SD, if saturation causes this share of the array's shortfall.

    The signal is then copies to a power, plus what cross-hybridization is left. A trisomy reads the same in any case.
    """
    power = response**saturation
    k = 2 * (1.5**power - 1.5**response) / (1.5**response - 1)

    def mixture(log2: float) -> float:
        signal = (2 * (level.reference_copies / 2) ** power + k) * 2 ** min(log2, _HIGHEST_LOG2) - k
        return float(2 * (max(signal, 0) / 2) ** (1 / power))

    own = mixture(level.log2)
    noise = max(mixture(level.log2 + level.sd) - own, level.sd)
    return own, float(np.hypot(noise, stray * (own - level.reference_copies)))


def log_likelihood(
    changes: Sequence[TumourLevel], male_x: TumourLevel | None, purities: Floats, baseline: int, response: float
) -> Floats:
    """The response fixes only a trisomy's height, so the shape of the rest is summed over."""
    by_shape = []
    for saturation in _SATURATIONS:
        likelihood = _of_changes(changes, purities, baseline, response, saturation)
        if male_x:
            likelihood += _of_male_x(*_reading(male_x, response, saturation, _X_STRAY), purities, baseline)
        by_shape.append(likelihood)
    total: Floats = logsumexp(by_shape, axis=0)
    return total


def _of_changes(
    changes: Sequence[TumourLevel], purities: Floats, baseline: int, response: float, saturation: float
) -> Floats:
    """Each is on a tooth, or is a subclone's and lies between two."""
    steps = steps_of(purities, baseline)
    total = np.zeros(len(purities))
    off_single_copy = np.ones(len(purities))  # the chance that no change is of one copy in every tumour cell
    weights = np.clip([level.size / _FULL_WEIGHT_SIZE for level in changes], _LEAST_WEIGHT, 1)
    weights *= min(_MOST_WEIGHT / max(weights.sum(), 1), 1)
    for level, weight in zip(changes, weights, strict=True):
        mixture, sd = _reading(level, response, saturation)
        change = mixture - 2
        density = np.full(len(purities), (_OTHER_GAIN if change > 0 else _OTHER_LOSS) / _OTHER_SPAN)
        single_copy = np.zeros(len(purities))
        for copies, chance in _step_chances(baseline, level).items():
            clonal = chance * (1 - _SUBCLONAL) * _gaussian(change, copies * steps, sd)
            density += clonal + chance * _SUBCLONAL * _between_teeth(change, copies, steps, sd)
            single_copy += clonal * (abs(copies) == 1)
        total += weight * np.log(density)
        off_single_copy *= 1 - single_copy / density
    return total + np.log(1 - (1 - _EVEN_ONLY) * off_single_copy)


def _step_chances(baseline: int, level: TumourLevel) -> dict[int, float]:
    """What cannot be lost makes the other steps likelier. A haploid baseline has its own prior for that."""
    steps = _DOUBLED_STEPS if baseline == 4 else _USUAL_STEPS
    total = sum(chance * _viability(max(baseline, 2) + copies, level) for copies, chance in steps.items())
    return {copies: chance * _viability(baseline + copies, level) / total for copies, chance in steps.items()}


def _viability(copies: int, level: TumourLevel) -> float:
    if copies == 0:
        return float(np.exp(-max(level.size - _SURVIVED_LOSS, 0) / _LOSS_DECAY))
    return float(copies > 0)


def _gaussian(value: float, means: Floats, sd: float) -> Floats:
    density: Floats = np.exp(-0.5 * ((value - means) / sd) ** 2) / (sd * np.sqrt(2 * np.pi))
    return density


def _between_teeth(change: float, copies: int, steps: Floats, sd: float) -> Floats:
    """The density of a level that lies anywhere from the tooth before to this one."""
    nearer = (copies - np.sign(copies)) * steps
    density: Floats = np.abs(ndtr((change - nearer) / sd) - ndtr((change - copies * steps) / sd)) / steps
    return density


def log_prior_of_baseline(levels: Sequence[TumourLevel], baseline: int) -> float:
    """From how much of the genome departs from the baseline, and how."""
    broad = [level for level in levels if level.is_broad]
    changed = sum(level.size for level in broad if level.is_change) / max(sum(level.size for level in broad), 1)
    changed = np.clip(changed, 0.01, 0.9)
    share, a, b = _BASELINES[max(baseline, 2)]
    prior = float(np.log(share) + (a - 1) * np.log(changed) + (b - 1) * np.log(1 - changed) - betaln(a, b))
    return prior + _log_odds_of_haploid([level for level in broad if level.is_change]) if baseline == 1 else prior


def _log_odds_of_haploid(changes: Sequence[TumourLevel]) -> float:
    """A near-haploid tumour keeps both copies of a few whole chromosomes, which then stand at one height."""
    gains = [level.zone.change_at(level.log2) for level in changes if level.is_whole and level.mixture > 2]
    if len(gains) < _LEAST_RETAINED:
        return -np.inf
    retained = sum(round(gain / np.median(gains)) == 1 for gain in gains)
    return float(np.log(_HAPLOID_ODDS) + (len(changes) - retained) * np.log(_HAPLOID_OTHER_CHANGE))


def _of_male_x(mixture: float, sd: float, purities: Floats, baseline: int) -> Floats:
    """A man's X lies at zero only if the baseline is even, and so tells odd from even."""
    copies = np.arange(1, _MOST_X + 1)[:, None]
    chances = _X_ODDS_PER_COPY ** np.abs(copies - baseline / 2)
    mixtures = steps_of(purities, baseline) * (copies + (1 - purities) / purities)
    on_comb = _gaussian(mixture, mixtures, sd)
    likelihood: Floats = np.log((1 - _X_OFF_COMB) * (chances * on_comb).sum(axis=0) / chances.sum() + _X_OFF_COMB)
    return likelihood
