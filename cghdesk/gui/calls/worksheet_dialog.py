"""The ACMG/ClinGen worksheet for one call."""

from dataclasses import replace
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QScrollArea, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.fields import setting_editor, show_value
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.text import plain_label
from cghdesk.interpretation.acmg import Worksheet, WorksheetLine, evidence_after_tick, is_ticked, score_text, worksheet
from cghdesk.interpretation.acmg_codes import SECTIONS
from cghdesk.model.outcome import describe
from cghdesk.model.review import Finding
from cghdesk.model.settings import Field, Value

_HUNDREDTHS = 100  # evidence is stored in hundredths of a point, and typed in points

# In pixels.
_WIDTH = 860
_HEIGHT = 760
_LOWER_THAN_WINDOW = 40
_SECTION_GAP = 8


class WorksheetDialog(Form):
    def __init__(self, controller: Controller, sample_view: SampleView, finding: Finding) -> None:
        about = describe(finding, sample_view.case.annotation_of(finding))
        super().__init__(controller, "ACMG/ClinGen 2020 Worksheet", "Save", about)
        self._sample_view = sample_view
        self._finding = finding
        self._assessment = finding.assessment
        self.ticks: dict[str, QCheckBox] = {}  # by code
        self._points: dict[str, QWidget] = {}

        lines = self._make_lines()
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(lines)
        self.column.insertWidget(1, scroll, stretch=1)

        self.total = plain_label(bold=True, size=1.15)
        self.notes = plain_label(faint=True, wrap=True)
        self.confirmed = QCheckBox("I have been through the worksheet: confirm the total, and take its class")
        self.confirmed.clicked.connect(self._set_confirmed)
        for widget in (self.total, self.notes, self.confirmed):
            self.fields.addRow(widget)
        for control in (lines, self.confirmed, self.ok):
            control.setEnabled(controller.state.editable)
        self.resize(_WIDTH, min(controller.window.height() - _LOWER_THAN_WINDOW, _HEIGHT))
        self._show_scores()

    def _worksheet(self) -> Worksheet:
        return worksheet(self._finding.call, self._sample_view.genome, self._assessment)

    def _make_lines(self) -> QWidget:
        """Three columns: a code to tick, its text, and its points."""
        widget = QWidget()
        grid = QGridLayout(widget)
        grid.setColumnStretch(1, 1)
        grid.setVerticalSpacing(3)
        for section, lines in groupby(self._worksheet().lines, key=lambda line: line.section):
            heading = plain_label(f"{section}. {SECTIONS[section]}", bold=True)
            heading.setContentsMargins(0, _SECTION_GAP if section > 1 else 0, 0, 2)
            grid.addWidget(heading, grid.rowCount(), 0, 1, 3)
            for line in lines:
                self._add_line(grid, line)
        return widget

    def _add_line(self, grid: QGridLayout, line: WorksheetLine) -> None:
        tick = QCheckBox(line.code)
        tick.clicked.connect(lambda ticked: self._tick(line, ticked))
        field = Field(0.0, f"Points for {line.code}", "", limits=(line.low / _HUNDREDTHS, line.high / _HUNDREDTHS))
        points = setting_editor(line.code, field, partial(self._score, line.code))
        row = grid.rowCount()
        grid.addWidget(tick, row, 0)
        grid.addWidget(plain_label(line.text, wrap=True), row, 1)
        grid.addWidget(points, row, 2)
        if line.reason:
            grid.addWidget(self._reason_label(line), row + 1, 1, 1, 2)
        self.ticks[line.code] = tick
        self._points[line.code] = points

    def _reason_label(self, line: WorksheetLine) -> QLabel:
        theme = self.controller.state.theme
        if line.question:
            text = f"To check: {line.reason}"
        elif line.proposed is not None:
            text = f"Proposed: {line.reason}"
        else:
            text = line.reason
        label = plain_label(text, wrap=True)
        label.setStyleSheet(f"color: {theme.review if line.question else theme.accent}")
        return label

    def _tick(self, line: WorksheetLine, ticked: bool) -> None:
        self._set_evidence(evidence_after_tick(line, self._assessment.evidence, ticked))

    def _score(self, code: str, points: Value) -> None:
        self._set_evidence(self._assessment.evidence | {code: round(float(points) * _HUNDREDTHS)})

    def _set_evidence(self, evidence: dict[str, int]) -> None:
        """New evidence must be confirmed anew."""
        self._assessment = replace(self._assessment, evidence=evidence, confirmed=False)
        self._show_scores()

    def _set_confirmed(self, confirmed: bool) -> None:
        self._assessment = replace(self._assessment, confirmed=confirmed, confirmed_total=None)
        self._show_scores()

    def _show_scores(self) -> None:
        sheet = self._worksheet()
        for line in sheet.lines:
            ticked = is_ticked(line, self._assessment.evidence)
            self.ticks[line.code].setChecked(ticked)
            points = self._points[line.code]
            points.setEnabled(ticked and line.low < line.high)
            show_value(points, (line.awarded if ticked else line.default) / _HUNDREDTHS)
        self.total.setText(score_text(sheet))
        self.notes.setText("\n".join(sheet.notes))
        self.notes.setVisible(bool(sheet.notes))
        self.confirmed.setChecked(not sheet.provisional)

    def submit(self) -> None:
        key = self._sample_view.sample.id
        finding = self._finding
        assessment = self._assessment
        self.submit_change(lambda bench: bench.review.save_worksheet(key, finding, assessment))
