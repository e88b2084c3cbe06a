"""A file as lines of text: unpacked, decoded, and with its first lines split into cells."""

import bz2
import codecs
import csv
import gzip
import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer

from cghdesk.formats.text import limits, workbook
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress, silent

_PADDING = ' \t\r"\u00a0'
_BLOCK = 2**20
_HEAD_LINES = 300  # past any vendor's header, with enough rows left to judge the columns by
_HEAD_BYTES = 2**24  # GEO's notes can run to megabytes
_MOST_HEAD_LINES = 100_000
_JUDGED_LINES = 40
_SEPARATORS = "\t;,| "  # a comma after the semicolon, for it may be a decimal comma
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # the first that fits is taken
_NO_PROSE = 1e9  # a table of numbers is a mess by any measure of language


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
    """The first separator that splits most lines alike, or else the one that splits the most."""
    counts = {}
    for separator in _SEPARATORS:
        widths = Counter(len(_split(line, separator)) for line in lines)
        del widths[1]
        counts[separator] = widths.total() if separator in "\t;" else max(widths.values(), default=0)
        if 2 * counts[separator] > len(lines):
            return separator
    return max(counts, key=counts.__getitem__)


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
        split = (Line(n, text, tuple(c.strip(_PADDING) for c in _split(text, self.separator))) for n, text in lines)
        self.head = [line for line in split if any(line.cells)]
        if not self.head:
            raise InputError("It is empty.")

    def records(self, after: int) -> Iterator[Line]:
        """The rows below a line, where a cell in quotes may run over several lines. Slow: for short files."""
        texts = (line.decode(errors="replace") for line in islice(self._lines(), after, None))
        # Unless the reader is strict, an open quote swallows the rows below it.
        lines = (re.sub(f'" +(?={re.escape(self.separator)}|$)', '"', text.replace("\r", "")) for text in texts)
        rows = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            for row in rows:
                yield Line(after + rows.line_num, "", tuple(" ".join(cell.split("\n")).strip(_PADDING) for cell in row))
        except csv.Error as error:
            raise InputError(f"The quotes up to line {after + rows.line_num} do not pair up.") from error

    def _first_lines(self) -> list[tuple[int, str]]:
        lines: list[tuple[int, str]] = []
        rows = size = 0
        for number, line in enumerate(islice(self._lines(), _MOST_HEAD_LINES), 1):
            if line.strip(b" \t\r\n,;"):
                lines.append((number, line.decode(errors="replace").rstrip("\r\n")))
                rows += not line.startswith(b"!")
            if rows == _HEAD_LINES or (size := size + len(line)) > _HEAD_BYTES:
                break
        return lines

    def _lines(self) -> Iterator[bytes]:
        return chain.from_iterable(map(io.BytesIO, self.blocks()))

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
        matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=_NO_PROSE)
        encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")
        decoder = codecs.getincrementaldecoder("utf_8_sig" if encoding == "utf_8" else encoding)("replace")
        wide = encoding in ("utf_16", "utf_32")
        returns_only = sample.count(b"\r") > 3 * sample.count(b"\n")
        rest = b""
        for data in chain([first], unpacked):
            text = decoder.decode(data).encode() if wide or not data.isascii() else data
            text = rest + (text.replace(b"\r", b"\n") if returns_only else text)
            if b"\0" in text:
                raise InputError("It is not a text file or a workbook, or it is damaged: it holds zero bytes.")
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
