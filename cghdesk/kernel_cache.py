"""The folder that keeps compiled kernels between runs. It does not import numba, so the window can ask about it early.

Each entry is one file, named by a hash of everything that its machine code depends on, and checked by a checksum. So
programs that share the folder never take each other's entries, and a damaged or half-written entry counts as missing.
Where the folder cannot be written, nothing is kept.
"""

import hashlib
import os
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from cghdesk.locations import user_folder
from cghdesk.version import __version__

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_KERNEL_SUFFIX = ".kernel"


def _folder() -> Path:
    """In the user's data folder, for the install folder may be read-only."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_folder("kernels")) / f"cghdesk-{__version__}"


def _hash(*parts: object) -> str:
    """Of the parts and the version of Python. It is short, for Windows limits the length of a path."""
    return hashlib.sha256(repr((sys.version, parts)).encode()).hexdigest()[:24]


def entry_name(kernel_name: str, *dependencies: object) -> str:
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


def _record_name() -> str:
    """It changes with the source of any kernel, and with the compiler."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    kernel_sources = [source for source in sources if b"\n@kernel" in source]
    return f"compiled-{_hash(kernel_sources, version('numba'), version('numpy'))}"


def record_compiled() -> None:
    """Notes that all of this program's kernels have been compiled, by listing the entries that are now there."""
    names = [path.name for path in _folder().glob(f"*{_KERNEL_SUFFIX}") if read_entry(path.name)]
    write_entry(_record_name(), "\n".join(names).encode())


def is_compiled() -> bool:
    """Whether `record_compiled` was called for this program's kernels, and they are all still whole."""
    record = read_entry(_record_name())
    if not record:
        return False
    return all(read_entry(name) for name in record.decode().splitlines())
