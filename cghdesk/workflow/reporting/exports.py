"""Writes a project's samples in the export formats."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from cghdesk.formats.writers import EXPORTS, Export, Exported
from cghdesk.formats.writers.builds import samples_by_file, split_files, split_notices, split_paths
from cghdesk.formats.writers.exported import build_of
from cghdesk.formats.writers.files import make_folder, safe_name, writing_errors
from cghdesk.model.cycles import Cycle
from cghdesk.model.errors import ExportError, ProjectError
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted
from cghdesk.storage.project import Project
from cghdesk.workflow.cases import Cases, genome_of
from cghdesk.workflow.families.parents import Families
from cghdesk.workflow.laboratory.earlier_cases import EarlierCases
from cghdesk.workflow.laboratory.link import current_laboratory
from cghdesk.workflow.reporting import targets
from cghdesk.workflow.reporting.cycle_report import is_authorised
from cghdesk.workflow.reporting.run_folder import PROJECT_NAME, run_folder_of, sample_names_in

__all__ = ["EXPORTS", "Export", "Exports"]
REPORT_FORMAT = "pdf"  # it is not among EXPORTS, for Qt draws it
REPORT_SUFFIX = ".pdf"


def report_stem(sample: Sample, version: int | None = None) -> str:
    """An amended report has a name of its own, so that it never replaces the file that was issued."""
    version = version or sample.version
    return f"{sample.name}-v{version}" if version > 1 else sample.name


def cycle_stem(cycle: Cycle) -> str:
    """A cycle's report is not stored, so neither a draft nor an amendment may take the name of one that was issued."""
    amendments = sum(len(embryo.earlier_versions) for embryo in cycle.embryos)
    stem = cycle.name or "cycle"
    if amendments:
        stem += f"-v{amendments + 1}"
    return stem if is_authorised(cycle) else f"{stem}-draft"


