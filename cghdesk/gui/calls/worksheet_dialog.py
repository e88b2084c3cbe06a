"""The ACMG/ClinGen worksheet for one call."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QScrollArea, QWidget

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.fields import setting_editor, show_value
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.text import plain_label
from cghdesk.interpretation.acmg import Line, Worksheet, score_text, worksheet
from cghdesk.interpretation.acmg_codes import SECTIONS
from cghdesk.model.outcome import describe
from cghdesk.model.review import Finding
from cghdesk.model.settings import Field, Value


def applies(line: Line, evidence: dict[str, int]) -> bool:
    if line.by_analyst:
        return bool(evidence[line.code]) or not line.default
    return line.proposed is not None and line.awarded == line.proposed


class AcmgDialog(Form):
    def __init__(self, controller: Controller, shown: SampleView, finding: Finding) -> None:
        annotation = shown.case.annotations[shown.sample.findings.index(finding)]
        super().__init__(controller, "ACMG/ClinGen 2020 Worksheet", "Save", describe(finding, annotation))
        self._shown, self._finding, self._assessment = shown, finding, finding.assessment
        self.rows: dict[str, tuple[QCheckBox, QWidget]] = {}
        sheet, section = QWidget(), 0
        grid = QGridLayout(sheet)
        grid.setColumnStretch(1, 1)
        grid.setVerticalSpacing(3)
        for line in self._sheet().lines:
            if line.section != section:
                section = line.section
                heading = plain_label(f"{section}. {SECTIONS[section]}", bold=True)
                heading.setContentsMargins(0, 8 * (section > 1), 0, 2)
                grid.addWidget(heading, grid.rowCount(), 0, 1, 3)
            self._add_line(grid, line)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(sheet)
        self.column.insertWidget(1, scroll, 1)
        self.total, self.notes = plain_label(bold=True, size=1.15), plain_label(faint=True, wrap=True)
        self.confirmed = QCheckBox("I have been through the worksheet: confirm the total, and take its class")
        self.confirmed.setChecked(self._assessment.confirmed)
        self.confirmed.clicked.connect(self._confirm)
        for widget in (self.total, self.notes, self.confirmed):
            self.fields.addRow(widget)
        for control in (sheet, self.confirmed, self.ok):
            control.setEnabled(controller.state.editable)
        self.resize(860, min(controller.window.height() - 40, 760))
        self._show()

    def _add_line(self, grid: QGridLayout, line: Line) -> None:
        check, row = QCheckBox(line.code), grid.rowCount()
        field = Field(0.0, f"Points for {line.code}", "", limits=(line.low / 100, line.high / 100))
        points = setting_editor(line.code, field, partial(self._score, line.code))
        check.clicked.connect(lambda on: self._tick(line, on))
        grid.addWidget(check, row, 0)
        grid.addWidget(plain_label(line.text, wrap=True), row, 1)
        grid.addWidget(points, row, 2)
        if line.reason:
            reason = plain_label(
                ("To check: " if line.question else "Proposed: " if line.proposed is not None else "") + line.reason,
                wrap=True,
            )
            reason.setStyleSheet(
                f"color: {self.controller.state.theme.review if line.question else self.controller.state.theme.accent}"
            )
            grid.addWidget(reason, row + 1, 1, 1, 2)
        self.rows[line.code] = (check, points)

    def _sheet(self) -> Worksheet:
        return worksheet(self._finding.call, self._shown.genome, self._assessment)

    def _set(self, evidence: dict[str, int]) -> None:
        self._assessment = replace(self._assessment, evidence=evidence, confirmed=False)
        self._show()

    def _tick(self, line: Line, on: bool) -> None:
        evidence = {code: points for code, points in self._assessment.evidence.items() if code != line.code}
        if on or (line.proposed is not None and line.default):  # a proposal is declined by scoring it zero
            evidence[line.code] = line.default * on
        self._set(evidence)

    def _score(self, code: str, points: Value) -> None:
        self._set(self._assessment.evidence | {code: round(float(points) * 100)})

    def _confirm(self, on: bool) -> None:
        self._assessment = replace(self._assessment, confirmed=on)
        self._show()

    def _show(self) -> None:
        sheet = self._sheet()
        for line in sheet.lines:
            check, points = self.rows[line.code]
            check.setChecked(applies(line, self._assessment.evidence))
            points.setEnabled(check.isChecked() and line.low < line.high)
            show_value(points, (line.awarded if check.isChecked() else line.default) / 100)
        self.total.setText(score_text(sheet))
        self.notes.setText("\n".join(sheet.notes))
        self.notes.setVisible(bool(sheet.notes))
        with QSignalBlocker(self.confirmed):
            self.confirmed.setChecked(self._assessment.confirmed)

    def submit(self) -> None:
        assessment, finding, key = self._assessment, self._finding, self._shown.sample.id
        if assessment.confirmed and (found := self._sheet().classification):
            assessment = replace(assessment, classification=found)
        kind, copies = (finding.edit.type, finding.edit.copy_number) if finding.edit else (None, None)
        self.submit_change(
            lambda project: self.controller.tools(project)[1].apply(
                key, workflow.review.assess(finding, assessment, kind, copies)
            )
        )
