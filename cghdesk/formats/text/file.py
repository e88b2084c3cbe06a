"""An array file, table or sample sheet, with its first lines split into cells, by which readers recognise it."""

import io
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from cghdesk.formats.text import limits
from cghdesk.formats.text.decoding import form_of, read_blocks
from cghdesk.formats.text.failures import file_access
from cghdesk.formats.text.separators import guess_separator, split_cells, split_records
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, silent

COMMENT_MARKS = ("#", "!", "^")  # the last two are GEO's

PACKED_SUFFIXES = (".gz", ".bgz", ".bz2")
_NOTE_MARKS = (b"!", b"#")  # GEO, Affymetrix and VCF may have any number of notes above the table
_HEAD_ROWS = 300  # past any vendor's header, with enough rows left to judge the columns by
_MOST_HEAD_BYTES = 2**24  # GEO's notes can run to megabytes
_MOST_HEAD_LINES = 100_000
_SEPARATOR_ROWS = 40  # the last of the head, which lie below any header


class Line(NamedTuple):
    number: int
    text: str
    cells: tuple[str, ...]


class TextFile:
    """`head` holds the first lines that are not empty, and `encoding` is Python's name of the codec."""

    def __init__(self, path: Path) -> None:
        with file_access():
            if path.exists() and not path.is_file():
                raise InputError("It is not a file.")
            self.size = path.stat().st_size
        if self.size > limits.MOST_BYTES:
            raise limits.too_large(limits.MOST_BYTES)
        self.path = path
        self._form = form_of(path, limits.ARRAY_TEXT)
        self.encoding = self._form.encoding
        self._split_head()

    def _split_head(self) -> None:
        texts = self._read_head()
        rows = [text for text in texts.values() if not text.startswith(COMMENT_MARKS)] or list(texts.values())
        self.separator = guess_separator(rows[-_SEPARATOR_ROWS:])
        for text in texts.values():
            _check_columns(text, self.separator)
        lines = (Line(number, text, split_cells(text, self.separator)) for number, text in texts.items())
        self.head = [line for line in lines if any(line.cells)]
        if not self.head:
            raise InputError("It is empty.")

    @property
    def is_unicode(self) -> bool:
        """False where a code page had to be guessed, so that accented letters may be wrong."""
        return self.encoding.startswith("utf")  # ASCII is read as UTF-8

    @property
    def code_page(self) -> str:
        """The one that was guessed; empty for Unicode."""
        return "" if self.is_unicode else self.encoding

    @cached_property
    def suffix(self) -> str:
        """`.txt` for `a.TXT.gz`."""
        return unpacked_name(self.path).suffix.lower()

    def blocks(self, progress: Progress = silent) -> Iterator[bytes]:
        """The text in UTF-8, some whole lines at a time. Only the last line can lack its line feed."""
        return read_blocks(self.path, limits.ARRAY_TEXT, progress, self._form)

    def records(self, after: int) -> Iterator[Line]:
        """The rows below a line, where a cell in quotes may run over several lines. Slow: for short files."""
        texts = (line.decode() for line in islice(self.lines(), after, None))
        for number, cells in split_records(texts, self.separator, lines_before=after):
            yield Line(number, "", cells)

    def lines(self, progress: Progress = silent) -> Iterator[bytes]:
        """Every line, with its line end."""
        return chain.from_iterable(map(io.BytesIO, self.blocks(progress)))

    def _read_head(self) -> dict[int, str]:
        """The first lines that hold more than separators, by their numbers."""
        texts = {}
        rows = 0
        bytes_read = 0
        for number, line in enumerate(islice(self.lines(), _MOST_HEAD_LINES), 1):
            if line.strip(b" \t\r\n,;"):
                texts[number] = line.decode().rstrip("\r\n")
                _check_columns(texts[number], "\t")  # so many tabs need no more lines to be taken for the separator
                if not line.lstrip(b'"').startswith(_NOTE_MARKS):
                    rows += 1
            bytes_read += len(line)
            if rows == _HEAD_ROWS or bytes_read > _MOST_HEAD_BYTES:
                break
        return texts


class TextPart(TextFile):
    """Some lines of a file that have been read already, as if they were a file of their own."""

    def __init__(self, file: TextFile, blocks: list[bytes]) -> None:
        self.path = file.path
        self.size = file.size
        self.encoding = file.encoding
        self._blocks = blocks
        self._split_head()

    def blocks(self, progress: Progress = silent) -> Iterator[bytes]:
        return iter(self._blocks)


def _check_columns(line: str, separator: str) -> None:
    """Notes are no part of the table. GEO's may list every sample or probe of a series on one line."""
    if line.count(separator) >= limits.MOST_COLUMNS and not line.lstrip('"').startswith(COMMENT_MARKS):
        limits.check_columns(split_cells(line, separator))


def unpacked_name(path: Path) -> Path:
    """`a.txt` for `a.txt.gz`."""
    return Path(path.stem if path.suffix.lower() in PACKED_SUFFIXES else path.name)
