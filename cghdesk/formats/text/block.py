"""Some whole lines of a table, as the scanner sees them."""

import numpy as np

from cghdesk.formats.text import limits
from cghdesk.formats.text import tokenizer as scanner
from cghdesk.formats.text.numbers import Style, Texts
from cghdesk.model.probes import Floats, Integers, Mask

Bounds = tuple[Integers, Integers]


class Block:
    def __init__(self, data: bytes, lines_before: int) -> None:
        self._text = np.frombuffer(data if data.endswith(b"\n") else data + b"\n", np.uint8)
        self._feeds = np.concatenate([[-1], np.flatnonzero(self._text == ord("\n"))])
        self.lines = np.arange(lines_before + 1, lines_before + len(self._feeds), dtype=np.int32)
        self.first_bytes = self._text[self._feeds[:-1] + 1]

    def begin_with(self, prefix: bytes) -> Mask:
        """The lines whose first cell does, in any letter case."""
        starts, ends = self.bounds[0]
        return np.strings.upper(self.texts((starts, np.minimum(starts + len(prefix), ends)))) == prefix.upper()

    def split(self, separator: str, columns: list[int]) -> None:
        marks = np.empty(int(np.diff(self._feeds).max()) + 2, np.int64)
        bounds = np.empty((len(columns), 2, len(self.lines)), np.int64)
        sizes = np.empty((2, len(self.lines)), np.int32)
        scanner.split(self._text, self._feeds, ord(separator), np.array(columns, np.int64), marks, bounds, sizes)
        self.cells, self.filled = sizes
        self.bounds: dict[int, Bounds] = {column: (b[0], b[1]) for column, b in zip(columns, bounds, strict=True)}

    def keep(self, rows: Mask) -> None:
        if not rows.all():
            self.lines, self.cells, self.filled = self.lines[rows], self.cells[rows], self.filled[rows]
            self.bounds = {column: (starts[rows], ends[rows]) for column, (starts, ends) in self.bounds.items()}

    def texts(self, bounds: Bounds) -> Texts:
        starts, ends = bounds
        width = min(int((ends - starts).max(initial=1)), limits.LONGEST_TEXT)
        rows = np.zeros((len(starts), width), np.uint8)
        scanner.copy(self._text, starts, ends, rows)
        return rows.view(f"S{width}").ravel()

    def numbers(self, bounds: Bounds) -> tuple[Floats, Integers, Texts]:
        """The values, their styles, and the cells that the scanner could not parse."""
        starts, ends = bounds
        values, styles = np.empty(len(starts)), np.empty(len(starts), np.uint8)
        scanner.parse(self._text, starts, ends, values, styles)
        others = np.flatnonzero(styles == int(Style.OTHER))
        return values, styles, self.texts((starts[others], ends[others])) if len(others) else np.zeros(0, "S1")

    def locus(self, bounds: Bounds) -> tuple[Bounds, Bounds, Bounds]:
        """The three parts of `chr1:100-200`. A cell without a colon has none."""
        starts, ends = bounds
        colon, dash = np.empty_like(starts), np.empty_like(starts)
        scanner.find(self._text, starts, ends, ord(":"), colon)
        scanner.find(self._text, colon, ends, ord("-"), dash)
        chromosome = starts, np.where(colon < ends, colon, starts)
        return chromosome, (np.minimum(colon + 1, dash), dash), (np.minimum(dash + 1, ends), ends)

    def gc_fractions(self, bounds: Bounds) -> Floats:
        fractions = np.empty(len(bounds[0]), np.float32)
        scanner.gc_fraction(self._text, *bounds, fractions)
        return fractions


def warm() -> None:
    """Compiles the scanner ahead of its first use."""
    block = Block(b"chr1:1-2", 0)
    block.split("\t", [0])
    block.texts(block.bounds[0])
    block.numbers(block.locus(block.bounds[0])[1])
    block.gc_fractions(block.bounds[0])
