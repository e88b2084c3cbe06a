"""Turns a workbook's sheet into tab-separated text, so that every reader takes workbooks too."""

import re
import zipfile
from functools import lru_cache
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cghdesk.formats.text import limits
from cghdesk.formats.text.failures import WorkbookError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # XLSX and ODS; XLS
_NOTES_SHARE = 0.1  # a sheet with fewer rows than this share of the longest holds notes, not probes
_SHEET_HEAD_BYTES = 4096  # a sheet's XML states its range near the start
_LAST_CELL = re.compile(rb'dimension ref="\w+:(?P<column>[A-Z]{1,3})(?P<row>\d{1,9})"')
_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")
_BREAKS = re.compile(r"[\t\r\n]+")


def sheet_text(path: Path) -> bytes:
    """The one visible sheet that holds a table, in UTF-8."""
    status = path.stat()
    return _cached_sheet_text(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)  # one import looks at a file several times
def _cached_sheet_text(path: Path, modified: int, size: int) -> bytes:
    """`modified` and `size` tell the cache that the file has changed."""
    sheets = _visible_sheets(path)
    longest = max((sheet.height for sheet in sheets), default=0)
    tables = [sheet for sheet in sheets if sheet.height > _NOTES_SHARE * longest]
    if len(tables) > 1:
        names = ", ".join(f"'{sheet.name}'" for sheet in tables)
        raise WorkbookError(f"Several of its sheets hold a table ({names}). Save each as a file of its own.")
    rows = tables[0].to_python(skip_empty_area=False) if tables else []
    return "".join("\t".join(map(_cell_text, row)) + "\n" for row in rows).encode()


def _visible_sheets(path: Path) -> list[CalamineSheet]:
    try:
        _check_size(path)
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        return [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    # zipfile raises RuntimeError for a password, and for a method of packing that it does not know.
    except (CalamineError, zipfile.BadZipFile, RuntimeError, UnicodeError) as error:
        raise WorkbookError(
            "It is a ZIP archive, which must be unpacked first, or a damaged or locked workbook."
        ) from error


def _check_size(path: Path) -> None:
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            for name in archive.namelist():
                if name.startswith("xl/worksheets/"):
                    with archive.open(name) as sheet:
                        _check_range(sheet.read(_SHEET_HEAD_BYTES))
    if size > limits.MOST_WORKBOOK_BYTES:
        raise limits.too_large(limits.MOST_WORKBOOK_BYTES)


def _check_range(sheet_head: bytes) -> None:
    """Every cell up to the last one takes memory, so one stray value in a far corner would use it all."""
    last_cell = _LAST_CELL.search(sheet_head)
    if not last_cell:
        return
    column = last_cell["column"].decode()
    row = int(last_cell["row"])
    if _column_number(column) * row > limits.MOST_WORKBOOK_CELLS:
        raise WorkbookError(
            f"A sheet runs to the cell {column}{row}, past the limit of {limits.MOST_WORKBOOK_CELLS:,} "
            "cells. Delete what stands outside the table, or save it as text."
        )


def _column_number(letters: str) -> int:
    """1 for A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        # 1.2340 is surely a decimal, while 1.234 might be a German thousand.
        text = repr(cell).removesuffix(".0")
        return f"{text}0" if _THREE_DECIMALS.fullmatch(text) else text
    return _BREAKS.sub(" ", str(cell))
