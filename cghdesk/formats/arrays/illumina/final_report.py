"""GenomeStudio's Final Report: a row for each marker and sample, with the columns that its user chose."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from cghdesk.formats.arrays.illumina.manifest import design_name
from cghdesk.formats.arrays.illumina.report_columns import NAME, ReportColumns, ReportValues
from cghdesk.formats.tables.keys import row_keys, unique_with_inverse
from cghdesk.formats.tables.reader import Reader, ReadOptions
from cghdesk.formats.tables.reading import Reading, SampleValues
from cghdesk.formats.text import limits
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.numbers import number_in
from cghdesk.formats.text.table import Cells, TextTable, title_key
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Integers
from cghdesk.model.progress import Progress, silent
from cghdesk.model.qc import QcStatus

_MOST_REPEATS = 0.1  # of a sample's rows. A manifest names each marker once.
_REPEATED = (
    "It lists its markers more than once under one sample. Export it with the column Sample ID, "
    "and keep a spreadsheet from rounding the IDs."
)
_ONLY_SOME_COLUMNS = "Export it in the standard format, with Log R Ratio, B Allele Freq, Allele1 - AB and Allele2 - AB."


class FinalReport(Reader):
    format = "Illumina Final Report"
    suffixes = (".txt", ".csv")
    is_one_channel = True

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        markers = {title_key(line.cells[0]) for line in file.head}
        has_header = "data" in markers and bool(markers & {"gsgtversion", "bsgtversion", "numsnps"})
        table = TextTable.with_titles(file, NAME)
        if table is None:
            if has_header:
                raise InputError(f"It begins as a Final Report, but has no column {NAME}. {_ONLY_SOME_COLUMNS}")
            return None
        # Without its header, and with one sample's ratios and shares alone, it is a plain table.
        has_calls = any(key.startswith("allele1") for key in table.keys)
        is_stacked = "sampleid" in table.keys and bool({"logrratio", "ballelefreq"} & set(table.keys))
        return cls(table) if has_header or has_calls or is_stacked else None

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        self._columns = ReportColumns.of(table)
        self.has_positions = self._columns.position is not None
        self.needs_trial = self._columns.sample is not None  # only all of its rows show which samples it holds
        # A line may have an empty cell between its key and its value.
        lines = [list(filter(None, line.cells)) for line in table.lines_above()]
        header = {title_key(cells[0]): cells[1] for cells in lines if len(cells) > 1}
        self._marker_count = number_in(header.get("numsnps", ""))
        self.source = replace(self.source, design=design_name(header.get("content", "")))

    def problem(self) -> str:
        return "" if self._columns.signal else f"It has no ratios, allele frequencies or calls. {_ONLY_SOME_COLUMNS}"

    def sample_names(self) -> tuple[str, ...]:
        """This takes all of its rows."""
        return self._sample_names

    @cached_property
    def _sample_names(self) -> tuple[str, ...]:
        if self._columns.sample is None:
            return ()
        cells = self.table.read(silent, texts=[self._columns.sample], is_stacked=True)
        return tuple(self._rows_by_sample(cells))

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        """The samples that have the markers of the first."""
        first = next(self.read_each(options, progress))
        if isinstance(first, SampleValues):
            raise InputError(first.problem)
        return first

    def read_each(self, options: ReadOptions, progress: Progress) -> Iterator[Reading | SampleValues]:
        """Samples that list the same markers in the same order come as one table."""
        if problem := self.problem():
            raise InputError(problem)
        columns = self._columns
        cells = self.table.read(progress, columns.numbers, columns.texts, is_stacked=columns.sample is not None)
        values = ReportValues(columns, cells)
        rows_by_sample = self._rows_by_sample(cells)
        most_rows = max(map(len, rows_by_sample.values()))
        if most_rows > limits.MOST_PROBES:
            raise limits.too_many_probes()
        tables: list[dict[str, Integers]] = []
        for name, rows in rows_by_sample.items():
            if not (tables and values.have_same_markers(rows, next(iter(tables[-1].values())))):
                tables.append({})
            tables[-1][name] = rows
        for table in tables:
            rows = next(iter(table.values()))
            names = cells.text(columns.name)[rows]
            if np.mean(np.diff(np.sort(row_keys(names)), prepend=np.uint64(0)) == 0) > _MOST_REPEATS:
                raise InputError(_REPEATED)
            samples = []
            for name, own_rows in table.items():
                progress(1, f"Reading {self.path.name}")
                samples.append(values.sample(name, own_rows))
            source = self.accounted(cells)
            source = replace(source, account=source.account.leaving_out(len(cells) - len(rows), "of other samples"))
            yield Reading(
                source=replace(source, flags=self._count_flags(len(rows), most_rows) or cells.flags),
                name=names,
                coordinates=values.coordinates(rows),
                samples=tuple(samples),
                is_one_of_several=len(tables) > 1,
            )

    def _rows_by_sample(self, cells: Cells) -> dict[str, Integers]:
        """In the order in which the samples first appear. A report may be grouped by sample or by marker."""
        names, name_of_row = unique_with_inverse(cells.text(self._columns.sample))
        if len(names) > limits.MOST_COLUMNS:
            raise limits.too_many_samples(len(names))
        order = np.argsort(name_of_row.astype(np.int16), kind="stable")
        groups = np.split(order, np.cumsum(np.bincount(name_of_row))[:-1])
        first_rows = np.argsort([rows[0] for rows in groups])
        return {names[index].decode(errors="replace"): groups[index] for index in first_rows}

    def _count_flags(self, count: int, most_rows: int) -> tuple[Flag, ...]:
        if self._marker_count and count < self._marker_count < math.inf:
            counts = f"its header counts {self._marker_count:,.0f}"
        elif count < most_rows:
            counts = f"{most_rows:,} of another"
        else:
            return ()
        detail = (
            f"The file holds {count:,} markers of this sample, but {counts}. "
            "Changes on the missing markers cannot be seen."
        )
        return (Flag(FlagKind.INCOMPLETE_FILE, detail, QcStatus.REVIEW),)
