"""The lines above the plots: which sample this is, what was found, and what must not be overlooked."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.samples.badge import badge_of
from cghdesk.gui.state import Tool
from cghdesk.gui.theme import blend
from cghdesk.gui.widgets.buttons import action_button
from cghdesk.gui.widgets.elided_label import ElidedLabel
from cghdesk.gui.widgets.text import plain_label, tooltip
from cghdesk.interpretation.alerts import Alert, alerts_of
from cghdesk.model.cases import Case
from cghdesk.model.embryos import embryo_class
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import ReviewState, Sample
from cghdesk.workflow.analysis.baselines import OtherLevel, baseline_at_region, other_levels
from cghdesk.workflow.reporting.signatures import signatures_of
from cghdesk.workflow.review.sorting import OUTDATED_TRIAGE

_MOST_ALERTS = 2  # in full. The others share a line.
_LONGEST_ALERT = 600  # characters
_ALERT_COLOUR_SHARE = 0.2
_MIN_OUTCOME_WIDTH = 180  # pixels
_OUTDATED_TRIAGE = Alert("Triage is out of date", OUTDATED_TRIAGE, QcStatus.REVIEW)


class Banner(QWidget):
    def __init__(
        self, controller: Controller, iscn_actions: Sequence[QAction], triage_again: QAction, show_fit: QAction
    ) -> None:
        super().__init__()
        self._triage_again = triage_again
        self._show_fit = show_fit
        self._controller = controller
        self._state = controller.state
        self.name = ElidedLabel(bold=True, size=1.15)
        self.verdict = ElidedLabel(bold=True)
        self.outcome = ElidedLabel(bold=True)
        self.counts = ElidedLabel()
        self.status = ElidedLabel()
        self.iscn = ElidedLabel()
        for label in (self.outcome, self.iscn):  # a long one gives way to the sample's name
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.iscn.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.iscn.addActions(iscn_actions)
        self.outcome.setMinimumWidth(_MIN_OUTCOME_WIDTH)
        self.alerts: list[QFrame] = []

        heading = QHBoxLayout()
        heading.setSpacing(12)
        heading.addWidget(self.name)
        heading.addWidget(self.verdict)
        heading.addWidget(self.outcome, stretch=1)
        heading.addWidget(self.status)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(6, 3, 6, 3)
        self._column.setSpacing(2)
        self._column.addLayout(heading)
        second_line = QHBoxLayout()
        second_line.setSpacing(12)
        second_line.addWidget(self.iscn, stretch=1)
        second_line.addWidget(self.counts)
        self._column.addLayout(second_line)
        self._state.sample_view_changed.connect(self._show_sample)
        self._state.look_changed.connect(self._show_sample)
        self._state.counts_changed.connect(self._show_sample)

    def _show_sample(self) -> None:
        for frame in self.alerts:
            frame.hide()
            frame.deleteLater()
        self.alerts = []
        if sample_view := self._state.sample_view:
            self._show_lines(sample_view.case)
            self._show_alerts(sample_view)
        else:
            for label in (self.name, self.verdict, self.outcome, self.counts, self.iscn, self.status):
                label.show_text("", self._state.theme.text)

    def _show_lines(self, case: Case) -> None:
        sample = case.sample
        theme = self._state.theme
        self.name.show_text(sample.name, theme.text)
        colour = badge_of(sample, theme).colour
        verdict = embryo_class(sample) if sample.is_embryo else sample.verdict
        self.verdict.show_text(verdict.label.upper(), colour)
        self.verdict.setMinimumWidth(self.verdict.fontMetrics().horizontalAdvance(self.verdict.text()))
        self.outcome.show_text(sample.headline, colour)
        needs_look = sample.has_other_doubts or any(finding.is_open for finding in sample.findings)
        is_unsaid = sample.headline != sample.outcome
        solution = sample.summary.solution if sample.summary else None
        counts = filter(None, [sample.outcome if is_unsaid else "", solution.label if solution else ""])
        self.counts.show_text(" · ".join(counts), theme.review if needs_look else theme.faint)
        self.status.show_text(_status_text(sample), theme.accent if sample.signed else theme.faint)
        if sample.signed:
            self.status.setToolTip(tooltip(signatures_of(sample, ()).text))
        if case.iscn:
            self.iscn.show_text(case.iscn, theme.text)
        else:
            self.iscn.show_text("No ISCN string" if sample.summary else "", theme.faint)

    def _show_alerts(self, sample_view: SampleView) -> None:
        alerts = [*([_OUTDATED_TRIAGE] if sample_view.hides_too_much else []), *alerts_of(sample_view.sample)]
        if sample_view.sample.signed and self._state.bench:
            contradictions = self._state.bench.earlier_cases.contradictions(sample_view.sample)
            alerts += [Alert("An earlier case", f"{text}.", QcStatus.FAIL) for text in contradictions]
        worst_first = sorted(alerts, key=lambda alert: -alert.qc.severity)
        shown = worst_first[:_MOST_ALERTS]
        if others := worst_first[_MOST_ALERTS:]:
            titles = "; ".join(alert.title for alert in others)
            shown.append(others[0] if len(others) == 1 else Alert("Also", f"{titles}. See QC.", others[0].qc))
        for alert in shown:
            frame = self._alert_frame(alert)
            self.alerts.append(frame)
            self._column.addWidget(frame)

    def _alert_frame(self, alert: Alert) -> QFrame:
        theme = self._state.theme
        colour = theme.fail if alert.qc is QcStatus.FAIL else theme.highlight
        frame = QFrame()
        frame.setAutoFillBackground(True)
        palette = frame.palette()
        palette.setColor(QPalette.ColorRole.Window, blend(colour, theme.paper, _ALERT_COLOUR_SHARE))
        frame.setPalette(palette)
        row = QHBoxLayout(frame)
        row.setContentsMargins(6, 2, 3, 2)
        row.addWidget(plain_label(alert.title, bold=True))
        row.addWidget(plain_label(alert.detail[:_LONGEST_ALERT], wrap=True), stretch=1)
        if alert.kind in (FlagKind.AMBIGUOUS_BASELINE, FlagKind.IMPOSSIBLE_BASELINE) and self._state.editable:
            row.addWidget(self._levels_button())
        if alert.kind is FlagKind.PLOIDY_OPEN:
            row.addWidget(action_button(self._show_fit, flat=False))
        if alert is _OUTDATED_TRIAGE:
            row.addWidget(action_button(self._triage_again, flat=False))
        return frame

    def _levels_button(self) -> QPushButton:
        button = QPushButton("Use Another Level")
        menu = QMenu(button)
        sample = self._state.sample_view.sample if self._state.sample_view else None
        for level in other_levels(sample.summary, sample.kind) if sample and sample.summary else ():
            menu.addAction(level.label, partial(self._use_level, level))
        button.setMenu(menu)
        button.setEnabled(not menu.isEmpty())
        return button

    def _use_level(self, level: OtherLevel) -> None:
        self._state.set_tool(Tool.NONE)
        self._controller.change_settings(baseline_at_region(level.locus))


def _status_text(sample: Sample) -> str:
    parts = []
    if sample.signed:
        state = sample.review_state
        parts.append("Signed off" if state is ReviewState.SIGNED else state.capitalize())
    if sample.has_probes:
        parts.append(sample.genome or "no build")
    if sample.is_simulated:
        parts.append("simulated")
    return " · ".join(parts)
