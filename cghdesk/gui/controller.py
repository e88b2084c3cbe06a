"""What every part of the window works through: the state, and the workers that call the workbench."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from cghdesk.gui.runtime.jobs import Job, JobQueue
from cghdesk.gui.runtime.paint_budget import PaintBudget
from cghdesk.gui.runtime.startup import GarbageCollector, Startup
from cghdesk.gui.sample_view import SampleView, load_sample_view
from cghdesk.gui.state import State
from cghdesk.model.errors import CghError
from cghdesk.model.progress import Progress
from cghdesk.model.samples import Sample
from cghdesk.model.settings import Stored
from cghdesk.model.words import counted
from cghdesk.workflow.analysis.requests import Analysis, Request
from cghdesk.workflow.pool import BACKGROUND_JOBS
from cghdesk.workflow.preferences import Preferences
from cghdesk.workflow.review.reviewer import Reviewer
from cghdesk.workflow.workbench import Workbench, login_name

OnDone = Callable[[Any], object]

# Seconds for which a batch gives way to a sample that is being shown.
_PAUSE_FOR_LOADING = 0.5
_PAUSE_FOR_DRAWING = 0.15
_REFRESH_DELAY = 120  # ms; the samples that a batch stores meanwhile are shown together
_FOLLOW_INTERVAL = 1000  # ms between two looks at a project that another window is changing


class Controller(QObject):
    """There are five queues, so that looking never waits for a change, neither for a batch, and none for a server."""

    status_message = Signal(str)
    error_reported = Signal(object)
    requests_changed = Signal()  # an analysis was asked for, or has ended
    picture_requested = Signal(object)
    laboratory_changed = Signal()  # this window has changed the database or a shared setting, or has chosen another
    relatives_found = Signal()  # in the laboratory's database
    _sample_stored = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window = window
        self.state = State(self)
        self.preferences = Preferences()
        self.paint_budget = PaintBudget(self)
        self.batches = JobQueue(self)  # long work: imports, runs and exports
        self.changes = JobQueue(self)  # the analyst's own steps, in the order in which they were made
        self.views = JobQueue(self)  # reading what is about to be shown
        self.extras = JobQueue(self)  # what can wait: curves, diagnostics and the cohort
        self.laboratory = JobQueue(self)  # whatever waits for the laboratory's database
        self.queues = (self.batches, self.changes, self.views, self.extras, self.laboratory)
        for queue in self.queues:
            queue.failed.connect(self.report)
        self.startup = Startup(self, loading_queue=self.extras, analysis_queue=self.batches)
        self._collector = GarbageCollector(self)
        self._refresh_timer = QTimer(self, singleShot=True, interval=_REFRESH_DELAY)
        self._refresh_timer.timeout.connect(self.refresh)
        self._sample_stored.connect(self._refresh_soon)
        self._follow_timer = QTimer(self, interval=_FOLLOW_INTERVAL)
        self._follow_timer.timeout.connect(self._follow_owner)
        self._follow_timer.start()

    @property
    def busy(self) -> bool:
        has_jobs = any(queue.jobs for queue in self.queues)
        return has_jobs or self._refresh_timer.isActive() or self.paint_budget.isActive()

    @property
    def analyst(self) -> str:
        return self.preferences.get("analyst", "") or login_name()

    def set_analyst(self, name: str) -> None:
        """It is remembered, and the history carries it from now on."""
        self.preferences.set("analyst", name)
        if self.state.bench:
            self.state.bench.user = self.analyst

    def report(self, error: Exception) -> None:
        if not isinstance(error, CghError):
            logging.getLogger("cghdesk").error("Unexpected error", exc_info=error)
        self.error_reported.emit(error)

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """For calls to the workbench on the window's thread, where a worker may just have removed their sample."""
        try:
            yield
        except CghError as error:
            self.report(error)

    # What is shown

    def use(self, bench: Workbench | None) -> None:
        if bench:
            bench.user = self.analyst
        self.state.set_bench(bench)
        self.refresh()

    def choose(self, current: int, chosen: Sequence[int] = ()) -> None:
        """Shows a sample, unless it has been removed since the user saw it."""
        if current not in self.state.samples:
            return
        is_another = current != self.state.current_id
        self.state.choose_samples(current, chosen)
        if is_another:
            self.reload()

    def reload(self) -> None:
        """Reads the current sample again."""
        state = self.state
        bench = state.bench
        key = state.current_id
        if bench is None or key not in state.samples:
            state.set_sample_view(None)
            return

        def is_still_wanted() -> bool:
            return state.bench is bench and state.current_id == key and key in bench.samples

        def show(sample_view: SampleView) -> None:
            if is_still_wanted():
                self.batches.pause(_PAUSE_FOR_DRAWING)
                self.paint_budget.start_turn()
                state.set_sample_view(sample_view)

        def show_failure(error: Exception) -> None:
            if is_still_wanted():
                state.set_sample_view(None)  # never one sample's plots under another's name
                self.report(error)

        self.batches.pause(_PAUSE_FOR_LOADING)
        job = Job(lambda _: load_sample_view(bench, key), on_done=show, on_failed=show_failure, topic="sample")
        self.views.submit(job)

    def set_stack(self, keys: Sequence[int]) -> None:
        bench = self.state.bench
        if bench is None:
            return

        def load(_: Progress) -> list[SampleView]:
            return [load_sample_view(bench, key) for key in keys if key in bench.samples]

        def show(stack: list[SampleView]) -> None:
            if self.state.bench is bench:
                self.state.set_stack(stack)

        self.views.submit(Job(load, on_done=show, topic="stack"))

    def announce_stored(self, _: Sample) -> None:
        """For a worker to call after each sample of a batch."""
        self._sample_stored.emit()

    def _refresh_soon(self) -> None:
        if not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def refresh(self) -> None:
        """Brings the window up to date with the project."""
        state = self.state
        samples = state.bench.samples if state.bench else {}
        state.set_samples(samples)
        if state.current_id not in samples:
            state.choose_samples(next(iter(samples), 0))
            self.reload()
        elif state.sample_view is None or state.sample_view.sample is not samples[state.current_id]:
            self.reload()
        if any(stacked.sample is not samples.get(stacked.sample.id) for stacked in state.stack):
            self.set_stack([stacked.sample.id for stacked in state.stack])

    def _follow_owner(self) -> None:
        """A read-only window must not go on showing as normal a sample in which the owner has found a change."""
        bench = self.state.bench

        def show(_: None) -> None:
            if bench and self.state.bench is bench and self.state.samples is not bench.samples:
                self._refresh_after_batch()

        if bench and bench.read_only and not self.views.jobs:
            # It fails while the owner is writing for long. The next look will do.
            self.views.submit(Job(lambda _: bench.follow_owner(), on_done=show, on_failed=lambda _: None))

    def _refresh_after_batch(self) -> None:
        """Other samples' results change how often the shown sample's calls have been seen."""
        self.refresh()
        sample_view = self.state.sample_view
        if sample_view and not sample_view.cohort.is_of(self.state.samples):
            self.reload()

    # Changes to the project

    def change(self, work: Callable[[Workbench], object], on_done: OnDone | None = None) -> None:
        """A short change. It is carried out even if the window closes first."""
        if bench := self.state.bench:
            self.changes.submit(Job(lambda _: work(bench), on_done=on_done, on_ended=self.refresh))

    def edit(self, step: Callable[[Reviewer, int], object]) -> None:
        """A step on the calls of the shown sample, whose key it is given."""
        if self.state.sample_view:
            key = self.state.sample_view.sample.id
            self.change(lambda bench: step(bench.review, key))

    def batch(
        self,
        title: str,
        work: Callable[[Workbench, Progress], object],
        on_done: OnDone | None = None,
        on_ended: Callable[[], object] | None = None,
    ) -> None:
        """Long work, with a progress bar and Cancel."""
        bench = self.state.bench
        if bench is None:
            return

        def end() -> None:
            if on_ended:
                on_ended()
            self._refresh_after_batch()

        job = Job(
            lambda progress: work(bench, progress),
            on_done=on_done,
            on_ended=end,
            cancellable=True,
            title=title,
            uses_project=True,
        )
        self.batches.submit(job)

    def follow_triage_changes(self) -> None:
        """Sorts the project's calls again, after a new rule or new tables."""

        def announce(changed: int) -> None:
            self.reload()
            if changed:
                self.status_message.emit(f"The calls of {counted(changed, 'sample')} were sorted again.")

        self.batch("Sorting the calls", lambda bench, progress: bench.sorting.follow_changes(progress), announce)

    # Analyses. Each request is made at the click, so that the analyst's last word wins whichever run ends first.

    def analyse(
        self, make_request: Callable[[Analysis], Request], title: str = "Analysing", verb: str = "Analysed"
    ) -> None:
        """Runs several samples, as a batch. `title` shows while it runs, and `verb` when it is done."""
        bench = self.state.bench
        request = self._request(make_request)
        if bench is None or request is None:
            return
        self.batch(
            title,
            lambda _, progress: bench.analysis.run(request, progress, self.announce_stored, BACKGROUND_JOBS),
            on_done=lambda _: self.status_message.emit(_request_summary(request, verb)),
            on_ended=lambda: self._withdraw(bench, request),
        )

    def change_settings(self, changes: Stored) -> None:
        """Runs the shown sample again with some settings changed, without waiting for any batch."""
        bench = self.state.bench
        key = self.state.current_id
        if bench is None or not self.state.editable:
            return
        request = self._request(lambda analysis: analysis.request_change([key], changes))
        if request is None:
            return

        def end() -> None:
            self.refresh()
            self._withdraw(bench, request)

        job = Job(
            lambda progress: bench.analysis.run(request, progress),
            on_ended=end,
            cancellable=True,
            title="Analysing",
            topic=f"settings {key}",
        )
        self.changes.submit(job)

    def _request(self, make_request: Callable[[Analysis], Request]) -> Request | None:
        """None when it is refused, or cannot be made yet."""
        request = None
        if self.state.bench and self.startup.has_methods:
            with self.showing_refusals():
                request = make_request(self.state.bench.analysis)
        self.requests_changed.emit()  # also after a refusal, so that a field shows its old value again
        return request

    def _withdraw(self, bench: Workbench, request: Request) -> None:
        bench.analysis.withdraw(request)
        self.requests_changed.emit()

    def prepare(self) -> None:
        """Computes the shown sample's stages ahead of a change to its settings."""
        bench = self.state.bench
        sample_view = self.state.sample_view
        if bench and sample_view and sample_view.plot_data and self.state.editable and not self.busy:
            job = Job(
                lambda progress: bench.analysis.prepare(sample_view.sample, progress),
                on_failed=lambda _: None,  # the real run will report it
            )
            self.extras.submit(job)

    # Stopping

    def cancel(self) -> None:
        for queue in self.queues:
            queue.cancel()

    def close(self) -> None:
        """Batches stop at their next cancel point, and keep what they finished. The analyst's changes are completed."""
        self._refresh_timer.stop()
        self._follow_timer.stop()
        self.paint_budget.close()
        for queue in (self.batches, self.views, self.extras, self.laboratory):
            queue.cancel_all()
        for queue in self.queues:
            queue.close()
        self._collector.close()


def _request_summary(request: Request, verb: str) -> str:
    summary = f"{verb} {counted(len(request.settings), 'sample')}."
    if request.passed_over:
        summary += f" {request.passed_over} passed over: signed off, or not read."
    return summary
