"""A whole run without the window: files in, tables and a project out."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from cghdesk import workflow
from cghdesk.formats.writers import write_calls, write_candidates, write_samples, write_segments
from cghdesk.model.errors import ProjectError, SettingsError
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.samples import Sample
from cghdesk.model.settings import Stored
from cghdesk.storage.database import SUFFIX, replacing_project
from cghdesk.storage.drafts import free_path
from cghdesk.storage.store import Project
from cghdesk.workflow.exporting import export_probes, exported, make_folder, paths_in
from cghdesk.workflow.pool import USUAL_JOBS

_TABLES = {
    "calls.tsv": write_calls,
    "samples.tsv": write_samples,
    "candidates.tsv": write_candidates,
    "segments.seg": write_segments,
}


@dataclass(frozen=True)
class Batch:
    files: Sequence[Path]
    out: Path
    settings: Stored
    genome: str = ""
    probe_map: Path | None = None
    probes: bool = False
    jobs: int = USUAL_JOBS

    def run(self, progress: Progress = silent) -> tuple[list[Sample], list[str]]:
        """The samples, and anything else that the user should be told."""
        items = workflow.loading.plan_import(self.files, self.settings, self.genome, self.probe_map)
        self._spare_the_input([item.path for item in items if isinstance(item, workflow.loading.ImportItem)])
        make_folder(self.out)
        target = self.out / f"analysis{SUFFIX}"
        with replacing_project(target) as temporary:
            with closing(Project.create(temporary)) as project:
                intake = workflow.intake.Intake(project)
                intake.run(items, portion(progress, 0, 0.9), self.jobs)
                project.mark_reproducible()
                self._write(project, portion(progress, 0.9, 1))
            if target.exists() and _holds_work(target):
                kept = target.rename(free_path(self.out, "analysis-earlier"))
                intake.notices.append(f"{target.name} had been worked on, so it was kept as {kept.name}.")
        return list(project.samples.values()), intake.notices

    def _spare_the_input(self, planned: Sequence[Path]) -> None:
        """A sample sheet may well be called samples.tsv."""
        outputs = {(self.out / name).resolve() for name in _TABLES}
        outputs |= {path.resolve() for path in self.out.glob("probes/*.tsv") if self.probes}
        folders = [path.resolve() for path in self.files if path.is_dir()]
        inside = [path for path in outputs if path.exists() and any(map(path.is_relative_to, folders))]
        for path in (*self.files, *planned, *inside, *filter(None, [self.probe_map])):
            if path.resolve() in outputs:
                raise SettingsError(f"{path.name} is both read and written. Choose another folder for --out.")

    def _write(self, project: Project, progress: Progress) -> None:
        keys = list(project.samples)
        samples = exported(project, keys, progress)
        for name, write in _TABLES.items():
            write(self.out / name, samples)
        if self.probes:
            make_folder(self.out / "probes")
            paths = paths_in(self.out / "probes", [sample.case.sample.name for sample in samples], ".tsv")
            export_probes(project, keys, paths, progress)


def _holds_work(path: Path) -> bool:
    try:
        with closing(Project.open(path, read_only=True)) as project:
            return project.holds_work()
    except ProjectError:  # whatever it is, it is not ours to destroy
        return True
