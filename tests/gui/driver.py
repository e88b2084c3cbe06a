"""Uses the real window as a person would: by mouse, keyboard, menus and dialogs."""

import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QToolButton,
    QWidget,
)

from cghdesk.gui.window import Window

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def pump():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    time.sleep(0.002)


def menu_actions(menu):
    for action in menu.actions():
        if submenu := QMenu.menuInAction(action):
            yield from menu_actions(submenu)
        elif not action.isSeparator():
            yield action


def plain_text(action):
    return action.text().replace("&", "").removesuffix("…")


class Driver:
    def __init__(self, size=(1366, 740), loaded=True):
        QApplication.setStyle("Fusion")
        self.window = Window()
        self.controller = self.window.controller
        self.state = self.controller.state
        self.views = self.window.views
        self.actions = {plain_text(action): action for action in menu_actions(self.window.menuBar())}
        self.window.resize(*size)
        self.window.show()
        if loaded:
            self.controller.startup.begin()
        self.settle()

    def settle(self):
        deadline, quiet = time.monotonic() + 240, 0
        while quiet < 3:
            pump()
            quiet = 0 if self.controller.busy else quiet + 1
            assert time.monotonic() < deadline, "the window stays busy"

    def close(self):
        self.window.close()
        self.window.deleteLater()
        pump()

    @property
    def dialog(self):
        """The topmost one."""
        dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        modal = QApplication.activeModalWidget()
        return modal if modal in dialogs else dialogs[-1] if dialogs else None

    @property
    def findings(self):
        return self.state.sample_view.sample.findings

    @property
    def reported(self):
        return [(finding.call.chrom, finding.call.type) for finding in self.findings if finding.is_called]

    def do(self, text):
        """Chooses an entry of the menus."""
        assert self.actions[text].isEnabled(), f"'{text}' is disabled"
        self.actions[text].trigger()
        self.settle()
        return self.dialog

    def key(self, key, modifiers=PLAIN):
        self.window.activateWindow()
        pump()
        QTest.keyClick(self.window.focusWidget() or self.window, key, modifiers)
        self.settle()
        return self.dialog

    def press(self, button):
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()
        return self.dialog

    def ok(self):
        return self.press(self.dialog.ok)

    def answer(self, text):
        """Presses a message box's button, and gives its text."""
        box = self.dialog
        assert isinstance(box, QMessageBox)
        said = f"{box.text()}\n{box.informativeText()}".strip()
        self.press(next(button for button in box.buttons() if button.text().replace("&", "") == text))
        return said

    @property
    def offered_path(self):
        return Path(self.dialog.selectedFiles()[0])

    def choose_path(self, path=None):
        """Without a path, it takes the one that is offered."""
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        if path:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def pick(self, box, value):
        index = box.findData(value)
        assert index >= 0 and box.isEnabled()
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.settle()

    def set(self, key, value):
        """In the method panel."""
        fold = self.window.method.findChild(QToolButton, key.partition(".")[0])
        if self.window.method.findChild(QWidget, key) is None:
            self.press(fold)
        field = self.window.method.findChild(QWidget, key)
        if isinstance(field, QComboBox):
            self.pick(field, value)
        else:
            field.selectAll()
            QTest.keyClicks(field, str(value))
            QTest.keyClick(field, Qt.Key.Key_Return)
            self.settle()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        place = QPointF(600, 300)
        for kind, point in ((QDragEnterEvent, place.toPoint()), (QDropEvent, place)):
            QApplication.sendEvent(self.window, kind(point, Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        self.settle()
        return self.dialog

    def open(self, bench):
        bench.close()
        self.drop(bench.path)

    def choose(self, row, modifiers=PLAIN):
        view = self.window.samples.view
        QTest.mouseClick(view.viewport(), LEFT, modifiers, view.visualRect(view.model().index(row)).center())
        self.settle()

    def tab(self, page):
        self.window.tabs.setCurrentWidget(page)
        self.settle()
        return page

    @staticmethod
    def point(plot, x, y=0):
        return plot.box.mapToScene(QPointF(plot.frame.x(x), plot.frame.y(y))).toPoint()

    def click(self, plot, x, y=0, modifiers=PLAIN):
        QTest.mouseClick(plot.viewport(), LEFT, modifiers, self.point(plot, x, y))
        self.settle()

    def drag(self, plot, start, end, modifiers=PLAIN):
        first, last = self.point(plot, *start), self.point(plot, *end)
        QTest.mousePress(plot.viewport(), LEFT, modifiers, first)
        for place in ((first + last) / 2, last):
            QTest.mouseMove(plot.viewport(), place)
        QTest.mouseRelease(plot.viewport(), LEFT, modifiers, last)
        self.settle()

    @staticmethod
    def wheel(widget, place, notches):
        place, turn = QPointF(place), QPoint(0, 120 * notches)
        phase, buttons = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
        QApplication.sendEvent(
            widget, QWheelEvent(place, widget.mapToGlobal(place), QPoint(), turn, buttons, PLAIN, phase, False)
        )


def pixels(widget):
    """Rows of red, green and blue."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def inked(plot, hue=None):
    """How many pixels inside the axes are dark, or strongly of one hue."""
    box = plot.box.sceneBoundingRect().toRect().adjusted(1, 0, 0, 0)
    red, green, blue = pixels(plot)[box.top() : box.bottom(), box.left() : box.right()].transpose(2, 0, 1)
    masks = {
        None: red + green + blue < 620,
        "blue": blue > red + 70,
        "red": (red > green + 70) & (green < blue + 30),
        "amber": (green > blue + 50) & (red > green),
    }
    return int(masks[hue].sum())
