"""Names for exported files, and writing that never leaves half a file."""

import errno
import re
import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cghdesk.model.errors import ExportError

NAME_BYTES = 120  # leaves room for a suffix and a folder within the path limit of Windows
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # reserved on Windows, with any suffix
_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EFBIG: "it is larger than this disk allows",
    errno.EROFS: "the disk is read-only",
    **dict.fromkeys((errno.ENOENT, errno.ENOTDIR), "its folder does not exist"),
    errno.EISDIR: "a folder has that name",
    **dict.fromkeys((errno.EACCES, errno.EPERM), "the folder is read-only, or the file is open in another program"),
}


def safe_name(name: str, taken: set[str]) -> str:
    """A file name, without suffix, that is valid everywhere and differs from all in `taken`, to which it is added."""
    stem = re.sub(r"[^\w.+-]", "_", unicodedata.normalize("NFKC", name).strip())
    stem = stem.encode()[:NAME_BYTES].decode(errors="ignore").lstrip(".-").rstrip(".") or "sample"
    if _DEVICES.fullmatch(stem):
        stem = f"_{stem}"
    used = {other.casefold() for other in taken}  # Windows and macOS ignore case
    unique = stem
    number = 1
    while unique.casefold() in used:
        number += 1
        unique = f"{stem}_{number}"
    taken.add(unique)
    return unique


@contextmanager
def writing_errors(path: Path) -> Iterator[None]:
    """A failure in the block is one to write `path`."""
    try:
        yield
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or error.strerror or str(error)
        raise ExportError(f"{path.name} cannot be written: {cause}.") from error


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yields an empty file beside `path`, with its suffix, which takes its place only when the block ends well."""
    temporary = path.parent / f".cghdesk-{secrets.token_hex(8)}{path.suffix}"
    try:
        with writing_errors(path):
            # Made here so that a bad folder is reported even for a writer that fails in silence, as Qt's do.
            temporary.touch(exist_ok=False)
            yield temporary
            temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ExportError(f"The folder {folder.name} cannot be made: {error.strerror}.") from error


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic_write(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)
