"""The SQLite tables of each format, and what marks a file as a project."""

from pathlib import Path

APPLICATION_ID = 0x43474844  # "CGHD"
PAGE_SIZE = 16384
PROJECT_SUFFIX = ".cghdesk"

_FORMAT_1 = {
    "samples": "(id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL, crc INTEGER NOT NULL)",
    "designs": "(id TEXT PRIMARY KEY, data BLOB NOT NULL)",
    "probes": "(id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    "results": "(id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    "panels": "(id TEXT PRIMARY KEY, name TEXT NOT NULL, data BLOB NOT NULL)",
    "tracks": "(id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL)",
    "history": "(id INTEGER PRIMARY KEY, time TEXT, user TEXT, sample INTEGER, name TEXT, text TEXT)",
    "facts": "(key TEXT PRIMARY KEY, value)",
}
_FORMAT_2 = _FORMAT_1 | {
    "history": "(id INTEGER PRIMARY KEY, time TEXT, user TEXT, sample INTEGER, name TEXT, text TEXT, kind TEXT)",
    "reports": "(sample INTEGER, revision INTEGER, record TEXT NOT NULL, crc INTEGER, PRIMARY KEY (sample, revision))",
    "signed_results": (
        "(sample INTEGER, revision INTEGER, record TEXT NOT NULL, crc INTEGER, data BLOB NOT NULL, "
        "PRIMARY KEY (sample, revision))"
    ),
}
_COLUMNS_BY_FORMAT = {1: _FORMAT_1, 2: _FORMAT_2}


def table_statements(stored_format: int) -> dict[str, str]:
    """The statement that makes each table of a format, by the table's name; none for a format that never was."""
    tables = _COLUMNS_BY_FORMAT.get(stored_format, {})
    return {name: f"CREATE TABLE {name} {columns}" for name, columns in tables.items()}


def is_project_file(path: Path) -> bool:
    """By SQLite's header, whatever the file is called."""
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3") and header[68:72] == APPLICATION_ID.to_bytes(4)
