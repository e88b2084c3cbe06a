"""Tells a triploid from a diploid whose one set of chromosomes is twice as common as the other.

Both have bands at a third and two thirds. But three different chromosomes are heterozygous at 3pq of the markers, and
two at 2pq. A triploid's two sets from one parent are alike along some of the genome and differ along the rest, so its
heterozygosity steps between those two levels.
"""

from collections.abc import Sequence

import numpy as np

from cghdesk.engine.alleles.balance import NO_SHARE, Shares
from cghdesk.engine.alleles.bands import bins_of
from cghdesk.model.probes import Positions

_BETWEEN_BANDS = np.array([1 / 6, 5 / 6])  # halfway from a triploid's heterozygotes to its homozygotes
_MOST_OF_TWO_SETS = 0.42  # of the markers are heterozygous: no array's are so well chosen as to give more
_WINDOWS = 150  # of about 20 Mb, in a human genome
_LEAST_WINDOW = 500  # markers
_QUANTILES = (0.15, 0.85)
_LEAST_STEP = 1.3  # between those quantiles of the windows: about 1.13 in real diploids, and 1.5 with a third set


def shows_third_set(positions: Positions, shares: Shares, homozygous: Sequence[slice]) -> bool:
    """The `homozygous` stretches are left out, for they lower a diploid's heterozygosity too."""
    is_counted = positions.autosomal & (shares.symbols != NO_SHARE)
    for rows in homozygous:
        is_counted[rows] = False
    bins = shares.symbols[is_counted]
    lowest, highest = bins_of(shares.bands.place_of(_BETWEEN_BANDS))
    is_heterozygous = (bins > lowest) & (bins < highest)
    windows = np.array_split(is_heterozygous, np.clip(len(bins) // _LEAST_WINDOW, 1, _WINDOWS))
    low, high = np.quantile([window.mean() for window in windows], _QUANTILES)
    return bool(is_heterozygous.mean() > _MOST_OF_TWO_SETS or high >= _LEAST_STEP * low)
