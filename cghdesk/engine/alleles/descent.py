"""Compares a child's genotypes with a parent's, to tell whether that parent fits."""

from collections.abc import Iterator, Sequence

import numpy as np

from cghdesk.engine.alleles.balance import rows_spanned
from cghdesk.engine.alleles.genotypes import LEAST_MARKERS, genotype_counts
from cghdesk.engine.alleles.paths import likeliest_runs
from cghdesk.model.alleles import MB, AlleleRules
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.families import Comparison, Kinship, Relation
from cghdesk.model.probes import Floats, Genotype, Integers, Mask, Positions

_LEAST_ON_CHROMOSOME = 50  # markers
_RAREST_HOMOZYGOTE = 0.02  # of the markers. Lists of one person's variants have no AA, and so can never conflict.
_SAME_PERSON = 0.95  # of the markers are alike. A parent and a child have at most about 0.85.
ERRORS = (0.002, 0.01)  # the least and the most that is assumed, of the markers
_SWITCH = 12.0  # log odds
_SPREAD = 1 / 3  # of the least size: without their outermost tenths, the conflicts must still span this much
LEAST_HETEROZYGOUS = 30
_MOST_DISOMIES = 2  # chromosomes of one person
_LEAST_UNSHARED = 10 * MB  # a deletion that a file without ratios hides, or a cluster of errors, is seldom so long
# Of the markers at which two people are opposite homozygotes (2p²q²) or both heterozygous (4p²q²), the former are a
# third where they share no chromosome, whatever the alleles' frequencies. Where they share one, only errors are.
_OPPOSITE = np.array([0.03, 1 / 3])
_MOST_UNEXPLAINED = 0.05  # of a child's heterozygous markers. A parent who gave one set is homozygous at about half.


def are_called(child: Integers, parent: Integers) -> Mask:
    called: Mask = (child != Genotype.NO_CALL) & (parent != Genotype.NO_CALL)
    return called


def conflicts_with(child: Integers, parent: Integers) -> Mask:
    """The markers at which the two are opposite homozygotes."""
    conflicts: Mask = are_called(child, parent) & (np.abs(child - parent) == 2)
    return conflicts


def usual_conflict_rate(positions: Positions, child: Integers, parent: Integers) -> float | None:
    """That of the middle autosome, which one chromosome's disomy leaves alone. None with fewer than two."""
    called = are_called(child, parent)
    conflicts = conflicts_with(child, parent)
    rates = sorted(
        conflicts[rows].sum() / called[rows].sum()
        for chrom, rows in positions.by_chromosome()
        if is_autosome(chrom) and called[rows].sum() >= _LEAST_ON_CHROMOSOME
    )
    return float(rates[(len(rates) - 1) // 2]) if len(rates) > 1 else None


def compare(
    positions: Positions, child: Integers, parent: Integers, relation: Relation, rules: AlleleRules
) -> Comparison:
    """`parent` holds the parent's genotype at each of the child's markers."""
    shared = are_called(child, parent) & positions.autosomal
    markers = int(shared.sum())
    rate = usual_conflict_rate(positions, child, parent)
    rarest = min(genotype_counts(each[shared])[kind] for each in (child, parent) for kind in (Genotype.AA, Genotype.BB))
    if markers < LEAST_MARKERS or rate is None:
        kinship = Kinship.UNTOLD
    elif _are_one_person(child[shared], parent[shared]):
        kinship = Kinship.SAME_PERSON
    elif rarest < _RAREST_HOMOZYGOTE * markers:
        kinship = Kinship.UNTOLD
    elif 100 * rate >= rules.mismatch_percent or _unshared_autosomes(positions, child, parent, rules) > _MOST_DISOMIES:
        kinship = Kinship.MISMATCH
    else:
        kinship = Kinship.FITS
    conflicts = int((conflicts_with(child, parent) & shared).sum())
    return Comparison(
        parent=relation,
        kinship=kinship,
        markers=markers,
        conflicts=conflicts,
        has_all_alleles=kinship is Kinship.FITS and _has_all_alleles(child[shared], parent[shared]),
    )


def conflict_rate_of_strangers(parent: Integers, error: float) -> float:
    """At the least. They are opposite homozygotes at 2p²q² of the markers, and one is heterozygous at 2pq."""
    return max(float(np.mean(parent == Genotype.AB)) ** 2 / 2, 5 * error)


def _unshared_autosomes(positions: Positions, child: Integers, parent: Integers, rules: AlleleRules) -> int:
    """The number with a long stretch in which the two share no chromosome, as siblings do over a quarter of theirs."""
    called = are_called(child, parent)
    conflicts = conflicts_with(child, parent)
    telling = conflicts | ((child == Genotype.AB) & (parent == Genotype.AB))
    least_rate = conflict_rate_of_strangers(parent[called], ERRORS[0])
    autosomes = [rows for chrom, rows in positions.by_chromosome() if is_autosome(chrom)]
    unshared = set()
    for chromosome, markers in second_state_runs(conflicts, telling, np.log([1 - _OPPOSITE, _OPPOSITE]), autosomes):
        starts = positions.start[markers[conflicts[markers]]]
        # In a run of homozygosity every telling marker is an error, so the other markers must count too.
        is_dense = len(starts) >= least_rate * called[rows_spanned(markers)].sum()
        if is_dense and are_spread(starts, rules.disomy_markers, _LEAST_UNSHARED):
            unshared.add(chromosome.start)
    return len(unshared)


def are_spread(starts: Integers, least_markers: int, least_size: float) -> bool:
    """Whether so many markers span so many bases, and are not one cluster with a few strays."""
    if len(starts) < least_markers:
        return False
    return bool(np.ptp(starts) >= least_size and np.ptp(np.quantile(starts, [0.1, 0.9])) >= _SPREAD * least_size)


def second_state_runs(
    symbols: Integers | Mask, called: Mask, table: Floats, chromosomes: Sequence[slice]
) -> Iterator[tuple[slice, Integers]]:
    """Each run of called markers in the second state of a hidden Markov model, with its chromosome's rows."""
    for chromosome in chromosomes:
        markers = chromosome.start + np.flatnonzero(called[chromosome])
        for run, state in likeliest_runs(symbols[markers].astype(np.int64), table, _SWITCH):
            if state:
                yield chromosome, markers[run]


def _has_all_alleles(child: Integers, parent: Integers) -> bool:
    """Of a parent who fits, and so has the allele of every homozygous marker."""
    theirs = parent[child == Genotype.AB]
    return bool(len(theirs) >= LEAST_HETEROZYGOUS and np.mean(theirs != Genotype.AB) <= _MOST_UNEXPLAINED)


def _are_one_person(child: Integers, parent: Integers) -> bool:
    """Markers at which nearly everyone is alike do not count."""
    telling = (child == Genotype.AB) | (parent == Genotype.AB)
    return bool(telling.any() and np.mean(child[telling] == parent[telling]) >= _SAME_PERSON)
