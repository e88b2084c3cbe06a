"""Which lines and tracks are drawn, and in which theme. Both are remembered."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.painting.panels import ALLELES_SWITCH
from cghdesk.gui.painting.profile import LINES
from cghdesk.gui.theme import THEMES, apply_theme, theme_by_name
from cghdesk.gui.views.chromosome import PARENTS_SWITCH
from cghdesk.gui.views.tracks import TRACKS


def _preferred_theme(controller: Controller) -> str:
    return controller.preferences.get("theme", "system")


def apply_preferred_theme(controller: Controller) -> None:
    theme = theme_by_name(_preferred_theme(controller))
    apply_theme(theme)
    controller.state.set_theme(theme)


class AppearanceActions(QObject):
    def __init__(self, controller: Controller, menus: Menus) -> None:
        super().__init__(controller.window)
        self._controller = controller
        controller.state.set_hidden(controller.preferences.get("hidden", list[str]()))
        line_switches = [self._switch(name, title) for name, title in LINES.items()]
        plots = [self._switch(ALLELES_SWITCH, "Alleles"), self._switch(PARENTS_SWITCH, "Parents")]
        self.track_switches = [self._switch(name, title) for name, title in TRACKS.items()]
        menus.add_submenu(Group.VIEW_LOOK, "&Show").addActions([*line_switches, *plots, *self.track_switches])
        self.by_population = menus.add(Group.VIEW_LOOK, "Colour by P&opulation", self._colour_probes)
        self.by_population.setCheckable(True)
        self._add_themes(menus.add_submenu(Group.VIEW_LOOK, "&Theme"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def _colour_probes(self) -> None:
        self._controller.state.set_by_population(self.by_population.isChecked())

    def _switch(self, name: str, title: str) -> QAction:
        action = QAction(title, self, checkable=True, checked=name not in self._controller.state.hidden)
        action.toggled.connect(partial(self._set_visible, name))
        return action

    def _set_visible(self, name: str, visible: bool) -> None:
        state = self._controller.state
        state.set_hidden(state.hidden - {name} if visible else state.hidden | {name})
        self._controller.preferences.set("hidden", sorted(state.hidden))

    def _add_themes(self, menu: QMenu) -> None:
        choices = QActionGroup(self)
        for name, title in THEMES.items():
            action = choices.addAction(menu.addAction(title, partial(self._set_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == _preferred_theme(self._controller))

    def _set_theme(self, name: str) -> None:
        self._controller.preferences.set("theme", name)
        apply_preferred_theme(self._controller)

    def _follow_system(self) -> None:
        apply_preferred_theme(self._controller)
