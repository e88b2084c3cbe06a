"""Goes from one project to another. Every change is saved as it is made, so there is nothing to lose."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QMessageBox

from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job, JobQueue
from cghdesk.gui.widgets.messages import confirm, show_message
from cghdesk.model.errors import CghError, ProjectError
from cghdesk.model.laboratory import Match
from cghdesk.model.progress import Progress
from cghdesk.model.regions import Region
from cghdesk.workflow.workbench import Workbench

Opener = Callable[[], Workbench | None]
Then = Callable[[], object] | None


class ProjectSwitcher:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._open_benches: list[Workbench] = []  # also those that the window does not show yet, or any more

    def open(self, path: Path) -> None:
        bench = self._controller.state.bench
        if bench is None or bench.read_only or path.resolve() != bench.path:
            self._switch(lambda: Workbench.open(path))

    def open_case(self, match: Match) -> None:
        """Shows a case of the laboratory's database in its project, at its call."""
        case = match.case
        bench = self._controller.state.bench
        if not case.project:
            raise ProjectError(f"{case.label} came from a file of old calls, so it has no probes to show.")
        if bench and (
            case.project == str(bench.path) or any(each.uuid == case.sample for each in bench.samples.values())
        ):
            self._show_case(match)
        else:
            self._switch(lambda: Workbench.open(Path(case.project)), partial(self._show_case, match))

    def _show_case(self, match: Match) -> None:
        controller = self._controller
        keys = [key for key, sample in controller.state.samples.items() if sample.uuid == match.case.sample]
        if not keys:
            controller.report(ProjectError(f"{match.case.label} is no longer in that project."))
            return
        controller.choose(keys[0])
        # Behind the job that loads the sample.
        controller.views.submit(Job(lambda _: None, on_done=lambda _: self._show_call(match.call)))

    def _show_call(self, call: Region | None) -> None:
        state = self._controller.state
        if call and state.sample_view:
            state.select([each for each in state.sample_view.sample.findings if each.call.region == call.region])
            state.set_range(state.with_margin(call))

    def start_draft(self, title: str, then: Then) -> None:
        self._switch(lambda: Workbench.new_draft(title), then)

    def close_project(self) -> None:
        self._switch(lambda: None)

    def close_all(self) -> None:
        """When the queues have stopped."""
        while self._open_benches:
            with suppress(CghError):
                self._open_benches.pop().close()

    def _running_batches(self) -> list[Job]:
        return [job for job in self._controller.batches.jobs if job.uses_project]

    def _switch(self, opener: Opener, then: Then = None) -> None:
        if self._running_batches():
            question = "Work on this project is still running. Stop it? What is finished is kept."
            confirm(self._controller.window, question, "Stop", partial(self._stop_and_switch, opener, then))
        else:
            self._stop_and_switch(opener, then)

    def _stop_and_switch(self, opener: Opener, then: Then) -> None:
        """The old project stays until the new one has opened."""

        def open_bench(_: Progress) -> Workbench | None:
            if bench := opener():
                self._open_benches.append(bench)
            return bench

        for job in self._running_batches():
            job.cancel()
        self._controller.changes.submit(Job(open_bench, on_done=partial(self._use, then=then)))

    def _use(self, bench: Workbench | None, then: Then) -> None:
        controller = self._controller
        old_bench = controller.state.bench
        if old_bench:
            self._reject_dialogs()
            for job in controller.laboratory.jobs:
                if job.topic:  # a question about the old project
                    job.cancel()
        controller.use(bench)
        if bench and not bench.is_draft:
            controller.preferences.remember(bench.path)
        if bench and bench.read_only:
            text = f"{bench.path.name} is read-only: {bench.read_only}.\nTo change it, save a copy with Save As."
            show_message(controller.window, text, QMessageBox.Icon.Information)
        if old_bench:
            self._close_after(self._queues_using_project(), old_bench)
        if then:
            then()

    def _reject_dialogs(self) -> None:
        """One that opened while the switch was waiting knows samples by keys that now mean other samples."""
        for dialog in self._controller.window.findChildren(QDialog):
            if dialog.isVisible() and dialog.isModal():
                dialog.reject()

    def _queues_using_project(self) -> list[JobQueue]:
        """A batch that does not use it, such as a download, is not waited for. Nor is the laboratory's database."""
        controller = self._controller
        queues = [
            queue
            for queue in controller.queues
            if queue.jobs and queue not in (controller.batches, controller.laboratory)
        ]
        if self._running_batches():
            queues.append(controller.batches)
        return queues

    def _close_after(self, queues: list[JobQueue], bench: Workbench) -> None:
        """Passes an empty job through each queue in turn, so that all that they had begun is finished."""

        def close(_: Progress) -> None:
            self._open_benches.remove(bench)
            bench.close()

        if queues:
            queues[0].submit(Job(lambda _: None, on_ended=partial(self._close_after, queues[1:], bench)))
        else:
            self._controller.changes.submit(Job(close, on_ended=self._controller.state.announce_project_change))
