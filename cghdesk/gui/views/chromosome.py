"""The chromosome view: the ideogram with the visible range, the probes, stacked samples, and the tracks."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.ideogram import draw_ideogram
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.theme import pen, tint
from cghdesk.gui.views.panning import WHEEL
from cghdesk.gui.views.tracks import TracksView
from cghdesk.gui.views.zoom import RangePlot, ZoomPlot
from cghdesk.model.regions import Region


class Ideogram(Plot):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Ideogram")
        self.plotItem.hideAxis("bottom")
        self.setFixedHeight(30)
        self._whole = Region("", 0, 1)
        self._grip: float | None = None
        self.shared.shown_changed.connect(self.redraw)
        self.shared.range_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        plotted = self.shared.plotted
        whole = plotted.axis.whole(self.shared.range.chrom) if plotted else Region("", 0, 1)
        if whole != self._whole or plotted is None:
            self._whole = whole
            self.left.setTicks([[(0.55, whole.chrom)]])
            self.set_view((0, whole.end), (0, 1))
            self.set_message("" if plotted else " ")
        self.marks.redraw()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if shown := self.shared.shown:
            draw_ideogram(painter, QRectF(1, 3, frame.width - 2, 15), self._whole, shown.tracks.get("cytobands"))
            for finding, _ in shown.case.reported:
                call = finding.call
                if call.chrom == self._whole.chrom and (band := frame.band(call.start, call.end, 3)):
                    painter.fillRect(
                        QRectF(band.left(), 20, band.width(), 4), tint(frame.theme.direction(call.direction))
                    )

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        if band := frame.band(self.shared.range.start, self.shared.range.end, 4):
            painter.setPen(pen(frame.theme.highlight, 2))
            painter.drawRect(band.adjusted(1, 1, -1, -1))

    def _band_at(self, point: QPointF) -> tuple[str, Region] | None:
        bands, x = (
            self.shared.shown.tracks.get("cytobands") if self.shared.shown else None,
            int(self.frame.data(point)[0]),
        )
        if bands and len(rows := bands.overlapping(Region(self._whole.chrom, x, x + 1))):
            return bands["band"][rows[0]], bands.region(rows[0])
        return None

    def hovered(self, point: QPointF) -> str:
        band = self._band_at(point)
        return f"{self._whole.chrom[3:]}{band[0]}\nClick or drag to zoom" if band else "Drag to zoom"

    def clicked(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if band := self._band_at(point):
            self.shared.set_range(band[1])

    def double_clicked(self, point: QPointF) -> None:
        self.shared.set_range(self._whole)

    def drag_started(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """Inside the marked range a drag moves it, and elsewhere it marks a new one."""
        x, region = self.frame.data(point)[0], self.shared.range
        self._grip = x - region.start if region != self._whole and region.start <= x <= region.end else None

    def dragged(self, start: QPointF, point: QPointF, finished: bool) -> None:
        first, x = (min(max(self.frame.data(each)[0], 0), self._whole.end) for each in (start, point))
        if self._grip is None:
            self.shared.set_range(Region(self._whole.chrom, round(min(first, x)), round(max(first, x))))
        else:
            self.shared.pan(x - self._grip - self.shared.range.start)

    def scrolled(self, point: QPointF, notches: float) -> None:
        self.shared.zoom(WHEEL**notches)


class ChromosomeView(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(accessibleName="Chromosome view")
        self._controller = controller
        self.ideogram, self.zoom, self.tracks = Ideogram(controller), ZoomPlot(controller), TracksView(controller)
        self.stacked: list[RangePlot] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        for widget in (self.ideogram, self.zoom, self.tracks):
            self._column.addWidget(widget, widget is self.zoom)
        controller.state.stack_changed.connect(self._restack)
        controller.state.shown_changed.connect(self._restack)

    def _restack(self) -> None:
        own = self._controller.state.shown
        others = [
            shown
            for shown in self._controller.state.stack
            if own and own.plotted and shown.sample.id != own.sample.id and shown.sample.genome == own.sample.genome
        ]
        while len(self.stacked) < len(others):
            self.stacked.append(RangePlot(self._controller, "Stacked sample"))
            self._column.insertWidget(1 + len(self.stacked), self.stacked[-1], 1)
        for number, plot in enumerate(self.stacked):
            plot.show_sample(others[number] if number < len(others) else None)
            plot.setVisible(number < len(others))
        for number, plot in enumerate([self.zoom, *self.stacked]):
            plot.plotItem.showAxis("bottom", number == len(others))
            plot.left.showLabel(not others)
            plot.setMinimumHeight(40)
