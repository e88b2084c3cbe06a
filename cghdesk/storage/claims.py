"""The right to write to a project. The system takes it back when the process dies."""

import getpass
import os
import platform
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_EVERY_ACCOUNT = 0o666  # a crash leaves the file behind, and the next account must be able to take it over


def login_name() -> str:
    with suppress(KeyError, OSError):  # an account may have no name
        return getpass.getuser()
    return "unknown"


def system_account() -> str:
    """The account that this process runs as. Unlike `login_name`, no environment variable can change it."""
    if sys.platform == "win32":
        return os.getlogin()
    import pwd

    with suppress(KeyError):
        return pwd.getpwuid(os.getuid()).pw_name
    return f"user {os.getuid()}"


class Claim:
    """Held unless `refusal` says why not."""

    def __init__(self, project: Path) -> None:
        self._lock_file = project.with_name(f".{project.name}.lock")
        self._holder_file = project.with_name(f".{project.name}.holder")
        self._held = ExitStack()
        self.refusal = self._acquire(project)

    def _acquire(self, project: Path) -> str:
        try:
            if not project.parent.is_dir():
                return "its folder does not exist"
            if project.exists() and not os.access(project, os.W_OK):
                return "the file is read-only"
            if not os.access(project.parent, os.W_OK):
                return "its folder is read-only"
            self._lock()
        except (Timeout, BlockingIOError):
            self._held.close()
            return f"it is open in another window or command{self._holder()}"
        except OSError as error:
            self._held.close()
            return f"its folder cannot be written to ({error.strerror})"
        self._held.callback(self._remove_files)
        self._name_holder()
        return ""

    def _lock(self) -> None:
        try:
            self._held.enter_context(FileLock(self._lock_file, timeout=0, mode=_EVERY_ACCOUNT, thread_local=False))
        except PermissionError:
            if sys.platform == "win32":
                raise
            import fcntl

            # The file is another account's, and may only be read. That is enough to take the same lock.
            file = self._held.enter_context(self._lock_file.open("rb"))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _name_holder(self) -> None:
        with suppress(OSError):  # only the other window's message is the poorer for it
            self._holder_file.unlink(missing_ok=True)
            self._holder_file.write_text(f"{login_name()} on {platform.node()}", "utf-8", errors="replace")
            self._holder_file.chmod(0o644)

    def _holder(self) -> str:
        try:
            return f", by {self._holder_file.read_text('utf-8', errors='replace')[:100]}"
        except OSError:
            return ""

    def _remove_files(self) -> None:
        for file in (self._holder_file, self._lock_file):
            with suppress(OSError):
                file.unlink()

    def release(self) -> None:
        self._held.close()
