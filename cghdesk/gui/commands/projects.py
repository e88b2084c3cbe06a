"""New, Open, Save As, the demo and importing. Every change is saved as it is made, so there is nothing to lose."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.importing.dialog import ImportDialog
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.messages import (
    choose_file,
    choose_files,
    choose_folder,
    choose_target,
    confirm,
    open_dialog,
    show_message,
)
from cghdesk.model.errors import CghError, InputError, ProjectError
from cghdesk.model.progress import Progress
from cghdesk.model.samples import Status
from cghdesk.model.words import counted
from cghdesk.storage import drafts
from cghdesk.storage.database import SUFFIX
from cghdesk.storage.store import Project
from cghdesk.workflow.importing.answers import Arrival
from cghdesk.workflow.pool import BACKGROUND_JOBS
from cghdesk.workflow.preferences import Preferences

if TYPE_CHECKING:
    from cghdesk.workflow.importing.loading import ImportItem, Refused
    from cghdesk.workflow.intake import Intake


class Projects:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._held: list[Project] = []  # open, whether or not the window shows them yet

    def _switch(self, make: Callable[[], Project | None], then: Callable[[], object] | None = None) -> None:
        """The old project stays until the new one has opened."""
        controller = self._controller

        def opened(_: Progress) -> Project | None:
            if project := make():
                self._held.append(project)
            return project

        def use(project: Project | None) -> None:
            old = controller.state.project
            controller.use(project)
            if project:
                self._note(project)
            if old:
                self._retire(old)
            if then:
                then()

        def go() -> None:
            for job in controller.batches.jobs:
                if job.uses_project:
                    job.cancel()
            controller.changes.submit(Job(opened, on_done=use))

        if any(job.uses_project for job in controller.batches.jobs):
            confirm(
                controller.window,
                "Work on this project is still running. Stop it? What is finished is kept.",
                "Stop",
                go,
            )
        else:
            go()

    def _retire(self, project: Project) -> None:
        """Closes it once every lane has finished what it had begun."""
        waiting = [
            lane
            for lane in self._controller.lanes
            if lane.jobs and (lane is not self._controller.batches or any(job.uses_project for job in lane.jobs))
        ]

        def close(_: Progress) -> None:
            self._held.remove(project)
            drafts.close(project)

        def passed() -> None:
            if waiting:
                waiting.pop().submit(Job(lambda _: None, on_ended=passed))
            else:
                self._controller.changes.submit(Job(close, on_ended=self._controller.state.announce_project_change))

        passed()

    def _note(self, project: Project) -> None:
        if not drafts.is_draft(project.path):
            self._controller.preferences.remember(project.path)
        if project.read_only:
            text = f"{project.path.name} is read-only: {project.read_only}.\nTo change it, save a copy with Save As."
            show_message(self._controller.window, text, QMessageBox.Icon.Information)

    def close_all(self) -> None:
        """When the lanes have stopped."""
        while self._held:
            with suppress(CghError):
                drafts.close(self._held.pop())

    def new(self) -> None:
        self._switch(lambda: None)

    def open(self, path: Path) -> None:
        project = self._controller.state.project
        if project is None or project.read_only or path.resolve() != project.path:
            self._switch(lambda: Project.open(path))

    def choose_project(self) -> None:
        choose_file(self._controller.window, "Open Project", f"cghdesk projects (*{SUFFIX})", self.open)

    def save(self) -> None:
        project = self._controller.state.project
        if project and (drafts.is_draft(project.path) or project.read_only):
            self.choose_name()
        else:
            self._controller.status_message.emit("Every change is saved as it is made.")

    def choose_name(self) -> None:
        if project := self._controller.state.project:
            choose_target(
                self._controller.window,
                "Save Project As",
                project.path.stem.replace(".", ""),
                {SUFFIX: "cghdesk projects"},
                self.save_as,
            )

    def save_as(self, path: Path) -> None:
        def saved(_: object) -> None:
            self._controller.preferences.remember(path.resolve())
            self._controller.state.announce_project_change()
            self._controller.pending_changed.emit()  # a read-only project's copy can be changed
            self._controller.status_message.emit(f"Saved as {path.name}. Every change is saved as it is made.")

        self._controller.status_message.emit(f"Saving as {path.name}…")
        self._controller.change(lambda project: drafts.save_as(project, path), saved)

    def demo(self) -> None:
        def simulate(project: Project, progress: Progress) -> None:
            def report(done: float, step: str) -> None:
                progress(len(project.samples) / (workflow.demo.SAMPLES + 3), step)

            report(0, "Simulating the demo's arrays")
            workflow.intake.Intake(project, lambda _: self._controller.project_changed.emit()).take(
                workflow.demo.demo_samples(), report, BACKGROUND_JOBS
            )
            if all(event.text.startswith(("Imported", "Analysed")) for event in project.history()):
                project.mark_reproducible()

        self._switch(
            lambda: drafts.new_draft("Simulated demo"), lambda: self._controller.batch("Simulating the demo", simulate)
        )

    def take(self, paths: Sequence[Path]) -> None:
        """Whatever was dropped on the window or named on the command line."""
        if projects := [path for path in paths if path.suffix.lower() == SUFFIX]:
            if len(paths) > 1:
                self._controller.report(InputError("Open one project, or import array files, but not both at once."))
            else:
                self.open(projects[0])
        elif paths:
            self._ask(paths)

    def choose_arrays(self) -> None:
        choose_files(self._controller.window, "Import Arrays", self.take)

    def choose_run(self) -> None:
        choose_folder(self._controller.window, "Import a Folder", lambda folder: self.take([folder]))

    def _ask(self, paths: Sequence[Path]) -> None:
        controller = self._controller
        if (project := controller.state.project) and project.read_only:
            controller.report(
                ProjectError(f"Nothing can be imported: {project.read_only}. Save a copy with Save As first.")
            )
            return

        def look(progress: Progress) -> "tuple[list[Arrival], list[Refused]]":
            importing, arrivals, preferences = workflow.loading, [], Preferences()
            planned = importing.plan_import(paths)
            for number, item in enumerate(planned):
                progress(number / len(planned), "Looking at the files")
                if isinstance(item, importing.ImportItem):
                    arrivals.append(Arrival(item).peek().recall(preferences))
            refused = [item for item in planned if isinstance(item, importing.Refused)]
            if all(arrival.problem for arrival in arrivals):
                messages = [arrival.problem for arrival in arrivals] + [item.message for item in refused]
                raise InputError("\n".join(messages) or "There is no file to import.")
            return arrivals, refused

        controller.extras.submit(
            Job(
                look,
                on_done=lambda found: open_dialog(ImportDialog(controller, found[0], found[1], self._import)),
                cancellable=True,
                title="Looking at the files",
            )
        )

    def _import(self, items: "list[ImportItem | Refused]") -> None:
        controller = self._controller

        def run(project: Project, progress: Progress) -> "Intake":
            intake = workflow.intake.Intake(project, lambda _: controller.project_changed.emit())
            intake.run(items, progress, BACKGROUND_JOBS)
            return intake

        def finished(intake: "Intake") -> None:
            added = [controller.state.samples[key] for key in intake.added if key in controller.state.samples]
            failed = [sample.message for sample in added if sample.status is Status.FAILED]
            controller.status_message.emit(
                f"Imported {counted(len(added), 'sample')}" + (f", of which {len(failed)} failed." if failed else ".")
            )
            if added and controller.state.current_id == before:
                controller.choose(added[0].id)
            if failed or intake.notices:
                show_message(controller.window, "\n".join([*failed, *intake.notices]))

        before = controller.state.current_id
        if controller.state.project:
            controller.batch("Importing", run, finished)
        else:
            self._switch(drafts.new_draft, lambda: controller.batch("Importing", run, finished))
