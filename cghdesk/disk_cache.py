"""The folder that keeps compiled kernels and parsed public tables between runs. It holds nothing of any sample.

Each entry is one file, named by a hash of everything that its content depends on, and checked by a checksum. So
programs that share the folder never take each other's entries, and a damaged or half-written entry counts as missing.
Where the folder cannot be written, nothing is kept.
"""

import hashlib
import inspect
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from cghdesk.locations import user_folder
from cghdesk.version import __version__

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_KERNEL_SUFFIX = ".kernel"

Parsed = TypeVar("Parsed")


def _folder() -> Path:
    """In the user's data folder, for the install folder may be read-only."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_folder("cache")) / f"cghdesk-{__version__}"


def _hash(*parts: object) -> str:
    """Of the parts and the version of Python. It is short, for Windows limits the length of a path."""
    return hashlib.sha256(repr((sys.version, parts)).encode()).hexdigest()[:24]


def kernel_entry_name(kernel_name: str, *dependencies: object) -> str:
    return f"{kernel_name}-{_hash(*dependencies)}{_KERNEL_SUFFIX}"


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


def read_entry(name: str) -> bytes | None:
    """None if the entry is missing or damaged."""
    try:
        stored = (_folder() / name).read_bytes()
    except OSError:
        return None
    content = stored[_CHECKSUM_BYTES:]
    return content if stored[:_CHECKSUM_BYTES] == _checksum(name, content) else None


def write_entry(name: str, content: bytes) -> None:
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        (_folder() / name).write_bytes(_checksum(name, content) + content)


def is_writable() -> bool:
    """If not, there is no use in having another process compile the kernels."""
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=_folder()).close()
    except OSError:
        return False
    return True


def source_hash(function: Callable[..., Any]) -> bytes:
    """Of the function's whole module, which holds its constants and the functions that it calls."""
    return hashlib.sha256(Path(inspect.getfile(function)).read_bytes()).digest()


def parsed_once(parse: Callable[[Path], Parsed], path: Path) -> Parsed:
    """`parse(path)`, or what that gave in an earlier run for a file of the same content."""
    with path.open("rb") as file:
        content_hash = hashlib.file_digest(file, "sha256").digest()
    name = f"{parse.__name__.strip('_')}-{_hash(content_hash, source_hash(parse), np.__version__)}.table"
    if stored := read_entry(name):
        return pickle.loads(stored)
    parsed = parse(path)
    write_entry(name, pickle.dumps(parsed, pickle.HIGHEST_PROTOCOL))
    return parsed


@cache
def _hash_of_all_kernels() -> str:
    """It changes with the source of any kernel, and with the compiler."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    kernel_sources = [source for source in sources if b"\n@kernel" in source]
    return _hash(kernel_sources, version("numba"), np.__version__)


def _record_name(group: str) -> str:
    return f"compiled-{group}-{_hash_of_all_kernels()}"


def record_compiled(group: str) -> None:
    """Notes that a group of kernels has been compiled, by listing the entries that are now there."""
    names = [path.name for path in _folder().glob(f"*{_KERNEL_SUFFIX}") if read_entry(path.name)]
    write_entry(_record_name(group), "\n".join(names).encode())


def is_compiled(group: str) -> bool:
    """Whether `record_compiled` was called for this program's kernels, and they are all still whole."""
    record = read_entry(_record_name(group))
    if not record:
        return False
    return all(read_entry(name) for name in record.decode().splitlines())
