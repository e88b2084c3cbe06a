"""Keeps the window answering while large plots are drawn."""

import time

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QGraphicsItem

_BUDGET = 0.03  # seconds of work, after which the window sees to the mouse and keys first


class PaintBudget(QTimer):
    """Spreads the drawing of many large plots over several turns of the event loop."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, singleShot=True, interval=0)
        self.waiting: list[QGraphicsItem] = []
        self._began = 0.0
        self.timeout.connect(self._next)

    def begin(self) -> None:
        """Other work in this turn may start the clock early, and so count against the drawing."""
        if not self.isActive():
            self._began = time.perf_counter()
            self.start()

    def allows(self, layer: QGraphicsItem) -> bool:
        self.begin()
        if time.perf_counter() - self._began > _BUDGET:
            self.waiting.append(layer)
            return False
        return True

    def _next(self) -> None:
        while self.waiting:
            self.waiting.pop().update()
