"""What the window remembers between runs. None of it changes a stored result."""

import json
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QSettings

from cghdesk.locations import user_folder

Kept = TypeVar("Kept")
RECENT = 8


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(str(user_folder("preferences.ini")), QSettings.Format.IniFormat)

    def get(self, key: str, default: Kept) -> Kept:
        try:
            value = json.loads(str(self._settings.value(key)))
        except ValueError:
            return default
        return value if isinstance(value, type(default)) else default

    def set(self, key: str, value: Any) -> None:
        self._settings.setValue(key, json.dumps(value))

    def recent(self) -> list[Path]:
        return [Path(text) for text in self.get("recent", list[str]())]

    def remember(self, project: Path) -> None:
        paths = [project, *(path for path in self.recent() if path != project)]
        self.set("recent", [str(path) for path in paths[:RECENT]])
