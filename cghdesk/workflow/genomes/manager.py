"""Lists the genomes, and changes or removes those in the user's folder, each in one step or not at all."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cghdesk.genome.build import ASSEMBLIES, Genome
from cghdesk.genome.catalogue import build_name, forget_loaded, pack_folders
from cghdesk.genome.origins import TableOrigin, folder_of, read_origins, write_origins
from cghdesk.genome.tables import table_path
from cghdesk.locations import resource, user_folder
from cghdesk.model.errors import InputError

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
_REPLACED_PACK = "old"  # in the work folder
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")


@dataclass(frozen=True, kw_only=True)
class GenomeListing:
    name: str
    assembly: str
    folder: Path
    embedded: bool  # the product carries this build, so it stays when the installed pack is removed
    installed: bool
    tables: dict[str, TableOrigin]  # by the keys of TABLES


def list_genomes() -> list[GenomeListing]:
    """Quick, for it reads no table."""
    return [
        GenomeListing(
            name=name,
            assembly=ASSEMBLIES.get(name, name),
            folder=folder,
            embedded=resource("genomes", name).is_dir(),
            installed=folder == user_folder("genomes", name),
            tables=origins_of(folder),
        )
        for name, folder in sorted(pack_folders().items())
    ]


def origins_of(folder: Path) -> dict[str, TableOrigin]:
    """The origin of each table that a pack has."""
    folders = {table: folder_of(table, folder) for table in TABLES}
    return {
        table: read_origins(own).get(table, TableOrigin())
        for table, own in folders.items()
        if table_path(own, table).is_file()
    }


def pack_name(spelling: str) -> str:
    """The name of a genome's folder. One that exists keeps its letter case."""
    name = build_name(spelling)
    if not _NAME.fullmatch(name):
        raise InputError(f"'{spelling}' cannot name a genome. Use up to 40 letters, digits, hyphens and underscores.")
    return next((known for known in pack_folders() if known.lower() == name.lower()), name)


@dataclass(frozen=True)
class Draft:
    """A copy of a genome's pack, to be changed. It has the pack's name, by which an unknown build is known."""

    folder: Path
    origins: dict[str, TableOrigin]

    def genome(self) -> Genome | None:
        """What it holds now. None while it is empty."""
        return Genome(self.folder) if self.origins else None


@contextmanager
def draft_of(name: str) -> Iterator[Draft]:
    """When the block ends well, the draft becomes the installed pack."""
    with _work_folder(name) as work:
        draft = Draft(work / "new" / name, {})
        draft.folder.mkdir(parents=True)
        if present := pack_folders().get(name):
            draft.origins.update(origins_of(present))
            for table in draft.origins:
                shutil.copyfile(table_path(folder_of(table, present), table), table_path(draft.folder, table))
        yield draft
        write_origins(draft.folder, draft.origins)
        installed = user_folder("genomes", name)
        if installed.exists():
            installed.rename(work / _REPLACED_PACK)
        draft.folder.rename(installed)


def remove_genome(name: str) -> None:
    """Remove an installed pack. An embedded genome of that name comes back as it was."""
    build = build_name(name)
    if not any(listing.installed and listing.name == build for listing in list_genomes()):
        raise InputError(f"No genome called {name} has been installed, and an embedded one cannot be removed.")
    with _work_folder(build) as work:
        user_folder("genomes", build).rename(work / "removed")


@contextmanager
def _work_folder(name: str) -> Iterator[Path]:
    """A hidden folder beside the packs, so that a rename moves a whole pack in or out."""
    from filelock import FileLock, Timeout  # here, because it is slow to import

    work = user_folder("genomes", f".{name}.work")
    installed = user_folder("genomes", name)
    try:
        work.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(work.parent / ".lock", timeout=0):
            _clear_up(work, installed)  # after a program that was killed
            work.mkdir()
            try:
                yield work
            finally:
                _clear_up(work, installed)
    except Timeout as error:
        raise InputError("Another genome is being installed. Try again when that has finished.") from error
    except OSError as error:
        raise InputError(f"The genome {name} cannot be changed: {error.strerror or error}.") from error


def _clear_up(work: Path, installed: Path) -> None:
    replaced = work / _REPLACED_PACK
    if replaced.is_dir() and not installed.exists():  # stopped between the two renames
        replaced.rename(installed)
    shutil.rmtree(work, ignore_errors=True)
    forget_loaded()
