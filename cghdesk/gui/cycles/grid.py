"""The embryo grid: a row for each embryo, with its class and a sign for each chromosome."""

from PySide6.QtCore import QModelIndex, Qt

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import GenomeAxis, axis_of_samples
from cghdesk.gui.theme import Theme, blend
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.interpretation.embryos import ChromosomeState, chromosome_states, findings_text
from cghdesk.model.chromosomes import short
from cghdesk.model.cycles import Cycle
from cghdesk.model.embryos import EmbryoClass, embryo_class
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict

LEGEND = "+ − whole chromosome;  s segment;  m mosaic;  ! to review;  ? not assessed;  bal. normal or balanced"
_LEADING_TITLES = ("Embryo", "Result")
_WIDEST_NAME = "22"
_COLUMN_PADDING = 3  # pixels

# The share of its colour that a cell's background has.
_STRONG = 0.6
_MEDIUM = 0.4
_PALE = 0.2


def _state_cells(theme: Theme) -> dict[ChromosomeState, Cell]:
    signs = {
        ChromosomeState.GAIN: ("+", theme.gain, _STRONG),
        ChromosomeState.LOSS: ("−", theme.loss, _STRONG),
        ChromosomeState.SEGMENTAL_GAIN: ("s+", theme.gain, _MEDIUM),
        ChromosomeState.SEGMENTAL_LOSS: ("s−", theme.loss, _MEDIUM),
        ChromosomeState.MOSAIC_GAIN: ("m+", theme.gain, _PALE),
        ChromosomeState.MOSAIC_LOSS: ("m−", theme.loss, _PALE),
        ChromosomeState.GAIN_AND_LOSS: ("±", theme.amplification, _MEDIUM),
        ChromosomeState.OPEN: ("!", theme.highlight, _MEDIUM),
        ChromosomeState.NOT_ASSESSED: ("?", theme.faint, _PALE),
    }
    cells = {
        state: Cell(sign, background=blend(colour, theme.paper, share), tip=state.value, centred=True)
        for state, (sign, colour, share) in signs.items()
    }
    return cells | {ChromosomeState.NORMAL: Cell(tip=ChromosomeState.NORMAL.value)}


def _translocation_cell(embryo: Sample, theme: Theme) -> Cell:
    if embryo.summary is None or embryo.verdict is Verdict.NO_RESULT:
        return Cell()
    segregation = embryo.summary.segregation
    if segregation is None:
        return Cell("untested", colour=theme.review)
    words = {True: ("bal.", theme.text), False: ("unbal.", theme.loss), None: ("open", theme.review)}
    word, colour = words[segregation.is_balanced]
    return Cell(word, colour=colour, tip=segregation.product)


def _row(embryo: Sample, axis: GenomeAxis, theme: Theme) -> list[Cell]:
    result = embryo_class(embryo)
    colours = {EmbryoClass.EUPLOID: theme.passed, EmbryoClass.REVIEW: theme.review, EmbryoClass.NO_RESULT: theme.fail}
    state_cells = _state_cells(theme)
    summary = embryo.summary if embryo.verdict is not Verdict.NO_RESULT else None
    sex = "masked" if embryo.settings.get("embryo.mask_sex") else summary and summary.pairing.sample
    return [
        Cell(embryo.name),
        Cell(result.label, colour=colours.get(result, theme.text), bold=True, tip=findings_text(embryo)),
        *(state_cells[state] for state in chromosome_states(embryo, list(axis.lengths)).values()),
        Cell(sex or ""),
    ]


class EmbryoGrid(Table):
    """A click shows that embryo, and that chromosome."""

    def __init__(self, controller: Controller) -> None:
        super().__init__("Embryo grid")
        self._controller = controller
        self._keys: list[int] = []
        self._axis = GenomeAxis({})
        self.setShowGrid(True)
        self.setAlternatingRowColors(False)
        self.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.setSelectionBehavior(Table.SelectionBehavior.SelectItems)  # a selected row would hide its colours
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.clicked.connect(self._go_to_cell)
        self.activated.connect(self._go_to_cell)

    def show_cycle(self, cycle: Cycle | None) -> None:
        state = self._controller.state
        embryos = cycle.embryos if cycle else ()
        self._keys = [embryo.id for embryo in embryos]
        self._axis = axis_of_samples(embryos) or GenomeAxis({})
        rows = [_row(embryo, self._axis, state.theme) for embryo in embryos]
        titles = [*_LEADING_TITLES, *map(short, self._axis.lengths), "Sex"]
        if any(embryo.summary and embryo.summary.segregation for embryo in embryos):
            titles.insert(-1, "Transl.")
            for row, embryo in zip(rows, embryos, strict=True):
                row.insert(-1, _translocation_cell(embryo, state.theme))
        self.fill(titles, rows)
        self._narrow_chromosomes(rows)
        if state.current_id in self._keys:
            self.setCurrentIndex(self.cells.index(self._keys.index(state.current_id), 0))

    def _narrow_chromosomes(self, rows: list[list[Cell]]) -> None:
        """So that the columns after them are in sight on a small screen."""
        measure = self.fontMetrics().horizontalAdvance
        for column, _ in enumerate(self._axis.lengths, start=len(_LEADING_TITLES)):
            texts = [_WIDEST_NAME, *(row[column].text for row in rows)]
            self.setColumnWidth(column, max(map(measure, texts)) + _COLUMN_PADDING)

    def _go_to_cell(self, index: QModelIndex) -> None:
        chromosomes = list(self._axis.lengths)
        number = index.column() - len(_LEADING_TITLES)
        if 0 <= number < len(chromosomes):
            self._controller.state.set_range(self._axis.whole(chromosomes[number]))
        self._controller.choose(self._keys[index.row()])
