"""The report's pages, as they will be saved."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.reporting.pages import PAGE_HEIGHT, PAGE_WIDTH, Document
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted

_BACKGROUND = "#7d8590"
_KEPT_PAGES = 5  # on either side of the one that was drawn last

# In pixels.
_GAP = 14
_DIALOG_PADDING = 44  # the margins and the scroll bar
_LOWER_THAN_WINDOW = 40


class _Sheets(QWidget):
    """A page is drawn on a worker when it comes into sight."""

    def __init__(self, controller: Controller, document: Document) -> None:
        super().__init__()
        self._controller = controller
        self._document = document
        self.pictures: dict[int, QImage | None] = {}  # by page; None while it is being drawn
        self.is_open = True
        self.setFixedSize(PAGE_WIDTH + 2 * _GAP, len(document.pages) * (PAGE_HEIGHT + _GAP) + _GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(_BACKGROUND))
            for number in range(len(self._document.pages)):
                rect = QRectF(_GAP, _GAP + number * (PAGE_HEIGHT + _GAP), PAGE_WIDTH, PAGE_HEIGHT)
                if rect.intersects(event.rect()):
                    self._paint_page(painter, rect, number)

    def _paint_page(self, painter: QPainter, rect: QRectF, number: int) -> None:
        painter.fillRect(rect, Qt.GlobalColor.white)
        if number not in self.pictures:
            self._request_page(number)
        elif (picture := self.pictures[number]) is not None:
            painter.drawImage(rect.topLeft(), picture)

    def _request_page(self, number: int) -> None:
        self.pictures[number] = None
        scale = self.devicePixelRatioF()
        job = Job(lambda _: self._document.picture(number, scale), on_done=partial(self._keep_page, number))
        self._controller.views.submit(job)

    def _keep_page(self, number: int, picture: QImage) -> None:
        if self.is_open:
            self.pictures = {page: kept for page, kept in self.pictures.items() if abs(page - number) <= _KEPT_PAGES}
            self.pictures[number] = picture
            self.update()


class ReportDialog(QDialog):
    def __init__(self, controller: Controller, document: Document, save: Callable[[], None]) -> None:
        super().__init__(controller.window)
        self.setWindowTitle("Report")
        about = (
            f"{counted(len(document.pages), 'page')}, A4. The patient and the conclusion come from Sample > Details."
        )
        self.sheets = _Sheets(controller, document)
        scroll = QScrollArea(alignment=Qt.AlignmentFlag.AlignHCenter)
        scroll.setWidget(self.sheets)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.ok = buttons.addButton("Save PDF…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(save)

        column = QVBoxLayout(self)
        self._top = QHBoxLayout()
        self._top.addWidget(plain_label(about, faint=True), stretch=1)
        column.addLayout(self._top)
        self.warning = plain_label(document.warning, bold=True, wrap=True)
        column.addWidget(self.warning)
        self.warning.setVisible(bool(document.warning))
        column.addWidget(scroll)
        column.addWidget(buttons)
        self.resize(self.sheets.width() + _DIALOG_PADDING, controller.window.height() - _LOWER_THAN_WINDOW)

    def offer_versions(self, sample: Sample, shown: int, show: Callable[[int], None]) -> None:
        """Choosing another closes this dialog, and `show` opens one on that version."""
        if not sample.earlier_versions:
            return
        titles = [f"signed {version.time[:10]}, replaced" for version in sample.earlier_versions]
        titles.append(f"signed {sample.signed.time[:10]}" if sample.signed else "draft")
        self.versions = QComboBox()
        self.versions.setAccessibleName("Version")
        self.versions.addItems([f"Version {number}: {title}" for number, title in enumerate(titles, 1)])
        self.versions.setCurrentIndex(shown - 1)
        self.versions.activated.connect(lambda index: show(index + 1))
        self.versions.activated.connect(self.reject)
        self._top.addWidget(self.versions)

    def done(self, result: int) -> None:
        self.sheets.is_open = False
        super().done(result)
