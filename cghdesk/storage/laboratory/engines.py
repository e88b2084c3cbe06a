"""All in which SQLite and PostgreSQL differ: connecting, locking, loading rows, and the words of their errors."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.request import pathname2url

from sqlalchemy import Connection, Engine, NullPool, Table, create_engine
from sqlalchemy.dialects import postgresql, sqlite

from cghdesk.model.errors import LaboratoryError
from cghdesk.storage.errors import SQLITE_CAUSES, primary_code
from cghdesk.storage.laboratory.address import Address

_WRITERS_LOCK = 0x43474844  # "CGHD"
_LOCK_SECONDS = 60
_CONNECT_SECONDS = 4
_SQLITE_CACHE_KB = 200_000  # a transaction that outgrows the cache shuts the readers out until it ends
_SERVER_OPTIONS = {
    "connect_timeout": str(_CONNECT_SECONDS),
    "application_name": "cghdesk",
    "client_encoding": "utf8",
}
_FILE_CAUSES = SQLITE_CAUSES | {
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file is missing, or cannot be opened",
    sqlite3.SQLITE_NOTADB: "the file is no database, or is damaged",
}


def make_engine(address: Address) -> Engine:
    """Nothing is connected or created yet. Transactions are begun by `begin`."""
    if file := address.file:
        return create_engine(
            "sqlite://",
            creator=lambda: _connect_file(file),
            poolclass=NullPool,  # so that a file which is replaced or deleted is seen to be
            hide_parameters=True,
        )
    place = {"user": address.role, "host": address.host, "port": address.port, "dbname": address.database}
    arguments = _SERVER_OPTIONS | dict(address.options) | {key: value for key, value in place.items() if value}
    try:
        return create_engine(
            "postgresql+psycopg://",
            # A prepared statement would get one plan for a rare change and a common one.
            connect_args=arguments | dict(address.secrets) | {"prepare_threshold": None},
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise LaboratoryError('PostgreSQL needs one more package: pip install "cghdesk[postgres]".') from None


def _connect_file(file: Path) -> sqlite3.Connection:
    # A write-ahead log would let readers and writers pass each other, but is unsafe on a network drive.
    uri = f"file:{pathname2url(str(file))}?mode=rw"  # which never creates it
    connection = sqlite3.connect(uri, uri=True, timeout=_LOCK_SECONDS, isolation_level=None)
    connection.executescript(
        f"PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON; PRAGMA cache_size = -{_SQLITE_CACHE_KB}"
    )
    return connection


def is_server(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def begin(connection: Connection, writes: bool) -> None:
    """A reader sees one moment. Writers take turns, and one that dies or stalls gives up its turn."""
    if not is_server(connection):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
    elif writes:
        connection.exec_driver_sql(
            f"SET LOCAL idle_in_transaction_session_timeout = '{_LOCK_SECONDS // 2}s';"
            f"SET LOCAL lock_timeout = '{_LOCK_SECONDS}s'; SET LOCAL jit = off;"
            f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
        )
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL jit = off")


def role_of(connection: Connection) -> str:
    """The one that logged in, whatever group it works as. Empty for a file."""
    return str(connection.exec_driver_sql("SELECT session_user").scalar()) if is_server(connection) else ""


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    return postgresql.insert(table) if is_server(connection) else sqlite.insert(table)


def load_rows(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Each has every column. PostgreSQL takes them several times quicker by COPY."""
    if rows and not is_server(connection):
        connection.execute(table.insert(), rows)
    elif rows:
        names = list(rows[0])
        quoted = ", ".join(f'"{name}"' for name in names)
        cursor: Any = connection.connection.cursor()
        with cursor, cursor.copy(f"COPY {table.name} ({quoted}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row([row[name] for name in names])


def cause_of(error: BaseException) -> str:
    """A driver's error, in one line."""
    if isinstance(error, sqlite3.Error):
        return _FILE_CAUSES.get(primary_code(error), str(error))
    first_line = str(error).strip().partition("\n")[0]
    return " ".join(first_line.rpartition("failed: ")[2].removeprefix("FATAL:").split()).rstrip(".")
