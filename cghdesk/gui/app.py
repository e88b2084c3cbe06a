"""Starts the window, with a net under unexpected errors."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from cghdesk.gui.runtime.startup import FIRST_PAINT_DELAY
from cghdesk.gui.window import Window
from cghdesk.version import __version__
from cghdesk.workflow.compiling import Compiler
from cghdesk.workflow.tables import DEMO_GENOME


def catch_errors(window: Window) -> None:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            QTimer.singleShot(0, window, lambda: window.controller.report(error))  # never from inside a paint

    sys.excepthook = report


class _FileOpenFilter(QObject):
    """macOS hands over a double-clicked project as an event."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.importer.take([Path(event.file())])
        return False


def run(paths: Sequence[Path], demo: bool, compiler: Compiler) -> int:
    application = QApplication(["cghdesk"])
    application.setApplicationName("cghdesk")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("cghdesk")
    application.setStyle("Fusion")
    window = Window()
    catch_errors(window)
    if sys.platform == "darwin":
        application.installEventFilter(_FileOpenFilter(window))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.quit))
    application.aboutToQuit.connect(window.close)
    window.show()

    def begin() -> None:
        window.controller.startup.begin()
        window.controller.startup.wait_for(compiler)
        if demo:
            window.controller.startup.load_tables(DEMO_GENOME)
            window.importer.open_demo()
        else:
            window.importer.take(paths)

    QTimer.singleShot(FIRST_PAINT_DELAY, begin)
    return application.exec()
