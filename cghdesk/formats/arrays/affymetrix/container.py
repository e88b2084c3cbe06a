"""Affymetrix's generic binary file: a header of parameters, then groups of data sets with rows of a fixed width.

All is big-endian. A text is a length and its bytes, and a wide one a length and its UTF-16 characters.
"""

import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.text import limits
from cghdesk.formats.text.unpacking import UnpackedFile
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress

SIGNATURE = bytes([59, 1])  # the magic number and the version

_NUMBER_TYPES = ("i1", "u1", ">i2", ">u2", ">i4", ">u4", ">f4")  # by their codes
_TEXT_TYPE = len(_NUMBER_TYPES)  # the code after it is that of wide texts
_LENGTH_BYTES = 4
_MOST_ENTRIES = 100_000  # in any list of a header; real ones have hundreds
_CHUNK_BYTES = 2**22


class DamagedContainerError(InputError):
    def __init__(self) -> None:
        super().__init__("It begins as an Affymetrix binary file, but is damaged or cut short. Copy it again.")


@dataclass(frozen=True)
class _Column:
    name: str
    type_code: int
    width: int


@dataclass(frozen=True)
class DataSet:
    offset: int
    columns: tuple[_Column, ...]
    rows: int


class Container:
    """Making it reads the header. `parameters` holds those with text values, the file's own before its parents'."""

    def __init__(self, file: UnpackedFile) -> None:
        self._file = file
        self._bytes(len(SIGNATURE))
        self._group_count = self._count()
        self._first_group = self._number()
        self.parameters: list[tuple[str, str]] = []
        headers = 1
        while headers:  # each is followed by those of the files that it was made from
            for character_bytes in (1, 1, 2, 2):  # type, identifier, date and locale
                self._text(character_bytes)
            self.parameters += self._parameters()
            headers += self._count() - 1

    def data_sets(self) -> dict[str, DataSet]:
        """By `group/set`."""
        data_sets = {}
        next_group = self._first_group
        for _ in range(self._group_count):
            self._advance_to(next_group)
            next_group, next_set, set_count = self._number(), self._number(), self._count()
            group = self._wide_text()
            for _ in range(set_count):
                self._advance_to(next_set)
                offset, next_set, name = self._number(), self._number(), self._wide_text()
                self._parameters()
                columns = tuple(self._column() for _ in range(self._count()))
                data_sets[f"{group}/{name}"] = DataSet(offset, columns, self._number())
        return data_sets

    def read(self, data_set: DataSet, progress: Progress) -> dict[str, NDArray[Any]]:
        """Each column by its name, but for those of wide texts."""
        width = sum(column.width for column in data_set.columns)
        size = data_set.rows * width
        if data_set.rows > limits.MOST_PROBES:
            raise limits.too_many_probes()
        if size > limits.MOST_BYTES:
            raise limits.too_large(limits.MOST_BYTES)
        self._file.seek(data_set.offset)
        data = bytearray()
        while len(data) < size:
            data += self._bytes(min(size - len(data), _CHUNK_BYTES))
            progress(self._file.share_read, "Reading the markers")
        rows = np.frombuffer(data, np.uint8).reshape(data_set.rows, width)
        columns = {}
        start = 0
        for column in data_set.columns:
            cells = np.ascontiguousarray(rows[:, start : start + column.width])
            start += column.width
            if column.type_code < _TEXT_TYPE:
                columns[column.name] = cells.view(_NUMBER_TYPES[column.type_code]).ravel()
            elif column.type_code == _TEXT_TYPE:
                columns[column.name] = _texts(cells)
        return columns

    def _advance_to(self, offset: int) -> None:
        """The parts follow one another. An offset that points back would make a circle."""
        if offset < self._file.bytes_read:
            raise DamagedContainerError
        self._file.seek(offset)

    def _bytes(self, size: int) -> bytes:
        data = self._file.read(size)
        if len(data) < size:
            raise DamagedContainerError
        return data

    def _number(self, most: int = 2**32) -> int:
        (number,) = struct.unpack(">I", self._bytes(4))
        if number > most:
            raise DamagedContainerError
        return int(number)

    def _count(self) -> int:
        return self._number(_MOST_ENTRIES)

    def _text(self, character_bytes: int = 1) -> bytes:
        return self._bytes(self._number(limits.LONGEST_LINE) * character_bytes)

    def _wide_text(self) -> str:
        return self._text(2).decode("utf-16-be", "replace")

    def _parameters(self) -> list[tuple[str, str]]:
        codecs = {"text/plain": "utf-16-be", "text/ascii": "latin-1"}
        entries = [(self._wide_text(), self._text(), self._wide_text()) for _ in range(self._count())]
        return [
            (name, value.decode(codecs[kind], "replace").partition("\0")[0])
            for name, value, kind in entries
            if kind in codecs
        ]

    def _column(self) -> _Column:
        column = _Column(self._wide_text(), self._bytes(1)[0], self._number(limits.LONGEST_LINE))
        if column.type_code < _TEXT_TYPE:
            is_sound = column.width == np.dtype(_NUMBER_TYPES[column.type_code]).itemsize
        else:
            is_sound = column.width >= _LENGTH_BYTES
        if not is_sound:
            raise DamagedContainerError
        return column


def _texts(cells: NDArray[np.uint8]) -> NDArray[np.bytes_]:
    """A text ends at its length, or at a zero byte before that. What follows it is padding of any kind."""
    lengths = np.ascontiguousarray(cells[:, :_LENGTH_BYTES]).view(">u4")
    letters = cells[:, _LENGTH_BYTES : _LENGTH_BYTES + limits.LONGEST_TEXT]
    width = letters.shape[1]
    if not width:
        return np.zeros(len(cells), "S1")
    is_text = np.logical_and.accumulate(letters != 0, axis=1) & (np.arange(width) < lengths)
    return np.ascontiguousarray(letters * is_text).view(f"S{width}").ravel()
