"""Turns what a file says of its markers into allele shares and genotypes, with one row for each probe."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.alleles.reading import AlleleProfile, GermLine, are_enough, read_alleles
from cghdesk.engine.copy_number.allele_scale import USUAL_COMPRESSION
from cghdesk.engine.pseudoautosomal import fixed_edges
from cghdesk.engine.robust import means_between
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.genome.build import Genome
from cghdesk.model.genotypes import Genotypes
from cghdesk.model.probes import Alleles, Floats, Genotype, Positions

_LEAST_READS = 15  # with fewer, a heterozygote can show one allele alone
_FEWEST_COPIES = 0.5  # keeps the noise of a homozygous loss finite
_MOST_ALIKE = 0.98  # of the markers: no person has one genotype at more, so the column holds something else


@dataclass(frozen=True)
class MarkerSettings:
    least_mixture: float
    is_tumour: bool
    normal: Genotypes | None


def read_markers(
    positions: Positions, alleles: Alleles, log2: Floats | None, genome: Genome | None, settings: MarkerSettings
) -> AlleleProfile | None:
    """None where too few markers have alleles."""
    share = _shares(positions, alleles, log2, genome)
    genotype = alleles.genotype
    if share is not None and not (are_enough(positions, np.isfinite(share)) and _varies(np.round(2 * share))):
        share = None
    if genotype is not None:
        is_called = genotype != Genotype.NO_CALL
        if not (are_enough(positions, is_called) and _varies(np.where(is_called, genotype, np.nan))):
            genotype = None
    if share is None and genotype is None:
        return None
    normal = settings.normal if share is not None else None
    return read_alleles(
        positions,
        share,
        genotype,
        genome,
        of_reads=alleles.depth is not None,
        least_mixture=settings.least_mixture,
        is_tumour=settings.is_tumour,
        germ_line=GermLine(normal.digest, normal.at(positions)) if normal else None,
    )


def _varies(genotypes: Floats) -> bool:
    known = genotypes[np.isfinite(genotypes)]
    return bool(np.mean(known == np.median(known)) < _MOST_ALIKE)


def _shares(positions: Positions, alleles: Alleles, log2: Floats | None, genome: Genome | None) -> Floats | None:
    if alleles.share is not None:
        share = (
            alleles.share if alleles.depth is None else np.where(alleles.depth >= _LEAST_READS, alleles.share, np.nan)
        )
    elif alleles.difference is not None and log2 is not None:
        share = 0.5 - alleles.difference / _copies(positions, log2, genome)
    else:
        return None
    return share.astype(np.float32)


def _copies(positions: Positions, log2: Floats, genome: Genome | None) -> Floats:
    """Around each probe, roughly. An allele difference grows with them, where a share does not."""
    breaks = Cbs().segment(positions, log2, fixed_edges(positions, genome))
    levels = np.repeat(means_between(log2, breaks), np.diff(breaks))
    return np.maximum(2 * 2 ** (levels / USUAL_COMPRESSION), _FEWEST_COPIES)
