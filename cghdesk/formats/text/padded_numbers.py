"""The cells of an XLSX sheet that show leading zeros, as the ID 123 does in the number format 00000.

calamine gives a number without its format, so the formats are looked up here.
"""

import re
import zipfile
from pathlib import PurePosixPath
from xml.etree import ElementTree

from cghdesk.formats.text.sheet_extents import column_number

_STYLES = "xl/styles.xml"
_WORKBOOK = "xl/workbook.xml"
_RELATIONS = "xl/_rels/workbook.xml.rels"
_ZEROS = re.compile(r"0{2,}")
_ADDRESS = re.compile(r"(?P<column>[A-Z]+)(?P<row>\d+)")


def padded_cells(archive: zipfile.ZipFile, sheet_name: str) -> dict[tuple[int, int], int]:
    """The digits that each such cell shows, by its row and column from 0. Other kinds of workbook give none."""
    if not {_STYLES, _WORKBOOK, _RELATIONS} <= set(archive.namelist()):
        return {}
    digits_of_style = _padding_styles(archive)
    sheet = _sheet_member(archive, sheet_name) if digits_of_style else None
    if sheet is None:
        return {}
    cells = {}
    for cell in _parse(archive, sheet).iterfind(".//{*}c"):
        digits = digits_of_style.get(cell.get("s", "0"))
        if digits and (address := _ADDRESS.fullmatch(cell.get("r", ""))):
            cells[int(address["row"]) - 1, column_number(address["column"].encode()) - 1] = digits
    return cells


def _parse(archive: zipfile.ZipFile, member: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(member))


def _padding_styles(archive: zipfile.ZipFile) -> dict[str, int]:
    """The digits of each style whose number format is all zeros, by the index that cells give it."""
    styles = _parse(archive, _STYLES)
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    style_codes = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): len(code) for index, code in enumerate(style_codes) if _ZEROS.fullmatch(code)}


def _sheet_member(archive: zipfile.ZipFile, sheet_name: str) -> str | None:
    """The workbook gives each sheet the ID of a relation, and that names the sheet's member of the archive."""
    sheets = _parse(archive, _WORKBOOK).iterfind("{*}sheets/{*}sheet")
    attributes = next((sheet.attrib for sheet in sheets if sheet.get("name") == sheet_name), {})
    relation_ids = [value for key, value in attributes.items() if key.endswith("}id")]
    for relation in _parse(archive, _RELATIONS):
        member = f"xl/worksheets/{PurePosixPath(relation.get('Target', '')).name}"
        if relation.get("Id") in relation_ids and member in archive.namelist():
            return member
    return None
