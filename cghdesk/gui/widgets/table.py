"""A read-only table of plain text, which sorts by value and copies as a spreadsheet expects."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QTableView

from cghdesk.formats.writers.text import bare_cell
from cghdesk.gui.painting.frame import CENTRE, LEFT, RIGHT
from cghdesk.gui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_WIDEST = 300


@dataclass(frozen=True)
class Cell:
    text: str = ""
    value: Any = None  # to sort by; a number also sets the cell to the right
    colour: str = ""
    ground: QColor | None = None
    bold: bool = False
    struck: bool = False
    tip: str = ""
    centred: bool = False


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.titles: Sequence[str] = ()
        self.tips: Sequence[str] = ()
        self.rows: Sequence[Sequence[Cell]] = ()
        self.order: list[int] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.titles):
            if role == Qt.ItemDataRole.DisplayRole:
                return self.titles[section]
            if role == Qt.ItemDataRole.TextAlignmentRole:
                first = next((row[section] for row in self.rows[:50] if row[section].text), Cell(centred=True))
                return CENTRE if first.centred or isinstance(first.value, int | float) else LEFT
            if role == Qt.ItemDataRole.ToolTipRole and self.tips:
                return tooltip(self.tips[section])
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        cell = self.rows[self.order[index.row()]][index.column()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return " ".join(cell.text[:400].split()) + "  " * isinstance(cell.value, int | float)
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(cell.tip or (cell.text if len(cell.text) > 20 else ""))
            case Qt.ItemDataRole.ForegroundRole if cell.colour:
                return QColor(cell.colour)
            case Qt.ItemDataRole.BackgroundRole:
                return cell.ground
            case Qt.ItemDataRole.TextAlignmentRole:
                return CENTRE if cell.centred else RIGHT if isinstance(cell.value, int | float) else LEFT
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
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setMinimumSectionSize(16)
        header.setSectionsClickable(sortable)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(sortable)
        header.setSortIndicatorClearable(True)
        if sortable:
            header.sortIndicatorChanged.connect(self._resort)

    def fill(self, titles: Sequence[str], rows: Sequence[Sequence[Cell]], tips: Sequence[str] = ()) -> None:
        self.cells.beginResetModel()
        self.cells.titles, self.cells.rows, self.cells.tips = titles, rows, tips
        self.cells.order = self._sorted()
        self.cells.endResetModel()
        # Qt's own fitting asks the model about every cell several times over, which is slow from Python.
        measure = self.fontMetrics().horizontalAdvance
        for column, title in enumerate(titles):
            longest = max((row[column] for row in rows[:200]), key=lambda cell: len(cell.text), default=Cell())
            needed = measure(longest.text[:80]) * (1.15 if longest.bold else 1.02) + (
                23 if isinstance(longest.value, int | float) else 16
            )
            self.setColumnWidth(column, int(min(max(needed, measure(title) + 14), _WIDEST)))

    def _sorted(self) -> list[int]:
        header, rows = self.horizontalHeader(), self.cells.rows
        column = header.sortIndicatorSection()
        if not header.isSortIndicatorShown() or not 0 <= column < len(self.cells.titles):
            return list(range(len(rows)))
        keys = [row[column].text.casefold() if row[column].value is None else row[column].value for row in rows]
        filled = [number for number, row in enumerate(rows) if row[column].text]
        filled.sort(key=keys.__getitem__, reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder)
        return filled + [number for number, row in enumerate(rows) if not row[column].text]

    def _resort(self) -> None:
        chosen = self.chosen()
        self.fill(self.cells.titles, self.cells.rows, self.cells.tips)
        self.choose(chosen)

    def chosen(self) -> list[int]:
        return [self.cells.order[index.row()] for index in self.selectionModel().selectedRows()]

    def choose(self, rows: Sequence[int]) -> None:
        if set(rows) != set(self.chosen()):
            selection, flag = self.selectionModel(), self.selectionModel().SelectionFlag
            selection.clearSelection()
            for row in rows:
                index = self.cells.index(self.cells.order.index(row), max(self.columnAt(0), 0))
                selection.setCurrentIndex(index, flag.Select | flag.Rows)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            rows = [self.cells.rows[row] for row in self.chosen()]
            lines = (
                "\t".join(c.text if isinstance(c.value, int | float) else bare_cell(c.text) for c in row)
                for row in rows
            )
            QGuiApplication.clipboard().setText("\n".join(["\t".join(self.cells.titles), *lines]))
        else:
            super().keyPressEvent(event)
