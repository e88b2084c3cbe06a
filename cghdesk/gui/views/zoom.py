"""The probes of the zoomed range, where calls are selected, drawn, resized and split."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.axis import MegabaseAxis
from cghdesk.gui.painting.cloud import EDGE
from cghdesk.gui.painting.copies_axis import COPIES_AXIS_WIDTH, draw_copies_axis, draw_teeth
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.profile import ProfilePainter
from cghdesk.gui.painting.text import draw_caption
from cghdesk.gui.sample_view import FINAL_STAGE, SampleView
from cghdesk.gui.state import Tool
from cghdesk.gui.theme import line_pen, tint
from cghdesk.gui.views.panning import PanningPlot
from cghdesk.gui.views.profile_plot import CAPTION_TOP, ProfilePlot
from cghdesk.gui.views.view_actions import ViewActions
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.regions import Region
from cghdesk.model.review import Finding

_LONGER_THAN_ANY_CHROMOSOME = 2**40
_HANDLE_TOP = 0.12  # as a share of the plot's height

# In pixels.
_EDGE_REACH = 6  # either side of a call's edge, where a drag moves it
_HANDLE_WIDTH = 5
_HANDLE_HEIGHT = 18
_RING_RADIUS = 4.5  # around a single extreme probe


class RangePlot(PanningPlot, ProfilePlot):
    """Follows the shared range, and pans and zooms it."""

    def __init__(self, controller: Controller, actions: ViewActions, name: str) -> None:
        super().__init__(controller, actions, name, bottom_axis=MegabaseAxis)
        self.state.range_changed.connect(self._follow_range)

    def show_sample(self, sample_view: SampleView | None) -> None:
        super().show_sample(sample_view)
        self._follow_range()

    def _follow_range(self) -> None:
        if self.profile is None:
            return
        region = self.state.range
        # Fitted to the whole chromosome, so that the axis holds still during a pan.
        chromosome = Region(region.chrom, 0, _LONGER_THAN_ANY_CHROMOSOME)
        shown = self.state.sample_view
        profile = self.profile
        if shown and shown.plot_data and shown.plot_data.has_ratios and self.sample_view in self.state.parents.values():
            profile = ProfilePainter(shown.plot_data, shown.sample.findings)  # a parent takes the child's scale
        self.set_view((region.start, region.end), self.log2_range(profile, chromosome))
        self.set_message("" if region.chrom in self.profile.axis.offsets else "No probes on this chromosome.")

    def on_genome_axis(self, frame: Frame) -> Frame:
        return frame.shift(self.profile.axis.offsets.get(self.state.range.chrom, 0)) if self.profile else frame

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        if self.profile and is_autosome(self.state.range.chrom) and (ratios := self.ratio_frame(frame)):
            draw_teeth(painter, ratios, self.profile.result.summary)
            draw_copies_axis(painter, ratios, self.profile.result.summary, left=frame.width - COPIES_AXIS_WIDTH)


class ZoomPlot(RangePlot):
    def __init__(self, controller: Controller, actions: ViewActions) -> None:
        super().__init__(controller, actions, "Chromosome view")
        # While a call is drawn or resized:
        self._fixed_edge: float | None = None
        self._resized_finding: Finding | None = None
        self._dragged_region: Region | None = None
        self.state.sample_view_changed.connect(self._show_current)
        self.state.stack_changed.connect(self.redraw)
        self.state.tool_changed.connect(self._show_tool_cursor)
        self.show_sample(None)

    def _show_current(self) -> None:
        self._fixed_edge = None
        self._dragged_region = None
        self.show_sample(self.state.sample_view)

    def _show_tool_cursor(self) -> None:
        has_tool = self.state.tool is not Tool.NONE
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if has_tool else Qt.CursorShape.ArrowCursor)

    @property
    def _can_resize(self) -> bool:
        return self.state.editable and len(self.state.selection) == 1

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        if self.sample_view and self.state.stack:
            draw_caption(painter, frame, self.sample_view.sample.name, frame.theme.text, CAPTION_TOP)

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if ratios := self.ratio_frame(frame):
            self._draw_candidate_rings(painter, ratios)
        for finding in self.state.selection:
            self._draw_edges(painter, frame, finding)
        region = self._dragged_region
        if region and (band := frame.band(region.start, region.end)):
            painter.fillRect(band, tint(frame.theme.highlight, opacity=0.25))
            draw_caption(painter, frame, region.locus, frame.theme.text, CAPTION_TOP)

    def _draw_candidate_rings(self, painter: QPainter, frame: Frame) -> None:
        if self.profile is None or self.state.stage != FINAL_STAGE:
            return
        painter.setPen(line_pen(frame.theme.faint))
        for probe in self.profile.result.summary.candidates:
            if probe.overlap(self.state.range):
                x = frame.x((probe.start + probe.end) / 2)
                y = min(max(frame.y(probe.log2), EDGE), frame.height - EDGE)
                painter.drawEllipse(QPointF(x, y), _RING_RADIUS, _RING_RADIUS)

    def _draw_edges(self, painter: QPainter, frame: Frame, finding: Finding) -> None:
        call = finding.call
        band = frame.band(call.start, call.end)
        if call.chrom != self.state.range.chrom or band is None:
            return
        colour = frame.theme.direction(call.direction)
        painter.setPen(line_pen(colour, 1.2))
        for x in (band.left(), band.right()):
            painter.drawLine(QPointF(x, 0), QPointF(x, frame.height))
            if self._can_resize:
                handle = QRectF(x - _HANDLE_WIDTH / 2, frame.height * _HANDLE_TOP, _HANDLE_WIDTH, _HANDLE_HEIGHT)
                painter.fillRect(handle, tint(colour))

    def _opposite_edge(self, point: QPointF) -> int | None:
        """When the pointer is on an edge of the selected call, the other edge."""
        if not self._can_resize:
            return None
        call = self.state.selection[0].call
        near, far = sorted((call.start, call.end), key=lambda edge: abs(self.frame.x(edge) - point.x()))
        on_edge = call.chrom == self.state.range.chrom and abs(self.frame.x(near) - point.x()) <= _EDGE_REACH
        return far if on_edge else None

    def tip_at(self, point: QPointF) -> str:
        if self.state.tool is Tool.NONE and self._opposite_edge(point) is not None:
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
            return "Drag to move this edge"
        self._show_tool_cursor()
        return super().tip_at(point)

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        state = self.state
        finding = self.finding_at(point)
        if state.tool is Tool.PICK_BASELINE:
            self.pick_baseline(self.genome_x_at(point))
        elif state.tool is Tool.SPLIT_CALL and state.selection:
            self._split(state.selection[0], round(self.x_at(point)))
        elif finding is None:
            state.select([])
        elif not modifiers & Qt.KeyboardModifier.ControlModifier:
            state.select([finding])
        elif finding in state.selection:
            state.select([other for other in state.selection if other != finding])
        else:
            state.select([*state.selection, finding])

    def _split(self, finding: Finding, position: int) -> None:
        self.state.set_tool(Tool.NONE)
        if finding.call.chrom == self.state.range.chrom:
            self.controller.edit(lambda review, key: review.split(key, finding, position))

    def on_double_click(self, point: QPointF) -> None:
        if finding := self.finding_at(point):
            self.state.select([finding], zoom=True)
        else:
            self.view_actions.whole_chromosome.trigger()

    def on_drag_start(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """A drag draws a call, or moves the selected call's edge, or else pans."""
        super().on_drag_start(point, modifiers)
        drawing = self.state.tool is Tool.DRAW_CALL or modifiers & Qt.KeyboardModifier.ShiftModifier
        if drawing and self.state.editable:
            self._fixed_edge = self.x_at(point)
            self._resized_finding = None
        else:
            self._fixed_edge = self._opposite_edge(point)
            self._resized_finding = None if self._fixed_edge is None else self.state.selection[0]

    def on_drag(self, start: QPointF, point: QPointF, finished: bool) -> None:
        if self._fixed_edge is None:
            super().on_drag(start, point, finished)
            return
        low, high = sorted(max(round(x), 0) for x in (self._fixed_edge, self.x_at(point)))
        region = Region(self.state.range.chrom, low, max(high, low + 1))
        self._dragged_region = None if finished else region
        self.marks_layer.redraw()
        if not finished:
            return
        self.state.set_tool(Tool.NONE)
        if finding := self._resized_finding:
            self.controller.edit(lambda review, key: review.resize(key, finding, region))
        else:
            self.controller.edit(lambda review, key: review.add(key, region))

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        super().fill_menu(menu, point)
        menu.addActions([self.view_actions.draw_call, self.view_actions.whole_chromosome])
