"""Takes the manual's pictures from the demo: `python -m tests.pictures`, on a screen or under Xvfb."""

import os
import tempfile
from pathlib import Path

import pypdfium2
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from cghdesk.gui.reporting.export_dialog import ExportOrder
from cghdesk.locations import resource
from tests.benchmarks.reading import write_agilent
from tests.gui.driver import Driver
from tests.projects import array

_SIZE = (1440, 860)


def save(image, name):
    assert image.save(str(resource("manual", "pictures", f"{name}.png")))


def show(user, name):
    [key] = user.state.bench.keys_of([name])
    user.controller.choose(key)
    user.settle()
    user.window.statusBar().clearMessage()
    return key


def take_window(user, name):
    user.settle()
    save(user.window.grab(), name)


def take_import(user, folder):
    files = [folder / f"slide42_1_{number}.txt" for number in range(1, 5)]
    for seed, path in enumerate(files):
        write_agilent(path, array(seed=seed))
    dialog = user.drop(*files)
    user.pick(dialog.boxes["import.test_dye"], "cy5")
    save(dialog.grab(), "import")
    dialog.reject()


def take_report(user, key, folder):
    user.window.reporting_actions.exporter.write(ExportOrder([key], "pdf"), [folder / "report.pdf"])
    user.settle()
    page = pypdfium2.PdfDocument(folder / "report.pdf")[0].render(scale=1.3, rev_byteorder=True).to_numpy().copy()
    height, width, _ = page.shape
    save(QImage(page.data, width, height, page.strides[0], QImage.Format.Format_RGB888), "report")


def take_all(folder):
    user = Driver(_SIZE)
    take_import(user, folder)
    user.do("Open the Demo")
    show(user, "Mosaic trisomy 8")
    user.do("Next Call")
    take_window(user, "analysis")

    user.do("Review Workspace")
    key = show(user, "22q11 microdeletion")
    user.do("Pathogenic")
    take_window(user, "window")
    take_report(user, key, folder)

    show(user, "UPD child")
    take_window(user, "trio")
    show(user, "Hyperdiploid tumour")
    user.tab(user.window.tabs.tumour)
    take_window(user, "tumour")
    show(user, "Embryo 2")
    user.tab(user.window.tabs.cycle)
    take_window(user, "cycle")
    user.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["CGHDESK_HOME"] = name
        application = QApplication([])
        take_all(Path(name))
