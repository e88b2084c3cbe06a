"""What a panel is dragged by. It stands in for Qt's title bar, whose small buttons close a panel by accident."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOption, QWidget

from cghdesk.gui.widgets.text import LEFT

_GRIP_WIDTH = 10  # pixels
_PADDING = 3  # pixels, above and below a title


class DockHandle(QWidget):
    """A grip, with a title beside it if there is one."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip("Drag to move this panel. View, Panels hides it.")

    def sizeHint(self) -> QSize:
        return QSize(_GRIP_WIDTH, self.fontMetrics().height() + 2 * _PADDING)

    def paintEvent(self, event: QPaintEvent) -> None:
        grip = QStyleOption()
        grip.initFrom(self)
        grip.rect.setWidth(_GRIP_WIDTH)
        grip.state |= QStyle.StateFlag.State_Horizontal
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorToolBarHandle, grip, painter, self)
            painter.drawText(self.rect().adjusted(_GRIP_WIDTH + _PADDING, 0, 0, 0), LEFT, self._title)
