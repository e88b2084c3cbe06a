"""A label that never widens its window, and shows it when its text is cut short."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QLabel

from cghdesk.gui.widgets.text import plain_label, single_line, tooltip

_MIN_WIDTH = 40  # pixels


class ElidedLabel(QLabel):
    """One line that shortens to fit, with the whole text as its tip."""

    def __init__(self, *, bold: bool = False, size: float = 1) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setFont(plain_label(bold=bold, size=size).font())
        self.setMinimumWidth(_MIN_WIDTH)

    def show_text(self, text: str, colour: str = "") -> None:
        self.setText(single_line(text))
        self.setToolTip(tooltip(text))
        if colour:
            palette = self.palette()
            palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
            self.setPalette(palette)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)
