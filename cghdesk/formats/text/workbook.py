"""Turns a workbook's sheet into tab-separated text, so that every reader takes workbooks too."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from cghdesk.formats.text import limits
from cghdesk.formats.text.failures import TooLargeError, WorkbookError
from cghdesk.formats.text.padded_numbers import padded_cells
from cghdesk.formats.text.sheet_extents import Extent, growing_extents

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # XLSX and ODS; XLS
_NOTES_SHARE = 0.1  # a sheet with fewer rows than this share of the longest holds notes, not probes
_CALAMINE_LIMIT_MESSAGE = "Cell limit exceeded"  # its own limit lies above ours
# zipfile raises RuntimeError for a password, and for a method of packing that it does not know.
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ExpatError, RuntimeError, ValueError)
_DAMAGED = "It is a ZIP archive, which must be unpacked first, or a damaged or locked workbook."
_SMALL_SHEET_CELLS = 100_000
_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")
_BREAKS = re.compile(r"[\t\r\n]+")


def sheet_text(path: Path) -> bytes:
    """The one visible sheet that holds a table, in UTF-8."""
    status = path.stat()
    outcome = _cached_outcome(path, status.st_mtime_ns, status.st_size)
    if isinstance(outcome, Exception):
        raise type(outcome)(*outcome.args)
    return outcome


@lru_cache(maxsize=1)  # one import looks at a file several times
def _cached_outcome(path: Path, modified: int, size: int) -> bytes | TooLargeError | WorkbookError:
    """A refusal is kept too, for it can take seconds. `modified` and `size` tell that the file has changed."""
    try:
        return _table_text(path, _visible_sheets(path))
    except (TooLargeError, WorkbookError) as error:
        return type(error)(*error.args)  # without the traceback, which holds the sheets


def _table_text(path: Path, sheets: list[CalamineSheet]) -> bytes:
    longest = max((sheet.height for sheet in sheets), default=0)
    tables = [sheet for sheet in sheets if sheet.height > _NOTES_SHARE * longest]
    if len(tables) > 1:
        names = ", ".join(f"'{sheet.name}'" for sheet in tables)
        raise WorkbookError(f"Several of its sheets hold a table ({names}). Save each as a file of its own.")
    if not tables:
        return b""
    width = _extent(tables[0]).columns
    if width > limits.MOST_COLUMNS:
        raise limits.too_many_columns(width)
    return b"".join(_line(row, width) for row in _rows(path, tables[0]))


def _rows(path: Path, sheet: CalamineSheet) -> Iterable[Sequence[object]]:
    """As they are shown: a number keeps its leading zeros, and a cell that is merged over rows holds for each."""
    padded = _padded_cells(path, sheet)
    merged = []
    with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):  # in a large sheet, and in ODS
        merged = sheet.merged_cell_ranges
    if not (merged or padded):
        return sheet.iter_rows()
    rows = sheet.to_python(skip_empty_area=False)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if (number, column) in padded and isinstance(cell, float) and cell.is_integer():
                row[column] = f"{int(cell):0{padded[number, column]}}"
    for (top, column), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _padded_cells(path: Path, sheet: CalamineSheet) -> dict[tuple[int, int], int]:
    if not (_is_small(sheet) and zipfile.is_zipfile(path)):
        return {}
    try:
        with zipfile.ZipFile(path) as archive:
            return padded_cells(archive, sheet.name)
    except (*_DAMAGE, ParseError) as error:
        raise WorkbookError(_DAMAGED) from error


def _line(row: Sequence[object], width: int) -> bytes:
    if row.count("") == len(row):
        return b"\n"  # a stray cell can have a million such rows above it
    margin = "\t" * (width - len(row))  # calamine leaves out the empty columns on the left
    return (margin + "\t".join(map(_cell_text, row)) + "\n").encode()


def _visible_sheets(path: Path) -> list[CalamineSheet]:
    try:
        _check_size(path)
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        sheets = []
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                sheets.append(book.get_sheet_by_name(sheet.name, load_merged_cells=False))
                _check_cells([_extent(loaded) for loaded in sheets])  # for the kinds that cannot be checked ahead
        return [_with_merged_cells(book, sheet) for sheet in sheets]
    except _DAMAGE as error:
        if _CALAMINE_LIMIT_MESSAGE in str(error):
            raise _too_many_cells("A sheet runs") from error
        raise WorkbookError(_DAMAGED) from error


def _extent(sheet: CalamineSheet) -> Extent:
    return Extent(sheet.end[0] + 1, sheet.end[1] + 1) if sheet.end else Extent()


def _is_small(sheet: CalamineSheet) -> bool:
    """Merged cells and number formats take a second reading, which only a sheet the size of a sample sheet is worth."""
    return 0 < _extent(sheet).cells < _SMALL_SHEET_CELLS


def _with_merged_cells(book: CalamineWorkbook, sheet: CalamineSheet) -> CalamineSheet:
    if _is_small(sheet):
        with suppress(MergedCellsNotSupported):
            return book.get_sheet_by_name(sheet.name, load_merged_cells=True)
    return sheet


def _check_size(path: Path) -> None:
    _check_bytes(path.stat().st_size)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _check_bytes(sum(member.file_size for member in archive.infolist()))
            for extents in growing_extents(archive):
                _check_cells(extents)


def _check_bytes(size: int) -> None:
    if size > limits.MOST_WORKBOOK_BYTES:
        raise limits.too_large(limits.MOST_WORKBOOK_BYTES)


def _check_cells(extents: list[Extent]) -> None:
    """Every cell up to the last one takes memory, so one stray value in a far corner would use it all."""
    if sum(extent.cells for extent in extents) > limits.MOST_WORKBOOK_CELLS:
        largest = max(extents, key=lambda extent: extent.cells)
        raise _too_many_cells(f"A sheet runs to the cell {largest.corner}, which takes the workbook")


def _too_many_cells(beginning: str) -> WorkbookError:
    return WorkbookError(
        f"{beginning} past the limit of {limits.MOST_WORKBOOK_CELLS:,} cells. "
        "Delete what stands outside the table, or save it as text."
    )


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        # 1.2340 is surely a decimal, while 1.234 might be a German thousand.
        text = repr(cell).removesuffix(".0")
        return f"{text}0" if _THREE_DECIMALS.fullmatch(text) else text
    return _BREAKS.sub(" ", str(cell))
