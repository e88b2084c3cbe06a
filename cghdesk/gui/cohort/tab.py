"""The Cohort tab: the samples that share the shown sample's build, along the genome or in tables."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QStackedLayout, QVBoxLayout, QWidget

from cghdesk.gui.cohort.plots import ColourKey, FrequencyPlot, HeatMap
from cghdesk.gui.cohort.tables import CohortTable, gene_table, recurrence_table
from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import GenomeAxis, axis_of_samples
from cghdesk.gui.widgets.buttons import action_button
from cghdesk.gui.widgets.elided_label import ElidedLabel
from cghdesk.gui.widgets.fields import choice_box
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Table
from cghdesk.gui.widgets.text import single_line
from cghdesk.interpretation.cohort import Frequency, frequencies
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted
from cghdesk.workflow.cases import Cohort
from cghdesk.workflow.cohorts import groups_of
from cghdesk.workflow.workbench import Workbench

_MODES = {"plots": "Heat map and frequency", "genes": "Genes by sample", "recurrence": "Recurrent regions"}
_PlotContents = tuple[Cohort, GenomeAxis | None, dict[str, Frequency]]


class CohortTab(LazyTab):
    def __init__(self, controller: Controller, stacking_actions: Sequence[QAction]) -> None:
        super().__init__(controller, controller.state.sample_view_changed, controller.state.samples_changed)
        # What it was last filled from. Going to another sample of the same build changes neither.
        self._filled_samples: dict[int, Sample] | None = None
        self._filled_options: tuple[object, ...] = ()

        self._contents: CohortTable | None = None
        self.group = QComboBox()
        self.group.setAccessibleName("Group")
        self.group.activated.connect(self.mark_stale)
        self.mode = choice_box(_MODES)
        self.mode.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.mode.setAccessibleName("Cohort view")
        self.mode.currentIndexChanged.connect(self.mark_stale)
        self.note = ElidedLabel()
        bar = QHBoxLayout()
        bar.setContentsMargins(3, 0, 3, 0)
        bar.setSpacing(8)
        bar.addWidget(self.mode)
        bar.addWidget(self.group)
        bar.addWidget(self.note, stretch=1)
        self._stacking_buttons = [action_button(action) for action in stacking_actions]
        for button in self._stacking_buttons:
            bar.addWidget(button)

        self.frequency = FrequencyPlot(controller)
        self.heat_map = HeatMap(controller)
        self._plots = QWidget(accessibleName="Cohort")
        plot_grid = QGridLayout(self._plots)
        plot_grid.setContentsMargins(0, 0, 0, 0)
        plot_grid.setSpacing(0)
        plot_grid.addWidget(self.frequency, 0, 0)
        plot_grid.addWidget(self.heat_map, 1, 0)
        plot_grid.addWidget(self.heat_map.scroll_bar, 1, 1)
        plot_grid.addWidget(ColourKey(controller.state), 2, 0, Qt.AlignmentFlag.AlignRight)
        self.table = Table("Cohort table")
        self.table.clicked.connect(self._go_to_cell)

        self._pages = QStackedLayout()
        self._pages.addWidget(self._plots)
        self._pages.addWidget(self.table)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(2)
        column.addLayout(bar)
        column.addLayout(self._pages)

    def fill(self) -> None:
        state = self.controller.state
        genome = state.sample_view.sample.genome if state.sample_view else ""
        self._offer_groups(groups_of([sample for sample in state.samples.values() if sample.genome == genome]))
        group = self.group.currentData()
        options = (genome, group, self.mode.currentData(), state.theme)
        if state.bench is None or (state.samples is self._filled_samples and options == self._filled_options):
            return
        self._filled_samples = state.samples
        self._filled_options = options
        for button in self._stacking_buttons:
            button.setVisible(self.mode.currentData() == "plots")  # the tables' keys need the room
        if self.mode.currentData() == "plots":
            self._fill_plots(state.samples, genome, group)
        else:
            self._fill_table(state.bench, state.samples, genome, group)

    def _offer_groups(self, groups: list[str]) -> None:
        chosen = self.group.currentData()
        self.group.clear()
        for group in ("", *groups):
            self.group.addItem(single_line(group) or "All groups", group)
        self.group.setCurrentIndex(max(self.group.findData(chosen), 0))
        self.group.setVisible(bool(groups))

    def _fill_plots(self, samples: dict[int, Sample], genome: str, group: str) -> None:
        def gather(_: object) -> _PlotContents:
            cohort = Cohort(samples, genome, group)
            return cohort, axis_of_samples(cohort.samples), frequencies(cohort.dosage_calls)

        def show(contents: _PlotContents) -> None:
            cohort, axis, self.frequency.frequencies = contents
            left_out = sum(sample.genome != genome for sample in samples.values())
            note = f"Left out: {counted(left_out, 'sample')} not on {genome or 'this build'}" if left_out else ""
            self.note.show_text(note, self.controller.state.theme.faint)
            self._pages.setCurrentWidget(self._plots)
            self.frequency.show_cohort(cohort, axis)
            self.heat_map.show_cohort(cohort, axis)

        self.controller.extras.submit(Job(gather, on_done=show, topic="cohort"))

    def _fill_table(self, bench: Workbench, samples: dict[int, Sample], genome: str, group: str) -> None:
        theme = self.controller.state.theme
        shows_genes = self.mode.currentData() == "genes"

        def gather(_: object) -> CohortTable:
            own = Cohort(samples, genome, group).samples
            if shows_genes:
                return gene_table(bench.cohorts.gene_grid(own), theme)
            return recurrence_table(bench.cohorts.recurrences(own), own, theme)

        def show(contents: CohortTable) -> None:
            self._contents = contents
            self.note.show_text(contents.note, theme.faint)
            self._pages.setCurrentWidget(self.table)
            self.table.fill(contents.titles, contents.rows)

        def report_unless_outdated(error: Exception) -> None:
            if self.controller.state.bench is bench and bench.samples is samples:  # a removal may take a design away
                self.controller.report(error)

        self.controller.extras.submit(Job(gather, on_done=show, on_failed=report_unless_outdated, topic="cohort"))

    def _go_to_cell(self, index: QModelIndex) -> None:
        contents = self._contents
        if contents is None:
            return
        state = self.controller.state
        place = contents.row_places[index.row()] if contents.row_places else contents.column_places[index.column()]
        if place:
            state.set_range(state.with_margin(place))
        if key := contents.samples[index.row()]:
            self.controller.choose(key)
