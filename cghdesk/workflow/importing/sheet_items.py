"""Turns the rows of a sample sheet into import items."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath

from cghdesk.formats.arrays.registry import has_known_suffix
from cghdesk.formats.tables.reader import file_label
from cghdesk.formats.tables.reading import OTHER_DYE
from cghdesk.formats.tables.sample_sheet import SampleSheet
from cghdesk.formats.tables.sheet_columns import SheetColumn
from cghdesk.formats.tables.sheet_row import SheetRow
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.formats.text.file import PACKED_SUFFIXES
from cghdesk.model.errors import InputError
from cghdesk.model.gene_panels import GENE_PANEL_SETTING
from cghdesk.model.samples import Details
from cghdesk.model.settings import Value
from cghdesk.model.translocations import TRANSLOCATION_SETTING
from cghdesk.model.words import identifier_key
from cghdesk.workflow.importing.items import ImportItem, Refused, dye_swap, pair_channels
from cghdesk.workflow.importing.notices import sheet_notices
from cghdesk.workflow.importing.row_samples import SampleNames, named_sample, stray_names, unlisted_samples
from cghdesk.workflow.laboratory.presets import own_preset

_FILE_COLUMNS = (SheetColumn.FILE, SheetColumn.DYE_SWAP, SheetColumn.REFERENCE_FILE, SheetColumn.PROBE_MAP)
_SETTING_OF_COLUMN = {
    SheetColumn.DYE: "import.test_dye",
    SheetColumn.SEX: "sample.sex",
    SheetColumn.REFERENCE_SEX: "sample.reference_sex",
    SheetColumn.PRESET: "preset",
    SheetColumn.INVERT: "import.invert",
}


def items_from_sheet(sheet: SampleSheet, sheet_item: ImportItem, samples_in: SampleNames) -> list[ImportItem | Refused]:
    """One entry for each row. A row that is wrong costs no other.

    `sheet_item` is the sheet as it was dropped. Its settings, genome and probe map hold where a row states none.
    """
    try:
        with errors_name_file(sheet.path):
            content = sheet.read()
    except InputError as error:
        return [Refused.of_files(file_label(sheet.path), str(error), sheet_item.paths)]
    entries = [_row_entry(row, sheet_item, samples_in) for row in content.rows]
    entries = _refuse_repeats(sheet.path, content.rows, entries, samples_in)
    items = [entry for entry in entries if isinstance(entry, ImportItem)]
    refused = {"refused": len(entries) - len(items)} if len(items) < len(entries) else {}
    account = replace(content.account, rows_left_out=content.account.rows_left_out | refused)
    notices = (*sheet_notices(sheet, content), *unlisted_samples(items, samples_in))
    names = stray_names(items, samples_in)
    return [
        replace(entry, sheet_account=account, stray_names=names, notices=notices)
        if isinstance(entry, ImportItem)
        else entry
        for entry in entries
    ]


def _row_entry(row: SheetRow, sheet_item: ImportItem, samples_in: SampleNames) -> ImportItem | Refused:
    files = _find_files(row, sheet_item.path.parent)
    try:
        item = _row_item(row, files, sheet_item)
    except InputError as error:
        return _refusal(row, sheet_item.path, str(error), (*files.values(), *sheet_item.paths))
    item = replace(item, only_sample=named_sample(item, samples_in(item.path)))
    if item.only_sample and row.states(SheetColumn.INVERT):  # unlike one for the whole file, it spares no sample
        item = replace(item, sample_settings={item.name: {"import.invert": row.choice(SheetColumn.INVERT)}})
    return item


def _refuse_repeats(
    sheet: Path, rows: list[SheetRow], entries: list[ImportItem | Refused], samples_in: SampleNames
) -> list[ImportItem | Refused]:
    """A row that names none of a file's samples takes them all, and so repeats any row that names one."""
    naming_lines = {
        entry.values_key: row.line
        for row, entry in zip(rows, entries, strict=True)
        if isinstance(entry, ImportItem) and entry.only_sample
    }
    first_lines: dict[object, int] = {}
    checked = list(entries)
    for index, (row, item) in enumerate(zip(rows, entries, strict=True)):
        if isinstance(item, Refused):
            continue
        first_line = first_lines.setdefault((item.values_key, item.only_sample), row.line)
        if not item.only_sample and item.values_key in naming_lines:
            naming_line = naming_lines[item.values_key]
            cause = f"{item.path.name} has no sample of this name or ID, as it has for line {naming_line}."
        elif first_line != row.line:
            cause = f"{item.path.name} is already listed in line {first_line}."
            if not item.only_sample and len(samples_in(item.path).samples) > 1:
                cause += " That row took all of its samples, for none has the name or ID of a row."
        else:
            continue
        checked[index] = _refusal(row, sheet, cause, item.paths)
    return checked


def _refusal(row: SheetRow, sheet: Path, cause: str, paths: tuple[Path, ...]) -> Refused:
    refused = Refused.of_files(_row_name(row), f"{sheet.name}, line {row.line}: {cause}", paths)
    return replace(refused, details=_row_details(row))


