"""Sorts out what the user dropped: samples, sample sheets, the two files of one array, and companion tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cghdesk.formats.arrays.registry import has_known_suffix, reader_for
from cghdesk.formats.tables.reader import NO_VALUES, Reader, ReadOptions
from cghdesk.formats.tables.sample_sheet import SampleSheet
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.formats.text.file import TextFile
from cghdesk.model.errors import InputError
from cghdesk.model.settings import Stored
from cghdesk.workflow.importing.items import ImportItem, Refused, input_paths
from cghdesk.workflow.importing.row_samples import NamesInFile
from cghdesk.workflow.importing.sheet_items import items_from_sheet

_HIDDEN_PREFIXES = (".", "~$")  # the second marks Office's lock files


def plan_import(
    paths: Sequence[Path],
    settings: Stored | None = None,
    genome: str = "",
    probe_map: Path | None = None,
    on_sheet: Callable[[SampleSheet], None] | None = None,
) -> list[ImportItem | Refused]:
    """One entry for each array or table, in the order given.

    Only the first lines of each file are read, unless it is refused: then it is read for its checksum.
    `on_sheet` sees each sample sheet before its rows are read, and may change the roles of its columns.
    """
    settings = dict(settings or {})
    heads = _FileHeads()
    entries: list[ImportItem | Refused] = []
    for path in _expand_folders(paths, probe_map):
        if isinstance(path, Refused):
            entries.append(path)
            continue
        item = ImportItem(path, settings=settings, genome=genome, probe_map=probe_map)
        if sheet := heads.sheet(path):
            if on_sheet:
                on_sheet(sheet)
            entries += items_from_sheet(sheet, item, heads.sample_names)
        else:
            entries.append(item)
    return _FileMatcher(entries, heads).plan()


def _expand_folders(paths: Sequence[Path], probe_map: Path | None) -> Iterator[Path | Refused]:
    """Each file once, but never the probe map. An empty folder is refused."""
    seen = {probe_map.resolve()} if probe_map else set()
    for path in map(Path, paths):
        files = _files_in(path) if path.is_dir() else [path]
        if not files:
            yield Refused(path.name, f"{path.name}: The folder holds no array files or tables.")
        for file in files:
            if file.resolve() not in seen:
                seen.add(file.resolve())
                yield file


def _files_in(folder: Path) -> list[Path]:
    files = []
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith(_HIDDEN_PREFIXES) for part in path.relative_to(folder).parts)
        if has_known_suffix(path) and not is_hidden and not path.is_dir():
            files.append(path)
    return sorted(files)


class _FileHeads:
    """Knows each file by its first lines, which it reads once.

    A file that cannot be read is neither a sheet nor has a reader. Loading it will say why.
    """

    def __init__(self) -> None:
        self._heads: dict[Path, Reader | SampleSheet | None] = {}
        self._names: dict[Path, NamesInFile] = {}

    def reader(self, path: Path) -> Reader | None:
        head = self._head(path)
        return head if isinstance(head, Reader) else None

    def sample_names(self, path: Path) -> NamesInFile:
        if path not in self._names:
            reader = self.reader(path)
            try:
                with errors_name_file(path):
                    names = NamesInFile(reader.sample_names(), reader.unread_names()) if reader else NamesInFile()
            except InputError:
                names = NamesInFile()
            self._names[path] = names
        return self._names[path]

    def sheet(self, path: Path) -> SampleSheet | None:
        head = self._head(path)
        return head if isinstance(head, SampleSheet) else None

    def _head(self, path: Path) -> Reader | SampleSheet | None:
        if path not in self._heads:
            try:
                with errors_name_file(path):
                    file = TextFile(path)
                    self._heads[path] = SampleSheet.recognise(file) or reader_for(file, ReadOptions())
            except InputError:
                self._heads[path] = None
        return self._heads[path]


class _FileMatcher:
    """Gives each array its partner file and its companion tables, from among the files that came with it."""

    def __init__(self, entries: list[ImportItem | Refused], heads: _FileHeads) -> None:
        self._entries = entries
        self._heads = heads
        paths = [entry.path for entry in entries if isinstance(entry, ImportItem)]
        readers = [reader for reader in map(heads.reader, paths) if reader]
        self._companions = [reader for reader in readers if reader.is_companion]
        self._channel_files = [reader for reader in dict.fromkeys(readers) if reader.dye]

    def plan(self) -> list[ImportItem | Refused]:
        """The entries in their order, without the files that became part of another entry."""
        planned: dict[int, ImportItem | Refused] = {}
        dropped_items: dict[int, ImportItem] = {}
        for index, entry in enumerate(self._entries):
            if isinstance(entry, Refused):
                planned[index] = entry
            elif entry.sheet:
                planned[index] = self._complete(entry)
            else:
                dropped_items[index] = entry
        # This holds the files of refused rows too, so that those are not imported without their row's settings.
        used = input_paths(planned.values())
        # Companion tables last, so that each is known to be used or not.
        for index in sorted(dropped_items, key=lambda index: self._is_companion(dropped_items[index])):
            item = dropped_items[index]
            if item.path.resolve() not in used:
                planned[index] = self._complete(item)
                used |= input_paths([planned[index]])
        return [planned[index] for index in sorted(planned)]

    def _is_companion(self, item: ImportItem) -> bool:
        return self._heads.reader(item.path) in self._companions

    def _complete(self, item: ImportItem) -> ImportItem | Refused:
        label = item.label
        try:
            self._refuse_without_values(item)
            item = self._with_partner(item)
            return self._with_companions(item)
        except InputError as error:
            return Refused.of_files(label, f"{item.path.name}: {error}", item.paths)

    def _refuse_without_values(self, item: ImportItem) -> None:
        reader = self._heads.reader(item.path)
        if reader is None:
            return
        if not reader.has_values and not reader.takes_layout:  # with a layout, the user can still point them out
            raise InputError(NO_VALUES)
        if item.swapped:
            self._refuse_without_values(item.swapped)

    def _with_partner(self, item: ImportItem) -> ImportItem:
        reader = self._heads.reader(item.path)
        if reader is None:
            return item
        if item.swapped:
            item = replace(item, swapped=self._with_partner(item.swapped))
        if reader.needs_partner and not item.reference and (partner := self._find_partner(reader)):
            item = replace(item, partner=partner, name=item.name or reader.array_name)
        return item

    def _find_partner(self, reader: Reader) -> Path | None:
        """The other channel's file: one that was dropped along, or else the one beside it."""
        partners = _prefer_same_folder(reader, [other for other in self._channel_files if reader.is_partner(other)])
        if len(partners) > 1:
            raise InputError(f"Both {partners[0].path.name} and {partners[1].path.name} could be its other channel.")
        if partners:
            return partners[0].path
        path = reader.usual_partner_path()
        other = self._heads.reader(path) if path else None
        return path if other and reader.is_partner(other) else None

    def _with_companions(self, item: ImportItem) -> ImportItem:
        reader = self._heads.reader(item.path)
        if reader is None:
            return item
        if item.swapped:
            item = replace(item, swapped=self._with_companions(item.swapped))
        return replace(item, companions=self._find_companions(reader))

    def _find_companions(self, reader: Reader) -> tuple[Path, ...]:
        """At most one table of each format. Among several, none is guessed."""
        fitting = reader.fitting_companions(self._companions)
        paths = []
        for table_format in dict.fromkeys(table.format for table in fitting):
            tables = _prefer_same_folder(reader, [table for table in fitting if table.format == table_format])
            if len(tables) > 1:
                first, second = (table.path.name for table in tables[:2])
                raise InputError(f"Both {first} and {second} could give its positions. Import it with one.")
            paths.append(tables[0].path)
        return tuple(paths)


def _prefer_same_folder(reader: Reader, others: list[Reader]) -> list[Reader]:
    return [other for other in others if other.path.parent == reader.path.parent] or others
