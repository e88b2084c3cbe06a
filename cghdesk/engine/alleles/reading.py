"""Reads a sample's alleles as a whole: its bands, genotypes, stretches and sets of chromosomes, with their QC."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.alleles.balance import NO_SHARE, Shares
from cghdesk.engine.alleles.bands import BINS, Bands, bins_of, block_counts, call_genotypes, fit_bands
from cghdesk.engine.alleles.genotypes import LEAST_MARKERS, genotype_counts
from cghdesk.engine.alleles.make_up import count_sets
from cghdesk.engine.alleles.mixtures import Mixture, find_mixture, mixture_text
from cghdesk.engine.pseudoautosomal import fixed_edges
from cghdesk.engine.qc import Limit, Measurement
from cghdesk.engine.robust import autosomal_mask
from cghdesk.genome.build import Genome
from cghdesk.model.alleles import MakeUp
from cghdesk.model.chromosomes import X
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Genotype, Integers, Mask, Positions
from cghdesk.model.qc import QcStatus

_MOST_NEW_ALLELES = 0.25  # of a tumour's heterozygous markers. At a stranger's, over half are homozygous.
_RAW_SHARES = Flag(
    FlagKind.RAW_SHARES,
    "The homozygotes stop short of 0 and 1, as in raw signals, so they were not tested for another person's DNA, such "
    "as maternal cells.",
)
_OTHER_PERSON = Flag(
    FlagKind.OTHER_PERSON,
    "The matched normal's genotypes are not those of this tumour, and were not used. Rule out a sample swap, or a "
    "transplant.",
    QcStatus.REVIEW,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class AlleleProfile:
    """The columns have one row for each usable probe."""

    share: Floats | None  # of the B allele; None in a file of genotypes
    genotype: Integers  # as the file gives it, or else as the share does
    shares: Shares
    homozygous: list[slice]  # stretches with no sign of a second allele
    stretches: list[slice]  # of one balance each. They reach across homozygous ones.
    make_up: MakeUp
    foreign_share: float | None
    normal: str  # the digest of the matched normal whose genotypes were offered
    uses_normal: bool  # they are this person's, and are known at most markers
    measurements: tuple[Measurement, ...]
    flags: tuple[Flag, ...]

    @property
    def markers(self) -> int:
        return int(np.count_nonzero(self.genotype != Genotype.NO_CALL))

    def usual_share(self, positions: Positions) -> float:
        """The major share of the middle autosomal marker: a half, unless most of the genome is out of balance."""
        balances = [self.shares.balance(rows) for rows in self.stretches if positions.autosomal[rows.start]]
        shares = [balance.share if balance.is_imbalanced else 0.5 for balance in balances]
        return float(np.median(np.repeat(shares, [balance.markers for balance in balances]))) if balances else 0.5

    @property
    def shows_balance(self) -> bool:
        """Whether the bands tell of one person's copies."""
        return self.shares.are_measured and self.make_up is not MakeUp.MIXTURE


@dataclass(frozen=True, eq=False)
class GermLine:
    """A matched normal's genotype at each of a tumour's probes."""

    digest: str
    genotype: Integers


def are_enough(positions: Positions, markers: Mask) -> bool:
    return int(np.count_nonzero(markers & autosomal_mask(positions))) >= LEAST_MARKERS


def read_alleles(
    positions: Positions,
    share: Floats | None,
    genotype: Integers | None,
    genome: Genome | None,
    *,
    of_reads: bool,
    least_mixture: float,
    is_tumour: bool,
    germ_line: GermLine | None,
) -> AlleleProfile:
    """It needs enough shares, or else enough genotypes."""
    autosomal = autosomal_mask(positions)
    mixture = None
    if share is None:
        assert genotype is not None
        is_known = genotype != Genotype.NO_CALL
        bins = bins_of(genotype / 2)
        bands = Bands()
    else:
        is_known = np.isfinite(share)
        bins = bins_of(share)
        counts = block_counts(bins[is_known & autosomal])
        bands = fit_bands(counts, of_reads)
        mixture = find_mixture(counts, bands, is_tumour)
        mixture = mixture if mixture and mixture.share >= least_mixture else None
        if genotype is None:
            genotype = np.where(is_known, call_genotypes(bins, bands), Genotype.NO_CALL).astype(np.int8)

    symbols = np.where(is_known, bins, NO_SHARE)
    is_own_normal = germ_line is not None and _is_same_person(genotype, germ_line.genotype)
    uses_normal = False
    if germ_line and is_own_normal:
        uses_normal = 2 * sum(genotype_counts(germ_line.genotype[is_known])) > is_known.sum()
        symbols[is_known & (germ_line.genotype == Genotype.AB)] += BINS
        symbols[np.isin(germ_line.genotype, (Genotype.AA, Genotype.BB))] = NO_SHARE
    shares = Shares(symbols, bands, are_measured=share is not None, on_x=positions.on(X))
    homozygous, stretches = shares.segment(fixed_edges(positions, genome))
    flags: tuple[Flag, ...]
    if mixture:
        make_up = MakeUp.MIXTURE
        flags = (Flag(FlagKind.MIXTURE, mixture_text(mixture), QcStatus.REVIEW),)
    elif is_tumour:
        make_up = MakeUp.DIPLOID
        flags = (_OTHER_PERSON,) if germ_line and not is_own_normal else ()
    else:
        make_up, flags = count_sets(positions, genotype, shares, homozygous, stretches)
    if shares.are_measured and not shares.bands.is_calibrated:
        flags += (_RAW_SHARES,)
    return AlleleProfile(
        share=share,
        genotype=genotype,
        shares=shares,
        homozygous=homozygous,
        stretches=stretches,
        make_up=make_up,
        foreign_share=mixture.share if mixture else None,
        normal=germ_line.digest if germ_line else "",
        measurements=tuple(_measurements(genotype[autosomal], shares, mixture)),
        uses_normal=uses_normal,
        flags=flags,
    )


def _measurements(genotype: Integers, shares: Shares, mixture: Mixture | None) -> Iterator[Measurement]:
    counts = genotype_counts(genotype)
    yield Measurement("heterozygous", "Heterozygous, %", 100 * counts[Genotype.AB] / max(sum(counts), 1), None)
    if shares.are_measured:
        bands = mixture.bands if mixture else shares.bands
        yield Measurement("allele_noise", "Allele noise", bands.worst_noise, Limit.ALLELE_NOISE)


def _is_same_person(genotype: Integers, germ_line: Integers) -> bool:
    """A tumour loses alleles, but gains none."""
    aa, ab, bb = genotype_counts(germ_line[genotype == Genotype.AB])
    return aa + bb <= _MOST_NEW_ALLELES * (aa + ab + bb)
