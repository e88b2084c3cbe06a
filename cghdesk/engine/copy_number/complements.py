"""How well each complement of X and Y explains an array, against each reference and at each response.

A complement is the mean number of X and of Y in a cell, so mosaics and mixtures are complements too. The evidence
is the level of X, of Y and of the pseudo-autosomal regions, which count X and Y together. Where a chromosome has
several levels, any of them may be its count, and the rest is then a change within it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import logsumexp

from cghdesk.engine.copy_number.response import RESPONSES, STRAY, Level, cross_hybridization, ideal_log2, log_density
from cghdesk.model.chromosomes import X
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Floats, Mask
from cghdesk.model.results import Sex

NORMAL_COPIES: dict[Sex, tuple[int, int]] = {"female": (2, 0), "male": (1, 1)}  # X, Y

_ANEUPLOID = ((1, 0), (3, 0), (2, 1), (1, 2))
_RARE = ((4, 0), (5, 0), (3, 1), (4, 1), (2, 2), (1, 3))
_WITHOUT_X = ((0, 1), (0, 0))  # no person lives so, but an embryo can
_MOSAICS = (
    ((2, 0), (1, 0)),
    ((2, 0), (3, 0)),
    ((2, 0), (2, 1)),
    ((1, 1), (1, 0)),
    ((1, 1), (2, 1)),
    ((1, 1), (1, 2)),
)
_MIXTURE = ((1, 1), (2, 0))
_XYY_TRIPLOID = (0.67, 1.33)  # for two sets of autosomes. 69,XXY is the same as a mixture, and 69,XXX as XX.
_CELL_SHARES = np.linspace(0.1, 0.9, 17)
# The odds of each aneuploidy against a normal complement, and those of each mosaic. A rare one has a tenth of them.
_ODDS = {
    SampleKind.CONSTITUTIONAL: (0.01, 0.01),
    SampleKind.TUMOUR: (0.2, 0.2),
    SampleKind.SINGLE_CELL: (0.01, 0.001),  # one cell is no mosaic, but its amplification can be uneven
    SampleKind.BIOPSY: (0.01, 0.01),
}
_MIXTURE_ODDS = 3  # times a mosaic's: maternal cells in a male fetus are commoner than any

# In log2: how far each may lie off although all is normal, for it is dimmer or richer in GC than the autosomes.
X_SD = 0.03
Y_SD = 0.05
_PAR_SD = 0.035
_PAR_CHANGED = 1e-4  # the density, for each log2, of a pseudo-autosomal region with a change of its own
_PAR_MISPLACED = 0.01  # and of probes that are only thought to lie in one

# Y's probes cross-hybridize in their own measure: on real arrays, down to a ninth of what X shows, and seldom more.
_Y_STEPS = np.linspace(-2.5, 2.5, 11)  # in SDs
_Y_FACTORS = (3.0, 1.5)  # for one SD down, and one up
LEAST_Y_CROSS_HYBRIDIZATION = 0.03
_MOST_Y_CROSS_HYBRIDIZATION = 2.5
_Y_BRIGHTNESS_FACTOR = 1.37  # for one SD: how far a design's Y is brighter or dimmer than one autosomal copy
_DEEPEST_Y = 5.0  # log2: beyond this, a ratio says only that one channel has no Y
_LOWEST_Y_AGAINST_A_FEMALE = -2.0  # log2: no part of Y can have less than none
_IMPOSSIBLE = 1e-6
_Y_BACKGROUND = 0.05  # copies: the SD of what Y's probes show where there is no Y


@dataclass(frozen=True, kw_only=True)
class SexEvidence:
    x: tuple[Level, ...]  # its large segments; none without probes
    y: tuple[Level, ...]
    y_is_partial: bool = False  # a part of it is there and a part is not, however small either is
    par: tuple[Level, ...]
    par_is_exact: bool = False  # without a build, its probes are only those near the end of X
    y_by_brightness: bool  # Y's level is then log2(1 + copies), and the reference is female
    reference_has_y: bool | None  # by its brightness; None where that cannot tell

    def is_uniform(self, chrom: str) -> bool:
        """Whether X or Y has one level, so that its count speaks for the whole of it."""
        return len(self.x if chrom == X else self.y) <= 1


@dataclass(frozen=True, eq=False)
class Complements:
    x: Floats
    y: Floats
    log_prior: Floats

    @property
    def is_whole(self) -> Mask:
        """The same in every cell."""
        whole: Mask = (self.x % 1 == 0) & (self.y % 1 == 0)
        return whole

    @property
    def is_mixture(self) -> Mask:
        """Of XX and XY cells, or a triploidy, which reads like one."""
        return ~self.is_whole & np.isclose(self.x + self.y, 2)

    @property
    def is_male(self) -> Mask:
        """Y in most cells, or any Y beside a single X."""
        return (self.y >= 0.5) | ((self.y > 0) & (self.x < 1.5))


@cache
def complements(kind: SampleKind) -> Complements:
    odds, mosaic_odds = _ODDS[kind]
    rows: list[tuple[float, float, float]] = [(x, y, 1) for x, y in NORMAL_COPIES.values()]
    rows += [(x, y, odds) for x, y in _ANEUPLOID]
    rows += [(x, y, odds / 10) for x, y in _RARE]
    # So rare that they are no rivals of 45,X, which reads alike against the other reference on a poor array.
    rows += [(x, y, odds / 1000) for x, y in _WITHOUT_X]
    rows.append((*_XYY_TRIPLOID, odds / 10))
    for one, other in (*_MOSAICS, _MIXTURE):
        own_odds = mosaic_odds * (_MIXTURE_ODDS if (one, other) == _MIXTURE else 1)
        for share in _CELL_SHARES:
            x, y = np.round(np.add(one, share * np.subtract(other, one)), 2)
            rows.append((x, y, own_odds / len(_CELL_SHARES)))
    x, y, prior = np.array(rows).T
    return Complements(x, y, np.log(prior))


def log_likelihood(evidence: SexEvidence, candidates: Complements, reference: Sex) -> Floats:
    """A row for each complement, and a column for each response."""
    k = cross_hybridization(RESPONSES)
    x = candidates.x[:, None]
    y = candidates.y[:, None]
    expected_x = ideal_log2(x, NORMAL_COPIES[reference][0], k)
    total = _at_any_level(evidence.x, expected_x, np.hypot(X_SD, STRAY * expected_x))
    total = total + _beyond_ideal(evidence.x, ideal_log2(x, NORMAL_COPIES[reference][0], np.zeros(1)))
    if evidence.par:
        expected_par = ideal_log2(x + y, 2, k)
        at_count = _at_any_level(evidence.par, expected_par, np.hypot(_PAR_SD, STRAY * expected_par))
        total = total + np.logaddexp(at_count, np.log(_PAR_CHANGED if evidence.par_is_exact else _PAR_MISPLACED))
    if reference == "female" and any(level.log2 < _LOWEST_Y_AGAINST_A_FEMALE for level in evidence.y):
        total = total + np.log(_IMPOSSIBLE)
    return total + _y_likelihood(evidence, y, reference, k)


def _beyond_ideal(levels: tuple[Level, ...], ideal: Floats) -> Floats:
    """An array can show any less than the ideal ratio, but hardly more."""
    excesses = [np.maximum((level.log2 - ideal) * np.sign(ideal), 0) for level in levels]
    penalty: Floats = -0.5 * (np.min(excesses, axis=0) / (2 * X_SD)) ** 2 if levels else np.zeros(1)
    return penalty


def _at_any_level(levels: tuple[Level, ...], expected: Floats, sd: Floats) -> Floats:
    total = np.full(expected.shape, -np.inf if levels else 0.0)
    for level in levels:
        log2 = float(np.clip(level.log2, -_DEEPEST_Y, _DEEPEST_Y))
        total = np.logaddexp(total, np.log(level.share) + log_density(log2, expected, np.hypot(level.sd, sd)))
    return total


def _y_likelihood(evidence: SexEvidence, y: Floats, reference: Sex, k: Floats) -> Floats:
    """Summed over how strongly this design's Y responds, which is the first axis meanwhile."""
    steps = _Y_STEPS[:, None, None]
    if evidence.y_by_brightness:
        own_k = _Y_BRIGHTNESS_FACTOR**steps
    else:
        own_k = np.clip(
            (k + _Y_BACKGROUND) * np.where(steps < 0, *_Y_FACTORS) ** steps,
            LEAST_Y_CROSS_HYBRIDIZATION,
            _MOST_Y_CROSS_HYBRIDIZATION,
        )
    expected = ideal_log2(y, NORMAL_COPIES[reference][1], own_k)
    sd = np.hypot(Y_SD, STRAY * expected)
    sd = np.where(y == 0, np.hypot(sd, absent_y_sd(own_k)), sd)
    weights = np.exp(-0.5 * steps**2)
    likelihood: Floats = logsumexp(_at_any_level(evidence.y, expected, sd), axis=0, b=weights / weights.sum())
    return likelihood


def absent_y_sd(k: Floats | float) -> Floats:
    """In log2. The ratio of two backgrounds is unsteady, but no further than a second Y would move it."""
    return np.log2(1 + _Y_BACKGROUND / np.maximum(k, 2 * _Y_BACKGROUND))
