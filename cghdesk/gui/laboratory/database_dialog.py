"""Which database the laboratory uses."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.form import Form
from cghdesk.model.errors import SettingsError
from cghdesk.workflow.laboratory.exchange import join_laboratory, move_laboratory
from cghdesk.workflow.laboratory.link import current_laboratory, own_address, parse_address

_MIN_WIDTH = 620  # pixels


class DatabaseDialog(Form):
    def __init__(self, controller: Controller) -> None:
        about = (
            "Without an address, the cases are kept in a file on this computer. To share them among workstations, "
            "give the address of a PostgreSQL server. What you sign from now on goes only to the database that you "
            "choose here, and follows its settings and its number of signatures."
        )
        super().__init__(controller, "The Laboratory's Database", "Connect", about)
        self.setMinimumWidth(_MIN_WIDTH)
        laboratory = current_laboratory()
        self.address = self.add_row("Address", QLineEdit("" if laboratory.is_own else str(laboratory.address)))
        self.address.setPlaceholderText("postgresql://ROLE@HOST/DATABASE")
        self.password = self.add_row("Password", QLineEdit(echoMode=QLineEdit.EchoMode.Password))
        self.password.setPlaceholderText("Forgotten when the window closes")
        self.copy = self.add_row("", QCheckBox("Copy the present database's cases and settings there"))
        self.show_problem(laboratory.problem)

    def submit(self) -> None:
        text = self.address.text().strip()
        address = parse_address(text, self.password.text()) if text else own_address()
        if address.file and not Path(text or address.file).expanduser().is_absolute():
            raise SettingsError("Give an address that begins with postgresql://, or the whole path of a file.")
        if self.copy.isChecked():
            self.submit_to_laboratory("Copying the cases", partial(move_laboratory, address))
        else:
            self.submit_to_laboratory("Connecting", partial(join_laboratory, address))
