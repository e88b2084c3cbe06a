"""The SHA-256 of input files. A project keeps no paths, so this is how an export knows an input and spares it."""

import hashlib
import threading
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from cghdesk.formats.text import limits
from cghdesk.model.progress import Progress, silent

_CHUNK_BYTES = 2**22
_LARGEST_HASHED = 2**27  # only to know a file again. Hashing gigabytes would hold up a refusal for many seconds.
_FINGERPRINT_PIECES = 64
_PIECE_BYTES = 2**16


class _FileVersion(NamedTuple):
    path: Path
    size: int
    modified_ns: int
    changed_ns: int  # this moves even when a copy keeps the time of modification


# A probe map or a sheet serves every sample of a run, and is hashed only once.
_known_checksums: dict[_FileVersion, str] = {}


def file_checksum(path: Path, progress: Progress = silent) -> str:
    """Of the bytes on the disk, packed or not. The file is always read."""
    version = _version_of(path)
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
            progress(file.tell() / max(version.size, file.tell()), f"Reading {path.name}")
    _known_checksums[version] = digest.hexdigest()
    return digest.hexdigest()


def known_checksum(path: Path, progress: Progress = silent) -> str:
    """As `file_checksum`, but a file that has not changed is not read again."""
    return _known_checksums.get(_version_of(path)) or file_checksum(path, progress)


@contextmanager
def hashing_meanwhile(paths: Sequence[Path]) -> Iterator[None]:
    """Gives a spare core to these files' checksums, for as long as the block runs."""
    has_ended = threading.Event()

    def hash_each() -> None:
        for path in takewhile(lambda _: not has_ended.is_set(), paths):
            checksums_of([path])

    thread = threading.Thread(target=hash_each)
    thread.start()
    try:
        yield
    finally:
        has_ended.set()
        thread.join()


def checksums_of(paths: Iterable[Path], progress: Progress = silent) -> tuple[str, ...]:
    """Of those files that can be opened and are within the size limit. One that has not changed is not read again.

    A large file that has no checksum yet gets a fingerprint in its place. `is_among` knows a file by either.
    """
    checksums = []
    for path in paths:
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= limits.MOST_BYTES:
                known = _known_checksums.get(_version_of(path))
                checksums.append(known or _fingerprint(path) or file_checksum(path, progress))
    return tuple(dict.fromkeys(checksums))


def is_among(path: Path, checksums: Container[str]) -> bool:
    """Whether the file has the content of one that these checksums are of."""
    fingerprint = _fingerprint(path)
    return (fingerprint is not None and fingerprint in checksums) or file_checksum(path) in checksums


def _fingerprint(path: Path) -> str | None:
    """The SHA-256 of a large file's size and of evenly spread pieces. Projects store it, so it must not change."""
    size = path.stat().st_size
    if size <= _LARGEST_HASHED:
        return None
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for piece in range(_FINGERPRINT_PIECES):
            file.seek(piece * size // _FINGERPRINT_PIECES)
            digest.update(file.read(_PIECE_BYTES))
    return digest.hexdigest()


def _version_of(path: Path) -> _FileVersion:
    status = path.stat()
    return _FileVersion(path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
