"""The Genes tab: each cancer gene's status, with the negatives and the genes that the design cannot see."""

from PySide6.QtWidgets import QVBoxLayout

from cghdesk.gui.controller import Controller
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.copies import with_copies_by_parent
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import plain_label
from cghdesk.interpretation.tumours.gene_status import GeneState, GeneStatus
from cghdesk.model.words import with_capital

_COLUMNS = {
    "Gene": "Drivers are in bold.",
    "Status": (
        "LOH: one parent's copy is gone, and the number is unchanged. "
        "No large change: a change of the gene alone might not show. Not covered: it has no probe."
    ),
    "Copies": "In a tumour cell. With alleles, those of either parent's chromosome follow in brackets.",
    "Probes": "In the gene.",
    "Matters": "The direction in which the gene is known to drive.",
    "Change": "",
}


class GenesTab(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.sample_view_changed)
        self._statuses: list[GeneStatus] = []
        self.note = plain_label(faint=True, wrap=True)
        self.note.setContentsMargins(6, 0, 0, 0)
        self.table = Table("Cancer genes", sortable=True)
        self.table.clicked.connect(self._go_to_gene)
        self.table.activated.connect(self._go_to_gene)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.note)
        column.addWidget(self.table)

    def fill(self) -> None:
        state = self.controller.state
        overview = state.sample_view.loaded.tumour if state.sample_view else None
        self._statuses = overview.genes if overview else []
        is_signed = state.sample_view is not None and state.sample_view.sample.signed
        as_signed = " This is today's list. The signed report holds the genes as they were signed." if is_signed else ""
        self.note.setText(overview.genes_note + as_signed if overview else "")
        self.table.fill(
            list(_COLUMNS), [_row(status, state.theme) for status in self._statuses], list(_COLUMNS.values())
        )

    def _go_to_gene(self) -> None:
        state = self.controller.state
        for row in self.table.selected_rows()[:1]:
            status = self._statuses[row]
            state.select([status.finding] if status.finding else [])
            state.set_range(state.with_margin(status.gene))


def _row(status: GeneStatus, theme: Theme) -> list[Cell]:
    colours = {GeneState.OPEN: theme.review, GeneState.NO_CHANGE: theme.text}
    colour = colours.get(status.state, theme.faint)
    copies = status.copies_text
    if status.is_changed and status.finding:
        copies = with_copies_by_parent(copies, status.finding.call)
    if status.is_changed:
        colour = theme.call_type(status.call_type)
    return [
        Cell(status.gene.symbol, bold=status.is_driver),
        Cell(with_capital(status.state), (list(GeneState).index(status.state),), colour=colour, bold=status.is_driver),
        Cell(copies),
        Cell(f"{status.probes:,}", status.probes),
        Cell(status.gene.direction or "both", colour=theme.faint),
        Cell(status.detail),
    ]
