"""Uses the window at random. It reads its choices from the menus and the widgets, so it knows of every new one."""

import random
from collections import Counter

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from cghdesk.gui.painting.plot import Plot
from tests.gui.driver import LEFT, PLAIN, plain_text
from tests.projects import AWKWARD

# None is an address or a whole path, which the Database dialog would connect to.
TEXTS = ("", AWKWARD, "chr7:60,000,000-70,000,000", "TP53", "22q11", "X", "0", "-5", "chr1:1-2", "SIM-1", "mother")
KINDS = (Plot, QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit, QPlainTextEdit, QAbstractItemView, QTabBar)
SPARED = ("Quit", "Open the Demo", "New Project")  # these would end the walk, or take long
EMPTY_LIST = "None"
_CANCELS = QMessageBox.ButtonRole.RejectRole


def entries_of(menu, path=()):
    """Each action by its titles, from the menu bar down. Lists that are filled as they open are filled."""
    entries = {}
    for action in menu.actions():
        titles = (*path, plain_text(action))
        if submenu := QMenu.menuInAction(action):
            submenu.aboutToShow.emit()
            entries |= entries_of(submenu, titles)
        elif not action.isSeparator() and titles[-1] not in (*SPARED, EMPTY_LIST):
            entries[titles] = action
    return entries


class Walker:
    """`files` are for opening, and `folder` for saving in. `account` is the one that it is logged in with."""

    def __init__(self, user, seed, files, folder):
        self.user = user
        self.chance = random.Random(seed)
        self.files = files
        self.folder = folder
        self.account = "first"
        self.uses = Counter()  # of the menus' entries

    @property
    def entries(self):
        return entries_of(self.user.window.menuBar())

    def spot(self, widget):
        return QPoint(self.chance.randrange(max(widget.width(), 1)), self.chance.randrange(max(widget.height(), 1)))

    def step(self):
        if popup := QApplication.activePopupWidget():
            actions = [action for action in popup.actions() if action.isEnabled() and action.text()]
            popup.close()
            if actions:
                self.chance.choice(actions).trigger()
        elif dialog := self.user.dialog:
            self.answer(dialog)
        else:
            steps = (self.use_a_menu, self.poke_window, self.choose_samples, self.select_calls, self.log_in)
            self.chance.choices(steps, weights=(10, 7, 2, 3, 1))[0]()

    def use_a_menu(self):
        """The least used of a few, so that an entry which is seldom enabled gets its turn."""
        enabled = [(titles, action) for titles, action in self.entries.items() if action.isEnabled()]
        self.use(*min(self.chance.sample(enabled, 4), key=lambda entry: self.uses[entry[0]]))

    def use(self, titles, action):
        """By its key half of the time. That goes to whatever has the focus, as a user's would."""
        self.uses[titles] += 1
        if self.uses[titles] % 2 or action.shortcut().isEmpty():
            action.trigger()
        else:
            key = action.shortcut()[0]
            self.user.key(key.key(), key.keyboardModifiers())

    def choose_samples(self):
        if keys := list(self.user.state.samples):
            chosen = self.chance.sample(keys, min(len(keys), self.chance.choice([1, 1, 2, 6])))
            self.user.controller.choose(chosen[0], chosen)

    def select_calls(self):
        if self.user.state.sample_view and (findings := self.user.findings):
            first = self.chance.randrange(len(findings))
            self.user.state.select(findings[first : first + self.chance.choice([1, 1, 2])], zoom=True)

    def log_in(self):
        self.account = "second" if self.account == "first" else "first"

    def answer(self, dialog):
        chance = self.chance
        if isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            path = self.folder / f"out{chance.getrandbits(40)}" if saving else chance.choice(self.files)
            self.user.choose_path(self.folder if dialog.fileMode() == QFileDialog.FileMode.Directory else path)
        elif isinstance(dialog, QMessageBox):
            assert dialog.objectName() != "fault", dialog.detailedText()
            chance.choice(dialog.buttons()).click()
        elif chance.random() < 0.55:
            self.poke(dialog)
        elif hasattr(dialog, "ok") and chance.random() < 0.75:
            self.submit(dialog)
        else:
            dialog.reject()

    def finish_dialogs(self):
        """Agrees to every question, and submits each form once. One that refuses is cancelled."""
        submitted = []
        while dialog := self.user.dialog:
            if isinstance(dialog, QFileDialog):
                self.answer(dialog)
            elif isinstance(dialog, QMessageBox):
                assert dialog.objectName() != "fault", dialog.detailedText()
                min(dialog.buttons(), key=lambda button: dialog.buttonRole(button) == _CANCELS).click()
            elif hasattr(dialog, "ok") and dialog not in submitted:
                submitted.append(dialog)
                self.submit(dialog)
            else:
                dialog.reject()
            self.user.settle()

    def submit(self, form):
        """With a name and a note, without which a signature would nearly always be refused."""
        for field in form.findChildren(QWidget):
            if field.accessibleName() in ("Analyst", "Checker"):
                field.setText(self.account)
            elif field.accessibleName().startswith(("Note", "Reason")):
                field.setPlainText(AWKWARD)
        form.ok.click()

    def poke_window(self):
        self.poke(self.user.window)

    def poke(self, parent):
        chance = self.chance
        usable = [widget for widget in parent.findChildren(QWidget) if widget.isVisible() and widget.isEnabled()]
        usable = [widget for widget in usable if not widget.objectName().startswith("qt_dockwidget")]
        groups = [
            group for kind in (Plot, *KINDS) if (group := [widget for widget in usable if isinstance(widget, kind)])
        ]
        widget = chance.choice(chance.choice(groups))
        modifiers = chance.choice(
            [PLAIN, PLAIN, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier]
        )
        if isinstance(widget, Plot):
            self.poke_plot(widget, modifiers)
        elif isinstance(widget, QComboBox):
            widget.setCurrentIndex(chance.randrange(max(widget.count(), 1)))
            widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QAbstractSpinBox):
            widget.setValue(chance.choice([widget.minimum(), widget.maximum(), widget.value() + 1]))
        elif isinstance(widget, QLineEdit):
            widget.setText(chance.choice(TEXTS) if chance.random() < 0.5 else "")
            widget.setModified(True)
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, QPlainTextEdit):
            widget.setPlainText(chance.choice(TEXTS))
        elif isinstance(widget, QAbstractButton):
            if not (hasattr(widget, "menu") and widget.menu()):  # that would wait in a loop of its own
                widget.click()
        else:
            target = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
            spot = self.spot(target)
            QTest.mouseClick(target, LEFT, modifiers, QPoint(spot.x() // 2, spot.y() // 2))

    def poke_plot(self, plot, modifiers):
        port, spot, way = plot.viewport(), self.spot(plot), self.chance.randrange(6)
        if not plot.message:
            plot.tip_at(plot.box.mapFromScene(QPointF(spot)))
        if way == 0:
            self.user.wheel(port, spot, self.chance.choice([-30, -2, 2, 30]))
        elif way == 1:
            QApplication.sendEvent(
                port, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, port.mapToGlobal(spot))
            )
        elif way == 2:
            QTest.mouseDClick(port, LEFT, modifiers, spot)
        else:
            end = spot if way == 3 else self.spot(plot)
            QTest.mousePress(port, LEFT, modifiers, spot)
            QTest.mouseMove(port, end)
            QTest.mouseRelease(port, LEFT, modifiers, end)
