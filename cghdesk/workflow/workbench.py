"""The application, without a face. The window, the command line and the Python API all work through it."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Self

from cghdesk.model.errors import SettingsError
from cghdesk.model.history import Event
from cghdesk.model.samples import Sample
from cghdesk.storage import drafts
from cghdesk.storage.claims import login_name
from cghdesk.storage.project import Project
from cghdesk.storage.staging import clear_abandoned, staging_folder
from cghdesk.storage.tables import PROJECT_SUFFIX
from cghdesk.workflow.analysis.panels import Panels
from cghdesk.workflow.analysis.requests import Analysis
from cghdesk.workflow.cases import Cases
from cghdesk.workflow.cohorts import Cohorts
from cghdesk.workflow.families.descents import Descents
from cghdesk.workflow.families.parents import Families
from cghdesk.workflow.families.pedigrees import Pedigrees
from cghdesk.workflow.importing.intake import Imports
from cghdesk.workflow.laboratory.earlier_cases import EarlierCases
from cghdesk.workflow.laboratory.tracks import Tracks
from cghdesk.workflow.reporting.exports import Exports
from cghdesk.workflow.reporting.reports import Reports
from cghdesk.workflow.review.details import SampleDetails
from cghdesk.workflow.review.removal import Removal
from cghdesk.workflow.review.reviewer import Reviewer
from cghdesk.workflow.review.signing import Signing
from cghdesk.workflow.review.sorting import Sorting

__all__ = ["PROJECT_SUFFIX", "Workbench", "login_name"]


class Workbench:
    """One open project, and everything that can be done with it, by subject.

    A sample is named by its key in `samples`. Any thread may call any method. Properties answer at once; methods may
    read or write the file, so the window calls them on a worker unless they say otherwise.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        """For the use cases and their tests. The window, the command line and the API never touch it."""
        self.cases = Cases(project)
        self.cohorts = Cohorts(project)
        self.families = Families(project)
        self.analysis = Analysis(project, Descents(project, self.families))
        self.panels = Panels(project, self.analysis)
        self.imports = Imports(project, self.analysis)
        self.review = Reviewer(project)
        self.sorting = Sorting(project)
        self.reports = Reports(project, self.cases)
        self.earlier_cases = EarlierCases(project)
        self.details = SampleDetails(project, self.analysis)
        self.signing = Signing(project, self.cases, self.analysis, self.earlier_cases)
        self.removal = Removal(project, self.analysis)
        self.pedigrees = Pedigrees(project, self.details)
        self.exports = Exports(project, self.cases, self.earlier_cases, self.families)
        self.tracks = Tracks(project)

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> Self:
        """Nothing is analysed, and a file of an older format stays as it is until the first change."""
        clear_abandoned(path.parent)
        return cls(Project.open(path, read_only))

    @classmethod
    def create(cls, path: Path) -> Self:
        return cls(Project.create(path))

    @classmethod
    def new_draft(cls, title: str = "Untitled") -> Self:
        """A project with no name yet, in the user folder."""
        return cls.create(drafts.new_draft_path(title))

    @classmethod
    @contextmanager
    def temporary(cls) -> Iterator[Self]:
        """A project that is deleted when the block ends."""
        with staging_folder(Path(tempfile.gettempdir())) as folder, cls.create(folder / "run.cghdesk") as bench:
            yield bench

    @staticmethod
    def drafts() -> list[Path]:
        """The projects that have no name yet, newest first."""
        return drafts.list_drafts()

    @staticmethod
    def is_draft_path(path: Path) -> bool:
        return drafts.is_draft(path)

    @staticmethod
    def discard_draft(path: Path) -> None:
        drafts.discard_draft(path)

    @staticmethod
    def clear_unfinished_files() -> None:
        """Removes the hidden copies that a killed Save As, export or run has left."""
        clear_abandoned()

    @property
    def samples(self) -> dict[int, Sample]:
        """Replaced whole at every change, so `is` tells whether anything has changed."""
        return self.project.samples

    @property
    def path(self) -> Path:
        return self.project.path

    @property
    def read_only(self) -> str:
        """Why nothing can be changed; empty when it can."""
        return self.project.read_only

    @property
    def is_draft(self) -> bool:
        return drafts.is_draft(self.path)

    @property
    def needs_save_as(self) -> bool:
        """Whether changes are not being kept in a named file."""
        return self.is_draft or bool(self.read_only) or not self.project.is_on_disk

    @property
    def user(self) -> str:
        """The name that the history gives to changes from now on."""
        return self.project.user

    @user.setter
    def user(self, name: str) -> None:
        self.project.user = name

    def follow_owner(self) -> None:
        """Brings a read-only project up to date with the window that may change it."""
        self.project.follow_owner()

    def keys_of(self, names: Iterable[str]) -> list[int]:
        """Each sample once, in the order given. It answers at once."""
        keys = {sample.name: key for key, sample in self.samples.items()}
        try:
            return [keys[name] for name in dict.fromkeys(names)]
        except KeyError as error:
            raise SettingsError(f"The project has no sample called '{error.args[0]}'.") from None

    def history(self, key: int | None = None) -> list[Event]:
        """Newest first: one sample's, or everything."""
        return self.project.history(key)

    def save_as(self, path: Path) -> None:
        """Go on in a copy, which replaces any file there. A draft moves to its new name."""
        old_path = self.path
        was_own_draft = self.is_draft and not self.read_only
        self.exports.refuse_inputs([path])
        self.project.save_as(path)
        if was_own_draft and self.path != old_path:
            drafts.discard_draft(old_path)

    def save_copy(self, path: Path) -> None:
        """Write a copy, which replaces any file there, and go on in this project."""
        self.exports.refuse_inputs([path])
        self.project.copy_to(path)

    def close(self) -> None:
        """A draft that holds no work is not kept."""
        try:
            is_spent = self.is_draft and not self.read_only and not self.project.holds_work()
        finally:
            self.project.close()
        if is_spent:
            drafts.discard_draft(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
