"""A VCF sample's alleles, with ALT as the B allele wherever the file allows."""

from typing import TYPE_CHECKING

import numpy as np

from cghdesk.formats.tables.alleles import filled_alleles, share_of_signals, snp_sample, to_share
from cghdesk.formats.tables.reading import SampleValues
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Alleles, Floats, Genotype

if TYPE_CHECKING:
    from cghdesk.formats.arrays.vcf.records import Calls

_LEAST_QUALITY = 10  # GQ: below it, over one call in ten is wrong
_LEAST_DEPTH = 8  # reads: with fewer, over 1% of heterozygotes show only one allele


def sample_values(name: str, calls: "Calls", b_allele: Floats, *, has_phred_quality: bool) -> SampleValues:
    try:
        if np.isfinite(calls.share).any():
            alleles, signal = _of_array(calls, b_allele)
        else:
            alleles, signal = _of_reads(calls, has_phred_quality)
    except InputError as error:
        return SampleValues(name=name, problem=str(error))
    if np.isnan(calls.ratio).all():
        if alleles is None and (calls.genotype != Genotype.NO_CALL).any():
            problem = f"All of its genotypes have a GQ under {_LEAST_QUALITY} or fewer than {_LEAST_DEPTH} reads."
            return SampleValues(name=name, problem=problem)
        return snp_sample(name, None, alleles, signal)
    return snp_sample(name, calls.ratio, alleles, f"LRR, with {signal}" if alleles else "LRR")


def _of_array(calls: "Calls", b_allele: Floats) -> tuple[Alleles | None, str]:
    """BAF is that of the array's B allele, which may be REF. GT is kept only where the record says which."""
    share = to_share(calls.share, "BAF")
    alleles = filled_alleles(
        share=np.where(b_allele == 0, 1 - share, share),
        genotype=np.where(np.isnan(b_allele), np.int8(Genotype.NO_CALL), calls.genotype),
    )
    if alleles and alleles.genotype is not None:
        return alleles, "BAF and GT"
    has_genotypes = (calls.genotype != Genotype.NO_CALL).any()
    return alleles, "BAF (GT is left out, for no ALLELE_B says which allele is B)" if has_genotypes else "BAF"


def _of_reads(calls: "Calls", has_phred_quality: bool) -> tuple[Alleles | None, str]:
    share = share_of_signals(calls.reference_reads, calls.alternative_reads)
    reads = calls.reference_reads + calls.alternative_reads
    is_unsure = np.where(np.isnan(calls.depth), reads, calls.depth) < _LEAST_DEPTH
    if has_phred_quality:
        is_unsure |= calls.quality < _LEAST_QUALITY
    alleles = filled_alleles(
        share=share,
        depth=np.where(np.isnan(share), np.nan, reads),
        genotype=np.where(is_unsure, np.int8(Genotype.NO_CALL), calls.genotype),
    )
    if alleles is None or alleles.share is None:
        return alleles, "GT"
    return alleles, "allele depths" if alleles.genotype is None else "allele depths and GT"
