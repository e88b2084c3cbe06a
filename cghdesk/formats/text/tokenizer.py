"""Splits a block of text into cells and parses them, without the GIL.

pandas takes several times as long over a full-width Feature Extraction file, and with `usecols` it does not notice
a row that has too many or too few cells. A cell is given by the offsets of its first byte and of the byte after it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.text.numbers import Style
from cghdesk.kernels import kernel

Array = NDArray[Any]

_FEED, _RETURN, _TAB, _SPACE, _QUOTE, _PLUS, _MINUS, _POINT, _COMMA, _ZERO, _NINE, _E, _CAPITAL_E = b'\n\r\t "+-.,09eE'
_A, _C, _G, _T = b"acgt"
_LOWER_CASE = 0x20
_EMPTY, _WHOLE, _DECIMAL, _UNSURE, _ROUNDED, _OTHER = map(
    int, (Style.EMPTY, Style.WHOLE, Style.POINT, Style.POINT_OR_GROUP, Style.SPREADSHEET_EXPONENT, Style.OTHER)
)
_POWERS = 10.0 ** np.arange(300)


@kernel
def split(text: Array, feeds: Array, separator: int, columns: Array, marks: Array, bounds: Array, sizes: Array) -> None:
    """For the line after each line feed: the bounds of its cells in `columns`, and in `sizes` the count of its
    cells, with and without the empty ones at its end. `marks` is room for one line's separators."""
    for line in range(len(feeds) - 1):
        first, last = feeds[line] + 1, feeds[line + 1]
        marks[0] = first - 1
        count = np.uint64(1)
        if separator == _TAB:
            for i in range(np.uint64(first), np.uint64(last)):
                marks[count] = i
                count += np.uint64(text[i] == _TAB)
        else:
            quoted, fresh = False, True
            for j in range(first, last):
                if text[j] == _QUOTE and (fresh or quoted or text[j - 1] == _QUOTE):
                    quoted, fresh = not quoted, False
                elif text[j] == separator and not quoted and not (fresh and separator == _SPACE):
                    marks[count] = j
                    count += np.uint64(1)
                    fresh = True
                elif text[j] != _SPACE:
                    fresh = False
        marks[count] = last
        cells = filled = np.int64(count)
        while last > first and (text[last - 1] <= _SPACE or text[last - 1] == _QUOTE or text[last - 1] == separator):
            last -= 1
        while filled and marks[filled - 1] + 1 >= last:
            filled -= 1
        sizes[0, line], sizes[1, line] = cells, filled
        for slot in range(len(columns)):
            start = end = 0
            if columns[slot] < filled:
                start, end = marks[columns[slot]] + 1, marks[columns[slot] + 1]
                while start < end and (text[start] <= _SPACE or text[start] == _QUOTE):
                    start += 1
                while start < end and (text[end - 1] <= _SPACE or text[end - 1] == _QUOTE):
                    end -= 1
            bounds[slot, 0, line], bounds[slot, 1, line] = start, end


@kernel
def parse(text: Array, starts: Array, ends: Array, values: Array, styles: Array) -> None:
    """Numbers with a decimal point or comma, and the Style of each. Anything else is NaN."""
    for row in range(len(starts)):
        i, end = starts[row], ends[row]
        values[row], styles[row] = np.nan, _OTHER if i < end else _EMPTY
        if i == end:
            continue
        negative = text[i] == _MINUS
        i += negative or text[i] == _PLUS
        first, mark, value = i, -1, 0.0
        while i < end:
            if _ZERO <= text[i] <= _NINE:
                value = 10 * value + (text[i] - _ZERO)
            elif mark < 0 and (text[i] == _POINT or text[i] == _COMMA):
                mark = i
            else:
                break
            i += 1
        if i - first == (mark >= 0):
            continue
        power, style = 0, _WHOLE
        if mark >= 0:
            power = mark + 1 - i
            grouped = i == end and power == -3 and 0 < mark - first <= 3 and text[first] != _ZERO
            style = (_UNSURE if grouped else _DECIMAL) + (text[mark] == _COMMA)
        if i + 1 < end and (text[i] == _E or text[i] == _CAPITAL_E):
            style = _ROUNDED if text[i] == _CAPITAL_E else style
            sign, exponent = -1 if text[i + 1] == _MINUS else 1, 0
            i += 2 if i + 2 < end and (sign < 0 or text[i + 1] == _PLUS) else 1
            while i < end and _ZERO <= text[i] <= _NINE:
                exponent = min(10 * exponent + text[i] - _ZERO, 10_000)
                i += 1
            power += sign * exponent
        if i == end:
            scale = _POWERS[min(abs(power), len(_POWERS) - 1)]
            value = value / scale if power < 0 else value * scale
            values[row], styles[row] = 0.0 - value if negative else value, style


@kernel
def copy(text: Array, starts: Array, ends: Array, rows: Array) -> None:
    """Each cell into a row of bytes, cut to whole characters where it does not fit."""
    for row in range(len(starts)):
        start = starts[row]
        end = min(ends[row], start + rows.shape[1])
        while start < end < ends[row] and text[end] & 0xC0 == 0x80:
            end -= 1
        for i in range(end - start):
            rows[row, i] = text[start + i]


@kernel
def find(text: Array, starts: Array, ends: Array, byte: int, found: Array) -> None:
    """Where each cell first holds a byte, or else its end."""
    for row in range(len(starts)):
        i = starts[row]
        while i < ends[row] and text[i] != byte:
            i += 1
        found[row] = i


@kernel
def gc_fraction(text: Array, starts: Array, ends: Array, fractions: Array) -> None:
    for row in range(len(starts)):
        strong = weak = 0
        for i in range(starts[row], ends[row]):
            base = text[i] | _LOWER_CASE
            strong += (base == _G) | (base == _C)
            weak += (base == _A) | (base == _T)
        fractions[row] = strong / (strong + weak) if 2 * (strong + weak) > ends[row] - starts[row] else np.nan
