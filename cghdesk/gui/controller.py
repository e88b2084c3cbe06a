"""What every part of the window works through: the state, the workers, and the steps that change a sample."""

import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from cghdesk import workflow
from cghdesk.gui.runtime.jobs import GarbageCollector, Job, JobQueue
from cghdesk.gui.runtime.paint_budget import PaintBudget
from cghdesk.gui.runtime.warming import warm_kernels
from cghdesk.gui.sample_view import SampleView, load_sample_view
from cghdesk.gui.state import State, Tool
from cghdesk.model.errors import CghError
from cghdesk.model.progress import Progress
from cghdesk.model.settings import Stored
from cghdesk.storage.store import Project, login_name
from cghdesk.workflow.preferences import Preferences
from cghdesk.workflow.qc_limits import with_own_limits

if TYPE_CHECKING:
    from cghdesk.workflow.analysis import Analyser
    from cghdesk.workflow.review import Reviewer, Step

_LOADING, _DRAWING = 0.5, 0.15  # seconds for which a batch gives way to a sample that is being shown


class Controller(QObject):
    """Four lanes, so that looking never waits for a change, and neither waits for a batch."""

    status_message = Signal(str)
    error_reported = Signal(object)
    methods_loaded = Signal()
    pending_changed = Signal()
    picture_requested = Signal(object)
    project_changed = Signal()
    """Any thread emits this after it has changed the project."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window, self.state, self.preferences = window, State(self), Preferences()
        self.actions: dict[str, QAction] = {}
        self.batches, self.changes, self.views, self.extras = self.lanes = [JobQueue(self) for _ in range(4)]
        self.has_methods = False
        self.pending: dict[int, Stored] = {}
        """Settings that are waiting for their run."""
        self.paint_budget = PaintBudget(self)
        self._collector = GarbageCollector(self)
        self._tools: tuple[Project, Analyser, Reviewer] | None = None
        self._refresh = QTimer(self, singleShot=True, interval=120)
        self._refresh.timeout.connect(self.refresh)
        self.project_changed.connect(self._refresh_soon)
        for lane in self.lanes:
            lane.failed.connect(self.report)

    @property
    def busy(self) -> bool:
        return any(lane.jobs for lane in self.lanes) or self._refresh.isActive() or self.paint_budget.isActive()

    @property
    def analyst(self) -> str:
        return self.preferences.get("analyst", "") or login_name()

    def call_actions(self) -> list[QAction]:
        """What can be done with the selected calls, for a context menu."""
        names = ("edit call", "classify", "accept", "reject", "merge", "split", "revert", "UCSC", "DECIPHER", "ClinGen")
        return [self.actions[name] for name in names if self.actions[name].isEnabled()]

    def report(self, error: Exception) -> None:
        if not isinstance(error, CghError):
            logging.getLogger("cghdesk").error("Unexpected error", exc_info=error)
        self.error_reported.emit(error)

    def load_methods(self) -> None:
        def load(progress: Progress) -> None:
            for name in workflow.__all__:
                progress(0, "")
                getattr(workflow, name)

        def loaded(_: None) -> None:
            self.has_methods = True
            self.methods_loaded.emit()

        self.extras.submit(Job(load, on_done=loaded))
        # Analyses queue behind this, so no thread ever compiles.
        self.batches.submit(Job(warm_kernels, cancellable=True, title="Preparing the methods"))

    def tools(self, project: Project) -> "tuple[Analyser, Reviewer]":
        with project.lock:
            if self._tools is None or self._tools[0] is not project:
                self._tools = (project, workflow.analysis.Analyser(project), workflow.review.Reviewer(project))
            return self._tools[1:]

    def can_undo(self, redo: bool) -> bool:
        if self._tools is None or self._tools[0] is not self.state.project:
            return False
        return bool((self._tools[2].undone if redo else self._tools[2].done).get(self.state.current_id))

    def use(self, project: Project | None) -> None:
        self._tools = None
        self.pending.clear()
        if project:
            project.user = self.analyst
        self.state.set_project(project)
        self.refresh()

    def choose(self, current: int, chosen: Sequence[int] = ()) -> None:
        moved = current != self.state.current_id
        self.state.choose_samples(current, chosen)
        if moved:
            self.reload()

    def reload(self) -> None:
        state = self.state
        project, key, cohort = state.project, state.current_id, state.sample_view.cohort if state.sample_view else None
        if project is None or key not in project.samples:
            state.set_sample_view(None)
            return

        def show(shown: SampleView) -> None:
            if state.project is project and state.current_id == key:
                self.batches.pause(_DRAWING)
                self.paint_budget.start_turn()
                state.set_sample_view(shown)

        def failed(error: Exception) -> None:
            if state.project is project and state.current_id == key and key in project.samples:
                state.set_sample_view(None)  # never one sample's plots under another's name
                self.report(error)

        self.batches.pause(_LOADING)
        self.views.submit(
            Job(lambda _: load_sample_view(project, key, cohort), on_done=show, topic="sample", on_failed=failed)
        )

    def set_stack(self, keys: Sequence[int]) -> None:
        project = self.state.project

        def load(progress: Progress) -> list[SampleView]:
            return [load_sample_view(project, key) for key in keys if key in project.samples] if project else []

        def show(stack: list[SampleView]) -> None:
            self.state.set_stack(stack if self.state.project is project else [])

        self.views.submit(Job(load, on_done=show, topic="stack"))

    def _refresh_soon(self) -> None:
        if not self._refresh.isActive():
            self._refresh.start()

    def refresh(self) -> None:
        """Brings the window up to date with the project."""
        state, samples = self.state, self.state.samples
        state.announce_samples_change()
        if state.current_id not in samples:
            self.choose(next(iter(samples), 0))
        elif state.sample_view is None or state.sample_view.sample is not samples[state.current_id]:
            self.reload()
        if any(shown.sample is not samples.get(shown.sample.id) for shown in state.stack):
            self.set_stack([shown.sample.id for shown in state.stack])

    def change(self, work: Callable[[Project], object], done: Callable[[Any], object] | None = None) -> None:
        """A short change to the project. It is carried out even if the window closes first."""
        if project := self.state.project:
            self.changes.submit(Job(lambda _: work(project), on_done=done, on_ended=self.refresh))

    def batch(
        self, title: str, work: Callable[[Project, Progress], object], done: Callable[[Any], object] | None = None
    ) -> None:
        def ended() -> None:
            self.refresh()
            if self.state.sample_view and not self.state.sample_view.cohort.is_of(
                self.state.samples, self.state.sample_view.sample.genome
            ):
                self.reload()  # how often each call has been seen

        if project := self.state.project:
            self.batches.submit(
                Job(
                    lambda progress: work(project, progress),
                    on_done=done,
                    on_ended=ended,
                    cancellable=True,
                    title=title,
                    uses_project=True,
                )
            )

    def edit(self, step: "Callable[[], Step]") -> None:
        """The step is made on the worker, which may have to load the methods first."""
        key = self.state.current_id
        self.change(lambda project: self.tools(project)[1].apply(key, step()))

    def settings_of(self, key: int) -> Stored:
        return self.pending.get(key) or self.state.samples[key].settings

    def prepare(self) -> None:
        """Computes the shown sample's stages ahead of a change to its settings."""
        project, shown = self.state.project, self.state.sample_view
        if project and shown and shown.plot_data and self.state.editable and not self.busy:
            # Whatever goes wrong here will be reported by the real run.
            self.extras.submit(
                Job(lambda progress: self.tools(project)[0].prepare(shown.sample, progress), on_failed=lambda _: None)
            )

    def change_settings(self, changes: Stored) -> None:
        """Runs the shown sample again with some settings changed."""
        project, key = self.state.project, self.state.current_id
        if project is None or not self.state.editable or not self.has_methods:
            return
        try:
            settings = workflow.methods.changed(
                self.settings_of(key), with_own_limits(changes) if "preset" in changes else changes
            )
        except CghError as error:
            self.report(error)
            self.pending_changed.emit()
            return

        def run(progress: Progress) -> None:
            self.tools(project)[0].run([(key, settings)], progress)

        def ended() -> None:
            if self.pending.get(key) is settings:
                del self.pending[key]
            self.refresh()
            self.pending_changed.emit()

        self.pending[key] = settings
        self.pending_changed.emit()
        self.changes.submit(Job(run, cancellable=True, title="Analysing", topic=f"settings {key}", on_ended=ended))

    def take_baseline(self, population: int) -> None:
        self.state.set_tool(Tool.NONE)
        if plotted := self.state.plot_data:
            last = len(plotted.result.summary.populations) - 1
            self.change_settings({"baseline.level": {last: "highest", 0: "lowest"}.get(population, "middle")})

    def cancel(self) -> None:
        for lane in self.lanes:
            lane.cancel()

    def close(self) -> None:
        """Batches stop at their next cancel point, and keep what they finished. The analyst's changes are completed."""
        self._refresh.stop()
        self.paint_budget.close()
        for lane in (self.batches, self.views, self.extras):
            lane.cancel_all()
        for lane in self.lanes:
            lane.close()
        self._collector.close()
