"""A read-only table of plain text, which sorts by value and copies as a spreadsheet expects."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QTableView

from cghdesk.gui.widgets.text import CENTRE, LEFT, RIGHT, single_line, tooltip
from cghdesk.workflow.reporting.safe_text import bare_cell

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

# Only so many rows are looked at, so that a long table fills quickly.
_ROWS_FOR_ALIGNMENT = 50
_ROWS_FOR_WIDTH = 200

# In characters.
_LONGEST_TEXT = 400
_LONGEST_MEASURED = 80
_LONGEST_WITHOUT_TIP = 20

# In pixels.
_WIDEST_COLUMN = 300
_TITLE_PADDING = 14
_TEXT_PADDING = 16
_NUMBER_PADDING = 23
_ROW_PADDING = 7

# A cell's width over that of its text in the plain font.
_BOLD_WIDENING = 1.15
_PLAIN_WIDENING = 1.02


@dataclass(frozen=True)
class Cell:
    text: str = ""
    value: Any = None  # to sort by; a number also sets the cell to the right
    _: KW_ONLY
    colour: str = ""
    background: QColor | None = None
    bold: bool = False
    struck: bool = False
    tip: str = ""
    centred: bool = False

    @property
    def is_number(self) -> bool:
        return isinstance(self.value, int | float)

    @property
    def sort_key(self) -> Any:
        return self.text.casefold() if self.value is None else self.value

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        if self.centred:
            return CENTRE
        return RIGHT if self.is_number else LEFT

    @property
    def display_text(self) -> str:
        text = single_line(self.text[:_LONGEST_TEXT])
        return f"{text}  " if self.is_number else text  # keeps a number clear of the next column

    @property
    def clipboard_text(self) -> str:
        return self.text if self.is_number else bare_cell(self.text)


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.titles: Sequence[str] = ()
        self.tips: Sequence[str] = ()
        self.rows: Sequence[Sequence[Cell]] = ()
        self.order: list[int] = []  # indices into `rows`, from the top down

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.titles):
            if role == Qt.ItemDataRole.DisplayRole:
                return self.titles[section]
            if role == Qt.ItemDataRole.TextAlignmentRole:
                return self._title_alignment(section)
            if role == Qt.ItemDataRole.ToolTipRole and self.tips:
                return tooltip(self.tips[section])
        return None

    def _title_alignment(self, column: int) -> Qt.AlignmentFlag:
        """Left over plain text, and else centred."""
        for row in self.rows[:_ROWS_FOR_ALIGNMENT]:
            if row[column].text:
                return LEFT if row[column].alignment == LEFT else CENTRE
        return CENTRE

    def data(self, index: Index, role: int = 0) -> Any:
        cell = self.rows[self.order[index.row()]][index.column()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return cell.display_text
            case Qt.ItemDataRole.ToolTipRole:
                may_be_cut_off = len(cell.text) > _LONGEST_WITHOUT_TIP
                return tooltip(cell.tip or (cell.text if may_be_cut_off else ""))
            case Qt.ItemDataRole.ForegroundRole if cell.colour:
                return QColor(cell.colour)
            case Qt.ItemDataRole.BackgroundRole:
                return cell.background
            case Qt.ItemDataRole.TextAlignmentRole:
                return cell.alignment
            case Qt.ItemDataRole.FontRole if cell.bold or cell.struck:
                font = QFont()
                font.setBold(cell.bold)
                font.setStrikeOut(cell.struck)
                return font
        return None


class Table(QTableView):
    """Rows are known by their place in what was given, however they are sorted."""

    def __init__(self, name: str, sortable: bool = False) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.cells = _Model()
        self.setModel(self.cells)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + _ROW_PADDING)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setMinimumSectionSize(16)
        header.setSectionsClickable(sortable)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(sortable)
        header.setSortIndicatorClearable(True)
        if sortable:
            header.sortIndicatorChanged.connect(self._sort_again)

    def fill(self, titles: Sequence[str], rows: Sequence[Sequence[Cell]], tips: Sequence[str] = ()) -> None:
        self.cells.beginResetModel()
        self.cells.titles = titles
        self.cells.rows = rows
        self.cells.tips = tips
        self.cells.order = self._row_order()
        self.cells.endResetModel()
        for column in range(len(titles)):
            self.setColumnWidth(column, self._fitting_width(column))

    def hide_empty_columns(self) -> None:
        """A table without rows keeps all its titles."""
        rows = self.cells.rows
        for column in range(len(self.cells.titles)):
            self.setColumnHidden(column, bool(rows) and not any(row[column].text for row in rows))

    def _fitting_width(self, column: int) -> int:
        # Qt's own fitting asks the model about every cell several times over, which is slow from Python.
        measure = self.fontMetrics().horizontalAdvance
        cells = [row[column] for row in self.cells.rows[:_ROWS_FOR_WIDTH]]
        longest = max(cells, key=lambda cell: len(cell.text), default=Cell())
        widening = _BOLD_WIDENING if longest.bold else _PLAIN_WIDENING
        padding = _NUMBER_PADDING if longest.is_number else _TEXT_PADDING
        cell_width = measure(longest.text[:_LONGEST_MEASURED]) * widening + padding
        title_width = max(map(measure, self.cells.titles[column].split("\n"))) + _TITLE_PADDING
        return int(min(max(cell_width, title_width), _WIDEST_COLUMN))

    def _row_order(self) -> list[int]:
        """Empty cells come last, whichever way a column is sorted."""
        header = self.horizontalHeader()
        column = header.sortIndicatorSection()
        if not header.isSortIndicatorShown() or not 0 <= column < len(self.cells.titles):
            return list(range(len(self.cells.rows)))
        cells = [row[column] for row in self.cells.rows]
        filled = [row for row, cell in enumerate(cells) if cell.text]
        empty = [row for row, cell in enumerate(cells) if not cell.text]
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return sorted(filled, key=lambda row: cells[row].sort_key, reverse=descending) + empty

    def _sort_again(self) -> None:
        selected = self.selected_rows()
        self.fill(self.cells.titles, self.cells.rows, self.cells.tips)
        self.select_rows(selected)

    def selected_rows(self) -> list[int]:
        return [self.cells.order[index.row()] for index in self.selectionModel().selectedRows()]

    def select_rows(self, rows: Sequence[int]) -> None:
        if set(rows) == set(self.selected_rows()):
            return
        selection = self.selectionModel()
        selection.clearSelection()
        column = max(self.columnAt(0), 0)  # one that is in sight, so that the table does not scroll sideways
        for row in rows:
            index = self.cells.index(self.cells.order.index(row), column)
            selection.setCurrentIndex(index, selection.SelectionFlag.Select | selection.SelectionFlag.Rows)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy_selection()
        else:
            super().keyPressEvent(event)

    def _copy_selection(self) -> None:
        lines = ["\t".join(map(single_line, self.cells.titles))]
        for row in self.selected_rows():
            lines.append("\t".join(cell.clipboard_text for cell in self.cells.rows[row]))
        QGuiApplication.clipboard().setText("\n".join(lines))
