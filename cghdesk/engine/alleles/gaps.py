"""Finds where a SNP array has ratios but hardly any alleles, so that homozygosity there would go unseen."""

from collections.abc import Iterator

import numpy as np

from cghdesk.engine.coverage import listed
from cghdesk.engine.robust import partial_sums
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.chromosomes import Y, short
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.model.qc import QcStatus

_GAP = 20_000_000  # bp. Beside the centromere of 9, some designs have 14 Mb of probes for copy number alone.
_THIN = 0.1  # of the markers that the array's own share would give
_LEAST_EXPECTED = 20  # markers. So many fall to a tenth by chance once in two million times.


def allele_gap_flags(positions: Positions, has_alleles: Mask) -> Iterator[Flag]:
    """A gap counts only the bases that the probes in it stand for, so a centromere is none."""
    stretch = spacing_of(positions).stretch
    share = float(np.mean(has_alleles[positions.autosomal]))
    with_gap = [
        short(chrom)
        for chrom, rows in positions.by_chromosome()
        if chrom != Y and _has_gap(stretch[rows], has_alleles[rows], share)
    ]
    if with_gap:
        detail = (
            f"The file has ratios but hardly any alleles for {_GAP / 1e6:.0f} Mb or more of chromosome "
            f"{listed(with_gap)}, so homozygosity there was not assessed."
        )
        yield Flag(FlagKind.FEW_ALLELES, detail, QcStatus.REVIEW)


def _has_gap(stretch: Floats, has_alleles: Mask, share: float) -> bool:
    """Tries a window from every probe of one chromosome."""
    bases = partial_sums(stretch)
    markers = partial_sums(has_alleles.astype(float))
    stops = np.searchsorted(bases, bases + _GAP)
    starts = np.flatnonzero(stops < len(bases))
    stops = stops[starts]
    expected = share * (stops - starts)
    return bool(np.any((expected >= _LEAST_EXPECTED) & (markers[stops] - markers[starts] <= _THIN * expected)))
