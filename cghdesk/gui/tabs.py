"""The tabs under the views."""

from PySide6.QtWidgets import QTabWidget

from cghdesk.gui.analysis.diagnostics_tab import DiagnosticsTab
from cghdesk.gui.calls.tab import CallsTab
from cghdesk.gui.cohort.tab import CohortTab
from cghdesk.gui.samples.history_tab import HistoryTab
from cghdesk.gui.samples.qc_tab import QcTab
from cghdesk.gui.samples.run_tab import RunTab
from cghdesk.gui.state import State

_MIN_HEIGHT = 110  # pixels


class Tabs(QTabWidget):
    def __init__(
        self,
        state: State,
        *,
        calls: CallsTab,
        qc: QcTab,
        run: RunTab,
        diagnostics: DiagnosticsTab,
        cohort: CohortTab,
        history: HistoryTab,
    ) -> None:
        super().__init__(documentMode=True)
        self.setMinimumHeight(_MIN_HEIGHT)
        self._state = state
        self.calls = calls
        self.qc = qc
        self.run = run
        self.diagnostics = diagnostics
        self.cohort = cohort
        self.history = history
        self.addTab(calls, "Calls")
        self.addTab(qc, "QC")
        self.addTab(run, "Run")
        self.addTab(diagnostics, "Diagnostics")
        self.addTab(cohort, "Cohort")
        self.addTab(history, "History")
        state.sample_view_changed.connect(self._update_titles)

    @property
    def needs_height(self) -> bool:
        return self.currentWidget() in (self.run, self.diagnostics, self.cohort)

    def _update_titles(self) -> None:
        sample_view = self._state.sample_view
        calls_title = "Calls"
        qc_title = "QC"
        if sample_view and sample_view.sample.summary:
            calls_title += f" ({len(sample_view.case.called):,})"
            qc_title += f": {sample_view.sample.summary.qc}"
        self.setTabText(self.indexOf(self.calls), calls_title)
        self.setTabText(self.indexOf(self.qc), qc_title)
