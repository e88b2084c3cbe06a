"""The laboratory's own panels of cancer genes."""

from PySide6.QtWidgets import QComboBox

from cghdesk.genome.build import Genome
from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.model.gene_panels import GenePanel
from cghdesk.workflow.laboratory.gene_panels import current_panels, panel_text, save_panel


class GenePanelsDialog(Form):
    def __init__(self, controller: Controller, genome: Genome) -> None:
        about = (
            f"Type a new name, or choose a panel. Give a line to each gene, or to a position on {genome.name} with its "
            "name; gain, loss or both may follow. A panel that is saved empty is removed. A tumour takes one under "
            "Tumour in the method panel."
        )
        super().__init__(controller, "Gene Panels", "Save", about)
        self._genome = genome
        self._panels: list[GenePanel] = []
        with self.showing_problems():
            self._panels = current_panels()
        self.name = self.add_row("Panel", QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert))
        self.name.addItems([panel.name for panel in self._panels])
        self.genes = self.add_row("Genes", text_box(lines=14))
        self.genes.setPlaceholderText("TP53\nMYCN gain\nchr13:50,550,000-50,700,000 loss DLEU2")
        self.name.currentTextChanged.connect(self._show_panel)
        self._show_panel(self.name.currentText())

    def _show_panel(self, name: str) -> None:
        """Typing a panel's name shows it too, so that none is replaced unseen. A new name keeps the genes."""
        for panel in self._panels:
            if panel.name.casefold() == name.strip().casefold():
                self.genes.setPlainText(panel_text(panel, self._genome))

    def submit(self) -> None:
        save_panel(self.name.currentText(), self.genes.toPlainText(), self._genome)
        self.controller.follow_triage_changes()
        self.controller.state.announce_project_change()
        self.accept_shared_setting()
