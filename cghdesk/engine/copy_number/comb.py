"""How well a purity and a history explain a tumour's levels.

Whole copies in every tumour cell give evenly spaced mixtures: a comb. The levels show its spacing, but not how many
teeth lie below zero. So the histories decide much. A likelihood here is a log probability for every purity of a grid.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp, ndtr

from cghdesk.engine.copy_number.histories import History
from cghdesk.engine.copy_number.response import STRAY
from cghdesk.engine.copy_number.tumour_levels import TumourLevel
from cghdesk.model.probes import Floats

_SUBCLONAL = 0.2  # of the changes
# Some tumours have one subclone with many changes, which then form a comb of their own.
_WITH_ONE_SUBCLONE = 0.15  # of the tumours
_IN_THAT_SUBCLONE = 0.45  # of their changes that would else be in every cell
_SUBCLONE_SHARES = np.array([0.25, 0.35, 0.45, 0.55, 0.65])
_OTHER_GAIN = 0.02  # of the changes: artefacts, and amplicons
_OTHER_LOSS = 0.001  # nothing but an artefact lies below every tooth
_OTHER_SPAN = 4.0  # copies of the mixture over which they are spread
_EVEN_ONLY = 0.05  # the odds of a tumour that has no change of one copy in all its cells

_FULL_WEIGHT_SIZE = 20_000_000  # bp: shorter levels are less surely what they seem, and count for less
_LEAST_WEIGHT = 0.5
_MOST_WEIGHT = 15.0  # the levels of one array share their errors, so more than so many add nothing

# The shares of an array's shortfall that saturation may cause. Unlike cross-hybridization, it leaves losses deep.
_SATURATIONS = (0.0, 0.3, 0.6)
_HIGHEST_LOG2 = 8

_X_STRAY = 0.3  # a single X is dim, and on real arrays shows a fifth to a third less than the autosomes
_X_OFF_COMB = 0.1


def _steps_of(purities: Floats, baseline: int) -> Floats:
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
    changes: Sequence[TumourLevel], male_x: TumourLevel | None, purities: Floats, history: History, response: float
) -> Floats:
    """The response fixes only a trisomy's height, so the shape of the rest is summed over."""
    by_shape = []
    for saturation in _SATURATIONS:
        likelihood = _of_changes(changes, purities, history, response, saturation)
        if male_x:
            likelihood += _of_male_x(*_reading(male_x, response, saturation, _X_STRAY), purities, history)
        by_shape.append(likelihood)
    total: Floats = logsumexp(by_shape, axis=0)
    return total


def _of_changes(
    changes: Sequence[TumourLevel], purities: Floats, history: History, response: float, saturation: float
) -> Floats:
    """Each is on a tooth, or is a subclone's and lies between two.

    The first row of each table is for a tumour without a main subclone, and the others for each share that it may have.
    """
    steps = _steps_of(purities, history.baseline)
    shares = np.append(1, _SUBCLONE_SHARES)[:, None]
    in_subclone = np.where(shares < 1, _IN_THAT_SUBCLONE, 0)
    total = np.log(np.where(shares < 1, _WITH_ONE_SUBCLONE / len(_SUBCLONE_SHARES), 1 - _WITH_ONE_SUBCLONE))
    off_single_copy = np.ones((len(shares), len(purities)))  # the chance that no change is of one copy in every cell
    weights = np.clip([level.size / _FULL_WEIGHT_SIZE for level in changes], _LEAST_WEIGHT, 1)
    weights *= min(_MOST_WEIGHT / max(weights.sum(), 1), 1)
    for level, weight in zip(changes, weights, strict=True):
        mixture, sd = _reading(level, response, saturation)
        change = mixture - 2
        density = np.full(off_single_copy.shape, (_OTHER_GAIN if change > 0 else _OTHER_LOSS) / _OTHER_SPAN)
        single_copy = np.zeros(density.shape)
        for copies, chance in history.step_chances(level).items():
            on_tooth = chance * (1 - _SUBCLONAL)
            clonal = on_tooth * (1 - in_subclone) * _gaussian(change, copies * steps, sd)
            density += clonal + chance * _SUBCLONAL * _between_teeth(change, copies, steps, sd)
            if abs(copies) == 1:
                single_copy += clonal
                density += on_tooth * in_subclone * _gaussian(change, copies * steps * shares, sd)
        total = total + weight * np.log(density)
        off_single_copy *= 1 - single_copy / density
    likelihood: Floats = logsumexp(total + np.log(1 - (1 - _EVEN_ONLY) * off_single_copy), axis=0)
    return likelihood


def _gaussian(value: float, means: Floats, sd: float) -> Floats:
    density: Floats = np.exp(-0.5 * ((value - means) / sd) ** 2) / (sd * np.sqrt(2 * np.pi))
    return density


def _between_teeth(change: float, copies: int, steps: Floats, sd: float) -> Floats:
    """The density of a level that lies anywhere from the tooth before to this one."""
    nearer = (copies - np.sign(copies)) * steps
    density: Floats = np.abs(ndtr((change - nearer) / sd) - ndtr((change - copies * steps) / sd)) / steps
    return density


def _of_male_x(mixture: float, sd: float, purities: Floats, history: History) -> Floats:
    """A man's X lies at zero only if the baseline is even, and so tells odd from even."""
    baseline = history.baseline
    copies = np.arange(1, baseline // 2 + 3)[:, None]
    chances = history.extra_x ** np.abs(copies - baseline / 2)
    mixtures = _steps_of(purities, baseline) * (copies + (1 - purities) / purities)
    on_comb = _gaussian(mixture, mixtures, sd)
    likelihood: Floats = np.log((1 - _X_OFF_COMB) * (chances * on_comb).sum(axis=0) / chances.sum() + _X_OFF_COMB)
    return likelihood
