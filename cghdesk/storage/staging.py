"""Files are finished in a hidden folder beside their place, and only then moved there.

A process that is killed leaves that folder behind, with patients' data in it. So each is locked while it is in use
and noted in the user folder, and any later start clears those that nobody holds.
"""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from cghdesk.locations import user_folder

_PREFIX = ".cghdesk-unfinished-"
_NOTES = "unfinished"
# On Windows a file would keep a private folder's permissions after it has been moved out.
_FOLDER_MODE = 0o700 if os.name == "posix" else 0o777


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """An empty folder inside `parent`, which goes with all its files when the block ends."""
    clear_abandoned(parent)
    folder = parent.resolve() / f"{_PREFIX}{secrets.token_hex(8)}"
    folder.mkdir(mode=_FOLDER_MODE)
    try:
        with FileLock(folder / "lock", thread_local=False):
            _leave_note(folder)
            (folder / "files").mkdir()
            yield folder / "files"
    finally:
        _remove(folder)


def _leave_note(folder: Path) -> None:
    with suppress(OSError):  # without a user folder, it is still cleared by the next work beside it
        user_folder(_NOTES).mkdir(parents=True, exist_ok=True)
        user_folder(_NOTES, folder.name).write_bytes(os.fsencode(folder.parent))


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        if not folder.exists():
            user_folder(_NOTES, folder.name).unlink()


def clear_abandoned(parent: Path | None = None) -> None:
    """Removes what killed processes left: anywhere for this user, and in `parent` for anybody."""
    folders = set()
    with suppress(OSError):
        folders |= set(parent.glob(f"{_PREFIX}*")) if parent else set()
        for note in user_folder(_NOTES).glob(f"{_PREFIX}*"):
            folders.add(Path(os.fsdecode(note.read_bytes()), note.name))
    for folder in folders:
        with suppress(OSError):
            if _is_abandoned(folder):
                _remove(folder)


def _is_abandoned(folder: Path) -> bool:
    """Raises an OSError while the folder is held."""
    if not folder.exists():
        return folder.parent.is_dir()  # else its drive may only be away
    if not (folder / "files").exists():
        return False  # its maker may be about to lock it
    with FileLock(folder / "lock", timeout=0):
        return True


def keep_permissions(old: Path, new: Path) -> None:
    """A file that takes another's place is as private, or as shared, as that one was."""
    with suppress(OSError):  # there may be no old file, and some drives have no permissions
        shutil.copymode(old, new)
        if sys.platform != "win32":
            os.chown(new, -1, old.stat().st_gid)


def move_into_place(staged: Path, target: Path) -> None:
    keep_permissions(target, staged)
    staged.replace(target)
