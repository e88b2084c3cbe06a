"""What the readers of annotation share: their lines, their result, their messages and the check of the build."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cghdesk.formats.text.decoding import read_blocks, read_lines
from cghdesk.formats.text.failures import (
    CannotOpenError,
    DamagedPackingError,
    NotTextError,
    TooLargeError,
    WorkbookError,
)
from cghdesk.formats.text.limits import TextLimits
from cghdesk.genome.build import ASSEMBLIES
from cghdesk.genome.catalogue import builds_named_in
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress

_PROVIDER_TEXT = TextLimits(
    most_bytes=4_000_000_000,  # several times the largest provider's table
    longest_line=10_000_000,  # DGV lists every carrier of a variant on one line
    sample_bytes=1_000_000,
)
_PAST_LIMITS = "is far larger, or has far longer lines, than any genome table"


@dataclass(frozen=True)
class NewTable:
    """One of a pack's tables, as read from a provider's file."""

    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    release: str = ""  # the provider's own date
    note: str = ""


def check_build(text: str, build: str, file_name: str) -> None:
    """Refuse a file whose name or header speaks of other builds only."""
    named_builds = builds_named_in(text)
    if named_builds and build in ASSEMBLIES and build not in named_builds:
        raise InputError(f"{file_name} is for {' or '.join(sorted(named_builds))}, not {build}.")


@contextmanager
def errors_name_source(path: Path, past_limits: str = _PAST_LIMITS) -> Iterator[None]:
    """Goes around the text stack, whose errors do not name the file. `past_limits` ends a sentence about it."""
    try:
        yield
    except CannotOpenError as error:
        raise InputError(f"{path.name} cannot be read: {error.reason}.") from error
    except DamagedPackingError as error:
        raise InputError(f"{path.name} is damaged or ends early. Fetch it again.") from error
    except NotTextError as error:
        raise InputError(f"{path.name} is not text. Save it from its program as tab-separated text.") from error
    except TooLargeError as error:
        raise InputError(f"{path.name} {past_limits}.") from error
    except WorkbookError as error:
        raise InputError(f"{path.name}: {error}") from error


def provider_lines(path: Path, progress: Progress) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    with errors_name_source(path):
        yield from read_lines(path, _PROVIDER_TEXT, progress)


def first_lines(path: Path) -> list[str]:
    """Enough lines to recognise a provider's file by. There are none in a file that is not text."""
    with errors_name_source(path):
        try:
            return next(read_blocks(path, _PROVIDER_TEXT), b"").decode().splitlines()
        except NotTextError:
            return []


def bad_line(path: Path, number: int, expected: str) -> InputError:
    return InputError(f"Line {number} of {path.name} is not {expected}. The file may be cut short or edited.")
