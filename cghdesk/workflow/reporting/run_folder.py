"""The folder of a run: its project and its tables. Whatever happens, the files that show in it are of one run."""

import csv
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from cghdesk.formats.writers import EXPORTS, Exported, SamplesTable, Writer
from cghdesk.formats.writers.builds import samples_by_file, split_files, split_notices, split_paths
from cghdesk.formats.writers.delimited import write_calls, write_candidates, write_possible, write_samples
from cghdesk.formats.writers.exported import build_of, has_probe_ratios
from cghdesk.formats.writers.files import make_folder
from cghdesk.formats.writers.probes import write_probes
from cghdesk.formats.writers.recognising import is_own_output
from cghdesk.formats.writers.seg import write_segments
from cghdesk.model.errors import ProjectError, SettingsError
from cghdesk.model.words import counted
from cghdesk.storage.database import claimed, settle_journal
from cghdesk.storage.project import Project
from cghdesk.storage.staging import keep_permissions, staging_folder
from cghdesk.workflow.cases import genome_of
from cghdesk.workflow.reporting import targets

PROJECT_NAME = "analysis.cghdesk"
_PROBES = "probes"
_SAMPLES = "samples.tsv"
_SEGMENTS = "segments.seg"
_SEGMENTS_OF_A_BUILD = "segments.*.seg"
_TABLES: dict[str, Writer] = {
    "calls.tsv": write_calls,
    "possible.tsv": write_possible,
    _SAMPLES: write_samples,
    "candidates.tsv": write_candidates,
}
_USUAL_NAMES = (*_TABLES, _SEGMENTS)


def _holds_a_run(folder: Path) -> bool:
    return (folder / PROJECT_NAME).exists() or is_own_output(folder / _SAMPLES)


def run_folder_of(path: Path) -> Path | None:
    """The folder of the run that wrote this table; None for any other file."""
    if path.name == _SEGMENTS and _segments_by_build(path.parent):  # they stand in for it
        return path.parent
    if path.name in _USUAL_NAMES or (path.match(_SEGMENTS_OF_A_BUILD) and path in _segments_by_build(path.parent)):
        folder = path.parent
    elif path.parent.name == _PROBES:
        folder = path.parent.parent
    else:
        return None
    return folder if is_own_output(path) and _holds_a_run(folder) else None


