"""A QC metric of one design over time: every case as a point, and each month as a row."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox

from cghdesk.gui.controller import Controller
from cghdesk.gui.laboratory.browser import Browser
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.theme import line_pen, tint
from cghdesk.gui.widgets.table import Cell
from cghdesk.gui.widgets.text import plain_label
from cghdesk.interpretation.quality import number_text
from cghdesk.model.laboratory import LabCase
from cghdesk.model.qc import QcStatus
from cghdesk.model.words import counted
from cghdesk.workflow.laboratory.finding import MOST_IN_TREND, designs_with_qc, qc_trend

_TITLES = ("Month", "Cases", "Median", "Lowest", "Highest", "QC review", "QC fail", "")
_DATE_TICKS = 6
_MARGIN_SHARE = 0.07
# In pixels.
_GUTTER = 64  # a steady metric needs four decimals
_RADIUS = 3.5
_POINTER_REACH = 6


def _day(case: LabCase) -> int:
    return date.fromisoformat(case.date).toordinal()


def _by_month(cases: Sequence[LabCase]) -> dict[str, list[LabCase]]:
    months = defaultdict(list)
    for case in cases:
        months[case.date[:7]].append(case)
    return months


class TrendPlot(Plot):
    """A case that passed QC is a dot, one for review a ring, and one that failed a cross."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "QC trend", gutter=_GUTTER)
        self.points: list[tuple[int, float, LabCase]] = []
        self._medians: list[tuple[float, float]] = []
        self.set_message(" ")

    def show_cases(self, cases: Sequence[LabCase], metric: str) -> None:
        self.points = [(_day(case), case.metrics[metric], case) for case in cases]
        self._medians = [
            (float(np.mean([_day(case) for case in month])), float(np.median([case.metrics[metric] for case in month])))
            for month in _by_month(cases).values()
        ]
        self.set_message("" if cases else "Signed cases, and projects that you add, appear here.")
        if not cases:
            return
        days, values, _ = zip(*self.points, strict=True)
        day_margin = max(_MARGIN_SHARE * np.ptp(days), 1)
        margin = _MARGIN_SHARE * (np.ptp(values) or 1)
        self.set_view((min(days) - day_margin, max(days) + day_margin), (min(values) - margin, max(values) + margin))
        ticks = np.unique(np.linspace(min(days), max(days), _DATE_TICKS).round().astype(int)).tolist()
        self.bottom_axis.setTicks([[(day, date.fromordinal(day).isoformat()) for day in ticks]])
        self.left_axis.setLabel(escape(metric))

    def draw(self, painter: QPainter, frame: Frame) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for day, value, case in self.points:
            centre = QPointF(frame.x(day), frame.y(value))
            qc = QcStatus(case.qc)
            painter.setPen(line_pen(frame.theme.probe if qc is QcStatus.PASS else frame.theme.qc(qc), 1.3))
            painter.setBrush(tint(frame.theme.probe, opacity=qc is QcStatus.PASS))
            if qc is QcStatus.FAIL:
                for arm in (QPointF(_RADIUS, _RADIUS), QPointF(_RADIUS, -_RADIUS)):
                    painter.drawLine(centre - arm, centre + arm)
            else:
                radius = _RADIUS / 2 if qc is QcStatus.PASS else _RADIUS
                painter.drawEllipse(centre, radius, radius)
        painter.setPen(line_pen(frame.theme.accent, 2))
        painter.drawPolyline([QPointF(frame.x(day), frame.y(value)) for day, value in self._medians])

    def tip_at(self, point: QPointF) -> str:
        frame = self.frame
        for day, value, case in self.points:
            if (QPointF(frame.x(day), frame.y(value)) - point).manhattanLength() <= _POINTER_REACH:
                return f"{case.label}\n{case.date}: {number_text(value)}, QC {case.qc}"
        return ""


class TrendsDialog(Browser):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "QC Trends")
        self._cases: list[LabCase] = []
        self._designs: list[tuple[str, str]] = []
        self.design = self._add_choice("Design")
        self.metrics = self._add_choice("Metric")
        self.design.activated.connect(self._load)
        self.metrics.activated.connect(self._show_metric)
        self.plot = TrendPlot(controller)
        self.column.insertWidget(1, self.plot, stretch=2)
        self.ask(designs_with_qc, self._offer_designs)

    def _add_choice(self, title: str) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(title)
        self.bar.addWidget(plain_label(title))
        self.bar.addWidget(box, stretch=1)
        return box

    def _offer_designs(self, designs: dict[tuple[str, str], int]) -> None:
        self._designs = sorted(designs, key=lambda design: -designs[design])
        for name, kind in self._designs:
            self.design.addItem(f"{name}, {kind.replace('_', ' ')} ({counted(designs[name, kind], 'case')})")
        self._load()

    def _load(self) -> None:
        if self._designs:
            self.ask(partial(qc_trend, *self._designs[self.design.currentIndex()]), self._offer_metrics)
        else:
            self._offer_metrics([])

    def _offer_metrics(self, cases: list[LabCase]) -> None:
        self._cases = cases
        chosen = self.metrics.currentText()
        self.metrics.clear()
        self.metrics.addItems(list(dict.fromkeys(metric for case in cases for metric in case.metrics)))
        self.metrics.setCurrentIndex(max(self.metrics.findText(chosen), 0))
        self._show_metric()

    def _show_metric(self) -> None:
        metric = self.metrics.currentText()
        cases = [case for case in self._cases if metric in case.metrics]
        self.plot.show_cases(cases, metric)
        summary = "The line joins the monthly medians. A ring marks QC review, and a cross QC fail." if cases else ""
        if len(self._cases) == MOST_IN_TREND:
            summary += f" Only the latest {MOST_IN_TREND:,} cases are shown."
        self.fill(_TITLES, [_row(*month, metric) for month in reversed(_by_month(cases).items())], summary)


def _row(month: str, cases: Sequence[LabCase], metric: str) -> list[Cell]:
    values = [case.metrics[metric] for case in cases]
    figures = (float(np.median(values)), min(values), max(values))
    counts = (sum(case.qc == qc for case in cases) for qc in (QcStatus.REVIEW, QcStatus.FAIL))
    return [
        Cell(month),
        Cell(f"{len(cases):,}", len(cases)),
        *(Cell(number_text(figure), figure) for figure in figures),
        *(Cell(f"{count:,}", count) for count in counts),
        Cell(" "),
    ]
