"""A sample sheet: one row for each sample of a run, with its file and what the file cannot say."""

import re
from pathlib import Path, PureWindowsPath

from cghdesk.formats.tables.reading import OTHER_DYE
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Table, key
from cghdesk.model.errors import InputError
from cghdesk.model.settings import Value
from cghdesk.workflow.importing.items import ImportItem, Refused, dye_swap, file_label, pair_channels

_COLUMNS = {
    "file": r"(?:data|array|test)?(?:file|filename|filepath|path)",
    "name": r"name|sample|(?:sample|case|patient)(?:name|id)",
    "dye": r"(?:test|sample)?dye",
    "sex": r"(?:sample|test|patient)?(?:sex|gender)",
    "reference sex": r"(?:ref|reference|control)(?:sex|gender)",
    "preset": r"preset",
    "genome": r"genome|build|genomebuild",
    "probe map": r"probemap",
    "dye swap": r"(?:dye)?swap(?:file|partner)?",
    "reference file": r"(?:ref|reference)(?:file|array)",
    "reference dye": r"(?:ref|reference)dye",
    "cy5": r"cy5",
    "cy3": r"cy3",
}
_UNSTATED = ("", "auto", "unknown", "u", "na", "notstated")
_DYES = {"cy5": "cy5", "red": "cy5", "635": "cy5", "cy3": "cy3", "green": "cy3", "532": "cy3"}
_SEXES = {"female": "female", "f": "female", "xx": "female", "male": "male", "m": "male", "xy": "male"}
_PRESETS = {"constitutional": "constitutional", "tumour": "tumour", "tumor": "tumour", "singlecell": "single-cell"}
_SETTINGS = {
    "dye": ("import.test_dye", _DYES),
    "sex": ("sample.sex", _SEXES),
    "reference sex": ("sample.reference_sex", _SEXES),
    "preset": ("preset", _PRESETS),
}
_REFERENCE_WORDS = ("ref", "reference", "control", "normal")  # in the Cy3 and Cy5 columns of a limma targets file
_HEADER_LINES = 20
_MOST_ROWS = 10_000


def _column_of(title: str) -> str | None:
    title = key(re.sub(r"\(.*\)", "", title))
    return next((column for column, pattern in _COLUMNS.items() if re.fullmatch(pattern, title)), None)


def recognise(file: TextFile) -> "SampleSheet | None":
    """A table with a column of files, and with no column of probes' positions."""
    for line in file.head[:_HEADER_LINES]:
        titles = [cell for cell in line.cells[:50] if cell]
        columns = set(map(_column_of, titles)) - {None}
        alone = len(titles) == 1 and all(len(other.cells) == 1 for other in file.head)
        if "file" in columns and (len(columns) > 1 or alone) and not any(key(t).startswith("chr") for t in titles):
            return SampleSheet(Table(file, line), line.number)
    return None


