"""Actions outside the menu bar: on buttons, and in context menus."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

_SWITCH_STYLE = """
    QToolButton { border: 1px solid palette(mid); border-radius: 3px; padding: 2px 3px }
    QToolButton:hover { border-color: palette(link) }
    QToolButton:checked { background: palette(highlight); border-color: palette(link) }
"""


def action_button(action: QAction, flat: bool = True) -> QToolButton:
    button = QToolButton(autoRaise=flat)
    button.setDefaultAction(action)
    return button


def as_switch(button: QToolButton) -> QToolButton:
    """Fusion only darkens a checked button a little, which cannot be seen in the dark theme."""
    button.setStyleSheet(_SWITCH_STYLE)
    return button


def enabled_actions(actions: Iterable[QAction]) -> list[QAction]:
    return [action for action in actions if action.isEnabled()]


def show_context_menu(widget: QWidget, point: QPoint, actions: Iterable[QAction]) -> None:
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addActions(list(actions))
    menu.popup(widget.mapToGlobal(point))
