"""A file as lines of text: unpacked, decoded, and with its first lines split into cells."""

import bz2
import codecs
import csv
import gzip
import hashlib
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer

from cghdesk.formats.readers import limits, workbook
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, silent

_PADDING = ' \t\r"\u00a0'
_BLOCK = 2**20
_HEAD_LINES = 300  # past any vendor's header, with enough rows left to judge the columns by
_HEAD_BYTES = 2**24  # GEO's notes can run to megabytes
_MOST_SLOW_LINES = 100_000
_JUDGED_LINES = 40
_SEPARATORS = "\t;,| "  # a comma after the semicolon, for it may be a decimal comma
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


class Line(NamedTuple):
    number: int
    text: str
    cells: tuple[str, ...]


def _split(line: str, separator: str) -> list[str]:
    # Between tabs a quote means nothing: probe descriptions hold stray ones.
    if separator == "\t":
        return line.split("\t")
    try:
        return next(csv.reader([line.replace("\r", "").strip(" ")], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]


def _separator(lines: list[str]) -> str:
    """The first separator that splits most lines alike."""
    for separator in _SEPARATORS:
        widths = Counter(len(_split(line, separator)) for line in lines)
        del widths[1]
        if 2 * (widths.total() if separator in "\t;" else max(widths.values(), default=0)) > len(lines):
            return separator
    return "\t"


class TextFile:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_file():
            raise InputError("It is not a file.")
        self.path, self.size = path, path.stat().st_size
        if self.size > limits.MOST_BYTES:
            raise limits.too_large(limits.MOST_BYTES)
        lines = self._first_lines()
        rows = [text for _, text in lines if not text.startswith(("#", "!", "^"))] or [text for _, text in lines]
        self.separator = _separator(rows[-_JUDGED_LINES:])
        self.head = list(self._with_cells(lines))
        if not self.head:
            raise InputError("It is empty.")

    def lines(self) -> Iterator[Line]:
        """Every line that is not empty. Slow: for short files."""
        return self._with_cells(self._texts())

    def _with_cells(self, texts: Iterable[tuple[int, str]]) -> Iterator[Line]:
        for number, text in texts:
            if any(cells := tuple(cell.strip(_PADDING) for cell in _split(text, self.separator))):
                yield Line(number, text, cells)

    def _texts(self) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(chain.from_iterable(map(io.BytesIO, self.blocks())), 1):
            if b"\0" in line:
                raise InputError("It is not a text file or a workbook. Use the scanner software's text export.")
            if number > _MOST_SLOW_LINES:
                return
            if line.strip(b" \t\r\n,;"):
                yield number, line.decode(errors="replace").rstrip("\r\n")

    def _first_lines(self) -> list[tuple[int, str]]:
        lines: list[tuple[int, str]] = []
        rows = size = 0
        for number, text in self._texts():
            lines.append((number, text))
            rows, size = rows + (not text.startswith("!")), size + len(text)
            if rows == _HEAD_LINES or size > _HEAD_BYTES:
                break
        return lines

    def _unpacked(self, progress: Progress) -> Iterator[bytes]:
        with self.path.open("rb") as raw:
            signature = raw.peek(4)[:4]
            stream: Any = raw
            source: Any = raw
            size, total = self.size, 0
            if signature in workbook.SIGNATURES:
                text = workbook.sheet_text(self.path)
                stream = source = io.BytesIO(text)
                size = len(text)
            elif signature.startswith(b"\x1f\x8b"):
                stream = gzip.GzipFile(fileobj=raw)
            elif signature.startswith(b"BZh"):
                stream = bz2.BZ2File(raw)
            while data := stream.read(_BLOCK):
                total += len(data)
                done = min(source.tell() / max(size, 1), 1)
                # What is unpacked so far foretells the whole, so a file far too large is not read to the limit.
                if total > limits.MOST_BYTES or total > 2 * limits.MOST_BYTES * done:
                    raise limits.too_large(limits.MOST_BYTES)
                progress(done, f"Reading {self.path.name}")
                yield data

    def blocks(self, progress: Progress = silent) -> Iterator[bytes]:
        """The text in UTF-8, some whole lines at a time. Only the last line can lack its line feed."""
        unpacked = self._unpacked(progress)
        first = next(unpacked, b"")
        # Whole lines of an even length, so that no character is cut in two.
        sample = first[: (max(first.rfind(b"\n", 0, 2**16), first.rfind(b"\r", 0, 2**16)) + 1) & ~1] or first
        match = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1e9).best()
        encoding = match.encoding if match else "utf_8"
        decoder = codecs.getincrementaldecoder("utf_8_sig" if encoding == "utf_8" else encoding)("replace")
        wide = encoding in ("utf_16", "utf_32")
        returns_only = sample.count(b"\r") > 3 * sample.count(b"\n")
        rest = b""
        for data in chain([first], unpacked):
            text = decoder.decode(data).encode() if wide or not data.isascii() else data
            text = rest + (text.replace(b"\r", b"\n") if returns_only else text)
            end = text.rfind(b"\n") + 1
            if max(text.find(b"\n"), len(text) - end) > limits.LONGEST_LINE:
                raise InputError(f"It has a line longer than the limit of {limits.LONGEST_LINE // 2**20} MB.")
            rest = text[end:]
            if end:
                yield text[:end]
        if rest := rest.rstrip(b"\x1a"):  # DOS's end-of-file mark
            yield rest

    def checksum(self, progress: Progress) -> str:
        digest = hashlib.sha256()
        with self.path.open("rb") as raw:
            while data := raw.read(4 * _BLOCK):
                digest.update(data)
                progress(min(raw.tell() / self.size, 1), f"Reading {self.path.name}")
        return digest.hexdigest()

    @cached_property
    def suffix(self) -> str:
        """`.txt` for `a.TXT.gz`."""
        return unpacked_name(self.path).suffix.lower()


def unpacked_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in (".gz", ".bz2") else path.name)
