"""A project's samples along the genome: how often each place is gained or lost, and a heat map of the calls."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QScrollBar

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.chromosomes import draw_chromosome_names, draw_stripes
from cghdesk.gui.painting.figure import ratio_picture
from cghdesk.gui.painting.frame import Frame, caption, write
from cghdesk.gui.painting.layer import small_font
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.sample_view import GenomeAxis
from cghdesk.gui.theme import pen, tint
from cghdesk.interpretation.cohort import Frequency, heat_map
from cghdesk.model.coverage import regions_without_data
from cghdesk.model.words import counted
from cghdesk.workflow.cases import Cohort

_NAMES = 160  # pixels
_ROW = (14, 24)
_FULL_COLOUR, _LEAST_COLOUR = 0.8, 0.2  # log2; even a low mosaic must be seen


class CohortPlot(Plot):
    def __init__(self, controller: Controller, name: str) -> None:
        self.cohort: Cohort | None = None
        self.axis = GenomeAxis({"chr1": 1})
        super().__init__(controller, name, gutter=_NAMES)
        self.plotItem.hideAxis("bottom")

    def show_cohort(self, cohort: Cohort | None, axis: GenomeAxis | None) -> None:
        self.cohort, self.axis = cohort, axis or self.axis
        self.set_view((0, self.axis.total))
        self.set_message("" if cohort and axis else "No sample has a result yet.")

    def go_to(self, point: QPointF) -> None:
        self.shared.set_range(self.axis.whole(self.axis.place(self.frame.data(point)[0]).chrom))


class FrequencyPlot(CohortPlot):
    def __init__(self, controller: Controller) -> None:
        self.found: dict[str, Frequency] = {}
        super().__init__(controller, "Gain and loss frequency")
        self.left.setTicks([[(1, "all gained"), (0.5, "50%"), (0, "0"), (-0.5, "50%"), (-1, "all lost")]])
        self.set_view(y=(-1.55, 1.2))
        self.setFixedHeight(112)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        draw_stripes(painter, frame, self.axis)
        draw_chromosome_names(painter, frame, self.axis, QRectF(0, frame.height - 15, frame.width, 15))
        peaks = np.zeros((2, int(frame.width) + 2))
        for chrom, steps in self.found.items():
            if chrom in self.axis.offsets:
                columns = np.clip(frame.x(steps.edges + self.axis.offsets[chrom]), 0, frame.width).astype(int)
                for peak, shares in zip(peaks, (steps.gain, steps.loss), strict=True):
                    np.maximum.at(peak, columns[:-1], shares)  # so that a change narrower than a pixel shows
                    whole = slice(columns[0], columns[-1])
                    peak[whole] = np.maximum(peak[whole], np.repeat(shares, np.diff(columns)))
        for peak, sign in zip(peaks, (1, -1), strict=True):
            colour = tint(frame.theme.direction(sign > 0))
            for column in np.flatnonzero(peak).tolist():
                height = sign * max(frame.y(0) - frame.y(peak[column]), 1.5)
                painter.fillRect(QRectF(column, frame.y(0), 1, -height).normalized(), colour)
        painter.setPen(pen(frame.theme.faint))
        frame.level(painter, frame.rect, 0)
        if self.cohort:
            counts = sum(calls is not None for calls in self.cohort.calls)
            caption(painter, frame, f"Frequency in {counted(counts, 'sample')} that did not fail")

    def hovered(self, point: QPointF) -> str:
        place = self.axis.place(self.frame.data(point)[0])
        steps, gain, loss = self.found.get(place.chrom), 0.0, 0.0
        if steps and steps.edges[0] <= place.start < steps.edges[-1]:
            step = np.searchsorted(steps.edges, place.start, "right") - 1
            gain, loss = steps.gain[step], steps.loss[step]
        return f"{place.chrom}:{place.end:,}\nGained in {gain:.0%}, lost in {loss:.0%}"

    def clicked(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.go_to(point)


class HeatMap(CohortPlot):
    """Draws only the rows in sight, so the number of samples does not matter."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Heat map")
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.valueChanged.connect(self._lay_out)
        self.box.sigResized.connect(self._lay_out)
        self.box.invertY()
        self.left.setStyle(tickLength=0, hideOverlappingLabels=False)
        self._rows, self._height = range(0), float(_ROW[0])
        self.shared.choice_changed.connect(self.marks.redraw)

    def show_cohort(self, cohort: Cohort | None, axis: GenomeAxis | None) -> None:
        super().show_cohort(cohort, axis)
        self._lay_out()

    def _lay_out(self) -> None:
        samples, room = self.cohort.samples if self.cohort else [], max(self.box.height(), 1)
        self._height = float(np.clip(room // max(len(samples), 1), *_ROW))
        fitting = int(room // self._height)
        self.scroll_bar.setRange(0, max(len(samples) - fitting, 0))
        self.scroll_bar.setPageStep(fitting)
        first = self.scroll_bar.value()
        self._rows = range(first, min(first + fitting, len(samples)))
        metrics = QFontMetrics(small_font())
        names = (
            metrics.elidedText(" ".join(samples[row].name.split()), Qt.TextElideMode.ElideMiddle, _NAMES - 8)
            for row in self._rows
        )
        self.left.setTicks([[(row + 0.5, name) for row, name in zip(self._rows, names, strict=True)]])
        self.set_view(y=(first, first + room / self._height))
        self.redraw()

    def _rect(self, row: int) -> QRectF:
        return QRectF(0, (row - self._rows.start) * self._height, self.frame.width, self._height)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.cohort is None or not self._rows:
            return
        rows = slice(self._rows.start, self._rows.stop)
        gaps = [regions_without_data(sample.summary) if sample.summary else () for sample in self.cohort.samples[rows]]
        ratios = heat_map(self.cohort.calls[rows], self.axis.lengths, max(int(frame.width / 2), 1), gaps)
        ratios = np.sign(ratios) * np.maximum(np.abs(ratios), _LEAST_COLOUR)
        painter.drawImage(
            QRectF(0, 0, frame.width, len(self._rows) * self._height), ratio_picture(ratios, _FULL_COLOUR, frame.theme)
        )
        painter.setClipRect(
            QRectF(0, 0, frame.width, len(self._rows) * self._height + 1), Qt.ClipOperation.IntersectClip
        )
        draw_stripes(painter, frame, self.axis, filled=False)
        for row in self._rows:
            painter.setPen(pen(frame.theme.line))
            painter.drawLine(self._rect(row).bottomLeft(), self._rect(row).bottomRight())
            if self.cohort.calls[row] is None:
                write(painter, self._rect(row), self.cohort.samples[row].outcome, frame.theme.text)

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        if self.cohort and (row := self.cohort.places.get(self.shared.current, -1)) in self._rows:
            painter.setPen(pen(frame.theme.accent, 1.5))
            painter.drawRect(self._rect(row).adjusted(1, 0.5, -1, -0.5))

    def _row_at(self, point: QPointF) -> int | None:
        row = self._rows.start + int(point.y() // self._height)
        return row if row in self._rows else None

    def hovered(self, point: QPointF) -> str:
        if self.cohort is None or (row := self._row_at(point)) is None:
            return ""
        x, reach = self.frame.data(point)[0], 3 * self.axis.total / self.frame.width
        calls = [call for call in self.cohort.calls[row] or () if call.chrom in self.axis.offsets]
        near = [call for call in calls if self.axis.span(call)[0] - reach <= x <= self.axis.span(call)[1] + reach]
        return "\n".join([self.cohort.samples[row].name, *(f"{c.type.label} {c.locus}" for c in near[:8])])

    def clicked(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if self.cohort and (row := self._row_at(point)) is not None:
            self.go_to(point)
            self.controller.choose(self.cohort.samples[row].id)

    def scrolled(self, point: QPointF, notches: float) -> None:
        self.scroll_bar.setValue(self.scroll_bar.value() - round(3 * notches))
