"""What is running, how far it is, and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QToolButton, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.text import label

_DELAY = 250  # ms; shorter work would only make the bar flicker


class ProgressStrip(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(visible=False)
        self._controller, self.step = controller, label(faint=True)
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setMaximumWidth(180)
        self.bar.setMaximumHeight(12)
        self.cancel = QToolButton()
        self.cancel.setText("Cancel")
        self.cancel.setMaximumHeight(20)
        self.cancel.clicked.connect(controller.cancel)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addStretch()
        for widget in (self.step, self.bar, self.cancel):
            row.addWidget(widget)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self.show)
        for lane in controller.lanes:
            lane.changed.connect(self._follow)
            lane.progressed.connect(self._advance)

    def _follow(self) -> None:
        if not any(job.title for lane in self._controller.lanes for job in lane.jobs):
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _advance(self, done: float, step: str) -> None:
        self.bar.setValue(round(1000 * done))
        self.step.setText(" ".join(step.split())[:80])
