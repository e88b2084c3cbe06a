"""The plot that every view is built on: pyqtgraph's axes and view box, our own drawing, and plain mouse hooks."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QMenu, QToolTip

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.axis import Axis
from cghdesk.gui.painting.frame import CENTRE, Frame
from cghdesk.gui.painting.layer import Draw, Layer, small_font
from cghdesk.gui.theme import tint
from cghdesk.gui.widgets.text import tooltip

GUTTER = 50  # the left axis; equal in plots that lie above each other, so that their positions line up
_DRAG = 4  # pixels


class Plot(pg.PlotWidget):
    """Subclasses fill in the hooks. Points are in the pixels of `frame`."""

    def __init__(self, controller: Controller, name: str, gutter: int = GUTTER, bottom: type[Axis] = Axis) -> None:
        super().__init__(enableMenu=False, axisItems={"left": Axis("left"), "bottom": bottom("bottom")})
        self.controller, self.shared, self.message = controller, controller.state, ""
        self.setAccessibleName(name)
        self.box = self.plotItem.vb
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        # Without this, pyqtgraph paints every step of a pan twice.
        self.box.sigRangeChanged.connect(self._update_matrix)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, 3, 8, 0)
        self.left, self.bottom = self.plotItem.getAxis("left"), self.plotItem.getAxis("bottom")
        self.left.setWidth(gutter)
        for axis in (self.left, self.bottom):
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=small_font(), tickLength=3, tickTextOffset=2, tickAlpha=255)
            axis.label.setFont(small_font())
        self.setAcceptDrops(False)  # files fall through to the window
        self.setMinimumSize(120, 60)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._press: QPointF | None = None
        self._dragging = False
        self.data_layer, self.marks = self.add_layer(self._draw, True), self.add_layer(self._draw_marks)
        self.shared.look_changed.connect(self._restyle)
        self._restyle()

    def add_layer(self, draw: Draw, kept: bool = False) -> Layer:
        return Layer(self.box, lambda: self.frame, draw, self.controller.paint_budget if kept else None)

    def _update_matrix(self) -> None:
        self.box.updateMatrix()

    def _restyle(self) -> None:
        theme = self.shared.theme
        self.setBackground(theme.paper)
        for axis in (self.left, self.bottom):
            axis.setPen(theme.line)
            axis.setTextPen(theme.faint)
        self.redraw()

    @property
    def frame(self) -> Frame:
        (x0, x1), (y0, y1) = self.box.viewRange()
        return Frame(self.box.width(), self.box.height(), x0, x1, y0, y1, self.shared.theme)

    def set_view(self, x: tuple[float, float] | None = None, y: tuple[float, float] | None = None) -> None:
        self.box.setRange(xRange=x and tuple(map(float, x)), yRange=y and tuple(map(float, y)), padding=0)
        self.marks.update()

    def set_message(self, message: str) -> None:
        """Says why there is nothing to show."""
        self.message = message
        for axis in (self.left, self.bottom):
            axis.setOpacity(0 if message else 1)
        self.redraw()

    def redraw(self) -> None:
        self.data_layer.redraw()
        self.marks.redraw()

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        if self.message:
            painter.setFont(self.font())
            painter.setPen(tint(frame.theme.faint))
            painter.drawText(
                frame.rect.adjusted(0, 0, -min(self.left.width() - 8, frame.width / 4), 0),
                CENTRE | Qt.TextFlag.TextWordWrap,
                self.message,
            )
        else:
            self.draw(painter, frame)

    def _draw_marks(self, painter: QPainter, frame: Frame) -> None:
        if not self.message:
            self.draw_marks(painter, frame)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        """What is slow to draw."""

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        """What changes with the pointer, the selection or the range."""

    def clicked(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None: ...

    def double_clicked(self, point: QPointF) -> None: ...

    def drag_started(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None: ...

    def dragged(self, start: QPointF, point: QPointF, finished: bool) -> None: ...

    def scrolled(self, point: QPointF, notches: float) -> None: ...

    def fill_menu(self, menu: QMenu, point: QPointF) -> None: ...

    def hovered(self, point: QPointF) -> str:
        return ""

    def _point(self, position: QPointF) -> QPointF:
        point: QPointF = self.box.mapFromScene(position)
        return point

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.message:
            self._press, self._dragging = self._point(event.position()), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._point(event.position())
        if self.message:
            return
        if self._press is None:
            text = self.hovered(point) if self.frame.rect.contains(point) else ""
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)
            return
        if not self._dragging and (point - self._press).manhattanLength() >= _DRAG:
            self._dragging = True
            self.drag_started(self._press, event.modifiers())
        if self._dragging:
            self.dragged(self._press, point, False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        press, self._press = self._press, None
        if press is None or self.message:
            return
        if self._dragging:
            self.dragged(press, self._point(event.position()), True)
        else:
            self.clicked(press, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.message:
            self.double_clicked(self._point(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.message:
            self.scrolled(self._point(event.position()), event.angleDelta().y() / 120)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.message:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu, self._point(QPointF(event.pos())))
        menu.addSeparator()
        menu.addAction("Save Picture…", lambda: self.controller.picture_requested.emit(self))
        menu.popup(event.globalPos())
