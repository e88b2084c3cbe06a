"""The tabs under the views."""

from PySide6.QtWidgets import QTabWidget

from cghdesk.gui.desk import Desk
from cghdesk.gui.panels.calls import CallsTab
from cghdesk.gui.panels.cohort import CohortTab
from cghdesk.gui.panels.diagnostics import DiagnosticsTab
from cghdesk.gui.panels.history import HistoryTab
from cghdesk.gui.panels.qc import QcTab


class Tabs(QTabWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__(documentMode=True)
        self.setMinimumHeight(110)
        self._state = desk.state
        self.calls, self.qc, self.history = CallsTab(desk), QcTab(desk), HistoryTab(desk)
        self.diagnostics, self.cohort = DiagnosticsTab(desk), CohortTab(desk)
        pages = (self.calls, self.qc, self.diagnostics, self.cohort, self.history)
        for page, title in zip(pages, ("Calls", "QC", "Diagnostics", "Cohort", "History"), strict=True):
            self.addTab(page, title)
        desk.state.shown_changed.connect(self._retitle)

    @property
    def needs_room(self) -> bool:
        return self.currentWidget() in (self.diagnostics, self.cohort)

    def _retitle(self) -> None:
        case = self._state.shown.case if self._state.shown else None
        self.setTabText(0, f"Calls ({len(case.reported):,})" if case and case.summary else "Calls")
        self.setTabText(1, f"QC: {case.summary.verdict}" if case and case.summary else "QC")
