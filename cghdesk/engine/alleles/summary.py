"""What a result keeps of the alleles, apart from the markers themselves."""

from collections.abc import Sequence

import numpy as np

from cghdesk.engine.alleles.balance import NO_SHARE
from cghdesk.engine.alleles.genotypes import lists_variants
from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.spacing import spacing_of
from cghdesk.genome.build import Genome
from cghdesk.model.alleles import MB, MOSAIC_LIMIT_SIZE, AlleleRules, AlleleSegment, AlleleSummary
from cghdesk.model.chromosomes import Y, is_autosome
from cghdesk.model.probes import Floats, Positions

_LEAST_COVERED = 0.5  # of the autosomes that have markers: a share of less says nothing of the whole
_LEAST_DRAWN_MARKERS = 30
# A split adds its square to the variance of the bands. It must pass what a noisy region feigns, and the cost of two
# switches, which over n heterozygous markers comes to about so many variances over the root of n.
_REGIONAL_VARIANCES = 0.5
_SWITCH_VARIANCES = 40


def summarize_alleles(
    alleles: AlleleProfile,
    positions: Positions,
    log2: Floats | None,
    genome: Genome | None,
    run_sizes: Sequence[int] | None,
    rules: AlleleRules,
) -> AlleleSummary:
    """`run_sizes` are those of the autosomes' runs of homozygosity, in bases."""
    lengths = genome.lengths if genome else {}
    autosomes = sum(
        lengths.get(chrom, int(positions.end[rows.stop - 1]))
        for chrom, rows in positions.by_chromosome()
        if is_autosome(chrom)
    )
    covered = spacing_of(positions).stretch[positions.autosomal].sum()
    percent = None
    if run_sizes is not None and autosomes and covered >= _LEAST_COVERED * autosomes:
        percent = round(100 * sum(size for size in run_sizes if size >= rules.counted_run_mb * MB) / autosomes, 2)
    return AlleleSummary(
        markers=alleles.markers,
        has_ratios=log2 is not None,
        has_shares=alleles.shares.are_measured,
        lists_variants=lists_variants(alleles.genotype),
        make_up=alleles.make_up,
        foreign_share=alleles.foreign_share,
        roh_percent=percent,
        least_mosaic=_least_mosaic(alleles, positions, covered) if log2 is not None else None,
        segments=_segments(alleles, positions, log2) if alleles.shows_balance else (),
        normal=alleles.normal,
    )


def _least_mosaic(alleles: AlleleProfile, positions: Positions, covered: float) -> float | None:
    bands = alleles.shares.bands
    markers = np.count_nonzero(alleles.shares.symbols[positions.autosomal] != NO_SHARE)
    heterozygous = markers * (1 if alleles.uses_normal else bands.heterozygous) * MOSAIC_LIMIT_SIZE / max(covered, 1)
    if not alleles.shows_balance or heterozygous < _LEAST_DRAWN_MARKERS:
        return None
    cells = 2 * bands.noise * np.sqrt(_REGIONAL_VARIANCES + _SWITCH_VARIANCES / np.sqrt(heterozygous))
    return round(float(cells), 2) if cells < 1 else None


def _segments(alleles: AlleleProfile, positions: Positions, log2: Floats | None) -> tuple[AlleleSegment, ...]:
    segments = []
    for rows in alleles.stretches:
        balance = alleles.shares.balance(rows)
        span = positions.span(rows)
        has_bands = balance.markers >= _LEAST_DRAWN_MARKERS and (balance.is_imbalanced or balance.is_balanced)
        if has_bands and span.chrom != Y:
            level = None if log2 is None else round(float(np.median(log2[rows])), 3)
            share = round(balance.share, 3) if balance.is_imbalanced else 0.5
            segments.append(AlleleSegment(span.chrom, span.start, span.end, share, level))
    return tuple(segments)
