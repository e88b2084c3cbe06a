"""Messages, questions and file choosers."""

import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from cghdesk.locations import user_folder
from cghdesk.workflow.preferences import Preferences

LOG = "cghdesk.log"
_LINES = 8  # a longer list goes under Show Details


def show(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for buttons in dialog.findChildren(QDialogButtonBox):
        for button in buttons.buttons():
            button.setIcon(QIcon())  # some desktops put dated pictures on standard buttons
    dialog.open()


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "cghdesk", "", QMessageBox.StandardButton.NoButton, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    lines = text.split("\n")
    box.setText("\n".join(lines[:_LINES])[:3000] + ("\n…" if len(lines) > _LINES else ""))
    if len(lines) > _LINES:
        box.setDetailedText(text)
    return box


def tell(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> None:
    if not any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox)):
        box = _box(parent, icon, text)
        box.addButton(QMessageBox.StandardButton.Ok)
        show(box)


def tell_fault(parent: QWidget, error: BaseException) -> None:
    """Only one shows at a time, for a fault in drawing may repeat with every paint."""
    if not any(box.isVisible() for box in parent.findChildren(QMessageBox, "fault")):
        text = f"An unexpected error stopped that step. Your project is safe.\n\nThe details are in {user_folder(LOG)}"
        box = _box(parent, QMessageBox.Icon.Critical, text)
        box.setObjectName("fault")
        box.setDetailedText("".join(traceback.format_exception(error)))
        box.addButton(QMessageBox.StandardButton.Ok)
        show(box)


def confirm(parent: QWidget, question: str, verb: str, then: Callable[[], object]) -> None:
    box = _box(parent, QMessageBox.Icon.Question, question)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    show(box)


def _chooser(parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, Preferences().get("folder", ""), kinds)

    def chosen() -> None:
        Preferences().set("folder", dialog.directory().absolutePath())
        then([Path(name) for name in dialog.selectedFiles()])

    dialog.accepted.connect(chosen)
    return dialog


def choose_files(parent: QWidget, title: str, then: Callable[[list[Path]], object]) -> None:
    dialog = _chooser(parent, title, "All files (*)", then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    show(dialog)


def choose_file(parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]) -> None:
    dialog = _chooser(parent, title, kinds, lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    show(dialog)


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _chooser(parent, title, "", lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    show(dialog)


def choose_target(
    parent: QWidget, title: str, stem: str, kinds: dict[str, str], then: Callable[[Path], object]
) -> None:
    """`kinds` gives a label for each suffix. The path always has one of them."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}

    def chosen(paths: list[Path]) -> None:
        path = paths[0]
        if path.suffix.lower() in kinds:
            then(path)
        else:  # a name with a dot in it, so the chooser added no suffix and asked about another file
            full = path.with_name(path.name + filters[dialog.selectedNameFilter()])
            unless_replacing(parent, [full], lambda: then(full))

    dialog = _chooser(parent, title, ";;".join(filters), chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(filters[text]))
    dialog.selectFile(stem)
    show(dialog)


def unless_replacing(parent: QWidget, paths: Sequence[Path], then: Callable[[], object]) -> None:
    """Goes on at once where no file would be replaced, and else asks."""
    if there := [path.name for path in paths if path.exists()]:
        confirm(parent, "Replace what is already there?\n" + "\n".join(there), "Replace", then)
    else:
        then()
