"""The History tab: who changed what, and when."""

from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Cell, Table


class HistoryTab(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.sample_view_changed, controller.state.samples_changed)
        self.table, self.everything = Table("History"), QCheckBox("Show the whole project")
        self.everything.toggled.connect(self.mark_stale)
        column = QVBoxLayout(self)
        column.setContentsMargins(3, 4, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.everything)
        column.addWidget(self.table)

    def fill(self) -> None:
        project, key = (
            self.controller.state.project,
            None if self.everything.isChecked() else self.controller.state.current_id,
        )

        def rows(_: object) -> list[list[Cell]]:
            return [
                [
                    Cell(event.time[:19].replace("T", " "), tip=event.time),
                    Cell(event.user),
                    Cell(event.name),
                    Cell(event.text),
                ]
                for event in (project.history(key) if project else ())
            ]

        def show(rows: list[list[Cell]]) -> None:
            self.table.fill(("When", "Who", "Sample", "What"), rows)

        self.controller.views.submit(Job(rows, on_done=show, topic="history"))
