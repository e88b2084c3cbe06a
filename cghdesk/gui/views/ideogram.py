"""The ideogram above the chromosome view, with the calls and the zoomed range marked."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from cghdesk.genome.tables import Track
from cghdesk.gui.painting.call_marks import BAR_HEIGHT, DOUBLE_BAR_HEIGHT, MIN_CALL_WIDTH, fill_bar, is_clutter
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.ideogram import draw_ideogram
from cghdesk.gui.painting.plot import Plot, PlotHost
from cghdesk.gui.theme import SETTLED_OPACITY, line_pen, tint
from cghdesk.gui.views.panning import ZOOM_PER_NOTCH
from cghdesk.model.regions import Region

_NO_CHROMOSOME = Region("", 0, 1)
_NAME_LEVEL = 0.55  # as a share of the height, level with the bands

# In pixels.
_HEIGHT = 30
_BANDS_TOP = 3
_BANDS_HEIGHT = 15
_CALLS_TOP = 20
_MIN_MARKER_WIDTH = 4


class Ideogram(Plot):
    def __init__(self, host: PlotHost) -> None:
        super().__init__(host, "Ideogram")
        self.plotItem.hideAxis("bottom")
        self.setFixedHeight(_HEIGHT)
        self._chromosome = _NO_CHROMOSOME
        self._grab_offset: float | None = None  # from the range's start, while the range is dragged
        self.state.sample_view_changed.connect(self.redraw)
        self.state.range_changed.connect(self._follow_range)
        self._follow_range()

    @property
    def _cytobands(self) -> Track | None:
        return self.state.sample_view.tracks.get("cytobands") if self.state.sample_view else None

    def _follow_range(self) -> None:
        data = self.state.plot_data
        chromosome = data.axis.whole(self.state.range.chrom) if data else _NO_CHROMOSOME
        if chromosome != self._chromosome or data is None:
            self._chromosome = chromosome
            self.left_axis.setTicks([[(_NAME_LEVEL, chromosome.chrom)]])
            self.set_view((0, chromosome.end), (0, 1))
            self.set_message("" if data else " ")  # blank, for the plot below says why
        self.marks_layer.redraw()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.state.sample_view is None:
            return
        draw_ideogram(painter, QRectF(1, _BANDS_TOP, frame.width - 2, _BANDS_HEIGHT), self._chromosome, self._cytobands)
        for finding, _ in self.state.sample_view.case.called:
            call = finding.call
            band = frame.band(call.start, call.end, MIN_CALL_WIDTH) if call.chrom == self._chromosome.chrom else None
            if band and not is_clutter(finding, band):
                bar = QRectF(
                    band.left(), _CALLS_TOP, band.width(), DOUBLE_BAR_HEIGHT if call.is_neutral else BAR_HEIGHT
                )
                opacity = SETTLED_OPACITY if finding.group.is_settled else 1
                fill_bar(painter, bar, call.direction, tint(frame.theme.direction(call.direction), opacity))

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        if band := frame.band(self.state.range.start, self.state.range.end, _MIN_MARKER_WIDTH):
            painter.setPen(line_pen(frame.theme.highlight, 2))
            painter.drawRect(band.adjusted(1, 1, -1, -1))

    def _cytoband_at(self, point: QPointF) -> tuple[str, Region] | None:
        """Its name and its region."""
        bands = self._cytobands
        if not bands:
            return None
        position = int(self.x_at(point))
        rows = bands.overlapping(Region(self._chromosome.chrom, position, position + 1))
        return (bands["band"][rows[0]], bands.region(rows[0])) if len(rows) else None

    def _position_at(self, point: QPointF) -> float:
        return min(max(self.x_at(point), 0), self._chromosome.end)

    def tip_at(self, point: QPointF) -> str:
        if cytoband := self._cytoband_at(point):
            name, _ = cytoband
            return f"{self._chromosome.chrom.removeprefix('chr')}{name}\nClick or drag to zoom"
        return "Drag to zoom"

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if cytoband := self._cytoband_at(point):
            _, region = cytoband
            self.state.set_range(region)

    def on_double_click(self, point: QPointF) -> None:
        self.state.set_range(self._chromosome)

    def on_drag_start(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """Inside the marked range a drag moves it, and elsewhere it marks a new one."""
        position = self.x_at(point)
        region = self.state.range
        inside = region != self._chromosome and region.start <= position <= region.end
        self._grab_offset = position - region.start if inside else None

    def on_drag(self, start: QPointF, point: QPointF, finished: bool) -> None:
        if self._grab_offset is None:
            low, high = sorted((self._position_at(start), self._position_at(point)))
            self.state.set_range(Region(self._chromosome.chrom, round(low), round(high)))
        else:
            self.state.pan(self._position_at(point) - self._grab_offset - self.state.range.start)

    def on_wheel(self, point: QPointF, notches: float) -> None:
        self.state.zoom(ZOOM_PER_NOTCH**notches)
