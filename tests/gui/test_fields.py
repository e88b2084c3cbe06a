import math

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from cghdesk.gui.widgets.fields import setting_editor, show_value
from cghdesk.model.settings import Field
from cghdesk.workflow.analysis.methods import SECTIONS, section_fields


def numeric_settings():
    fields = {}
    for name, section in SECTIONS.items():
        methods = [""] if isinstance(section.methods, type) else section.methods
        for method in methods:
            for key, field in section_fields(name, {f"{name}.method": method}).items():
                if type(field.default) in (int, float):
                    fields[key, field] = pytest.param(field, id=f"{key}-{method}")
    return list(fields.values())


def allowed_values(field):
    """The limits, their nearest neighbours, and values that are tiny or have many decimals."""
    low, high = field.limits
    if isinstance(field.default, int):
        return [int(low), int(high), field.default]
    neighbours = [math.nextafter(low, high), math.nextafter(high, low), math.nextafter(field.default, high)]
    values = [low, high, field.default, *neighbours, low + (high - low) / 3, 1e-5, 1.5e-10, 1e-300]
    return [float(value) for value in dict.fromkeys(values) if low <= value <= high]


@pytest.fixture
def open_editor(qtbot):
    """Gives an editor, and the list of the values that it hands back."""

    def open_editor(field):
        changes = []
        box = setting_editor("key", field, changes.append)
        qtbot.addWidget(box)
        show_value(box, field.default)
        return box, changes

    return open_editor


def enter(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


@pytest.mark.parametrize("field", numeric_settings())
def test_an_allowed_value_is_shown_exactly_and_looking_at_it_changes_nothing(open_editor, field):
    box, changes = open_editor(field)
    for value in allowed_values(field):
        show_value(box, value)
        box.show()
        QApplication.sendEvent(box, QFocusEvent(QEvent.Type.FocusIn))
        QTest.keyClick(box, Qt.Key.Key_Return)
        QApplication.sendEvent(box, QFocusEvent(QEvent.Type.FocusOut))
        box.hide()
        assert (float(box.cleanText()), box.value(), changes) == (value, value, [])


@pytest.mark.parametrize("field", numeric_settings())
def test_a_typed_value_is_handed_back_unchanged(open_editor, field):
    box, changes = open_editor(field)
    for value in allowed_values(field):
        if value != box.value():
            enter(box, repr(value))
            assert repr(changes.pop()) == repr(value)
    assert not changes


@pytest.mark.parametrize(
    ("text", "expected"), [("0,25", [0.25]), ("5e-2", [0.05]), ("0,001", []), ("70", []), ("1e", []), ("nan", [])]
)
def test_only_a_number_within_the_limits_is_taken(open_editor, text, expected):
    box, changes = open_editor(Field(0.3, "", "", "log2", (0.01, 3)))
    enter(box, text)
    assert changes == expected
    assert box.text() == f"{expected[0] if expected else 0.3} log2"


@pytest.mark.parametrize(
    ("default", "limits", "expected"),
    [(0.1, (0, 0.22), [0.15, 0.2, 0.22]), (1e-5, (0, 1), [1.1e-5, 1.2e-5, 1.3e-5]), (3, (1, 5), [4, 5])],
)
def test_the_arrows_step_to_round_values(open_editor, default, limits, expected):
    box, changes = open_editor(Field(default, "", "", limits=limits))
    for _ in range(3):
        QTest.keyClick(box, Qt.Key.Key_Up)
    assert changes == expected


def test_the_method_panel_shows_a_tiny_setting(reviewer):
    reviewer.set("calling.false_calls", "1e-5")
    assert reviewer.state.sample_view.sample.settings["calling.false_calls"] == 1e-5
    assert float(reviewer.window.method.findChild(QWidget, "calling.false_calls").cleanText()) == 1e-5
