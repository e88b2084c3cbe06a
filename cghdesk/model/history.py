"""The audit trail."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum, auto


class EventKind(StrEnum):
    IMPORTED = auto()
    IMPORT_FAILED = auto()
    ANALYSED = auto()
    ANALYSIS_FAILED = auto()
    SETTINGS_CHANGED = auto()
    CALLS_EDITED = auto()
    TRIAGED = auto()
    DETAILS_CHANGED = auto()
    SIGNED_OFF = auto()
    CHECKED = auto()
    REOPENED = auto()
    REMOVED = auto()
    PANEL_ADDED = auto()
    TRACK_ADDED = auto()
    TRACK_REMOVED = auto()
    UPGRADED = auto()


@dataclass(frozen=True)
class Action:
    """What was done. Rules read its kind. Its text is for people, and stays as it was written."""

    kind: EventKind
    text: str


@dataclass(frozen=True, kw_only=True)
class Event:
    """A line of the audit trail. When a sample is removed, its lines lose their name and their text."""

    time: str
    user: str
    sample: int  # 0 for the project as a whole
    name: str  # the sample's, at that time
    kind: EventKind
    text: str

    @property
    def description(self) -> str:
        return self.text or f"{self.kind.replace('_', ' ').capitalize()} (erased with sample {self.sample})"


def now() -> str:
    """ISO 8601, with the offset from UTC."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


def in_utc(time: str = "") -> str:
    """An ISO 8601 time, or else the present, in a form that can be compared as text."""
    return (datetime.fromisoformat(time) if time else datetime.now()).astimezone(UTC).isoformat(timespec="microseconds")
