"""The method panel's parts: a grid of settings, and a step whose settings fold away."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.fields import field_tip, setting_editor, show_value
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.settings import Field, Stored, Value

OnSettingChanged = Callable[[str, Value], None]

_MAIN_CHOICES = ("method", "level")  # the settings that show while their step is folded
_INDENT = 14  # pixels


class SettingsForm(QWidget):
    """It is rebuilt only when its fields change, so that the focus stays where the user is typing."""

    def __init__(self, on_change: OnSettingChanged, with_labels: bool = True) -> None:
        super().__init__()
        self._on_change = on_change
        self._with_labels = with_labels
        self._fields: dict[str, Field] = {}
        self._editors: dict[str, QWidget] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)
        self._grid.setColumnStretch(0, 1 if with_labels else 0)
        self._grid.setColumnStretch(1, 1)

    def fill(self, fields: dict[str, Field], settings: Stored, enabled: bool) -> None:
        if fields != self._fields:
            self._clear()
            self._fields = fields
            for row, (key, field) in enumerate(fields.items()):
                self._add_field(row, key, field)
        for key, editor in self._editors.items():
            show_value(editor, settings.get(key, ""))
        self.setEnabled(enabled)
        self.setVisible(bool(fields))

    def _clear(self) -> None:
        while (item := self._grid.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.setObjectName("")  # so that its successor is found by that name, even before it is deleted
            widget.deleteLater()
        self._editors = {}

    def _add_field(self, row: int, key: str, field: Field) -> None:
        if self._with_labels:
            label = plain_label(field.label, wrap=True)
            label.setToolTip(field_tip(key, field))
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._grid.addWidget(label, row, 0)
        editor = setting_editor(key, field, partial(self._on_change, key))
        editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._grid.addWidget(editor, row, 1)
        self._editors[key] = editor


class FoldingStep:
    """A step's title and main choice on one line, with its other settings below when it is unfolded."""

    def __init__(self, name: str, title: str, on_change: OnSettingChanged, unfolded: bool) -> None:
        self.button = QToolButton(autoRaise=True)
        self.button.setObjectName(name)
        self.button.setText(title)
        self.button.setCheckable(True)
        self.button.setChecked(unfolded)
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setIconSize(QSize(8, 8))
        self._main_choice = SettingsForm(on_change, with_labels=False)
        self._details = SettingsForm(on_change)
        self._details.setContentsMargins(_INDENT, 0, 0, 6)

    def add_to(self, column: QVBoxLayout) -> None:
        title = QHBoxLayout()
        title.addWidget(self.button)
        title.addStretch()
        row = QHBoxLayout()
        row.addLayout(title, stretch=1)
        row.addWidget(self._main_choice, stretch=1)
        column.addLayout(row)
        column.addWidget(self._details)

    def fill(self, fields: dict[str, Field], settings: Stored, enabled: bool, theme: Theme) -> None:
        main_choice = {key: field for key, field in fields.items() if key.partition(".")[2] in _MAIN_CHOICES}
        details = {}
        if self.button.isChecked():
            details = {key: field for key, field in fields.items() if key not in main_choice}
        self.button.setVisible(bool(fields))
        self.button.setArrowType(Qt.ArrowType.DownArrow if details else Qt.ArrowType.RightArrow)
        style = f"QToolButton {{ border: none; padding: 3px 0; color: {theme.text} }}"
        if self.button.styleSheet() != style:  # setting one is slow, even the same again
            self.button.setStyleSheet(style)
        self._main_choice.fill(main_choice, settings, enabled)
        self._details.fill(details, settings, enabled)
