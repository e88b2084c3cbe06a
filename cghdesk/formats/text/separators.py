"""Finds a table's separator, and splits single lines into cells. The tokenizer splits whole tables by these rules."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from cghdesk.model.errors import InputError

_SEPARATORS = "\t;,| "  # a comma after the semicolon, for it may be a decimal comma
_RARE_IN_TEXT = "\t;"
_PADDING = ' \t\r"\u00a0'


def guess_separator(lines: list[str]) -> str:
    """The first separator that splits over half of the lines, or else the one that splits the most.

    Commas, bars and spaces also stand in ordinary text, so they count only for lines of the commonest width.
    """
    lines_split = {}
    for separator in _SEPARATORS:
        widths = Counter(len(_split(line, separator)) for line in lines)
        del widths[1]
        if separator in _RARE_IN_TEXT:
            lines_split[separator] = widths.total()
        else:
            lines_split[separator] = max(widths.values(), default=0)
        if lines_split[separator] > len(lines) / 2 and not (separator == ";" and _is_in_cells_of_csv(lines)):
            return separator
    return max(lines_split, key=lambda separator: lines_split[separator])


def _is_in_cells_of_csv(lines: list[str]) -> bool:
    """ISCN has semicolons. They are text if the titles have none, and commas give every line the titles' width."""
    widths = {len(_split(line, ",")) for line in lines}
    return ";" not in lines[0] and len(widths) == 1 and widths != {1}


def split_cells(line: str, separator: str) -> tuple[str, ...]:
    """The cells, without the spaces and quotes around them."""
    return tuple(cell.strip(_PADDING) for cell in _split(line, separator))


def split_quoted(line: str, separator: str) -> list[str]:
    """The cells by the rules of CSV. A line that breaks them is one cell."""
    rows = csv.reader([line.replace("\r", "").strip(" ")], delimiter=separator, skipinitialspace=True)
    try:
        return next(rows, [])
    except csv.Error:
        return [line]


def split_records(lines: Iterable[str], separator: str, lines_before: int) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each row's last line number and its cells, where a cell in quotes may run over several lines."""
    # Unless the reader is strict, an open quote swallows the rows below it. A strict one allows no space after a quote.
    spaces_after_quote = re.compile(f'" +(?={re.escape(separator)}|$)')
    tidy_lines = (spaces_after_quote.sub('"', line.replace("\r", "")) for line in lines)
    rows = csv.reader(tidy_lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            yield lines_before + rows.line_num, tuple(cell.replace("\n", " ").strip(_PADDING) for cell in row)
    except csv.Error as error:
        raise InputError(f"The quotes up to line {lines_before + rows.line_num} do not pair up.") from error


def _split(line: str, separator: str) -> list[str]:
    # Between tabs a quote means nothing: probe descriptions hold stray ones.
    return line.split("\t") if separator == "\t" else split_quoted(line, separator)
