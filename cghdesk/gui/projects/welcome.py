"""What an empty window shows: how to begin, the demo, and earlier projects."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QPushButton, QToolButton, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.project_switcher import ProjectSwitcher
from cghdesk.gui.widgets.messages import confirm
from cghdesk.gui.widgets.text import menu_text, plain_label, tooltip
from cghdesk.interpretation.quality import SCOPE
from cghdesk.locations import resource
from cghdesk.workflow.workbench import Workbench

_FORMATS = "Agilent, GenePix, NimbleGen, BlueFuse, GEO, Illumina, Affymetrix, VCF, plain tables, or a sample sheet"
_MOST_PROJECTS = 7
_CENTRED = Qt.AlignmentFlag.AlignHCenter
_LOGO_SIZE = 84  # pixels

# In characters.
_LONGEST_NAME = 60
_LONGEST_FOLDER = 50


def earlier_projects(controller: Controller) -> list[Path]:
    """Unsaved ones first, for no other place shows them."""
    named = [path for path in controller.preferences.recent() if not Workbench.is_draft_path(path) and path.is_file()]
    bench = controller.state.bench
    return [path for path in (*Workbench.drafts(), *named) if bench is None or path != bench.path]


def _large_button(text: str, action: QAction) -> QPushButton:
    button = QPushButton(text)
    button.setMinimumSize(150, 34)
    button.clicked.connect(action.trigger)
    return button


class Welcome(QWidget):
    def __init__(
        self,
        controller: Controller,
        switcher: ProjectSwitcher,
        *,
        import_files: QAction,
        open_project: QAction,
        open_demo: QAction,
    ) -> None:
        super().__init__()
        self._controller = controller
        self._switcher = switcher

        logo = QLabel()
        logo.setPixmap(QIcon(str(resource("icons", "cghdesk.svg"))).pixmap(_LOGO_SIZE))

        buttons = QHBoxLayout()
        buttons.addStretch()
        buttons.addWidget(_large_button("Import Files…", import_files))
        buttons.addWidget(_large_button("Open Project…", open_project))
        buttons.addWidget(_large_button("Try the Demo", open_demo))
        buttons.addStretch()

        # The outer columns are empty, and centre the three between them.
        self._projects = QGridLayout()
        self._projects.setColumnStretch(0, 1)
        self._projects.setColumnStretch(4, 1)
        self._projects.setVerticalSpacing(0)

        column = QVBoxLayout(self)
        column.addStretch(2)
        column.addWidget(logo, alignment=_CENTRED)
        column.addWidget(plain_label("Drop array files here", bold=True, size=1.9), alignment=_CENTRED)
        column.addWidget(plain_label(_FORMATS, faint=True), alignment=_CENTRED)
        column.addSpacing(14)
        column.addLayout(buttons)
        column.addSpacing(20)
        column.addLayout(self._projects)
        column.addStretch(3)
        scope = plain_label(SCOPE, faint=True, wrap=True)
        scope.setAlignment(_CENTRED)
        column.addWidget(scope)

    def list_projects(self) -> None:
        while (item := self._projects.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        for row, path in enumerate(earlier_projects(self._controller)[:_MOST_PROJECTS]):
            self._add_project(row, path)

    def _add_project(self, row: int, path: Path) -> None:
        is_draft = Workbench.is_draft_path(path)
        name = QToolButton(autoRaise=True)
        name.setText(menu_text(path.stem[:_LONGEST_NAME]))
        name.setToolTip(tooltip(str(path)))
        name.clicked.connect(lambda: self._switcher.open(path))
        self._projects.addWidget(name, row, 1)
        place = "kept, but not named yet" if is_draft else str(path.parent)[-_LONGEST_FOLDER:]
        self._projects.addWidget(plain_label(place, faint=True), row, 2)
        if is_draft:
            discard = QToolButton(autoRaise=True)
            discard.setText("Discard")
            discard.clicked.connect(lambda: self._ask_to_discard(path))
            self._projects.addWidget(discard, row, 3)

    def _ask_to_discard(self, path: Path) -> None:
        question = f"Discard {path.stem}? Its samples and edits cannot be brought back."
        confirm(self, question, "Discard", partial(self._discard, path))

    def _discard(self, path: Path) -> None:
        with self._controller.showing_refusals():
            Workbench.discard_draft(path)
        self.list_projects()