def _segments_by_build(folder: Path) -> list[Path]:
    """The SEG files of a run of several builds. Its table of samples or its project tells which builds those are."""
    if not any(folder.glob(_SEGMENTS_OF_A_BUILD)):
        return []
    if files := split_files(folder / _SEGMENTS, folder / _SAMPLES):
        return files
    builds = set()
    with suppress(ProjectError), closing(Project.open(folder / PROJECT_NAME, read_only=True)) as project:
        builds = {build_of(sample, genome_of(sample)) for sample in project.samples.values() if sample.summary}
    return [path for path in split_paths(folder / _SEGMENTS, builds).values() if path.is_file()]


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
        self._read_folders: set[Path] = set()
        self._segment_names = [_SEGMENTS]  # of the new run, once its tables are written

    @property
    def holds_a_run(self) -> bool:
        return _holds_a_run(self._folder)

    def spare_inputs(self, files: Collection[Path], folders: Collection[Path]) -> None:
        """Refuses a run that would write over what it reads. A sample sheet may well be called samples.tsv."""
        self._inputs = {path.resolve() for path in files}
        self._read_folders = {folder.resolve() for folder in folders}
        outputs = [self._project, *(self._folder / name for name in _USUAL_NAMES)]
        if self._with_probes:
            outputs += self._folder.glob(f"{_PROBES}/*.tsv")
        self._refuse_inputs(outputs)

    def _refuse_inputs(self, outputs: Sequence[Path]) -> None:
        for path in outputs:
            is_in_read_folder = any(path.resolve().is_relative_to(folder) for folder in self._read_folders)
            if path.resolve() in self._inputs or (path.exists() and is_in_read_folder):
                raise SettingsError(f"{path.name} is both read and written. Choose another folder for --out.")

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """The hidden folder. Meanwhile no window can open the earlier project for writing."""
        make_folder(self._folder)
        targets.refuse_folders([self._project, *(self._folder / name for name in _USUAL_NAMES)])
        with claimed(self._project), staging_folder(self._folder) as staging:
            yield staging

    def write_tables(self, staging: Path, samples: Sequence[Exported]) -> None:
        for name, write in _TABLES.items():
            write(staging / name, samples)
        segments = samples_by_file(staging / _SEGMENTS, samples)
        self._segment_names = [path.name for path in segments]
        self._refuse_inputs([self._folder / name for name in self._segment_names])
        for path, held in segments.items():
            write_segments(path, held)
        if self._with_probes:
            make_folder(staging / _PROBES)
            names = [exported.sample.name for exported in samples]
            for exported, path in zip(samples, targets.sample_paths(staging / _PROBES, names, ".tsv"), strict=True):
                if exported.sample.summary and has_probe_ratios(exported.sample.summary):
                    write_probes(path, [exported])

    def publish(self, staging: Path) -> list[str]:
        """Moves the staged run into place, and gives notices: of what was kept under another name, and of builds.

        The earlier tables go first and the new ones come last, so a kill in between leaves one project with only its
        own tables, from which `cghdesk export` gives the rest.
        """
        segments = [staging / name for name in self._segment_names]
        staged = [*(staging / name for name in _TABLES), *segments, *sorted(staging.glob(f"{_PROBES}/*"))]
        tables = [self._folder / path.relative_to(staging) for path in staged]
        targets.refuse_folders(tables)
        if self._with_probes:
            make_folder(self._folder / _PROBES)
        for new, path in zip([staging / PROJECT_NAME, *staged], [self._project, *tables], strict=True):
            keep_permissions(path, new)
        earlier_names = sample_names_in(self._folder)
        earlier_probes = self._probe_tables_of(earlier_names)
        earlier_segments = [self._folder / _SEGMENTS, *_segments_by_build(self._folder)]
        replaced = [path for path in [*earlier_segments, *tables] if path.resolve() not in self._inputs]
        notices = [*split_notices(segments), *self._keep_exports(replaced), *targets.keep_foreign(replaced)]
        with targets.set_aside([*earlier_probes, *replaced], staging):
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

    def _keep_exports(self, replaced: Sequence[Path]) -> list[str]:
        """An export has the names of a run's tables, but holds reviewed calls. It is known by its table of samples."""
        notices = []
        for export in EXPORTS.values():
            table = export.samples_table
            for path in replaced:
                is_of_format = path.suffix == export.suffix and path.name.partition(".")[0] == export.stem
                if table and is_of_format and path.parent == self._folder and table.path_beside(path).is_file():
                    notices += _keep_export(path, table)
        return notices


def _keep_export(path: Path, table: SamplesTable) -> list[str]:
    """Gives all the files of an export to `path` one new stem, so that they still belong together."""
    beside = table.path_beside(path)
    files = [file for file in [path, *split_files(path, beside)] if file.is_file()]
    if not files:
        return []
    endings = [file.name.removeprefix(path.stem) for file in [beside, *files]]
    stems = chain([f"{path.stem}-earlier"], (f"{path.stem}-earlier-{number}" for number in count(2)))
    stem = next(stem for stem in stems if not any(path.parent.glob(f"{stem}.*")))
    kept = [path.with_name(stem + ending) for ending in endings]
    targets.move_all([beside, *files], kept)
    return [
        f"{old.name} was an export, so it was kept as {new.name}, with its table of samples."
        for old, new in zip(files, kept[1:], strict=True)
    ]


def _holds_work(path: Path) -> bool:
    try:
        with closing(Project.open(path, read_only=True)) as project:
            return project.holds_work()
    except ProjectError:  # whatever it is, it is not ours to destroy
        return True
