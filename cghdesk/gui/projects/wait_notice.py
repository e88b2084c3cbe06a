"""Says in the middle of the window what it is waiting for, as long as it has no plots to show."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.text import plain_label, single_line
from cghdesk.model.samples import Status

_BAR_WIDTH = 260  # pixels
_CENTRED = Qt.AlignmentFlag.AlignHCenter


class WaitNotice(QFrame):
    """It covers the empty views, which are its parent."""

    def __init__(self, controller: Controller, views: QWidget) -> None:
        super().__init__(views)
        self.setAutoFillBackground(True)
        self.hide()
        self._views = views
        self._state = controller.state
        self._batches = controller.batches
        self.step = plain_label(size=1.3, wrap=True)
        self.step.setAlignment(_CENTRED)
        bar = QProgressBar(maximum=0, textVisible=False)
        bar.setFixedWidth(_BAR_WIDTH)
        column = QVBoxLayout(self)
        column.addStretch()
        column.addWidget(self.step)
        column.addWidget(bar, alignment=_CENTRED)
        column.addStretch()
        views.installEventFilter(self)
        self._batches.progressed.connect(self._show_step)
        self._batches.changed.connect(self._show_or_hide)
        self._state.sample_view_changed.connect(self._show_or_hide)

    def _show_step(self, _: float, step: str) -> None:
        if step:
            self.step.setText(single_line(step))

    def _show_or_hide(self) -> None:
        shown = self._state.sample_view
        is_empty = shown is None or shown.sample.status is Status.NOT_ANALYSED
        self.setGeometry(self._views.rect())
        self.setVisible(is_empty and bool(self._batches.jobs))
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._views.rect())
        return False
