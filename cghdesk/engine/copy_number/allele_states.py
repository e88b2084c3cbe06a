"""The copies of each parent's chromosome that a level and a balance of alleles stand for."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.alleles.balance import Balance
from cghdesk.model.calls import Zone
from cghdesk.model.purity import Solution

LEVEL_STRAY = 0.15
"""A SNP array's level strays from its model by this share of itself: gains read lower, and losses deeper."""
DEEPEST = -1.5
"""In log2. Any deeper level says only that next to nothing is left, and its alleles are noise."""

_SURE_LOG_ODDS = 3.0
MOST_CELLS = 1.25  # a band that lies a little too far out is still that of a change in every cell
_MOST_TUMOUR_COPIES = 8
_FITS = 10.0  # chi-squared of a level and a balance together
_NOISE_OF_ZERO = 0.015  # log2


@dataclass(frozen=True)
class State:
    total: int
    minor: int

    @property
    def major(self) -> int:
        return self.total - self.minor

    def mean_copies(self, cells: float) -> float:
        """With this state in a share of the cells, and one copy of each chromosome in the others."""
        return 2 + cells * (self.total - 2)

    def major_share(self, cells: float) -> float:
        copies = self.mean_copies(cells)
        return (1 + cells * (self.major - 1)) / copies if copies else 0.5

    def cells(self, major_share: float) -> float:
        """The inverse of `major_share`."""
        denominator = self.major - 1 - major_share * (self.total - 2)
        return (2 * major_share - 1) / denominator if denominator > 0 else np.inf


LOSS = State(1, 0)
NEUTRAL_LOH = State(2, 0)
GAIN = State(3, 1)
TUMOUR_STATES = tuple(
    State(total, minor) for total in range(_MOST_TUMOUR_COPIES + 1) for minor in range(total // 2 + 1)
)


@dataclass(frozen=True)
class StateInCells:
    state: State
    cells: float  # the share of all cells that have it
    is_sure: bool = True  # the level rules the other states out


def one_step_state(balance: Balance, log2: float, sd: float, zone: Zone) -> StateInCells:
    """An imbalance is a loss, a copy-neutral change or a gain. Each implies a level of its own."""
    scored = []
    for state in (LOSS, NEUTRAL_LOH, GAIN):
        cells = state.cells(balance.share)
        if cells <= MOST_CELLS or state is not GAIN:
            expected = zone.level_of(state.mean_copies(min(cells, 1)))
            error = np.hypot(sd, 2 * LEVEL_STRAY * (expected - zone.expected_log2))
            scored.append((-0.5 * ((log2 - expected) / error) ** 2 - np.log(error), state, min(cells, 1)))
    (best, state, cells), (second, _, _), *_ = sorted(scored, key=lambda each: -each[0])
    return StateInCells(state, cells, is_sure=bool(best - second >= _SURE_LOG_ODDS))


def clonal_state(balance: Balance, log2: float, sd: float, zone: Zone, solution: Solution) -> State | None:
    """That of every tumour cell, if one fits."""
    error = float(np.hypot(np.hypot(sd, _NOISE_OF_ZERO), LEVEL_STRAY * max(log2 - zone.expected_log2, DEEPEST)))

    def misfit(state: State) -> float:
        expected = zone.level_of(solution.mixture_of(state.total))
        of_level = (max(log2, DEEPEST) - max(expected, DEEPEST)) / error
        shares = np.minimum([balance.share, state.major_share(solution.purity)], balance.merged_from)
        of_balance = 0 if log2 < DEEPEST else (shares[0] - shares[1]) / balance.state_sd
        return float(of_level**2 + of_balance**2)

    best = min(TUMOUR_STATES, key=misfit)
    return best if misfit(best) <= _FITS else None


def minor_copies(balance: Balance, total: int, cells: float) -> int | None:
    """Of a change whose total is known. None unless the alleles surely favour one number."""
    states = [State(total, minor) for minor in range(total // 2 + 1)]
    odds = np.array([balance.log_odds(state.major_share(cells)) for state in states])
    rivals = np.count_nonzero(odds > odds.max() - _SURE_LOG_ODDS)
    return int(np.argmax(odds)) if rivals == 1 else None
