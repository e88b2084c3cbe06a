"""The genome view: all chromosomes, with the zoomed range marked."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.chromosomes import NAME_HEIGHT, draw_chromosome_names, draw_stripes
from cghdesk.gui.painting.copies_axis import COPIES_AXIS_WIDTH, draw_copies_axis
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.text import draw_caption
from cghdesk.gui.sample_view import FINAL_STAGE, SampleView
from cghdesk.gui.state import Tool
from cghdesk.gui.theme import line_pen, tint
from cghdesk.gui.views.panning import ZOOM_PER_NOTCH
from cghdesk.gui.views.profile_plot import CAPTION_TOP, ProfilePlot
from cghdesk.gui.views.view_actions import ViewActions
from cghdesk.model.results import STAGES

_NARROWEST_VIEW = 2_000_000  # bp
_MIN_MARKER_WIDTH = 5  # pixels, of the box around the zoomed range
_MARKER_LINE_WIDTH = 1.5


class GenomeView(ProfilePlot):
    """It pans and zooms by itself, and leaves the shared range alone when it does."""

    def __init__(self, controller: Controller, actions: ViewActions) -> None:
        super().__init__(controller, actions, "Genome view")
        self.bottom_axis.setStyle(showValues=False, tickLength=0)
        self.bottom_axis.setTicks([])
        self.bottom_axis.setHeight(NAME_HEIGHT + 2)
        self._names_layer = self.add_layer(self._draw_names)
        self._names_layer.setParentItem(self.bottom_axis)
        self._copies_layer = self.add_layer(self._draw_copies)
        self._right_axis = self.plotItem.getAxis("right")
        self._right_axis.setStyle(showValues=False, tickLength=0)
        self._right_axis.setTicks([])
        self._right_axis.setPen(None)
        self._right_axis.setWidth(COPIES_AXIS_WIDTH)
        self._copies_layer.setParentItem(self._right_axis)
        self._grabbed_x = 0.0
        self.state.sample_view_changed.connect(lambda: self.show_sample(self.state.sample_view))
        self.state.range_changed.connect(self._redraw_marks)
        self.show_sample(None)

    def show_sample(self, sample_view: SampleView | None) -> None:
        old_lengths = self.profile.axis.lengths if self.profile else None
        super().show_sample(sample_view)
        self.plotItem.showAxis("right", bool(self.profile and self.profile.result.summary.solution))
        if self.profile:
            same_axis = self.profile.axis.lengths == old_lengths
            self.set_view(x=None if same_axis else (0, self.profile.axis.total), y=self.log2_range(self.profile))

    def show_all(self) -> None:
        if self.profile:
            self.set_view((0, self.profile.axis.total))

    def set_view(self, x: tuple[float, float] | None = None, y: tuple[float, float] | None = None) -> None:
        if x and self.profile:
            total = self.profile.axis.total
            size = min(max(x[1] - x[0], _NARROWEST_VIEW), total)
            start = min(max(x[0], 0), total - size)
            x = (start, start + size)
        super().set_view(x, y)
        self._names_layer.redraw()
        self._copies_layer.redraw()

    def _draw_copies(self, painter: QPainter, frame: Frame) -> None:
        if self.profile and (ratios := self.ratio_frame(frame)):
            draw_copies_axis(painter, ratios, self.profile.result.summary, left=1)

    def _draw_names(self, painter: QPainter, frame: Frame) -> None:
        if self.profile:
            draw_chromosome_names(painter, frame, self.profile.axis, top=1, current=self.state.range.chrom)

    def _redraw_marks(self) -> None:
        super()._redraw_marks()
        self._names_layer.redraw()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.profile:
            draw_stripes(painter, frame, self.profile.axis)
        super().draw(painter, frame)
        if panels := self.panels_in(frame):
            panels.draw_labels(painter)
        if self.state.stage != FINAL_STAGE and self.ratio_frame(frame):
            warning = f"{STAGES[self.state.stage]} stage. The calls are those of the final stage."
            draw_caption(painter, frame, warning, frame.theme.review, CAPTION_TOP)

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        if self.profile and (band := self.profile.band(frame, self.state.range, _MIN_MARKER_WIDTH)):
            painter.setPen(line_pen(frame.theme.highlight, _MARKER_LINE_WIDTH))
            painter.setBrush(tint(frame.theme.highlight, opacity=0.08))
            painter.drawRect(band.adjusted(0, _MARKER_LINE_WIDTH / 2, 0, -_MARKER_LINE_WIDTH / 2))

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if self.profile is None:
            return
        if self.state.tool is Tool.PICK_BASELINE:
            self.pick_baseline(self.x_at(point))
        elif finding := self.finding_at(point):
            self.state.select([finding], zoom=True)
        else:
            self.state.select([])
            self.state.set_range(self.profile.axis.chromosome_at(self.x_at(point)))

    def on_double_click(self, point: QPointF) -> None:
        self.show_all()

    def on_drag_start(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self._grabbed_x = self.x_at(point)

    def on_drag(self, start: QPointF, point: QPointF, finished: bool) -> None:
        frame = self.frame.shift(self._grabbed_x - self.x_at(point))
        self.set_view((frame.x0, frame.x1))

    def on_wheel(self, point: QPointF, notches: float) -> None:
        frame = self.frame
        about = self.x_at(point)
        factor = max(ZOOM_PER_NOTCH**notches, _NARROWEST_VIEW / (frame.x1 - frame.x0))
        self.set_view((about + (frame.x0 - about) * factor, about + (frame.x1 - about) * factor))

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        super().fill_menu(menu, point)
        menu.addAction("Show All Chromosomes", self.show_all)
