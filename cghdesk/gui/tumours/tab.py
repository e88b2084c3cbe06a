"""The Tumour tab: the fit of purity and ploidy with its other solutions, and the karyotype in brief."""

from dataclasses import replace

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QSpinBox, QTextBrowser

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.theme import Theme
from cghdesk.gui.tumours.comb_plot import CombPlot
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import plain_label, titled_paragraph, tooltip
from cghdesk.model.purity import BASELINE_NAMES, Solution
from cghdesk.workflow.analysis.solutions import choice_of

_COLUMNS = {
    "": "The solution in use. Click another to use that.",
    "Purity": "The share of cells that have the tumour's commonest changes.",
    "Ploidy": "The mean copies of the autosomes in a tumour cell.",
    "Baseline": "The copies of what this solution puts at zero.",
    "Odds": "A guide only: where the levels fit alike, the simplest history is favoured.",
}


class TumourTab(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.sample_view_changed, controller.requests_changed)
        self._solutions: list[Solution] = []
        self._in_use: Solution | None = None
        self.plot = CombPlot(controller)
        self.table = Table("Solutions")
        self.table.setSelectionMode(Table.SelectionMode.NoSelection)
        self.table.clicked.connect(self._use_row)
        self.table.activated.connect(self._use_row)
        self.accept = QPushButton("Accept")
        self.accept.setToolTip(tooltip("Take the solution in use as settled"))
        self.accept.clicked.connect(lambda: self._use(self._in_use))
        self.automatic = QPushButton("Automatic")
        self.automatic.setToolTip(tooltip("Give the choice back to the fit"))
        self.automatic.clicked.connect(lambda: self._use(None))
        self.pathologist = QSpinBox(maximum=100, singleStep=5, suffix="%")
        self.pathologist.setSpecialValueText("Not given")
        self.pathologist.setAccessibleName("Pathologist's purity")
        self.pathologist.setKeyboardTracking(False)
        self.pathologist.valueChanged.connect(lambda value: controller.change_settings({"tumour.purity": value}))
        self.summary = QTextBrowser()
        self.summary.setAccessibleName("Summary of the tumour")
        self.summary.setFrameShape(QTextBrowser.Shape.NoFrame)
        self._lay_out()

    def _lay_out(self) -> None:
        bar = QHBoxLayout()
        bar.addWidget(plain_label("Pathologist"))
        bar.addWidget(self.pathologist)
        bar.addStretch()
        bar.addWidget(self.accept)
        bar.addWidget(self.automatic)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 2)
        grid.setSpacing(3)
        grid.addWidget(self.plot, 0, 0, 2, 1)
        grid.addWidget(self.table, 0, 1)
        grid.addLayout(bar, 1, 1)
        grid.addWidget(self.summary, 2, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(0, 3)
        grid.setRowStretch(2, 2)

    def fill(self) -> None:
        state = self.controller.state
        sample_view = state.sample_view
        summary = sample_view.sample.summary if sample_view else None
        fit = summary.purity_fit if summary else None
        self.plot.show_fit(summary)
        self._in_use = fit.solution if fit else None
        # By their odds, so that the rows hold still when another is chosen.
        self._solutions = sorted(fit.solutions, key=lambda solution: -solution.chance) if fit else []
        rows = [_row(solution, solution is self._in_use, state.theme) for solution in self._solutions]
        self.table.fill(list(_COLUMNS), rows, list(_COLUMNS.values()))
        self.accept.setEnabled(state.editable and fit is not None and not fit.is_chosen)
        self.automatic.setEnabled(state.editable and fit is not None and fit.is_chosen)
        self.pathologist.blockSignals(True)
        self.pathologist.setValue(round(sample_view.sample.settings.get("tumour.purity", 0)) if sample_view else 0)
        self.pathologist.blockSignals(False)
        self.pathologist.setEnabled(state.editable)
        self.summary.setHtml(_summary_html(sample_view, state.theme) if sample_view else "")

    def _use_row(self, index: QModelIndex) -> None:
        """A click on the solution in use settles nothing."""
        if self._solutions[index.row()] is not self._in_use:
            self._use(self._solutions[index.row()])

    def _use(self, solution: Solution | None) -> None:
        self.controller.change_settings(choice_of(solution))


def _row(solution: Solution, is_in_use: bool, theme: Theme) -> list[Cell]:
    cells = [
        Cell("●" if is_in_use else "", colour=theme.accent),
        Cell(f"{solution.purity:.0%}", solution.purity),
        Cell(f"{solution.ploidy:.1f}", solution.ploidy),
        Cell(BASELINE_NAMES[solution.baseline_copies]),
        Cell(f"{solution.chance:.0%}" if solution.chance >= 0.005 else "<1%", solution.chance),
    ]
    return [replace(cell, bold=is_in_use) for cell in cells]


def _summary_html(sample_view: SampleView, theme: Theme) -> str:
    overview = sample_view.loaded.tumour
    if overview is None:
        return ""
    paragraphs = [
        titled_paragraph(each.title, each.explanation, theme.accent) for each in sample_view.loaded.rearrangements
    ]
    paragraphs += [titled_paragraph(title, text, theme.text) for title, text in overview.facts.items() if text]
    return "".join(paragraphs)
