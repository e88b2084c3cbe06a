"""The probes of the zoomed range, where calls are selected, drawn, resized and split."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.axis import MegabaseAxis
from cghdesk.gui.painting.frame import Frame, caption
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.theme import pen, tint
from cghdesk.gui.views.panning import PanningPlot
from cghdesk.gui.views.profile_plot import ProfilePlot
from cghdesk.model.regions import Region
from cghdesk.model.review import Finding

_GRIP = 6  # pixels either side of a call's edge


class RangePlot(PanningPlot, ProfilePlot):
    """Follows the shared range, and pans and zooms it. On its own it shows a stacked sample."""

    def __init__(self, controller: Controller, name: str) -> None:
        super().__init__(controller, name, bottom=MegabaseAxis)
        self.shared.range_changed.connect(self._follow)

    def show_sample(self, shown: SampleView | None) -> None:
        super().show_sample(shown)
        self._follow()

    def _follow(self) -> None:
        region = self.shared.range
        if self.profile:
            self.set_view((region.start, region.end), self.heights(Region(region.chrom, 0, 2**40)))
            self.set_message("" if region.chrom in self.profile.axis.offsets else "No probes on this chromosome.")

    def along(self, frame: Frame) -> Frame:
        return frame.shifted(self.profile.axis.offsets.get(self.shared.range.chrom, 0)) if self.profile else frame

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        if self.sample and self.shared.stack:
            own = self.sample is self.shared.shown
            caption(
                painter,
                frame,
                self.sample.case.sample.name + ("" if own else f": {self.sample.case.sample.outcome}"),
                6,
                frame.theme.text,
            )

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        menu.addAction(self.controller.actions["unstack"])


class ZoomPlot(RangePlot):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Chromosome view")
        self._anchor: float | None = None  # the end of a drawn region that stays put
        self._resized: Finding | None = None
        self._drawn: Region | None = None
        self.shared.shown_changed.connect(self._show_current)
        self.shared.stack_changed.connect(self.redraw)
        self.show_sample(None)

    def _show_current(self) -> None:
        self._anchor = self._drawn = None
        self.show_sample(self.shared.shown)

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        theme, chrom = frame.theme, self.shared.range.chrom
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme.faint))
        for probe in self.profile.result.summary.candidates if self.profile and self.shared.stage == "final" else ():
            if probe.overlap(self.shared.range):
                y = min(max(frame.y(probe.log2), 2), frame.height - 2)
                painter.drawEllipse(QPointF(frame.x((probe.start + probe.end) / 2), y), 4.5, 4.5)
        for finding in self.shared.selection:
            if finding.call.chrom == chrom and (band := frame.band(finding.call.start, finding.call.end)):
                colour = theme.direction(finding.call.direction)
                for x in (band.left(), band.right()):
                    painter.setPen(pen(colour, 1.2))
                    painter.drawLine(QPointF(x, 0), QPointF(x, frame.height))
                    if self.shared.editable and len(self.shared.selection) == 1:
                        painter.fillRect(QRectF(x - 2.5, frame.height * 0.12, 5, 18), tint(colour))
        if self._drawn and (band := frame.band(self._drawn.start, self._drawn.end)):
            painter.fillRect(band, tint(theme.highlight, 0.25))
            caption(painter, frame, self._drawn.locus, 6, theme.text)

    def _far_edge(self, point: QPointF) -> int | None:
        """When the pointer is on an edge of the selected call, the other edge."""
        if self.shared.editable and len(self.shared.selection) == 1:
            call = self.shared.selection[0].call
            near, far = sorted((call.start, call.end), key=lambda edge: abs(self.frame.x(edge) - point.x()))
            if call.chrom == self.shared.range.chrom and abs(self.frame.x(near) - point.x()) <= _GRIP:
                return far
        return None

    def hovered(self, point: QPointF) -> str:
        if not self.shared.tool and self._far_edge(point) is not None:
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
            return "Drag to move this edge"
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if self.shared.tool else Qt.CursorShape.ArrowCursor)
        return super().hovered(point)

    def clicked(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        state, frame = self.shared, self.along(self.frame)
        finding = self.profile.finding_at(frame, point) if self.profile else None
        if state.tool == "baseline":
            self.pick_baseline(frame.data(point)[0])
        elif state.tool == "split" and state.selection:
            target, position = state.selection[0], round(self.frame.data(point)[0])
            state.set_tool("")
            if target.call.chrom == state.range.chrom:
                self.controller.edit(lambda: workflow.review.split(target, position))
        elif finding and modifiers & Qt.KeyboardModifier.ControlModifier:
            others = [other for other in state.selection if other != finding]
            state.select(others if finding in state.selection else [*others, finding])
        else:
            state.select([finding] if finding else [])

    def double_clicked(self, point: QPointF) -> None:
        finding = self.profile.finding_at(self.along(self.frame), point) if self.profile else None
        if finding:
            self.shared.select([finding], zoom=True)
        else:
            self.controller.actions["whole chromosome"].trigger()

    def drag_started(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        super().drag_started(point, modifiers)
        adding = self.shared.tool == "add" or bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        self._anchor = self._grip if adding and self.shared.editable else self._far_edge(point)
        self._resized = None if adding or self._anchor is None else self.shared.selection[0]

    def dragged(self, start: QPointF, point: QPointF, finished: bool) -> None:
        if self._anchor is None:
            super().dragged(start, point, finished)
            return
        low, high = sorted(max(round(x), 0) for x in (self._anchor, self.frame.data(point)[0]))
        region, resized = Region(self.shared.range.chrom, low, max(high, low + 1)), self._resized
        self._drawn = None if finished else region
        self.marks.redraw()
        if finished:
            self.shared.set_tool("")
            self.controller.edit(
                lambda: workflow.review.resize(resized, region) if resized else workflow.review.add(region)
            )

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        ProfilePlot.fill_menu(self, menu, point)
        menu.addActions([self.controller.actions[name] for name in ("draw call", "whole chromosome")])
