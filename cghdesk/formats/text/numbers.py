"""Numbers as people save them: decimal commas, thousands separators, and the many words for a missing value."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats, Integers, Mask

Texts = NDArray[np.bytes_]

_MISSING = re.compile(
    r"""
      | [-.?–—]+                                                # nothing, or a placeholder
      | <?n[./]?[ad]\.?>?                                       # NA, n/a, n.d., <NA>
      | [-+]?(nan|inf|infinity) | null | none | missing | error
      | \\n                                                     # a database's NULL
      | \#(n/?[avd]|div/0!|(num|value|ref|null|zahl|wert)!|name\?)  # Excel's errors, in English and German
      | -?1\.\#(inf|ind|qnan)\w*                                # old Windows programs
    """,
    re.IGNORECASE | re.VERBOSE,
)
_INFINITE = re.compile(r"(?P<sign>[-+]?)(inf|infinity|1\.\#inf\w*)", re.IGNORECASE)  # as the logarithm of 0
_PLAIN = re.compile(r"[-+]?(?=[.,]?\d)\d*(?:(?P<decimal_mark>[.,])\d*)?(?:e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
_GROUPED = re.compile(
    r"""
    (?P<whole> [-+]?[1-9]\d{0,2} (?P<group_mark>[,. '’]) (?:\d{2,3}(?P=group_mark))* \d{3} )  # India groups by two
    (?: (?!(?P=group_mark)) (?P<decimal_mark>[.,]) (?P<fraction>\d+) )?
    """,
    re.ASCII | re.VERBOSE,
)
_TYPOGRAPHY = str.maketrans("−–\u00a0\u202f\u2009", "--   ")
_OTHER_MARK = {".": ",", ",": "."}
_MOST_WORDS = 1000  # a column with more cells that are no numbers is text, and the rest need no look
_LARGE_WHOLE = 100  # among whole numbers this large, such as intensities, 1.234 may well be 1234
_QUOTED_LENGTH = 40  # of a cell in a message


class NumberStyle(IntEnum):
    """How a cell is written."""

    EMPTY = 0
    WHOLE = 1
    POINT = 2
    COMMA = 3
    POINT_OR_GROUP = 4  # 1.234
    COMMA_OR_GROUP = 5  # 1,234
    SPREADSHEET_EXPONENT = 6  # 1.23E+08
    OTHER = 7  # left to parse_number


_DECIMAL_STYLES = {".": NumberStyle.POINT, ",": NumberStyle.COMMA}
_AMBIGUOUS_STYLES = {".": NumberStyle.POINT_OR_GROUP, ",": NumberStyle.COMMA_OR_GROUP}


class ParsedNumber(NamedTuple):
    value: float  # NaN where it is missing
    decimal_mark: str = ""
    group_mark: str = ""  # the thousands separator


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.strip()))


def parse_number(cell: str) -> ParsedNumber | None:
    """None for text. A single point or comma is taken for the decimal mark."""
    cell = cell.translate(_TYPOGRAPHY).strip().removeprefix("'")  # a spreadsheet's mark for a number kept as text
    if match := _INFINITE.fullmatch(cell):
        return ParsedNumber(float(f"{match['sign']}inf"))
    if is_missing(cell):
        return ParsedNumber(math.nan)
    if match := _PLAIN.fullmatch(cell):
        return ParsedNumber(float(cell.replace(",", ".")), match["decimal_mark"] or "")
    if match := _GROUPED.fullmatch(cell):
        whole = match["whole"].replace(match["group_mark"], "")
        value = float(f"{whole}.{match['fraction'] or 0}")
        return ParsedNumber(value, match["decimal_mark"] or "", match["group_mark"])
    return None


def number_in(cell: str) -> float | None:
    """One cell of a header or a preview: NaN where it is missing, and None for text."""
    parsed = parse_number(cell)
    return parsed.value if parsed else None


@dataclass(kw_only=True)
class NumberColumn:
    """A column as the tokenizer parsed it. Whether 1,234 is a decimal is decided once the whole file is known."""

    title: str
    values: Floats
    styles: Integers
    others: Texts  # the cells of NumberStyle.OTHER
    lines: Integers

    def __post_init__(self) -> None:
        self._styles_used = {style for style in NumberStyle if (self.styles == int(style)).any()}
        self._decimal_marks = {mark for mark, style in _DECIMAL_STYLES.items() if style in self._styles_used}
        self._group_marks: set[str] = set()
        self._other_rows = np.flatnonzero(self.styles == int(NumberStyle.OTHER))
        distinct_cells, cell_of_row = np.unique(self.others, return_inverse=True)
        values, is_text = self._parse_others(distinct_cells)
        self.values[self._other_rows] = values[cell_of_row]
        self._other_is_text = is_text[cell_of_row]

    def _parse_others(self, cells: Texts) -> tuple[Floats, Mask]:
        """The cells' values, and which of them are text. Notes the marks that they use."""
        values = np.full(len(cells), np.nan)
        is_text = np.ones(len(cells), bool)
        words = 0
        for index, cell in enumerate(cells):
            if parsed := parse_number(cell.decode(errors="replace")):
                values[index] = parsed.value
                is_text[index] = False
                self._decimal_marks.add(parsed.decimal_mark)
                self._group_marks.add(parsed.group_mark)
            else:
                words += 1
                if words > _MOST_WORDS:
                    break
        return values, is_text

    @property
    def implied_decimal_marks(self) -> set[str]:
        """The decimal marks that it has, or that its thousands separators leave."""
        return self._decimal_marks | {other for mark, other in _OTHER_MARK.items() if mark in self._group_marks}

    def resolve(self, file_marks: Collection[str], needed: Mask | None) -> Floats:
        """The values. `file_marks` are the decimal marks of all columns; text may stand in rows that are not needed."""
        self._refuse_text(needed)
        values = self.values
        for mark, style in _AMBIGUOUS_STYLES.items():
            if style in self._styles_used and self._groups_thousands(mark, file_marks):
                values = np.where(self.styles == style, np.round(values * 1000), values)
        return values

    def _refuse_text(self, needed: Mask | None) -> None:
        wrong = self._other_is_text
        if needed is not None:
            wrong = wrong & needed[self._other_rows]
        if wrong.any():
            first = int(wrong.argmax())
            cell = self.others[first].decode(errors="replace")[:_QUOTED_LENGTH]
            line = self.lines[self._other_rows[first]]
            raise InputError(f"Line {line} has '{cell}' in the column '{self.title}', where a number must be.")

    def _groups_thousands(self, mark: str, file_marks: Collection[str]) -> bool:
        """Whether the mark in 1.234 or 1,234 separates thousands. This column decides, or else the other columns."""
        used_for_decimals = mark in self._decimal_marks
        used_for_groups = mark in self._group_marks
        if used_for_decimals and used_for_groups:
            raise self._ambiguity(mark)
        if used_for_decimals or used_for_groups:
            return used_for_groups
        file_uses_this_mark = mark in file_marks
        file_uses_other_mark = _OTHER_MARK[mark] in file_marks
        if file_uses_this_mark != file_uses_other_mark:
            return file_uses_other_mark
        if mark == "." and not (self.values[self.styles == NumberStyle.WHOLE] >= _LARGE_WHOLE).any():
            return False
        raise self._ambiguity(mark)

    def _ambiguity(self, mark: str) -> InputError:
        row = int((self.styles == _AMBIGUOUS_STYLES[mark]).argmax())
        cell = f"{self.values[row]:.3f}".replace(".", mark)
        return InputError(
            f"Line {self.lines[row]} has '{cell}' in the column '{self.title}', which may be a decimal or thousands. "
            "Save the table without thousands separators."
        )
