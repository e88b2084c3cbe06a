"""The table under one of a file's first lines, and the columns that a reader asks of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.text import limits
from cghdesk.formats.text.file import Line, TextFile
from cghdesk.formats.text.numbers import NumberColumn, Texts
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Integers, Mask
from cghdesk.model.progress import Progress
from cghdesk.model.qc import QcStatus

Column = int | None
"""A column's index. None stands for one that the file lacks, and is passed over."""

_IS_COMMENT_MARK = np.isin(np.arange(256), list(b"#!^"))
_NOT_LETTERS = re.compile(r"[\W_]+")


def key(title: str) -> str:
    """A title without its case, spaces and punctuation, which R and spreadsheets change."""
    return _NOT_LETTERS.sub("", title.lower())


@dataclass(frozen=True)
class Cells:
    lines: Integers  # each row's line in the file
    short: Mask  # rows with fewer cells than the header
    flags: tuple[Flag, ...]
    number_columns: dict[Any, NumberColumn]
    texts: dict[Any, Texts]
    probe_gc: Floats | None
    has_trailer: bool = False

    def __len__(self) -> int:
        return len(self.lines)

    def numbers(self, column: object, needed: Mask | None = None) -> Floats:
        marks = {mark for other in self.number_columns.values() for mark in other.implied_marks}
        return self.number_columns[column].resolved(marks, needed)

    def optional(self, column: Column, needed: Mask | None = None) -> Floats | None:
        return None if column is None else self.numbers(column, needed)

    def text(self, column: Column) -> Texts:
        return np.zeros(len(self), "S1") if column is None else self.texts[column]

    def locus(self) -> tuple[Texts, Floats, Floats]:
        """The parts of `chr1:100-200`, as written. A cell of another form gives no numbers."""
        start, end = (self.numbers(part, np.zeros(len(self), bool)) for part in ("start", "end"))
        return self.texts["chromosome"], start, np.where(self.number_columns["end"].styles == 0, start, end)


