"""A tab that fills itself only while it can be seen."""

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from cghdesk.gui.controller import Controller


class LazyTab(QWidget):
    """Subclasses write `fill`. It runs once after any number of `signals`, or of changes to the look."""

    def __init__(self, controller: Controller, *signals: SignalInstance) -> None:
        super().__init__()
        self.controller = controller
        self._stale = True
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._fill_if_stale)
        for signal in (controller.state.look_changed, *signals):
            signal.connect(self.mark_stale)

    def mark_stale(self) -> None:
        self._stale = True
        self._timer.start()

    def _fill_if_stale(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            self.fill()

    def showEvent(self, event: QShowEvent) -> None:
        self._fill_if_stale()

    def fill(self) -> None:
        raise NotImplementedError
