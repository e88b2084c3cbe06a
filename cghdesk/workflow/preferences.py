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

Kept = TypeVar("Kept")
RECENT = 8
# QSettings writes on the window's thread, and waits there for a disk that an import keeps busy.
_writer = ThreadPoolExecutor(1)


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _write(path: Path, key: str, value: Any) -> None:
    """One key at a time, so that another window's changes stay."""
    with suppress(OSError, ExportError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as temporary:
            temporary.write_text(json.dumps(_read(path) | {key: value}))


_held = cache(_read)


class Preferences:
    def __init__(self) -> None:
        self._path = user_folder("preferences.json")

    def get(self, key: str, default: Kept) -> Kept:
        value = _held(self._path).get(key)
        return deepcopy(value) if isinstance(value, type(default)) else default

    def set(self, key: str, value: Any) -> None:
        _held(self._path)[key] = value = json.loads(json.dumps(value))
        _writer.submit(_write, self._path, key, value)

    def recent(self) -> list[Path]:
        return [Path(text) for text in self.get("recent", list[str]())]

    def remember(self, project: Path) -> None:
        paths = [project, *(path for path in self.recent() if path != project)]
        self.set("recent", [str(path) for path in paths[:RECENT]])
