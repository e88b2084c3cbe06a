"""Keeps a few sparse normal probes from stretching a call, or from hiding one.

A segmenter counts probes. One normal probe at the far side of a gap, or a few between two dense clusters, are nothing
to it, and yet may stand for most of a call's length.
"""

from itertools import combinations

import numpy as np

from cghdesk.engine.calling.pieces import Piece
from cghdesk.engine.calling.sums import Sums

_GAPS = 4  # only the widest are tried as edges
_LEAST_SHARE = 1 / 3  # of the call's length
# Times the weight of a piece's usual probe. Weights differ little within a tile, and severalfold from the backbone's.
_SPARSE_WEIGHT = 2


def without_sparse_normal(piece: Piece, base: float, sums: Sums) -> list[Piece]:
    """What is left of a piece without a few probes that stand for much of it and lie nearer `base` than its level.

    Empty if it has none.
    """
    rows = piece.rows
    start = sums.positions.start[rows]
    count = len(start)
    height = (sums.raw[rows] - base) / (piece.own.level - base)
    edges = np.union1d(np.argsort(-np.diff(start), kind="stable")[:_GAPS] + 1, [0, count]).tolist()
    longest = _LEAST_SHARE * (start[-1] - start[0])
    normal = None
    for first, stop in combinations(edges, 2):
        freed = start[min(stop, count - 1)] - start[max(first - 1, 0)]
        if freed > longest and 2 * (stop - first) < count and height[first:stop].max() < 0.5:
            longest = freed
            normal = (rows.start + first, rows.start + stop)
    if normal is None:
        return []
    parts = (slice(rows.start, normal[0]), slice(normal[1], rows.stop))
    return [Piece(part, sums.between(part.start, part.stop)) for part in parts if part.stop > part.start]


def without_sparse_ends(piece: Piece, sums: Sums) -> Piece | None:
    """A piece that lies mostly in a tile, without the backbone probes at its ends. None if it has none.

    A segmenter counts every probe alike, and can cut a probe or two past the tile. Each of those then weighs as much
    as many probes of the tile, and draws the level towards normal.
    """
    rows = piece.rows
    weights = sums.weights[rows]
    dense = rows.start + np.flatnonzero(weights <= _SPARSE_WEIGHT * np.median(weights))
    core = slice(int(dense[0]), int(dense[-1]) + 1)
    return None if core == rows else Piece(core, sums.between(core.start, core.stop))
