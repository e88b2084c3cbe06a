"""A dialog with a table that is filled from the laboratory's database."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QPushButton, QVBoxLayout

from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.dialog import Dialog
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import CghError
from cghdesk.model.progress import Progress

_SIZE = (1080, 520)  # pixels


class Browser(Dialog):
    """Subclasses put their controls in `bar`, and call `ask`."""

    def __init__(self, controller: Controller, title: str) -> None:
        super().__init__(controller, title)
        self._job: Job | None = None
        self._row_buttons: list[QPushButton] = []
        self.resize(*_SIZE)
        self.bar = QHBoxLayout()
        self.table = Table(title, sortable=True)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.selectionModel().selectionChanged.connect(self._enable_buttons)
        self.summary = plain_label(wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        self.buttons.rejected.connect(self.reject)
        foot = QHBoxLayout()
        foot.addWidget(self.summary, stretch=1)
        foot.addWidget(self.buttons)
        self.column = QVBoxLayout(self)
        self.column.addLayout(self.bar)
        self.column.addWidget(self.table, stretch=1)
        self.column.addLayout(foot)

    def add_row_button(self, text: str, command: Callable[[int], object]) -> QPushButton:
        """`command` takes the selected row."""

        def run() -> None:
            with self.controller.showing_refusals():
                for row in self.table.selected_rows():
                    command(row)

        button = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ActionRole)
        button.setAutoDefault(False)
        button.setEnabled(False)
        button.clicked.connect(run)
        self._row_buttons.append(button)
        return button

    def _enable_buttons(self) -> None:
        for button in self._row_buttons:
            button.setEnabled(bool(self.table.selected_rows()))

    def fill(self, titles: Sequence[str], rows: Sequence[Sequence[Cell]], summary: str) -> None:
        self.table.fill(titles, rows)
        self.table.hide_empty_columns()
        self.summary.setText(summary)
        self._enable_buttons()

    def ask(self, question: Callable[[Progress], Any], show: Callable[[Any], object]) -> None:
        self.summary.setText("Asking the laboratory's database…")
        self._job = Job(
            question,
            on_done=lambda answer: show(answer) if self.is_open else None,
            on_failed=self._fail,
            topic="browser",
        )
        self.controller.laboratory.submit(self._job)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, CghError):
            self.controller.report(error)
        if self.is_open:
            self.show_problem(str(error))

    def show_problem(self, problem: str) -> None:
        self.fill([], [], problem)

    def done(self, result: int) -> None:
        if self._job:
            self._job.cancel()
        super().done(result)
