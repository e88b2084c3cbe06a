"""The folder of a run: its project and its tables. Whatever happens, the files that show in it are of one run."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from cghdesk.formats.writers import Exported, Writer
from cghdesk.formats.writers.delimited import write_calls, write_candidates, write_possible, write_samples
from cghdesk.formats.writers.files import make_folder, writing_errors
from cghdesk.formats.writers.probes import PROBE_COLUMNS, write_probes
from cghdesk.formats.writers.seg import SEGMENT_COLUMNS, write_segments
from cghdesk.formats.writers.tables import CALL_COLUMNS, CANDIDATE_COLUMNS, POSSIBLE_COLUMNS, SAMPLE_COLUMNS
from cghdesk.model.errors import ProjectError, SettingsError
from cghdesk.storage.database import claimed, settle_journal
from cghdesk.storage.drafts import free_path
from cghdesk.storage.project import Project
from cghdesk.storage.staging import keep_permissions, staging_folder
from cghdesk.workflow.reporting import targets

PROJECT_NAME = "analysis.cghdesk"
_PROBES = "probes"
_TELLING_COLUMNS = 6  # so many of a header tell our tables, of any version, from a user's files of the same name


@dataclass(frozen=True)
class _Table:
    columns: Sequence[str]
    write: Writer


_TABLES = {
    "calls.tsv": _Table(CALL_COLUMNS, write_calls),
    "possible.tsv": _Table(POSSIBLE_COLUMNS, write_possible),
    "samples.tsv": _Table(SAMPLE_COLUMNS, write_samples),
    "candidates.tsv": _Table(CANDIDATE_COLUMNS, write_candidates),
    "segments.seg": _Table(SEGMENT_COLUMNS, write_segments),
}


def _has_header(path: Path, columns: Sequence[str]) -> bool:
    header = "\t".join(columns[:_TELLING_COLUMNS]).encode()
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(header)) == header
    return False


def run_folder_of(path: Path) -> Path | None:
    """The folder of the run that wrote this table; None for any other file."""
    if path.name in _TABLES and _has_header(path, _TABLES[path.name].columns):
        folder = path.parent
    elif path.parent.name == _PROBES and _has_header(path, PROBE_COLUMNS):
        folder = path.parent.parent
    else:
        return None
    return folder if (folder / PROJECT_NAME).is_file() else None


class RunFolder:
    """A new run is finished in a hidden folder inside this one, and only then takes the earlier run's place."""

    def __init__(self, folder: Path, with_probes: bool) -> None:
        self._folder = folder
        self._with_probes = with_probes
        self._project = folder / PROJECT_NAME
        self._inputs: set[Path] = set()

    @property
    def holds_a_run(self) -> bool:
        return self._project.exists() or _has_header(self._folder / "samples.tsv", SAMPLE_COLUMNS)

    def spare_inputs(self, files: Collection[Path], folders: Collection[Path]) -> None:
        """Refuses a run that would write over what it reads. A sample sheet may well be called samples.tsv."""
        self._inputs = {path.resolve() for path in files}
        outputs = [self._project, *(self._folder / name for name in _TABLES)]
        if self._with_probes:
            outputs += self._folder.glob(f"{_PROBES}/*.tsv")
        for path in outputs:
            is_in_read_folder = any(path.resolve().is_relative_to(folder.resolve()) for folder in folders)
            if path.resolve() in self._inputs or (path.exists() and is_in_read_folder):
                raise SettingsError(f"{path.name} is both read and written. Choose another folder for --out.")

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """The hidden folder. Meanwhile no window can open the earlier project for writing."""
        make_folder(self._folder)
        targets.refuse_folders([self._project, *(self._folder / name for name in _TABLES)])
        with claimed(self._project), staging_folder(self._folder) as staging:
            yield staging

    def write_tables(self, staging: Path, samples: Sequence[Exported]) -> None:
        for name, table in _TABLES.items():
            table.write(staging / name, samples)
        if self._with_probes:
            make_folder(staging / _PROBES)
            names = [exported.sample.name for exported in samples]
            for exported, path in zip(samples, targets.sample_paths(staging / _PROBES, names, ".tsv"), strict=True):
                if exported.sample.summary:
                    write_probes(path, [exported])

    def publish(self, staging: Path) -> list[str]:
        """Moves the staged run into place, and gives notices of what was kept under another name.

        The earlier tables go first and the new ones come last, so a kill in between leaves one project with only its
        own tables, from which `cghdesk export` gives the rest.
        """
        staged = [*(staging / name for name in _TABLES), *sorted(staging.glob(f"{_PROBES}/*"))]
        tables = [self._folder / path.relative_to(staging) for path in staged]
        targets.refuse_folders(tables)
        if self._with_probes:
            make_folder(self._folder / _PROBES)
        for new, path in zip([staging / PROJECT_NAME, *staged], [self._project, *tables], strict=True):
            keep_permissions(path, new)
        earlier_probes = self._earlier_probe_tables()
        notices = [self._keep(path, "was not written by cghdesk") for path in tables if _is_foreign(path)]
        with targets.set_aside([*tables, *earlier_probes], staging):
            settle_journal(self._project)
            if self._project.exists() and _holds_work(self._project):
                notices.append(self._keep(self._project, "had been worked on"))
            targets.move_all([staging / PROJECT_NAME], [self._project])
        targets.move_all(staged, tables)
        if earlier_probes and not self._with_probes:
            with suppress(OSError):  # it may hold files of the user's
                (self._folder / _PROBES).rmdir()
        return notices

    def _earlier_probe_tables(self) -> list[Path]:
        if not self.holds_a_run:
            return []
        paths = self._folder.glob(f"{_PROBES}/*.tsv")
        return [path for path in paths if _has_header(path, PROBE_COLUMNS) and path.resolve() not in self._inputs]

    def _keep(self, path: Path, reason: str) -> str:
        with writing_errors(path):
            kept = path.rename(free_path(path.with_stem(f"{path.stem}-earlier")))
        return f"{path.name} {reason}, so it was kept as {kept.name}."


def _is_foreign(path: Path) -> bool:
    """Whether a file that has the name of one of a run's tables is something else, such as another run's sheet."""
    if not path.is_file() or path.stat().st_size == 0:
        return False
    our_headers = [PROBE_COLUMNS, *(table.columns for table in _TABLES.values())]
    return not any(_has_header(path, columns) for columns in our_headers)


def _holds_work(path: Path) -> bool:
    try:
        with closing(Project.open(path, read_only=True)) as project:
            return project.holds_work()
    except ProjectError:  # whatever it is, it is not ours to destroy
        return True
