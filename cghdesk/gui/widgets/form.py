"""A dialog of labelled fields, which stays open and says why when its entries are refused."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QPlainTextEdit, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.dialog import Dialog
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import CghError
from cghdesk.model.progress import Progress
from cghdesk.workflow.workbench import Workbench

Widget = TypeVar("Widget", bound=QWidget)
_MIN_WIDTH = 480  # pixels
_TEXT_BOX_PADDING = 14


def text_box(text: str = "", lines: int = 3) -> QPlainTextEdit:
    box = QPlainTextEdit(text, tabChangesFocus=True)
    box.setFixedHeight(box.fontMetrics().lineSpacing() * lines + _TEXT_BOX_PADDING)
    return box


class Form(Dialog):
    """Subclasses add rows and write `submit`. `verb` is the text of the button that calls it."""

    def __init__(self, controller: Controller, title: str, verb: str, about: str = "") -> None:
        super().__init__(controller, title)
        self.setMinimumWidth(_MIN_WIDTH)

        self.fields = QFormLayout()
        self.fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

        self.problem = plain_label(wrap=True)
        palette = self.problem.palette()
        palette.setColor(QPalette.ColorRole.WindowText, QColor(controller.state.theme.fail))
        self.problem.setPalette(palette)
        self.problem.hide()

        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self._try_submit)
        self.buttons.rejected.connect(self.reject)

        self.column = QVBoxLayout(self)
        if about:
            self.column.addWidget(plain_label(about, wrap=True))
        self.column.addLayout(self.fields)
        self.column.addWidget(self.problem)
        self.column.addWidget(self.buttons)
        self.ok.setDefault(True)

    def add_row(self, name: str, widget: Widget) -> Widget:
        """The first widget that can take the focus gets it."""
        widget.setAccessibleName(name)
        self.fields.addRow(name, widget)
        if self.focusWidget() is None and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            widget.setFocus()
        return widget

    def show_problem(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        if problem and self.isVisible():  # Qt does not make room for a label that wraps
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    @contextmanager
    def showing_problems(self) -> Iterator[None]:
        """A refusal ends the block, and is shown above the buttons."""
        try:
            yield
        except CghError as error:
            self.show_problem(str(error))

    def _try_submit(self) -> None:
        with self.showing_problems():
            self.submit()

    def submit(self) -> None:
        """Acts on the entries, or raises a CghError that says what is wrong with them."""
        raise NotImplementedError

    def accept_shared_setting(self) -> None:
        """Closes after one has been saved, and has it passed on to the laboratory's database."""
        self.accept()
        self.controller.laboratory_changed.emit()

    def submit_change(self, work: Callable[[Workbench], object]) -> None:
        """Closes only once the project has taken the change, so that what was typed is not lost."""
        bench = self.controller.state.bench
        if bench is None:
            return
        self.ok.setEnabled(False)
        job = Job(
            lambda _: work(bench),
            on_done=self._change_stored,
            on_failed=self._change_failed,
            on_ended=self.controller.refresh,
        )
        self.controller.changes.submit(job)

    def submit_to_laboratory(self, title: str, work: Callable[[Progress], object]) -> None:
        """Likewise for the laboratory's database. Cancel stops the wait."""
        self.ok.setEnabled(False)
        job = Job(
            work,
            on_done=self._change_stored,
            on_failed=self._change_failed,
            on_ended=self.controller.laboratory_changed.emit,
            cancellable=True,
            title=title,
        )
        self.rejected.connect(job.cancel)
        self.controller.laboratory.submit(job)

    def _change_stored(self, _: object) -> None:
        if self.is_open:
            self.accept()

    def _change_failed(self, error: Exception) -> None:
        if self.is_open:
            self.ok.setEnabled(True)
            self.show_problem(str(error))
        if not self.is_open or not isinstance(error, CghError):
            self.controller.report(error)
