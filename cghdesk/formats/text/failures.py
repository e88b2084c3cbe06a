"""Whatever goes wrong with a file becomes a message that names the file and the cause."""

import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cghdesk.model.errors import Cancelled, CghError, InputError


class _Named(InputError):
    """An error whose message already names its file."""


@contextmanager
def errors_name_file(path: Path) -> Iterator[None]:
    try:
        yield
    except (Cancelled, _Named):
        raise
    except Exception as error:
        raise _Named(f"{path.name}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    if isinstance(error, CghError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"It cannot be opened: {error.strerror.lower()}."
    if isinstance(error, EOFError | zlib.error | OSError):
        return "The packed file is damaged or cut short."
    if isinstance(error, MemoryError):
        return "There is not enough memory to read it."
    logging.getLogger(__name__).debug("Reading failed", exc_info=error)
    return f"An unexpected error stopped the reading ({type(error).__name__})."
