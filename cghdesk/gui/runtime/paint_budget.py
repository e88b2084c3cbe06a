"""Keeps the window answering while large plots are drawn."""

import time

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QGraphicsItem

_BUDGET = 0.03  # seconds of work, after which the window sees to the mouse and keys first


class PaintBudget(QTimer):
    """Spreads the drawing of many large plots over several turns of the event loop."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, singleShot=True, interval=0)
        self._postponed: list[QGraphicsItem] = []
        self._turn_start = 0.0
        self.timeout.connect(self._repaint_postponed)

    def start_turn(self) -> None:
        """Starts the clock. Other work in this turn may do so early, and so count against the drawing."""
        if not self.isActive():
            self._turn_start = time.perf_counter()
            self.start()

    def allows(self, layer: QGraphicsItem) -> bool:
        """Whether there is time left in this turn. If not, the layer is painted again in the next."""
        self.start_turn()
        if time.perf_counter() - self._turn_start > _BUDGET:
            self._postponed.append(layer)
            return False
        return True

    def close(self) -> None:
        self._postponed.clear()

    def _repaint_postponed(self) -> None:
        while self._postponed:
            self._postponed.pop().update()
