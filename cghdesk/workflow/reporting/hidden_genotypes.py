"""A result as a report may draw it. A PDF keeps each dot's exact place, from which a genotype could be read.

Three steps leave the bands of a plot as they look, and no marker with its own value:

1. Whether a homozygous marker is AA or BB is drawn by lot.
2. Within each group of neighbouring markers, the values are sorted and then dealt out by lot. The lots are the same for
   every report, but undoing them gives only the sorted values.
3. In a list of one person's variants, whose very places are genotypes, the markers are spaced evenly.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cghdesk.model.probes import Genotype, Integers, Positions
from cghdesk.model.regions import Region
from cghdesk.model.results import Result

_GROUP_MARKERS = 20  # enough to hide one among, and too few to blur a band
_FEWEST_DRAWN = 5  # a smaller group, as in a tiny call, hides nothing and is left out
_SEED = 0  # a signed report must come out the same each time


def with_genotypes_hidden(result: Result, calls: Iterable[Region]) -> Result:
    """No value crosses the edge of a call, or of a stretch of one allele balance."""
    alleles = result.summary.alleles
    if result.genotype is None or alleles is None:
        return result
    edges = _stretch_edges(result.positions, [*calls, *alleles.segments])
    genotype = result.genotype.copy()
    share = None if result.allele_share is None else result.allele_share.copy()
    rows = np.flatnonzero(genotype != Genotype.NO_CALL if share is None else np.isfinite(share))
    groups = _group_numbers(np.searchsorted(rows, edges))
    is_exposed = np.bincount(groups)[groups] < _FEWEST_DRAWN
    genotype[rows[is_exposed]] = Genotype.NO_CALL
    if share is not None:
        share[rows[is_exposed]] = np.nan
    rows = rows[~is_exposed]
    groups = groups[~is_exposed]
    random = np.random.default_rng(_SEED)

    def mirror(markers: Integers) -> None:
        genotype[markers] = Genotype.BB - genotype[markers]
        if share is not None:
            share[markers] = 1 - share[markers]

    mirror(rows[genotype[rows] == Genotype.BB])
    by_value = rows[np.lexsort(((genotype if share is None else share)[rows], groups))]
    by_lot = rows[np.argsort(groups + random.random(len(rows)))]
    genotype[by_lot] = genotype[by_value]
    if share is not None:
        share[by_lot] = share[by_value]
    mirror(rows[(genotype[rows] == Genotype.AA) & (random.random(len(rows)) < 0.5)])

    positions = _evenly_spaced(result.positions, edges) if alleles.lists_variants else result.positions
    return replace(result, genotype=genotype, allele_share=share, positions=positions)


def _stretch_edges(positions: Positions, regions: Iterable[Region]) -> Integers:
    """The rows at which a chromosome or one of the regions begins or ends, in order."""
    spans = [positions.within(region) for region in regions]
    return np.unique([*positions.offsets, *(span.start for span in spans), *(span.stop for span in spans)])


def _group_numbers(edges: Integers) -> Integers:
    """Each row's group. A stretch is cut into equal groups of at least _GROUP_MARKERS, or else is one group."""
    groups = np.empty(edges[-1], np.int64)
    for first, stop in pairwise(np.unique(edges).tolist()):
        count = max((stop - first) // _GROUP_MARKERS, 1)
        groups[first:stop] = first + np.arange(stop - first) * count // (stop - first)
    return groups


def _evenly_spaced(positions: Positions, edges: Integers) -> Positions:
    """On straight lines through each group's mean place. A stretch's first and last markers stay, as its edges."""
    rows = np.arange(len(positions))
    _, groups, sizes = np.unique(_group_numbers(edges), return_inverse=True, return_counts=True)
    ends = np.concatenate([edges[:-1], edges[1:] - 1])
    known_rows = np.concatenate([ends, np.bincount(groups, rows) / sizes])
    known_places = np.concatenate([positions.start[ends], np.bincount(groups, positions.start) / sizes])
    in_order = np.argsort(known_rows)
    start = np.interp(rows, known_rows[in_order], known_places[in_order]).astype(positions.start.dtype)
    return replace(positions, start=start, end=start + 1)
