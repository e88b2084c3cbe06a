"""Actions outside the menu bar: on buttons, and in context menus."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from cghdesk.gui.state import State
from cghdesk.gui.theme import blend


def action_button(action: QAction, flat: bool = True) -> QToolButton:
    button = QToolButton(autoRaise=flat)
    button.setDefaultAction(action)
    return button


def as_switch(button: QToolButton, state: State) -> QToolButton:
    """Fusion only darkens a checked button a little, which cannot be seen in the dark theme."""

    def follow_theme() -> None:
        theme = state.theme
        checked = blend(theme.accent, theme.paper, 0.25).name()
        button.setStyleSheet(f"""
            QToolButton {{ color: {theme.text}; border: 1px solid {theme.line}; border-radius: 3px; padding: 2px 3px }}
            QToolButton:hover {{ border-color: {theme.accent} }}
            QToolButton:checked {{ background: {checked}; border-color: {theme.accent} }}
            QToolButton:disabled {{ color: {theme.faint} }}
        """)

    state.look_changed.connect(follow_theme)
    follow_theme()
    return button


def enabled_actions(actions: Iterable[QAction]) -> list[QAction]:
    return [action for action in actions if action.isEnabled()]


def show_context_menu(widget: QWidget, point: QPoint, actions: Iterable[QAction]) -> None:
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addActions(list(actions))
    menu.popup(widget.mapToGlobal(point))
