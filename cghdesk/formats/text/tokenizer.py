"""Splits a block of text into cells and parses them, without the GIL.

pandas takes several times as long over a full-width Feature Extraction file, and with `usecols` it does not notice
a row that has too many or too few cells. A cell is given by the offsets of its first byte and of the byte after it.
The kernels write into arrays that the caller provides.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.text.numbers import NumberStyle
from cghdesk.kernels import kernel

Array = NDArray[Any]

_TAB, _SPACE, _QUOTE = b'\t "'
_PLUS, _MINUS, _POINT, _COMMA = b"+-.,"
_ZERO, _NINE = b"09"
_SMALL_E, _CAPITAL_E = b"eE"
_BASE_A, _BASE_C, _BASE_G, _BASE_T = b"acgt"
_LOWER_CASE_BIT = 0x20
_UTF8_PREFIX_BITS = 0b1100_0000
_UTF8_CONTINUATION = 0b1000_0000
_POWERS_OF_TEN = 10.0 ** np.arange(300)
_LARGEST_EXPONENT = 10_000  # past any float, and far from overflowing an integer


@kernel
def split(
    text: Array,
    line_feeds: Array,
    separator: int,
    columns: Array,
    edges: Array,
    bounds: Array,
    widths: Array,
    filled_widths: Array,
) -> None:
    """For the line after each line feed: the bounds of its cells in `columns`, and its count of cells, with and
    without the empty ones at its end.

    `edges` is room for one line's separators: cell k lies between edges[k] and edges[k + 1].
    """
    for line in range(len(line_feeds) - 1):
        line_start = line_feeds[line] + 1
        line_end = line_feeds[line + 1]
        edges[0] = line_start - 1
        if separator == _TAB:
            width = _find_tabs(text, line_start, line_end, edges)
        else:
            width = _find_unquoted_separators(text, line_start, line_end, separator, edges)
        edges[width] = line_end
        content_end = line_end
        while content_end > line_start and (_is_padding(text[content_end - 1]) or text[content_end - 1] == separator):
            content_end -= 1
        filled_width = width
        while filled_width and edges[filled_width - 1] + 1 >= content_end:
            filled_width -= 1
        widths[line] = width
        filled_widths[line] = filled_width
        for slot in range(len(columns)):
            start = end = 0
            if columns[slot] < filled_width:
                start = edges[columns[slot]] + 1
                end = edges[columns[slot] + 1]
                while start < end and _is_padding(text[start]):
                    start += 1
                while start < end and _is_padding(text[end - 1]):
                    end -= 1
            bounds[slot, 0, line] = start
            bounds[slot, 1, line] = end


@kernel
def _is_padding(byte: int) -> bool:
    return byte <= _SPACE or byte == _QUOTE


@kernel
def _find_tabs(text: Array, start: int, end: int, edges: Array) -> int:
    """Returns the count of cells. This is the hottest loop, so it has no branch, and unsigned indices spare numba
    its test for negative ones."""
    width = np.uint64(1)
    for at in range(np.uint64(start), np.uint64(end)):
        edges[width] = at
        width += np.uint64(text[at] == _TAB)
    return np.int64(width)  # type: ignore[return-value]


@kernel
def _find_unquoted_separators(text: Array, start: int, end: int, separator: int, edges: Array) -> int:
    """Returns the count of cells. A quote opens only at a cell's start, and a run of spaces separates once."""
    width = 1
    in_quotes = False
    at_cell_start = True
    for at in range(start, end):
        if text[at] == _QUOTE and (at_cell_start or in_quotes or text[at - 1] == _QUOTE):
            in_quotes = not in_quotes
            at_cell_start = False
        elif text[at] == separator and not in_quotes and not (at_cell_start and separator == _SPACE):
            edges[width] = at
            width += 1
            at_cell_start = True
        elif text[at] != _SPACE:
            at_cell_start = False
    return width


