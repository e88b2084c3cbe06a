"""Named reference panels: building one from samples, and taking one from a file."""

from collections.abc import Sequence
from pathlib import Path

from cghdesk.formats.writers.files import writing_errors
from cghdesk.model.errors import ExportError, InputError
from cghdesk.model.panels import Panel
from cghdesk.model.progress import Progress, silent
from cghdesk.model.samples import Sample
from cghdesk.storage.columns import pack_panel
from cghdesk.storage.panel_files import PANEL_SUFFIX, read_panel
from cghdesk.storage.project import Project
from cghdesk.workflow import startup
from cghdesk.workflow.analysis.requests import Analysis
from cghdesk.workflow.pool import USUAL_JOBS
from cghdesk.workflow.reporting.targets import refuse_inputs_and_projects, staged_files

__all__ = ["PANEL_SUFFIX", "Panels"]


class Panels:
    def __init__(self, project: Project, analysis: Analysis) -> None:
        self._project = project
        self._analysis = analysis

    @property
    def names(self) -> dict[str, str]:
        """By the value that chooses each in a sample's settings."""
        return self._project.panels

    def members(self, sample: Sample) -> tuple[str, ...]:
        """The arrays of the panel that was subtracted from a sample, as far as the project still holds them."""
        if sample.summary is None or not sample.summary.panel:
            return ()
        return self._project.panel(sample.summary.panel).members

    def build_file(self, keys: Sequence[int], path: Path, progress: Progress = silent) -> Panel:
        """Builds a panel of some samples and writes it. It replaces an earlier panel, and no other kind of file."""
        self._check_target(path)
        batches = startup.batch_panels.BatchPanels(self._project, self._analysis.runner, progress, USUAL_JOBS)
        panel = batches.panel_of([self._project.sample(key) for key in keys])
        with staged_files([path]) as (staged,), writing_errors(path):
            staged.write_bytes(pack_panel(panel))
        return panel

    def add_file(self, path: Path) -> None:
        """Takes a panel into the project, under the file's name."""
        self._project.add_panel(read_panel(path), path.stem)

    def _check_target(self, path: Path) -> None:
        refuse_inputs_and_projects([path], self._project)
        if path.is_file() and path.stat().st_size:
            try:
                read_panel(path)
            except InputError as error:
                raise ExportError(f"{path.name} is not a reference panel, so it is not written over.") from error
