"""Finds the header of a plain table among its first lines."""

from cghdesk.formats.tables.roles import (
    Role,
    coordinate_role,
    label_role,
)
from cghdesk.formats.text.file import Line, TextFile
from cghdesk.formats.text.numbers import is_missing, number_in
from cghdesk.formats.text.table import TextTable

_JUDGED_TITLES = 20  # of a line, so that a wide table is quick too


def find_table(file: TextFile) -> TextTable:
    """The table under the line that looks most like a header. Titles and notes may stand above it."""
    header = max(file.head, key=lambda line: (_header_score(line), _filled_count(line)))
    if _header_score(header):
        return TextTable(file, header)
    first = _first_full_line(file.head)
    if any(number_in(cell) is not None and not is_missing(cell) for cell in first.cells):
        return TextTable(file, None, first.number)
    return TextTable(file, first)


def _filled_count(line: Line) -> int:
    return sum(map(bool, line.cells))


def _header_score(line: Line) -> int:
    """Two points for each kind of coordinate that the line names, and one for a probe name."""
    if _filled_count(line) < 2:
        return 0
    words = [cell for cell in line.cells if cell and not cell[0].isdigit() and cell[0] != "-"][:_JUDGED_TITLES]
    score = 2 * len({coordinate_role(word) for word in words} - {None})
    if any(label_role(word) is Role.NAME for word in words):
        score += 1
    return score


def _first_full_line(lines: list[Line]) -> Line:
    """The first that is about as wide as most. R's header is one cell short, for it has no title over row names."""
    median_width = sorted(len(line.cells) for line in lines)[len(lines) // 2]
    full_lines = (line for line in lines if len(line.cells) >= median_width - 1 and any(line.cells[1:]))
    return next(full_lines, lines[0])
