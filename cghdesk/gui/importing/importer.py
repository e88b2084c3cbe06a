"""From the files that the user brings to samples in the project: a first look, the questions, and the import."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from cghdesk.gui.controller import Controller
from cghdesk.gui.importing.dialog import ImportDialog
from cghdesk.gui.project_switcher import ProjectSwitcher
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.messages import open_dialog, show_message
from cghdesk.model.errors import ImportCancelled, InputError
from cghdesk.model.progress import Progress
from cghdesk.model.samples import Status
from cghdesk.model.words import counted, first_few
from cghdesk.workflow.families.pedigrees import PEDIGREE_SUFFIXES
from cghdesk.workflow.importing.intake import ImportOutcome
from cghdesk.workflow.importing.items import ImportItem, Refused
from cghdesk.workflow.importing.notices import group_by_cause
from cghdesk.workflow.importing.survey import Survey, survey_files
from cghdesk.workflow.pool import BACKGROUND_JOBS
from cghdesk.workflow.workbench import PROJECT_SUFFIX, Workbench

_MOST_NAMED = 20


class Importer:
    def __init__(
        self, controller: Controller, switcher: ProjectSwitcher, link_pedigree: Callable[[Path], object]
    ) -> None:
        self._link_pedigree = link_pedigree
        self._controller = controller
        self._switcher = switcher

    def take(self, paths: Sequence[Path]) -> None:
        """Whatever was chosen, dropped on the window or named on the command line."""
        has_project = any(path.suffix.lower() == PROJECT_SUFFIX for path in paths)
        pedigrees = [path for path in paths if path.suffix.lower() in PEDIGREE_SUFFIXES]
        with self._controller.showing_refusals():
            if has_project and len(paths) > 1:
                raise InputError("Open one project, or import array files, but not both at once.")
            if has_project:
                self._switcher.open(paths[0])
            elif len(paths) > len(pedigrees):
                self._survey([path for path in paths if path not in pedigrees], pedigrees)
            elif pedigrees and not self._controller.state.samples:
                raise InputError("A pedigree links samples. Import them first, or together with it.")
            else:
                self._link(pedigrees)

    def _link(self, pedigrees: Sequence[Path]) -> None:
        for path in pedigrees:
            self._link_pedigree(path)

    def open_demo(self) -> None:
        controller = self._controller

        def simulate(bench: Workbench, progress: Progress) -> None:
            bench.imports.import_demo(progress, controller.announce_stored, BACKGROUND_JOBS)

        self._switcher.start_draft("Simulated demo", then=lambda: controller.batch("Simulating the demo", simulate))

    def _survey(self, paths: Sequence[Path], pedigrees: Sequence[Path]) -> None:
        controller = self._controller
        if bench := controller.state.bench:
            bench.imports.require_writable()
        job = Job(
            partial(survey_files, paths, controller.preferences),
            on_done=partial(self._ask, pedigrees),
            cancellable=True,
            title="Looking at the files",
        )
        controller.extras.submit(job)

    def _ask(self, pedigrees: Sequence[Path], survey: Survey) -> None:
        open_dialog(ImportDialog(self._controller, survey, then=partial(self._import, pedigrees)))

    def _import(self, pedigrees: Sequence[Path], items: list[ImportItem | Refused]) -> None:
        controller = self._controller
        if controller.state.bench is None:
            self._switcher.start_draft("Untitled", then=partial(self._import, pedigrees, items))
            return

        def read(bench: Workbench, progress: Progress) -> ImportOutcome | ImportCancelled:
            try:
                return bench.imports.import_files(items, progress, controller.announce_stored, BACKGROUND_JOBS)
            except ImportCancelled as cancelled:
                return cancelled

        on_done = partial(self._show_outcome, controller.state.bench, controller.state.current_id)
        controller.batch("Importing", read, on_done, on_ended=partial(self._link, pedigrees))

    def _show_outcome(self, bench: Workbench, current_at_start: int, outcome: ImportOutcome | ImportCancelled) -> None:
        """The first new sample is shown, unless the user has meanwhile turned to another."""
        controller = self._controller
        state = controller.state
        if state.bench is not bench:
            return
        controller.refresh()
        if isinstance(outcome, ImportCancelled):
            self._name_left_out(outcome.left_out)
            return
        added = [state.samples[key] for key in outcome.added if key in state.samples]
        failures = [sample.message for sample in added if sample.status is Status.FAILED]
        summary = f"Imported {counted(len(added), 'sample')}"
        if failures:
            summary += f", of which {len(failures)} failed"
        controller.status_message.emit(f"{summary}.")
        if added and state.current_id == current_at_start:
            controller.choose(added[0].id)
        if failures or outcome.notices:
            show_message(controller.window, "\n".join([*group_by_cause(failures), *outcome.notices]))

    def _name_left_out(self, names: list[str]) -> None:
        """The project would otherwise pass for the whole run."""
        if names:
            text = f"The import was cancelled, and left out {len(names)} of its files: {first_few(names, _MOST_NAMED)}."
            show_message(self._controller.window, f"{text}\nImport the run again to add them.")
