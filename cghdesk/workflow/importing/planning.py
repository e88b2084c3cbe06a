"""Sorts out what the user dropped: samples, sample sheets, the two files of one array, and companion tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cghdesk.formats.arrays.geo import GeoValues
from cghdesk.formats.arrays.nimblegen import NimbleGenPair
from cghdesk.formats.arrays.registry import reader_of
from cghdesk.formats.tables.plain import PlainTable
from cghdesk.formats.tables.reading import Options, Reader
from cghdesk.formats.text.failures import errors_name_file
from cghdesk.formats.text.file import TextFile, unpacked_name
from cghdesk.model.errors import InputError
from cghdesk.model.settings import Stored
from cghdesk.workflow.importing import sample_sheet
from cghdesk.workflow.importing.items import ImportItem, Refused, file_label

NO_VALUES = (
    "It holds no ratios or signals. A table of positions is imported together with the files that lack them, "
    "or is chosen as a probe map."
)
# A scanner's folder also holds images, grids and reports.
_SUFFIXES = {
    ".txt", ".tsv", ".csv", ".tab", ".xls", ".xlsx", ".ods", ".agi", ".gpr", ".pair", ".pos", ".ndf", ".cnr", ".cn",
    ".soft", ".bed", ".bedgraph",
}  # fmt: skip


def plan_import(
    paths: Sequence[Path], settings: Stored | None = None, genome: str = "", probe_map: Path | None = None
) -> list[ImportItem | Refused]:
    """One entry for each array or table, in the order given. Only the first lines of each file are read."""
    defaults = ImportItem(Path(), settings=dict(settings or {}), genome=genome, probe_map=probe_map)
    survey = _Survey()
    entries: list[tuple[ImportItem | Refused, bool]] = []  # each with whether a sheet gave it
    listed: set[Path] = set()
    for path in _files(paths, probe_map):
        if isinstance(path, Refused):
            entries.append((path, False))
        elif isinstance(found := survey.look(path), sample_sheet.SampleSheet):
            entries += [(row, True) for row in found.items(defaults)]
            listed |= found.files
        else:
            entries.append((replace(defaults, path=path), False))
    return survey.completed(entries, listed)


def _files(paths: Sequence[Path], probe_map: Path | None) -> Iterator[Path | Refused]:
    seen = {probe_map.resolve()} if probe_map else set()
    for path in map(Path, paths):
        found = _in_folder(path) if path.is_dir() else [path]
        if not found:
            yield Refused(path.name, f"{path.name}: The folder holds no array files or tables.")
        for file in found:
            if file.resolve() not in seen:
                seen.add(file.resolve())
                yield file


def _in_folder(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if unpacked_name(path).suffix.lower() in _SUFFIXES
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )


class _Survey:
    """Knows each file by its first lines."""

    def __init__(self) -> None:
        self._found: dict[Path, Reader | sample_sheet.SampleSheet | None] = {}
        self._used: set[Path] = set()

    def look(self, path: Path) -> Reader | sample_sheet.SampleSheet | None:
        """None for a file that cannot be read. Loading it will say why."""
        if path not in self._found:
            try:
                with errors_name_file(path):
                    file = TextFile(path)
                    self._found[path] = sample_sheet.recognise(file) or reader_of(file, Options())
            except InputError:
                self._found[path] = None
        return self._found[path]

    def _reader(self, entry: ImportItem | Refused) -> Reader | None:
        found = self.look(entry.path) if isinstance(entry, ImportItem) else None
        return found if isinstance(found, Reader) else None

    def completed(
        self, entries: list[tuple[ImportItem | Refused, bool]], listed: set[Path]
    ) -> list[ImportItem | Refused]:
        """Samples get their partners and companions. Those, and files that a sheet lists, are not imported again."""
        self._used = set(listed)
        readers = [self._reader(entry) for entry, _ in entries]
        tables = [reader for reader in readers if reader and _is_companion(reader)]
        channels = defaultdict(list)
        for reader in dict.fromkeys(readers):
            if isinstance(reader, NimbleGenPair) and reader.dye:
                channels[reader.array].append(reader)
        done: dict[int, ImportItem | Refused] = {}
        # The sheets' rows first and the tables last, so that each knows whether an earlier one has used it.
        for i in sorted(range(len(entries)), key=lambda i: (not entries[i][1], readers[i] in tables)):
            entry, from_sheet = entries[i]
            if isinstance(entry, Refused):
                done[i] = entry
            elif from_sheet or entry.path.resolve() not in self._used:
                try:
                    done[i] = self._complete(entry, tables, channels)
                except InputError as error:
                    done[i] = Refused(entry.label, f"{entry.path.name}: {error}")
        return [done[i] for i in sorted(done)]

    def _complete(self, item: ImportItem, tables: list[Reader], channels: dict[str, list[NimbleGenPair]]) -> ImportItem:
        if (reader := self._reader(item)) is None:
            return item
        if not reader.has_values and not isinstance(reader, PlainTable):  # a plain table's roles can be corrected
            raise InputError(NO_VALUES)
        if item.swapped:
            item = replace(item, swapped=self._complete(item.swapped, tables, channels))
        if isinstance(reader, NimbleGenPair) and reader.dye and not item.reference:
            partner = self._partner(reader, channels[reader.array])
            if partner:
                self._used.add(partner.resolve())
                item = replace(item, partner=partner, name=item.name or reader.array)
        companions = _companions(reader, tables) if reader.has_values and reader.has_keys else []
        self._used |= {table.path.resolve() for table in companions}
        return replace(item, companions=tuple(table.path for table in companions))

    def _partner(self, reader: NimbleGenPair, dropped: list[NimbleGenPair]) -> Path | None:
        """The other channel's file: one that was dropped along, or else the one beside it."""
        others = [other.path for other in dropped if other.dye != reader.dye]
        others = [path for path in others if path.parent == reader.path.parent] or others
        if len(others) > 1:
            raise InputError(f"Both {others[0].name} and {others[1].name} could be its other channel.")
        ours, theirs = ("532", "635") if reader.dye == "cy3" else ("635", "532")
        beside = reader.path.with_name(theirs.join(reader.path.name.rsplit(ours, 1)))
        for path in (*others, beside):
            other = self.look(path)
            if isinstance(other, NimbleGenPair) and other.array == reader.array and other.dye != reader.dye:
                return path
        return None


def _is_companion(reader: Reader) -> bool:
    if reader.has_values or not reader.has_keys:
        return False
    return not isinstance(reader, PlainTable) or (reader.has_positions and not reader.problem())


def _companions(reader: Reader, tables: list[Reader]) -> list[Reader]:
    """At most one table of each format, those with positions first."""
    family = [table for table in tables if reader.family and table.family == reader.family]
    fitting = family or [table for table in tables if not table.family and not reader.has_positions]
    chosen = []
    for kind in sorted({table.format for table in fitting}, reverse=True):
        rivals = [table for table in fitting if table.format == kind]
        design = reader.source.design.lower()
        named = [
            table for table in rivals if design and design in (table.source.design or file_label(table.path)).lower()
        ]
        if not named and isinstance(reader, NimbleGenPair) and reader.has_positions:
            continue  # another design's table has nothing to give it
        rivals = named or [
            table for table in rivals if not (design and isinstance(reader, GeoValues) and table.source.design)
        ]
        rivals = [table for table in rivals if table.path.parent == reader.path.parent] or rivals
        if len(rivals) > 1:
            raise InputError(
                f"Both {rivals[0].path.name} and {rivals[1].path.name} could give its positions. Import it with one."
            )
        chosen += rivals
    return chosen
