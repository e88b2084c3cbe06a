"""Projects that have no name yet. They lie in the user's folder, so that closing the window loses nothing."""

from datetime import datetime
from itertools import count
from pathlib import Path

from cghdesk.locations import user_folder
from cghdesk.model.errors import ProjectError
from cghdesk.storage.database import SUFFIX, Claim, delete_project
from cghdesk.storage.store import Project


def is_draft(path: Path) -> bool:
    return path.parent == user_folder("drafts").resolve()


def drafts() -> list[Path]:
    """Newest first."""
    found = user_folder("drafts").resolve().glob(f"[!.]*{SUFFIX}")
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def free_path(folder: Path, stem: str) -> Path:
    names = (f"{stem}{SUFFIX}" if number == 1 else f"{stem}-{number}{SUFFIX}" for number in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def new_draft(title: str = "Untitled") -> Project:
    folder = user_folder("drafts")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ProjectError(f"The folder for unsaved projects cannot be made: {error.strerror}.") from error
    return Project.create(free_path(folder, f"{title} {datetime.now():%Y-%m-%d %H.%M}"))


def discard_draft(path: Path) -> None:
    claim = Claim(path)
    if claim.refusal:
        raise ProjectError(f"{path.stem} cannot be discarded: {claim.refusal}.")
    delete_project(path)
    claim.release()


def save_as(project: Project, path: Path) -> None:
    """A draft moves to its new name. Any other project is copied."""
    old, owned = project.path, not project.read_only
    project.save_as(path)
    if owned and is_draft(old) and old != project.path:
        discard_draft(old)


def close(project: Project) -> None:
    """A draft that holds no work is not kept."""
    try:
        spent = is_draft(project.path) and not project.read_only and not project.holds_work()
    finally:
        project.close()
    if spent:
        discard_draft(project.path)
