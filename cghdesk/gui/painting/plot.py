"""The plot that every view is built on: pyqtgraph's axes and view box, our own drawing, and plain mouse hooks."""

from typing import Protocol

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, SignalInstance
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QMenu, QToolTip

from cghdesk.gui.painting.axis import Axis
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.layer import Draw, Layer
from cghdesk.gui.runtime.paint_budget import PaintBudget
from cghdesk.gui.state import State
from cghdesk.gui.theme import small_font, tint
from cghdesk.gui.widgets.text import CENTRE, tooltip

GUTTER = 50  # the left axis; equal in plots that lie above each other, so that their positions line up
_TOP_MARGIN = 3
_RIGHT_MARGIN = 8
_MIN_SIZE = (120, 60)
_DRAG_DISTANCE = 4  # pixels; a shorter move is still a click
_WHEEL_NOTCH = 120  # eighths of a degree


class PlotHost(Protocol):
    """All that a plot needs from the window."""

    state: State
    paint_budget: PaintBudget

    @property
    def picture_requested(self) -> SignalInstance:
        """Emitted with the plot that the user wants to save."""


class Plot(pg.PlotWidget):
    """Subclasses fill in the hooks, from `draw` to `tip_at`. Points are in the pixels of `frame`."""

    def __init__(self, host: PlotHost, name: str, gutter: int = GUTTER, bottom_axis: type[Axis] = Axis) -> None:
        super().__init__(enableMenu=False, axisItems={"left": Axis("left"), "bottom": bottom_axis("bottom")})
        self._host = host
        self.state = host.state
        self.message = ""
        self._press_point: QPointF | None = None
        self._dragging = False
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # files fall through to the window
        self.setMinimumSize(*_MIN_SIZE)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, _TOP_MARGIN, _RIGHT_MARGIN, 0)

        self.box = self.plotItem.vb
        self.box.setMouseEnabled(x=False, y=False)
        self.box.disableAutoRange()
        # Without this, pyqtgraph paints every step of a pan twice.
        self.box.sigRangeChanged.connect(self._update_matrix)

        self.left_axis = self.plotItem.getAxis("left")
        self.bottom_axis = self.plotItem.getAxis("bottom")
        self.left_axis.setWidth(gutter)
        for axis in (self.left_axis, self.bottom_axis):
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=small_font(), tickLength=3, tickTextOffset=2, tickAlpha=255)
            axis.label.setFont(small_font())

        self.data_layer = self.add_layer(self._draw_data_layer, cached=True)
        self.marks_layer = self.add_layer(self._draw_marks_layer)
        self.state.look_changed.connect(self._restyle)
        self._restyle()

    def add_layer(self, draw: Draw, cached: bool = False) -> Layer:
        return Layer(self.box, lambda: self.frame, draw, self._host.paint_budget if cached else None)

    def _update_matrix(self) -> None:
        self.box.updateMatrix()

    def _restyle(self) -> None:
        theme = self.state.theme
        self.setBackground(theme.paper)
        for axis in (self.left_axis, self.bottom_axis):
            axis.setPen(theme.line)
            axis.setTextPen(theme.faint)
        self.redraw()

    @property
    def frame(self) -> Frame:
        (x0, x1), (y0, y1) = self.box.viewRange()
        return Frame(
            width=self.box.width(), height=self.box.height(), x0=x0, x1=x1, y0=y0, y1=y1, theme=self.state.theme
        )

    def x_at(self, point: QPointF) -> float:
        """The value on the x axis under a point."""
        return self.frame.data_x(point.x())

    def set_view(self, x: tuple[float, float] | None = None, y: tuple[float, float] | None = None) -> None:
        """A range that is not given stays as it is."""
        x_range = (float(x[0]), float(x[1])) if x else None
        y_range = (float(y[0]), float(y[1])) if y else None
        self.box.setRange(xRange=x_range, yRange=y_range, padding=0)
        self.marks_layer.update()

    def set_message(self, message: str) -> None:
        """Says why there is nothing to show. An empty message shows the plot again."""
        self.message = message
        for axis in (self.left_axis, self.bottom_axis):
            axis.setOpacity(0 if message else 1)
        self.redraw()

    def redraw(self) -> None:
        self.data_layer.redraw()
        self.marks_layer.redraw()

    def _draw_data_layer(self, painter: QPainter, frame: Frame) -> None:
        if not self.message:
            self.draw(painter, frame)
            return
        # The message is centred on the whole widget, whose left axis is now invisible.
        inset = min(self.left_axis.width() - _RIGHT_MARGIN, frame.width / 4)
        painter.setFont(self.font())
        painter.setPen(tint(frame.theme.faint))
        painter.drawText(frame.rect.adjusted(0, 0, -inset, 0), CENTRE | Qt.TextFlag.TextWordWrap, self.message)

    def _draw_marks_layer(self, painter: QPainter, frame: Frame) -> None:
        if not self.message:
            self.draw_marks(painter, frame)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        """Draws what is slow, and so is cached."""

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        """Draws what changes with the pointer, the selection or the range."""

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None: ...

    def on_double_click(self, point: QPointF) -> None: ...

    def on_drag_start(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None: ...

    def on_drag(self, start: QPointF, point: QPointF, finished: bool) -> None: ...

    def on_wheel(self, point: QPointF, notches: float) -> None: ...

    def fill_menu(self, menu: QMenu, point: QPointF) -> None: ...

    def tip_at(self, point: QPointF) -> str:
        return ""

    def _in_frame(self, position: QPointF) -> QPointF:
        point: QPointF = self.box.mapFromScene(position)
        return point

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.message:
            self._press_point = self._in_frame(event.position())
            self._dragging = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.message:
            return
        point = self._in_frame(event.position())
        if self._press_point is None:
            tip = self.tip_at(point) if self.frame.rect.contains(point) else ""
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(tip), self)
            return
        if not self._dragging and (point - self._press_point).manhattanLength() >= _DRAG_DISTANCE:
            self._dragging = True
            self.on_drag_start(self._press_point, event.modifiers())
        if self._dragging:
            self.on_drag(self._press_point, point, finished=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        press_point = self._press_point
        self._press_point = None
        if press_point is None or self.message:
            return
        if self._dragging:
            self.on_drag(press_point, self._in_frame(event.position()), finished=True)
        else:
            self.on_click(press_point, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.message:
            self.on_double_click(self._in_frame(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.message:
            self.on_wheel(self._in_frame(event.position()), event.angleDelta().y() / _WHEEL_NOTCH)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.message:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu, self._in_frame(QPointF(event.pos())))
        menu.addSeparator()
        menu.addAction("Save Picture…", lambda: self._host.picture_requested.emit(self))
        menu.popup(event.globalPos())
