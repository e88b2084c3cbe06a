"""A spin box that shows a number exactly, however small it is and however many decimals it has."""

import re
from decimal import Decimal

from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox

from cghdesk.model.settings import Field

_MOST_DECIMALS = 323  # that Qt allows. It rounds the limits to them.
_NO_LIMITS = (-1e9, 1e9)
_FINE_STEP = Decimal("0.05")
_WIDE_RANGE = 50  # a wider one is stepped through by 1
_MIN_WIDTH = 70  # pixels

# What a number can look like while it is being typed.
_PARTIAL_INTEGER = re.compile(r"[+-]?\d*")
_PARTIAL_DECIMAL = re.compile(r"[+-]?\d*\.?\d*([eE][+-]?\d*)?")


class NumberBox(QDoubleSpinBox):
    """Its text is the shortest that reads back as the same float, so that leaving the box changes nothing."""

    def __init__(self, field: Field) -> None:
        super().__init__()
        self._field = field
        self.is_integer = isinstance(field.default, int)
        self.setSuffix(f" {field.unit}" if field.unit else "")
        self.setKeyboardTracking(False)
        self.setDecimals(0 if self.is_integer else _MOST_DECIMALS)
        self.setRange(*(field.limits or _NO_LIMITS))
        self.setMinimumWidth(_MIN_WIDTH)

    def set_exact_value(self, value: float) -> None:
        """As if it were typed, for Qt's `setValue` rounds. A value beyond the limits becomes the nearer one."""
        value = min(max(value, self.minimum()), self.maximum())
        self.lineEdit().setText(self.textFromValue(value) + self.suffix())
        self.interpretText()

    def textFromValue(self, value: float) -> str:
        return repr(value).removesuffix(".0")

    def valueFromText(self, text: str) -> float:
        return float(self._number_text(text))

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        number_text = self._number_text(text)
        pattern = _PARTIAL_INTEGER if self.is_integer else _PARTIAL_DECIMAL
        if not pattern.fullmatch(number_text):
            return QValidator.State.Invalid, text, position
        try:
            allowed = self.minimum() <= float(number_text) <= self.maximum()
        except ValueError:
            allowed = False
        # A number beyond the limits may be on its way to one within them, as 5 is to 5e-3.
        return QValidator.State.Acceptable if allowed else QValidator.State.Intermediate, text, position

    def fixup(self, text: str) -> str:
        """Qt would drop a decimal mark that is the locale's thousands sign, and so make 1 of a refused 0,001."""
        return text

    def _number_text(self, text: str) -> str:
        """A point and a comma both mark the decimals. No limit here needs a thousands sign."""
        number_text = text.removesuffix(self.suffix()).strip()
        return number_text.replace(",", ".")

    def stepBy(self, steps: int) -> None:
        """In decimal arithmetic, so that 0.1 goes to 0.15 and not to 0.15000000000000002."""
        text = self.text() if self.hasAcceptableInput() else self.textFromValue(self.value())
        value = Decimal(self._number_text(text))
        self.set_exact_value(float(value + steps * self._step_at(value)))
        self.selectAll()

    def _step_at(self, value: Decimal) -> Decimal:
        default = Decimal(str(self._field.default))
        if 0 < default < _FINE_STEP:
            # A setting of small values moves by one in its second significant digit.
            return Decimal(10) ** ((value or default).adjusted() - 1)
        if self.is_integer or self.maximum() - self.minimum() > _WIDE_RANGE:
            return Decimal(1)
        return _FINE_STEP
