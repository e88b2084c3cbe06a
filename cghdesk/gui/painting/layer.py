"""Our own drawing inside a pyqtgraph view box."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QFont, QImage, QPainter
from PySide6.QtWidgets import QApplication, QGraphicsItem

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.runtime.paint_budget import PaintBudget

Draw = Callable[[QPainter, Frame], None]


def small_font() -> QFont:
    font = QApplication.font()
    font.setPointSizeF(max(font.pointSizeF() * 0.86, 7))
    return font


class Layer(QGraphicsItem):
    """Draws in its parent's pixels. With a paint budget, it keeps its picture until a redraw or a new frame."""

    def __init__(
        self, parent: QGraphicsItem, frame: Callable[[], Frame], draw: Draw, paint_budget: PaintBudget | None = None
    ) -> None:
        super().__init__(parent)
        self._frame, self._draw, self._paint_budget = frame, draw, paint_budget
        self._picture = QImage()
        self._pictured: Frame | None = None
        self._failed = False

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 20_000, 20_000)  # the view box clips it

    def redraw(self) -> None:
        self._pictured, self._failed = None, False
        self.update()

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        # An exception that leaves paint() kills the process without a word.
        try:
            frame = replace(self._frame(), scale=max(painter.deviceTransform().m11(), 1))
            if self._failed or min(frame.width, frame.height) < 2:
                return
            if widget is None or self._paint_budget is None:  # with no widget it is being exported
                painter.setFont(small_font())
                self._draw(painter, frame)
                return
            if self._pictured != frame and self._paint_budget.allows(self):
                self._picture, self._pictured = self._drawn(frame), frame
            painter.drawImage(QPointF(), self._picture)
        except Exception as error:
            self._failed = True
            QTimer.singleShot(0, lambda error=error: sys.excepthook(type(error), error, error.__traceback__))

    def _drawn(self, frame: Frame) -> QImage:
        size = (int(side * frame.scale) + 1 for side in (frame.width, frame.height))
        picture = QImage(next(size), next(size), QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(frame.scale)
        picture.fill(0)
        with QPainter(picture) as painter:
            painter.setFont(small_font())
            self._draw(painter, frame)
        return picture
