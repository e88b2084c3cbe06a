"""Counts a person's sets of chromosomes.

The ratios are centred, so only the alleles show what has happened to every chromosome alike.
"""

from collections.abc import Sequence

import numpy as np

from cghdesk.engine.alleles.balance import NO_SHARE, Shares
from cghdesk.engine.alleles.bands import bins_of
from cghdesk.engine.alleles.genotypes import RARE, genotype_counts, lists_variants
from cghdesk.model.alleles import MakeUp
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Integers, Positions
from cghdesk.model.qc import QcStatus

_TRIPLOID_SHARES = (0.635, 0.71)
_RESOLVED = 1 / 9  # noise: bands a third apart then lie three SDs apart
_MOST_OF_GENOME = 0.8
_LEAST_GENOME_WIDE = 2  # autosomes
_OUT_OF_BALANCE = (
    "The alleles are out of balance on nearly every chromosome. Some cells may be triploid, or have both sets from one "
    "parent, as in a mole with maternal cells. A karyotype or FISH can tell which."
)
_TWO_DISTINCT_SETS = (
    "The alleles lie as in a triploid, but show only two different sets of chromosomes. A diploid that has both sets "
    "from one parent in a third of its cells reads the same. A karyotype or FISH can tell which."
)

# For telling a third set
_BETWEEN_BANDS = np.array([1 / 6, 5 / 6])  # halfway from a triploid's heterozygotes to its homozygotes
_MOST_OF_TWO_SETS = 0.42  # of the markers are heterozygous: no array's are so well chosen as to give more
_WINDOWS = 150  # of about 20 Mb, in a human genome
_LEAST_WINDOW = 500  # markers
_QUANTILES = (0.15, 0.85)
_LEAST_STEP = 1.3  # between those quantiles of the windows: about 1.13 in real diploids, and 1.5 with a third set


def count_sets(
    positions: Positions, genotype: Integers, shares: Shares, homozygous: Sequence[slice], stretches: Sequence[slice]
) -> tuple[MakeUp, tuple[Flag, ...]]:
    """The make-up, with a flag where it is in doubt. The stretches are those of `Shares.segment`."""
    autosomal = positions.autosomal
    if sum(map(is_autosome, positions.chromosomes)) < _LEAST_GENOME_WIDE:
        return MakeUp.DIPLOID, ()
    most_markers = _MOST_OF_GENOME * int(np.count_nonzero(shares.symbols[autosomal] != NO_SHARE))
    balances = [shares.balance(rows) for rows in stretches if autosomal[rows.start]]
    imbalanced = [balance for balance in balances if balance.is_imbalanced]
    in_thirds = [balance for balance in imbalanced if _TRIPLOID_SHARES[0] <= balance.share <= _TRIPLOID_SHARES[1]]

    if sum(balance.markers for balance in in_thirds) >= most_markers and shares.bands.noise < _RESOLVED:
        doubt = Flag(FlagKind.PLOIDY_OPEN, _TWO_DISTINCT_SETS, QcStatus.REVIEW)
        return MakeUp.TRIPLOID, () if _shows_third_set(positions, shares, homozygous) else (doubt,)
    if sum(balance.markers for balance in imbalanced) >= most_markers:
        return MakeUp.DIPLOID, (Flag(FlagKind.PLOIDY_OPEN, _OUT_OF_BALANCE, QcStatus.REVIEW),)
    aa, ab, bb = genotype_counts(genotype[autosomal])
    lacks_heterozygotes = ab < RARE * (bb if lists_variants(genotype) else min(aa, bb))
    in_runs = sum(rows.stop - rows.start for rows in homozygous if autosomal[rows.start])
    return MakeUp.HOMOZYGOUS if lacks_heterozygotes and in_runs >= most_markers else MakeUp.DIPLOID, ()


def _shows_third_set(positions: Positions, shares: Shares, homozygous: Sequence[slice]) -> bool:
    """A diploid with one set twice as common as the other has a triploid's bands, but not its heterozygosity.

    Three different chromosomes are heterozygous at 3pq of the markers, and two at 2pq. A triploid's two sets from one
    parent are alike along some of the genome and differ along the rest, so it steps between those two levels. The
    `homozygous` stretches are left out, for they give a diploid steps too.
    """
    is_counted = positions.autosomal & (shares.symbols != NO_SHARE)
    for rows in homozygous:
        is_counted[rows] = False
    bins = shares.symbols[is_counted]
    lowest, highest = bins_of(shares.bands.place_of(_BETWEEN_BANDS))
    is_heterozygous = (bins > lowest) & (bins < highest)
    windows = np.array_split(is_heterozygous, np.clip(len(bins) // _LEAST_WINDOW, 1, _WINDOWS))
    low, high = np.quantile([window.mean() for window in windows], _QUANTILES)
    return bool(is_heterozygous.mean() > _MOST_OF_TWO_SETS or high >= _LEAST_STEP * low)
