"""Some whole lines of a table as numpy arrays: the tokenizer's interface."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cghdesk.formats.text import limits, tokenizer
from cghdesk.formats.text.numbers import NumberStyle, Texts
from cghdesk.model.probes import Floats, Integers, Mask


class Bounds(NamedTuple):
    """For one cell of each row, the offsets of its first byte and of the byte after it."""

    starts: Integers
    ends: Integers


class ParsedCells(NamedTuple):
    values: Floats
    styles: Integers
    others: Texts  # the cells of NumberStyle.OTHER, which the tokenizer could not parse


class TextBlock:
    """Lines split into cells. Each attribute has one entry for each line."""

    def __init__(
        self,
        data: bytes,
        separator: str,
        columns: list[int],
        lines_before: int = 0,
        check_line_count: Callable[[int], None] | None = None,
    ) -> None:
        """`check_line_count` gets the number of the last line, before any memory is taken for the cells."""
        self._text = np.frombuffer(data if data.endswith(b"\n") else data + b"\n", np.uint8)
        line_feeds = np.concatenate([[-1], np.flatnonzero(self._text == ord("\n"))])
        count = len(line_feeds) - 1
        if check_line_count:
            check_line_count(lines_before + count)
        self.lines = np.arange(lines_before + 1, lines_before + count + 1, dtype=np.int32)
        self.first_bytes = self._text[line_feeds[:-1] + 1]
        self.widths = np.empty(count, np.int32)  # counts of cells
        self.filled_widths = np.empty(count, np.int32)  # the same without the empty cells at the line's end
        longest_line = int(np.diff(line_feeds).max())
        bounds = np.empty((len(columns), 2, count), np.int64)
        tokenizer.split(
            text=self._text,
            line_feeds=line_feeds,
            separator=ord(separator),
            columns=np.array(columns, np.int64),
            edges=np.empty(longest_line + 2, np.int64),
            bounds=bounds,
            widths=self.widths,
            filled_widths=self.filled_widths,
        )
        self.bounds = {column: Bounds(*bounds[slot]) for slot, column in enumerate(columns)}

    def begins_with(self, prefix: bytes) -> Mask:
        """The lines whose first cell does, in any letter case."""
        starts, ends = self.bounds[0]
        beginnings = self.texts(Bounds(starts, np.minimum(starts + len(prefix), ends)))
        return np.strings.upper(beginnings) == prefix.upper()

    def keep(self, rows: Mask) -> None:
        if rows.all():
            return
        self.lines = self.lines[rows]
        self.first_bytes = self.first_bytes[rows]
        self.widths = self.widths[rows]
        self.filled_widths = self.filled_widths[rows]
        self.bounds = {column: Bounds(starts[rows], ends[rows]) for column, (starts, ends) in self.bounds.items()}

    def texts(self, bounds: Bounds) -> Texts:
        starts, ends = bounds
        length = min(int((ends - starts).max(initial=1)), limits.LONGEST_TEXT)
        rows = np.zeros((len(starts), length), np.uint8)
        tokenizer.copy(self._text, starts, ends, rows)
        return rows.view(f"S{length}").ravel()

    def numbers(self, bounds: Bounds) -> ParsedCells:
        starts, ends = bounds
        values = np.empty(len(starts))
        styles = np.empty(len(starts), np.uint8)
        tokenizer.parse(self._text, starts, ends, values, styles)
        other_rows = np.flatnonzero(styles == int(NumberStyle.OTHER))
        if not len(other_rows):
            return ParsedCells(values, styles, np.zeros(0, "S1"))
        return ParsedCells(values, styles, self.texts(Bounds(starts[other_rows], ends[other_rows])))

    def locus(self, bounds: Bounds) -> tuple[Bounds, Bounds, Bounds]:
        """The three parts of `chr1:100-200`. A cell without a colon has none."""
        starts, ends = bounds
        colons = self._find(":", bounds)
        dashes = self._find("-", Bounds(colons, ends))
        chromosome = Bounds(starts, np.where(colons < ends, colons, starts))
        start = Bounds(np.minimum(colons + 1, dashes), dashes)
        end = Bounds(np.minimum(dashes + 1, ends), ends)
        return chromosome, start, end

    def gc_fractions(self, bounds: Bounds) -> Floats:
        fractions = np.empty(len(bounds.starts), np.float32)
        tokenizer.gc_fraction(self._text, bounds.starts, bounds.ends, fractions)
        return fractions

    def _find(self, character: str, bounds: Bounds) -> Integers:
        offsets = np.empty_like(bounds.starts)
        tokenizer.find(self._text, bounds.starts, bounds.ends, ord(character), offsets)
        return offsets


def warm() -> None:
    """Compiles the tokenizer ahead of its first use."""
    block = TextBlock(b"chr1:1-2", "\t", [0])
    chromosome, start, _ = block.locus(block.bounds[0])
    block.texts(chromosome)
    block.numbers(start)
    block.gc_fractions(block.bounds[0])
