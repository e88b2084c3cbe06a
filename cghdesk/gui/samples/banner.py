"""The lines above the plots: which sample this is, what was found, and what must not be overlooked."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.samples.sample_list import badge
from cghdesk.gui.theme import blend
from cghdesk.gui.widgets.text import plain_label, tooltip
from cghdesk.interpretation.alerts import Alert, alerts_of
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus

_MOST_ALERTS = 2  # the QC tab lists them all


class Line(QLabel):
    """One line that shortens to fit, with the whole text as its tip."""

    def __init__(self, bold: bool = False, size: float = 1) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setFont(plain_label(bold=bold, size=size).font())
        self.setMinimumWidth(40)

    def say(self, text: str, colour: str) -> None:
        self.setText(" ".join(text.split()))
        self.setToolTip(tooltip(text))
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
        self.setPalette(palette)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Banner(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.name, self.outcome, self.iscn, self.status = Line(True, 1.15), Line(True), Line(), Line()
        self.iscn.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.iscn.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.iscn.addActions([controller.actions["copy iscn"], controller.actions["copy typeset"]])
        self._column, heading = QVBoxLayout(self), QHBoxLayout()
        self._column.setContentsMargins(6, 3, 6, 3)
        self._column.setSpacing(2)
        heading.setSpacing(12)
        heading.addWidget(self.name)
        heading.addWidget(self.outcome)
        heading.addStretch()
        heading.addWidget(self.status)
        self._column.addLayout(heading)
        self._column.addWidget(self.iscn)
        self.alerts: list[QFrame] = []
        controller.state.sample_view_changed.connect(self._show)
        controller.state.look_changed.connect(self._show)

    def _show(self) -> None:
        state, theme = self._controller.state, self._controller.state.theme
        for alert in self.alerts:
            alert.hide()
            alert.deleteLater()
        self.alerts = []
        if state.sample_view is None:
            for line in (self.name, self.outcome, self.iscn, self.status):
                line.say("", theme.text)
            return
        sample, case = state.sample_view.sample, state.sample_view.case
        self.name.say(case.sample.name, theme.text)
        self.outcome.say(case.sample.outcome, badge(sample, theme)[1])
        self.iscn.say(
            case.iscn or ("No ISCN string" if case.sample.summary else ""), theme.text if case.iscn else theme.faint
        )
        facts = [sample.genome or "no build"] * bool(sample.design) + ["simulated"] * any(
            f.kind is FlagKind.SIMULATED for f in case.sample.flags
        )
        if case.sample.signed:
            facts.insert(0, f"Signed off by {case.sample.signed.analyst}, {case.sample.signed.time[:10]}")
        self.status.say(" · ".join(facts), theme.accent if case.sample.signed else theme.faint)
        for each in sorted(alerts_of(sample), key=lambda alert: -alert.qc.severity)[:_MOST_ALERTS]:
            self.alerts.append(self._alert(each))
            self._column.addWidget(self.alerts[-1])

    def _alert(self, flag: Alert) -> QFrame:
        state, frame = (self._controller.state, QFrame())
        frame.setAutoFillBackground(True)
        colour, palette = state.theme.fail if flag.qc is QcStatus.FAIL else state.theme.highlight, frame.palette()
        palette.setColor(QPalette.ColorRole.Window, blend(colour, state.theme.paper, 0.2))
        frame.setPalette(palette)
        row = QHBoxLayout(frame)
        row.setContentsMargins(6, 2, 3, 2)
        row.addWidget(plain_label(flag.title, bold=True))
        row.addWidget(plain_label(flag.detail[:600], wrap=True), 1)
        if flag.kind is FlagKind.AMBIGUOUS_BASELINE and state.plot_data and state.editable:
            found = state.plot_data.result.summary.populations
            taken = int(np.argmin([abs(population.level) for population in found]))
            other = max((k for k in range(len(found)) if k != taken), key=lambda k: found[k].share, default=taken)
            button = QPushButton("Use the Other Level")
            button.clicked.connect(lambda: self._controller.take_baseline(other))
            row.addWidget(button)
        return frame
