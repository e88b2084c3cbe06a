"""A file's first rows, under a box for each column's role."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem

from cghdesk.gui.widgets.fields import choice_box, show_value
from cghdesk.gui.widgets.text import single_line, tooltip

Rows = Sequence[tuple[str, ...]]

_MOST_ROWS = 12
_MOST_COLUMNS = 60  # further columns keep the role that was guessed

_LONGEST_CELL = 80  # characters

# In pixels.
_ROW_PADDING = 8
_ROLE_PADDING = 34
_TITLE_PADDING = 16
_WIDEST_TITLE = 260


class RoleTable(QTableWidget):
    corrected = Signal()

    def __init__(self, name: str, role_titles: Mapping[str, str]) -> None:
        super().__init__()
        self._role_titles = role_titles
        self._content: tuple[tuple[str, ...], Rows] = ((), ())
        self._given_roles: tuple[str, ...] = ()
        self.boxes: list[QComboBox] = []
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)  # in bold, a title would not fit
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + _ROW_PADDING)
        self.horizontalHeader().setDefaultSectionSize(metrics.horizontalAdvance("Reference signal") + _ROLE_PADDING)

    @property
    def header(self) -> tuple[str, ...]:
        return self._content[0]

    @property
    def roles(self) -> tuple[str, ...]:
        return (*(box.currentData() for box in self.boxes), *self._given_roles[len(self.boxes) :])

    def show_rows(self, header: tuple[str, ...], rows: Rows, roles: tuple[str, ...]) -> None:
        if self._content != (header, rows):
            self._content = (header, rows)
            self._fill_cells(header[:_MOST_COLUMNS], rows[:_MOST_ROWS])
        self._given_roles = roles
        for box, role in zip(self.boxes, roles, strict=False):
            show_value(box, role)

    def _fill_cells(self, header: tuple[str, ...], rows: Rows) -> None:
        """The first row holds the boxes."""
        self.setRowCount(0)
        self.setColumnCount(len(header))
        self.setRowCount(1 + len(rows))
        for column, title in enumerate(header):
            self._show_title(column, title)
        self.boxes = [choice_box(self._role_titles) for _ in header]
        for column, box in enumerate(self.boxes):
            box.activated.connect(self.corrected)
            self.setCellWidget(0, column, box)
        for row, cells in enumerate(rows, start=1):
            for column, cell in enumerate(cells[: len(header)]):
                self.setItem(row, column, QTableWidgetItem(cell[:_LONGEST_CELL]))

    def _show_title(self, column: int, title: str) -> None:
        """A long one is shortened in the middle, for samples' titles differ at either end. Its tip has it whole."""
        metrics = self.fontMetrics()
        item = QTableWidgetItem(metrics.elidedText(single_line(title), Qt.TextElideMode.ElideMiddle, _WIDEST_TITLE))
        item.setToolTip(tooltip(title))
        self.setHorizontalHeaderItem(column, item)
        title_width = metrics.horizontalAdvance(item.text()) + _TITLE_PADDING
        self.setColumnWidth(column, max(title_width, self.horizontalHeader().defaultSectionSize()))
