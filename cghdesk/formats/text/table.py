"""The table under one of a file's first lines, and the columns that a reader asks of it."""

import re
from collections import Counter
from collections.abc import Iterable

from cghdesk.formats.text import limits
from cghdesk.formats.text.cells import Cells, Column
from cghdesk.formats.text.file import Line, TextFile
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def title_key(title: str) -> str:
    """A title without its case, spaces and punctuation, which R and spreadsheets change."""
    return _NOT_ALPHANUMERIC.sub("", title.lower())


class TextTable:
    """`titles` are the columns' as written, `keys` the same for comparing, and `rows` the first rows' cells."""

    def __init__(self, file: TextFile, header: Line | None, first_line: int = 0) -> None:
        """Without a header, the rows begin at `first_line`."""
        if header:
            limits.check_columns(header.cells)  # one that looks like a comment has not been checked
        self.file = file
        self._header_line = header.number if header else first_line - 1
        below = [line.cells for line in file.head if line.number > self._header_line]
        self.rows = [cells for cells in below if len(cells) > 1 and not cells[0].startswith(("# ", "!"))]
        self.rename(self._titles_from(header) if header else [""] * self._usual_width())

    @classmethod
    def with_titles(cls, file: TextFile, *titles: str) -> "TextTable | None":
        """The table under the first line that holds all of these titles."""
        wanted = set(map(title_key, titles))
        first_letters = title_key(titles[0])[:2]
        # Every reader tries this on every file, so lines and cells that cannot match get no keys.
        for line in file.head:
            if first_letters in line.text.lower():
                words = (cell for cell in line.cells if cell[:1] > "9")  # digits, signs and marks sort lower
                if wanted <= set(map(title_key, words)):
                    return cls(file, line)
        return None

    def rename(self, titles: Iterable[str]) -> None:
        self.titles = tuple(titles)
        self.keys = tuple(map(title_key, self.titles))

    def title(self, column: int) -> str:
        """What a message calls the column."""
        return self.titles[column] or f"column {column + 1}"

    def first_cells(self, column: Column) -> list[str]:
        if column is None:
            return []
        return [cells[column] if column < len(cells) else "" for cells in self.rows]

    def lines_above(self) -> list[Line]:
        """The lines above the header."""
        return [line for line in self.file.head if line.number < self._header_line]

    def find(self, *titles: str) -> Column:
        """The column with the first of these titles that the table has."""
        for wanted in map(title_key, titles):
            if wanted in self.keys:
                column = self.keys.index(wanted)
                if self.keys.count(wanted) > 1:
                    raise InputError(f"It has two columns named '{self.titles[column]}'.")
                return column
        return None

    def require(self, *titles: str) -> int:
        """As `find`, for a column that must be there."""
        column = self.find(*titles)
        if column is None:
            raise InputError(f"It lacks the column '{titles[0]}'.")
        return column

    def read(
        self,
        progress: Progress,
        numbers: Iterable[Column] = (),
        texts: Iterable[Column] = (),
        locus: Column = None,
        sequence: Column = None,
        allow_short_rows: bool = False,
        trailer: bytes = b"",
        is_stacked: bool = False,
    ) -> Cells:
        """Every row of the columns of `numbers` and `texts`, of a `locus` such as `chr1:100-200`, and the GC
        fraction of the bases in `sequence`.

        A last row that is cut short is left out. Other short rows are an error, unless `allow_short_rows` allows them.
        A line that begins with `trailer` is no row. A table that `is_stacked` lists its samples one under another,
        so only the limit on values holds for its rows.
        """
        # Here, so that the window opens without numba.
        from cghdesk.formats.text.counting import collect_within_limits
        from cghdesk.formats.text.rows import RowCollector

        collector = RowCollector(
            separator=self.file.separator,
            titles=[self.title(column) for column in range(len(self.titles))],
            lines_above=self._header_line,
            numbers=_existing_columns(numbers),
            texts=_existing_columns(texts),
            locus=locus,
            sequence=sequence,
            allow_short_rows=allow_short_rows,
            trailer=trailer,
            is_stacked=is_stacked,
        )
        collect_within_limits(self.file, collector, progress)
        return collector.finish()

    def _usual_width(self) -> int:
        widths = Counter(map(len, self.rows))
        return max(widths, key=lambda width: widths[width], default=0)

    def _titles_from(self, header: Line) -> list[str]:
        titles = list(header.cells)
        if self._has_untitled_row_names(header):
            titles.insert(0, "")
        # A spreadsheet pads every line to the longest.
        while titles and not titles[-1] and not any(self.first_cells(len(titles) - 1)):
            titles.pop()
        return titles

    def _has_untitled_row_names(self, header: Line) -> bool:
        """R writes row names without a title above them. Between commas, one cell more is rather a decimal comma."""
        return (
            self.file.separator != ","
            and self._usual_width() == len(header.cells) + 1
            and all(cells[0] for cells in self.rows)
            and any(cells[-1] for cells in self.rows)
        )


def _existing_columns(columns: Iterable[Column]) -> list[int]:
    return sorted({column for column in columns if column is not None})