class SampleSheet:
    def __init__(self, table: Table, header_line: int) -> None:
        self._table, self._header_line, self._path = table, header_line, table.file.path
        self.files: set[Path] = set()  # every file that the rows name

    def items(self, defaults: ImportItem) -> list[ImportItem | Refused]:
        """A row that is wrong costs no other. The sheet's values win over the defaults."""
        try:
            with errors_name_file(self._path):
                rows = self._rows()
        except InputError as error:
            return [Refused(file_label(self._path), str(error))]
        entries: list[ImportItem | Refused] = []
        seen: dict[object, int] = {}
        for line, row in rows:
            try:
                item = self._item(row, defaults)
                identity = item.path.resolve(), item.dyes, item.reference and item.reference.path.resolve()
                if seen.setdefault(identity, line) != line:
                    raise InputError(f"{item.path.name} is already listed in line {seen[identity]}.")
                entries.append(item)
            except InputError as error:
                name = row.get("name") or PureWindowsPath(row["file"]).stem or f"line {line}"
                entries.append(Refused(name, f"{self._path.name}, line {line}: {error}"))
        return entries

    def _rows(self) -> list[tuple[int, dict[str, str]]]:
        titles = self._table.titles
        columns = [_column_of(title) for title in titles]
        for column in filter(None, columns):
            if columns.count(column) > 1:
                first, second = [title for title, found in zip(titles, columns, strict=True) if found == column][:2]
                raise InputError(f"Both '{first}' and '{second}' could be the column '{column}'. Keep one.")
        rows = []
        for line in self._table.file.records(self._header_line):
            if any(line.cells) and line.cells != titles and not line.cells[0].startswith("#"):
                if any(line.cells[len(titles) :]):
                    raise InputError(f"Line {line.number} has more cells than the header.")
                cells = (*line.cells, *[""] * len(titles))
                rows.append((line.number, {c: cell for c, cell in zip(columns, cells, strict=False) if c}))
            if line.number > _MOST_ROWS:
                raise InputError(f"It lists more than the limit of {_MOST_ROWS:,} samples.")
        if not rows:
            raise InputError("The sample sheet lists no samples.")
        return rows

    def _item(self, row: dict[str, str], defaults: ImportItem) -> ImportItem:
        columns = [column for column in ("file", "dye swap", "reference file", "probe map") if _stated(row, column)]
        paths = {column: self._located(row[column]) for column in columns}
        # Noted first, so that a file whose row is refused is not then imported without its settings.
        self.files |= {path.resolve() for path in paths.values() if path}
        if "file" not in paths:
            raise InputError("It names no file.")
        found = {column: path for column, path in paths.items() if path}
        if missing := [row[column] for column in paths if column not in found]:
            raise InputError(f"The file {PureWindowsPath(missing[0]).name} was not found beside the sheet.")
        settings: dict[str, Value] = dict(defaults.settings)
        sides = [dye for dye in OTHER_DYE if key(row.get(dye, "")) in _REFERENCE_WORDS]
        if len(sides) == 1:
            settings["import.test_dye"] = OTHER_DYE[sides[0]]
        for column, (setting, words) in _SETTINGS.items():
            if _stated(row, column):
                settings[setting] = _word(row, column, words)
        genome = row["genome"] if _stated(row, "genome") else defaults.genome
        item = ImportItem(
            found["file"], row.get("name", ""), settings, genome, found.get("probe map", defaults.probe_map)
        )
        if "dye swap" in found:
            item = dye_swap(item, ImportItem(found["dye swap"]))
        if "reference file" in found:
            if not (_stated(row, "dye") and _stated(row, "reference dye")):
                raise InputError("A row with a reference file needs both a dye and a reference dye.")
            dyes = _word(row, "dye", _DYES), _word(row, "reference dye", _DYES)
            item = pair_channels(item, dyes[0], ImportItem(found["reference file"]), dyes[1])
        return item

    def _located(self, written: str) -> Path | None:
        """The file as written, from the sheet's folder. It may since have been packed, or typed in another case."""
        path = self._path.parent / written.replace("\\", "/")
        try:
            if path.is_file():
                return path
            if PureWindowsPath(written).anchor and not path.parent.is_dir():  # a path on another computer
                path = self._path.parent / path.name
            names = [path.name.casefold() + packing for packing in ("", ".gz", ".bz2")]
            found = [other for other in path.parent.iterdir() if other.name.casefold() in names]
        except (OSError, ValueError):
            return None
        return found[0] if len(found) == 1 else None


def _stated(row: dict[str, str], column: str) -> bool:
    return key(row.get(column, "")) not in _UNSTATED


def _word(row: dict[str, str], column: str, words: dict[str, str]) -> str:
    if key(row[column]) not in words:
        raise InputError(f"The {column} must be {' or '.join(dict.fromkeys(words.values()))}, not '{row[column]}'.")
    return words[key(row[column])]
