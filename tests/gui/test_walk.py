"""A seeded random walk over everything that the window offers. The fixture fails it on any unexpected error."""

import random
from itertools import product

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from cghdesk.gui.painting.plot import Plot
from cghdesk.model.samples import Details
from cghdesk.workflow.importing.items import Refused
from tests.arrays import noise_profile, ratios_of
from tests.gui.driver import LEFT, PLAIN, pump
from tests.projects import AWKWARD, array, take, write_table
from tests.snp_arrays import gamete, genotypes_of, mb, mosaic, snp_array

TEXTS = ("", AWKWARD, "chr7:60,000,000-70,000,000", "TP53", "22q11", "X", "0", "-5", "chr1:1-2")
KINDS = (Plot, QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit, QPlainTextEdit, QAbstractItemView, QTabBar)
SPARED = ("Quit", "Open the Demo", "New Project")  # these would end the walk, or take long


class Walker:
    def __init__(self, user, seed, files, folder):
        self.user, self.chance, self.files, self.folder, self.done = user, random.Random(seed), files, folder, set()

    def spot(self, widget):
        return QPoint(self.chance.randrange(max(widget.width(), 1)), self.chance.randrange(max(widget.height(), 1)))

    def step(self):
        user, chance = self.user, self.chance
        if popup := QApplication.activePopupWidget():
            entries = [action for action in popup.actions() if action.isEnabled() and action.text()]
            popup.close()
            if entries:
                chance.choice(entries).trigger()
        elif dialog := user.dialog:
            self.answer(dialog)
        elif chance.random() < 0.45:
            name = chance.choice(
                [name for name, action in user.actions.items() if action.isEnabled() and name not in SPARED]
            )
            self.done.add(name)
            user.actions[name if chance.random() < 0.8 else "Next Call"].trigger()
        else:
            self.poke(user.window)

    def answer(self, dialog):
        chance = self.chance
        if isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            path = self.folder / f"out{chance.getrandbits(40)}" if saving else chance.choice(self.files)
            self.user.choose_path(self.folder if dialog.fileMode() == QFileDialog.FileMode.Directory else path)
        elif isinstance(dialog, QMessageBox):
            assert dialog.objectName() != "fault", dialog.detailedText()
            chance.choice(dialog.buttons()).click()
        elif chance.random() < 0.6:
            self.poke(dialog)
        elif hasattr(dialog, "ok") and chance.random() < 0.8:
            dialog.ok.click()
        else:
            dialog.reject()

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


def take_ratios(bench):
    take(bench, {AWKWARD: array(probes=5000), "ratios": ratios_of(array(seed=1, probes=5000))})
    take(bench, {"one chromosome": noise_profile(1, 200), "too few": noise_profile(1, 2)}, {}, "")


def take_alleles(bench):
    one, other, third, fourth = (gamete(seed, markers=20_000) for seed in range(4))
    child = snp_array(one, third.with_alleles_of(one, mb(15), mb(2, 100, 150)))
    family = {"proband": child, "mother": snp_array(one, other), "sibling": genotypes_of(child)}
    for key, relation in zip(take(bench, family, {}), family, strict=True):
        bench.details.change(key, relation, Details(family="F", relation=relation))
    take(bench, {"triploid": snp_array(one, other, fourth)}, {})
    tumour = snp_array(*mosaic(third, fourth, (mb(17), 2, 0, 0.6), (mb(7), 2, 1, 0.6)))
    take(bench, {"tumour": tumour}, {"preset": "tumour"})


@pytest.mark.parametrize(
    ("take_samples", "seed"), [*product([take_ratios], range(3)), *product([take_alleles], range(2))]
)
def test_a_random_walk_raises_nothing(user, bench, tmp_path, monkeypatch, take_samples, seed):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    monkeypatch.setattr(
        "cghdesk.gui.laboratory.download_dialog.download", lambda *_: None
    )  # no test may reach a provider
    take_samples(bench)
    bench.imports.take([Refused("unread", "unread.txt: it is empty.")])
    folder = tmp_path / "out"
    folder.mkdir()
    (tmp_path / "lab.bed").write_text("chr7\t1000\t70000000\tregion\n")
    files = [write_table(tmp_path / "new.tsv", {"new": array(seed=2, probes=5000)}), tmp_path / "lab.bed", bench.path]
    user.open(bench)
    walker = Walker(user, seed, files, folder)
    for number in range(350):
        walker.step()
        # Every other step comes while the workers are still busy.
        user.settle() if number % 2 else pump()
    assert len(walker.done) > 20
