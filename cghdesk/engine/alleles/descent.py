"""Compares a child's genotypes with its parents': whether each fits, and where both copies are from one of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.alleles.balance import rows_spanned
from cghdesk.engine.alleles.paths import likeliest_runs
from cghdesk.engine.alleles.reading import LEAST_MARKERS, genotype_counts
from cghdesk.model.alleles import MB, AlleleRules
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.families import Comparison, Kinship, Relation
from cghdesk.model.probes import Floats, Genotype, Integers, Mask, Positions

_LEAST_ON_CHROMOSOME = 50  # markers
_RAREST_HOMOZYGOTE = 0.02  # of the markers. Lists of one person's variants have no AA, and so can never conflict.
_SAME_PERSON = 0.95  # of the markers are alike. A parent and a child have at most about 0.85.
_ERRORS = (0.002, 0.01)  # the least and the most that is assumed, of the markers
_SWITCH = 12.0  # log odds
_SPREAD = 1 / 3  # of the least size: without their outermost tenths, the conflicts must still span this much
_NEARLY_WHOLE = 0.9
_MOST_IDENTICAL_CHROMOSOMES = 2  # with more, the parents share chromosomes themselves
_LEAST_HETEROZYGOUS = 30
_MOST_DISOMIES = 2  # chromosomes of one person
_LEAST_UNSHARED = 10 * MB  # a deletion that a file without ratios hides, or a cluster of errors, is seldom so long
# Of the markers at which two people are opposite homozygotes (2p²q²) or both heterozygous (4p²q²), the former are a
# third where they share no chromosome, whatever the alleles' frequencies. Where they share one, only errors are.
_OPPOSITE = np.array([0.03, 1 / 3])
_MOST_UNEXPLAINED = 0.05  # of a child's heterozygous markers. A parent who gave one set is homozygous at about half.


@dataclass(frozen=True)
class Uniparental:
    rows: slice
    parent: Relation  # whose chromosomes are there
    markers: int
    is_sure: bool = True


def _are_called(child: Integers, parent: Integers) -> Mask:
    called: Mask = (child != Genotype.NO_CALL) & (parent != Genotype.NO_CALL)
    return called


def conflicts_with(child: Integers, parent: Integers) -> Mask:
    """The markers at which the two are opposite homozygotes."""
    conflicts: Mask = _are_called(child, parent) & (np.abs(child - parent) == 2)
    return conflicts


def _usual_conflict_rate(positions: Positions, child: Integers, parent: Integers) -> float | None:
    """That of the middle autosome, which one chromosome's disomy leaves alone. None with fewer than two."""
    called = _are_called(child, parent)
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
    shared = _are_called(child, parent) & positions.autosomal
    markers = int(shared.sum())
    rate = _usual_conflict_rate(positions, child, parent)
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


def _conflict_rate_of_strangers(parent: Integers, error: float) -> float:
    """At the least. They are opposite homozygotes at 2p²q² of the markers, and one is heterozygous at 2pq."""
    return max(float(np.mean(parent == Genotype.AB)) ** 2 / 2, 5 * error)


def _unshared_autosomes(positions: Positions, child: Integers, parent: Integers, rules: AlleleRules) -> int:
    """The number with a long stretch in which the two share no chromosome, as siblings do over a quarter of theirs."""
    called = _are_called(child, parent)
    conflicts = conflicts_with(child, parent)
    telling = conflicts | ((child == Genotype.AB) & (parent == Genotype.AB))
    least_rate = _conflict_rate_of_strangers(parent[called], _ERRORS[0])
    autosomes = [rows for chrom, rows in positions.by_chromosome() if is_autosome(chrom)]
    unshared = set()
    for chromosome, markers in _second_state(conflicts, telling, np.log([1 - _OPPOSITE, _OPPOSITE]), autosomes):
        starts = positions.start[markers[conflicts[markers]]]
        # In a run of homozygosity every telling marker is an error, so the other markers must count too.
        is_dense = len(starts) >= least_rate * called[rows_spanned(markers)].sum()
        if is_dense and _are_spread(starts, rules.disomy_markers, _LEAST_UNSHARED):
            unshared.add(chromosome.start)
    return len(unshared)


def _are_spread(starts: Integers, least_markers: int, least_size: float) -> bool:
    if len(starts) < least_markers:
        return False
    return bool(np.ptp(starts) >= least_size and np.ptp(np.quantile(starts, [0.1, 0.9])) >= _SPREAD * least_size)