def _row_item(row: SheetRow, files: dict[SheetColumn, Path], sheet_item: ImportItem) -> ImportItem:
    if not row.states(SheetColumn.FILE):
        raise InputError("It names no file.")
    if row.says_yes(SheetColumn.DYE_SWAP):
        raise InputError("The dye swap must be the file of the second array. For a single array, state its dye.")
    for column in _FILE_COLUMNS:
        if row.states(column) and column not in files:
            raise InputError(f"The file {PureWindowsPath(row.text(column)).name} was not found beside the sheet.")
    item = replace(
        sheet_item,
        path=files[SheetColumn.FILE],
        name=_stated_name(row),
        details=_row_details(row),
        settings={**sheet_item.settings, **_row_settings(row)},
        genome=row.text(SheetColumn.GENOME) if row.states(SheetColumn.GENOME) else sheet_item.genome,
        probe_map=files.get(SheetColumn.PROBE_MAP, sheet_item.probe_map),
        sheet=sheet_item.path,
    )
    if SheetColumn.DYE_SWAP in files:
        item = dye_swap(item, ImportItem(files[SheetColumn.DYE_SWAP]))
    if SheetColumn.REFERENCE_FILE in files:
        if not (row.states(SheetColumn.DYE) and row.states(SheetColumn.REFERENCE_DYE)):
            raise InputError("A row with a reference file needs both a dye and a reference dye.")
        reference = ImportItem(files[SheetColumn.REFERENCE_FILE])
        item = pair_channels(item, row.choice(SheetColumn.DYE), reference, row.choice(SheetColumn.REFERENCE_DYE))
    return item


def _row_settings(row: SheetRow) -> dict[str, Value]:
    settings: dict[str, Value] = {}
    if dye := row.targets_test_dye():
        settings["import.test_dye"] = dye
    if row.states(SheetColumn.REFERENCE_DYE) and not row.states(SheetColumn.REFERENCE_FILE):
        dye = OTHER_DYE[row.choice(SheetColumn.REFERENCE_DYE)]
        if row.states(SheetColumn.DYE) and row.choice(SheetColumn.DYE) != dye:
            raise InputError("The test and the reference have one dye, which takes a reference file.")
        settings["import.test_dye"] = dye
    for column, setting in _SETTING_OF_COLUMN.items():
        if row.states(column):
            own = own_preset(row.text(column)) if column is SheetColumn.PRESET else None
            settings[setting] = own.name if own else row.choice(column)
    if row.states(SheetColumn.PURITY):
        settings["tumour.purity"] = row.percentage(SheetColumn.PURITY)
    if row.states(SheetColumn.GENE_PANEL):
        settings[GENE_PANEL_SETTING] = row.text(SheetColumn.GENE_PANEL)
    if row.states(SheetColumn.TRANSLOCATION) and not row.says_none(SheetColumn.TRANSLOCATION):
        settings[TRANSLOCATION_SETTING] = row.text(SheetColumn.TRANSLOCATION)
    return settings


def _row_details(row: SheetRow) -> Details:
    return Details(
        identifier=row.text(SheetColumn.IDENTIFIER),
        specimen=row.text(SheetColumn.SPECIMEN),
        indication=row.text(SheetColumn.INDICATION),
        patient_name=row.text(SheetColumn.PATIENT_NAME),
        birth_date=row.text(SheetColumn.BIRTH_DATE),
        referrer=row.text(SheetColumn.REFERRER),
        family=row.text(SheetColumn.FAMILY),
        relation=row.text(SheetColumn.RELATION),
        patient_id=row.text(SheetColumn.PATIENT_ID),
        mother=row.text(SheetColumn.MOTHER) if identifier_key(row.text(SheetColumn.MOTHER)) else "",
        father=row.text(SheetColumn.FATHER) if identifier_key(row.text(SheetColumn.FATHER)) else "",
        cycle=row.text(SheetColumn.CYCLE),
        group=row.text(SheetColumn.GROUP),
        matched_normal=row.text(SheetColumn.MATCHED_NORMAL) if row.states(SheetColumn.MATCHED_NORMAL) else "",
        phenotype=row.text(SheetColumn.PHENOTYPE),
    )


def _stated_name(row: SheetRow) -> str:
    """Never the patient's own, for a sample's name goes into every export."""
    return row.text(SheetColumn.NAME) or row.text(SheetColumn.IDENTIFIER)


def _row_name(row: SheetRow) -> str:
    return _stated_name(row) or PureWindowsPath(row.text(SheetColumn.FILE)).stem or f"line {row.line}"


def _find_files(row: SheetRow, folder: Path) -> dict[SheetColumn, Path]:
    """The files that a row names, as far as they exist."""
    files = {}
    for column in _FILE_COLUMNS:
        if row.states(column) and (path := _find_file(row.text(column), folder)):
            files[column] = path
    return files


def _find_file(written: str, folder: Path) -> Path | None:
    """The file as written, from the sheet's folder. It may be packed, or typed in another case or without suffix."""
    path = folder / written.replace("\\", "/")
    try:
        if path.is_file():
            return path
        if PureWindowsPath(written).anchor and not path.parent.is_dir():  # a path on another computer
            path = folder / path.name
        name = path.name.casefold()
        names = [name, *(name + suffix for suffix in PACKED_SUFFIXES)]
        others = list(path.parent.iterdir())
        matches = [other for other in others if other.name.casefold() in names] or [
            other for other in others if has_known_suffix(other) and file_label(other).casefold() == name
        ]
    except (OSError, ValueError):
        return None
    return matches[0] if len(matches) == 1 else None
