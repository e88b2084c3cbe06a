"""Our own drawing inside a pyqtgraph view box."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QGraphicsItem

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.runtime.paint_budget import PaintBudget
from cghdesk.gui.theme import small_font

Draw = Callable[[QPainter, Frame], None]
_LARGER_THAN_ANY_SCREEN = 20_000  # pixels; the view box clips the layer


class Layer(QGraphicsItem):
    """Draws in its parent's pixels. With a paint budget, it caches its picture until a redraw or a new frame."""

    def __init__(
        self, parent: QGraphicsItem, get_frame: Callable[[], Frame], draw: Draw, paint_budget: PaintBudget | None = None
    ) -> None:
        super().__init__(parent)
        self._get_frame = get_frame
        self._draw = draw
        self._paint_budget = paint_budget
        self._cache = QImage()
        self._cached_frame: Frame | None = None
        self._failed = False

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, _LARGER_THAN_ANY_SCREEN, _LARGER_THAN_ANY_SCREEN)

    def redraw(self) -> None:
        self._cached_frame = None
        self._failed = False
        self.update()

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        # An exception that leaves paint() kills the process without a word.
        try:
            self._paint(painter, exporting=widget is None)
        except Exception as error:
            self._failed = True
            QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))

    def _paint(self, painter: QPainter, exporting: bool) -> None:
        frame = replace(self._get_frame(), scale=max(painter.deviceTransform().m11(), 1))
        if self._failed or min(frame.width, frame.height) < 2:
            return
        if exporting or self._paint_budget is None:
            painter.setFont(small_font())
            self._draw(painter, frame)
            return
        if self._cached_frame != frame and self._paint_budget.allows(self):
            self._cache = self._render(frame)
            self._cached_frame = frame
        painter.drawImage(QPointF(), self._cache)

    def _render(self, frame: Frame) -> QImage:
        width = int(frame.width * frame.scale) + 1
        height = int(frame.height * frame.scale) + 1
        picture = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(frame.scale)
        picture.fill(0)
        with QPainter(picture) as painter:
            painter.setFont(small_font())
            self._draw(painter, frame)
        return picture
