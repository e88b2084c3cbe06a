"""A sample sheet: one row for each sample of a run, with its file and what the file cannot say."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from cghdesk.formats.tables.reading import OTHER_DYE
from cghdesk.formats.text.file import Line, TextFile
from cghdesk.formats.text.table import TextTable, title_key
from cghdesk.model.errors import InputError
from cghdesk.model.presets import PRESETS


class SheetColumn(StrEnum):
    """The values are what messages call the columns."""

    FILE = "file"
    NAME = "name"
    DYE = "dye"
    SEX = "sex"
    REFERENCE_SEX = "reference sex"
    PRESET = "preset"
    GENOME = "genome"
    PROBE_MAP = "probe map"
    DYE_SWAP = "dye swap"
    REFERENCE_FILE = "reference file"
    REFERENCE_DYE = "reference dye"
    # A limma targets file says in these two what each dye labels.
    CY5 = "cy5"
    CY3 = "cy3"


_TITLES = {
    SheetColumn.FILE: r"(?:data|array|test)?(?:file|filename|filepath|path)",
    SheetColumn.NAME: r"name|sample|(?:sample|case|patient)(?:name|id)",
    SheetColumn.DYE: r"(?:test|sample)?dye",
    SheetColumn.SEX: r"(?:sample|test|patient)?(?:sex|gender)",
    SheetColumn.REFERENCE_SEX: r"(?:ref|reference|control)(?:sex|gender)",
    SheetColumn.PRESET: r"preset",
    SheetColumn.GENOME: r"genome|build|genomebuild",
    SheetColumn.PROBE_MAP: r"probemap",
    SheetColumn.DYE_SWAP: r"(?:dye)?swap(?:file|partner)?",
    SheetColumn.REFERENCE_FILE: r"(?:ref|reference)(?:file|array)",
    SheetColumn.REFERENCE_DYE: r"(?:ref|reference)dye",
    SheetColumn.CY5: r"cy5",
    SheetColumn.CY3: r"cy3",
}
_DYES = {"cy5": "cy5", "red": "cy5", "635": "cy5", "cy3": "cy3", "green": "cy3", "532": "cy3"}
_SEXES = {"female": "female", "f": "female", "xx": "female", "male": "male", "m": "male", "xy": "male"}
_PRESETS = {title_key(name): name for name in PRESETS} | {"tumor": "tumour"}
_SPELLINGS = {
    SheetColumn.DYE: _DYES,
    SheetColumn.REFERENCE_DYE: _DYES,
    SheetColumn.SEX: _SEXES,
    SheetColumn.REFERENCE_SEX: _SEXES,
    SheetColumn.PRESET: _PRESETS,
}
_UNSTATED = ("", "auto", "unknown", "u", "na", "notstated")
_REFERENCE_WORDS = ("ref", "reference", "control", "normal")
# Every dropped file is asked whether it is a sheet, so only this much of it is looked at.
_JUDGED_LINES = 20
_JUDGED_TITLES = 50
_MAX_ROWS = 10_000


@dataclass(frozen=True)
class SheetRow:
    line: int
    cells: Mapping[SheetColumn, str]

    def text(self, column: SheetColumn) -> str:
        """The cell as written. It is empty if the sheet lacks the column."""
        return self.cells.get(column, "")

    def states(self, column: SheetColumn) -> bool:
        return title_key(self.text(column)) not in _UNSTATED

    def choice(self, column: SheetColumn) -> str:
        """A dye, a sex or a preset, as the settings spell it."""
        spellings = _SPELLINGS[column]
        written = self.text(column)
        if title_key(written) not in spellings:
            choices = " or ".join(dict.fromkeys(spellings.values()))
            raise InputError(f"The {column} must be {choices}, not '{written}'.")
        return spellings[title_key(written)]

    def targets_test_dye(self) -> str | None:
        """The test's dye, if the Cy5 and Cy3 columns show that just one of them labels the reference."""
        reference_dyes = [
            dye for dye in (SheetColumn.CY5, SheetColumn.CY3) if title_key(self.text(dye)) in _REFERENCE_WORDS
        ]
        return OTHER_DYE[reference_dyes[0]] if len(reference_dyes) == 1 else None


class SampleSheet:
    def __init__(self, file: TextFile, header: Line) -> None:
        self.path = file.path
        self._table = TextTable(file, header)
        self._header_line = header.number

    @classmethod
    def recognise(cls, file: TextFile) -> Self | None:
        """A table with a column of files, and with no column of probes' positions."""
        has_one_column = all(len(line.cells) == 1 for line in file.head)
        for line in file.head[:_JUDGED_LINES]:
            titles = [cell for cell in line.cells[:_JUDGED_TITLES] if cell]
            columns = {_sheet_column(title) for title in titles} - {None}
            lists_files = SheetColumn.FILE in columns and (len(columns) > 1 or has_one_column)
            if lists_files and not any(title_key(title).startswith("chr") for title in titles):
                return cls(file, line)
        return None

    def rows(self) -> list[SheetRow]:
        """Without empty lines, comments and repeats of the header."""
        titles = self._table.titles
        columns = self._columns()
        rows = []
        for line in self._table.file.records(self._header_line):
            if any(line.cells) and line.cells != titles and not line.cells[0].startswith("#"):
                if any(line.cells[len(titles) :]):
                    raise InputError(f"Line {line.number} has more cells than the header.")
                cells = {column: line.cells[index] for column, index in columns.items() if index < len(line.cells)}
                rows.append(SheetRow(line.number, cells))
            if line.number > _MAX_ROWS:
                raise InputError(f"It lists more than the limit of {_MAX_ROWS:,} samples.")
        if not rows:
            raise InputError("The sample sheet lists no samples.")
        return rows

    def _columns(self) -> dict[SheetColumn, int]:
        titles = self._table.titles
        indices: dict[SheetColumn, int] = {}
        for index, title in enumerate(titles):
            column = _sheet_column(title)
            if column is None:
                continue
            if column in indices:
                first = titles[indices[column]]
                raise InputError(f"Both '{first}' and '{title}' could be the column '{column}'. Keep one.")
            indices[column] = index
        return indices


def _sheet_column(title: str) -> SheetColumn | None:
    key = title_key(re.sub(r"\(.*\)", "", title))  # without a hint such as "(M/F)"
    return next((column for column, pattern in _TITLES.items() if re.fullmatch(pattern, key)), None)
