"""The main window: it places the parts, remembers their layout, and takes dropped files."""

from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QDialog, QDockWidget, QMainWindow, QMessageBox, QSplitter, QStackedWidget, QWidget

from cghdesk.gui.actions.binding import Actions
from cghdesk.gui.analysis.method_panel import MethodPanel
from cghdesk.gui.commands.projects import Projects
from cghdesk.gui.controller import Controller
from cghdesk.gui.help.manual import ManualDialog
from cghdesk.gui.menus import build_menus
from cghdesk.gui.projects.welcome import Welcome
from cghdesk.gui.samples.banner import Banner
from cghdesk.gui.samples.sample_list import SampleList
from cghdesk.gui.state import Tool
from cghdesk.gui.tabs import Tabs
from cghdesk.gui.theme import apply_theme, theme_by_name
from cghdesk.gui.toolbar import ToolBar
from cghdesk.gui.views.linked import LinkedViews
from cghdesk.gui.widgets.messages import show_error, show_message
from cghdesk.gui.widgets.progress import ProgressStrip
from cghdesk.interpretation.quality import SCOPE
from cghdesk.locations import resource
from cghdesk.storage.drafts import is_draft
from cghdesk.version import __version__

_HINTS = {
    Tool.DRAW_CALL: "Drag across the probes of the new call in the chromosome view. Esc cancels.",
    Tool.SPLIT_CALL: "Click in the chromosome view where the call is to be split. Esc cancels.",
    Tool.PICK_BASELINE: "Click a normal segment, or a population in the contour plot. Esc cancels.",
}
_ROOMY = 1000  # a window this tall holds the four views and a tab of plots at once


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(resource("icons", "cghdesk.svg"))))
        self.controller = controller = Controller(self)
        controller.error_reported.connect(self._show_error)
        self._restyle()
        self.projects = Projects(controller)
        self._actions = Actions(self)
        self.banner = Banner(controller)
        self.views = LinkedViews(controller, self.banner)
        self.welcome = Welcome(controller, self.projects.open)
        self.samples, self.method, self.tabs = SampleList(controller), MethodPanel(controller), Tabs(controller)
        self.toolbar, self.progress = ToolBar(controller), ProgressStrip(controller)
        self._manual: ManualDialog | None = None
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.views)
        self.setCentralWidget(self._pages)
        self.addToolBar(self.toolbar)
        self.statusBar().addPermanentWidget(self.progress)
        self.statusBar().setMinimumHeight(24)
        self.docks = self._docks()
        build_menus(self)
        self._layout = controller.preferences.get("layout", list[str]())
        self._tabs_height = 0
        room = QGuiApplication.primaryScreen().availableSize()
        self.resize(min(room.width(), 1680), min(room.height() - 30, 1020))
        self.restoreGeometry(QByteArray.fromBase64(controller.preferences.get("geometry", "").encode()))
        controller.status_message.connect(lambda text: self.statusBar().showMessage(text, 12_000))
        controller.state.tool_changed.connect(
            lambda: self.statusBar().showMessage(_HINTS.get(controller.state.tool, ""))
        )
        controller.state.project_changed.connect(self._show_project)
        self.tabs.currentChanged.connect(self._make_room)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self._show_project()
        self._restyle()  # again, for the parts that have been made since

    def _show_error(self, error: Exception) -> None:
        show_error(self, error)

    def _docks(self) -> list[QDockWidget]:
        area, docks = Qt.DockWidgetArea, []
        self.setCorner(Qt.Corner.BottomLeftCorner, area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, area.RightDockWidgetArea)
        parts: tuple[tuple[str, QWidget, Qt.DockWidgetArea], ...] = (
            ("Samples", self.samples, area.LeftDockWidgetArea),
            ("Method", self.method, area.RightDockWidgetArea),
            ("Results", self.tabs, area.BottomDockWidgetArea),
        )
        for title, widget, side in parts:
            docks.append(QDockWidget(title, self))
            docks[-1].setObjectName(title)
            docks[-1].setWidget(widget)
            self.addDockWidget(side, docks[-1])
        # A title at its side leaves the height to the table.
        docks[-1].setFeatures(docks[-1].features() | QDockWidget.DockWidgetFeature.DockWidgetVerticalTitleBar)
        self._first_state = self.saveState()
        return docks

    def _show_project(self) -> None:
        project, working = self.controller.state.project, self._pages.currentWidget() is self.views
        name = "" if project is None else project.path.stem
        marks = (
            " (read-only)"
            if project and project.read_only
            else " (not named yet)"
            if project and is_draft(project.path)
            else ""
        )
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}{marks} – cghdesk" if name else "cghdesk")
        if project is None:
            self._keep_layout()
            self._pages.setCurrentWidget(self.welcome)
            self.welcome.list_projects()
            for dock in self.docks:
                dock.hide()
        elif not working:
            self._pages.setCurrentWidget(self.views)
            self._restore_layout()

    def _keep_layout(self) -> None:
        if self._pages.currentWidget() is self.views:
            self.tabs.setCurrentIndex(0)
            self.layout().activate()  # type: ignore[union-attr]
            states = [self.saveState(), *(splitter.saveState() for splitter in self.views.splitters)]
            self._layout = [bytes(state.toBase64().data()).decode() for state in states]
            self.controller.preferences.set("layout", self._layout)

    def _restore_layout(self) -> None:
        states = [QByteArray.fromBase64(text.encode()) for text in self._layout]
        parts: list[QMainWindow | QSplitter] = [self, *self.views.splitters]
        if len(states) != len(parts) or not all(
            part.restoreState(state) for part, state in zip(parts, states, strict=True)
        ):
            self.reset_layout()

    def reset_layout(self) -> None:
        if self.controller.state.project is None:
            self._layout = []
            return
        self.tabs.setCurrentIndex(0)
        self.restoreState(self._first_state)
        for dock in self.docks:
            dock.show()
        self.views.reset_sizes()
        em = self.fontMetrics().height()
        self.resizeDocks(self.docks[:2], [14 * em, 19 * em], Qt.Orientation.Horizontal)
        self.resizeDocks(self.docks[2:], [self.height() // 4], Qt.Orientation.Vertical)

    def _make_room(self) -> None:
        """A tab of plots needs more height than a table. In a low window it takes that of the zoomed views."""
        dock, tall = self.docks[2], self.tabs.needs_room
        if (
            tall == bool(self._tabs_height)
            or dock.isFloating()
            or self.dockWidgetArea(dock) != Qt.DockWidgetArea.BottomDockWidgetArea
        ):
            return
        low = self.height() < _ROOMY
        height = max(dock.height(), int(self.height() * (0.6 if low else 0.42))) if tall else self._tabs_height
        self._tabs_height = dock.height() if tall else 0
        self.views.zoomed.setVisible(not (tall and low))
        for layout in (self.views.layout(), self._pages.layout(), self.layout()):
            if layout:
                layout.invalidate()
                layout.activate()
        self.resizeDocks([dock], [height], Qt.Orientation.Vertical)

    def set_theme(self, name: str) -> None:
        self.controller.preferences.set("theme", name)
        self._restyle()

    def _restyle(self) -> None:
        theme = theme_by_name(self.controller.preferences.get("theme", "system"))
        apply_theme(theme)
        self.controller.state.set_theme(theme)

    def show_manual(self) -> None:
        self._manual = self._manual or ManualDialog(self)
        self._manual.show()
        self._manual.raise_()

    def show_about(self) -> None:
        credits = "Built on Qt for Python (LGPL) and pyqtgraph. Bands, genes and GC come from UCSC and NCBI."
        show_message(self, f"cghdesk {__version__}\n\n{SCOPE}\n\n{credits}", QMessageBox.Icon.Information)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)  # a file manager would delete what it thinks was moved
        event.accept()
        QTimer.singleShot(0, self, lambda: self.projects.take(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            self._keep_layout()
            self.controller.preferences.set("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.hide()
        self.controller.close()
        self.projects.close_all()
