"""The manual, from the Markdown pages under resources/manual."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QKeySequence,
    QShortcut,
    QTextCursor,
    QTextDocument,
    QTextTable,
    QTextTableCellFormat,
    QTextTableFormat,
)
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QListWidget, QTextBrowser, QToolTip, QVBoxLayout, QWidget

from cghdesk.locations import resource

_PAGE_LINK = re.compile(r"\[(?P<title>[^]]+)]\((?P<file>[\w-]+\.md)\)")

# In pixels.
_PICTURE_WIDTH = 760
_PAGE_MARGIN = 14
_LIST_PADDING = 20
_DIALOG_PADDING = 90  # the margins and the scroll bar around a picture
_LOWER_THAN_WINDOW = 60


def _source(file: str) -> str:
    return resource("manual", file).read_text("utf-8")


def anchor_of(heading: str) -> str:
    """As Markdown's links name a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def contents() -> dict[str, str]:
    """Titles by file name, in the order of the index page."""
    return {link["file"]: link["title"] for link in _PAGE_LINK.finditer(_source("README.md"))}


class _PageBrowser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Screenshots are shrunk to the page, smoothly."""
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        picture = QImage(str(resource("manual", QUrl(name).path())))
        scale = self.devicePixelRatioF()
        width = min(picture.width(), _PICTURE_WIDTH)
        picture = picture.scaledToWidth(round(width * scale), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(scale)
        return picture


class ManualDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("cghdesk Manual")
        titles_by_file = contents()
        self._files = list(titles_by_file)
        self.titles = QListWidget()
        self.titles.setAccessibleName("Contents")
        self.titles.addItems(list(titles_by_file.values()))
        self.titles.setFixedWidth(self.titles.sizeHintForColumn(0) + _LIST_PADDING)
        self.page = _PageBrowser(openLinks=False)
        self.search = QLineEdit(placeholderText="Find in the manual")
        row = QHBoxLayout(self)
        right = QVBoxLayout()
        row.addWidget(self.titles)
        row.addLayout(right)
        right.addWidget(self.page)
        right.addWidget(self.search)
        self.page.anchorClicked.connect(self._open_link)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.search.returnPressed.connect(self._find_next)
        self.titles.currentRowChanged.connect(self._show_page)
        self.titles.setCurrentRow(0)
        self.resize(self.titles.width() + _PICTURE_WIDTH + _DIALOG_PADDING, parent.height() - _LOWER_THAN_WINDOW)

    def _show_page(self, row: int) -> None:
        document = self.page.document()
        document.setDocumentMargin(_PAGE_MARGIN)
        self.page.setMarkdown(_source(self._files[row]))
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                self._style_table(table)

    def _style_table(self, table: QTextTable) -> None:
        """A line under each row, and none elsewhere."""
        table_format = QTextTableFormat(table.format())
        table_format.setBorder(0)
        table_format.setCellSpacing(0)
        table_format.setBottomMargin(10)
        table.setFormat(table_format)
        cell_format = QTextTableCellFormat()
        cell_format.setPadding(4)
        cell_format.setBottomBorder(1)
        cell_format.setBottomBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
        cell_format.setBottomBorderBrush(self.palette().mid())
        for row in range(table.rows()):
            for column in range(table.columns()):
                table.cellAt(row, column).setFormat(cell_format)

    def _open_link(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        if link.path() in self._files:
            self.titles.setCurrentRow(self._files.index(link.path()))
        if link.hasFragment():
            self._go_to_heading(link.fragment())

    def _go_to_heading(self, anchor: str) -> None:
        block = self.page.document().begin()
        while block.isValid() and not (block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor):
            block = block.next()
        if block.isValid():
            self.page.moveCursor(QTextCursor.MoveOperation.End)  # so that the heading comes to lie at the top
            self.page.setTextCursor(QTextCursor(block))

    def _find_next(self) -> None:
        """On this page, or else on the next that has the words."""
        words = self.search.text()
        if not words or self.page.find(words):
            return
        for step in range(1, len(self._files) + 1):
            row = (self.titles.currentRow() + step) % len(self._files)
            if words.casefold() in _source(self._files[row]).casefold():
                self.titles.setCurrentRow(row)
                self.page.moveCursor(QTextCursor.MoveOperation.Start)
                self.page.find(words)
                return
        QToolTip.showText(
            self.search.mapToGlobal(self.search.rect().topLeft()), "The manual does not have these words."
        )
