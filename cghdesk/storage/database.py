"""The SQLite file of a project: who may write to it, whether it is sound, and transactions with plain messages."""

import os
import sqlite3
import threading
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from cghdesk.model.errors import ProjectError

SUFFIX = ".cghdesk"
VERSION = 1
_APPLICATION = 0x43474844  # "CGHD"
_CHECKED_SIZE = 100_000_000  # a larger file would open slowly; its rows still have their checksums
_SCHEMA = (
    "CREATE TABLE samples (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL, crc INTEGER NOT NULL)",
    "CREATE TABLE designs (id TEXT PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE probes (id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE results (id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE panels (id TEXT PRIMARY KEY, name TEXT NOT NULL, data BLOB NOT NULL)",
    "CREATE TABLE tracks (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL)",
    "CREATE TABLE history (id INTEGER PRIMARY KEY, time TEXT, user TEXT, sample INTEGER, name TEXT, text TEXT)",
    "CREATE TABLE facts (key TEXT PRIMARY KEY, value)",
)
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full, or cannot be reached",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only, or has been moved",
    sqlite3.SQLITE_CANTOPEN: "its folder is missing or read-only",
    sqlite3.SQLITE_BUSY: "another program is using it",
    sqlite3.SQLITE_CORRUPT: "the file is damaged",
    sqlite3.SQLITE_NOTADB: "it is not a cghdesk project, or it is damaged",
}
DAMAGE = (ValueError, TypeError, KeyError, IndexError, EOFError, NotImplementedError, zipfile.BadZipFile)
"""What decoding a damaged row raises."""


@contextmanager
def _explained(path: Path, failed: str) -> Iterator[None]:
    name = path.name.removeprefix(".").removesuffix(".new")  # as the user knows it
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"the file is damaged ({error})")
        raise ProjectError(f"{name} cannot be {failed}: {cause}.") from error
    except OSError as error:
        raise ProjectError(f"{name} cannot be {failed}: {error.strerror or error}.") from error


def _beside(path: Path, purpose: str) -> Path:
    return path.with_name(f".{path.name}.{purpose}")


class Claim:
    """The right to write to a project. The system gives it up when the process dies."""

    def __init__(self, path: Path) -> None:
        self._lock = FileLock(_beside(path, "lock"), timeout=0, thread_local=False)
        self.refusal = ""
        try:
            if not path.parent.is_dir():
                self.refusal = "its folder does not exist"
            elif path.exists() and not os.access(path, os.W_OK):
                self.refusal = "the file is read-only"
            else:
                self._lock.acquire()
        except Timeout:
            self.refusal = "it is open in another window"
        except OSError:
            self.refusal = "its folder is read-only"

    def release(self) -> None:
        if self._lock.is_locked:
            self._lock.release()
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()


@contextmanager
def replacing_project(path: Path) -> Iterator[Path]:
    """Yields a free path beside `path`, which takes its place only when the block ends well."""
    claim, temporary = Claim(path), _beside(path, "new")
    if claim.refusal:
        raise ProjectError(f"{path.name} cannot be written: {claim.refusal}.")
    try:
        with _explained(path, "written"):
            delete_project(temporary)
            yield temporary
            if Path(f"{path}-journal").exists() and path.exists():
                # Played back now, or it would be played into the new file.
                with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as old:
                    old.execute("PRAGMA user_version")
            Path(f"{path}-journal").unlink(missing_ok=True)
            temporary.replace(path)
    finally:
        with suppress(OSError):
            delete_project(temporary)
        claim.release()


def delete_project(path: Path) -> None:
    for file in (path, Path(f"{path}-journal")):
        file.unlink(missing_ok=True)


class Database:
    """May be used from any thread."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path = path = path.resolve()
        if not path.is_file():
            raise ProjectError(f"{path.name} cannot be opened: there is no such file.")
        self._claim = None if read_only else Claim(path)
        self.read_only = self._claim.refusal if self._claim else "it was opened for reading"
        """Why nothing can be changed; empty when it can."""
        self._lock = threading.RLock()
        try:
            with _explained(path, "opened"):
                # Even a reader opens for writing where it may, so that it can undo a transaction that a crash left.
                self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
                self._connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA secure_delete = FAST")
                self._check()
        except ProjectError:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path) -> Self:
        with replacing_project(path) as temporary, closing(sqlite3.connect(temporary)) as connection:
            connection.executescript(
                f"PRAGMA page_size = 16384; BEGIN; PRAGMA application_id = {_APPLICATION};"
                f"PRAGMA user_version = {VERSION}; {';'.join(_SCHEMA)}; COMMIT"
            )
        return cls(path)

    def _check(self) -> None:
        def ask(pragma: str) -> object:
            return self._connection.execute(f"PRAGMA {pragma}").fetchone()[0]

        schema = self._connection.execute("SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite!_%' ESCAPE '!'")
        statements, size = {sql for (sql,) in schema}, self.path.stat().st_size
        cause = ""
        if ask("application_id") != _APPLICATION:
            cause = "it is not a cghdesk project"
        elif ask("user_version") != VERSION:
            cause = f"it has format {ask('user_version')}, from a newer cghdesk. Update cghdesk to open it"
        elif statements != set(_SCHEMA):  # so no trigger or view of another's making ever runs
            cause = "another program has changed its tables"
        elif size % 16384 or (size < _CHECKED_SIZE and ask("quick_check(1)") != "ok"):
            cause = "the file is damaged"
        if cause:
            raise ProjectError(f"{self.path.name} cannot be opened: {cause}.")

    @contextmanager
    def _transaction(self, begin: str, failed: str) -> Iterator[sqlite3.Connection]:
        with self._lock, _explained(self.path, failed):
            self._connection.execute(begin)
            try:
                yield self._connection
                self._connection.execute("COMMIT")
            finally:
                self._connection.rollback()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("BEGIN", "read") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block reaches the disk, or none of it."""
        if self.read_only:
            raise ProjectError(f"{self.path.name} cannot be changed: {self.read_only}. Save a copy with Save As.")
        with self._transaction("BEGIN IMMEDIATE", "changed") as connection:
            yield connection

    def copy_to(self, path: Path) -> None:
        with self._lock, replacing_project(path) as temporary, closing(sqlite3.connect(temporary)) as copy:
            self._connection.backup(copy)

    def close(self) -> None:
        with self._lock:
            if hasattr(self, "_connection"):
                self._connection.close()
            if self._claim:
                self._claim.release()
