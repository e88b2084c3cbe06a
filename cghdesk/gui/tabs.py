"""The tabs under the views."""

from PySide6.QtWidgets import QTabWidget

from cghdesk.gui.analysis.diagnostics_tab import DiagnosticsTab
from cghdesk.gui.calls.table import CallsTab
from cghdesk.gui.cohort.tab import CohortTab
from cghdesk.gui.controller import Controller
from cghdesk.gui.samples.history_tab import HistoryTab
from cghdesk.gui.samples.qc_tab import QcTab


class Tabs(QTabWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(documentMode=True)
        self.setMinimumHeight(110)
        self._state = controller.state
        self.calls, self.qc, self.history = CallsTab(controller), QcTab(controller), HistoryTab(controller)
        self.diagnostics, self.cohort = DiagnosticsTab(controller), CohortTab(controller)
        pages = (self.calls, self.qc, self.diagnostics, self.cohort, self.history)
        for page, title in zip(pages, ("Calls", "QC", "Diagnostics", "Cohort", "History"), strict=True):
            self.addTab(page, title)
        controller.state.sample_view_changed.connect(self._retitle)

    @property
    def needs_room(self) -> bool:
        return self.currentWidget() in (self.diagnostics, self.cohort)

    def _retitle(self) -> None:
        case = self._state.sample_view.case if self._state.sample_view else None
        self.setTabText(0, f"Calls ({len(case.reported):,})" if case and case.sample.summary else "Calls")
        self.setTabText(1, f"QC: {case.sample.summary.qc}" if case and case.sample.summary else "QC")
