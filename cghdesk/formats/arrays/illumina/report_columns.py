"""The columns that a Final Report has, and the values that they give."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cghdesk.formats.tables.alleles import (
    BASES_ALONE,
    filled_alleles,
    genotype_of_bases,
    placed_positions,
    snp_sample,
    to_genotype,
    to_share,
)
from cghdesk.formats.tables.positions import refuse_rounded_positions, to_coordinates
from cghdesk.formats.tables.reading import Coordinates, SampleValues
from cghdesk.formats.text.table import Cells, Column, TextTable
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats, Genotype, Integers

NAME = "SNP Name"

_RATIO = "Log R Ratio"
_SHARE = "B Allele Freq"
_AB = "AB"
_CODINGS = (_AB, "Top", "Forward", "Plus", "Design")  # of the calls, best first
_LEAST_SCORE = 0.15  # GC Score, the confidence of a call: GenomeStudio's usual threshold for Infinium arrays


@dataclass(frozen=True, kw_only=True)
class ReportColumns:
    name: int
    sample: Column
    chromosome: Column
    position: Column  # None unless there is a chromosome too
    ratio: Column
    share: Column
    coding: str  # of the calls; empty where there are none
    calls: tuple[Column, Column]
    score: Column

    @classmethod
    def of(cls, table: TextTable) -> Self:
        calls = {coding: (table.find(f"Allele1 {coding}"), table.find(f"Allele2 {coding}")) for coding in _CODINGS}
        coding = next((coding for coding, columns in calls.items() if None not in columns), "")
        place = (table.find("Chr", "Chromosome"), table.find("Position"))
        chromosome, position = (None, None) if None in place else place
        return cls(
            name=table.require(NAME),
            sample=table.find("Sample ID", "Sample Name", "Sample Index"),
            chromosome=chromosome,
            position=position,
            ratio=table.find(_RATIO),
            share=table.find(_SHARE),
            coding=coding,
            calls=calls.get(coding, (None, None)),
            score=table.find("GC Score") if coding else None,
        )

    @property
    def numbers(self) -> list[Column]:
        return [self.position, self.ratio, self.share, self.score]

    @property
    def texts(self) -> list[Column]:
        return [self.name, self.sample, self.chromosome, *self.calls]

    @property
    def signal(self) -> str:
        """What gives the values, in words. Empty if nothing does."""
        calls = f"{self.coding} alleles" if self.coding else ""
        if self.coding not in ("", _AB) and self.share is None:
            calls += f" ({BASES_ALONE})"
        titles = (_RATIO if self.ratio is not None else "", _SHARE if self.share is not None else "", calls)
        return ", ".join(filter(None, titles))


class ReportValues:
    """Every row's values, from which each sample takes its own."""

    def __init__(self, columns: ReportColumns, cells: Cells) -> None:
        self._columns = columns
        self._cells = cells
        self._position = cells.optional_numbers(columns.position)
        self._ratio = cells.optional_numbers(columns.ratio)
        self._share = cells.optional_numbers(columns.share)
        self._score = cells.optional_numbers(columns.score)
        if columns.position is not None:
            refuse_rounded_positions(cells, columns.position)

    def have_same_markers(self, rows: Integers, other_rows: Integers) -> bool:
        names = self._cells.text(self._columns.name)
        return np.array_equal(names[rows], names[other_rows]) and (
            self._position is None or np.array_equal(self._position[rows], self._position[other_rows], equal_nan=True)
        )

    def coordinates(self, rows: Integers) -> Coordinates | None:
        if self._position is None:
            return None
        return to_coordinates(self._cells.text(self._columns.chromosome)[rows], placed_positions(self._position[rows]))

    def sample(self, name: str, rows: Integers) -> SampleValues:
        try:
            share = None if self._share is None else to_share(self._share[rows], _SHARE)
            alleles = filled_alleles(share=share, genotype=self._genotype(rows, share))
        except InputError as error:
            return SampleValues(name=name, problem=str(error))
        ratios = None if self._ratio is None else self._ratio[rows]
        has_allele_columns = share is not None or bool(self._columns.coding)
        return snp_sample(name, ratios, alleles, self._columns.signal, has_allele_columns=has_allele_columns)

    def _genotype(self, rows: Integers, share: Floats | None) -> Integers | None:
        columns = self._columns
        if not columns.coding:
            return None
        calls = np.strings.add(*(self._cells.text(column)[rows] for column in columns.calls))
        if columns.coding == _AB:
            genotype = to_genotype(calls, self._cells.lines[rows], "Allele1 - AB or Allele2 - AB")
        else:
            genotype = genotype_of_bases(calls, share)
        if self._score is not None:
            genotype[self._score[rows] < _LEAST_SCORE] = Genotype.NO_CALL
        return genotype
