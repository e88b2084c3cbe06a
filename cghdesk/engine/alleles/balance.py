"""The balance of the two alleles in any stretch, and the stretches in which it is the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from cghdesk.engine.alleles.bands import BINS, Bands
from cghdesk.engine.alleles.paths import likeliest_runs
from cghdesk.model.probes import Floats, Integers

NO_SHARE = 2 * BINS
"""A marker's symbol is its bin; or its bin plus BINS where the germ line is known to be heterozygous; or this."""
# From this `clarity`, an imbalance is possible, and from this it is called.
LISTED_CLARITY = 0.5
CALLED_CLARITY = 1.0

_SHARES = np.linspace(0.5, 1, 201)
_STATE_STEP = 6  # of those, for segmenting
_SAME_SHARE = 0.015  # as far apart as two states
_SWITCH = 14.0  # log odds: about one in a million, which is as many places as there are to switch
_THREE_SDS = 4.5  # as a fall in log likelihood
# Markers scatter more in some regions than in others, and a wider band looks like two that are close.
_REGIONAL_SPLIT = 0.5  # of the noise: the imbalance that this can feign or hide
_ON_X = 1.5  # times as much, for its markers are calibrated on men too
_CALLED_SPLIT = 0.3  # a marker this far out of balance may still be called heterozygous
_LEAST_SD = 0.008  # the bands are not known to lie just where they should


@dataclass(frozen=True, eq=False)
class Balance:
    """Of some markers, as the share of the commoner allele at the heterozygous ones."""

    markers: int
    log_likelihood: Floats  # for each of _SHARES, less the highest
    regional: float
    merged_from: float

    @property
    def share(self) -> float:
        return float(_SHARES[np.argmax(self.log_likelihood)])

    @cached_property
    def _splits(self) -> Floats:
        splits: Floats = _SHARES[self.log_likelihood >= -_THREE_SDS][[0, -1]] - 0.5
        return splits

    @property
    def least(self) -> float:
        return 0.5 + float(np.sqrt(max(self._splits[0] ** 2 - self.regional**2, 0)))

    @property
    def most(self) -> float:
        return min(0.5 + float(np.hypot(self._splits[1], self.regional)), 1)

    @property
    def sd(self) -> float:
        return float(np.hypot((self.most - self.least) / 4, _LEAST_SD))

    @property
    def state_sd(self) -> float:
        """About the share of its true state. Near a half, a band's width moves the share most."""
        split = self.share - 0.5
        return float(np.hypot(self.sd, np.hypot(split, 1.5 * self.regional) - split))

    @property
    def is_homozygous(self) -> bool:
        return self.markers > 0 and self.share >= self.merged_from

    @property
    def is_imbalanced(self) -> bool:
        """Whether heterozygous markers are there, and surely lie in two bands."""
        return self.least > 0.5 and self.most < 1 and not self.is_homozygous

    @property
    def is_balanced(self) -> bool:
        """Whether heterozygous markers are surely there, and show no imbalance."""
        return self.least == 0.5 and self.most < 2 / 3

    @property
    def clarity(self) -> float:
        """Its least imbalance, as a multiple of what a noisy region can feign."""
        return (self.least - 0.5) / self.regional

    def log_odds(self, share: float) -> float:
        """Of that share against balance."""
        return float(np.interp(share, _SHARES, self.log_likelihood) - self.log_likelihood[0])


@dataclass(frozen=True, eq=False)
class Shares:
    """A sample's allele shares, as symbols, with one for each probe."""

    symbols: Integers
    bands: Bands
    are_measured: bool  # False where genotypes stand in for them
    on_x: slice

    @cached_property
    def _table(self) -> Floats:
        """The log chance of each symbol (row) at each major share (column)."""
        chances = (self.bands.marker_chances(_SHARES), self.bands.heterozygote_chances(_SHARES))
        return np.log(np.vstack([*(each.T for each in chances), np.ones(len(_SHARES))]))

    @property
    def regional(self) -> float:
        return _REGIONAL_SPLIT * self.bands.noise if self.are_measured else _CALLED_SPLIT

    def balance(self, rows: slice | Integers, without: Sequence[slice] = ()) -> Balance:
        counts = np.bincount(self.symbols[rows], minlength=NO_SHARE + 1)
        for island in without:
            counts -= np.bincount(self.symbols[island], minlength=NO_SHARE + 1)
        likelihood = np.maximum(counts, 0) @ self._table
        first = rows.start if isinstance(rows, slice) else rows.min(initial=len(self.symbols))
        is_noisier = self.are_measured and self.on_x.start <= first < self.on_x.stop
        regional = self.regional * (_ON_X if is_noisier else 1)
        return Balance(int(counts[:NO_SHARE].sum()), likelihood - likelihood.max(), regional, self.bands.merged_from)

    def segment(self, edges: Integers) -> tuple[list[slice], list[slice]]:
        """The homozygous stretches, and the stretches of one balance among the other markers.

        Everyone has many short homozygous stretches. The second search steps over them, so that they cut no mosaic.
        """
        lowest, highest = np.searchsorted(_SHARES, [0.5 + self.regional, self.bands.merged_from])
        columns = [0, *range(lowest, highest, _STATE_STEP)]
        homozygous = []
        others = []
        for first, stop in pairwise(edges.tolist()):
            rows = first + np.flatnonzero(self.symbols[first:stop] != NO_SHARE)
            is_homozygous = np.zeros(len(rows), bool)
            for run, state in likeliest_runs(self.symbols[rows], self._table[:, [*columns, -1]], _SWITCH):
                is_homozygous[run] = state == len(columns)
            rest = np.flatnonzero(~is_homozygous)
            for run in self._runs_of_one_balance(rows[rest], columns):
                others.append(rows_spanned(rows[rest[run]]))
                # Bands between the last state and the homozygotes are found by either, and are too close to measure.
                is_homozygous[rest[run]] = self.balance(rows[rest[run]]).is_homozygous
            steps = np.flatnonzero(np.diff(is_homozygous, prepend=False, append=False))
            homozygous += [rows_spanned(rows[start:end]) for start, end in steps.reshape(-1, 2)]
        return homozygous, others

    def _runs_of_one_balance(self, rows: Integers, columns: Sequence[int]) -> list[slice]:
        """A share that lies between two states flips from one to the other, and is still one run."""
        runs: list[slice] = []
        before = 0
        for run, state in likeliest_runs(self.symbols[rows], self._table[:, columns], _SWITCH):
            is_next_state = before and state and abs(state - before) == 1
            if is_next_state and abs(self.balance(rows[run]).share - self.balance(rows[runs[-1]]).share) < _SAME_SHARE:
                run = slice(runs.pop().start, run.stop)
            runs.append(run)
            before = state
        return runs


def rows_spanned(rows: Integers) -> slice:
    return slice(int(rows[0]), int(rows[-1]) + 1)
