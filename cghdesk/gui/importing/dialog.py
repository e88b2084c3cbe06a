"""Asks once, for a whole batch, what its files cannot say."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QLabel, QMenu, QPushButton, QSplitter, QTabWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.importing.account_pane import AccountPane
from cghdesk.gui.importing.file_rows import SampleRow, import_questions, sample_table
from cghdesk.gui.importing.sheet_preview import SheetPreviewPane
from cghdesk.gui.importing.table_preview import TablePreviewPane
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.fields import choice_box
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.messages import choose_file
from cghdesk.gui.widgets.table import Table
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress
from cghdesk.model.words import counted
from cghdesk.workflow.importing.answers import INVERT, SCALE, UNIT, PendingImport
from cghdesk.workflow.importing.combinations import Join, join_channels, join_dye_swap
from cghdesk.workflow.importing.items import ImportItem, Refused
from cghdesk.workflow.importing.notices import group_by_cause
from cghdesk.workflow.importing.preview import TableLayout, TablePreview
from cghdesk.workflow.importing.survey import Survey, survey_files

Seen = TypeVar("Seen")

_DYES = {"cy5": "Cy5", "cy3": "Cy3"}
_MOST_PROBLEMS = 2  # under the table; a sample's own shows when it is selected

# In pixels.
_WIDTH = 1180
_HEIGHT = 660
_PREVIEW_AND_ACCOUNT = [720, 440]
_SMALLER_THAN_WINDOW = 40


def _table_of(arrival: PendingImport) -> TablePreview | None:
    return arrival.preview.table if arrival.preview else None


class ImportDialog(Form):
    def __init__(
        self, controller: Controller, survey: Survey, then: Callable[[list[ImportItem | Refused]], None]
    ) -> None:
        super().__init__(controller, "Import", "Import")
        self._survey = survey
        self._then = then
        self._questions = import_questions()
        self._rows: list[SampleRow] = []
        self._job: Job | None = None
        self._shown_sheet: Path | None = None

        self.files = Table("Samples")
        self.files.setFrameShape(Table.Shape.StyledPanel)
        self.files.selectionModel().selectionChanged.connect(self._show_chosen)
        self._scope = plain_label(faint=True)
        self.probe_map = self._probe_map_button()
        self.combine = self._combine_button()
        self.boxes: dict[str, QComboBox] = {}
        self._labels: dict[str, QLabel] = {}

        bar = QHBoxLayout()
        bar.addWidget(self._scope, stretch=1)
        bar.addWidget(self.probe_map)
        bar.addWidget(self.combine)
        self.column.insertWidget(0, self.files, stretch=2)
        self.fields.addRow(bar)
        self.fields.addRow(self._question_grid())
        self.column.insertWidget(2, self._previews_and_account(), stretch=3)

        window = controller.window
        self.resize(
            min(_WIDTH, window.width() - _SMALLER_THAN_WINDOW), min(_HEIGHT, window.height() - _SMALLER_THAN_WINDOW)
        )
        self._show_files()

    def _question_grid(self) -> QGridLayout:
        grid = QGridLayout()
        for column, question in enumerate(self._questions):
            box = self.boxes[question.key] = choice_box(question.choices)
            box.setAccessibleName(question.title)
            box.activated.connect(partial(self._answer, question.key))
            self._labels[question.key] = plain_label(question.title)
            grid.addWidget(self._labels[question.key], 0, column)
            grid.addWidget(box, 1, column)
        return grid

    def _previews_and_account(self) -> QSplitter:
        self.sheet = SheetPreviewPane()
        self.sheet.table.corrected.connect(self._use_sheet_roles)
        self.pane = TablePreviewPane()
        self.pane.corrected.connect(self._use_layout)
        self.account = AccountPane(self.controller)
        self._previews = QTabWidget()
        self._previews.addTab(self.sheet, "Columns of the Sample Sheet")
        self._previews.addTab(self.pane, "Columns of the Table")
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self._previews)
        splitter.addWidget(self.account)
        splitter.setSizes(_PREVIEW_AND_ACCOUNT)
        return splitter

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
        menu.addAction("As a Dye Swap: the test dye is the upper file's", partial(self._combine, join_dye_swap))
        for test_dye, reference_dye in product(_DYES, _DYES):
            text = f"Test: {_DYES[test_dye]} of the upper file. Reference: {_DYES[reference_dye]} of the lower"
            menu.addAction(text, partial(self._combine, partial(join_channels, test_dye, reference_dye)))
        button = QPushButton("Combine Two", autoDefault=False)
        button.setToolTip("Select two arrays: a dye swap, or a channel of one against a channel of the other")
        button.setMenu(menu)
        return button

    def _chosen_rows(self) -> list[SampleRow]:
        """The selected samples, or all of them when none is selected."""
        return [self._rows[row] for row in sorted(self.files.selected_rows()) if row < len(self._rows)] or self._rows

    def _chosen_files(self) -> list[PendingImport]:
        return list(dict.fromkeys(row.arrival for row in self._chosen_rows()))

    def _rows_for(self, key: str) -> list[SampleRow]:
        """Those that an answer goes to. One that settles a doubt spares the other samples, unless they are selected."""
        rows = self._chosen_rows()
        if key in (INVERT, SCALE, UNIT) and not self.files.selected_rows():
            return [row for row in rows if row.arrival.needs(key, row.name)] or rows
        return rows

    # Showing

    def _show_files(self) -> None:
        selected = {self._rows[row] for row in self.files.selected_rows() if row < len(self._rows)}
        self._rows = [SampleRow(arrival, name) for arrival in self._survey.arrivals for name in arrival.samples]
        questions = [
            question
            for question in self._questions
            if not question.is_rare or any(row.asks(question.key) for row in self._rows)
        ]
        for question in self._questions:
            self.boxes[question.key].setVisible(question in questions)
            self._labels[question.key].setVisible(question in questions)
        titles, cells = sample_table(self._rows, self._survey.refused, questions, self.controller.state.theme)
        self.files.fill(titles, cells)
        self.files.select_rows([number for number, row in enumerate(self._rows) if row in selected])
        self._show_chosen()

    def _show_chosen(self) -> None:
        rows = self._chosen_rows()
        arrivals = self._chosen_files()
        self._scope.setText(self._scope_text(rows))
        for key, box in self.boxes.items():
            _show_answers(box, {row.answer(key) for row in self._rows_for(key) if row.asks(key)})
        for question in self._questions:
            is_old = any(arrival.is_from_last_time(question.key) for arrival in arrivals)
            self._labels[question.key].setText(f"{question.title}, as last time" if is_old else question.title)
        self.combine.setEnabled(len(arrivals) == 2 and all(arrival.can_be_combined for arrival in arrivals))
        self._show_previews(arrivals)
        self._show_account(rows)
        problems = [row.problem for row in rows if row.problem]
        if len(rows) == len(self._rows):
            problems += [refused.message for refused in self._survey.refused]
        causes = group_by_cause(problems)
        more = f"\nSelect a sample to see its own cause: there are {len(causes)}." * (len(causes) > _MOST_PROBLEMS)
        self.show_problem("\n".join(causes[:_MOST_PROBLEMS]) + more)

    def _scope_text(self, rows: list[SampleRow]) -> str:
        if len(self._rows) <= 1:
            return ""
        if len(rows) == len(self._rows):
            return "Answer for all samples, or select some to answer for those alone."
        shares_file = any(row.arrival.shares_file for row in rows)
        of_files = " The build, scale and unit are those of the whole file." if shares_file else ""
        return f"Answers go to {counted(len(rows), 'selected sample')}.{of_files}"

    def _show_previews(self, arrivals: list[PendingImport]) -> None:
        """Of the chosen samples' sheet, and of the first table whose columns are in doubt, or else the first table."""
        own_sheets = {arrival.item.sheet for arrival in arrivals}
        sheets = sorted(
            self._survey.sheets, key=lambda sheet: (sheet.path not in own_sheets, sheet.path != self._shown_sheet)
        )
        if sheets:
            self._shown_sheet = sheets[0].path
            listed = [arrival.item for arrival in self._survey.arrivals if arrival.item.sheet == sheets[0].path]
            self.sheet.show_sheet(sheets[0], listed[0].notices if listed else ())
        tables = [(table, arrival) for arrival in arrivals if (table := _table_of(arrival))]
        if tables:
            table, arrival = min(tables, key=lambda pair: pair[0].certain)
            asked = [key for key in (SCALE, UNIT) if arrival.asks(key, arrival.samples[0])]
            self.pane.show_table(table, arrival.item.path.name, asked)
        self._previews.setTabVisible(self._previews.indexOf(self.sheet), bool(sheets))
        self._previews.setTabVisible(self._previews.indexOf(self.pane), bool(tables))
        self._previews.setVisible(bool(sheets or tables))

    def _show_account(self, rows: list[SampleRow]) -> None:
        """Of the first selected sample, or else of the first one that is asked about a doubt."""
        first_selected = min(self.files.selected_rows(), default=None if rows else 0)
        if first_selected is not None and first_selected >= len(self._rows):
            refused = self._survey.refused[first_selected - len(self._rows)]
            self.account.show_problem(refused.name, refused.message)
        else:
            self.account.show_sample(*min(rows, key=lambda row: not row.is_in_doubt))

    # Answering

    def _answer(self, key: str, index: int) -> None:
        samples: dict[PendingImport, list[str]] = {}
        for row in self._rows_for(key):
            samples.setdefault(row.arrival, []).append(row.name)
        self._survey.answer(key, self.boxes[key].itemData(index), samples)
        self._show_files()

    def _use_layout(self, layout: TableLayout) -> None:
        """For every chosen table that has the columns of the one in the preview."""
        header = self.pane.table.header
        chosen = [each for each in self._chosen_files() if (table := _table_of(each)) and table.header == header]
        arrivals = self._survey.on_files_of(chosen)
        for arrival in arrivals:
            arrival.item = replace(arrival.item, layout=layout)
        self._peek_again(arrivals)

    def _use_sheet_roles(self) -> None:
        roles = {**self._survey.corrected_roles, self.sheet.table.header: self.sheet.table.roles}
        earlier = self._survey

        def look(progress: Progress) -> Survey:
            survey = survey_files(earlier.paths, self.controller.preferences, progress, roles)
            survey.keep_choices_of(earlier, progress)
            return survey

        def use(survey: Survey) -> None:
            self._survey = survey
            self.files.clearSelection()

        self._look_again(look, use)

    def _use_probe_map(self, path: Path | None) -> None:
        arrivals = self._survey.on_files_of(self._chosen_files())
        for arrival in arrivals:
            arrival.item = replace(arrival.item, probe_map=path)
        self._peek_again(arrivals)

    def _combine(self, join: Join) -> None:
        upper, lower = self._chosen_files()
        try:
            self._survey.combine(upper, lower, join)
        except InputError as error:
            self.show_problem(str(error))
            return
        self.files.clearSelection()
        self._show_files()
        self._peek_again([upper])

    def _peek_again(self, arrivals: list[PendingImport]) -> None:
        self._look_again(lambda progress: [arrival.peek(progress) for arrival in arrivals], lambda _: None)

    def _look_again(self, work: Callable[[Progress], Seen], use: Callable[[Seen], None]) -> None:
        """Nothing is imported or answered meanwhile, for the questions may change."""

        def end() -> None:
            if self.is_open:
                self._set_waiting(False)
                self._show_files()

        self.account.stop()
        self._set_waiting(True)
        self._job = Job(work, on_done=lambda seen: use(seen) if self.is_open else None, on_ended=end)
        self.controller.extras.submit(self._job)

    def _set_waiting(self, is_waiting: bool) -> None:
        for widget in (self.ok, self.files, self.probe_map, self.combine, self._previews, *self.boxes.values()):
            widget.setEnabled(not is_waiting)

    def submit(self) -> None:
        for arrival in self._survey.arrivals:
            if missing := arrival.open_questions():
                raise InputError(f"Say {missing} for {arrival.item.label}, or choose Not known.")
        self._survey.remember(self.controller.preferences)
        self._then([*(arrival.to_item() for arrival in self._survey.arrivals), *self._survey.refused])
        self.accept()

    def done(self, result: int) -> None:
        self.account.stop()
        if self._job:
            self._job.cancel()
        super().done(result)


def _show_answers(box: QComboBox, answers: set[str]) -> None:
    """`answers` are those of the chosen samples that are asked this question. An empty one has not been given."""
    box.setEnabled(bool(answers))
    if len(answers) == 1:
        box.setPlaceholderText("Choose…")
        box.setCurrentIndex(box.findData(answers.pop()))
    else:
        box.setPlaceholderText("Various" if answers else "From the file")
        box.setCurrentIndex(-1)
