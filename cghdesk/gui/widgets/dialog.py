"""What the window's dialogs have in common."""

from PySide6.QtWidgets import QDialog

from cghdesk.gui.controller import Controller


class Dialog(QDialog):
    """A job may end after its dialog has closed and lost its widgets. It must then find `is_open` false, and stop."""

    def __init__(self, controller: Controller, title: str) -> None:
        super().__init__(controller.window)
        self.controller = controller
        self.is_open = True
        self.setWindowTitle(title)

    def done(self, result: int) -> None:
        self.is_open = False
        super().done(result)
