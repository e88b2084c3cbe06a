"""GEO: sample tables and series matrices, which hold values by ID, and the platform tables that place those IDs."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cghdesk.formats.tables.positions import LOCUS, to_coordinates
from cghdesk.formats.tables.reader import Reader, ReadOptions, build_named_in
from cghdesk.formats.tables.reading import CONTROL, SNP_PROBE, Dye, Reading, SampleValues, is_snp_probe
from cghdesk.formats.tables.scales import Scale, scale_named_in, to_log2
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Cells, Column, TextTable, title_key
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.progress import Progress
from cghdesk.model.qc import QcStatus

_FAMILY = "GEO"
_SUFFIXES = (".txt", ".soft")
_PLATFORM = re.compile(r"GPL\d+", re.IGNORECASE)
_PLATFORM_TITLES = {"spotid", "chromosomallocation", "rangestart"}
_NO_CONTROL = (b"", b"FALSE", b"0")  # in CONTROL_TYPE
# The words in which submitters describe a ratio.
_OVER = r"(?:\s*/\s*|\s+(?:over|to|vs\.?)\s+)"
_TEST = r"(?:test|tumou?r|sample|patient)"
_REFERENCE = r"(?:ref|reference|control|normal)"
_RED = r"(?:cy5|red|635|rprocessedsignal)"
_GREEN = r"(?:cy3|green|532|gprocessedsignal)"
_DIRECTION_ASSUMED = Flag(
    FlagKind.DIRECTION_ASSUMED,
    "The file does not say that its values are test over reference. If not, every gain is a loss.",
)


@dataclass(frozen=True)
class _RatioDirection:
    sign: int  # brings the values to test over reference, or to Cy5 over Cy3
    top_dye: Dye | None = None  # where the ratio is defined only by its dyes


class GeoValues(Reader):
    format = "GEO"
    suffixes = _SUFFIXES
    family = _FAMILY
    has_positions = False

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        table = TextTable.with_titles(file, "ID_REF")
        if table and any(re.fullmatch(r"value|gsm\d+", title) for title in table.keys):
            return cls(table)
        return None

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        # The submitter defines the values, in free text.
        definition = (_notes(table, "#value") or _notes(table, "!sample_data_processing")).lower()
        self._scale = scale_named_in(definition)
        self.needs_scale = self._scale is Scale.AUTO
        direction = _ratio_direction(definition)
        self._sign = direction.sign if direction else 1
        self.source = replace(
            self.source,
            design=_platform_in(_notes(table, "!sample_platform_id") or _notes(table, "!series_platform_id")),
            usual_test_dye=direction.top_dye if direction else None,
            flags=() if direction else (_DIRECTION_ASSUMED,),
        )

    def accepts_unmatched_companion(self, table: Reader) -> bool:
        """Every platform numbers its IDs from 1, so another one's table would join, and put every probe wrong."""
        return not (self.source.design and table.source.design)

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        table = self.table
        scale = self._scale if options.value_scale is Scale.AUTO else options.value_scale
        if scale is Scale.AUTO:
            raise InputError(
                "It does not say whether its values are log2 or log10. "
                "See the sample's page at GEO, and set the value scale (import.value_scale)."
            )
        id_column = table.require("ID_REF")
        sample_names = self._sample_names()
        end_marker = _end_marker(table)
        cells = table.read(
            progress, numbers=list(sample_names), texts=[id_column], allow_short_rows=True, trailer=end_marker.encode()
        )
        ids = cells.text(id_column)
        if len(np.unique(ids)) < len(ids):
            raise InputError("An ID_REF stands in it twice. Does it hold several samples? Give each a file of its own.")
        flags = cells.flags
        if end_marker and not cells.has_trailer:
            detail = f"The file ends after {len(cells):,} rows, without {end_marker}."
            flags = (Flag(FlagKind.INCOMPLETE_FILE, detail, QcStatus.REVIEW),)
        return Reading(
            source=replace(self.source, flags=(*self.source.flags, *flags)),
            name=ids,
            coordinates=None,
            samples=tuple(self._sample(cells, column, name, scale) for column, name in sample_names.items()),
            feature=ids,
        )

    def _sample_names(self) -> dict[int, str]:
        """By column. A sample table has one, which goes by the file's name; a series matrix has one for each GSM."""
        table = self.table
        value_column = table.find("VALUE")
        if value_column is not None:
            return {value_column: ""}
        return {column: table.title(column) for column, title in enumerate(table.keys) if title.startswith("gsm")}

    def _sample(self, cells: Cells, column: int, name: str, scale: Scale) -> SampleValues:
        try:
            log2 = to_log2(cells.numbers(column), scale, self.table.title(column))
        except InputError as error:
            return SampleValues(name=name, problem=str(error))
        return SampleValues(name=name, log2=self._sign * log2)


