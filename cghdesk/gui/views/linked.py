"""The four views together, under the sample's banner."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.views.chromosome import ChromosomeView
from cghdesk.gui.views.contour import ContourView
from cghdesk.gui.views.genome import GenomeView
from cghdesk.gui.views.ma import MaView
from cghdesk.gui.views.view_actions import ViewActions

_HEIGHT_WITH_ALLELES = 145  # pixels, of the genome view; in less, the bands of a mosaic come very close


def _splitter(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=3)
    for widget in parts:
        splitter.addWidget(widget)
    return splitter


def _set_percentages(splitter: QSplitter, *percentages: int) -> None:
    # Qt takes sizes for proportions only when they exceed the widgets' minimum sizes.
    splitter.setSizes([100 * percentage for percentage in percentages])


class LinkedViews(QWidget):
    def __init__(self, controller: Controller, actions: ViewActions, banner: QWidget) -> None:
        super().__init__()
        self.genome = GenomeView(controller, actions)
        self.chromosome = ChromosomeView(controller, actions)
        self.ma = MaView(controller)
        self.contour = ContourView(controller)
        self.main_plots = (self.genome, self.chromosome.zoom, self.ma, self.contour)
        self._side = _splitter(Qt.Orientation.Vertical, self.ma, self.contour)
        self.zoomed = _splitter(Qt.Orientation.Horizontal, self.chromosome, self._side)
        self._whole = _splitter(Qt.Orientation.Vertical, self.genome, self.zoomed)
        self.splitters = (self._whole, self.zoomed, self._side)
        self._state = controller.state
        self._wants_intensity_views = True
        self._heights_before_stack: QByteArray | None = None
        self._state.sample_view_changed.connect(self._show_side)
        self._min_genome_height = self.genome.minimumHeight()
        self.chromosome.restacked.connect(self._fit_genome_height)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(banner)
        column.addWidget(self._whole, stretch=1)

    def _fit_genome_height(self) -> None:
        """Two panels need more height than one, unless samples under the chromosome view need it more."""
        is_taller = self.genome.shows_alleles and not self.chromosome.has_stack
        self.genome.setMinimumHeight(_HEIGHT_WITH_ALLELES if is_taller else self._min_genome_height)

    def favour_stack(self, favoured: bool) -> None:
        """Lends some of the genome view's height to the samples under the chromosome view, or takes it back."""
        if favoured:
            self._heights_before_stack = self._whole.saveState()
            _set_percentages(self._whole, 23, 77)
        elif self._heights_before_stack is not None:
            self._whole.restoreState(self._heights_before_stack)
            self._heights_before_stack = None

    def show_intensity_views(self, visible: bool) -> None:
        self._wants_intensity_views = visible
        self._show_side()

    def _show_side(self) -> None:
        """An empty view gives up its room: both without ratios, and the MA view with nothing but ratios."""
        data = self._state.plot_data
        self._side.setVisible(self._wants_intensity_views and (data is None or data.has_ratios))
        self.ma.setVisible(data is None or self.ma.a is not None)

    def reset_sizes(self) -> None:
        _set_percentages(self._whole, 29, 71)
        _set_percentages(self.zoomed, 69, 31)
        _set_percentages(self._side, 50, 50)
