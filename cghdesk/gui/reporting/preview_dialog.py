"""The report's pages, as they will be saved."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QScrollArea, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.reporting.pages import PAGE_HEIGHT, PAGE_WIDTH, Document
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.words import counted

_GAP, _KEPT_PAGES = 14, 6


class _Sheets(QWidget):
    """A page is drawn on a worker when it comes into sight."""

    def __init__(self, controller: Controller, document: Document) -> None:
        super().__init__()
        self._controller, self._document = controller, document
        self.pictures: dict[int, QImage | None] = {}
        self.open = True
        self.setFixedSize(PAGE_WIDTH + 2 * _GAP, len(document.pages) * (PAGE_HEIGHT + _GAP) + _GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor("#7d8590"))
            for number in range(len(self._document.pages)):
                place = QRectF(_GAP, _GAP + number * (PAGE_HEIGHT + _GAP), PAGE_WIDTH, PAGE_HEIGHT)
                if place.intersects(event.rect()):
                    painter.fillRect(place, Qt.GlobalColor.white)
                    if number not in self.pictures:
                        self._request(number)
                    elif (picture := self.pictures[number]) is not None:
                        painter.drawImage(place.topLeft(), picture)

    def _request(self, number: int) -> None:
        def show(picture: QImage) -> None:
            if self.open:
                self.pictures = {n: kept for n, kept in self.pictures.items() if abs(n - number) < _KEPT_PAGES} | {
                    number: picture
                }
                self.update()

        self.pictures[number], scale = None, self.devicePixelRatioF()
        self._controller.views.submit(Job(lambda _: self._document.picture(number, scale), on_done=show))


class ReportDialog(QDialog):
    def __init__(self, controller: Controller, document: Document, save: Callable[[], None]) -> None:
        super().__init__(controller.window)
        self.setWindowTitle("Report")
        self.sheets, scroll = _Sheets(controller, document), QScrollArea(alignment=Qt.AlignmentFlag.AlignHCenter)
        scroll.setWidget(self.sheets)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.ok = buttons.addButton("Save PDF…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(save)
        column = QVBoxLayout(self)
        column.addWidget(
            plain_label(
                f"{counted(len(document.pages), 'page')}, A4. Identifiers and a conclusion come from Sample, Details.",
                faint=True,
            )
        )
        column.addWidget(scroll)
        column.addWidget(buttons)
        self.resize(self.sheets.width() + 44, controller.window.height() - 40)

    def done(self, result: int) -> None:
        self.sheets.open = False
        super().done(result)
