"""What the window remembers between runs. None of it changes a stored result."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from cghdesk.formats.writers.files import atomic_write
from cghdesk.locations import user_folder
from cghdesk.model.errors import ExportError

Preference = TypeVar("Preference")
RECENT_PROJECTS = 8
# Writing on the window's thread, as QSettings does, would wait there for a disk that an import keeps busy.
_writer = ThreadPoolExecutor(1)


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


@cache
def _in_memory(path: Path) -> dict[str, Any]:
    """One copy for the whole program, which is ahead of the file while a write waits."""
    return _read(path)


def _write(path: Path, key: str, value: Any) -> None:
    """One key at a time, so that another window's changes stay."""
    with suppress(OSError, ExportError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as temporary:
            temporary.write_text(json.dumps(_read(path) | {key: value}))


class Preferences:
    def __init__(self) -> None:
        self._path = user_folder("preferences.json")

    def get(self, key: str, default: Preference) -> Preference:
        """The default also stands in for a stored value of another type."""
        value = _in_memory(self._path).get(key)
        return deepcopy(value) if isinstance(value, type(default)) else default

    def set(self, key: str, value: Any) -> None:
        as_stored = json.loads(json.dumps(value))
        _in_memory(self._path)[key] = as_stored
        _writer.submit(_write, self._path, key, as_stored)

    def recent(self) -> list[Path]:
        return [Path(text) for text in self.get("recent", list[str]())]

    def remember(self, project: Path) -> None:
        paths = [project, *(path for path in self.recent() if path != project)]
        self.set("recent", [str(path) for path in paths[:RECENT_PROJECTS]])
