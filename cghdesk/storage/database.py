"""The SQLite file of a project: whether it is sound, and transactions on it."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from cghdesk.model.errors import ProjectError
from cghdesk.storage.claims import Claim
from cghdesk.storage.errors import errors_name_project
from cghdesk.storage.migrations import CURRENT_FORMAT
from cghdesk.storage.staging import move_into_place, staging_folder
from cghdesk.storage.tables import APPLICATION_ID, PAGE_SIZE, PROJECT_SUFFIX, table_statements

_LARGEST_CHECKED = 100_000_000  # bytes. A larger file would open slowly; its rows still have their checksums.
_OWNER_ONLY = 0o600
_OTHERS_MAY_READ = 0o044


def pragma(connection: sqlite3.Connection, name: str) -> Any:
    return connection.execute(f"PRAGMA {name}").fetchone()[0]


def format_of(connection: sqlite3.Connection) -> int:
    """Ask in each transaction: while one window reads an old file, its owner may upgrade it."""
    return int(pragma(connection, "user_version"))


def _journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def delete_project(path: Path) -> None:
    path.unlink(missing_ok=True)
    _journal_of(path).unlink(missing_ok=True)


@contextmanager
def claimed(path: Path, participle: str = "written") -> Iterator[None]:
    """Nobody else can open the project for writing during the block."""
    claim = Claim(path)
    if claim.refusal:
        raise ProjectError(f"{path.name} cannot be {participle}: {claim.refusal}.")
    try:
        with errors_name_project(path.name, participle):
            yield
    finally:
        claim.release()


def settle_journal(path: Path) -> None:
    """Undoes what a crash left half done, so that the file can be moved or replaced without its journal."""
    if path.exists() and _journal_of(path).exists():
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
            format_of(connection)
    _journal_of(path).unlink(missing_ok=True)


@contextmanager
def _new_file(path: Path) -> Iterator[tuple[sqlite3.Connection, Path]]:
    """An empty database and its file, which takes the place of `path` only when the block ends well."""
    with claimed(path), staging_folder(path.parent) as staging:
        staged = staging / path.name
        staged.touch()  # SQLite itself would make it read-only for the group, whatever the umask allows
        with closing(sqlite3.connect(staged, isolation_level=None)) as connection:
            yield connection, staged
        settle_journal(path)
        move_into_place(staged, path)


class Database:
    """May be used from any thread."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path = path.resolve()
        self._lock = threading.RLock()
        self._claim: Claim | None = None
        self.read_only = "it was opened for reading"
        """Why nothing can be changed; empty when it can."""
        with ExitStack() as on_failure, errors_name_project(self.path.name, "opened"):
            if self.path.is_dir():
                raise ProjectError(f"{self.path.name} is a folder. Name the {PROJECT_SUFFIX} file in it.")
            if not self.path.is_file():
                raise ProjectError(f"{self.path.name} cannot be opened: there is no such file.")
            if not read_only:
                self._claim = Claim(self.path)
                self.read_only = self._claim.refusal
                on_failure.callback(self._claim.release)
            # Even a reader opens for writing where it may, so that it can undo a transaction that a crash left.
            self._connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            on_failure.callback(self._connection.close)
            # Secure deletion overwrites what is deleted, so that no patient's earlier result lingers in free pages.
            self._connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON")
            if fault := self._fault():
                raise ProjectError(f"{self.path.name} cannot be opened: {fault}.")
            self._opened_file = self.path.stat()
            on_failure.pop_all()

    @classmethod
    def create(cls, path: Path) -> Self:
        with _new_file(path.resolve()) as (connection, _):
            connection.execute(f"PRAGMA page_size = {PAGE_SIZE}")
            connection.execute("BEGIN")
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {CURRENT_FORMAT}")
            for statement in table_statements(CURRENT_FORMAT).values():
                connection.execute(statement)
            connection.execute("COMMIT")
        return cls(path)

    def _fault(self) -> str:
        """Why the file is refused; empty when it is sound."""
        with self._transaction("BEGIN", "opened") as connection:
            if pragma(connection, "application_id") != APPLICATION_ID:
                return "it is not a cghdesk project"
            stored_format = format_of(connection)
            if stored_format > CURRENT_FORMAT:
                return f"it has format {stored_format}, from a newer cghdesk. Update cghdesk to open it"
            # Only our own tables are allowed, so that no trigger or view of another's making ever runs.
            rows = connection.execute("SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite!_%' ESCAPE '!'")
            if {statement for (statement,) in rows} != set(table_statements(stored_format).values()):
                return "another program has changed its tables"
            size = self.path.stat().st_size
            if size % PAGE_SIZE or (size < _LARGEST_CHECKED and pragma(connection, "quick_check(1)") != "ok"):
                return "the file is damaged"
            return ""

    @property
    def is_on_disk(self) -> bool:
        """False once the file has been deleted, moved or replaced. Its data can then still be read, and copied."""
        try:
            return os.path.samestat(self.path.stat(), self._opened_file)
        except OSError:
            return False

    @contextmanager
    def _transaction(self, begin: str, participle: str) -> Iterator[sqlite3.Connection]:
        with self._lock, errors_name_project(self.path.name, participle):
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

    def compact(self) -> None:
        """Writes every page anew. Secure deletion alone misses the copies that SQLite leaves when it moves a row."""
        with self._lock, errors_name_project(self.path.name, "compacted"):
            self._connection.execute("VACUUM")

    def copy_to(self, path: Path) -> None:
        path = path.resolve()
        with self._lock:
            if path == self.path and self._claim:
                self._claim.release()  # the copy takes this file's place, and needs its claim
            with _new_file(path) as (copy, staged):
                self._connection.backup(copy)
                if pragma(copy, "freelist_count"):  # format 1 left deleted data in its free pages
                    copy.execute("VACUUM")
                self._keep_private(staged)

    def _keep_private(self, copy: Path) -> None:
        """The copy of a project that only its owner may read is as private."""
        with suppress(OSError):
            mode = (self.path.stat() if self.is_on_disk else self._opened_file).st_mode
            if not mode & _OTHERS_MAY_READ:
                copy.chmod(_OWNER_ONLY)

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            if self._claim:
                self._claim.release()
