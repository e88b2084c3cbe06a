"""A tab that fills itself only while it can be seen."""

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from cghdesk.gui.controller import Controller


class LazyTab(QWidget):
    def __init__(self, controller: Controller, *signals: SignalInstance) -> None:
        super().__init__()
        self.controller, self._stale = controller, True
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._catch_up)
        for signal in (controller.state.look_changed, *signals):
            signal.connect(self.outdate)

    def outdate(self) -> None:
        self._stale = True
        self._timer.start()

    def _catch_up(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            self.fill()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def fill(self) -> None:
        raise NotImplementedError
