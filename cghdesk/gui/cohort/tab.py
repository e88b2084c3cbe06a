"""The Cohort tab: the samples that share the shown sample's build, along the genome or as an embryo grid."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QStackedLayout, QVBoxLayout, QWidget

from cghdesk.gui.cohort.embryo_grid import LEGEND, EmbryoGrid, embryo_rows
from cghdesk.gui.cohort.plots import FrequencyPlot, HeatMap
from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import GenomeAxis
from cghdesk.gui.widgets.buttons import action_button
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Cell
from cghdesk.gui.widgets.text import plain_label
from cghdesk.interpretation.cohort import Frequency, frequencies
from cghdesk.interpretation.embryos import embryo_samples
from cghdesk.model.chromosomes import order
from cghdesk.model.samples import Sample
from cghdesk.workflow.cases import Cohort

_MODES = ("Heat map and frequency", "Embryo grid")
_GRID_MODE = 1

_PlotContents = tuple[Cohort, GenomeAxis | None, dict[str, Frequency]]
_GridContents = tuple[list[Sample], GenomeAxis, list[list[Cell]]]


def _axis_of(samples: Sequence[Sample]) -> GenomeAxis | None:
    """None when no sample has a result."""
    lengths: dict[str, int] = {}
    for sample in samples:
        for zone in sample.summary.zones if sample.summary else ():
            lengths[zone.chrom] = max(lengths.get(zone.chrom, 0), zone.end)
    return GenomeAxis({chrom: lengths[chrom] for chrom in sorted(lengths, key=order)}) if lengths else None


class CohortTab(LazyTab):
    def __init__(self, controller: Controller, stacking_actions: Sequence[QAction]) -> None:
        super().__init__(controller, controller.state.sample_view_changed, controller.state.samples_changed)
        # What it was last filled from. Going to another sample of the same build changes neither.
        self._filled_samples: dict[int, Sample] | None = None
        self._filled_options: tuple[object, ...] = ()

        self.mode = QComboBox()
        self.mode.setAccessibleName("Cohort view")
        self.mode.addItems(_MODES)
        self.mode.currentIndexChanged.connect(self.mark_stale)
        self.note = plain_label(faint=True)
        self.note.setMinimumWidth(10)  # so that a long note does not widen the window
        bar = QHBoxLayout()
        bar.setContentsMargins(3, 0, 3, 0)
        bar.addWidget(self.mode)
        bar.addWidget(self.note, stretch=1)
        for action in stacking_actions:
            bar.addWidget(action_button(action))

        self.frequency = FrequencyPlot(controller)
        self.heat_map = HeatMap(controller)
        self._plots = QWidget(accessibleName="Cohort")
        plot_grid = QGridLayout(self._plots)
        plot_grid.setContentsMargins(0, 0, 0, 0)
        plot_grid.setSpacing(0)
        plot_grid.addWidget(self.frequency, 0, 0)
        plot_grid.addWidget(self.heat_map, 1, 0)
        plot_grid.addWidget(self.heat_map.scroll_bar, 1, 1)
        self.grid = EmbryoGrid(controller)

        self._pages = QStackedLayout()
        self._pages.addWidget(self._plots)
        self._pages.addWidget(self.grid)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(2)
        column.addLayout(bar)
        column.addLayout(self._pages)

    def fill(self) -> None:
        state = self.controller.state
        genome = state.sample_view.sample.genome if state.sample_view else ""
        options = (genome, self.mode.currentIndex(), state.theme)
        if state.samples is self._filled_samples and options == self._filled_options:
            return
        self._filled_samples = state.samples
        self._filled_options = options
        if self.mode.currentIndex() == _GRID_MODE:
            self._fill_grid(state.samples, genome)
        else:
            self._fill_plots(state.samples, genome)

    def _fill_plots(self, samples: dict[int, Sample], genome: str) -> None:
        def gather(_: object) -> _PlotContents:
            cohort = Cohort(samples, genome)
            return cohort, _axis_of(cohort.samples), frequencies(cohort.calls)

        def show(contents: _PlotContents) -> None:
            cohort, axis, self.frequency.frequencies = contents
            left_out = len(samples) - len(cohort.samples)
            self.note.setText(f"{left_out} not on {genome or 'this build'} left out" if left_out else "")
            self._pages.setCurrentWidget(self._plots)
            self.frequency.show_cohort(cohort, axis)
            self.heat_map.show_cohort(cohort, axis)

        self.controller.extras.submit(Job(gather, on_done=show, topic="cohort"))

    def _fill_grid(self, samples: dict[int, Sample], genome: str) -> None:
        theme = self.controller.state.theme

        def gather(_: object) -> _GridContents:
            axis = _axis_of([sample for sample in samples.values() if sample.genome == genome])
            if axis is None:
                return [], GenomeAxis({}), []
            embryos = embryo_samples(samples.values(), genome)
            return embryos, axis, embryo_rows(embryos, axis, theme)

        def show(contents: _GridContents) -> None:
            self.note.setText(LEGEND)
            self._pages.setCurrentWidget(self.grid)
            self.grid.show_embryos(*contents)

        self.controller.extras.submit(Job(gather, on_done=show, topic="cohort"))
