"""Opens the files that a genome is built from, and tells which build they claim to be for."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from cghdesk.genome.build import ASSEMBLIES
from cghdesk.genome.catalogue import build_name
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress

LONGEST_LINE = 10_000_000  # DGV lists every carrier of a variant on one line
LARGEST_TEXT = 4_000_000_000  # unpacked; several times the largest provider's table
REPORT_EVERY = 1_000_000  # characters between calls for progress
_BUILD = re.compile(rf"(?<![a-z0-9])({'|'.join([*ASSEMBLIES, *ASSEMBLIES.values(), 'mm9'])})(?!\d)", re.IGNORECASE)


@dataclass(frozen=True)
class NewTable:
    """One of a pack's tables, as read from a provider's file."""

    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    release: str = ""  # the provider's own date
    note: str = ""


def check_build(text: str, build: str, file: str) -> None:
    """Refuse a file whose name or header speaks of other builds only."""
    named = {build_name(found) for found in _BUILD.findall(text)}
    if named and build in ASSEMBLIES and build not in named:
        raise InputError(f"{file} is for {' or '.join(sorted(named))}, not {build}.")


@contextmanager
def opened(path: Path) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """A file's content, unpacked if it is gzipped, and the file itself, whose position shows the progress."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2)[:2] == b"\x1f\x8b"
            yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if packed else file, file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path.name} is damaged or ends early. Fetch it again.") from error
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from error


def lines_of(path: Path, progress: Progress) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, with their numbers."""
    with opened(path) as (content, file), io.TextIOWrapper(content, "utf-8-sig", "replace") as text:
        size, read, reported = max(path.stat().st_size, 1), 0, -REPORT_EVERY
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            read += len(line)
            if len(line) >= LONGEST_LINE or read > LARGEST_TEXT:
                raise InputError(f"{path.name} is far larger, or has far longer lines, than any genome table.")
            if read - reported >= REPORT_EVERY:
                progress(file.tell() / size, f"Reading {path.name}")
                reported = read
            if line.strip():
                yield number, line.rstrip("\n")


def bad_line(path: Path, number: int, expected: str) -> InputError:
    return InputError(f"Line {number} of {path.name} is not {expected}. The file may be cut short or edited.")
