"""A plain table's first rows, with the roles of its columns, its scale and its unit for the user to correct."""

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from cghdesk.gui.importing.file_rows import import_field, stated_choices
from cghdesk.gui.importing.role_table import RoleTable
from cghdesk.gui.widgets.elided_label import ElidedLabel
from cghdesk.gui.widgets.fields import setting_editor, show_value
from cghdesk.gui.widgets.text import plain_label
from cghdesk.workflow.importing.answers import SCALE, UNIT
from cghdesk.workflow.importing.preview import ROLE_TITLES, TableLayout, TablePreview

_UNIT_BOX_WIDTH = 100  # pixels


class TablePreviewPane(QWidget):
    corrected = Signal(object)  # with the new TableLayout

    def __init__(self) -> None:
        super().__init__()
        self.table = RoleTable("Table preview", ROLE_TITLES)
        self.table.corrected.connect(self._announce_layout)

        self._title = ElidedLabel(bold=True)
        self._boxes: dict[str, QWidget] = {}
        self._labels: dict[str, QLabel] = {}
        bar = QHBoxLayout()
        bar.addWidget(self._title, stretch=1)
        self._add_box(bar, SCALE)
        self._add_box(bar, UNIT)

        column = QVBoxLayout(self)
        column.setContentsMargins(4, 4, 4, 4)
        column.addLayout(bar)
        column.addWidget(self.table)

    def _add_box(self, bar: QHBoxLayout, key: str) -> None:
        field = replace(import_field(key), choices=stated_choices(key))
        self._boxes[key] = setting_editor(key, field, lambda _: self._announce_layout())
        self._boxes[key].setMinimumWidth(_UNIT_BOX_WIDTH)
        self._labels[key] = plain_label(field.label)
        bar.addWidget(self._labels[key])
        bar.addWidget(self._boxes[key])

    def show_table(self, preview: TablePreview, name: str, asked: Collection[str]) -> None:
        """The scale or the unit is not shown here while it is `asked` among the dialog's questions."""
        self._title.show_text(name)
        self.table.show_rows(preview.header, preview.rows, preview.layout.roles)
        show_value(self._boxes[SCALE], preview.layout.value_scale)
        show_value(self._boxes[UNIT], preview.layout.position_unit)
        for key, box in self._boxes.items():
            box.setVisible(key not in asked)
            self._labels[key].setVisible(key not in asked)

    def _announce_layout(self) -> None:
        layout = TableLayout(
            roles=self.table.roles,
            value_scale=self._boxes[SCALE].property("currentData"),
            position_unit=self._boxes[UNIT].property("currentData"),
        )
        self.corrected.emit(layout)