@kernel
def parse(text: Array, starts: Array, ends: Array, values: Array, styles: Array) -> None:
    """Numbers with a decimal point or comma, and the NumberStyle of each. Anything else is NaN.

    A cell is a sign, digits with at most one decimal mark, and an exponent: its value is ±mantissa * 10**power.
    """
    for row in range(len(starts)):
        at = starts[row]
        end = ends[row]
        values[row] = np.nan
        if at == end:
            styles[row] = NumberStyle.EMPTY.value
            continue
        styles[row] = NumberStyle.OTHER.value

        is_negative = text[at] == _MINUS
        if is_negative or text[at] == _PLUS:
            at += 1

        # The digits as one whole number, and the place of the decimal mark among them.
        first = at
        mark = -1
        mantissa = 0.0
        while at < end:
            if _ZERO <= text[at] <= _NINE:
                mantissa = 10 * mantissa + (text[at] - _ZERO)
            elif mark < 0 and (text[at] == _POINT or text[at] == _COMMA):
                mark = at
            else:
                break
            at += 1
        digit_count = at - first if mark < 0 else at - first - 1
        if digit_count == 0:
            continue
        power = 0
        style = NumberStyle.WHOLE.value
        if mark >= 0:
            decimals = at - mark - 1
            power = -decimals
            may_be_thousands = at == end and decimals == 3 and 1 <= mark - first <= 3 and text[first] != _ZERO
            style = _style_of_decimal(text[mark], may_be_thousands)

        if at + 1 < end and (text[at] == _SMALL_E or text[at] == _CAPITAL_E):
            if text[at] == _CAPITAL_E:
                style = NumberStyle.SPREADSHEET_EXPONENT.value
            at += 1
            exponent_sign = -1 if text[at] == _MINUS else 1
            if at + 1 < end and (text[at] == _MINUS or text[at] == _PLUS):
                at += 1
            exponent = 0
            while at < end and _ZERO <= text[at] <= _NINE:
                exponent = min(10 * exponent + text[at] - _ZERO, _LARGEST_EXPONENT)
                at += 1
            power += exponent_sign * exponent

        if at == end:
            scale = _POWERS_OF_TEN[min(abs(power), len(_POWERS_OF_TEN) - 1)]
            value = mantissa / scale if power < 0 else mantissa * scale
            values[row] = 0.0 - value if is_negative else value  # never -0.0, which would change a digest
            styles[row] = style


@kernel
def _style_of_decimal(mark: int, may_be_thousands: bool) -> Any:
    if mark == _COMMA:
        return NumberStyle.COMMA_OR_GROUP.value if may_be_thousands else NumberStyle.COMMA.value
    return NumberStyle.POINT_OR_GROUP.value if may_be_thousands else NumberStyle.POINT.value


@kernel
def copy(text: Array, starts: Array, ends: Array, rows: Array) -> None:
    """Each cell into a row of bytes, cut to whole characters where it does not fit."""
    for row in range(len(starts)):
        start = starts[row]
        end = min(ends[row], start + rows.shape[1])
        while start < end < ends[row] and text[end] & _UTF8_PREFIX_BITS == _UTF8_CONTINUATION:
            end -= 1
        for offset in range(end - start):
            rows[row, offset] = text[start + offset]


@kernel
def find(text: Array, starts: Array, ends: Array, byte: int, offsets: Array) -> None:
    """Where each cell first holds a byte, or else its end."""
    for row in range(len(starts)):
        at = starts[row]
        while at < ends[row] and text[at] != byte:
            at += 1
        offsets[row] = at


@kernel
def gc_fraction(text: Array, starts: Array, ends: Array, fractions: Array) -> None:
    """(G + C) / (A + C + G + T) of each cell. NaN unless over half of its letters are these."""
    for row in range(len(starts)):
        gc_count = at_count = 0
        for offset in range(starts[row], ends[row]):
            base = text[offset] | _LOWER_CASE_BIT
            gc_count += (base == _BASE_G) | (base == _BASE_C)
            at_count += (base == _BASE_A) | (base == _BASE_T)
        known = gc_count + at_count
        fractions[row] = gc_count / known if 2 * known > ends[row] - starts[row] else np.nan
