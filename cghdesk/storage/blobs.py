"""A row's `data`, moved in pieces: copying tens of megabytes at once would stall every other thread."""

import io
import sqlite3

from cghdesk.model.errors import ProjectError

_PIECE = 1 << 20


def _rowid(db: sqlite3.Connection, table: str, key: int | str) -> int | None:
    found = db.execute(f"SELECT rowid FROM {table} WHERE id = ?", (key,)).fetchone()
    return found[0] if found else None


def has_blob(db: sqlite3.Connection, table: str, key: int | str) -> bool:
    return _rowid(db, table, key) is not None


def read_blob(db: sqlite3.Connection, table: str, key: int | str) -> bytes:
    if (row := _rowid(db, table, key)) is None:
        raise ProjectError("The project no longer holds these data.")
    data = io.BytesIO()
    with db.blobopen(table, "data", row, readonly=True) as blob:
        while piece := blob.read(_PIECE):
            data.write(piece)
    return data.getvalue()


def write_blob(db: sqlite3.Connection, table: str, data: bytes, *columns: int | str) -> None:
    """`columns` are those before `data`."""
    row = db.execute(
        f"REPLACE INTO {table} VALUES ({'?, ' * len(columns)}zeroblob(?))", (*columns, len(data))
    ).lastrowid
    with db.blobopen(table, "data", row or 0) as blob:
        for start in range(0, len(data), _PIECE):
            blob.write(memoryview(data)[start : start + _PIECE])
