"""Dragging and the wheel, in the plots whose x is the shared range."""

from PySide6.QtCore import QPointF, Qt

from cghdesk.gui.painting.plot import Plot

ZOOM_PER_NOTCH = 0.8  # the share of the range that one notch of the wheel leaves


class PanningPlot(Plot):
    _grabbed_x = 0.0  # the position that stays under the pointer during a drag

    def on_drag_start(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self._grabbed_x = self.x_at(point)

    def on_drag(self, start: QPointF, point: QPointF, finished: bool) -> None:
        self.state.pan(self._grabbed_x - self.x_at(point))

    def on_wheel(self, point: QPointF, notches: float) -> None:
        self.state.zoom(ZOOM_PER_NOTCH**notches, about=self.x_at(point))
