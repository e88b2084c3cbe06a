"""The folder of a run: its project and its tables. Whatever happens, the files that show in it are of one run."""

import csv
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from cghdesk.formats.writers import EXPORTS, Exported, Writer
from cghdesk.formats.writers.delimited import write_calls, write_candidates, write_possible, write_samples
from cghdesk.formats.writers.files import make_folder
from cghdesk.formats.writers.probes import write_probes
from cghdesk.formats.writers.recognising import is_own_output
from cghdesk.formats.writers.seg import write_segments
from cghdesk.model.errors import ProjectError, SettingsError
from cghdesk.model.words import counted
from cghdesk.storage.database import claimed, settle_journal
from cghdesk.storage.project import Project
from cghdesk.storage.staging import keep_permissions, staging_folder
from cghdesk.workflow.reporting import targets

PROJECT_NAME = "analysis.cghdesk"
_PROBES = "probes"
_SAMPLES = "samples.tsv"
_TABLES: dict[str, Writer] = {
    "calls.tsv": write_calls,
    "possible.tsv": write_possible,
    _SAMPLES: write_samples,
    "candidates.tsv": write_candidates,
    "segments.seg": write_segments,
}


def _holds_a_run(folder: Path) -> bool:
    return (folder / PROJECT_NAME).exists() or is_own_output(folder / _SAMPLES)


def run_folder_of(path: Path) -> Path | None:
    """The folder of the run that wrote this table; None for any other file."""
    if path.name in _TABLES:
        folder = path.parent
    elif path.parent.name == _PROBES:
        folder = path.parent.parent
    else:
        return None
    return folder if is_own_output(path) and _holds_a_run(folder) else None


def sample_names_in(folder: Path) -> list[str]:
    """Those of a run's table of samples, without the apostrophe that guards a name from spreadsheets."""
    if not is_own_output(folder / _SAMPLES):
        return []
    with (folder / _SAMPLES).open(encoding="utf-8", errors="replace", newline="") as file:
        return [row["sample"].removeprefix("'") for row in csv.DictReader(file, delimiter="\t")]


class RunFolder:
    """A new run is finished in a hidden folder inside this one, and only then takes the earlier run's place."""

    def __init__(self, folder: Path, with_probes: bool) -> None:
        self._folder = folder
        self._with_probes = with_probes
        self._project = folder / PROJECT_NAME
        self._inputs: set[Path] = set()

    @property
    def holds_a_run(self) -> bool:
        return _holds_a_run(self._folder)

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
        for name, write in _TABLES.items():
            write(staging / name, samples)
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
        earlier_names = sample_names_in(self._folder)
        earlier_probes = self._probe_tables_of(earlier_names)
        notices = [*self._keep_exports(), *targets.keep_foreign(tables)]
        with targets.set_aside([*earlier_probes, *tables], staging):
            settle_journal(self._project)
            if self._project.exists() and _holds_work(self._project):
                notices.append(targets.keep_as_earlier(self._project, "had been worked on"))
            elif earlier_names:
                notices.append(f"The run took the place of an earlier run of {counted(len(earlier_names), 'sample')}.")
            targets.move_all([staging / PROJECT_NAME], [self._project])
        targets.move_all(staged, tables)
        if earlier_probes and not self._with_probes:
            with suppress(OSError):  # it may hold files of the user's
                (self._folder / _PROBES).rmdir()
        return notices

    def _probe_tables_of(self, names: Sequence[str]) -> list[Path]:
        paths = targets.sample_paths(self._folder / _PROBES, names, ".tsv")
        return [path for path in paths if is_own_output(path) and path.resolve() not in self._inputs]

    def _keep_exports(self) -> list[str]:
        """An export has the names of a run's tables, but holds reviewed calls. It is known by its table of samples."""
        notices = []
        for export in EXPORTS.values():
            path = self._folder / f"{export.stem}{export.suffix}"
            table = export.samples_table
            if table and path.name in _TABLES and path.is_file() and table.path_beside(path).is_file():
                kept = targets.earlier_path(path)
                targets.move_all([table.path_beside(path), path], [table.path_beside(kept), kept])
                notices.append(f"{path.name} was an export, so it was kept as {kept.name}, with its table of samples.")
        return notices


def _holds_work(path: Path) -> bool:
    try:
        with closing(Project.open(path, read_only=True)) as project:
            return project.holds_work()
    except ProjectError:  # whatever it is, it is not ours to destroy
        return True
