"""Messages, questions and file choosers."""

import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from cghdesk.model.errors import CghError
from cghdesk.workflow.log import log_path
from cghdesk.workflow.preferences import Preferences

_MOST_LINES = 8  # a longer list goes under Show Details
_MOST_CHARACTERS = 3000


def open_dialog(dialog: QDialog) -> None:
    """Returns at once. The dialog is modal, and is deleted when it closes."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for buttons in dialog.findChildren(QDialogButtonBox):
        for button in buttons.buttons():
            button.setIcon(QIcon())  # some desktops put dated pictures on standard buttons
    dialog.open()


def _message_box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "cghdesk", "", QMessageBox.StandardButton.NoButton, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    lines = text.split("\n")
    summary = "\n".join(lines[:_MOST_LINES])[:_MOST_CHARACTERS]
    if len(lines) > _MOST_LINES:
        summary += "\n…"
        box.setDetailedText(text)
    box.setText(summary)
    return box


def show_message(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> None:
    """Unless the same text is already showing."""
    if not any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox)):
        box = _message_box(parent, icon, text)
        box.addButton(QMessageBox.StandardButton.Ok)
        open_dialog(box)


def _show_fault(parent: QWidget, error: BaseException) -> None:
    """Only one shows at a time, for a fault in drawing may repeat with every paint."""
    if not any(box.isVisible() for box in parent.findChildren(QMessageBox, "fault")):
        text = f"An unexpected error stopped that step. Your project is safe.\n\nThe details are in {log_path()}"
        box = _message_box(parent, QMessageBox.Icon.Critical, text)
        box.setObjectName("fault")
        box.setDetailedText("".join(traceback.format_exception(error)))
        box.addButton(QMessageBox.StandardButton.Ok)
        open_dialog(box)


def show_error(parent: QWidget, error: Exception) -> None:
    """A CghError is the user's to mend, and says how. Anything else is a fault of ours."""
    if isinstance(error, CghError):
        show_message(parent, str(error))
    else:
        _show_fault(parent, error)


def confirm(parent: QWidget, question: str, verb: str, then: Callable[[], object], consequences: str = "") -> None:
    """A long question is cut short, but the consequences are always shown whole."""
    box = _message_box(parent, QMessageBox.Icon.Question, question)
    box.setInformativeText(consequences)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    open_dialog(box)


def _file_dialog(parent: QWidget, title: str, name_filter: str, then: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, Preferences().get("folder", ""), name_filter)

    def on_accepted() -> None:
        Preferences().set("folder", dialog.directory().absolutePath())
        then([Path(name) for name in dialog.selectedFiles()])

    dialog.accepted.connect(on_accepted)
    return dialog


def choose_files(parent: QWidget, title: str, then: Callable[[list[Path]], object]) -> None:
    dialog = _file_dialog(parent, title, "All files (*)", then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    open_dialog(dialog)


def choose_file(parent: QWidget, title: str, name_filter: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, name_filter, lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    open_dialog(dialog)


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, "", lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    open_dialog(dialog)


def choose_target(
    parent: QWidget,
    title: str,
    offered_name: str,
    kinds: dict[str, str],
    then: Callable[[Path], object],
    files_written: Callable[[Path], Sequence[Path]] = lambda path: [path],
) -> None:
    """Asks where to write, and asks again before any of `files_written` is replaced.

    `kinds` gives a label for each suffix. The path always has one of them.
    """
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}

    def on_chosen(paths: list[Path]) -> None:
        path = paths[0]
        if path.suffix.lower() not in kinds:  # the chooser adds no suffix to a name with a dot in it
            path = path.with_name(path.name + filters[dialog.selectedNameFilter()])
        unless_replacing(parent, files_written(path), lambda: then(path))

    dialog = _file_dialog(parent, title, ";;".join(filters), on_chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The chooser would ask only about the name as typed, and not about its suffix or a second file.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(filters[text]))
    dialog.selectFile(offered_name)
    open_dialog(dialog)


def unless_replacing(parent: QWidget, paths: Sequence[Path], then: Callable[[], object]) -> None:
    """Goes on at once where no file would be replaced, and else asks."""
    if existing := [path.name for path in paths if path.exists()]:
        confirm(parent, "Replace what is already there?\n" + "\n".join(existing), "Replace", then)
    else:
        then()
