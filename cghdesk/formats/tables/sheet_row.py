"""One row of a sample sheet, and the words in which laboratories write its dyes, sexes and percentages."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from cghdesk.formats.tables.reading import OTHER_DYE
from cghdesk.formats.tables.sheet_columns import (
    SheetColumn,
)
from cghdesk.formats.text.table import title_key
from cghdesk.model.errors import InputError
from cghdesk.model.presets import PRESETS

_DYES = {"cy5": "cy5", "red": "cy5", "635": "cy5", "cy3": "cy3", "green": "cy3", "532": "cy3"}
_SEXES = dict.fromkeys(("female", "f", "xx", "46xx"), "female") | dict.fromkeys(("male", "m", "xy", "46xy"), "male")
_PRESETS = {title_key(name): name for name in PRESETS} | {"tumor": "tumour", "embryobiopsy": "biopsy"}
_YES = ("yes", "y", "true")
_NO = ("no", "n", "false")
_SPELLINGS = {
    SheetColumn.DYE: _DYES,
    SheetColumn.REFERENCE_DYE: _DYES,
    SheetColumn.SEX: _SEXES,
    SheetColumn.REFERENCE_SEX: _SEXES,
    SheetColumn.PRESET: _PRESETS,
    SheetColumn.INVERT: dict.fromkeys(_YES, "true") | dict.fromkeys(_NO, "false"),
}
_UNSTATED = ("", "auto", "unknown", "u", "na", "notstated", "notknown", "ambiguous", "indeterminate")
_REFERENCE_WORDS = ("ref", "reference")
_CONTROL_WORDS = ("control", "normal")  # a specimen may be called so too
_TEST_WORDS = ("test", "sample", "patient", "tumour", "tumor")
_PERCENTAGE = re.compile(r"[~<>≥≤]?\s*(?P<first>\d*\.?\d+)\s*%?(?:\s*[-–]\s*(?P<last>\d*\.?\d+)\s*%?)?")


@dataclass(frozen=True)
class SheetRow:
    line: int
    cells: Mapping[SheetColumn, str]

    def text(self, column: SheetColumn) -> str:
        """The cell as written. It is empty if the sheet lacks the column."""
        return self.cells.get(column, "")

    def states(self, column: SheetColumn) -> bool:
        key = title_key(self.text(column))
        return key not in _UNSTATED and not (column is SheetColumn.DYE_SWAP and key in _NO)

    def says_yes(self, column: SheetColumn) -> bool:
        return title_key(self.text(column)) in _YES

    def says_none(self, column: SheetColumn) -> bool:
        """A normal karyotype says that there is no translocation."""
        return title_key(self.text(column)) in (*_NO, "none", "normal", "46xx", "46xy")

    def choice(self, column: SheetColumn) -> str:
        """A dye, a sex or a preset, as the settings spell it."""
        spellings = _SPELLINGS[column]
        written = self.text(column)
        if title_key(written) not in spellings:
            choices = " or ".join(dict.fromkeys(spellings.values()))
            raise InputError(f"The {column} must be {choices}, not '{written}'.")
        return spellings[title_key(written)]

    def percentage(self, column: SheetColumn) -> float:
        """60, 60% or 0.6, as a spreadsheet stores a percentage. Of a range, such as 60-70%, its middle."""
        written = self.text(column)
        match = _PERCENTAGE.fullmatch(written.replace(",", "."))
        if match is None:
            raise InputError(f"The {column} must be a percentage, not '{written}'.")
        value = (float(match["first"]) + float(match["last"] or match["first"])) / 2
        return 100 * value if value <= 1 and "%" not in written else value

    def targets_test_dye(self) -> str | None:
        """The test's dye, if the Cy5 and Cy3 columns show that just one of them labels the reference."""
        labelled = {dye.value: title_key(self.text(dye)) for dye in (SheetColumn.CY5, SheetColumn.CY3)}
        test_dyes = [
            OTHER_DYE[dye]
            for dye, dna in labelled.items()
            if dna in _REFERENCE_WORDS or (dna in _CONTROL_WORDS and labelled[OTHER_DYE[dye]] in _TEST_WORDS)
        ]
        return test_dyes[0] if len(test_dyes) == 1 else None
