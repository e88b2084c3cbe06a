"""What the MA and contour views have in common: M against A, and a brush that marks probes along the genome."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.theme import pen, tint
from cghdesk.model.probes import Floats

MOST_PROBES = 40_000  # are plenty for a range or a density


def evenly(values: np.ndarray) -> np.ndarray:
    return values[:: len(values) // MOST_PROBES + 1]


def padded(values: Floats, tail: float, least: float) -> tuple[float, float]:
    low, high = np.percentile(evenly(values), [tail, 100 - tail])
    margin = max((high - low) * 0.2, (least - (high - low)) / 2)
    return float(low - margin), float(high + margin)


class IntensityPlot(Plot):
    def __init__(self, controller: Controller, name: str) -> None:
        self.a: Floats | None = None
        self.m: Floats | None = None
        self._brush: QRectF | None = None
        super().__init__(controller, name, gutter=40)
        self.left.setLabel("M")
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def usual(self, values: Floats) -> Floats:
        """Those of the autosomes, for the Y probes of a female are far out."""
        autosomal = self.shared.plotted.result.positions.autosomal if self.shared.plotted else np.zeros(0, bool)
        return evenly(values)[evenly(autosomal)] if evenly(autosomal).any() else values

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        if self._brush:
            painter.setPen(pen(frame.theme.highlight))
            painter.setBrush(tint(frame.theme.highlight, 0.15))
            painter.drawRect(self._brush)

    def clicked(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.shared.set_highlight(None)

    def dragged(self, start: QPointF, point: QPointF, finished: bool) -> None:
        brush, frame = QRectF(start, point).normalized(), self.frame
        self._brush = None if finished else brush
        self.marks.redraw()
        if finished and self.m is not None:
            (left, top), (right, bottom) = frame.data(brush.topLeft()), frame.data(brush.bottomRight())
            # Probes beyond the plot are drawn on its edge, so that is where the brush finds them.
            m = np.clip(self.m, frame.y0, frame.y1)
            inside = (m >= bottom) & (m <= top)
            if self.a is not None:
                a = np.clip(self.a, frame.x0, frame.x1)
                inside &= (a >= left) & (a <= right)
            self.shared.set_highlight(inside)
            self.controller.status_message.emit(f"{int(inside.sum()):,} probes marked. Press Esc to clear them.")
