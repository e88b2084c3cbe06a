"""The manual, from the Markdown pages under resources/manual."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextCursor,
    QTextDocument,
    QTextTable,
    QTextTableCellFormat,
    QTextTableFormat,
)
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QListWidget, QTextBrowser, QVBoxLayout, QWidget

from cghdesk.locations import resource

_PICTURE_WIDTH = 760


def contents() -> dict[str, str]:
    """Titles by file name, in the order of the index page."""
    links = re.findall(r"\[([^]]+)]\(([\w-]+\.md)\)", resource("manual", "README.md").read_text("utf-8"))
    return {name: title for title, name in links}


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Screenshots are shrunk to the page, smoothly."""
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        picture, scale = QImage(str(resource("manual", QUrl(name).path()))), self.devicePixelRatioF()
        width = min(picture.width(), _PICTURE_WIDTH)
        picture = picture.scaledToWidth(round(width * scale), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(scale)
        return picture


class ManualDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("cghdesk Manual")
        self._names = list(titles := contents())
        self.titles, self.page = (QListWidget(), _Pages(openLinks=False))
        self.titles.setAccessibleName("Contents")
        self.search = QLineEdit(placeholderText="Find on this page")
        self.titles.addItems(list(titles.values()))
        self.titles.setFixedWidth(self.titles.sizeHintForColumn(0) + 20)
        row, right = QHBoxLayout(self), QVBoxLayout()
        row.addWidget(self.titles)
        row.addLayout(right)
        right.addWidget(self.page)
        right.addWidget(self.search)
        self.page.anchorClicked.connect(self._follow)
        self.search.returnPressed.connect(self._find)
        self.titles.currentRowChanged.connect(self._show)
        self.titles.setCurrentRow(0)
        self.resize(self.titles.width() + _PICTURE_WIDTH + 90, parent.height() - 60)

    def _show(self, row: int) -> None:
        document = self.page.document()
        document.setDocumentMargin(14)
        self.page.setMarkdown(resource("manual", self._names[row]).read_text("utf-8"))
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                self._rule(table)

    def _rule(self, table: QTextTable) -> None:
        """A line under each row, and none elsewhere."""
        frame, cell = QTextTableFormat(table.format()), QTextTableCellFormat()
        frame.setBorder(0)
        frame.setCellSpacing(0)
        frame.setBottomMargin(10)
        table.setFormat(frame)
        cell.setPadding(4)
        cell.setBottomBorder(1)
        cell.setBottomBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
        cell.setBottomBorderBrush(self.palette().mid())
        for row in range(table.rows()):
            for column in range(table.columns()):
                table.cellAt(row, column).setFormat(cell)

    def _follow(self, link: QUrl) -> None:
        if link.path() in self._names:
            self.titles.setCurrentRow(self._names.index(link.path()))
        elif link.scheme() == "https":
            QDesktopServices.openUrl(link)

    def _find(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())
