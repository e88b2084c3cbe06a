"""Finds where a SNP array has ratios but no alleles, so that homozygosity there would go unseen."""

from collections.abc import Iterator

import numpy as np

from cghdesk.engine.coverage import listed
from cghdesk.engine.robust import partial_sums
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.chromosomes import is_autosome, short
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Mask, Positions
from cghdesk.model.qc import QcStatus

_LEAST_GAP = 5_000_000  # bp: the shortest run that is reported
_GAP_SPACINGS = 20  # of the markers with alleles. Placed at random, one in 500 million leaves such a gap.


def allele_gap_flags(positions: Positions, has_alleles: Mask) -> Iterator[Flag]:
    """A gap counts only the bases that the probes in it stand for, so a centromere is none."""
    stretch = spacing_of(positions).stretch
    usual = stretch[positions.autosomal].sum() / np.count_nonzero(has_alleles & positions.autosomal)
    least = max(_LEAST_GAP, _GAP_SPACINGS * usual)
    with_gap = []
    for chrom, rows in positions.by_chromosome():
        bases_without = partial_sums(np.where(has_alleles[rows], 0, stretch[rows]))
        edges = np.concatenate([[0], np.flatnonzero(has_alleles[rows]), [rows.stop - rows.start]])
        if is_autosome(chrom) and np.diff(bases_without[edges]).max() >= least:
            with_gap.append(short(chrom))
    if with_gap:
        detail = (
            f"The file has ratios but no alleles for {least / 1e6:.0f} Mb or more of chromosome {listed(with_gap)}, "
            "so homozygosity there was not assessed."
        )
        yield Flag(FlagKind.FEW_ALLELES, detail, QcStatus.REVIEW)
