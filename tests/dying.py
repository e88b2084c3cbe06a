"""Runs some work in a child process that is killed at an exact point."""

import os
import signal
import sqlite3
import sys
import traceback
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the child is made by fork")
_CHANGING_NOTHING = ("SELECT", "SHOW", "SET", "BEGIN", "ROLLBACK")


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def is_killed(work, arrange):
    """`arrange` sets the trap in the child. Gives False when the work ended before it was sprung."""
    child = os.fork()
    if child == 0:
        status = 1
        try:
            arrange()
            work()
            status = 0
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


def _counting_down(number):
    steps = count()
    return lambda *_: die() if next(steps) == number else None


def _on_sqlite_statements(step):
    """The cache is made tiny, so that the file itself is half written by the time of a later statement."""
    connect = sqlite3.connect

    def trapped(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA cache_size = 1")
        connection.set_trace_callback(step)
        return connection

    sqlite3.connect = trapped


def at_write(number):
    """Dies just before that change: to a database of either engine, or by which a file appears or goes."""

    def arrange():
        step = _counting_down(number)

        def on_statement(statement):
            if not statement.lstrip("- \n").upper().startswith(_CHANGING_NOTHING):
                step()

        def on_server(connection, cursor=None, statement="COMMIT", *_):
            if connection.dialect.name == "postgresql":
                on_statement(statement)

        _on_sqlite_statements(on_statement)
        event.listen(Engine, "before_cursor_execute", on_server)
        event.listen(Engine, "commit", on_server)
        sys.addaudithook(lambda name, _: step() if name in ("os.rename", "os.remove") else None)

    return arrange


def at_move(number):
    """Dies just before that file is moved or renamed."""

    def arrange():
        step = _counting_down(number)

        def trap(move):
            return lambda *arguments: step() or move(*arguments)

        # Not os.rename itself, by which Python and numba also store what they have compiled.
        Path.replace = trap(Path.replace)
        Path.rename = trap(Path.rename)

    return arrange
