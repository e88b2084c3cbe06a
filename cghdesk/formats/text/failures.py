"""Whatever goes wrong while a file is read becomes a message that names the file and the cause.

The file is blamed only where it is touched. Any other exception is a fault of the program, whatever its type.
"""

import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cghdesk.model.errors import Cancelled, CghError, InputError


class CannotOpenError(InputError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"It cannot be opened: {reason.lower()}.")
        self.reason = reason


class DamagedPackingError(InputError):
    def __init__(self) -> None:
        super().__init__("The packed file is damaged or cut short.")


class NotTextError(InputError):
    def __init__(self) -> None:
        super().__init__("It is not a text file or a workbook, or it is damaged: it holds zero bytes.")


class TooLargeError(InputError):
    """The file, or one of its lines, is past a limit."""


class WorkbookError(InputError):
    """A workbook gives no table, or a ZIP archive is no workbook."""


class _NamedError(InputError):
    """An error whose message already names its file."""


@contextmanager
def file_access() -> Iterator[None]:
    """Goes around calls that do nothing but open, read or unpack the user's file."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        # gzip and bz2 raise OSError too, but only the operating system gives a reason with it.
        if isinstance(error, OSError) and error.strerror:
            raise CannotOpenError(error.strerror) from error
        raise DamagedPackingError from error


@contextmanager
def errors_name_file(path: Path) -> Iterator[None]:
    """Turns every exception but Cancelled into an InputError that begins with the file's name."""
    try:
        yield
    except (Cancelled, _NamedError):
        raise
    except CghError as error:
        raise _NamedError(f"{path.name}: {error}") from error
    except MemoryError as error:
        raise _NamedError(f"{path.name}: There is not enough memory to read it.") from error
    except Exception as error:
        logging.getLogger(__name__).exception("Reading failed")
        raise _NamedError(
            f"{path.name}: An unexpected error stopped the reading ({type(error).__name__}). "
            "This is a fault in cghdesk."
        ) from error
