"""Numbers as people save them: decimal commas, thousands separators, and the many words for a missing value."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats, Integers, Mask

Texts = NDArray[np.bytes_]

_MISSING = re.compile(
    r"|[-.?–—]+|<?n[./]?[ad]\.?>?|[-+]?(nan|inf|infinity)|null|none|missing|error|\\n"
    r"|#(n/?[avd]|div/0!|(num|value|ref|null|zahl|wert)!|name\?)|-?1\.#(inf|ind|qnan)\w*",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"[-+]?(?:\d+(?:([.,])\d*)?|([.,])\d+)(?:e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([,. '’])(?:\d{2,3}\2)*\d{3})(?:(?!\2)([.,])(\d+))?", re.ASCII)
_TYPOGRAPHY = str.maketrans("−–\u00a0\u202f\u2009", "--   ")
_MOST_WORDS = 1000  # a column with more cells that are no numbers is text, and the rest need no look


class Style(IntEnum):
    """How a cell is written. Each comma style follows its point style."""

    EMPTY = 0
    WHOLE = 1
    POINT = 2
    COMMA = 3
    POINT_OR_GROUP = 4  # 1.234
    COMMA_OR_GROUP = 5
    SPREADSHEET_EXPONENT = 6  # 1.23E+08
    OTHER = 7


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.strip()))


def _spelled(cell: str) -> tuple[float, str, str] | None:
    """A cell's value, decimal mark and thousands separator. None for text."""
    cell = cell.translate(_TYPOGRAPHY).strip().removeprefix("'")
    if is_missing(cell):
        return math.nan, "", ""
    if match := _PLAIN.fullmatch(cell):
        return float(cell.replace(",", ".")), match[1] or match[2] or "", ""
    if match := _GROUPED.fullmatch(cell):
        return float(f"{match[1].replace(match[2], '')}.{match[4] or 0}"), match[3] or "", match[2]
    return None


def number(cell: str) -> float | None:
    """One cell of a header or a preview: NaN where it is missing, and None for text."""
    spelled = _spelled(cell)
    return spelled[0] if spelled else None


@dataclass
class NumberColumn:
    title: str
    values: Floats
    styles: Integers
    others: Texts  # the cells of Style.OTHER
    lines: Integers

    def __post_init__(self) -> None:
        self.counts = [np.count_nonzero(self.styles == int(style)) for style in Style]
        self.decimal_marks = {mark for mark, style in ((".", Style.POINT), (",", Style.COMMA)) if self.counts[style]}
        self._group_marks: set[str] = set()
        self._other_rows = np.flatnonzero(self.styles == int(Style.OTHER))
        cells, which = np.unique(self.others, return_inverse=True)
        values, is_text, words = np.full(len(cells), np.nan), np.ones(len(cells), bool), 0
        for i, cell in enumerate(cells):
            if spelled := _spelled(cell.decode(errors="replace")):
                values[i], is_text[i] = spelled[0], False
                self.decimal_marks.add(spelled[1])
                self._group_marks.add(spelled[2])
            elif (words := words + 1) > _MOST_WORDS:
                break
        self.values[self._other_rows], self._is_text = values[which], is_text[which]

    @property
    def implied_marks(self) -> set[str]:
        """The decimal marks that it has, or that its thousands separators leave."""
        return self.decimal_marks | {{".": ",", ",": "."}.get(mark, "") for mark in self._group_marks}

    def resolved(self, file_marks: Collection[str], needed: Mask | None) -> Floats:
        """The values. `file_marks` are the decimal marks of all columns; text may stand in rows that are not needed."""
        wrong = self._is_text if needed is None else self._is_text & needed[self._other_rows]
        if wrong.any():
            first = int(wrong.argmax())
            cell, line = self.others[first].decode(errors="replace"), self.lines[self._other_rows[first]]
            raise InputError(f"Line {line} has '{cell[:40]}' in the column '{self.title}', where a number must be.")
        values = self.values
        for mark, style in ((".", Style.POINT_OR_GROUP), (",", Style.COMMA_OR_GROUP)):
            if self.counts[style] and self._groups_thousands(mark, style, file_marks):
                values = np.where(self.styles == style, np.round(values * 1000), values)
        return values

    def _groups_thousands(self, mark: str, style: Style, file_marks: Collection[str]) -> bool:
        other = "," if mark == "." else "."
        decimal, group = mark in self.decimal_marks, mark in self._group_marks
        if decimal != group:
            return group
        if not decimal:
            if (mark in file_marks) != (other in file_marks):
                return other in file_marks
            if mark == "." and not (self.counts[Style.WHOLE] and self.values[self.styles == Style.WHOLE].max() >= 100):
                return False
        row = int((self.styles == style).argmax())
        cell = f"{self.values[row]:.3f}".replace(".", mark)
        raise InputError(
            f"Line {self.lines[row]} has '{cell}' in the column '{self.title}', which may be a decimal or thousands. "
            "Save the table without thousands separators."
        )
