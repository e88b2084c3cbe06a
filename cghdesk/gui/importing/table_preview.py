"""A plain table's first rows, with a role over each column that the user can correct."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from cghdesk import workflow
from cghdesk.gui.widgets.fields import choice_box, setting_editor, show_value
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.settings import ImportSettings, fields_of

if TYPE_CHECKING:
    from cghdesk.workflow.importing.loading import TablePreview

_ROWS, _COLUMNS = 12, 60  # further columns keep the role that was guessed


class TablePreviewPane(QWidget):
    corrected = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._preview: TablePreview | None = None
        self.roles: list[QComboBox] = []
        self.table = QTableWidget()
        self.table.setAccessibleName("Table preview")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.table.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("Reference signal") + 34
        )
        column, bar = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 4, 0, 0)
        self.title = plain_label(bold=True)
        bar.addWidget(self.title, 1)
        self.units: dict[str, QWidget] = {}
        for name in ("value_scale", "position_unit"):
            field = fields_of(ImportSettings)[name]
            choices = {value: text for value, text in (field.choices or {}).items() if value != "auto"}
            self.units[name] = setting_editor(
                f"import.{name}", replace(field, choices=choices), lambda _: self._correct()
            )
            self.units[name].setMinimumWidth(110)
            bar.addWidget(plain_label(field.label))
            bar.addWidget(self.units[name])
        column.addLayout(bar)
        column.addWidget(self.table)

    @property
    def header(self) -> tuple[str, ...]:
        return self._preview.header if self._preview else ()

    def show_table(self, preview: "TablePreview", name: str) -> None:
        self.title.setText(f"Check the columns of {name[:50]}")
        old, self._preview = self._preview, preview
        if old is None or (old.header, old.rows) != (preview.header, preview.rows):
            header, rows = preview.header[:_COLUMNS], preview.rows[:_ROWS]
            self.table.setRowCount(0)
            self.table.setColumnCount(len(header))
            self.table.setRowCount(1 + len(rows))
            self.table.setHorizontalHeaderLabels([title[:40] for title in header])
            self.roles = [choice_box(workflow.loading.ROLES) for _ in header]
            for column, box in enumerate(self.roles):
                box.activated.connect(self._correct)
                self.table.setCellWidget(0, column, box)
                for row, cells in enumerate(rows, 1):
                    self.table.setItem(row, column, QTableWidgetItem(cells[column][:80]))
        for box, role in zip(self.roles, preview.layout.roles, strict=False):
            show_value(box, role)
        for name, widget in self.units.items():
            show_value(widget, getattr(preview.layout, name))

    def _correct(self) -> None:
        if self._preview:
            roles = (*(box.currentData() for box in self.roles), *self._preview.layout.roles[len(self.roles) :])
            units = {name: widget.property("currentData") for name, widget in self.units.items()}
            self.corrected.emit(workflow.loading.TableLayout(roles, **units))
