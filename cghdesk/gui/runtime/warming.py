"""Has the numeric kernels compiled by child processes, once. Compiling on a thread would stall the window."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import cghdesk
from cghdesk.locations import user_folder
from cghdesk.model.probes import digest_of
from cghdesk.model.progress import Progress


def _marker() -> Path:
    """Its name changes when the program does."""
    package = Path(cghdesk.__file__).parent
    stamps = [path.stat().st_mtime for path in sorted(package.glob("[ef]*/**/*.py"))]
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_folder("kernels"))
    return folder / f"warm-{digest_of(cghdesk.__version__, sys.executable, stamps)[:16]}"


def warm_kernels(progress: Progress) -> None:
    """If a child fails, its kernels are simply compiled when they are first used."""
    marker = _marker()
    if marker.exists():
        return
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "cghdesk"]
    with suppress(OSError), ExitStack() as running:
        children = []
        for part in ("methods", "readers"):
            children.append(running.enter_context(subprocess.Popen([*program, "warm", "--only", part])))
            running.callback(children[-1].kill)
        while any(child.poll() is None for child in children):
            progress(0, "Preparing the methods. This happens only once")
            time.sleep(0.05)
        if not any(child.returncode for child in children):
            marker.touch()
