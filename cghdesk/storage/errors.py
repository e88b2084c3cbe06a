"""Turns what SQLite, the system and the decoders raise into messages that name the project and the cause."""

import errno
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from cghdesk.model.errors import ProjectError

DAMAGE = (ValueError, TypeError, KeyError, IndexError, EOFError, NotImplementedError, zipfile.BadZipFile)
"""What decoding damaged data raises."""

SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full, or cannot be reached",
    sqlite3.SQLITE_BUSY: "another program is using it",
    sqlite3.SQLITE_CORRUPT: "the file is damaged",
}
"""Those that read alike for a project and for the laboratory's file."""
_PROJECT_CAUSES = SQLITE_CAUSES | {
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only, or has been moved or deleted. Use Save As",
    sqlite3.SQLITE_CANTOPEN: "its folder is missing or read-only",
    sqlite3.SQLITE_NOTADB: "it is not a cghdesk project, or it is damaged",
}
_PRIMARY_CODE = 0xFF  # the higher bits only refine it


class NewerFormat(Exception):
    """Sound data that only a later version can read."""


def primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE


@contextmanager
def errors_name_project(name: str, participle: str) -> Iterator[None]:
    """A failure in the block reads "NAME cannot be PARTICIPLE: cause."."""
    try:
        yield
    except sqlite3.Error as error:
        cause = _PROJECT_CAUSES.get(primary_code(error), f"the file is damaged ({error})")
        raise ProjectError(f"{name} cannot be {participle}: {cause}.") from error
    except OSError as error:
        cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror or str(error)
        raise ProjectError(f"{name} cannot be {participle}: {cause}.") from error


@contextmanager
def decoding(name: str, what: str) -> Iterator[None]:
    try:
        yield
    except NewerFormat as error:
        raise ProjectError(f"{name} was written by a newer cghdesk. Update cghdesk to open it.") from error
    except DAMAGE as error:
        raise ProjectError(f"{name} is damaged: {what} cannot be read.") from error
