"""A dialog of labelled fields, which stays open and says why when its entries are refused."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QPlainTextEdit, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.text import label
from cghdesk.model.errors import CghError
from cghdesk.storage.store import Project

Widget = TypeVar("Widget", bound=QWidget)


def text_box(text: str = "", lines: int = 3) -> QPlainTextEdit:
    box = QPlainTextEdit(text, tabChangesFocus=True)
    box.setFixedHeight(box.fontMetrics().lineSpacing() * lines + 14)
    return box


class Form(QDialog):
    def __init__(self, controller: Controller, title: str, verb: str, about: str = "") -> None:
        super().__init__(controller.window)
        self.setWindowTitle(title)
        self.setMinimumWidth(480)
        self.controller, self.fields, self.problem = controller, QFormLayout(), label(wrap=True)
        self._open = True
        palette = self.problem.palette()
        palette.setColor(QPalette.ColorRole.WindowText, QColor(controller.state.theme.fail))
        self.problem.setPalette(palette)
        self.problem.hide()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self._submit)
        self.buttons.rejected.connect(self.reject)
        self.column = QVBoxLayout(self)
        self.fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        if about:
            self.column.addWidget(label(about, wrap=True))
        self.column.addLayout(self.fields)
        self.column.addWidget(self.problem)
        self.column.addWidget(self.buttons)
        self.ok.setDefault(True)

    def row(self, name: str, widget: Widget) -> Widget:
        widget.setAccessibleName(name)
        self.fields.addRow(name, widget)
        if self.focusWidget() is None and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            widget.setFocus()
        return widget

    def say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _submit(self) -> None:
        try:
            self.submit()
        except CghError as error:
            self.say(str(error))

    def submit(self) -> None:
        raise NotImplementedError

    def done(self, result: int) -> None:
        self._open = False
        super().done(result)

    def change(self, work: Callable[[Project], object]) -> None:
        """Closes only once the project has taken the change, so that what was typed is not lost."""
        controller, project = self.controller, self.controller.state.project

        def stored(_: object) -> None:
            if self._open:
                self.accept()

        def failed(error: Exception) -> None:
            if self._open:
                self.ok.setEnabled(True)
                self.say(str(error))
            if not self._open or not isinstance(error, CghError):
                controller.report(error)

        if project:
            self.ok.setEnabled(False)
            controller.changes.submit(Job(lambda _: work(project), stored, ended=controller.refresh, failed=failed))
