"""The Cohort tab: the samples that share the shown sample's build, along the genome or as an embryo grid."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QStackedLayout, QToolButton, QVBoxLayout, QWidget

from cghdesk.gui.cohort.plots import FrequencyPlot, HeatMap
from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import GenomeAxis
from cghdesk.gui.theme import Theme, blend
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import plain_label
from cghdesk.interpretation.cohort import Frequency, frequencies
from cghdesk.interpretation.embryos import Embryo, embryo_grid
from cghdesk.model.chromosomes import order, short
from cghdesk.model.presets import SampleKind
from cghdesk.model.samples import Sample
from cghdesk.workflow.cases import Cohort

_KEY = "+ − whole chromosome;  s+ s− segment;  ? not assessed"


def _grid_rows(samples: Sequence[Sample], embryos: Sequence[Embryo], theme: Theme) -> list[list[Cell]]:
    signs = {
        "normal": ("", "", 0), "gain": ("+", theme.gain, 0.6), "loss": ("−", theme.loss, 0.6),
        "segmental gain": ("s+", theme.gain, 0.25), "segmental loss": ("s−", theme.loss, 0.25),
        "segmental gain and loss": ("s±", theme.highlight, 0.4),
        "not assessed": ("?", theme.faint, 0.25), "no result": ("?", theme.faint, 0.25),
    }  # fmt: skip
    cells = {
        state: Cell(sign, background=blend(colour, theme.paper, share) if colour else None, tip=state, centred=True)
        for state, (sign, colour, share) in signs.items()
    }
    colours = {"euploid": theme.passed, "review": theme.review, "no result": theme.fail}
    return [
        [
            Cell(embryo.name),
            Cell(embryo.result, colour=colours.get(embryo.result, theme.text), bold=True, tip=embryo.note),
            *(cells[state] for state in embryo.chromosomes.values()),
            Cell(sample.summary.pairing.sample if sample.summary else ""),
        ]
        for sample, embryo in zip(samples, embryos, strict=True)
    ]


def _axis_of(cohort: Cohort) -> GenomeAxis | None:
    lengths: dict[str, int] = {}
    for sample in cohort.samples:
        for zone in sample.summary.zones if sample.summary else ():
            lengths[zone.chrom] = max(lengths.get(zone.chrom, 0), zone.end)
    return GenomeAxis(dict(sorted(lengths.items(), key=lambda item: order(item[0])))) if lengths else None


class CohortTab(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.sample_view_changed, controller.state.samples_changed)
        self.mode, self.note = (QComboBox(), plain_label(faint=True))
        self.mode.setAccessibleName("Cohort view")
        self.mode.addItems(["Heat map and frequency", "Embryo grid"])
        self.frequency, self.heat_map, self.grid = FrequencyPlot(controller), HeatMap(controller), Table("Embryo grid")
        self.grid.setShowGrid(True)
        self.grid.setAlternatingRowColors(False)
        self._embryos: list[Sample] = []
        self._filled: tuple[object, ...] = ()
        self.note.setMinimumWidth(10)
        column, bar, self._pages, plots = (
            QVBoxLayout(self),
            QHBoxLayout(),
            QStackedLayout(),
            QWidget(accessibleName="Cohort"),
        )
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(2)
        bar.setContentsMargins(3, 0, 3, 0)
        bar.addWidget(self.mode)
        bar.addWidget(self.note, 1)
        for name in ("stack", "unstack"):
            button = QToolButton(autoRaise=True)
            button.setDefaultAction(controller.actions[name])
            bar.addWidget(button)
        grid = QGridLayout(plots)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.frequency, 0, 0)
        grid.addWidget(self.heat_map, 1, 0)
        grid.addWidget(self.heat_map.scroll_bar, 1, 1)
        self._pages.addWidget(plots)
        self._pages.addWidget(self.grid)
        column.addLayout(bar)
        column.addLayout(self._pages)
        self.mode.currentIndexChanged.connect(self.mark_stale)
        self.grid.clicked.connect(self._clicked)

    def fill(self) -> None:
        state, as_grid = self.controller.state, self.mode.currentIndex() == 1
        samples, theme = state.samples, state.theme
        genome = state.sample_view.sample.genome if state.sample_view else ""
        if self._filled and self._filled[0] is samples and self._filled[1:] == (genome, as_grid, theme):
            return
        self._filled = (samples, genome, as_grid, theme)

        def gather(_: object) -> tuple[Cohort, GenomeAxis | None, dict[str, Frequency], list[Sample], list[list[Cell]]]:
            cohort = Cohort(samples, genome)
            axis = _axis_of(cohort)
            if not as_grid or axis is None:
                return cohort, axis, frequencies(cohort.calls), [], []
            # A file that could not be read has no build and no preset, but may well be an embryo's.
            embryos = [sample for sample in cohort.samples if sample.kind is SampleKind.SINGLE_CELL] or cohort.samples
            embryos = embryos + [sample for sample in samples.values() if not sample.design and genome]
            grid = embryo_grid(embryos, list(axis.lengths))
            return cohort, axis, {}, embryos, _grid_rows(embryos, grid, theme)

        def show(found: tuple[Cohort, GenomeAxis | None, dict[str, Frequency], list[Sample], list[list[Cell]]]) -> None:
            cohort, axis, self.frequency.frequencies, self._embryos, rows = found
            left_out = len(samples) - len(cohort.samples)
            self.note.setText(
                _KEY if as_grid else f"{left_out} not on {genome or 'this build'} left out" if left_out else ""
            )
            self._pages.setCurrentIndex(as_grid)
            for plot in (self.frequency, self.heat_map):
                plot.show_cohort(cohort, axis)
            self.grid.fill(["Embryo", "Result", *map(short, axis.lengths if axis else ()), "Sex"], rows)
            for column in range(2, 2 + len(axis.lengths if axis else ())):
                self.grid.setColumnWidth(column, self.fontMetrics().horizontalAdvance("22") + 10)

        self.controller.extras.submit(Job(gather, on_done=show, topic="cohort"))

    def _clicked(self, index: QModelIndex) -> None:
        axis = self.heat_map.axis
        if 0 <= index.column() - 2 < len(axis.lengths):
            self.controller.state.set_range(axis.whole(list(axis.lengths)[index.column() - 2]))
        self.controller.choose(self._embryos[index.row()].id)
