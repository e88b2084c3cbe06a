"""The analyst's name."""

from PySide6.QtWidgets import QLineEdit

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.form import Form


class AnalystDialog(Form):
    def __init__(self, controller: Controller) -> None:
        about = "The history and sign-offs carry this name. Without one, your login name."
        super().__init__(controller, "Your Name", "Save", about)
        self.name = self.add_row("Name", QLineEdit(controller.analyst))

    def submit(self) -> None:
        self.controller.set_analyst(self.name.text().strip())
        self.accept()
