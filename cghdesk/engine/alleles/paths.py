"""The likeliest run of states along a chromosome, for a hidden Markov model in which every switch costs the same."""

import numpy as np

from cghdesk.kernels import kernel
from cghdesk.model.probes import Floats, Integers


@kernel
def _viterbi(symbols: Integers, table: Floats, cost: float) -> Integers:
    count, states = len(symbols), table.shape[1]
    scores = np.zeros(states)
    leaders = np.zeros(count, np.int64)  # the best state before each symbol
    switched = np.zeros((count, states), np.bool_)
    leader = 0
    for i in range(count):
        leaders[i] = leader
        floor = scores[leader] - cost
        for state in range(states):
            switched[i, state] = scores[state] < floor
            scores[state] = max(scores[state], floor) + table[symbols[i], state]
        leader = int(np.argmax(scores))
    path = np.empty(count, np.int64)
    for i in range(count - 1, -1, -1):
        path[i] = leader
        if switched[i, leader]:
            leader = leaders[i]
    return path


def likeliest_runs(symbols: Integers, table: Floats, cost: float) -> list[tuple[slice, int]]:
    """Each run with its state. `table` has the log chance of each symbol (row) in each state (column)."""
    if not len(symbols):
        return []
    path = _viterbi(np.array(symbols, np.int64), np.array(table, np.float64, order="C"), float(cost))
    starts = np.flatnonzero(np.diff(path, prepend=-1)).tolist()
    return [
        (slice(first, stop), int(path[first])) for first, stop in zip(starts, [*starts[1:], len(path)], strict=True)
    ]
