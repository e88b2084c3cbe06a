"""Actions outside the menu bar: on buttons, and in context menus."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget


def action_button(action: QAction, flat: bool = True) -> QToolButton:
    button = QToolButton(autoRaise=flat)
    button.setDefaultAction(action)
    return button


def enabled_actions(actions: Iterable[QAction]) -> list[QAction]:
    return [action for action in actions if action.isEnabled()]


def show_context_menu(widget: QWidget, point: QPoint, actions: Iterable[QAction]) -> None:
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addActions(list(actions))
    menu.popup(widget.mapToGlobal(point))
