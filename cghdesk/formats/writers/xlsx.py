"""A workbook with the calls and the samples."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from cghdesk.formats.writers.exported import Exported
from cghdesk.formats.writers.files import atomic_write
from cghdesk.formats.writers.tables import Row, call_rows, sample_rows
from cghdesk.formats.writers.text import one_line
from cghdesk.model.errors import ExportError

# Excel's own limits.
MOST_ROWS = 1_048_576
LONGEST_CELL = 32_767
_CUT = "… (cut short: the TSV export has it all)"
WIDEST_COLUMN = 50  # characters


def write_xlsx(path: Path, samples: Sequence[Exported]) -> None:
    import xlsxwriter  # here, so that the window opens without it

    if sum(len(exported.case.called) for exported in samples) >= MOST_ROWS:
        raise ExportError("There are more calls than a workbook has rows. Export them as TSV.")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        _fill(workbook.add_worksheet("Calls"), call_rows(samples), bold)
        _fill(workbook.add_worksheet("Samples"), sample_rows(samples), bold)
    with atomic_write(path) as temporary:
        temporary.write_bytes(content.getvalue())


def _fill(sheet: Any, rows: Iterable[Row], bold: Any) -> None:
    widths: dict[int, int] = {}
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            if value is None or value == "":
                continue
            if isinstance(value, str):
                sheet.write_string(number, column, _text(value), None if number else bold)
            else:
                sheet.write_number(number, column, value)
            widths[column] = max(widths.get(column, 0), len(str(value)))
    for column, width in widths.items():
        sheet.set_column(column, column, min(width + 3, WIDEST_COLUMN))
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, number, len(widths) - 1)


def _text(value: str) -> str:
    text = one_line(value)
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy it into the file as XML
        text += " "
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - len(_CUT)] + _CUT