class GeoPlatform(Reader):
    format = "GEO platform"
    suffixes = _SUFFIXES
    family = _FAMILY
    has_values = False

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        table = TextTable.with_titles(file, "ID")
        if table and (_PLATFORM_TITLES & set(table.keys) or _notes(table, "#id =", "!platform_table")):
            return cls(table)
        return None

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        self._locus_column = table.find("CHROMOSOMAL_LOCATION") or _first_locus_column(table)
        # Old platforms say just "Build 35".
        column_notes = re.sub(r"build\s*(3[4-6])", r" NCBI\1 ", _notes(table, "#"), flags=re.IGNORECASE)
        platform = _platform_in(_notes(table, "^platform")) or _platform_in(self.path.name)
        self.source = replace(self.source, build=build_named_in(column_notes), design=platform)

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        table = self.table
        feature = table.require("ID")
        name = table.find("SPOT_ID", "NAME")
        control = table.find("CONTROL_TYPE")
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
            sequence=table.find("SEQUENCE"),
            allow_short_rows=True,
        )
        if start is None:
            coordinates = to_coordinates(*cells.locus())
        else:
            coordinates = to_coordinates(cells.text(chromosome), cells.numbers(start), cells.optional_numbers(end))
        names = np.where(cells.text(name) == b"", cells.text(feature), cells.text(name))
        is_control = ~np.isin(np.strings.upper(cells.text(control)), _NO_CONTROL)
        return Reading(
            source=self.source,
            name=names,
            coordinates=coordinates,
            left_out={CONTROL: is_control, SNP_PROBE: is_snp_probe(names)},
            probe_gc=cells.probe_gc,
            feature=cells.text(feature),
        )


def _notes(table: TextTable, *prefixes: str) -> str:
    """The lines above the table that begin with one of these, as one text."""
    return " ".join(line.text for line in table.lines_above() if line.cells[0].lower().startswith(prefixes))


def _platform_in(text: str) -> str:
    match = _PLATFORM.search(text)
    return match[0].upper() if match else ""


def _ratio_direction(definition: str) -> _RatioDirection | None:
    """None if the definition gives no direction, or both. Test and reference go before the dyes."""
    test_on_top = _says_ratio(definition, _TEST, _REFERENCE)
    reference_on_top = _says_ratio(definition, _REFERENCE, _TEST)
    if test_on_top and reference_on_top:
        return None
    if test_on_top or reference_on_top:
        return _RatioDirection(sign=1 if test_on_top else -1)
    red_on_top = _says_ratio(definition, _RED, _GREEN)
    green_on_top = _says_ratio(definition, _GREEN, _RED)
    if red_on_top == green_on_top:
        return None
    return _RatioDirection(sign=1, top_dye="cy5") if red_on_top else _RatioDirection(sign=-1, top_dye="cy3")


def _says_ratio(text: str, top: str, bottom: str) -> bool:
    return bool(re.search(rf"\b{top}{_OVER}{bottom}\b", text))


def _end_marker(table: TextTable) -> str:
    """`!sample_table_end`, for a table that opens with `!sample_table_begin`."""
    for line in table.lines_above():
        marker = line.cells[0]
        if title_key(marker).endswith("tablebegin"):
            return marker[: -len("begin")] + "end"
    return ""


def _first_locus_column(table: TextTable) -> Column:
    for column in range(len(table.titles)):
        if any(LOCUS.fullmatch(cell) for cell in table.first_cells(column)):
            return column
    return None
