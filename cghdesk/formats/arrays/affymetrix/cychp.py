"""CYCHP, the binary result of ChAS and the Power Tools: a ratio for each marker, and the alleles of its SNPs."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.arrays.affymetrix.container import SIGNATURE, Container, DamagedContainerError
from cghdesk.formats.arrays.affymetrix.header import with_array_notes
from cghdesk.formats.tables.alleles import filled_alleles, placed_positions, share_of_signals, snp_sample, to_share
from cghdesk.formats.tables.keys import find_rows, row_keys, take_rows, unique_with_inverse
from cghdesk.formats.tables.positions import to_coordinates
from cghdesk.formats.tables.reader import Reader, ReadOptions
from cghdesk.formats.tables.reading import Reading, SampleValues
from cghdesk.formats.text.numbers import Texts
from cghdesk.formats.text.unpacking import open_unpacked
from cghdesk.model.account import Account, TableAccount, UnusedColumn
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats, Genotype, Integers, Source
from cghdesk.model.progress import Progress

Table = Mapping[str, NDArray[Any]]

_CHROMOSOMES = "Chromosomes/Summary"
_MARKERS = "ProbeSets/CopyNumber"
_ALLELES = "ProbeSets/AllelicData"
_CALLS = "Genotyping/Calls"
_NAME = "ProbeSetName"
_MARKER_COLUMNS = (_NAME, "Chromosome", "Position", "Log2Ratio")
_TEXT_COLUMNS = (_NAME, "Display")
_NUMBER_COLUMNS = (*_MARKER_COLUMNS[1:], "Index", "Call", "ASignal", "BSignal", "BAF", "AllelicDifference")
_USUAL_CHROMOSOMES = {23: b"0", 24: b"X", 25: b"Y", 26: b"MT"}
_GENOTYPES = {6: Genotype.AA, 7: Genotype.BB, 8: Genotype.AB}  # any other code is no call
_OTHER_KIND = (
    "It is an Affymetrix binary file, but no CYCHP: it has no ratios in the place of one. "
    "Analyse a CEL file in ChAS first, and export other results as text."
)


class Cychp(Reader):
    """The one reader of a file that is no text, and so has no `table`."""

    format = "Affymetrix CYCHP"
    suffixes = (".cychp",)
    is_one_channel = True

    @classmethod
    def recognise_binary(cls, path: Path) -> Self | None:
        with open_unpacked(path) as file:
            return cls(path) if file.read(len(SIGNATURE)) == SIGNATURE else None

    def __init__(self, path: Path) -> None:
        self.path = path
        with open_unpacked(path) as file:
            self.source = with_array_notes(Source(path.name, format=self.format), Container(file).parameters)

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        tables = self._read_tables(progress)
        markers = tables[_MARKERS]
        chromosomes = _chromosome_names(markers["Chromosome"], tables[_CHROMOSOMES])
        unused = tuple(
            UnusedColumn(number, title, "not needed")
            for number, title in enumerate(markers, 1)
            if title not in _MARKER_COLUMNS
        )
        table = TableAccount(rows=len(chromosomes), columns=len(markers), unused_columns=unused)
        return Reading(
            source=replace(self.source, account=Account(tables=(table,))),
            name=markers[_NAME],
            coordinates=to_coordinates(chromosomes, placed_positions(markers["Position"])),
            samples=(_sample(markers, tables[_ALLELES], tables[_CALLS]),),
        )

    def _read_tables(self, progress: Progress) -> dict[str, Table]:
        """The four data sets by name. One that the file lacks, or that has no rows, comes without columns."""
        tables: dict[str, Table] = {name: {} for name in (_CHROMOSOMES, _MARKERS, _ALLELES, _CALLS)}
        with open_unpacked(self.path) as file:
            container = Container(file)
            for name, data_set in container.data_sets().items():
                if name in tables and data_set.rows:
                    tables[name] = _with_floats(container.read(data_set, progress))
            file.finish()
        if not set(_MARKER_COLUMNS) <= set(tables[_MARKERS]):
            raise InputError(_OTHER_KIND)
        return tables


def _with_floats(table: Table) -> Table:
    """The table with its known columns of numbers as floats. Text in one of those, or the reverse, is damage."""
    for title, column in table.items():
        if title in (_NUMBER_COLUMNS if column.dtype.kind == "S" else _TEXT_COLUMNS):
            raise DamagedContainerError
    with np.errstate(invalid="ignore"):  # a missing value may be a signalling NaN
        return {title: each.astype(np.float64) if title in _NUMBER_COLUMNS else each for title, each in table.items()}


def _chromosome_names(codes: Floats, summary: Table) -> Texts:
    """As the file's own summary names its codes."""
    names: dict[float, bytes] = dict(_USUAL_CHROMOSOMES.items())
    if {"Chromosome", "Display"} <= set(summary):
        names |= {code: name for code, name in zip(summary["Chromosome"], summary["Display"], strict=True) if name}
    distinct, code_of_row = unique_with_inverse(codes)
    return np.array([names.get(code, f"{code:g}".encode()) for code in distinct])[code_of_row]


def _sample(markers: Table, allelic: Table, calls: Table) -> SampleValues:
    of_alleles = _for_each_marker(markers, allelic, "BAF", "AllelicDifference")
    of_calls = _for_each_marker(markers, calls, "ASignal", "BSignal", "Call")
    used = ["Log2Ratio"]
    share = genotype = None
    if "BAF" in of_alleles:
        share = to_share(of_alleles["BAF"], "BAF")
        used.append("BAF")
    elif {"ASignal", "BSignal"} <= set(of_calls):
        share = share_of_signals(of_calls["ASignal"], of_calls["BSignal"])
        used.append("BSignal / (ASignal + BSignal)")
    if "AllelicDifference" in of_alleles:
        used.append("AllelicDifference")
    if "Call" in of_calls:
        is_call = [of_calls["Call"] == code for code in _GENOTYPES]
        genotype = np.select(is_call, list(_GENOTYPES.values()), Genotype.NO_CALL).astype(np.int8)
        used.append("Call")
    alleles = filled_alleles(share=share, difference=of_alleles.get("AllelicDifference"), genotype=genotype)
    return snp_sample("", markers["Log2Ratio"], alleles, ", ".join(used))


def _for_each_marker(markers: Table, table: Table, *titles: str) -> dict[str, Floats]:
    """Those of some columns that hold values, with NaN for the markers that the table lacks."""
    filled = [title for title in titles if title in table and np.isfinite(table[title]).any()]
    if not filled:
        return {}
    rows = _rows_of_markers(markers[_NAME], table)
    return {title: take_rows(table[title], rows) for title in filled}


def _rows_of_markers(names: Texts, table: Table) -> Integers:
    """Each marker's row in another table, or -1. Older files give the marker's index in place of its name."""
    if _NAME in table:
        return find_rows(row_keys(names), row_keys(table[_NAME]))
    if "Index" not in table or not ((table["Index"] >= 0) & (table["Index"] < len(names))).all():
        raise DamagedContainerError
    rows = np.full(len(names), -1)
    rows[table["Index"].astype(np.int64)] = np.arange(len(table["Index"]))
    return rows
