"""The History tab: who changed what, and when."""

from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.model.history import Event

_TITLES = ("When", "Who", "Sample", "What")


def _event_row(event: Event) -> list[Cell]:
    local_time = event.time[: len("2026-01-05T10:00:00")].replace("T", " ")
    return [Cell(local_time, tip=event.time), Cell(event.user), Cell(event.name), Cell(event.description)]


class HistoryTab(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.sample_view_changed, controller.state.samples_changed)
        self.table = Table("History")
        self.whole_project = QCheckBox("Show the whole project")
        self.whole_project.toggled.connect(self.mark_stale)
        column = QVBoxLayout(self)
        column.setContentsMargins(3, 4, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.whole_project)
        column.addWidget(self.table)

    def fill(self) -> None:
        bench = self.controller.state.bench
        key = None if self.whole_project.isChecked() else self.controller.state.current_id

        def read_rows(_: object) -> list[list[Cell]]:
            return [_event_row(event) for event in bench.history(key)] if bench else []

        job = Job(read_rows, on_done=lambda rows: self.table.fill(_TITLES, rows), topic="history")
        self.controller.views.submit(job)
