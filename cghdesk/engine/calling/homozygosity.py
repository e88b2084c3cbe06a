"""Runs of homozygosity, from genotypes, by a hidden Markov model of two states."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from cghdesk.engine.alleles.balance import rows_spanned
from cghdesk.engine.alleles.genotypes import genotype_counts
from cghdesk.engine.alleles.paths import likeliest_runs
from cghdesk.engine.spacing import spacing_of
from cghdesk.genome.arms import human_arms, is_human
from cghdesk.genome.build import Genome
from cghdesk.model.alleles import MB, AlleleRules, MakeUp
from cghdesk.model.probes import Floats, Genotype, Integers, Positions

_ERRORS = 0.03  # of the usual share of heterozygous markers: so many are called so within a run
_USUAL_HETEROZYGOSITY = 0.3  # stands in where a whole genome is homozygous
_SWITCH = 10.0  # log odds: a run goes on across a few heterozygous markers in a row, as duplicated sequences give
# Short runs lie side by side in everyone, with a few truly heterozygous markers between them.
_SWITCH_IN_SHORT_RUN = 4.0
_MOST_ERRORS_IN_SHORT_RUN = 2  # times the usual
_GAP_SPACINGS = 15  # a sparse design has gaps of so many usual spacings by chance
_WIDEST_CHANCE_GAP = 3 * MB


@dataclass(frozen=True)
class Run:
    rows: slice
    bases: int  # without the gaps that it reaches across


@dataclass(frozen=True, eq=False)
class RunFinder:
    positions: Positions
    genotype: Integers
    genome: Genome | None
    make_up: MakeUp
    rules: AlleleRules

    def runs(self, zones: Sequence[slice], breaks: Sequence[slice]) -> list[Run]:
        """Within each zone. No run reaches into the `breaks`, where markers may be homozygous for want of a copy."""
        is_usable = self.genotype != Genotype.NO_CALL
        for rows in breaks:
            is_usable[rows] = False
        cuts = sorted(rows.start for rows in breaks)
        runs = []
        for zone in zones:
            edges = [zone.start, *(cut for cut in cuts if zone.start < cut < zone.stop), zone.stop]
            for first, stop in pairwise(edges):
                markers = first + np.flatnonzero(is_usable[first:stop])
                for stretch in self._homozygous(markers, _SWITCH):
                    runs += self._between_gaps(stretch)
        return runs

    def _homozygous(self, markers: Integers, switch: float) -> list[Integers]:
        runs = likeliest_runs(self.genotype[markers] == Genotype.AB, self._log_chances, switch)
        return [markers[run] for run, is_inside in runs if is_inside]

    @cached_property
    def _log_chances(self) -> Floats:
        """Of a homozygous and a heterozygous marker (rows), outside a run and inside (columns)."""
        counts = genotype_counts(self.genotype[self.positions.autosomal])
        outside = float(np.clip(counts[Genotype.AB] / max(sum(counts), 1), 0.01, 0.9))
        if self.make_up is MakeUp.HOMOZYGOUS:
            outside = _USUAL_HETEROZYGOSITY
        heterozygous = np.array([outside, _ERRORS * outside])
        return np.log([1 - heterozygous, heterozygous])

    def _between_gaps(self, markers: Integers) -> list[Run]:
        """A centromere, like any wide gap, says nothing. Only a run that is long without it goes on across it."""
        by_chance = min(_GAP_SPACINGS * spacing_of(self.positions).usual, _WIDEST_CHANCE_GAP)
        starts = self.positions.start[markers]
        is_gap = np.diff(starts) > max(self.rules.widest_gap_mb * MB, by_chance)
        if centromere := self._centromeres.get(self.positions.chrom_of(int(markers[0]))):
            is_gap |= np.diff(starts >= centromere)
        parts = np.split(markers, np.flatnonzero(is_gap) + 1)
        bases = sum(map(self._bases, parts))
        if bases >= self.rules.reported_run_mb * MB and len(markers) >= self.rules.least_run_markers:
            return [Run(rows_spanned(markers), bases)]
        runs = [run for part in parts for run in self._strict_if_short(part)]
        return [Run(rows_spanned(run), self._bases(run)) for run in runs if self._is_long_enough(run)]

    @cached_property
    def _centromeres(self) -> dict[str, int]:
        """Where the long arm's markers begin: after the widest gap between the two arms' unique sequence."""
        centromeres = {}
        for chrom, rows in self.positions.by_chromosome() if is_human(self.positions, self.genome) else ():
            if len(arms := human_arms(chrom, self.genome)) == 2:
                between = np.clip(self.positions.start[rows], arms[0].end, arms[1].start)
                centromeres[chrom] = int(between[np.argmax(np.diff(between, prepend=between[0]))])
        return centromeres

    def _strict_if_short(self, markers: Integers) -> list[Integers]:
        if self._bases(markers) >= self.rules.counted_run_mb * MB or not self._is_long_enough(markers):
            return [markers]
        most = _MOST_ERRORS_IN_SHORT_RUN * np.exp(self._log_chances[1, 1])
        runs = self._homozygous(markers, _SWITCH_IN_SHORT_RUN)
        return [run for run in runs if np.sum(self.genotype[run] == Genotype.AB) <= np.ceil(most * len(run))]

    def _is_long_enough(self, markers: Integers) -> bool:
        return self._bases(markers) >= self.rules.least_run_mb * MB and len(markers) >= self.rules.least_run_markers

    def _bases(self, markers: Integers) -> int:
        return int(self.positions.end[markers[-1]] - self.positions.start[markers[0]])
