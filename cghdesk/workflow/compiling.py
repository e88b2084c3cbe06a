"""Compiles the kernels on the first start, in a child process, for on a thread that would stall the window."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import Self

from cghdesk import disk_cache
from cghdesk.model.progress import Progress

_PREPARING = "Preparing the methods for this computer. This happens only once."
_USUAL = "usual"
_ALL = "all"
_POLL_SECONDS = 0.02


def compile_kernels() -> None:
    """Those of a default analysis come first, so that the window's first sample need not wait for the rest."""
    from cghdesk.engine import warming  # here, so that the window opens without numba

    warming.warm_usual_methods()
    disk_cache.record_compiled(_USUAL)

    from cghdesk.formats.text import block

    block.warm()
    warming.warm()
    disk_cache.record_compiled(_ALL)


class Compiler:
    """The child that runs `compile_kernels`. If it fails or is stopped, each kernel is compiled on its first use."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        """Starts no child if all are compiled already, or could not be kept."""
        if not disk_cache.is_compiled(_ALL) and disk_cache.is_writable():
            is_frozen = getattr(sys, "frozen", False)
            program = [sys.executable] if is_frozen else [sys.executable, "-P", "-m", "cghdesk"]
            with suppress(OSError):
                self._child = subprocess.Popen([*program, "warm"])
        return self

    def wait_for_usual_methods(self, progress: Progress) -> None:
        while self._child and self._child.poll() is None and not disk_cache.is_compiled(_USUAL):
            progress(0, _PREPARING)
            time.sleep(_POLL_SECONDS)

    def __exit__(self, *_: object) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()
