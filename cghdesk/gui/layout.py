"""Where the window's parts lie. It is remembered from one run to the next."""

from enum import Enum, auto

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSplitter, QStackedWidget, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.state import Workspace
from cghdesk.gui.tabs import Tabs
from cghdesk.gui.views.linked import LinkedViews
from cghdesk.gui.widgets.dock_handle import DockHandle

_LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
_RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
_BOTTOM = Qt.DockWidgetArea.BottomDockWidgetArea

# In pixels.
_FIRST_WIDTH = 1680
_FIRST_HEIGHT = 1020
_TITLE_BAR_HEIGHT = 30
_ROOMY_HEIGHT = 1000  # a window this tall holds the four views and a tall tab at once

# In heights of a line of text.
_SAMPLES_WIDTH = 16
_METHOD_WIDTH = 19
_EVIDENCE_WIDTH = 28
_SHORT_TABLE_HEIGHT = 8.5  # the tabs, the titles and two rows

# As shares of the window's height.
_TABLE_SHARE = 0.25
_TAB_SHARE = 0.42
_TAB_SHARE_IN_LOW_WINDOW = 0.6


class _Room(Enum):
    """What the window's height goes to."""

    SHARED = auto()  # as the user has divided it
    TAB = auto()  # a tab that needs more height than the table of calls
    STACK = auto()  # the parents or other samples under the chromosome view, in a low window


def _to_text(state: QByteArray) -> str:
    return bytes(state.toBase64().data()).decode()


def _from_text(text: str) -> QByteArray:
    return QByteArray.fromBase64(text.encode())