def _second_state(
    symbols: Integers | Mask, called: Mask, table: Floats, chromosomes: Sequence[slice]
) -> Iterator[tuple[slice, Integers]]:
    for chromosome in chromosomes:
        markers = chromosome.start + np.flatnonzero(called[chromosome])
        for run, state in likeliest_runs(symbols[markers].astype(np.int64), table, _SWITCH):
            if state:
                yield chromosome, markers[run]


def _has_all_alleles(child: Integers, parent: Integers) -> bool:
    """Of a parent who fits, and so has the allele of every homozygous marker."""
    theirs = parent[child == Genotype.AB]
    return bool(len(theirs) >= _LEAST_HETEROZYGOUS and np.mean(theirs != Genotype.AB) <= _MOST_UNEXPLAINED)


def _are_one_person(child: Integers, parent: Integers) -> bool:
    """Markers at which nearly everyone is alike do not count."""
    telling = (child == Genotype.AB) | (parent == Genotype.AB)
    return bool(telling.any() and np.mean(child[telling] == parent[telling]) >= _SAME_PERSON)


@dataclass(frozen=True, eq=False)
class DisomyFinder:
    positions: Positions
    child: Integers  # without a call where it has lost a copy, for that leaves one parent's allele too
    parents: dict[Relation, Integers]  # those who fit; likewise without a call in their own deletions
    rules: AlleleRules

    def find(self, chromosomes: Sequence[slice]) -> list[Uniparental]:
        found = [each for absent in self.parents for each in self._without(absent, chromosomes)]
        if len(self.parents) == 1:
            (present,) = self.parents
            identical = list(self._identical_to(present, chromosomes))
            if len({self.positions.chrom_of(each.rows.start) for each in identical}) <= _MOST_IDENTICAL_CHROMOSOMES:
                found += identical
        return found

    def _error_rate(self, parent: Integers) -> float:
        return float(np.clip(2 * (_usual_conflict_rate(self.positions, self.child, parent) or 0), *_ERRORS))

    def _without(self, absent: Relation, chromosomes: Sequence[slice]) -> Iterator[Uniparental]:
        """Where the child lacks this parent's only allele, and never has one that the other parent lacks."""
        present = Relation.FATHER if absent is Relation.MOTHER else Relation.MOTHER
        parent = self.parents[absent]
        other = self.parents.get(present, np.full(len(parent), Genotype.NO_CALL))
        called = _are_called(self.child, parent)
        conflicts = conflicts_with(self.child, parent)
        needs_parent = _are_called(self.child, other) & (other != Genotype.AB) & (self.child != other) & ~conflicts

        error = self._error_rate(parent)
        needing = max(float(needs_parent[called].mean()), error)
        conflicting = _conflict_rate_of_strangers(parent[called], error)
        table = np.log([[1 - error - needing, 1 - conflicting - error], [error, conflicting], [needing, error]])
        for chromosome, markers in _second_state(conflicts + 2 * needs_parent, called, table, chromosomes):
            telling = markers[conflicts[markers]]
            if _are_spread(self.positions.start[telling], self.rules.disomy_markers, self.rules.disomy_mb * MB):
                # A run goes on to a near end of its chromosome for free, over markers that may be of both parents.
                is_whole = self._or_whole(markers, chromosome) == chromosome
                yield Uniparental(chromosome if is_whole else rows_spanned(telling), present, len(telling))

    def _identical_to(self, present: Relation, chromosomes: Sequence[slice]) -> Iterator[Uniparental]:
        """With only the parent who gave both copies at hand, a heterodisomy shows as that parent's very genotypes."""
        parent = self.parents[present]
        called = _are_called(self.child, parent)
        differs = called & (self.child != parent)
        chances = np.array([max(float(differs[called].mean()), 0.05), 2 * self._error_rate(parent)])
        for chromosome, markers in _second_state(differs, called, np.log([1 - chances, chances]), chromosomes):
            heterozygous = int(np.sum(self.child[markers] == Genotype.AB))
            rows = self._or_whole(markers, chromosome)
            is_long = self.positions.span(rows).size >= self.rules.reported_run_mb * MB
            if is_long and heterozygous >= _LEAST_HETEROZYGOUS:
                yield Uniparental(rows, present, heterozygous, is_sure=rows == chromosome)

    def _or_whole(self, markers: Integers, chromosome: slice) -> slice:
        rows = rows_spanned(markers)
        is_whole = self.positions.span(rows).size >= _NEARLY_WHOLE * self.positions.span(chromosome).size
        return chromosome if is_whole else rows
