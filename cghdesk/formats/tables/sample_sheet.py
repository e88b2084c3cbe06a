"""A sample sheet: one row for each sample of a run, with its file and what the file cannot say."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

from cghdesk.formats.tables.roles import Role, coordinate_role
from cghdesk.formats.tables.sheet_columns import (
    JOINED_COLUMNS,
    PERSONAL_COLUMNS,
    SheetColumn,
    column_of_title,
    guess_columns,
)
from cghdesk.formats.tables.sheet_row import SheetRow
from cghdesk.formats.text.file import Line, TextFile
from cghdesk.formats.text.table import TextTable, title_key
from cghdesk.model.account import Part, TableAccount, UnusedColumn
from cghdesk.model.errors import InputError

_FILE_NAME = re.compile(r".+\.(?:txt|tsv|csv|gpr|pair|xlsx?|agi|cnr?|vcf|cychp)(?:\.b?gz|\.bz2)?", re.IGNORECASE)
_LINKS_TO_SAMPLES = (SheetColumn.MOTHER, SheetColumn.FATHER, SheetColumn.MATCHED_NORMAL)
# Every dropped file is asked whether it is a sheet, so only this much of it is looked at.
_JUDGED_LINES = 20
_JUDGED_TITLES = 50
_MAX_ROWS = 10_000


@dataclass(frozen=True)
class SheetContent:
    rows: list[SheetRow]
    comment_lines: list[int]
    account: TableAccount


class SampleSheet:
    """`roles` holds one for each column. They are guessed at first, and the user may put others in their place."""

    def __init__(self, file: TextFile, header: Line) -> None:
        self.path = file.path
        self.table = TextTable(file, header)
        self._header_line = header.number
        roles = list(guess_columns(self.table.titles))
        if SheetColumn.FILE not in roles:
            unexplained = [column for column, role in enumerate(roles) if role is SheetColumn.IGNORE]
            listing = [column for column in unexplained if _are_file_names(self.table.first_cells(column))]
            if len(listing) == 1:
                roles[listing[0]] = SheetColumn.FILE
        self.roles = tuple(roles)
        if self.may_name_patients and not self._names_are_the_samples():
            roles[roles.index(SheetColumn.NAME)] = SheetColumn.PATIENT_NAME
            self.roles = tuple(roles)

    @property
    def may_name_patients(self) -> bool:
        """Whether its samples go by a bare "Name", although it has birthdays, or titles in another language."""
        has_bare_name = ("name", SheetColumn.NAME) in zip(self.table.keys, self.roles, strict=True)
        is_foreign = SheetColumn.FILE not in map(column_of_title, self.table.titles)
        is_suspect = is_foreign or SheetColumn.BIRTH_DATE in self.roles
        return has_bare_name and is_suspect and SheetColumn.PATIENT_NAME not in self.roles

    def _names_are_the_samples(self) -> bool:
        """Whether every name holds a digit, as no person's does, or the sheet needs them to find other samples."""
        names = filter(None, self._first_cells(SheetColumn.NAME))
        are_numbered = all(re.search(r"\d", name) for name in names)
        files = list(filter(None, self._first_cells(SheetColumn.FILE)))
        pick_columns = len(set(files)) < len(files)
        return are_numbered or pick_columns or any(role in self.roles for role in _LINKS_TO_SAMPLES)

    def _first_cells(self, role: SheetColumn) -> list[str]:
        return self.table.first_cells(self.roles.index(role)) if role in self.roles else []

    @classmethod
    def recognise(cls, file: TextFile) -> Self | None:
        """A table of files or of patients, with no column of probes' positions."""
        has_one_column = all(len(line.cells) == 1 for line in file.head)
        lines = file.head[:_JUDGED_LINES]
        for line in lines:
            titles = [cell for cell in line.cells[:_JUDGED_TITLES] if cell]
            coordinates = {coordinate_role(title) for title in titles} - {None}
            if Role.CHROMOSOME in coordinates and len(coordinates) > 1:
                return None
            if "snpname" in map(title_key, titles):  # a Final Report may have samples' details, and no positions
                return None
            columns = {column_of_title(title) for title in titles} - {SheetColumn.IGNORE}
            lists_files = SheetColumn.FILE in columns and (len(columns) > 1 or has_one_column)
            if lists_files or (len(columns) > 2 and columns & PERSONAL_COLUMNS):
                return cls(file, line)
        # Its titles may be in any language.
        for index, (line, first_row) in enumerate(pairwise(lines), 1):
            for column, cell in enumerate(first_row.cells[:_JUDGED_TITLES]):
                if _FILE_NAME.fullmatch(cell):
                    below = ["".join(row.cells[column : column + 1]) for row in file.head[index:]]
                    is_header = not any(map(_FILE_NAME.fullmatch, line.cells))
                    return cls(file, line) if is_header and _are_file_names(below) else None
        return None

    def read(self) -> SheetContent:
        self._refuse_unclear_roles()
        titles = self.table.titles
        rows = []
        comment_lines = []
        repeated_headers = 0
        filled_columns: set[int] = set()
        for line in self.table.file.records(self._header_line):
            if line.number > _MAX_ROWS:
                raise InputError(f"It lists more than the limit of {_MAX_ROWS:,} samples.")
            if not any(line.cells):
                continue
            row = self._row(line)
            if line.cells == titles:
                repeated_headers += 1
            elif _is_comment(line, row.text(SheetColumn.FILE), self.path.parent):
                comment_lines.append(line.number)
            elif len(titles) > 1 and any(self._holds_a_row(cell) for cell in line.cells):
                raise InputError(f"A quotation mark above line {line.number} is left open, and takes in another row.")
            elif any(line.cells[len(titles) :]):
                raise InputError(f"Line {line.number} has more cells than the header.")
            else:
                rows.append(row)
                filled_columns.update(column for column, cell in enumerate(line.cells) if cell)
        if not rows:
            raise InputError("The sample sheet lists no samples.")
        left_out = {"comment": len(comment_lines), "repeat of the header": repeated_headers}
        unused = [column for column, role in enumerate(self.roles) if role is SheetColumn.IGNORE]
        account = TableAccount(
            part=Part.SHEET,
            rows=len(rows) + sum(left_out.values()),
            rows_left_out={reason: count for reason, count in left_out.items() if count},
            columns=len(titles),
            unused_columns=tuple(
                UnusedColumn(column + 1, titles[column], "no role" if column in filled_columns else "empty")
                for column in unused
            ),
            code_page=self.table.file.code_page,
        )
        return SheetContent(rows, comment_lines, account)

    def _holds_a_row(self, cell: str) -> bool:
        """Whether a cell in quotes has separators, with a file's name between them."""
        parts = cell.split(self.table.file.separator)
        return len(parts) > 2 and any(_FILE_NAME.fullmatch(part.strip()) for part in parts)

    def _row(self, line: Line) -> SheetRow:
        cells: dict[SheetColumn, str] = {}
        for role, cell in zip(self.roles, line.cells, strict=False):
            if cell and role is not SheetColumn.IGNORE:
                joint = " " if role is SheetColumn.PATIENT_NAME else "; "
                cells[role] = cells[role] + joint + cell if role in cells else cell
        return SheetRow(line.number, cells)

    def _refuse_unclear_roles(self) -> None:
        if SheetColumn.FILE not in self.roles:
            raise InputError("It looks like a sample sheet, but no column names the files. Title that column 'file'.")
        for role, count in Counter(self.roles).items():
            if count > 1 and role not in (SheetColumn.IGNORE, *JOINED_COLUMNS):
                first, second, *_ = (
                    title for title, own in zip(self.table.titles, self.roles, strict=True) if own is role
                )
                raise InputError(f"Both '{first}' and '{second}' could be the column '{role}'. Keep one.")


def _are_file_names(cells: list[str]) -> bool:
    """Whether most cells name a file of their own. A table of probes may name its one source in every row."""
    return 2 * len({cell for cell in cells if _FILE_NAME.fullmatch(cell)}) > len(cells)


def _is_comment(line: Line, file: str, folder: Path) -> bool:
    """A sample's name or number may begin with # too, and so may its file's. A line that names a file is a row."""
    if not line.cells[0].startswith("#"):
        return False
    names_file = bool(_FILE_NAME.fullmatch(file)) and not file.startswith("#")
    return not names_file and not os.path.isfile(folder / file)  # noqa: PTH113, for Path raises on too long a name
