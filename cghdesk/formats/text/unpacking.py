"""A file's content as bytes: plain, gzip or bzip2, or the text of a workbook's sheet. Names play no part."""

import bz2
import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from cghdesk.formats.text import workbook
from cghdesk.formats.text.failures import DamagedPackingError, file_access

_GZIP_SIGNATURE = b"\x1f\x8b"
_BZIP2_SIGNATURE = b"BZh"
_BGZIP_FIELD = slice(12, 16)  # of a block's header
_BGZIP_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")  # an empty block


class UnpackedFile:
    """A binary stream whose failures are InputErrors, and which knows how far it has come."""

    def __init__(self, content: io.BufferedIOBase, source: io.BufferedIOBase, source_size: int) -> None:
        self._content = content
        self._source = source  # what the content is unpacked from
        self._source_size = source_size

    @property
    def share_read(self) -> float:
        return min(self._source.tell() / max(self._source_size, 1), 1)

    @property
    def bytes_read(self) -> int:
        return self._content.tell()

    def as_text(self, encoding: str, newline: str | None) -> io.TextIOWrapper:
        """Its reads belong inside `file_access`."""
        return io.TextIOWrapper(cast(BinaryIO, self._content), encoding, "replace", newline)

    def read(self, size: int) -> bytes:
        with file_access():
            return self._content.read(size)

    def readline(self, size: int) -> bytes:
        with file_access():
            return self._content.readline(size)

    def finish(self) -> None:
        """Goes to the end, for only there does a packed file show whether it is whole."""
        self.seek(0, io.SEEK_END)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> None:
        with file_access():
            self._content.seek(offset, whence)


@contextmanager
def open_unpacked(path: Path) -> Iterator[UnpackedFile]:
    with file_access():
        file = path.open("rb")
    with file:
        with file_access():
            unpacked = _unpack(path, file)
        yield unpacked


def refuse_cut_bgzip(path: Path) -> None:
    """bgzip writes a row of whole gzip files, so a copy that stops between two of them unpacks without an error."""
    with file_access(), path.open("rb") as file:
        start = file.read(_BGZIP_FIELD.stop)
        if not start.startswith(_GZIP_SIGNATURE) or start[_BGZIP_FIELD] != _BGZIP_END[_BGZIP_FIELD]:
            return
        file.seek(max(path.stat().st_size - len(_BGZIP_END), 0))
        if file.read() != _BGZIP_END:
            raise DamagedPackingError


def _unpack(path: Path, file: io.BufferedReader) -> UnpackedFile:
    start = file.peek(4)
    if start.startswith(workbook.SIGNATURES):
        text = workbook.sheet_text(path)
        sheet = io.BytesIO(text)
        return UnpackedFile(sheet, sheet, len(text))
    size = path.stat().st_size
    if start.startswith(_GZIP_SIGNATURE):
        return UnpackedFile(gzip.GzipFile(fileobj=file), file, size)
    if start.startswith(_BZIP2_SIGNATURE):
        return UnpackedFile(bz2.BZ2File(file), file, size)
    return UnpackedFile(file, file, size)
