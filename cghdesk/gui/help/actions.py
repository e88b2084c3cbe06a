"""The Help menu."""

from PySide6.QtWidgets import QMessageBox

from cghdesk.gui.controller import Controller
from cghdesk.gui.help.manual import ManualDialog
from cghdesk.gui.menus import Command, Group, Menus
from cghdesk.gui.widgets.messages import show_message
from cghdesk.interpretation.quality import SCOPE
from cghdesk.version import __version__

_CREDITS = (
    "Built on Qt for Python (LGPL) and pyqtgraph. Bands, genes and GC come from UCSC and NCBI, dosage sensitivity from "
    "ClinGen, and common variants and constraint from gnomAD. It uses the Human Phenotype Ontology, hpo.jax.org. "
    "Tools, Genomes gives their releases."
)


class HelpActions:
    def __init__(self, controller: Controller, menus: Menus, open_demo: Command) -> None:
        self._window = controller.window
        self._manual: ManualDialog | None = None
        menus.add(Group.HELP, "&Manual", self._show_manual, keys="F1")
        self.demo = menus.add(Group.HELP, "Open the &Demo", open_demo)
        menus.add(Group.HELP, "&About cghdesk", self._show_about)

    def _show_manual(self) -> None:
        if self._manual is None:
            self._manual = ManualDialog(self._window)
        self._manual.show()
        self._manual.raise_()

    def _show_about(self) -> None:
        show_message(self._window, f"cghdesk {__version__}\n\n{SCOPE}\n\n{_CREDITS}", QMessageBox.Icon.Information)
