"""Asks once, for a whole batch, what its files cannot say."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QMenu, QPushButton

from cghdesk.gui.controller import Controller
from cghdesk.gui.importing.file_rows import FileRows, Question, import_questions
from cghdesk.gui.importing.table_preview import TablePreviewPane
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.fields import choice_box
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.messages import choose_file
from cghdesk.gui.widgets.table import Table
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import InputError
from cghdesk.model.words import counted
from cghdesk.workflow.importing.answers import PendingImport
from cghdesk.workflow.importing.items import ImportItem, Refused, dye_swap, pair_channels
from cghdesk.workflow.importing.preview import TableLayout, TablePreview
from cghdesk.workflow.importing.survey import Survey

_DYES = {"cy5": "Cy5", "cy3": "Cy3"}
_MOST_PROBLEMS = 2  # under the table, which lists them all

# In pixels.
_WIDTH = 980
_HEIGHT = 400
_HEIGHT_WITH_PREVIEW = 620
_SMALLER_THAN_WINDOW = 40


def _table_of(arrival: PendingImport) -> TablePreview | None:
    return arrival.preview.table if arrival.preview else None


def _can_be_combined(arrival: PendingImport) -> bool:
    return not (arrival.problem or arrival.item.swapped or arrival.item.reference)


class ImportDialog(Form):
    def __init__(
        self, controller: Controller, survey: Survey, then: Callable[[list[ImportItem | Refused]], None]
    ) -> None:
        super().__init__(controller, "Import", "Import")
        self._arrivals = survey.arrivals
        self._refused = survey.refused
        self._then = then
        questions = import_questions()
        self._file_rows = FileRows(questions, controller.state.theme)

        self.files = Table("Files")
        self.files.setFrameShape(Table.Shape.StyledPanel)
        self.files.selectionModel().selectionChanged.connect(self._show_chosen)
        self._scope = plain_label(faint=True)
        self.probe_map = self._probe_map_button()
        self.combine = self._combine_button()
        self.boxes: dict[str, QComboBox] = {}
        self.pane = TablePreviewPane()
        self.pane.corrected.connect(self._use_layout)

        bar = QHBoxLayout()
        bar.addWidget(self._scope, stretch=1)
        bar.addWidget(self.probe_map)
        bar.addWidget(self.combine)
        self.column.insertWidget(0, self.files, stretch=2)
        self.fields.addRow(bar)
        self.fields.addRow(self._question_grid(questions))
        self.column.insertWidget(2, self.pane, stretch=3)

        height = _HEIGHT_WITH_PREVIEW if any(map(_table_of, self._arrivals)) else _HEIGHT
        window = controller.window
        self.resize(
            min(_WIDTH, window.width() - _SMALLER_THAN_WINDOW), min(height, window.height() - _SMALLER_THAN_WINDOW)
        )
        self._show_files()

    def _question_grid(self, questions: list[Question]) -> QGridLayout:
        grid = QGridLayout()
        for column, question in enumerate(questions):
            if question.is_rare and not any(arrival.asks(question.key) for arrival in self._arrivals):
                continue
            box = choice_box(question.choices)
            box.setAccessibleName(question.title)
            box.activated.connect(partial(self._answer, question.key))
            grid.addWidget(plain_label(question.title), 0, column)
            grid.addWidget(box, 1, column)
            self.boxes[question.key] = box
        return grid

    def _probe_map_button(self) -> QPushButton:
        menu = QMenu(self)
        menu.addAction("Choose a File…", lambda: choose_file(self, "Probe Map", "All files (*)", self._use_probe_map))
        menu.addAction("None", lambda: self._use_probe_map(None))
        button = QPushButton("Probe Map", autoDefault=False)
        button.setToolTip("A table that gives or replaces positions by probe name")
        button.setMenu(menu)
        return button

    def _combine_button(self) -> QPushButton:
        menu = QMenu(self)
        menu.addAction("As a Dye Swap: the test dye is the upper file's", lambda: self._combine(dye_swap))
        for test_dye, reference_dye in product(_DYES, _DYES):
            text = f"Test: {_DYES[test_dye]} of the upper file. Reference: {_DYES[reference_dye]} of the lower"
            menu.addAction(text, partial(self._pair_channels, test_dye, reference_dye))
        button = QPushButton("Combine Two", autoDefault=False)
        button.setToolTip("Select two arrays: a dye swap, or a channel of one against a channel of the other")
        button.setMenu(menu)
        return button

    def _chosen(self) -> list[PendingImport]:
        """The selected files, or all of them when none is selected."""
        rows = [row for row in sorted(self.files.selected_rows()) if row < len(self._arrivals)]
        return [self._arrivals[row] for row in rows] or self._arrivals

    # Showing

    def _show_files(self) -> None:
        selected_rows = self.files.selected_rows()
        rows = [*map(self._file_rows.of_arrival, self._arrivals), *map(self._file_rows.of_refused, self._refused)]
        self.files.fill(self._file_rows.titles, rows)
        self.files.select_rows([row for row in selected_rows if row < len(rows)])
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen = self._chosen()
        self._scope.setText(self._scope_text(chosen))
        for key, box in self.boxes.items():
            _show_answers(box, {arrival.answers.get(key, "") for arrival in chosen if arrival.asks(key)})
        self.combine.setEnabled(len(chosen) == 2 and all(map(_can_be_combined, chosen)))
        table = self._show_preview(chosen)
        problems = [table.problem] if table and table.problem else []
        problems += [arrival.problem for arrival in chosen if arrival.problem]
        if len(chosen) == len(self._arrivals):
            problems += [refused.message for refused in self._refused]
        self.show_problem("\n".join(problems[:_MOST_PROBLEMS]))

    def _scope_text(self, chosen: list[PendingImport]) -> str:
        if len(self._arrivals) == 1:
            return ""
        if len(chosen) == len(self._arrivals):
            return "Answer for all files, or select some to answer for those alone."
        return f"Answers go to {counted(len(chosen), 'selected file')}."

    def _show_preview(self, chosen: list[PendingImport]) -> TablePreview | None:
        """Of the first table whose columns are in doubt, or else of the first table."""
        tables = [(table, arrival.item.path.name) for arrival in chosen if (table := _table_of(arrival))]
        self.pane.setVisible(bool(tables))
        if not tables:
            return None
        in_doubt = [(table, name) for table, name in tables if not table.certain]
        table, name = (in_doubt or tables)[0]
        self.pane.show_table(table, name)
        return table

    # Answering

    def _answer(self, key: str, index: int) -> None:
        for arrival in self._chosen():
            arrival.answers[key] = self.boxes[key].itemData(index)
        self._show_files()

    def _use_layout(self, layout: TableLayout) -> None:
        """For every chosen table that has the columns of the one in the preview."""
        arrivals = [
            arrival for arrival in self._chosen() if (table := _table_of(arrival)) and table.header == self.pane.header
        ]
        for arrival in arrivals:
            arrival.item = replace(arrival.item, layout=layout)
        self._peek_again(arrivals)

    def _use_probe_map(self, path: Path | None) -> None:
        arrivals = self._chosen()
        for arrival in arrivals:
            arrival.item = replace(arrival.item, probe_map=path)
        self._peek_again(arrivals)

    def _pair_channels(self, test_dye: str, reference_dye: str) -> None:
        self._combine(lambda upper, lower: pair_channels(upper, test_dye, lower, reference_dye))

    def _combine(self, join: Callable[[ImportItem, ImportItem], ImportItem]) -> None:
        upper, lower = self._chosen()
        upper.item = join(upper.item, lower.item)
        self._arrivals = [arrival for arrival in self._arrivals if arrival is not lower]
        self.files.clearSelection()
        self._show_files()
        self._peek_again([upper])

    def _peek_again(self, arrivals: list[PendingImport]) -> None:
        def show(_: object) -> None:
            if self.is_open:
                self.ok.setEnabled(True)
                self._show_files()

        self.ok.setEnabled(False)
        self.controller.views.submit(Job(lambda _: [arrival.peek() for arrival in arrivals], on_done=show))

    def submit(self) -> None:
        for arrival in self._arrivals:
            if missing := arrival.open_questions():
                raise InputError(f"Say {missing} for {arrival.item.label}, or choose Not known.")
        for arrival in self._arrivals:
            arrival.remember(self.controller.preferences)
        self._then([*(arrival.to_item() for arrival in self._arrivals), *self._refused])
        self.accept()


def _show_answers(box: QComboBox, answers: set[str]) -> None:
    """`answers` are those of the chosen files that are asked this question. An empty one has not been given."""
    box.setEnabled(bool(answers))
    if len(answers) == 1:
        box.setPlaceholderText("Choose…")
        box.setCurrentIndex(box.findData(answers.pop()))
    else:
        box.setPlaceholderText("Various" if answers else "From the file")
        box.setCurrentIndex(-1)
