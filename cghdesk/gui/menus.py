"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from cghdesk.gui.actions.binding import SHOWN
from cghdesk.gui.actions.calls import SITES
from cghdesk.gui.commands.editing import Editing
from cghdesk.gui.projects.welcome import earlier_projects
from cghdesk.gui.theme import THEMES
from cghdesk.gui.widgets.text import menu_text

if TYPE_CHECKING:
    from cghdesk.gui.window import Window

_MENUS = {
    "&File": (
        "new", "open", ">Open Re&cent", "save", "save as", "", "import", "import folder", "",
        "export", "report", ">Save &Picture Of", "", "quit",
    ),
    "&Edit": (
        "undo", "redo", "", "draw call", "type call", "edit call", "classify", "accept", "reject", "merge", "split",
        "revert", "", "copy iscn", "copy typeset", "copy extended", "", *SITES,
    ),
    "&Sample": (
        "details", "sign off", "reopen", "", "next sample", "previous sample", "stack", "unstack", "", "remove",
    ),
    "&Analysis": (
        "run", "run batch", "", "apply selected", "apply all", "apply labelling", "baseline", "qc limits",
        "", "build panel", "load panel",
    ),
    "&View": (
        "go to", "next call", "previous call", "next chromosome", "previous chromosome", "",
        "zoom in", "zoom out", "whole chromosome", "pan left", "pan right", "escape", "",
        ">&Show", ">&Theme", ">&Panels", "reset layout",
    ),
    "&Tools": ("genomes", "add track", ">&Remove a Track", "", "analyst"),
    "&Help": ("manual", "demo", "about"),
}  # fmt: skip


def build_menus(window: "Window") -> None:
    """An entry is an action's name, a submenu after ">", or empty for a line."""
    controller, submenus = window.controller, {}
    for title, names in _MENUS.items():
        menu = QMenu(title, window)
        window.menuBar().addMenu(menu)
        for name in names:
            if name.startswith(">"):
                submenus[name[1:].replace("&", "")] = submenu = QMenu(name[1:], menu)
                menu.addMenu(submenu)
            elif name:
                menu.addAction(controller.actions[name])
            else:
                menu.addSeparator()
    submenus["Show"].addActions([controller.actions[f"show {name}"] for name in SHOWN])
    submenus["Panels"].addActions([dock.toggleViewAction() for dock in window.docks])
    themes = QActionGroup(window)
    for name, text in THEMES.items():
        action = themes.addAction(submenus["Theme"].addAction(text, partial(window.set_theme, name)))
        action.setCheckable(True)
        action.setChecked(name == controller.preferences.get("theme", "system"))
    views = window.views
    for plot in (views.genome, views.chromosome.zoom, views.ma, views.contour):
        submenus["Save Picture Of"].addAction(
            f"{plot.accessibleName()}…", partial(controller.picture_requested.emit, plot)
        )

    def fill_recent() -> None:
        entries = {path: menu_text(path.stem) for path in earlier_projects(controller)}
        _refill(
            submenus["Open Recent"], [(text, partial(window.projects.open, path)) for path, text in entries.items()]
        )

    def fill_tracks() -> None:
        tracks = controller.state.project.tracks if controller.state.project and controller.state.writable else {}
        names = {
            key: menu_text(f"{track.name} ({track.genome or 'no build'}, {track.added[:10]})")
            for key, track in tracks.items()
        }
        _refill(
            submenus["Remove a Track"],
            [(text, partial(Editing(controller).remove_track, key)) for key, text in names.items()],
        )

    submenus["Open Recent"].aboutToShow.connect(fill_recent)
    submenus["Remove a Track"].aboutToShow.connect(fill_tracks)


def _refill(menu: QMenu, entries: list[tuple[str, partial[None]]]) -> None:
    menu.clear()
    for text, run in entries:
        menu.addAction(text, run)
    if not entries:
        menu.addAction("None").setEnabled(False)
