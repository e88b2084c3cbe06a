"""What is running, how far it is, and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QToolButton, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.text import plain_label, single_line

_DELAY = 250  # ms; shorter work would only make the bar flicker
_BAR_STEPS = 1000
_LONGEST_STEP_TEXT = 80  # characters


class ProgressStrip(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__(visible=False)
        self._queues = controller.queues
        self.step = plain_label(faint=True)
        self.bar = QProgressBar(maximum=_BAR_STEPS, textVisible=False)
        self.bar.setMaximumSize(180, 12)
        self.cancel = QToolButton()
        self.cancel.setText("Cancel")
        self.cancel.setMaximumHeight(20)
        self.cancel.clicked.connect(controller.cancel)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addStretch()
        for widget in (self.step, self.bar, self.cancel):
            row.addWidget(widget)
        self._show_timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._show_timer.timeout.connect(self.show)
        for queue in self._queues:
            queue.changed.connect(self._show_or_hide)
            queue.progressed.connect(self._show_progress)

    def _show_or_hide(self) -> None:
        if not any(job.cancellable for queue in self._queues for job in queue.jobs):
            self._show_timer.stop()
            self.hide()
        elif not self._show_timer.isActive():
            self._show_timer.start()

    def _show_progress(self, done: float, step: str) -> None:
        self.bar.setValue(round(_BAR_STEPS * done))
        self.step.setText(single_line(step)[:_LONGEST_STEP_TEXT])