class Exports:
    """No export replaces an input, a project, or the tables of another run. Each writes all its files or none."""

    def __init__(self, project: Project, cases: Cases, earlier: EarlierCases, families: Families) -> None:
        self._project = project
        self._cases = cases
        self._earlier = earlier
        self._families = families

    def file_name(self, stem: str, suffix: str) -> str:
        """A name to offer, which is valid everywhere and is not that of an input. It answers at once."""
        inputs = {sample.source.file.casefold() for sample in self._project.samples.values()}
        stem = safe_name(stem, set())
        return f"{stem}-export{suffix}" if f"{stem}{suffix}".casefold() in inputs else f"{stem}{suffix}"

    def paths_in(self, folder: Path, keys: Sequence[int], suffix: str) -> list[Path]:
        """A file for each sample, by its name. It answers at once."""
        samples = [self._project.sample(key) for key in keys]
        names = [report_stem(sample) if suffix == REPORT_SUFFIX else sample.name for sample in samples]
        return targets.sample_paths(folder, names, suffix)

    def cycle_paths_in(self, folder: Path, cycles: Sequence[Cycle]) -> list[Path]:
        """In a folder of their own, so that none takes a sample's name. It answers at once."""
        usual = [cycle_stem(cycle) for cycle in cycles]
        # Two patients may each have a cycle 1.
        stems = [
            f"{stem}-{cycle.embryos[0].name}" if usual.count(stem) > 1 else stem
            for stem, cycle in zip(usual, cycles, strict=True)
        ]
        return targets.sample_paths(folder / "cycles", stems, REPORT_SUFFIX)

    def signed_among(self, keys: Sequence[int]) -> list[int]:
        """Those with every signature that they need. It answers at once."""
        if signed := [key for key in keys if self._project.sample(key).is_authorised]:
            return signed
        raise ExportError(
            "None of these samples is signed off with every signature that it needs, so nothing was written."
        )

    def exported(self, keys: Sequence[int], progress: Progress = silent, with_names: bool = False) -> list[Exported]:
        """The samples as the writers take them. Their probes are read only when a writer asks."""
        self._project.follow_owner()
        samples = [self._project.sample(key) for key in keys]
        self._earlier.count(keys, portion(progress, 0, 0))
        self._families.look_up(keys, portion(progress, 0, 0))
        exported = []
        for number, sample in enumerate(samples):
            progress(number / len(samples) / 2, f"Annotating {sample.name}")
            done_when_read = (1 + number / len(samples)) / 2
            exported.append(
                Exported(
                    case=self._cases.case(sample),
                    genome=genome_of(sample),
                    result=partial(self._result, sample, partial(progress, done_when_read)),
                    design=partial(self._project.design, sample.design),
                    with_names=with_names,
                    lab_counts=self._earlier.counts_of(sample),
                    proposals=self._families.family_of(sample).proposals,
                )
            )
        return exported

    def gaps_in(self, keys: Sequence[int]) -> list[str]:
        """Why the tables of these samples lack the laboratory's counts, or a proposed inheritance."""
        laboratory = current_laboratory()
        notices = self._families.notices_on(keys)
        if laboratory.problem:
            notices.append(f"{laboratory.problem} So are its counts.")
        elif waiting := laboratory.outbox.waiting_cases:
            notices.append(f"Not yet counted: {counted(waiting, 'case')} signed here. Run cghdesk lab status.")
        return notices

    def _result(self, sample: Sample, announce: Callable[[str], None]) -> Result | None:
        announce(f"Writing {sample.name}")
        self._project.follow_owner()
        if sample.id not in self._project.samples:
            raise ExportError(f"{sample.name} has been removed in the meantime. Start again.")
        stored, result = self._project.result(sample.id)
        if stored.summary != sample.summary:
            raise ExportError(
                f"{sample.name} has been analysed again in the meantime. Start again, to get its new result."
            )
        return result

    def files_replaced(self, keys: Sequence[int], format: str, paths: Sequence[Path]) -> list[Path]:
        """Every file that `write` would write or remove, whether it exists or not."""
        export = EXPORTS[format]
        files = list(paths)
        if export.per_build:
            samples = [self._project.samples.get(key) for key in keys]
            builds = {build_of(sample, genome_of(sample)) for sample in samples if sample and sample.summary}
            files += split_paths(paths[0], builds).values()
            files += _earlier_files(export, paths[0])
        if export.samples_table:
            files.append(export.samples_table.path_beside(paths[0]))
        return list(dict.fromkeys(files))

    def write(
        self,
        keys: Sequence[int],
        format: str,
        paths: Sequence[Path],
        progress: Progress = silent,
        with_names: bool = False,
    ) -> list[Path]:
        """Takes one path for each sample where a file of the format holds one sample, and else one path.

        It gives the paths that were written, which differ from those where each build needs a file of its own.
        """
        self._project.follow_owner()
        self.check_targets(self.files_replaced(keys, format, paths))
        return self._write_checked(keys, EXPORTS[format], paths, progress, with_names)

    def _write_checked(
        self, keys: Sequence[int], export: Export, paths: Sequence[Path], progress: Progress, with_names: bool = False
    ) -> list[Path]:
        samples = self.exported(keys, progress, with_names)
        contents = _contents(export, paths, samples)
        table = export.samples_table
        beside = [table.path_beside(paths[0])] if table else []
        outdated = [path for path in _earlier_files(export, paths[0]) if path not in contents]
        with targets.staged_files([*contents, *beside], outdated) as staged:
            for path, held in zip(staged, contents.values(), strict=False):
                export.write(path, held)
            if table:
                table.write(staged[-1], samples)
        return list(contents)

    def write_folder(
        self,
        keys: Sequence[int],
        formats: Sequence[str],
        folder: Path,
        progress: Progress = silent,
        with_names: bool = False,
    ) -> list[str]:
        """Each format under its usual names, in the place of earlier exports. Nothing is written if one is refused.

        Nobody is asked, so any other file with such a name is kept under another. It gives the notices of those,
        of samples that have nothing for a format, and of a format that needed a file for each build.
        """
        self._project.follow_owner()
        paths = {format: self._usual_paths(keys, EXPORTS[format], folder) for format in formats}
        files = {format: self.files_replaced(keys, format, paths[format]) for format in formats}
        self.check_targets([file for format in files for file in files[format]])
        notices = []
        for number, format in enumerate(paths):
            make_folder(folder / EXPORTS[format].subfolder)
            notices += targets.keep_foreign(files[format])
            share = portion(progress, number / len(paths), (number + 1) / len(paths))
            if EXPORTS[format].can_hold:
                if left_out := self._write_markers(keys, EXPORTS[format], paths[format], share):
                    notices.append(f"Left out, with nothing for the format '{format}': {counted(left_out, 'sample')}.")
            elif paths[format]:
                written = self._write_checked(keys, EXPORTS[format], paths[format], share, with_names)
                notices += notices_of(EXPORTS[format], written)
        return notices

    def _usual_paths(self, keys: Sequence[int], export: Export, folder: Path) -> list[Path]:
        if export.per_sample:
            return self.paths_in(folder / export.subfolder, keys, export.suffix)
        return [folder / f"{export.stem}{export.suffix}"]

    def _write_markers(self, keys: Sequence[int], export: Export, paths: Sequence[Path], progress: Progress) -> int:
        """A sample with nothing for it gets no file, and keeps none from an earlier result. It gives their number."""
        assert export.can_hold is not None
        samples = [self._project.sample(key) for key in keys]
        held = {
            sample.id: path
            for sample, path in zip(samples, paths, strict=True)
            if sample.summary and export.can_hold(sample.summary)
        }
        if held:
            self._write_checked(list(held), export, list(held.values()), progress)
        for sample, path in zip(samples, paths, strict=True):
            if sample.has_probes and sample.id not in held:
                with writing_errors(path):
                    path.unlink(missing_ok=True)
        return len(samples) - len(held)

    def write_files(self, paths: Sequence[Path], content_of: Callable[[int], bytes]) -> None:
        """For what only the window can draw: reports and pictures. `content_of` takes a path's place in the list."""
        self.check_targets(paths)
        with targets.staged_files(paths) as staged:
            for number, path in enumerate(staged):
                with writing_errors(path):
                    path.write_bytes(content_of(number))

    def make_room(self, paths: Sequence[Path]) -> list[str]:
        """For `write_files` where nobody can be asked. It gives the notices of files kept under other names."""
        self.check_targets(paths)
        make_folder(paths[0].parent)
        return targets.keep_foreign(paths)

    def check_targets(self, paths: Sequence[Path]) -> None:
        targets.refuse_inputs_and_projects(paths, self._project)
        run_folders = {folder: path for path in paths if (folder := run_folder_of(path))}
        for folder, path in run_folders.items():
            if self._is_another_run(folder):
                raise ExportError(f"{path.name} there is the result of another run. Choose another folder.")

    def refuse_inputs(self, paths: Sequence[Path]) -> None:
        targets.refuse_inputs(paths, self._project)

    def _is_another_run(self, folder: Path) -> bool:
        """A project is that run's if it has all the run's samples, as a copy of the run's own project does."""
        path = folder / PROJECT_NAME
        if path.resolve() == self._project.path:
            return False
        samples = self._project.samples.values()
        if not path.exists():  # it has been renamed or moved, so only the names in the tables are left to go by
            return not set(sample_names_in(folder)) <= {sample.name for sample in samples}
        try:
            with closing(Project.open(path, read_only=True)) as other:
                return not {sample.uuid for sample in other.samples.values()} <= {sample.uuid for sample in samples}
        except ProjectError:
            return True


def notices_of(export: Export, written: Sequence[Path]) -> list[str]:
    """What the user must be told of the files that `Exports.write` gave."""
    return split_notices(written) if export.per_build else []


def _contents(export: Export, paths: Sequence[Path], samples: Sequence[Exported]) -> dict[Path, Sequence[Exported]]:
    """The samples that each file holds."""
    if export.per_sample:
        return {path: [sample] for path, sample in zip(paths, samples, strict=True)}
    return samples_by_file(paths[0], samples) if export.per_build else {paths[0]: samples}


def _earlier_files(export: Export, path: Path) -> list[Path]:
    """Those of an earlier export to this path, of whatever builds. None may outlast its table of samples."""
    if not (export.per_build and export.samples_table):
        return []
    return [path, *split_files(path, export.samples_table.path_beside(path))]
