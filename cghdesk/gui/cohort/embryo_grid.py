"""The embryo grid: a row for each embryo, with its result and a sign for each chromosome."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import GenomeAxis
from cghdesk.gui.theme import Theme, blend
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.interpretation.embryos import ChromosomeState, EmbryoResult, embryo_grid
from cghdesk.model.chromosomes import short
from cghdesk.model.samples import Sample

LEGEND = "+ − whole chromosome;  s+ s− segment;  ? not assessed"
_LEADING_TITLES = ("Embryo", "Result")
_COLUMN_PADDING = 10  # pixels

# The share of its colour that a cell's background has.
_STRONG = 0.6
_MEDIUM = 0.4
_PALE = 0.25


def _state_cells(theme: Theme) -> dict[ChromosomeState, Cell]:
    signs = {
        ChromosomeState.NORMAL: ("", None),
        ChromosomeState.GAIN: ("+", blend(theme.gain, theme.paper, _STRONG)),
        ChromosomeState.LOSS: ("−", blend(theme.loss, theme.paper, _STRONG)),
        ChromosomeState.SEGMENTAL_GAIN: ("s+", blend(theme.gain, theme.paper, _PALE)),
        ChromosomeState.SEGMENTAL_LOSS: ("s−", blend(theme.loss, theme.paper, _PALE)),
        ChromosomeState.SEGMENTAL_GAIN_AND_LOSS: ("s±", blend(theme.highlight, theme.paper, _MEDIUM)),
        ChromosomeState.NOT_ASSESSED: ("?", blend(theme.faint, theme.paper, _PALE)),
        ChromosomeState.NO_RESULT: ("?", blend(theme.faint, theme.paper, _PALE)),
    }
    return {
        state: Cell(sign, background=background, tip=state.value, centred=True)
        for state, (sign, background) in signs.items()
    }


def embryo_rows(samples: Sequence[Sample], axis: GenomeAxis, theme: Theme) -> list[list[Cell]]:
    state_cells = _state_cells(theme)
    result_colours = {
        EmbryoResult.EUPLOID: theme.passed,
        EmbryoResult.ANEUPLOID: theme.text,
        EmbryoResult.SEGMENTAL: theme.text,
        EmbryoResult.REVIEW: theme.review,
        EmbryoResult.NO_RESULT: theme.fail,
    }
    return [
        [
            Cell(embryo.name),
            Cell(embryo.result.value, colour=result_colours[embryo.result], bold=True, tip=embryo.note),
            *(state_cells[state] for state in embryo.chromosomes.values()),
            Cell(sample.summary.pairing.sample if sample.summary else ""),
        ]
        for sample, embryo in zip(samples, embryo_grid(samples, list(axis.lengths)), strict=True)
    ]


class EmbryoGrid(Table):
    """A click shows that embryo, and that chromosome."""

    def __init__(self, controller: Controller) -> None:
        super().__init__("Embryo grid")
        self._controller = controller
        self._samples: Sequence[Sample] = ()
        self._axis = GenomeAxis({})
        self.setShowGrid(True)
        self.setAlternatingRowColors(False)
        self.clicked.connect(self._go_to_cell)

    def show_embryos(self, samples: Sequence[Sample], axis: GenomeAxis, rows: list[list[Cell]]) -> None:
        self._samples = samples
        self._axis = axis
        self.fill([*_LEADING_TITLES, *map(short, axis.lengths), "Sex"], rows)
        width = self.fontMetrics().horizontalAdvance("22") + _COLUMN_PADDING
        for number in range(len(axis.lengths)):
            self.setColumnWidth(len(_LEADING_TITLES) + number, width)

    def _go_to_cell(self, index: QModelIndex) -> None:
        chromosomes = list(self._axis.lengths)
        number = index.column() - len(_LEADING_TITLES)
        if 0 <= number < len(chromosomes):
            self._controller.state.set_range(self._axis.whole(chromosomes[number]))
        self._controller.choose(self._samples[index.row()].id)
