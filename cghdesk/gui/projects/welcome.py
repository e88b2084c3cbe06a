"""What an empty window shows: how to begin, the demo, and earlier projects."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QPushButton, QToolButton, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.messages import confirm
from cghdesk.gui.widgets.text import menu_text, plain_label, tooltip
from cghdesk.interpretation.quality import SCOPE
from cghdesk.locations import resource
from cghdesk.model.errors import CghError
from cghdesk.storage.drafts import discard_draft, drafts, is_draft

_LISTED = 7


def earlier_projects(controller: Controller) -> list[Path]:
    """Unsaved ones first, for no other place shows them."""
    named = [path for path in controller.preferences.recent() if not is_draft(path) and path.is_file()]
    project = controller.state.project
    return [path for path in (*drafts(), *named) if project is None or path != project.path]


class Welcome(QWidget):
    def __init__(self, controller: Controller, open_project: Callable[[Path], None]) -> None:
        super().__init__()
        self._controller, self._open, self._earlier = controller, open_project, QGridLayout()
        column, buttons, middle = QVBoxLayout(self), QHBoxLayout(), Qt.AlignmentFlag.AlignHCenter
        logo = QLabel()
        logo.setPixmap(QIcon(str(resource("icons", "cghdesk.svg"))).pixmap(84, 84))
        formats = "Agilent, GenePix, NimbleGen, BlueFuse, GEO, plain tables, or a sample sheet"
        column.addStretch(2)
        for widget in (
            logo,
            plain_label("Drop array files here", bold=True, size=1.9),
            plain_label(formats, faint=True),
        ):
            column.addWidget(widget, 0, middle)
        column.addSpacing(14)
        buttons.addStretch()
        for name, text in (("import", "Import Files…"), ("open", "Open Project…"), ("demo", "Try the Demo")):
            button = QPushButton(text)
            button.setMinimumWidth(150)
            button.setMinimumHeight(34)
            button.setObjectName(name)
            button.clicked.connect(controller.actions[name].trigger)
            buttons.addWidget(button)
        buttons.addStretch()
        column.addLayout(buttons)
        column.addSpacing(20)
        self._earlier.setColumnStretch(0, 1)
        self._earlier.setColumnStretch(4, 1)
        self._earlier.setVerticalSpacing(0)
        column.addLayout(self._earlier)
        column.addStretch(3)
        column.addWidget(plain_label(SCOPE, faint=True), 0, middle)

    def list_projects(self) -> None:
        while (item := self._earlier.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        for row, path in enumerate(earlier_projects(self._controller)[:_LISTED]):
            button = QToolButton(autoRaise=True)
            button.setText(menu_text(path.stem[:60]))
            button.setToolTip(tooltip(str(path)))
            button.clicked.connect(partial(self._open, path))
            self._earlier.addWidget(button, row, 1)
            self._earlier.addWidget(
                plain_label("kept, but not named yet" if is_draft(path) else str(path.parent)[-50:], faint=True), row, 2
            )
            if is_draft(path):
                discard = QToolButton(autoRaise=True)
                discard.setText("Discard")
                question = f"Discard {path.stem}? Its samples and edits cannot be brought back."
                discard.clicked.connect(partial(confirm, self, question, "Discard", partial(self._discard, path)))
                self._earlier.addWidget(discard, row, 3)

    def _discard(self, path: Path) -> None:
        try:
            discard_draft(path)
        except CghError as error:
            self._controller.report(error)
        self.list_projects()
