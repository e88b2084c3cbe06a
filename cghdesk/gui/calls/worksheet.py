"""The ACMG/ClinGen worksheet of the chosen call, beside the plot. Every change is stored at once, and can be undone."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.fields import setting_editor, show_value
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.text import plain_label, tooltip
from cghdesk.interpretation.acmg import Worksheet, WorksheetLine, evidence_after_tick, is_ticked, score_text, worksheet
from cghdesk.interpretation.acmg_codes import SECTIONS
from cghdesk.model.review import Assessment, Finding, is_scored_by_acmg
from cghdesk.model.settings import Field, Value

_HUNDREDTHS = 100  # evidence is stored in hundredths of a point, and typed in points
_SECTION_GAP = 6  # pixels
_APPLIED = "Applied"
_TO_CHECK = "To check"


def has_worksheet(sample_view: SampleView, finding: Finding) -> bool:
    """It scores one constitutional loss or gain."""
    return is_scored_by_acmg(sample_view.sample.kind) and not finding.call.is_neutral and not finding.part_of


class WorksheetPane(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.selection_changed)
        self._state = controller.state
        self._finding: Finding | None = None
        self._assessment = Assessment()  # as shown, which may be ahead of what is stored
        self._laid_out_for: tuple[object, ...] = ()
        self.ticks: dict[str, QCheckBox] = {}  # by code, from the top down
        self._points: dict[str, QWidget] = {}

        self.total = plain_label(bold=True, wrap=True)
        self.notes = plain_label(faint=True, wrap=True)
        self.confirmed = QCheckBox("Confirm the total, and take its class")
        self.confirmed.setToolTip(tooltip("Tick it when you have been through the worksheet."))
        self.confirmed.clicked.connect(self._set_confirmed)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 4, 0, 0)
        column.setSpacing(3)
        for widget in (self.total, self.confirmed, self.notes):
            column.addWidget(widget)
        column.addWidget(self._scroll, stretch=1)

    def fill(self) -> None:
        """The lines are sorted when a call is chosen, and then stay put under the pointer."""
        state = self._state
        sample_view = state.sample_view
        chosen = state.selection[0] if len(state.selection) == 1 else None
        self._finding = chosen if sample_view and chosen and has_worksheet(sample_view, chosen) else None
        subject: tuple[object, ...] = ()
        if sample_view and self._finding:
            finding = self._finding
            subject = (
                sample_view.sample.id,
                finding.call,
                finding.assessment.inheritance,
                sample_view.genome,
                state.theme,
            )
            is_stored = state.bench is not None and state.bench.samples.get(state.current_id) is sample_view.sample
            if subject != self._laid_out_for or (is_stored and not self.controller.changes.jobs):
                self._assessment = finding.assessment
        sheet = self._worksheet()
        if subject != self._laid_out_for:
            self._laid_out_for = subject
            self._scroll.setWidget(self._make_lines(sheet))
        self._show_scores(sheet)

    def _worksheet(self) -> Worksheet | None:
        sample_view = self._state.sample_view
        if sample_view is None or self._finding is None:
            return None
        return worksheet(self._finding.call, sample_view.genome, self._assessment)

    def _make_lines(self, sheet: Worksheet | None) -> QWidget:
        """Three columns: a code to tick, its text, and its points."""
        self.ticks = {}
        self._points = {}
        by_heading: dict[str, list[WorksheetLine]] = defaultdict(list, {_APPLIED: [], _TO_CHECK: []})
        for line in sheet.lines if sheet else ():
            by_heading[self._heading_of(line)].append(line)
        widget = QWidget()
        grid = QGridLayout(widget)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setColumnStretch(1, 1)
        grid.setVerticalSpacing(3)
        for title, lines in by_heading.items():
            if lines:
                heading = plain_label(title, bold=True, wrap=True)
                heading.setContentsMargins(0, _SECTION_GAP, 0, 0)
                grid.addWidget(heading, grid.rowCount(), 0, 1, 3)
            for line in lines:
                self._add_line(grid, line)
        grid.setRowStretch(grid.rowCount(), 1)
        return widget

    def _heading_of(self, line: WorksheetLine) -> str:
        if is_ticked(line, self._assessment.evidence):
            return _APPLIED
        return _TO_CHECK if line.question else f"{line.section}. {SECTIONS[line.section]}"

    def _add_line(self, grid: QGridLayout, line: WorksheetLine) -> None:
        tick = QCheckBox(line.code)
        tick.clicked.connect(lambda ticked: self._tick(line, ticked))
        field = Field(0.0, f"Points for {line.code}", "", limits=(line.low / _HUNDREDTHS, line.high / _HUNDREDTHS))
        points = setting_editor(line.code, field, partial(self._score, line.code))
        points.setFixedWidth(points.minimumWidth())
        row = grid.rowCount()
        grid.addWidget(tick, row, 0)
        grid.addWidget(plain_label(line.text, wrap=True), row, 1)
        grid.addWidget(points, row, 2)
        if line.reason:
            grid.addWidget(self._reason_label(line), row + 1, 1, 1, 2)
        self.ticks[line.code] = tick
        self._points[line.code] = points

    def _reason_label(self, line: WorksheetLine) -> QLabel:
        theme = self._state.theme
        label = plain_label(f"To check: {line.reason}" if line.question else line.reason, wrap=True)
        label.setStyleSheet(f"color: {theme.review if line.question else theme.accent}")
        return label

    def _tick(self, line: WorksheetLine, ticked: bool) -> None:
        if self._finding:
            direction = self._finding.call.direction
            self._set_evidence(evidence_after_tick(line, self._assessment.evidence, ticked, direction))

    def _score(self, code: str, points: Value) -> None:
        self._set_evidence(self._assessment.evidence | {code: round(float(points) * _HUNDREDTHS)})

    def _set_evidence(self, evidence: dict[str, int]) -> None:
        """New evidence must be confirmed anew."""
        self._store(replace(self._assessment, evidence=evidence, confirmed=False))

    def _set_confirmed(self, confirmed: bool) -> None:
        self._store(replace(self._assessment, confirmed=confirmed, confirmed_total=None))

    def _store(self, assessment: Assessment) -> None:
        if finding := self._finding:
            self._assessment = assessment
            self._show_scores(self._worksheet())
            self.controller.edit(lambda review, key: review.save_worksheet(key, finding, assessment))

    def _show_scores(self, sheet: Worksheet | None) -> None:
        editable = self._state.editable
        for line in sheet.lines if sheet else ():
            ticked = is_ticked(line, self._assessment.evidence)
            self.ticks[line.code].setChecked(ticked)
            self.ticks[line.code].setEnabled(editable)
            points = self._points[line.code]
            points.setEnabled(editable and ticked and line.low < line.high)
            show_value(points, (line.awarded if ticked else line.default) / _HUNDREDTHS)
        self.total.setText(score_text(sheet) if sheet else "Choose one loss or gain of a sample that is not a tumour.")
        self.notes.setText("\n".join(sheet.notes) if sheet else "")
        self.notes.setVisible(bool(sheet and sheet.notes))
        self.confirmed.setVisible(bool(sheet and sheet.lines))
        self.confirmed.setEnabled(editable)
        self.confirmed.setChecked(sheet is not None and not sheet.provisional)
