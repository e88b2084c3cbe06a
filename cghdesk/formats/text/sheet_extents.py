"""How far the sheets of a zipped workbook reach, found without loading them.

calamine gives memory to every cell up to the last row and column, and ends the whole process where it gets none. The
range that a sheet states may be absent or wrong, so its cells are looked at.
"""

import re
import zipfile
from collections.abc import Iterator
from typing import IO, NamedTuple
from xml.parsers import expat

_CHUNK_BYTES = 2**20
_LONGEST_TAG = 1024  # of an XLSX cell, by far
# A cell that is only formatted closes its tag at once.
_FILLED_XLSX_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d{1,10})["'][^>/]*+>\s*+<[^/]""")
_STATED_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_SHORTEST_CELL = len('<c r="A1"><v>1</v></c>')
_ODS_CONTENT = "content.xml"
_ODS_CELLS = ("table:table-cell", "table:covered-table-cell")


class Extent(NamedTuple):
    """From A1 to the last row and the last column that hold a value."""

    rows: int = 0
    columns: int = 0

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def corner(self) -> str:
        """Such as `AB12`."""
        letters = ""
        number = self.columns
        while number:
            number, letter = divmod(number - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.rows}"

    def including(self, row: int, column: int) -> "Extent":
        return Extent(max(self.rows, row), max(self.columns, column))


def growing_extents(archive: zipfile.ZipFile) -> Iterator[list[Extent]]:
    """Each sheet's extent so far, after each piece that is read, so that the caller can stop at a limit."""
    extents: list[Extent] = []
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            extents.append(Extent())
            with archive.open(name) as sheet:
                for extent in _xlsx_extents(sheet, archive.getinfo(name).file_size):
                    extents[-1] = extent
                    yield extents
        elif name == _ODS_CONTENT:
            with archive.open(name) as content:
                yield from _OdsSheets().growing_extents(content)


def _xlsx_extents(sheet: IO[bytes], size: int) -> Iterator[Extent]:
    extent = Extent()
    text = b""
    while chunk := sheet.read(_CHUNK_BYTES):
        if not text and (corner := _STATED_CORNER.search(chunk)):
            stated = Extent(int(corner[2]), column_number(corner[1]))
            # A sheet with the bytes for all of its range is taken at its word, for looking at each cell takes long.
            if size >= _SHORTEST_CELL * stated.cells:
                extent = stated
        text = text[-_LONGEST_TAG:] + chunk
        if cells := _FILLED_XLSX_CELL.findall(text):
            columns = {column for column, _ in cells}
            rows = {row for _, row in cells}
            extent = extent.including(max(map(int, rows)), max(map(column_number, columns)))
        yield extent


def column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


class _OdsSheets:
    """An ODS cell has no address. Its place follows from the rows and cells before it, which may be repeated."""

    def __init__(self) -> None:
        self._extents: list[Extent] = []
        self._row = 0
        self._column = 0

    def growing_extents(self, content: IO[bytes]) -> Iterator[list[Extent]]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        while chunk := content.read(_CHUNK_BYTES):
            parser.Parse(chunk)
            yield self._extents

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _ODS_CELLS:
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes and self._extents:
                self._extents[-1] = self._extents[-1].including(self._row, self._column)
        elif tag == "table:table-row":
            self._row += int(attributes.get("table:number-rows-repeated", 1))
            self._column = 0
        elif tag == "table:table":
            self._extents.append(Extent())
            self._row = 0