class WindowLayout(QObject):
    def __init__(
        self,
        window: QMainWindow,
        controller: Controller,
        menus: Menus,
        *,
        welcome: QWidget,
        views: LinkedViews,
        samples: QWidget,
        method: QWidget,
        evidence: QWidget,
        tabs: Tabs,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._state = controller.state
        self._preferences = controller.preferences
        self._welcome = welcome
        self._views = views
        self._tabs = tabs
        self._pages = QStackedWidget()
        self._pages.addWidget(welcome)
        self._pages.addWidget(views)
        window.setCentralWidget(self._pages)

        window.setCorner(Qt.Corner.BottomLeftCorner, _LEFT)
        window.setCorner(Qt.Corner.BottomRightCorner, _RIGHT)
        self._samples_dock = self._add_dock("Samples", samples, _LEFT, DockHandle("Samples"))
        self._method_dock = self._add_dock("Method", method, _RIGHT, DockHandle("Method"))
        # It has no handle, for it comes and goes with the workspace.
        self._evidence_dock = self._add_dock("Evidence", evidence, _RIGHT, QWidget())
        self._evidence_dock.hide()
        self._results_dock = self._add_dock("Results", tabs, _BOTTOM, DockHandle(""))
        self._docks = (self._samples_dock, self._method_dock, self._results_dock)
        # A handle at its side leaves the height to the table.
        side_title = QDockWidget.DockWidgetFeature.DockWidgetVerticalTitleBar
        self._results_dock.setFeatures(self._results_dock.features() | side_title)

        self._first_state = window.saveState()
        self._stored_states = self._preferences.get("layout", list[str]())
        self._room = _Room.SHARED
        self._shared_height = 0  # of the results dock, for when the room is shared again
        self._is_reviewing = False
        # Of the method panel, for when Analysis comes back.
        self._method_was_shown = True
        self._method_width = 0
        self._state.workspace_changed.connect(self._follow_workspace)
        tabs.currentChanged.connect(self._follow_contents)
        views.chromosome.restacked.connect(self._follow_contents)
        for signal in (self._results_dock.visibilityChanged, self._results_dock.dockLocationChanged):
            signal.connect(self._follow_contents, Qt.ConnectionType.QueuedConnection)  # once Qt has placed the dock

        screen = QGuiApplication.primaryScreen().availableSize()
        window.resize(min(screen.width(), _FIRST_WIDTH), min(screen.height() - _TITLE_BAR_HEIGHT, _FIRST_HEIGHT))
        window.restoreGeometry(_from_text(self._preferences.get("geometry", "")))

        menus.add_submenu(Group.VIEW_LOOK, "&Panels").addActions([dock.toggleViewAction() for dock in self._docks])
        menus.add(Group.VIEW_LOOK, "Reset the &Layout", self._reset)

    def _add_dock(self, title: str, widget: QWidget, area: Qt.DockWidgetArea, handle: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self._window)
        dock.setObjectName(title)  # users' stored layouts know it by this name
        dock.setWidget(widget)
        dock.setTitleBarWidget(handle)
        self._window.addDockWidget(area, dock)
        return dock

    @property
    def _shows_views(self) -> bool:
        return self._pages.currentWidget() is self._views

    @property
    def _parts_with_state(self) -> list[QMainWindow | QSplitter]:
        return [self._window, *self._views.splitters]

    def show_welcome(self) -> None:
        self._store_states()
        self._pages.setCurrentWidget(self._welcome)
        for dock in self._docks:
            dock.hide()

    def show_views(self) -> None:
        if not self._shows_views:
            self._pages.setCurrentWidget(self._views)
            if not self._restore_states():
                self._reset()
            self._follow_workspace()

    def _follow_workspace(self) -> None:
        if self._shows_views:
            self._arrange(for_review=self._state.workspace is Workspace.REVIEW)

    def _arrange(self, for_review: bool) -> None:
        """Review gives the room of the method panel and of the intensity views to the evidence."""
        if for_review == self._is_reviewing:
            return
        self._is_reviewing = for_review
        self._activate_layouts()
        if for_review:
            self._method_was_shown = not self._method_dock.isHidden()
            self._method_width = self._method_dock.width()
        self._views.show_intensity_views(not for_review)
        self._method_dock.setVisible(self._method_was_shown and not for_review)
        self._evidence_dock.setVisible(for_review)
        self._activate_layouts()
        dock = self._evidence_dock if for_review else self._method_dock
        width = _EVIDENCE_WIDTH * self._window.fontMetrics().height() if for_review else self._method_width
        self._window.resizeDocks([dock], [width], Qt.Orientation.Horizontal)

    def remember(self) -> None:
        self._store_states()
        self._preferences.set("geometry", _to_text(self._window.saveGeometry()))

    def _store_states(self) -> None:
        """Always as Analysis has them, for Review is made from that."""
        if self._shows_views:
            self._arrange(for_review=False)
            self._tabs.setCurrentWidget(self._tabs.calls)
            self._give_room(_Room.SHARED)
            if layout := self._window.layout():
                layout.activate()
            self._stored_states = [_to_text(part.saveState()) for part in self._parts_with_state]
            self._preferences.set("layout", self._stored_states)

    def _restore_states(self) -> bool:
        """Whether they fitted."""
        parts = self._parts_with_state
        if len(self._stored_states) != len(parts):
            return False
        return all(part.restoreState(_from_text(text)) for part, text in zip(parts, self._stored_states, strict=True))

    def _reset(self) -> None:
        if not self._shows_views:
            self._stored_states = []
            return
        window = self._window
        self._arrange(for_review=False)
        self._tabs.setCurrentWidget(self._tabs.calls)
        self._give_room(_Room.SHARED)
        window.restoreState(self._first_state)
        for dock in self._docks:
            dock.show()
        self._views.reset_sizes()
        line_height = window.fontMetrics().height()
        widths = [_SAMPLES_WIDTH * line_height, _METHOD_WIDTH * line_height]
        window.resizeDocks([self._samples_dock, self._method_dock], widths, Qt.Orientation.Horizontal)
        window.resizeDocks([self._results_dock], [int(window.height() * _TABLE_SHARE)], Qt.Orientation.Vertical)
        self._follow_workspace()
        self._follow_contents()

    @property
    def _is_low(self) -> bool:
        return self._window.height() < _ROOMY_HEIGHT

    def _follow_contents(self) -> None:
        dock = self._results_dock
        if dock.isHidden() or dock.isFloating() or self._window.dockWidgetArea(dock) != _BOTTOM:
            self._give_room(_Room.SHARED)
        elif self._tabs.needs_height:
            self._give_room(_Room.TAB)
        elif self._is_low and self._views.chromosome.has_stack:
            self._give_room(_Room.STACK)
        else:
            self._give_room(_Room.SHARED)

    def _give_room(self, room: _Room) -> None:
        """In a low window, a tab takes the place of the zoomed views."""
        if room is self._room:
            return
        if self._room is _Room.SHARED:
            self._activate_layouts()
            self._shared_height = self._results_dock.height()
        self._room = room
        self._views.zoomed.setVisible(not (room is _Room.TAB and self._is_low))
        self._views.favour_stack(room is _Room.STACK)
        height = self._shared_height
        if room is _Room.TAB:
            share = _TAB_SHARE_IN_LOW_WINDOW if self._is_low else _TAB_SHARE
            height = max(height, int(self._window.height() * share))
        elif room is _Room.STACK:
            height = min(height, int(_SHORT_TABLE_HEIGHT * self._window.fontMetrics().height()))
        self._activate_layouts()
        self._window.resizeDocks([self._results_dock], [height], Qt.Orientation.Vertical)

    def _activate_layouts(self) -> None:
        """Until they have run, they still reserve room for parts that were just hidden."""
        for layout in (self._views.layout(), self._pages.layout(), self._window.layout()):
            if layout:
                layout.invalidate()
                layout.activate()
