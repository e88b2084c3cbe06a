"""The log of the program's own faults, in the user folder."""

import faulthandler
import logging
from contextlib import suppress
from pathlib import Path

from cghdesk.locations import user_folder
from cghdesk.version import __version__

_LARGEST_LOG = 2_000_000  # bytes; a larger one is put aside at the next start


def log_path() -> Path:
    return user_folder("cghdesk.log")


def start_log(with_crashes: bool = False) -> None:
    """Without a user folder nothing is logged. `with_crashes` adds the stack of a crash in compiled code."""
    logger = logging.getLogger("cghdesk")
    for earlier in logger.handlers:
        earlier.close()
    logger.handlers = [logging.NullHandler()]  # with no handler at all, tracebacks would go to the terminal
    with suppress(OSError):
        path = log_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _LARGEST_LOG:
            path.replace(path.with_suffix(".old.log"))
        handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
        handler.setFormatter(logging.Formatter(f"%(asctime)s cghdesk {__version__} %(message)s"))
        logger.addHandler(handler)
        if with_crashes and handler.stream:
            faulthandler.enable(handler.stream)
