"""Sample tables and series matrices, which hold values by ID, and the platform tables that place those IDs."""

import re
from dataclasses import replace
from typing import Self

import numpy as np

from cghdesk.formats.arrays.geo.notes import Notes, meaning_of_values
from cghdesk.formats.tables.positions import LOCUS, to_coordinates
from cghdesk.formats.tables.reader import Reader, ReadOptions, build_named_in
from cghdesk.formats.tables.reading import CONTROL, SNP_PROBE, Reading, SampleValues, is_snp_probe
from cghdesk.formats.tables.scales import Scale, chosen_scale, scale_to_read, to_log2
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Cells, Column, TextTable, title_key
from cghdesk.model.account import Basis, Fact, Topic
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.progress import Progress
from cghdesk.model.qc import QcStatus

_FAMILY = "GEO"
SUFFIXES = (".txt", ".soft")
_PLATFORM = re.compile(r"GPL\d+", re.IGNORECASE)
_PLATFORM_TITLES = {"spotid", "chromosomallocation", "rangestart"}
_NO_CONTROL = (b"", b"FALSE", b"0")  # in CONTROL_TYPE


class GeoValues(Reader):
    format = "GEO"
    suffixes = SUFFIXES
    family = _FAMILY
    has_positions = False
    needs_trial = True

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        table = TextTable.with_titles(file, "ID_REF")
        if table and any(re.fullmatch(r"value|gsm\d+", title) for title in table.keys):
            return cls(table)
        return None

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        self._notes = Notes(table)
        platform = self._notes.lines("!sample_platform_id") or self._notes.lines("!series_platform_id")
        self.source = replace(self.source, design=_platform_in(platform))

    def accepts_unmatched_companion(self, table: Reader) -> bool:
        """Every platform numbers its IDs from 1, so another one's table would join, and put every probe wrong."""
        return not (self.source.design and table.source.design)

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        table = self.table
        id_column = table.require("ID_REF")
        sample_names = self._names_by_column()
        cells = table.read(
            progress, numbers=list(sample_names), texts=[id_column], allow_short_rows=True, trailer=_end_marker(table)
        )
        ids = cells.text(id_column)
        if len(np.unique(ids)) < len(ids):
            raise InputError("An ID_REF stands in it twice. Does it hold several samples? Give each a file of its own.")
        source = self.accounted(cells, signal="VALUE")
        return Reading(
            source=replace(source, flags=_end_flags(table, cells, "!sample_data_row_count")),
            name=ids,
            coordinates=None,
            samples=tuple(
                self._sample(cells, column, name, options.value_scale) for column, name in sample_names.items()
            ),
            feature=ids,
        )

    def sample_names(self) -> tuple[str, ...]:
        return tuple(self._names_by_column().values())

    def _names_by_column(self) -> dict[int, str]:
        """A sample table has one, which goes by the file's name; a series matrix has one for each GSM."""
        table = self.table
        value_column = table.find("VALUE")
        if value_column is not None:
            return {value_column: ""}
        return {column: table.title(column) for column, title in enumerate(table.keys) if title.startswith("gsm")}

    def _sample(self, cells: Cells, column: int, name: str, stated_scale: Scale) -> SampleValues:
        meaning = meaning_of_values(self._notes, column)
        scale = chosen_scale(stated_scale, meaning.scale)
        try:
            log2 = to_log2(cells.numbers(column), scale_to_read(scale), self.table.title(column))
        except InputError as error:
            return SampleValues(name=name, problem=str(error))
        return SampleValues(name=name, log2=meaning.sign * log2, facts=(scale, *meaning.facts))


class GeoPlatform(Reader):
    format = "GEO platform"
    suffixes = SUFFIXES
    family = _FAMILY
    has_values = False

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        table = TextTable.with_titles(file, "ID")
        if table and (_PLATFORM_TITLES & set(table.keys) or Notes(table).lines("#id =", "!platform_table")):
            return cls(table)
        return None

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        self._locus_column = table.find("CHROMOSOMAL_LOCATION") or _first_locus_column(table)
        notes = Notes(table)
        # Old platforms say just "Build 35".
        column_notes = re.sub(r"build\s*(3[4-6])", r" NCBI\1 ", notes.lines("#"), flags=re.IGNORECASE)
        platform = _platform_in(notes.lines("^platform")) or _platform_in(self.path.name)
        build = build_named_in(column_notes)
        self.source = replace(self.source, build=build, design=platform)
        if build:
            origin = "the platform's notes mention it"
            self.source = self.source.with_facts(Fact(Topic.BUILD, build, Basis.GUESSED, origin, in_doubt=True))

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        table = self.table
        feature = table.require("ID")
        name = table.find("SPOT_ID", "NAME")
        control = table.find("CONTROL_TYPE")
        sequence = table.find("SEQUENCE")
        chromosome = start = end = None
        if self._locus_column is None:
            chromosome = table.require("CHROMOSOME", "CHR")
            start = table.require("RANGE_START", "START", "POSITION")
            end = table.find("RANGE_END", "RANGE_STOP", "END", "STOP")
        cells = table.read(
            progress,
            numbers=[start, end],
            texts=[feature, name, control, chromosome],
            locus=self._locus_column,
            sequence=sequence,
            allow_short_rows=True,
            trailer=_end_marker(table),
        )
        if start is None:
            coordinates = to_coordinates(*cells.locus())
        else:
            coordinates = to_coordinates(cells.text(chromosome), cells.numbers(start), cells.optional_numbers(end))
        names = np.where(cells.text(name) == b"", cells.text(feature), cells.text(name))
        is_control = ~np.isin(np.strings.upper(cells.text(control)), _NO_CONTROL)
        source = self.accounted(cells)
        return Reading(
            source=replace(source, flags=_end_flags(table, cells, "!platform_data_row_count")),
            name=names,
            coordinates=coordinates,
            left_out={CONTROL: is_control, SNP_PROBE: is_snp_probe(names)},
            probe_gc=cells.probe_gc,
            feature=cells.text(feature),
        )


def _platform_in(text: str) -> str:
    match = _PLATFORM.search(text)
    return match[0].upper() if match else ""


def _end_marker(table: TextTable) -> bytes:
    """`!sample_table_end`, for a table that opens with `!sample_table_begin`."""
    for line in table.lines_above():
        marker = line.cells[0]
        if title_key(marker).endswith("tablebegin"):
            return marker[: -len("begin")].encode() + b"end"
    return b""


def _end_flags(table: TextTable, cells: Cells, count_key: str) -> tuple[Flag, ...]:
    """For a table that lacks its last line, or some of the rows that its notes count."""
    end_marker = _end_marker(table).decode()
    counted_rows = Notes(table).text(count_key)
    if end_marker and not cells.has_trailer:
        detail = f"The table ends after {len(cells):,} rows, without {end_marker}."
    elif counted_rows.isdecimal() and len(cells) < float(counted_rows):
        detail = f"The table holds {len(cells):,} rows, but its notes count {float(counted_rows):,.0f}."
    else:
        return cells.flags
    return (Flag(FlagKind.INCOMPLETE_FILE, detail, QcStatus.REVIEW),)


def _first_locus_column(table: TextTable) -> Column:
    for column in range(len(table.titles)):
        if any(LOCUS.fullmatch(cell) for cell in table.first_cells(column)):
            return column
    return None
