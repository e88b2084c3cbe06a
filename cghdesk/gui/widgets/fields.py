"""An editor for a setting, made from its declaration."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from cghdesk.gui.widgets.number_box import NumberBox
from cghdesk.gui.widgets.text import tooltip
from cghdesk.model.settings import Field, Value

OnChange = Callable[[Value], None]
_MIN_CHOICE_LETTERS = 6
_CHOICE_LIST_PADDING = 24  # pixels


class _WheelBlocker(QObject):
    """Scrolling past a field must not change a diagnosis."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def choice_box(choices: Mapping[str, str]) -> QComboBox:
    """`choices` gives the text for each value. The box may be narrow, but its list shows every text whole."""
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(_MIN_CHOICE_LETTERS)
    for value, text in choices.items():
        box.addItem(text, value)
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + _CHOICE_LIST_PADDING)
    return box


def field_tip(key: str, field: Field) -> str:
    lines = [field.help]
    if field.limits:
        low, high = field.limits
        lines.append(f"From {low:g} to {high:g} {field.unit}".rstrip())
    return tooltip("\n".join([*lines, f"({key})"]))


def setting_editor(key: str, field: Field, on_change: OnChange) -> QWidget:
    """`on_change` is called for what the user enters, and never for `show_value`."""
    widget = _editor_for(field, on_change)
    widget.setObjectName(key)
    widget.setAccessibleName(field.label)
    widget.setToolTip(field_tip(key, field))
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_WheelBlocker(widget))
    return widget


def _editor_for(field: Field, on_change: OnChange) -> QWidget:
    if field.choices is not None:
        box = choice_box(field.choices)
        box.activated.connect(lambda: on_change(box.currentData()))
        return box
    if isinstance(field.default, bool):
        check = QCheckBox()
        check.toggled.connect(on_change)
        return check
    if isinstance(field.default, str):
        line = QLineEdit()
        line.editingFinished.connect(lambda: on_change(line.text()) if line.isModified() else None)
        return line
    number = NumberBox(field)
    number.valueChanged.connect(lambda value: on_change(int(value) if number.is_integer else value))
    return number


def show_value(widget: QWidget, value: Value) -> None:
    with QSignalBlocker(widget):
        if isinstance(widget, QComboBox):
            widget.setCurrentIndex(widget.findData(value))
        elif isinstance(widget, QCheckBox):
            widget.setChecked(bool(value))
        elif isinstance(widget, QLineEdit):
            widget.setText(str(value))
        elif isinstance(widget, NumberBox) and widget.value() != value:  # else it keeps what is being typed
            widget.set_exact_value(float(value))
