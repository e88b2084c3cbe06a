"""Notices a table that holds several samples, one below another, with no column to say so."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Integers
from cghdesk.model.qc import QcStatus

_TRIED_ROWS = 15
_STACKED = Flag(
    FlagKind.EXTRA_FEATURES,
    "The table lists its probes over again, in the same order. They were merged as replicates, which would hide a "
    "change if they are of several samples. Give each sample a column or a file of its own.",
    QcStatus.REVIEW,
)


def stacking_flags(identity: Sequence[NDArray[Any]]) -> tuple[Flag, ...]:
    """`identity` holds the columns that tell one spot from another.

    Replicates lie side by side or are scattered. In a stack, the same two neighbours come again.
    """
    count = len(identity[0]) if identity else 0
    if count < 2 * _TRIED_ROWS:
        return ()
    tried = np.linspace(0, count - 2, _TRIED_ROWS + 2).astype(int)[1:-1]
    repeated = sum(_comes_again(identity, row) for row in tried.tolist())
    return (_STACKED,) if 2 * repeated > _TRIED_ROWS else ()


def _comes_again(identity: Sequence[NDArray[Any]], row: int) -> bool:
    """Whether a row and the next spot follow each other again elsewhere."""
    copies = _rows_like(identity, row)
    ahead = copies[copies >= row] - row
    # The copies that follow without a gap lie 0, 1, 2, ... rows ahead. After a gap, no copy is in step again.
    side_by_side = np.count_nonzero(ahead == np.arange(len(ahead)))
    after = row + int(side_by_side)
    return after < len(identity[0]) and len(np.intersect1d(copies + 1, _rows_like(identity, after))) > 1


def _rows_like(identity: Sequence[NDArray[Any]], row: int) -> Integers:
    first, *others = identity
    rows = np.flatnonzero(first == first[row])
    for column in others:
        rows = rows[column[rows] == column[row]]
    return rows
