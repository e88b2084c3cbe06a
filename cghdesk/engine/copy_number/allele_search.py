"""The posterior of a tumour's purity, copies at zero and compression on a grid, and its peaks.

Each segment's level and balance are held against every state, and each state has a prior by the events that it takes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import logsumexp

from cghdesk.engine.alleles.balance import CALLED_CLARITY, Balance
from cghdesk.engine.copy_number.allele_states import DEEPEST, LEVEL_STRAY, TUMOUR_STATES, State
from cghdesk.engine.copy_number.purity import MOST_SOLUTIONS, SAME_PURITY, purity_log_prior
from cghdesk.engine.kinds import Tumour
from cghdesk.model.probes import Floats, Integers, Mask
from cghdesk.model.purity import BASELINE_NAMES, FittedLevel, Solution

# The axes of the search
PURITIES = np.linspace(0.06, 1, 48)
COPIES_AT_ZERO = np.linspace(0.8, 4.8, 41)
COMPRESSIONS = np.geomspace(0.38, 1.05, 9)

_TOTALS = np.array([state.total for state in TUMOUR_STATES])
_MINORS = np.array([state.minor for state in TUMOUR_STATES])

# How tumours come about, in round figures
_EVENT = 0.25  # the odds of each gain or loss of one copy
_EVENT_AFTER_DOUBLING = 0.5  # a doubled genome sheds chromosomes easily
DOUBLED = 0.3  # of the tumours
_LARGE_HOMOZYGOUS_LOSS = 0.1  # the odds of living with each _FULL_WEIGHT_SIZE of one
_LEAST_LOH = 0.02  # of the genome, as in ASCAT: less may be inborn runs
_NO_LOH = 0.05  # the odds of having kept both alleles everywhere, for each set of chromosomes beyond two
# Any solution fits as well with all its copies doubled. But a genome that has doubled soon has many odd numbers.
_LEAST_ODD = 0.2
_ONLY_DOUBLED = 0.05
_SUBCLONAL_DENSITY = 0.05  # for each log2 and each share: a segment may fit no state
_BEYOND_PURITY = 0.02  # times that, for a change that would take more cells than the tumour has
_INBORN_RUN = 0.03  # the chance that a segment is homozygous in the normal cells too

_MOST_HYPERDIPLOID = 2.75  # ploidy
_FULL_WEIGHT_SIZE = 20_000_000
_MOST_WEIGHT = 15.0  # of the changes, and half as much of the rest: the segments of one array share their errors
_LEAST_CHANGE = 0.08  # log2, of a segment in balance
_LEAST_LEVEL_SD = 0.02


@dataclass(frozen=True)
class JointSegment:
    """A broad stretch of an autosome with one level and one balance."""

    level: FittedLevel
    sd: float
    balance: Balance
    may_be_inborn: bool  # it is homozygous, and no matched normal says that it once was not

    @property
    def is_change(self) -> bool:
        is_clear = abs(self.level.log2) > max(4 * self.sd, _LEAST_CHANGE)
        is_loh = self.balance.is_homozygous and (not self.may_be_inborn or self.level.size >= _FULL_WEIGHT_SIZE)
        return is_clear or is_loh or (self.balance.is_imbalanced and self.balance.clarity >= CALLED_CLARITY)


@dataclass(frozen=True, eq=False, kw_only=True)
class Peak:
    solution: Solution
    compression: float
    zero: float  # the level of its baseline
    states: Integers  # of each segment, as places in TUMOUR_STATES
    log_mass: float


@cache
def _state_priors() -> Floats:
    """The chance of each state (column) in a genome that has not doubled, and in one that has."""

    def events(state: State, major: int, minor: int) -> int:
        return abs(state.major - major) + abs(state.minor - minor)

    single = np.array([_EVENT ** events(state, 1, 1) for state in TUMOUR_STATES])
    single[TUMOUR_STATES.index(State(2, 0))] = _EVENT  # one recombination
    doubled = np.zeros(len(TUMOUR_STATES))
    for earlier, odds in zip(TUMOUR_STATES, single, strict=True):
        for number, state in enumerate(TUMOUR_STATES):
            if earlier.total and (earlier.minor or not state.minor):
                later_events = events(state, 2 * earlier.major, 2 * earlier.minor)
                doubled[number] = max(doubled[number], odds * _EVENT_AFTER_DOUBLING**later_events)
    priors = np.array([single, doubled])
    return priors / priors.sum(axis=1, keepdims=True)


def _mean_copies(purity: Floats | float, copies: Floats | Integers | float) -> Floats:
    return np.maximum(np.multiply(purity, np.subtract(copies, 2)) + 2, 1e-3)


def _student(values: Floats, means: Floats, sds: Floats) -> Floats:
    """The density of Student's t with 3 degrees of freedom. A small subclone moves a segment a little off its state."""
    density: Floats = 2 / (np.pi * np.sqrt(3) * sds) / (1 + ((values - means) / sds) ** 2 / 3) ** 2
    return density


