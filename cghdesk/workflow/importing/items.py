"""What is to be imported, and what comes of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from cghdesk.formats.tables.reading import Options, TableLayout
from cghdesk.formats.text.file import unpacked_name
from cghdesk.model.probes import Probes
from cghdesk.model.settings import ImportSettings, Stored, fields_of


@dataclass(frozen=True)
class ImportItem:
    path: Path
    name: str = ""  # empty for the file's own; in a table of many samples, it goes before each column's name
    settings: Stored = field(default_factory=dict)
    genome: str = ""  # a name or folder; empty for the file's own build
    probe_map: Path | None = None  # gives or replaces positions
    layout: TableLayout | None = None
    companions: tuple[Path, ...] = ()  # clone, design and platform tables: they give only what the file lacks
    partner: Path | None = None  # NimbleGen's file of the other channel
    swapped: "ImportItem | None" = None  # the second array of a dye swap
    reference: "ImportItem | None" = None  # the array that gives the reference channel
    dyes: tuple[str, str] = ("", "")  # with `reference`: the dye that is taken from this array, and from that one

    @property
    def label(self) -> str:
        return self.name or file_label(self.path)

    def setting(self, name: str) -> str:
        """One of ImportSettings, checked."""
        declared = fields_of(ImportSettings)[name]
        return str(declared.parse(f"import.{name}", self.settings.get(f"import.{name}", declared.default)))

    @property
    def options(self) -> Options:
        layout = self.layout
        if layout is not None:
            chosen = {"import.value_scale": layout.value_scale, "import.position_unit": layout.position_unit}
            checked = ImportItem(self.path, settings=chosen)
            layout = TableLayout(tuple(layout.roles), checked.setting("value_scale"), checked.setting("position_unit"))
        return Options(self.setting("value_scale"), self.setting("position_unit"), self.setting("chromosome"), layout)


@dataclass(frozen=True)
class Imported:
    name: str
    probes: Probes
    settings: Stored
    genome: str  # the name or folder to analyse with; empty when none is known


@dataclass(frozen=True)
class Refused:
    name: str
    message: str


def file_label(path: Path) -> str:
    """A sample's name from its file's."""
    return unpacked_name(path).stem or path.name


def dye_swap(first: ImportItem, second: ImportItem) -> ImportItem:
    """One sample from two arrays. Its test dye is that of the first; the second has the other."""
    return replace(first, swapped=second)


def pair_channels(test: ImportItem, test_dye: str, reference: ImportItem, reference_dye: str) -> ImportItem:
    """One sample from a channel of one array against a channel of another."""
    return replace(test, reference=reference, dyes=(test_dye, reference_dye))
