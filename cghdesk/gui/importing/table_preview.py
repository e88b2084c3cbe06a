"""A plain table's first rows, with a role over each column that the user can correct."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from cghdesk.gui.widgets.fields import choice_box, setting_editor, show_value
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.settings import ImportSettings, fields_of
from cghdesk.workflow.importing.preview import ROLE_TITLES, TableLayout, TablePreview

_MOST_ROWS = 12
_MOST_COLUMNS = 60  # further columns keep the role that was guessed

# In characters.
_LONGEST_NAME = 50
_LONGEST_TITLE = 40
_LONGEST_CELL = 80

# In pixels.
_ROW_PADDING = 8
_ROLE_PADDING = 34
_UNIT_BOX_WIDTH = 110


class TablePreviewPane(QWidget):
    corrected = Signal(object)  # with the new TableLayout

    def __init__(self) -> None:
        super().__init__()
        self._preview: TablePreview | None = None
        self.roles: list[QComboBox] = []

        self.table = QTableWidget()
        self.table.setAccessibleName("Table preview")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        metrics = self.fontMetrics()
        self.table.verticalHeader().setDefaultSectionSize(metrics.height() + _ROW_PADDING)
        role_width = metrics.horizontalAdvance("Reference signal") + _ROLE_PADDING
        self.table.horizontalHeader().setDefaultSectionSize(role_width)

        self._title = plain_label(bold=True)
        bar = QHBoxLayout()
        bar.addWidget(self._title, stretch=1)
        self._value_scale = self._add_unit_box(bar, "value_scale")
        self._position_unit = self._add_unit_box(bar, "position_unit")

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addLayout(bar)
        column.addWidget(self.table)

    def _add_unit_box(self, bar: QHBoxLayout, name: str) -> QWidget:
        field = fields_of(ImportSettings)[name]
        choices = {value: text for value, text in (field.choices or {}).items() if value != "auto"}
        box = setting_editor(f"import.{name}", replace(field, choices=choices), lambda _: self._announce_layout())
        box.setMinimumWidth(_UNIT_BOX_WIDTH)
        bar.addWidget(plain_label(field.label))
        bar.addWidget(box)
        return box

    @property
    def header(self) -> tuple[str, ...]:
        return self._preview.header if self._preview else ()

    def show_table(self, preview: TablePreview, name: str) -> None:
        self._title.setText(f"Check the columns of {name[:_LONGEST_NAME]}")
        old = self._preview
        self._preview = preview
        if old is None or old.header != preview.header or old.rows != preview.rows:
            self._fill_cells(preview)
        for box, role in zip(self.roles, preview.layout.roles, strict=False):
            show_value(box, role)
        show_value(self._value_scale, preview.layout.value_scale)
        show_value(self._position_unit, preview.layout.position_unit)

    def _fill_cells(self, preview: TablePreview) -> None:
        """The first row holds the boxes for the roles."""
        header = preview.header[:_MOST_COLUMNS]
        rows = preview.rows[:_MOST_ROWS]
        self.table.setRowCount(0)
        self.table.setColumnCount(len(header))
        self.table.setRowCount(1 + len(rows))
        self.table.setHorizontalHeaderLabels([title[:_LONGEST_TITLE] for title in header])
        self.roles = [choice_box(ROLE_TITLES) for _ in header]
        for column, box in enumerate(self.roles):
            box.activated.connect(self._announce_layout)
            self.table.setCellWidget(0, column, box)
            for row, cells in enumerate(rows, start=1):
                self.table.setItem(row, column, QTableWidgetItem(cells[column][:_LONGEST_CELL]))

    def _announce_layout(self) -> None:
        if self._preview is None:
            return
        unseen_roles = self._preview.layout.roles[len(self.roles) :]
        layout = TableLayout(
            roles=(*(box.currentData() for box in self.roles), *unseen_roles),
            value_scale=self._value_scale.property("currentData"),
            position_unit=self._position_unit.property("currentData"),
        )
        self.corrected.emit(layout)