class Search:
    """The last axis of every table is the segment."""

    def __init__(self, segments: Sequence[JointSegment], compression_prior: Floats, stated: Tumour) -> None:
        self.sizes = np.array([segment.level.size for segment in segments], np.float64)
        self._levels = np.maximum([segment.level.log2 for segment in segments], DEEPEST)
        noise = np.maximum([segment.sd for segment in segments], _LEAST_LEVEL_SD)
        self._sds = np.hypot(noise, LEVEL_STRAY * self._levels)
        self._by_alleles = self._allele_chances(segments)
        self._most_minor_shares = np.array([1 if each.may_be_inborn else 1 - each.balance.least for each in segments])

        weights = np.minimum(self.sizes / _FULL_WEIGHT_SIZE, 1)
        is_change = np.array([segment.is_change for segment in segments])
        for group, most in ((is_change, _MOST_WEIGHT), (~is_change, _MOST_WEIGHT / 2)):
            weights[group] *= most / max(weights[group].sum(), most)
        self._weights = weights
        by_purity = [logsumexp(self._log_likelihood(row, weights), axis=0) for row in range(len(PURITIES))]
        purity_prior = purity_log_prior(PURITIES, stated.purity / 100)
        self.log_posterior: Floats = np.array(by_purity) + purity_prior[:, None, None] + compression_prior

    def _allele_chances(self, segments: Sequence[JointSegment]) -> Floats:
        """By purity, history and state: the state's prior times the density of the segment's balance."""
        merged = segments[0].balance.merged_from
        shares = np.minimum([segment.balance.share for segment in segments], merged)
        sds = np.array([segment.balance.state_sd for segment in segments])
        expected = np.array([[state.major_share(purity) for state in TUMOUR_STATES] for purity in PURITIES])
        density = _student(shares, np.minimum(expected, merged)[:, :, None], sds)
        density += _INBORN_RUN * _student(shares, shares, sds) * [segment.may_be_inborn for segment in segments]
        density[:, :, self._levels == DEEPEST] = 2
        chances: Floats = _state_priors()[None, :, :, None] * density[:, None]
        return chances

    def _level_densities(self, purity: float, at_zero: Floats, compressions: Floats) -> Floats:
        """By copies at zero, compression and total copies."""
        heights = np.log2(_mean_copies(purity, np.arange(_TOTALS.max() + 1)) / _mean_copies(purity, at_zero)[:, None])
        expected = np.maximum(heights[:, None, :] * compressions[:, None], DEEPEST)
        return _student(self._levels, expected[..., None], self._sds)

    def _subclonal_densities(self, purity: float) -> Floats:
        """By copies at zero and compression. No subclone has fewer of an allele than the normal cells bring."""
        copies = _mean_copies(purity, COPIES_AT_ZERO)[:, None, None] * np.exp2(self._levels / COMPRESSIONS[:, None])
        is_possible = self._most_minor_shares * copies * (1 + LEVEL_STRAY) >= 1 - purity
        return _SUBCLONAL_DENSITY * np.where(is_possible, 1, _BEYOND_PURITY)

    def _log_likelihood(self, row: int, weights: Floats) -> Floats:
        """At one purity: by history, copies at zero and compression."""
        by_total = np.add.reduceat(self._by_alleles[row], np.flatnonzero(_MINORS == 0), axis=1)
        of_levels = self._level_densities(PURITIES[row], COPIES_AT_ZERO, COMPRESSIONS)
        density = np.einsum("hts,zcts->hzcs", by_total, of_levels) + self._subclonal_densities(PURITIES[row])
        likelihood: Floats = np.log(density) @ weights + np.log([1 - DOUBLED, DOUBLED])[:, None, None]
        return likelihood

    def peaks(self, allowed: Mask) -> Iterator[Peak]:
        """`allowed` goes by purity and copies at zero."""
        log_mass = logsumexp(self.log_posterior, axis=2)
        free = allowed.copy()
        for _ in range(2 * MOST_SOLUTIONS):
            if not free.any():
                return
            row, column = np.unravel_index(np.argmax(np.where(free, log_mass, -np.inf)), free.shape)
            is_same_purity = np.abs(np.log(PURITIES / PURITIES[row])) < SAME_PURITY
            near = free & is_same_purity[:, None] & (np.abs(COPIES_AT_ZERO - COPIES_AT_ZERO[column]) <= 0.5)
            free &= ~near
            yield self._peak(np.where(near[:, :, None], self.log_posterior, -np.inf))

    def _peak(self, log_posterior: Floats) -> Peak:
        log_mass = float(logsumexp(log_posterior))
        chances = np.exp(log_posterior - log_mass)
        purity = float(chances.sum(axis=(1, 2)) @ PURITIES)
        at_zero = float(chances.sum(axis=(0, 2)) @ COPIES_AT_ZERO)
        compression = float(chances.sum(axis=(0, 1)) @ COMPRESSIONS)

        of_levels = self._level_densities(purity, np.array([at_zero]), np.array([compression]))[0, 0]
        by_alleles = self._by_alleles[np.argmin(np.abs(PURITIES - purity))].sum(axis=0)
        states = np.argmax((by_alleles + 1e-30) * (of_levels[_TOTALS] + 1e-30), axis=0)
        baseline = _baseline(_TOTALS[states], self.sizes)
        if np.average(_MINORS[states] == 0, weights=self.sizes) < _LEAST_LOH:
            log_mass += abs(baseline - 2) * np.log(_NO_LOH)
        is_odd = (_MINORS[states] % 2 == 1) | (_TOTALS[states] % 2 == 1)
        if baseline == 4 and np.average(is_odd, weights=self.sizes) < _LEAST_ODD:
            # Without the doubling, each odd state is that of a subclone.
            log_mass += (1 + self._weights[is_odd].sum()) * np.log(_ONLY_DOUBLED)
        log_mass += (self.sizes[_TOTALS[states] == 0] // _FULL_WEIGHT_SIZE).sum() * np.log(_LARGE_HOMOZYGOUS_LOSS)
        ploidy = round(float(np.average(_TOTALS[states], weights=self.sizes)), 2)
        return Peak(
            solution=Solution(purity=round(purity, 3), baseline_copies=baseline, ploidy=ploidy),
            compression=compression,
            zero=compression * float(np.log2(_mean_copies(purity, baseline) / _mean_copies(purity, at_zero))),
            states=states,
            log_mass=log_mass,
        )


def _baseline(totals: Integers, sizes: Floats) -> int:
    """The commonest number of copies. Two stand while they are half as common, up to a hyperdiploid genome."""
    bases = np.bincount(totals, sizes, minlength=3)
    if bases[2] >= bases.max() / 2 and np.average(totals, weights=sizes) < _MOST_HYPERDIPLOID:
        return 2
    return int(np.clip(np.argmax(bases), min(BASELINE_NAMES), max(BASELINE_NAMES)))
