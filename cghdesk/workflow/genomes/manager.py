"""Lists the genomes, and changes or removes those in the user's folder, each in one step or not at all."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from cghdesk.genome.build import ASSEMBLIES
from cghdesk.genome.catalogue import build_name, forget_loaded, pack_folders
from cghdesk.locations import resource, user_folder
from cghdesk.model.errors import InputError
from cghdesk.version import __version__

TABLES = {
    "chromosomes": "Chromosome lengths",
    "cytobands": "Bands",
    "par": "Pseudo-autosomal regions",
    "gc": "GC content",
    "genes": "Genes",
    "exons": "Exons",
    "clingen_genes": "ClinGen dosage genes",
    "clingen_regions": "ClinGen dosage regions",
    "common_cnvs": "Common CNVs",
}
ORIGINS = "origins.json"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")


@dataclass(frozen=True)
class Origin:
    """Where one table of a pack came from. Dates are ISO 8601, and empty when unknown."""

    source: str
    release: str = ""
    installed: str = ""
    note: str = ""


@dataclass(frozen=True)
class Listing:
    name: str
    assembly: str
    folder: Path
    embedded: bool  # the product carries this build, so it stays when the installed pack is removed
    installed: bool
    tables: dict[str, Origin]  # by the keys of TABLES


def list_genomes() -> list[Listing]:
    """Quick, for it reads no table."""
    return [
        Listing(
            name,
            ASSEMBLIES.get(name, name),
            folder,
            embedded=resource("genomes", name).is_dir(),
            installed=folder == user_folder("genomes", name),
            tables=origins_of(folder),
        )
        for name, folder in sorted(pack_folders().items())
    ]


def table_path(folder: Path, table: str) -> Path:
    return folder / f"{table}.tsv.gz"


def origins_of(folder: Path) -> dict[str, Origin]:
    try:
        stored = json.loads((folder / ORIGINS).read_text("utf-8"))
        origins = {table: Origin(**fields) for table, fields in stored.items()}
    except (OSError, ValueError, TypeError, AttributeError):  # a pack needs no such file
        origins = {}
    unstated = Origin(f"Embedded in cghdesk {__version__}" if folder.parent == resource("genomes") else "Unknown")
    return {table: origins.get(table, unstated) for table in TABLES if table_path(folder, table).is_file()}


def pack_name(spelling: str) -> str:
    name = build_name(spelling)
    if not _NAME.fullmatch(name):
        raise InputError(f"'{spelling}' cannot name a genome. Use up to 40 letters, digits, hyphens and underscores.")
    return next((known for known in pack_folders() if known.lower() == name.lower()), name)


@contextmanager
def changing(name: str) -> Iterator[tuple[Path, dict[str, Origin]]]:
    """Yields a copy of what the genome has, and its origins. When the block ends well, the copy is the pack."""
    with _workroom(name) as room:
        # The copy has the pack's own name, because a build that is not known by its lengths is known by its folder.
        draft, target = room / "new" / name, user_folder("genomes", name)
        draft.mkdir(parents=True)
        origins: dict[str, Origin] = {}
        if present := pack_folders().get(name):
            origins = origins_of(present)
            for table in origins:
                shutil.copyfile(table_path(present, table), table_path(draft, table))
        yield draft, origins
        (draft / ORIGINS).write_text(json.dumps({key: asdict(value) for key, value in origins.items()}), "utf-8")
        if target.exists():
            target.rename(room / "old")
        draft.rename(target)


def remove_genome(name: str) -> None:
    """Remove an installed pack. An embedded genome of that name comes back as it was."""
    if not any(listing.installed and listing.name == build_name(name) for listing in list_genomes()):
        raise InputError(f"No genome called {name} has been installed, and an embedded one cannot be removed.")
    with _workroom(build_name(name)) as room:
        user_folder("genomes", build_name(name)).rename(room / "removed")


@contextmanager
def _workroom(name: str) -> Iterator[Path]:
    """A hidden folder beside the packs, so that a rename moves a whole pack in or out."""
    from filelock import FileLock, Timeout  # here, because it is slow to import

    room, target = user_folder("genomes", f".{name}.work"), user_folder("genomes", name)

    def clear() -> None:
        if (room / "old").is_dir() and not target.exists():  # stopped between the two renames
            (room / "old").rename(target)
        shutil.rmtree(room, ignore_errors=True)
        forget_loaded()

    try:
        room.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(room.parent / ".lock", timeout=0):
            clear()
            room.mkdir()
            try:
                yield room
            finally:
                clear()
    except Timeout as error:
        raise InputError("Another genome is being installed. Try again when that has finished.") from error
    except OSError as error:
        raise InputError(f"The genome {name} cannot be changed: {error.strerror or error}.") from error
