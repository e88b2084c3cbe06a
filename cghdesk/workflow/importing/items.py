"""What is to be imported, and what comes of it."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from cghdesk.formats.tables.positions import PositionUnit
from cghdesk.formats.tables.reader import ReadOptions, TableLayout, file_label
from cghdesk.formats.tables.scales import Scale
from cghdesk.model.account import TableAccount
from cghdesk.model.probes import Probes
from cghdesk.model.progress import Progress, silent
from cghdesk.model.samples import Details
from cghdesk.model.settings import ImportSettings, Stored, Value, fields_of
from cghdesk.workflow.importing.checksums import checksums_of


class PositionTable(NamedTuple):
    path: Path
    is_probe_map: bool  # it replaces the positions that a file has; a companion table only gives what the file lacks


@dataclass(frozen=True)
class ImportItem:
    """An array or a table to import, with the other files that belong to it."""

    path: Path
    name: str = ""  # empty for the file's own; in a table of many samples, it goes before each column's name
    settings: Stored = field(default_factory=dict)
    _: KW_ONLY
    genome: str = ""  # a name or folder; empty for the file's own build
    probe_map: Path | None = None  # gives or replaces positions
    layout: TableLayout | None = None
    companions: tuple[Path, ...] = ()  # clone, design and platform tables: they give only what the file lacks
    partner: Path | None = None  # the file of the other channel, or of the alleles, where each has its own
    swapped: "ImportItem | None" = None  # the second array of a dye swap
    reference: "ImportItem | None" = None  # the array that gives the reference channel
    dyes: tuple[str, str] = ("", "")  # with `reference`: the dye that is taken from this array, and from that one
    sheet: Path | None = None  # the sample sheet that listed it
    only_sample: str = ""  # the one of the file's that the sheet's row names
    stray_names: frozenset[str] = frozenset()  # those of the sheet's names and IDs that their own files do not bear
    sheet_account: TableAccount | None = None
    notices: tuple[str, ...] = ()  # what the user should be told of the sheet
    details: Details = field(default_factory=Details)  # from the sheet
    sample_settings: Mapping[str, Stored] = field(default_factory=dict)  # for single samples of a table, by name

    @property
    def label(self) -> str:
        return self.name or file_label(self.path)

    @property
    def paths(self) -> tuple[Path, ...]:
        """Every file that goes into the item's samples, its own first."""
        paths = [self.path, self.partner, *self.companions, self.probe_map, self.sheet]
        for other in (self.swapped, self.reference):
            if other:
                paths += other.paths
        return tuple(dict.fromkeys(path for path in paths if path))

    @property
    def values_key(self) -> object:
        """Equal for two items that read the same values. A file may serve twice if its channels pair differently."""
        reference = self.reference.path.resolve() if self.reference else None
        return self.path.resolve(), self.dyes, reference

    @property
    def position_tables(self) -> list[PositionTable]:
        """In the order in which they are joined to the file."""
        tables = [PositionTable(path, is_probe_map=False) for path in self.companions]
        if self.probe_map:
            tables.append(PositionTable(self.probe_map, is_probe_map=True))
        return tables

    def setting(self, name: str) -> str:
        """One of ImportSettings. A wrong value raises SettingsError."""
        default = fields_of(ImportSettings)[name].default
        return _parse_setting(name, self.settings.get(f"import.{name}", default))

    @property
    def options(self) -> ReadOptions:
        layout = self.layout
        if layout is not None:  # it may come from the preferences, so it is checked as the settings are
            layout = TableLayout(
                roles=tuple(layout.roles),
                value_scale=_parse_setting("value_scale", layout.value_scale),
                position_unit=_parse_setting("position_unit", layout.position_unit),
            )
        return ReadOptions(
            value_scale=Scale(self.setting("value_scale")),
            position_unit=PositionUnit(self.setting("position_unit")),
            chromosome=self.setting("chromosome"),
            layout=layout,
        )


@dataclass(frozen=True)
class Imported:
    name: str
    probes: Probes
    settings: Stored
    genome: str  # the name or folder to analyse with; empty when none is known
    details: Details = field(default_factory=Details)
    notices: tuple[str, ...] = ()  # for the user, and not to be stored
    _: KW_ONLY
    name_in_file: str = ""
    keeps_scale: bool = False  # a scale that is stated for its file spares it


@dataclass(frozen=True)
class Refused:
    """A sample that could not be imported. Its files are still the user's input, which no export may write over."""

    name: str
    message: str
    input_checksums: tuple[str, ...] = field(default=(), compare=False)  # as in Source
    paths: tuple[Path, ...] = field(default=(), compare=False)
    details: Details = field(default_factory=Details, compare=False)  # so that an embryo stays in its cycle

    @classmethod
    def of_files(cls, name: str, message: str, paths: tuple[Path, ...], progress: Progress = silent) -> Self:
        return cls(name, message, checksums_of(paths, progress), paths)


def input_paths(plan: Iterable[ImportItem | Refused]) -> set[Path]:
    """Every file that a plan reads or has refused, resolved: sheets, partners and tables of positions too."""
    return {path.resolve() for entry in plan for path in entry.paths}


def dye_swap(first: ImportItem, second: ImportItem) -> ImportItem:
    """One sample from two arrays. Its test dye is that of the first; the second has the other."""
    return replace(first, swapped=second)


def pair_channels(test: ImportItem, test_dye: str, reference: ImportItem, reference_dye: str) -> ImportItem:
    """One sample from a channel of one array against a channel of another."""
    return replace(test, reference=reference, dyes=(test_dye, reference_dye))


def _parse_setting(name: str, value: Value) -> str:
    return str(fields_of(ImportSettings)[name].parse(f"import.{name}", value))
