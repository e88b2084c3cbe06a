"""The map from data to a rectangle of pixels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from cghdesk.gui.theme import Theme
from cghdesk.model.probes import Floats

# What lies outside is cut off this many pixels beyond the edge: out of sight, yet within Qt's coordinates.
_BAND_OVERHANG = 10
LINE_OVERHANG = 5
_MOST_SMOOTH_POINTS = 1500  # Qt strokes a wide, smooth line of more points very slowly


@dataclass(frozen=True, kw_only=True)
class Frame:
    """Shows the data from (x0, y0) to (x1, y1). Its top left corner is the painter's origin."""

    width: float
    height: float
    x0: float = 0
    x1: float = 1
    y0: float = 0
    y1: float = 1
    theme: Theme
    scale: float = 1  # device pixels to one of the frame's

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def x(self, value: Any) -> Any:
        """Pixels from the left, for a number or an array."""
        return (value - self.x0) * (self.width / (self.x1 - self.x0))

    def y(self, value: Any) -> Any:
        """Pixels from the top, for a number or an array."""
        return (self.y1 - value) * (self.height / (self.y1 - self.y0))

    def data_x(self, pixel: Any) -> Any:
        return self.x0 + pixel / max(self.width, 1) * (self.x1 - self.x0)

    def data_y(self, pixel: float) -> float:
        return self.y1 - pixel / max(self.height, 1) * (self.y1 - self.y0)

    def shift(self, offset: float) -> "Frame":
        return replace(self, x0=self.x0 + offset, x1=self.x1 + offset)

    def band(self, start: float, end: float, min_width: float = 1) -> QRectF | None:
        """The full height of a stretch of x, at least `min_width` pixels wide. None when it lies outside."""
        if end < self.x0 or start > self.x1:
            return None
        left = max(self.x(start), -_BAND_OVERHANG)
        right = min(self.x(end), self.width + _BAND_OVERHANG)
        widening = max(min_width - (right - left), 0) / 2
        return QRectF(left - widening, 0, right - left + 2 * widening, self.height)

    def draw_level(self, painter: QPainter, band: QRectF, value: float) -> None:
        """A horizontal line across a band."""
        painter.drawLine(QPointF(band.left(), self.y(value)), QPointF(band.right(), self.y(value)))

    def draw_curve(self, painter: QPainter, x: Floats, y: Floats, pen: QPen) -> None:
        """NaN breaks the line."""
        smooth = len(x) <= _MOST_SMOOTH_POINTS
        if not smooth:
            pen = QPen(pen.color(), 0)
        heights = np.clip(self.y(y), -LINE_OVERHANG, self.height + LINE_OVERHANG)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
        painter.strokePath(arrayToQPath(self.x(x), heights, "finite"), pen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
