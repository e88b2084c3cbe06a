"""Projects that have no name yet. They lie in the user's folder, so that closing the window loses nothing."""

from datetime import datetime
from itertools import count
from pathlib import Path

from cghdesk.locations import user_folder
from cghdesk.model.errors import ProjectError
from cghdesk.storage.database import claimed, delete_project
from cghdesk.storage.tables import PROJECT_SUFFIX


def is_draft(path: Path) -> bool:
    return path.parent == user_folder("drafts").resolve()


def list_drafts() -> list[Path]:
    """Newest first."""
    paths = user_folder("drafts").resolve().glob(f"[!.]*{PROJECT_SUFFIX}")
    return sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)


def free_path(wanted: Path) -> Path:
    """The path itself, or the first of NAME-2, NAME-3 ... that is not taken."""
    if not wanted.exists():
        return wanted
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2))
    return next(path for path in numbered if not path.exists())


def new_draft_path(title: str) -> Path:
    folder = user_folder("drafts")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ProjectError(f"The folder for unsaved projects cannot be made: {error.strerror}.") from error
    return free_path(folder / f"{title} {datetime.now():%Y-%m-%d %H.%M}{PROJECT_SUFFIX}")


def discard_draft(path: Path) -> None:
    with claimed(path, "discarded"):
        delete_project(path)
