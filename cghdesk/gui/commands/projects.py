"""New, Open, Save As, the demo and importing. Every change is saved as it is made, so there is nothing to lose."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

from cghdesk import workflow
from cghdesk.gui.desk import Desk
from cghdesk.gui.dialogs.import_answers import Arrival
from cghdesk.gui.dialogs.importing import ImportDialog
from cghdesk.gui.dialogs.messages import choose_file, choose_files, choose_folder, choose_target, confirm, show, tell
from cghdesk.gui.preferences import Preferences
from cghdesk.gui.text import counted
from cghdesk.gui.worker import Job
from cghdesk.model.errors import CghError, InputError, ProjectError
from cghdesk.model.progress import Progress
from cghdesk.project import drafts
from cghdesk.project.database import SUFFIX
from cghdesk.project.store import Project
from cghdesk.workflow.pool import BACKGROUND_JOBS

if TYPE_CHECKING:
    from cghdesk.workflow.importing import ImportItem, Refused
    from cghdesk.workflow.intake import Intake


class Projects:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._held: list[Project] = []  # open, whether or not the window shows them yet

    def _switch(self, make: Callable[[], Project | None], then: Callable[[], object] | None = None) -> None:
        """The old project stays until the new one has opened."""
        desk = self._desk

        def opened(_: Progress) -> Project | None:
            if project := make():
                self._held.append(project)
            return project

        def use(project: Project | None) -> None:
            old = desk.state.project
            desk.use(project)
            if project:
                self._note(project)
            if old:
                self._retire(old)
            if then:
                then()

        def go() -> None:
            for job in desk.batches.jobs:
                if job.project:
                    job.stop.set()
            desk.changes.submit(Job(opened, use))

        if any(job.project for job in desk.batches.jobs):
            confirm(
                desk.window, "Work on this project is still running. Stop it? What is finished is kept.", "Stop", go
            )
        else:
            go()

    def _retire(self, project: Project) -> None:
        """Closes it once every lane has finished what it had begun."""
        waiting = [
            lane
            for lane in self._desk.lanes
            if lane.jobs and (lane is not self._desk.batches or any(job.project for job in lane.jobs))
        ]

        def close(_: Progress) -> None:
            self._held.remove(project)
            drafts.close(project)

        def passed() -> None:
            if waiting:
                waiting.pop().submit(Job(lambda _: None, ended=passed))
            else:
                self._desk.changes.submit(Job(close, ended=self._desk.state.project_changed.emit))

        passed()

    def _note(self, project: Project) -> None:
        if not drafts.is_draft(project.path):
            self._desk.preferences.remember(project.path)
        if project.read_only:
            text = f"{project.path.name} is read-only: {project.read_only}.\nTo change it, save a copy with Save As."
            tell(self._desk.window, text, QMessageBox.Icon.Information)

    def close_all(self) -> None:
        """When the lanes have stopped."""
        while self._held:
            with suppress(CghError):
                drafts.close(self._held.pop())

    def new(self) -> None:
        self._switch(lambda: None)

    def open(self, path: Path) -> None:
        project = self._desk.state.project
        if project is None or project.read_only or path.resolve() != project.path:
            self._switch(lambda: Project.open(path))

    def choose_project(self) -> None:
        choose_file(self._desk.window, "Open Project", f"cghdesk projects (*{SUFFIX})", self.open)

    def save(self) -> None:
        project = self._desk.state.project
        if project and (drafts.is_draft(project.path) or project.read_only):
            self.choose_name()
        else:
            self._desk.said.emit("Every change is saved as it is made.")

    def choose_name(self) -> None:
        if project := self._desk.state.project:
            choose_target(
                self._desk.window,
                "Save Project As",
                project.path.stem.replace(".", ""),
                {SUFFIX: "cghdesk projects"},
                self.save_as,
            )

    def save_as(self, path: Path) -> None:
        def saved(_: object) -> None:
            self._desk.preferences.remember(path.resolve())
            self._desk.state.project_changed.emit()
            self._desk.pending_changed.emit()  # a read-only project's copy can be changed
            self._desk.said.emit(f"Saved as {path.name}. Every change is saved as it is made.")

        self._desk.said.emit(f"Saving as {path.name}…")
        self._desk.change(lambda project: drafts.save_as(project, path), saved)

    def demo(self) -> None:
        def simulate(project: Project, progress: Progress) -> None:
            def report(done: float, step: str) -> None:
                progress(len(project.samples) / (workflow.demo.SAMPLES + 3), step)

            report(0, "Simulating the demo's arrays")
            workflow.intake.Intake(project, lambda _: self._desk.touched.emit()).take(
                workflow.demo.demo_samples(), report, BACKGROUND_JOBS
            )
            if all(event.text.startswith(("Imported", "Analysed")) for event in project.history()):
                project.mark_reproducible()

        self._switch(
            lambda: drafts.new_draft("Simulated demo"), lambda: self._desk.batch("Simulating the demo", simulate)
        )

    def take(self, paths: Sequence[Path]) -> None:
        """Whatever was dropped on the window or named on the command line."""
        if projects := [path for path in paths if path.suffix.lower() == SUFFIX]:
            if len(paths) > 1:
                self._desk.report(InputError("Open one project, or import array files, but not both at once."))
            else:
                self.open(projects[0])
        elif paths:
            self._ask(paths)

    def choose_arrays(self) -> None:
        choose_files(self._desk.window, "Import Arrays", self.take)

    def choose_run(self) -> None:
        choose_folder(self._desk.window, "Import a Folder", lambda folder: self.take([folder]))

    def _ask(self, paths: Sequence[Path]) -> None:
        desk = self._desk
        if (project := desk.state.project) and project.read_only:
            desk.report(ProjectError(f"Nothing can be imported: {project.read_only}. Save a copy with Save As first."))
            return

        def look(progress: Progress) -> "tuple[list[Arrival], list[Refused]]":
            importing, arrivals, preferences = workflow.importing, [], Preferences()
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

        desk.extras.submit(
            Job(look, lambda found: show(ImportDialog(desk, found[0], found[1], self._import)), "Looking at the files")
        )

    def _import(self, items: "list[ImportItem | Refused]") -> None:
        desk = self._desk

        def run(project: Project, progress: Progress) -> "Intake":
            intake = workflow.intake.Intake(project, lambda _: desk.touched.emit())
            intake.run(items, progress, BACKGROUND_JOBS)
            return intake

        def finished(intake: "Intake") -> None:
            added = [desk.state.samples[key] for key in intake.added if key in desk.state.samples]
            failed = [sample.message for sample in added if sample.status == "failed"]
            desk.said.emit(
                f"Imported {counted(len(added), 'sample')}" + (f", of which {len(failed)} failed." if failed else ".")
            )
            if added and desk.state.current == before:
                desk.choose(added[0].id)
            if failed or intake.notices:
                tell(desk.window, "\n".join([*failed, *intake.notices]))

        before = desk.state.current
        if desk.state.project:
            desk.batch("Importing", run, finished)
        else:
            self._switch(drafts.new_draft, lambda: desk.batch("Importing", run, finished))
