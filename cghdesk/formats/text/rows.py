"""Goes through a table block by block, tells its rows from comments, and collects the wanted columns."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from cghdesk.formats.text import limits
from cghdesk.formats.text.block import ParsedCells, TextBlock
from cghdesk.formats.text.cells import Cells, Column, ColumnKey, LocusPart
from cghdesk.formats.text.file import COMMENT_MARKS
from cghdesk.formats.text.numbers import NumberColumn, Texts
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Integers, Mask
from cghdesk.model.qc import QcStatus

_IS_COMMENT_MARK = np.isin(np.arange(256), [ord(mark) for mark in COMMENT_MARKS])  # by byte

_LEAST_COMPARED_ROWS = 1000  # among fewer, the last number may be the shortest by chance


@dataclass(kw_only=True)
class RowCollector:
    separator: str
    titles: list[str]
    lines_above: int  # with the header
    numbers: list[int]
    texts: list[int]
    locus: Column
    sequence: Column
    allow_short_rows: bool
    trailer: bytes
    is_stacked: bool = False  # its rows are the probes times the samples

    def __post_init__(self) -> None:
        self._columns_read = frozenset(
            column for column in (*self.numbers, *self.texts, self.locus, self.sequence) if column is not None
        )
        self._columns = sorted({0, *self._columns_read})  # the first column shows comments and the trailer
        most_by_values = self.lines_above + limits.MOST_VALUES // max(len(self._columns_read), 1)
        self.most_lines = most_by_values if self.is_stacked else min(limits.MOST_LINES, most_by_values)
        self._width = len(self.titles)
        self.line_count = 0
        self._row_count = 0
        self._comment_lines = 0
        self._cut_lines = 0
        self._has_trailer = False
        self._flags: tuple[Flag, ...] = ()
        # One array for each block.
        self._lines: list[Integers] = []
        self._widths: list[Integers] = []
        self._gc_fractions: list[Floats] = []
        self._number_parts: dict[int | LocusPart, list[ParsedCells]] = defaultdict(list)
        self._text_parts: dict[int | LocusPart, list[Texts]] = defaultdict(list)

    def check_line_count(self, count: int) -> None:
        """Raises if a file of so many lines is past a limit."""
        if count > self.most_lines:
            raise limits.too_many_lines() if self.most_lines == limits.MOST_LINES else limits.too_many_values()

    def add(self, data: bytes) -> None:
        """Takes the file's next lines."""
        block = TextBlock(data, self.separator, self._columns, self.line_count, self.check_line_count)
        self.line_count += len(block.lines)
        is_row = (block.lines > self.lines_above) & (block.filled_widths > 0)
        if self.trailer:
            is_trailer = block.begins_with(self.trailer)
            self._has_trailer |= bool(is_trailer.any())
            is_row &= ~is_trailer
        is_comment = is_row & self._comments(block)
        self._comment_lines += int(is_comment.sum())
        is_row &= ~is_comment
        if not data.endswith(b"\n") and is_row[-1] and self._is_cut(block, is_row):
            is_row[-1] = False
            self._cut_lines = 1
            message = f"The file ends in the middle of line {self.line_count:,}. Copy it again."
            self._flags = (Flag(FlagKind.INCOMPLETE_FILE, message, QcStatus.REVIEW),)
        block.keep(is_row)
        self._row_count += len(block.lines)
        if self._row_count > limits.MOST_PROBES and not self.is_stacked:
            raise limits.too_many_probes()
        self._refuse_widths(block.lines, block.filled_widths, wrong=block.filled_widths > self._width)
        self._collect_columns(block)

    def finish(self) -> Cells:
        if not self._row_count:
            raise InputError("It has a header but no probes.")
        lines = np.concatenate(self._lines)
        widths = np.concatenate(self._widths)
        short = widths < self._width
        # Between spaces, a short row may lack any of its cells.
        if not self.allow_short_rows or self.separator == " ":
            self._refuse_widths(lines, widths, wrong=short)
        # Each column's parts are let go as it is joined, so that the table is never in memory twice.
        number_columns: dict[ColumnKey, NumberColumn] = {
            column: self._join_numbers(column, lines) for column in list(self._number_parts)
        }
        text_columns: dict[ColumnKey, Texts] = {
            column: np.concatenate(self._text_parts.pop(column)) for column in list(self._text_parts)
        }
        return Cells(
            lines=lines,
            short=short,
            flags=self._flags,
            number_columns=number_columns,
            text_columns=text_columns,
            probe_gc=np.concatenate(self._gc_fractions) if self._gc_fractions else None,
            columns_read=self._columns_read,
            has_trailer=self._has_trailer,
            comment_lines=self._comment_lines,
            cut_lines=self._cut_lines,
        )

    def _is_cut(self, block: TextBlock, is_row: Mask) -> bool:
        """Whether a last line without its line end lacks cells, or ends in a number shorter than all of its column."""
        if block.widths[-1] < self._width:
            return True
        if self._width - 1 not in self.numbers or is_row.sum() < _LEAST_COMPARED_ROWS:
            return False
        starts, ends = block.bounds[self._width - 1]
        lengths = (ends - starts)[is_row]
        return bool(0 < lengths[-1] < lengths[:-1].min())

    def _comments(self, block: TextBlock) -> Mask:
        """Lines that begin with a comment mark and do not have a row's shape: a probe may be called `#1`."""
        is_misshapen = (block.widths < self._width) | (block.filled_widths > self._width) | (block.filled_widths == 1)
        is_comment = _IS_COMMENT_MARK[block.first_bytes] & is_misshapen
        if is_comment.any():
            is_comment &= ~block.begins_with(b"#N/A")
        return is_comment

    def _collect_columns(self, block: TextBlock) -> None:
        self._lines.append(block.lines)
        self._widths.append(block.widths)
        for column in self.numbers:
            self._number_parts[column].append(block.numbers(block.bounds[column]))
        for column in self.texts:
            self._text_parts[column].append(block.texts(block.bounds[column]))
        if self.locus is not None:
            chromosome, start, end = block.locus(block.bounds[self.locus])
            self._text_parts[LocusPart.CHROMOSOME].append(block.texts(chromosome))
            self._number_parts[LocusPart.START].append(block.numbers(start))
            self._number_parts[LocusPart.END].append(block.numbers(end))
        if self.sequence is not None:
            self._gc_fractions.append(block.gc_fractions(block.bounds[self.sequence]))

    def _join_numbers(self, column: int | LocusPart, lines: Integers) -> NumberColumn:
        parts = self._number_parts.pop(column)
        return NumberColumn(
            title=column.value if isinstance(column, LocusPart) else self.titles[column],
            values=np.concatenate([part.values for part in parts]),
            styles=np.concatenate([part.styles for part in parts]),
            others=np.concatenate([part.others for part in parts]),
            lines=lines,
        )

    def _refuse_widths(self, lines: Integers, widths: Integers, wrong: Mask) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            hint = "Is a decimal comma not in quotes?" if self.separator == "," else "The file is damaged there."
            raise InputError(
                f"Line {lines[row]} does not have the header's {self._width} cells, but {widths[row]}. {hint}"
            )
