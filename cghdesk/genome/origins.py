"""Where each table came from, and which copy of a table is in use."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from cghdesk.genome.tables import table_path
from cghdesk.locations import resource, user_folder

_ORIGINS_FILE = "origins.json"
_EMBEDDED = "Embedded"  # every version begins the source of its own tables so
# Lengths, bands and GC belong to the assembly. These improve from one version of the product to the next.
_RENEWED_TABLES = ("genes", "exons", "clingen_genes", "clingen_regions", "common_cnvs")


@dataclass(frozen=True)
class TableOrigin:
    """Where one table came from. Dates are ISO 8601, and empty when unknown.

    The fields' names are stored in installed packs.
    """

    source: str = "Unknown"
    release: str = ""
    installed: str = ""
    note: str = ""

    @property
    def is_embedded(self) -> bool:
        return self.source.startswith(_EMBEDDED)

    @property
    def provider(self) -> str:
        return self.source.removeprefix(f"{_EMBEDDED}: ")


def read_origins(folder: Path) -> dict[str, TableOrigin]:
    """Those that a folder states. A pack needs to state none."""
    try:
        stored = json.loads((folder / _ORIGINS_FILE).read_text("utf-8"))
        return {table: TableOrigin(**fields) for table, fields in stored.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def write_origins(folder: Path, origins: Mapping[str, TableOrigin]) -> Path:
    path = folder / _ORIGINS_FILE
    path.write_text(json.dumps({table: asdict(origin) for table, origin in origins.items()}), "utf-8")
    return path


def folder_of(table: str, pack: Path) -> Path:
    """The pack, or the embedded genome where an installed one lacks a table or holds an older embedded copy.

    So what a user has installed stays, and all else follows the product.
    """
    embedded = resource("genomes", pack.name)
    is_installed = pack == user_folder("genomes", pack.name)
    if not (is_installed and table in _RENEWED_TABLES and table_path(embedded, table).is_file()):
        return pack
    deciding = "genes" if table == "exons" else table  # exons belong to their own gene table
    origin = read_origins(pack).get(deciding, TableOrigin())
    return pack if table_path(pack, deciding).is_file() and not origin.is_embedded else embedded
