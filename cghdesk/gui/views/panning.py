"""Dragging and the wheel, in the plots whose x is the shared range."""

from PySide6.QtCore import QPointF, Qt

from cghdesk.gui.painting.plot import Plot

WHEEL = 0.8  # the share of the range that one notch leaves


class PanningPlot(Plot):
    _grip = 0.0

    def drag_started(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self._grip = self.frame.data(point)[0]

    def dragged(self, start: QPointF, point: QPointF, finished: bool) -> None:
        self.shared.pan(self._grip - self.frame.data(point)[0])

    def scrolled(self, point: QPointF, notches: float) -> None:
        self.shared.zoom(WHEEL**notches, self.frame.data(point)[0])
