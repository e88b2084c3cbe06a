"""Has the numeric kernels compiled by a child process, once. Compiling on a thread would stall the window."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import cghdesk
from cghdesk.locations import user_folder
from cghdesk.model.probes import digest_of
from cghdesk.model.progress import Progress


def _marker(everything: bool) -> Path:
    """Its name changes when the program does."""
    package = Path(cghdesk.__file__).parent
    stamps = [path.stat().st_mtime for path in sorted(package.glob("[ef]*/**/*.py"))]
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_folder("kernels"))
    return folder / f"warm-{digest_of(cghdesk.__version__, sys.executable, stamps, everything)[:16]}"


def warm_kernels(progress: Progress, everything: bool = False) -> None:
    """If the child fails, the kernels are simply compiled when they are first used."""
    marker = _marker(everything)
    if marker.exists():
        return
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "cghdesk"]
    with suppress(OSError), subprocess.Popen([*program, "warm", *["--all"] * everything]) as child:
        try:
            while child.poll() is None:
                progress(0, "Preparing the methods. This happens only once")
                time.sleep(0.05)
        finally:
            child.kill()
        if child.returncode == 0:
            marker.touch()
