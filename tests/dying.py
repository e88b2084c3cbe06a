"""Runs some work in a child process that is killed at an exact point."""

import os
import signal
import sqlite3
import traceback
from itertools import count
from pathlib import Path

import pytest

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the child is made by fork")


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


def at_statement(number):
    """Dies as SQLite begins that statement. The cache is tiny, so the file itself is half written by then."""

    def arrange():
        statements = count()
        connect = sqlite3.connect

        def trapped(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.execute("PRAGMA cache_size = 1")
            connection.set_trace_callback(lambda _: die() if next(statements) == number else None)
            return connection

        sqlite3.connect = trapped

    return arrange


def at_move(number):
    """Dies just before that file is moved or renamed."""

    def arrange():
        moves = count()

        def trap(move):
            return lambda *arguments: die() if next(moves) == number else move(*arguments)

        Path.replace = trap(Path.replace)
        Path.rename = trap(Path.rename)

    return arrange
