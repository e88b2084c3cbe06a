"""Turns a workbook's sheet into tab-separated text, so that every reader takes workbooks too."""

import re
import zipfile
from functools import lru_cache
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cghdesk.formats.text import limits
from cghdesk.model.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # XLSX and ODS; XLS
_NOTES_SHARE = 0.1  # a sheet with fewer rows than this share of the longest holds notes, not probes
_LAST_CELL = re.compile(r'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_BREAKS = re.compile(r"[\t\r\n]+")


def sheet_text(path: Path) -> bytes:
    status = path.stat()
    return _sheet_text(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)  # one import looks at a file several times
def _sheet_text(path: Path, modified: int, size: int) -> bytes:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
                _refuse_wide_ranges(archive)
        if size > limits.MOST_WORKBOOK_BYTES:
            raise limits.too_large(limits.MOST_WORKBOOK_BYTES)
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(
            "It is a ZIP archive, which must be unpacked first, or a damaged or locked workbook."
        ) from error
    longest = max((sheet.height for sheet in sheets), default=0)
    tables = [sheet for sheet in sheets if sheet.height > _NOTES_SHARE * longest]
    if len(tables) > 1:
        names = ", ".join(f"'{sheet.name}'" for sheet in tables)
        raise InputError(f"Several of its sheets hold a table ({names}). Save each as a file of its own.")
    rows = tables[0].to_python(skip_empty_area=False) if tables else []
    return "".join("\t".join(map(_cell_text, row)) + "\n" for row in rows).encode()


def _refuse_wide_ranges(archive: zipfile.ZipFile) -> None:
    """Every cell up to the last one takes memory, so one stray value in a far corner would use it all."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                last = _LAST_CELL.search(sheet.read(4096).decode(errors="replace"))
            columns = sum(26**i * (ord(letter) - 64) for i, letter in enumerate(last[1][::-1])) if last else 0
            if last and columns * int(last[2]) > limits.MOST_WORKBOOK_CELLS:
                raise InputError(
                    f"A sheet runs to the cell {last[1]}{last[2]}, past the limit of {limits.MOST_WORKBOOK_CELLS:,} "
                    "cells. Delete what stands outside the table, or save it as text."
                )


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        # 1.2340 is surely a decimal, while 1.234 might be a German thousand.
        text = repr(cell).removesuffix(".0")
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    return _BREAKS.sub(" ", str(cell))