class Table:
    def __init__(self, file: TextFile, header: Line | None, first_line: int = 0) -> None:
        """Without a header, the rows begin at `first_line`."""
        self.file = file
        self._skipped = header.number if header else first_line - 1
        below = [line.cells for line in file.head if line.number > self._skipped]
        self.rows = [cells for cells in below if len(cells) > 1 and not cells[0].startswith(("# ", "!"))]
        width = Counter(map(len, self.rows)).most_common(1)[0][0] if self.rows else 0
        titles = header.cells if header else ("",) * width
        # R writes row names without a title above them. Between commas, one cell more is rather a decimal comma.
        named = file.separator != "," and all(cells[0] for cells in self.rows) and any(c[-1] for c in self.rows)
        if width == len(titles) + 1 and named:
            titles = ("", *titles)
        while header and titles and not titles[-1] and not any(self._cells_of(len(titles) - 1)):
            titles = titles[:-1]
        self.rename(titles)

    def rename(self, titles: Iterable[str]) -> None:
        self.titles = tuple(titles)
        self.keys = tuple(map(key, self.titles))

    @classmethod
    def headed(cls, file: TextFile, *titles: str) -> "Table | None":
        """The table under the first line that holds all of these titles."""
        wanted = set(map(key, titles))
        hint = key(titles[0])[:2]
        for line in file.head:
            if hint in line.text.lower() and wanted <= {key(cell) for cell in line.cells if cell[:1] > "9"}:
                return cls(file, line)
        return None

    def _cells_of(self, column: int) -> Iterator[str]:
        return (cells[column] if column < len(cells) else "" for cells in self.rows)

    def first_cells(self, column: Column) -> list[str]:
        return [] if column is None else list(self._cells_of(column))

    def above(self) -> list[Line]:
        return [line for line in self.file.head if line.number < self._skipped]

    def find(self, *titles: str) -> Column:
        """The column with the first of these titles that the table has."""
        found = next((wanted for wanted in map(key, titles) if wanted in self.keys), None)
        if found is not None and self.keys.count(found) > 1:
            raise InputError(f"It has two columns named '{self.titles[self.keys.index(found)]}'.")
        return None if found is None else self.keys.index(found)

    def need(self, *titles: str) -> int:
        if (column := self.find(*titles)) is None:
            raise InputError(f"It lacks the column '{titles[0]}'.")
        return column

    def read(
        self,
        progress: Progress,
        numbers: Iterable[Column] = (),
        texts: Iterable[Column] = (),
        locus: Column = None,
        sequence: Column = None,
        short_rows: bool = False,
        trailer: bytes = b"",
    ) -> Cells:
        """Every row. A last row that is cut short is left out; other short rows are an error unless allowed.

        A line that begins with `trailer` is no row.
        """
        from cghdesk.formats.text.block import Block  # here, so that the window opens without numba

        number_columns, text_columns = _present(numbers), _present(texts)
        columns = _present([0, *number_columns, *text_columns, locus, sequence])
        parts: dict[tuple[str, object], list[Any]] = defaultdict(list)
        lines, rows, has_trailer = 0, 0, False
        cut: tuple[Flag, ...] = ()
        for data in self.file.blocks(progress):
            block = Block(data, lines)
            lines += len(block.lines)
            if lines > limits.MOST_LINES or lines * len(columns) > limits.MOST_VALUES:
                raise _too_many()
            block.split(self.file.separator, columns)
            short = block.cells < len(self.titles)
            comment = _IS_COMMENT_MARK[block.first_bytes] & (
                short | (block.filled == 1) | (block.filled > len(self.titles))
            )
            if comment.any():
                comment &= ~block.begin_with(b"#N/A")
            if trailer and (ending := block.begin_with(trailer)).any():
                comment, has_trailer = comment | ending, True
            kept = (block.lines > self._skipped) & (block.filled > 0) & ~comment
            if not data.endswith(b"\n") and kept[-1] and short[-1]:
                kept[-1] = False
                cut = (
                    Flag(
                        FlagKind.INCOMPLETE_FILE,
                        f"The file ends in the middle of line {lines:,}. Copy it again.",
                        QcStatus.REVIEW,
                    ),
                )
            block.keep(kept)
            if (rows := rows + len(block.lines)) > limits.MOST_PROBES:
                raise _too_many()
            self._check_widths(block.lines, block.filled, block.filled > len(self.titles))
            parts["lines", None].append(block.lines)
            parts["cells", None].append(block.cells)
            for column in number_columns:
                parts["numbers", column].append(block.numbers(block.bounds[column]))
            for column in text_columns:
                parts["texts", column].append(block.texts(block.bounds[column]))
            if locus is not None:
                chromosome, start, end = block.locus(block.bounds[locus])
                parts["texts", "chromosome"].append(block.texts(chromosome))
                parts["numbers", "start"].append(block.numbers(start))
                parts["numbers", "end"].append(block.numbers(end))
            if sequence is not None:
                parts["gc", None].append(block.gc_fractions(block.bounds[sequence]))
        if not rows:
            raise InputError("It has a header but no probes.")
        return replace(self._joined(parts, cut, short_rows), has_trailer=has_trailer)

    def _joined(self, parts: dict[tuple[str, object], list[Any]], cut: Sequence[Flag], short_rows: bool) -> Cells:
        lines, widths = np.concatenate(parts["lines", None]), np.concatenate(parts["cells", None])
        short = widths < len(self.titles)
        # Between spaces, a short row may lack any of its cells.
        if not short_rows or self.file.separator == " ":
            self._check_widths(lines, widths, short)
        numbers, texts = {}, {}
        for kind, column in list(parts):
            if kind == "numbers":
                title = self.title(column) if isinstance(column, int) else str(column)
                values, styles, others = map(np.concatenate, zip(*parts.pop((kind, column)), strict=True))
                numbers[column] = NumberColumn(title, values, styles, others, lines)
            elif kind == "texts":
                texts[column] = np.concatenate(parts.pop((kind, column)))
        gc = np.concatenate(parts["gc", None]) if parts["gc", None] else None
        return Cells(lines, short, tuple(cut), numbers, texts, gc)

    def title(self, column: int) -> str:
        return self.titles[column] or f"column {column + 1}"

    def _check_widths(self, lines: Integers, widths: NDArray[Any], wrong: Mask) -> None:
        if wrong.any():
            row = int(wrong.argmax())
            hint = "Is a decimal comma not in quotes?" if self.file.separator == "," else "The file is damaged there."
            raise InputError(
                f"Line {lines[row]} does not have the header's {len(self.titles)} cells, but {widths[row]}. {hint}"
            )


def _present(columns: Iterable[Column]) -> list[int]:
    return sorted({column for column in columns if column is not None})


def _too_many() -> InputError:
    return InputError(f"It is past the limit of {limits.MOST_PROBES:,} probes or {limits.MOST_VALUES:,} values a file.")
