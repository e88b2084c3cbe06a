"""How much of the genome each probe stands for.

Clinical designs put thousands of probes on a few genes. Whatever is meant to describe the genome as a whole must
therefore count bases, not probes.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cghdesk.engine.robust import LEAST_PROBES, autosomal_mask, partial_sums, subsample
from cghdesk.model.probes import Floats, Integers, Mask, Positions

# Probes that are placed at random already differ this much in spacing. Beyond it lie tiles, and gaps such as
# centromeres, which the probes at their edges do not measure.
_UNEVEN = 4
_MOST_GAPS = 200_000  # to find the usual one
_WIDEST_GAP = 10_000_000  # bp: a wider gap says nothing about the design's spacing
# A tile has more probes than this where a few are usual. Fits keep so many of it, for a design may have little else.
_TILE_PROBES = 16
_LEAST_FIT_PROBES = 150  # on fewer, a fit's own noise does more harm than a tile could


@dataclass(frozen=True, eq=False)
class Spacing:
    usual: float  # bp between the probes around a typical base
    stretch: Floats  # for each probe, the bp that it stands for: half of the way to each neighbour
    backbone: Mask  # a subset that covers the genome evenly. Of an even design, it is nearly every probe.
    thinned: Mask  # for fits: like the backbone, but with a handful of probes from even the shortest tile
    tiles: tuple[slice, ...]  # the runs of rows that lie far closer than usual

    def is_tiled(self, rows: slice) -> bool:
        """Whether these rows hold more than a handful of one tile's probes."""
        return any(min(tile.stop, rows.stop) - max(tile.start, rows.start) > _TILE_PROBES for tile in self.tiles)


@lru_cache(maxsize=4)
def spacing_of(positions: Positions) -> Spacing:
    gaps = np.diff(positions.start).astype(np.float64)
    is_inner = np.ones(len(gaps), bool)
    is_inner[positions.offsets[1:-1] - 1] = False
    usual = _usual_gap(gaps[is_inner])
    half_gaps = np.where(is_inner, np.minimum(gaps, _UNEVEN * usual), 0) / 2
    stretch = np.maximum(np.append(half_gaps, 0) + np.append(0, half_gaps), 1)
    # A chromosome's only probe has no neighbour.
    stretch[positions.offsets[:-1][np.diff(positions.offsets) == 1]] = usual

    shares = np.minimum(stretch * _UNEVEN / usual, 1)
    backbone = _pick(shares)
    backbone[positions.offsets[:-1]] = True
    is_crowded = shares < 1
    thinned = _pick(np.clip(_TILE_PROBES / probes_within(positions, _UNEVEN * usual, is_crowded), shares, 1))
    thinned[positions.offsets[:-1]] = True
    return Spacing(usual, stretch, backbone, thinned, _tiles(positions, is_crowded))


def thin(positions: Positions, probes: Mask, least: int = LEAST_PROBES) -> Mask:
    """Those of the probes that are left when the tiles are thinned, or all of them if that is fewer than `least`."""
    thinned = probes & spacing_of(positions).thinned
    return thinned if np.count_nonzero(thinned) >= least else probes


def fit_mask(positions: Positions) -> Mask:
    """The probes that a fit to the whole genome rests on: the autosomes, with their tiles thinned."""
    return thin(positions, autosomal_mask(positions), _LEAST_FIT_PROBES)


def _pick(shares: Floats) -> Mask:
    """A probe is picked whenever the shares up to it add up to another whole one."""
    return np.diff(np.floor(partial_sums(shares))) > 0


def probes_within(positions: Positions, window: float, asked: Mask) -> Integers:
    """The number of probes in a window, in bp, around each probe that is asked about. It is 1 for the others."""
    reach = int(window / 2)
    counts = np.ones(len(positions), np.int64)
    for _, rows in positions.by_chromosome():
        start = positions.start[rows]
        centres = start[asked[rows]]
        after_last = np.searchsorted(start, centres + reach, "right")
        counts[rows][asked[rows]] = after_last - np.searchsorted(start, centres - reach)
    return counts


def run_edges(positions: Positions, chosen: Mask) -> Integers:
    """The breaks between the runs of chosen probes and of others, with the edges of the chromosomes."""
    is_edge = np.diff(chosen, prepend=False, append=False)
    is_edge[positions.offsets] = True
    return np.flatnonzero(is_edge)


def _tiles(positions: Positions, crowded: Mask) -> tuple[slice, ...]:
    edges = run_edges(positions, crowded)
    is_tile = crowded[edges[:-1]] & (np.diff(edges) > _TILE_PROBES)
    return tuple(map(slice, edges[:-1][is_tile].tolist(), edges[1:][is_tile].tolist()))


def _usual_gap(gaps: Floats) -> float:
    """The median of the gaps, each weighted by its own length."""
    gaps = subsample(gaps[gaps > 0], _MOST_GAPS)
    if (gaps < _WIDEST_GAP).any():
        gaps = gaps[gaps < _WIDEST_GAP]
    if not len(gaps):
        return 1.0
    gaps = np.sort(gaps)
    length_so_far = np.cumsum(gaps)
    return float(gaps[np.searchsorted(length_so_far, length_so_far[-1] / 2)])
