"""Finds genomes by name. A pack that the user installed goes before the embedded one of that name."""

import re
import threading
from pathlib import Path

from cghdesk.genome.build import ASSEMBLIES, Genome, is_pack
from cghdesk.locations import resource, user_folder

_BUILD_BY_ASSEMBLY = {assembly.lower(): name for name, assembly in ASSEMBLIES.items()}
_BUILD_IN_TEXT = re.compile(
    r"(?<![a-z])(?:hg(?:1[6-9]|38)|grc[hm]3[6-9]|ncbi3[4-6]|mm(?:[7-9]|10|39))(?!\d)", re.IGNORECASE
)
_PATCH = re.compile(r"\.p\d+$")
_loaded: dict[Path, Genome] = {}
_lock = threading.Lock()


def build_name(spelling: str) -> str:
    """`hg19` for `HG19`, `GRCh37` or `GRCh37.p13`. Any other name is kept."""
    name = _PATCH.sub("", spelling.strip().lower())
    if name in ASSEMBLIES:
        return name
    return _BUILD_BY_ASSEMBLY.get(name, spelling.strip())


def builds_named_in(text: str) -> set[str]:
    """Every build that a header or a file's name mentions, whether or not there is a genome for it."""
    return {build_name(spelling).lower() for spelling in _BUILD_IN_TEXT.findall(text)}


def pack_folders() -> dict[str, Path]:
    """Every genome that can be used by name."""
    folders = {}
    for root in (resource("genomes"), user_folder("genomes")):
        # Hidden folders are installations under way.
        for path in sorted(root.glob("[!.]*/chromosomes.tsv.gz")):
            folders[path.parent.name] = path.parent
    return folders


def find_genome(name_or_folder: str) -> Genome | None:
    """The genome of that name or in that folder; None when there is none. No other build is ever put in its place."""
    if not name_or_folder:
        return None
    folder = pack_folders().get(build_name(name_or_folder)) or Path(name_or_folder).resolve()
    if not is_pack(folder):
        return None
    with _lock:
        if folder not in _loaded:
            _loaded[folder] = Genome(folder)
        return _loaded[folder]


def forget_loaded() -> None:
    """Call after a pack has changed on disk."""
    with _lock:
        _loaded.clear()
