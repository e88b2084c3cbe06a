"""Keeps the window in step with the laboratory's database, and says when that is away."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.text import tooltip
from cghdesk.model.calls import Call
from cghdesk.model.errors import CghError
from cghdesk.model.laboratory import EarlierCalls, LabCount, Matches
from cghdesk.model.progress import Progress
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted
from cghdesk.workflow.laboratory.exchange import LabStatus, synchronise
from cghdesk.workflow.laboratory.link import Laboratory, current_laboratory

_INTERVAL = 15_000  # ms between two looks at the database
_CASES_FOR_EVIDENCE = 50


class LabWatch(QToolButton):
    """It stands in the status bar, and shows only while something is amiss. All its jobs run on one queue."""

    def __init__(self, controller: Controller, choose_database: QAction) -> None:
        super().__init__(autoRaise=True)
        self._controller = controller
        self._state = controller.state
        self._status = LabStatus()
        self._known: tuple[Laboratory, int] | None = None  # with its stamp
        self._is_synchronising = False
        self._is_asked_again = False
        self._consulted: dict[int, Sample] = {}
        self._shown: tuple[dict[Call, LabCount], str] = ({}, "")
        self._asked_chromosome = ""
        self.clicked.connect(choose_database.trigger)
        self._timer = QTimer(self, interval=_INTERVAL)
        self._timer.timeout.connect(self.synchronise)
        # Not sooner, so that the database adds nothing to the start.
        controller.startup.methods_loaded.connect(self._timer.start)
        controller.startup.methods_loaded.connect(self.synchronise)
        controller.laboratory_changed.connect(self.synchronise)
        self._state.project_changed.connect(self._start_afresh)
        self._state.samples_changed.connect(self._consult)
        self._state.sample_view_changed.connect(self._forget_chromosome)
        self._state.selection_changed.connect(self._list_cases)
        self._state.range_changed.connect(self._load_chromosome)

    def synchronise(self) -> None:
        if self._is_synchronising or not self._controller.startup.has_methods:
            self._is_asked_again = True
            return
        self._is_synchronising = True
        self._is_asked_again = False
        job = Job(
            lambda progress: synchronise(current_laboratory(), progress),
            on_done=self._take_status,
            on_failed=self._take_failure,
            on_ended=self._end_synchronising,
        )
        self._controller.laboratory.submit(job)

    def _end_synchronising(self) -> None:
        self._is_synchronising = False
        if self._is_asked_again:
            self.synchronise()

    def _take_failure(self, error: Exception) -> None:
        """A full disk, say. It would be tiresome to hear of it every few seconds."""
        if isinstance(error, CghError | OSError):
            self._take_status(replace(self._status, refusal=str(error), has_new_settings=False))
        else:
            self._timer.stop()
            self._controller.report(error)

    def _take_status(self, status: LabStatus) -> None:
        known = (current_laboratory(), status.stamp)
        is_another = self._known is not None and self._known[0] is not known[0]
        has_changed = known != self._known or status.problem != self._status.problem
        self._status = status
        self._known = known
        self._show_status()
        if status.has_new_settings or is_another:
            self._controller.follow_triage_changes()
        if has_changed:
            self._start_afresh()

    def _show_status(self) -> None:
        laboratory = current_laboratory()
        problem = laboratory.problem or self._status.refusal
        waiting = f", {counted(self._status.waiting, 'case')} waiting" if self._status.waiting else ""
        self.setText(f"⚠ Laboratory {'unavailable' if laboratory.problem else 'not updated'}{waiting}")
        self.setToolTip(tooltip(problem))
        self.setVisible(bool(problem))
        shown = (self._state.lab_counts, laboratory.problem)
        if shown != self._shown:
            self._shown = shown
            self._state.announce_counts(laboratory.problem)

    def _start_afresh(self) -> None:
        self._consulted = {}
        self._consult()
        self._forget_chromosome()
        self._load_chromosome()
        self._list_cases(again=True)

    def _ask(self, topic: str, work: Callable[[Progress], object], on_done: Callable[..., object]) -> None:
        def fail(error: Exception) -> None:
            if not isinstance(error, CghError):  # the status bar, or the next change, will name any other
                self._controller.report(error)

        job = Job(work, on_done=on_done, on_failed=fail, on_ended=self._show_status, topic=topic)
        self._controller.laboratory.submit(job)

    def _consult(self) -> None:
        """About the samples that have changed: the shown one first, and by itself."""
        bench = self._state.bench
        samples = self._state.samples
        keys = [key for key, sample in samples.items() if self._consulted.get(key) is not sample]
        if bench is None or not keys or self._known is None:
            return

        def ask(some: list[int], progress: Progress) -> tuple[int, bool]:
            bench.earlier_cases.hand_in()
            changed = bench.earlier_cases.consult(some, progress)
            has_relatives = bench.families.look_up(some, progress)
            if has_relatives:
                bench.analysis.follow_relatives()
            bench.earlier_cases.follow_move(progress)
            return changed, has_relatives

        def show(some: list[int], outcome: tuple[int, bool]) -> None:
            changed, has_relatives = outcome
            if self._state.bench is not bench:
                return
            self._consulted |= {key: samples[key] for key in some}
            if has_relatives:
                self._controller.relatives_found.emit()
            if changed:
                self._controller.refresh()
            elif bench.read_only and self._state.current_id in some:
                self._controller.reload()  # it cannot be sorted again, but can say that it should be
            if current_laboratory().outbox.waiting_cases != self._status.waiting:
                self.synchronise()

        shown = [key for key in keys if key == self._state.current_id]
        for topic, some in {"shown counts": shown, "counts": [key for key in keys if key not in shown]}.items():
            if some:
                self._ask(topic, partial(ask, some), partial(show, some))

    def _can_ask(self) -> bool:
        return self._known is not None and self._state.plot_data is not None and not current_laboratory().problem

    def _list_cases(self, again: bool = False) -> None:
        state = self._state
        if again:
            state.set_matches({})
        if not (state.bench and state.sample_view and len(state.selection) == 1 and self._can_ask()):
            return
        sample = state.sample_view.sample
        call = state.selection[0].call

        def show(matches: Matches) -> None:
            if state.sample_view and state.sample_view.sample.uuid == sample.uuid:
                state.set_matches(state.matches | {call: matches})

        if call not in state.matches:
            self._ask("cases", partial(state.bench.earlier_cases.with_change, sample, call, _CASES_FOR_EVIDENCE), show)

    def _forget_chromosome(self) -> None:
        self._asked_chromosome = ""

    def _load_chromosome(self) -> None:
        state = self._state
        if not (state.bench and state.sample_view and self._can_ask()) or state.range.chrom == self._asked_chromosome:
            return
        self._asked_chromosome = state.range.chrom
        sample = state.sample_view.sample

        def show(calls: EarlierCalls) -> None:
            if state.sample_view and state.sample_view.sample.uuid == sample.uuid:
                state.set_earlier_calls(calls)

        self._ask("chromosome", partial(state.bench.earlier_cases.on_chromosome, sample, state.range.chrom), show)
