"""An editor for a setting, made from its declaration."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from cghdesk.gui.widgets.text import tooltip
from cghdesk.model.settings import Field, Value


class _NoWheel(QObject):
    """Scrolling past a field must not change a diagnosis."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


class _Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return f"{value:.4f}".rstrip("0").rstrip(".")

    def valueFromText(self, text: str) -> float:
        return super().valueFromText(self._local(text))

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(self._local(text), position)[0], text, position

    def _local(self, text: str) -> str:
        """A point and a comma both mark the decimals. No limit here needs a thousands sign."""
        return text.replace(",", ".").replace(".", self.locale().decimalPoint(), 1) if self.decimals() else text


def choice_box(choices: dict[str, str]) -> QComboBox:
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(6)
    for value, text in choices.items():
        box.addItem(text, value)
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
    return box


def field_tip(key: str, field: Field) -> str:
    limits = f"\nFrom {field.limits[0]:g} to {field.limits[1]:g} {field.unit}".rstrip() if field.limits else ""
    return tooltip(f"{field.help}{limits}\n({key})")


def setting_editor(key: str, field: Field, changed: Callable[[Value], None]) -> QWidget:
    widget: QWidget
    if field.choices is not None:
        widget = box = choice_box(dict(field.choices))
        box.activated.connect(lambda: changed(box.currentData()))
    elif isinstance(field.default, bool):
        widget = check = QCheckBox()
        check.toggled.connect(changed)
    elif isinstance(field.default, str):
        widget = line = QLineEdit()
        line.editingFinished.connect(lambda: changed(line.text()) if line.isModified() else None)
    else:
        widget = number = _Number(suffix=f" {field.unit}".rstrip())
        number.setKeyboardTracking(False)
        whole, (low, high) = isinstance(field.default, int), field.limits or (-1e9, 1e9)
        number.setDecimals(0 if whole else 4)
        number.setRange(low, high)
        number.setSingleStep(1 if whole or high - low > 50 else 0.05)
        if 0 < field.default < 0.05:
            number.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        number.setMinimumWidth(70)
        number.valueChanged.connect(lambda value: changed(int(value) if whole else value))
    widget.setObjectName(key)
    widget.setAccessibleName(field.label)
    widget.setToolTip(field_tip(key, field))
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_NoWheel(widget))
    return widget


def show_value(widget: QWidget, value: Value) -> None:
    with QSignalBlocker(widget):
        if isinstance(widget, QComboBox):
            widget.setCurrentIndex(widget.findData(value))
        elif isinstance(widget, QCheckBox):
            widget.setChecked(bool(value))
        elif isinstance(widget, QLineEdit):
            widget.setText(str(value))
        elif isinstance(widget, QDoubleSpinBox) and widget.value() != value:
            widget.setValue(float(value))
