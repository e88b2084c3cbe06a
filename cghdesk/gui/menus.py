"""The menu bar. Each subject adds its own actions to it, and says where they go."""

from collections import defaultdict
from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from cghdesk.gui.controller import Controller
from cghdesk.gui.theme import themed_icon
from cghdesk.gui.widgets.text import menu_text

Command = Callable[[], object]
Condition = Callable[[], object]  # true while an action can be used


class Group(Enum):
    """The entries between two lines of a menu. They stand in the order in which they were added."""

    FILE_PROJECT = auto()
    FILE_IMPORT = auto()
    FILE_OUTPUT = auto()
    FILE_QUIT = auto()
    EDIT_UNDO = auto()
    EDIT_CALLS = auto()
    EDIT_DECISIONS = auto()
    EDIT_COPY = auto()
    EDIT_LINKS = auto()
    SAMPLE_SIGNING = auto()
    SAMPLE_GROUPING = auto()
    SAMPLE_BROWSING = auto()
    SAMPLE_REMOVAL = auto()
    ANALYSIS_RUN = auto()
    ANALYSIS_METHOD = auto()
    ANALYSIS_PANELS = auto()
    VIEW_WORKSPACES = auto()
    VIEW_PLACES = auto()
    VIEW_ZOOM = auto()
    VIEW_LOOK = auto()
    LAB_CASES = auto()
    LAB_ADDING = auto()
    LAB_SETTINGS = auto()
    LAB_DATABASE = auto()
    TOOLS_ANNOTATION = auto()
    TOOLS_LABORATORY = auto()
    TOOLS_USER = auto()
    HELP = auto()


_MENUS = {
    "&File": (Group.FILE_PROJECT, Group.FILE_IMPORT, Group.FILE_OUTPUT, Group.FILE_QUIT),
    "&Edit": (Group.EDIT_UNDO, Group.EDIT_CALLS, Group.EDIT_DECISIONS, Group.EDIT_COPY, Group.EDIT_LINKS),
    "&Sample": (Group.SAMPLE_SIGNING, Group.SAMPLE_GROUPING, Group.SAMPLE_BROWSING, Group.SAMPLE_REMOVAL),
    "&Analysis": (Group.ANALYSIS_RUN, Group.ANALYSIS_METHOD, Group.ANALYSIS_PANELS),
    "&View": (Group.VIEW_WORKSPACES, Group.VIEW_PLACES, Group.VIEW_ZOOM, Group.VIEW_LOOK),
    "&Laboratory": (Group.LAB_CASES, Group.LAB_ADDING, Group.LAB_SETTINGS, Group.LAB_DATABASE),
    "&Tools": (Group.TOOLS_ANNOTATION, Group.TOOLS_LABORATORY, Group.TOOLS_USER),
    "&Help": (Group.HELP,),
}


class Menus(QObject):
    """Keeps each action enabled only while it can be used, and its icon in the theme's colours."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.window)
        self._controller = controller
        self._entries: dict[Group, list[QAction]] = defaultdict(list)
        self._conditions: dict[QAction, Condition] = {}
        self._icons: dict[QAction, str] = {}
        state = controller.state
        for signal in (
            state.project_changed,
            state.samples_changed,
            state.choice_changed,
            state.stack_changed,
            state.family_changed,
            state.selection_changed,
            controller.startup.methods_loaded,
            controller.requests_changed,
        ):
            signal.connect(self._update_enabled)
        state.look_changed.connect(self._update_icons)

    def add(
        self,
        group: Group,
        text: str,
        command: Command,
        *,
        when: Condition = lambda: True,
        keys: str = "",
        button_text: str = "",
        tip: str = "",
        icon: str = "",
    ) -> QAction:
        """`keys` are separated by "; ". `icon` names a file of resources/icons, and shows only on buttons."""
        window = self._controller.window
        action = QAction(text, window)
        action.setShortcuts(QKeySequence.listFromString(keys))
        action.setIconText(button_text or action.iconText().rstrip("…"))
        action.setIconVisibleInMenu(False)
        if tip or icon or button_text:
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip((tip or text.replace("&", "").rstrip("…")) + (f" ({key})" if key else ""))
        action.triggered.connect(lambda: self._run(command, when))
        window.addAction(action)
        self._entries[group].append(action)
        self._conditions[action] = when
        if icon:
            self._icons[action] = icon
        return action

    def add_submenu(self, group: Group, title: str) -> QMenu:
        submenu = QMenu(title, self._controller.window)
        self._entries[group].append(submenu.menuAction())
        return submenu

    def add_list(self, group: Group, title: str, list_entries: Callable[[], list[tuple[str, Command]]]) -> None:
        """A submenu of users' own things. Its texts and commands are asked for each time that it opens."""
        submenu = self.add_submenu(group, title)
        submenu.aboutToShow.connect(partial(_refill, submenu, list_entries))

    def assemble(self, bar: QMenuBar) -> None:
        """When every subject has added its entries."""
        for title, groups in _MENUS.items():
            menu = QMenu(title, bar, toolTipsVisible=True)
            bar.addMenu(menu)
            for group in groups:
                if not menu.isEmpty():
                    menu.addSeparator()
                menu.addActions(self._entries[group])
        self._update_enabled()

    def _run(self, command: Command, when: Condition) -> None:
        if when():
            with self._controller.showing_refusals():
                command()

    def _update_enabled(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def _update_icons(self) -> None:
        for action, icon in self._icons.items():
            action.setIcon(themed_icon(icon, self._controller.state.theme))


def _refill(menu: QMenu, list_entries: Callable[[], list[tuple[str, Command]]]) -> None:
    menu.clear()
    for text, command in list_entries():
        menu.addAction(menu_text(text), command)
    if menu.isEmpty():
        menu.addAction("None").setEnabled(False)
