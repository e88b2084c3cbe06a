"""Starts the window, with a log file and a net under unexpected errors."""

import faulthandler
import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from cghdesk.gui.widgets.messages import LOG
from cghdesk.gui.window import Window
from cghdesk.locations import user_folder
from cghdesk.version import __version__

_LARGEST_LOG = 2_000_000
# A busy worker hands over this often, so the window never waits long for Python.
SWITCH_INTERVAL = 0.0002


def start_log() -> None:
    with suppress(OSError):  # the window can do without
        path = user_folder(LOG)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _LARGEST_LOG:
            path.replace(path.with_suffix(".old.log"))
        handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
        handler.setFormatter(logging.Formatter(f"%(asctime)s cghdesk {__version__} %(message)s"))
        logging.getLogger("cghdesk").addHandler(handler)
        faulthandler.enable(handler.stream or sys.stderr)


def catch_errors(window: Window) -> None:
    def caught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            QTimer.singleShot(0, window, lambda: window.controller.report(error))  # never from inside a paint

    sys.excepthook = caught


class _OpenedFiles(QObject):
    """macOS hands over a double-clicked project as an event."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.projects.take([Path(event.file())])
        return False


def run(paths: Sequence[Path], demo: bool) -> int:
    sys.setswitchinterval(SWITCH_INTERVAL)
    start_log()
    application = QApplication(["cghdesk"])
    application.setApplicationName("cghdesk")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("cghdesk")
    application.setStyle("Fusion")
    window = Window()
    catch_errors(window)
    if sys.platform == "darwin":
        application.installEventFilter(_OpenedFiles(window))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.quit))
    application.aboutToQuit.connect(window.close)
    window.show()

    def begin() -> None:
        window.controller.load_methods()
        if demo:
            window.projects.demo()
        else:
            window.projects.take(paths)

    QTimer.singleShot(50, begin)  # after the first paint
    return application.exec()
