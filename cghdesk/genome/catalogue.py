"""Finds genomes by name. A pack that the user installed goes before the embedded one of that name."""

import re
import threading
from pathlib import Path

from cghdesk.genome.build import ASSEMBLIES, Genome
from cghdesk.locations import resource, user_folder

_ALIASES = {assembly.lower(): name for name, assembly in ASSEMBLIES.items()}
_loaded: dict[Path, Genome] = {}
_lock = threading.Lock()


def build_name(spelling: str) -> str:
    """`hg19` for `HG19`, `GRCh37` or `GRCh37.p13`. Any other name is kept."""
    name = re.sub(r"\.p\d+$", "", spelling.strip().lower())
    return _ALIASES.get(name, name if name in ASSEMBLIES else spelling.strip())


def pack_folders() -> dict[str, Path]:
    """Every genome that can be used by name."""
    roots = (resource("genomes"), user_folder("genomes"))
    found = (path.parent for root in roots for path in sorted(root.glob("[!.]*/chromosomes.tsv.gz")))
    return {folder.name: folder for folder in found}


def find_genome(name_or_folder: str) -> Genome | None:
    """The genome of that name or in that folder; None when there is none. No other build is ever put in its place."""
    if not name_or_folder:
        return None
    folder = pack_folders().get(build_name(name_or_folder)) or Path(name_or_folder).resolve()
    if not (folder / "chromosomes.tsv.gz").is_file():
        return None
    with _lock:
        if folder not in _loaded:
            _loaded[folder] = Genome(folder)
        return _loaded[folder]


def forget_loaded() -> None:
    """Call after a pack has changed on disk."""
    with _lock:
        _loaded.clear()
