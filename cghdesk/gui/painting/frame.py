"""The map from data to a rectangle of pixels, and text inside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from cghdesk.gui.theme import Theme, pen, tint
from cghdesk.model.probes import Floats

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Frame:
    """Its top left corner is the painter's origin."""

    width: float
    height: float
    x0: float
    x1: float
    y0: float
    y1: float
    theme: Theme
    scale: float = 1  # device pixels to one of these

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def x(self, value: Any) -> Any:
        return (value - self.x0) * (self.width / (self.x1 - self.x0))

    def y(self, value: Any) -> Any:
        return (self.y1 - value) * (self.height / (self.y1 - self.y0))

    def data(self, point: QPointF) -> tuple[float, float]:
        across, down = point.x() / max(self.width, 1), point.y() / max(self.height, 1)
        return self.x0 + across * (self.x1 - self.x0), self.y1 - down * (self.y1 - self.y0)

    def shifted(self, offset: float) -> "Frame":
        return replace(self, x0=self.x0 + offset, x1=self.x1 + offset)

    def band(self, start: float, end: float, least: float = 1) -> QRectF | None:
        """The full height of a stretch, wide enough to be seen. None when it lies outside."""
        if end < self.x0 or start > self.x1:
            return None
        left, right = max(self.x(start), -10), min(self.x(end), self.width + 10)
        widen = max(least - (right - left), 0) / 2
        return QRectF(left - widen, 0, right - left + 2 * widen, self.height)

    def level(self, painter: QPainter, band: QRectF, value: float) -> None:
        painter.drawLine(QPointF(band.left(), self.y(value)), QPointF(band.right(), self.y(value)))

    def curve(self, painter: QPainter, x: Floats, y: Floats, line: QPen) -> None:
        """NaN breaks it."""
        # Qt strokes a wide, smooth line of many points very slowly.
        many = len(x) > 1500
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not many)
        if many:
            line = QPen(line.color(), 0)
        painter.strokePath(arrayToQPath(self.x(x), np.clip(self.y(y), -5, self.height + 5), "finite"), line)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def write(painter: QPainter, rect: QRectF, text: str, colour: str, align: Qt.AlignmentFlag = CENTRE) -> None:
    """One line, shortened to fit."""
    painter.setPen(tint(colour))
    text = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, int(rect.width()) + 1)
    painter.drawText(rect, align, text)


def fits(painter: QPainter, text: str, width: float) -> bool:
    return painter.fontMetrics().horizontalAdvance(text) <= width


def caption(painter: QPainter, frame: Frame, text: str, top: float = 2, colour: str = "") -> None:
    """In the top left corner, legible over probes."""
    metrics = painter.fontMetrics()
    rect = QRectF(4, top, min(metrics.horizontalAdvance(text) + 6, frame.width - 8), metrics.height() + 1)
    if text:
        painter.fillRect(rect, tint(frame.theme.paper, 0.8))
        write(painter, rect, text, colour or frame.theme.faint)


def legend(painter: QPainter, frame: Frame, entries: Sequence[tuple[str, str, bool]], top: float | None = None) -> None:
    """Labels with their colour and whether their line is dashed, in rows along the bottom or from `top` down."""
    metrics, left, row = painter.fontMetrics(), 4.0, 0
    for label, colour, dashed in entries:
        width = min(metrics.horizontalAdvance(label) + 22, frame.width - 8)
        if left + width > frame.width and left > 4:
            left, row = 4, row + 1
        y = frame.height - 2 - (row + 1) * metrics.height() if top is None else top + row * metrics.height()
        rect = QRectF(left, y, width, metrics.height())
        painter.fillRect(rect, tint(frame.theme.paper, 0.8))
        painter.setPen(pen(colour, 2, dashed))
        painter.drawLine(QPointF(left + 1, rect.center().y()), QPointF(left + 14, rect.center().y()))
        write(painter, rect.adjusted(17, 0, 0, 0), label, frame.theme.text, LEFT)
        left += width
