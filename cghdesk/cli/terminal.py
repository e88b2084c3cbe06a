"""What every command shares: its parser, its messages, its progress bar and its exit status."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from tqdm import tqdm

from cghdesk.model.progress import Progress
from cghdesk.workflow.laboratory.link import without_passwords

SUCCESS = 0
FAILED = 1
WRONG_CALL = 2


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse quotes what it does not understand, which may be the database's address."""
        super().error(without_passwords(message))


def add_lab_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lab", metavar="FILE|URL", help="the laboratory's database; default: the window's")


def provide_streams() -> None:
    """A program without a console, such as the Windows window program, has none."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115


def printable(text: str) -> str:
    """Names come from files, so nothing in them may steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def say(text: str) -> None:
    print(printable(without_passwords(text)), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It shows only at a terminal."""
    with tqdm(total=1, bar_format="{percentage:3.0f}% |{bar:24}| {desc}", leave=False, disable=None) as bar:

        def report(done: float, step: str) -> None:
            bar.n = min(done, 1)
            bar.set_description_str(printable(step))

        yield report
