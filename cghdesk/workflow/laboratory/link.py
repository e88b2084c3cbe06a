"""This computer's link to the laboratory's database, which may be slow, away or not yet made."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from cghdesk.locations import user_folder
from cghdesk.model.errors import LaboratoryError
from cghdesk.model.probes import digest_of
from cghdesk.model.progress import Progress, silent
from cghdesk.model.samples import Signer
from cghdesk.storage.claims import system_account
from cghdesk.storage.laboratory.address import Address, parse_address, without_passwords
from cghdesk.storage.laboratory.outbox import Outbox
from cghdesk.workflow import startup
from cghdesk.workflow.preferences import Preferences

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from cghdesk.storage.laboratory.database import LabDatabase

__all__ = [
    "Address",
    "Laboratory",
    "current_laboratory",
    "own_address",
    "parse_address",
    "remember_laboratory",
    "using_laboratory",
    "without_passwords",
]

Answer = TypeVar("Answer")
READING_SECONDS = 10.0
WRITING_SECONDS = 120.0
_POLL_SECONDS = 0.05
_PREFERENCE = "laboratory"
_PRIVATE = 0o600


def own_address() -> Address:
    return Address(file=user_folder("laboratory.sqlite").resolve())


class Laboratory:
    """Its methods wait for the database, so they belong on a worker."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.is_own = address == own_address()
        """Whether it is the file in the user folder, which needs no set-up."""
        self.folder = user_folder() if self.is_own else user_folder("laboratories", digest_of(address.place)[:16])
        """Of this computer's copies of the shared settings."""
        self.outbox = Outbox(self.folder / "waiting")
        self.problem = ""
        """Why the last question got no answer; empty once one has."""
        self._database: LabDatabase | None = None

    @property
    def is_unused(self) -> bool:
        """Whether it is the user's own, and not made yet. Any other missing file may be on a drive that is away."""
        return self.is_own and self.address.file is not None and not self.address.file.exists()

    @property
    def database(self) -> "LabDatabase":
        """The first use loads SQLAlchemy, and so belongs on a worker too."""
        self._database = self._database or startup.lab_database.LabDatabase(self.address)
        return self._database

    @property
    def signer(self) -> Signer:
        return Signer(system_account(), self._database.role if self._database else "")

    def read(self, question: Callable[["Connection"], Answer], if_unused: Any, progress: Progress = silent) -> Answer:
        """`if_unused` is given in place of an answer while the user's own file has not been made."""

        def work(database: "LabDatabase") -> Answer:
            with database.reading() as connection:
                return question(connection)

        try:
            answer: Answer = if_unused if self.is_unused else self.run_with_timeout(work, progress, READING_SECONDS)
        except LaboratoryError as error:
            self.problem = str(error)
            raise
        self.problem = ""
        return answer

    def write(self, change: Callable[["Connection"], Answer], progress: Progress = silent) -> Answer:
        """A change that was given up on may still be stored, so each must be safe to make again."""

        def work(database: "LabDatabase") -> Answer:
            with database.writing() as connection:
                return change(connection)

        return self.run_with_timeout(work, progress, WRITING_SECONDS)

    def set_up(self, progress: Progress = silent, create: bool = False) -> None:
        """Makes or upgrades its tables. Only with `create` is a missing file made."""

        def work(database: "LabDatabase") -> None:
            if create and self.address.file:
                self._create(self.address.file)
            database.set_up()

        self.run_with_timeout(work, progress, WRITING_SECONDS if self.address.file else READING_SECONDS)

    def create_if_new(self) -> None:
        """Makes an empty file, unless this computer has used one there before. That may be on a drive that is away."""
        if self.address.file and not self.folder.exists():
            with suppress(LaboratoryError):  # the window will say that it is missing
                self._create(self.address.file)

    def _create(self, file: Path) -> None:
        try:
            if self.is_own:
                file.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                file.touch(_PRIVATE if self.is_own else 0o666, exist_ok=False)
        except OSError as error:
            raise LaboratoryError(f"The laboratory's database {file} cannot be made: {error.strerror}.") from error

    def run_with_timeout(self, work: Callable[["LabDatabase"], Answer], progress: Progress, seconds: float) -> Answer:
        """A stalled server would hold its caller for ever, so the work gets a thread that can be left behind."""
        database = self.database
        outcome: Future[Answer] = Future()

        def run() -> None:
            try:
                outcome.set_result(work(database))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        deadline = time.monotonic() + seconds
        while not wait([outcome], _POLL_SECONDS).done:
            progress(0, "Waiting for the laboratory's database")
            if time.monotonic() > deadline:
                raise LaboratoryError(f"The laboratory's database {self.address} is unavailable: it does not answer.")
        return outcome.result()


_known: dict[tuple[Path, str], Laboratory] = {}  # by the user folder and the preference
_named: list[Laboratory] = []  # by --lab, which goes before the preference


def current_laboratory() -> Laboratory:
    """It answers at once."""
    if _named:
        return _named[-1]
    text = Preferences().get(_PREFERENCE, "")
    key = (user_folder(), text)
    if key not in _known:
        _known[key] = Laboratory(parse_address(text) if text else own_address())
    return _known[key]


@contextmanager
def using_laboratory(text: str | None) -> Iterator[Laboratory]:
    """The whole program uses this one during the block. Without a text, it uses the usual one."""
    if text is None:
        yield current_laboratory()
        return
    laboratory = Laboratory(parse_address(text))
    _named.append(laboratory)
    try:
        yield laboratory
    finally:
        with suppress(ValueError):
            _named.remove(laboratory)


def remember_laboratory(laboratory: Laboratory) -> None:
    """It is used from now on. Its password lasts only as long as this program runs."""
    text = "" if laboratory.is_own else str(laboratory.address)
    _known[user_folder(), text] = laboratory
    Preferences().set(_PREFERENCE, text)
    _named.clear()
