"""Finds where both of a child's copies are from one parent, by the genotypes of the parents who fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.alleles.balance import rows_spanned
from cghdesk.engine.alleles.descent import (
    ERRORS,
    LEAST_HETEROZYGOUS,
    are_called,
    are_spread,
    conflict_rate_of_strangers,
    conflicts_with,
    second_state_runs,
    usual_conflict_rate,
)
from cghdesk.model.alleles import MB, AlleleRules
from cghdesk.model.families import Relation
from cghdesk.model.probes import Genotype, Integers, Positions

_NEARLY_WHOLE = 0.9
_MOST_IDENTICAL_CHROMOSOMES = 2  # with more, the parents share chromosomes themselves


@dataclass(frozen=True)
class Uniparental:
    rows: slice
    parent: Relation  # whose chromosomes are there
    markers: int
    is_sure: bool = True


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
        return float(np.clip(2 * (usual_conflict_rate(self.positions, self.child, parent) or 0), *ERRORS))

    def _without(self, absent: Relation, chromosomes: Sequence[slice]) -> Iterator[Uniparental]:
        """Where the child lacks this parent's only allele, and never has one that the other parent lacks."""
        present = Relation.FATHER if absent is Relation.MOTHER else Relation.MOTHER
        parent = self.parents[absent]
        other = self.parents.get(present, np.full(len(parent), Genotype.NO_CALL))
        called = are_called(self.child, parent)
        conflicts = conflicts_with(self.child, parent)
        needs_parent = are_called(self.child, other) & (other != Genotype.AB) & (self.child != other) & ~conflicts

        error = self._error_rate(parent)
        needing = max(float(needs_parent[called].mean()), error)
        conflicting = conflict_rate_of_strangers(parent[called], error)
        table = np.log([[1 - error - needing, 1 - conflicting - error], [error, conflicting], [needing, error]])
        for chromosome, markers in second_state_runs(conflicts + 2 * needs_parent, called, table, chromosomes):
            telling = markers[conflicts[markers]]
            if are_spread(self.positions.start[telling], self.rules.disomy_markers, self.rules.disomy_mb * MB):
                # A run goes on to a near end of its chromosome for free, over markers that may be of both parents.
                is_whole = self._or_whole(markers, chromosome) == chromosome
                yield Uniparental(chromosome if is_whole else rows_spanned(telling), present, len(telling))

    def _identical_to(self, present: Relation, chromosomes: Sequence[slice]) -> Iterator[Uniparental]:
        """With only the parent who gave both copies at hand, a heterodisomy shows as that parent's very genotypes."""
        parent = self.parents[present]
        called = are_called(self.child, parent)
        differs = called & (self.child != parent)
        chances = np.array([max(float(differs[called].mean()), 0.05), 2 * self._error_rate(parent)])
        for chromosome, markers in second_state_runs(differs, called, np.log([1 - chances, chances]), chromosomes):
            heterozygous = int(np.sum(self.child[markers] == Genotype.AB))
            rows = self._or_whole(markers, chromosome)
            is_long = self.positions.span(rows).size >= self.rules.reported_run_mb * MB
            if is_long and heterozygous >= LEAST_HETEROZYGOUS:
                yield Uniparental(rows, present, heterozygous, is_sure=rows == chromosome)

    def _or_whole(self, markers: Integers, chromosome: slice) -> slice:
        rows = rows_spanned(markers)
        is_whole = self.positions.span(rows).size >= _NEARLY_WHOLE * self.positions.span(chromosome).size
        return chromosome if is_whole else rows
