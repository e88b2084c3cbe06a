"""The chromosome view: the ideogram with the visible range, the probes, stacked samples, and the tracks."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.panels import RATIO_SHARE
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.views.ideogram import Ideogram
from cghdesk.gui.views.stacked import StackedPlot
from cghdesk.gui.views.tracks import TracksView
from cghdesk.gui.views.view_actions import ViewActions
from cghdesk.gui.views.zoom import RangePlot, ZoomPlot

PARENTS_SWITCH = "parents"  # among the things that can be hidden
# In pixels.
_MIN_PLOT_HEIGHT = 40
_MIN_CROWDED_HEIGHT = 26  # where the shown sample has two panels, and others under it
_AXIS_HEIGHT = 18


class ChromosomeView(QWidget):
    restacked = Signal()

    def __init__(self, controller: Controller, actions: ViewActions) -> None:
        super().__init__(accessibleName="Chromosome view")
        self._controller = controller
        self._view_actions = actions
        self.ideogram = Ideogram(controller)
        self.zoom = ZoomPlot(controller, actions)
        self.tracks = TracksView(controller, actions)
        self.stacked: list[StackedPlot] = []  # those that are not needed are hidden, and used again later
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.ideogram)
        self._column.addWidget(self.zoom, stretch=1)
        self._column.addWidget(self.tracks)
        controller.state.stack_changed.connect(self._restack)
        controller.state.family_changed.connect(self._restack)
        controller.state.look_changed.connect(self._restack)
        controller.state.sample_view_changed.connect(self._restack)

    @property
    def has_stack(self) -> bool:
        return any(plot.sample_view for plot in self.stacked)

    def _samples_to_stack(self) -> list[tuple[str, SampleView]]:
        """With their captions: the stack without the shown sample and those on another genome, or else the parents."""
        state = self._controller.state
        if state.sample_view is None or state.plot_data is None:
            return []
        if not state.stack and PARENTS_SWITCH not in state.hidden:
            return [(f"{parent.capitalize()}: {view.sample.name}", view) for parent, view in state.parents.items()]
        sample = state.sample_view.sample
        others = [
            other for other in state.stack if other.sample.id != sample.id and other.sample.genome == sample.genome
        ]
        return [(f"{other.sample.name}: {other.sample.outcome}", other) for other in others]

    def _restack(self) -> None:
        others = self._samples_to_stack()
        while len(self.stacked) < len(others):
            self.stacked.append(StackedPlot(self._controller, self._view_actions))
            self._column.insertWidget(self._column.indexOf(self.tracks), self.stacked[-1], stretch=1)
        for number, stacked in enumerate(self.stacked):
            stacked.caption, sample_view = others[number] if number < len(others) else ("", None)
            stacked.show_sample(sample_view)
            stacked.setVisible(sample_view is not None)
        plots: list[RangePlot] = [self.zoom, *self.stacked]
        lowest = plots[len(others)]
        is_crowded = self.zoom.shows_alleles and bool(others)
        for plot in plots:
            plot.bottom_axis.setHeight(_AXIS_HEIGHT)
            plot.plotItem.showAxis("bottom", plot is lowest)
            plot.show_axis_titles(not others)
            plot.setMinimumHeight(_MIN_CROWDED_HEIGHT if is_crowded else _MIN_PLOT_HEIGHT)
        self.tracks.set_compact(is_crowded)
        self._share_height()
        self.restacked.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        """Equal ratios must look equal, so the lowest plot gets the height of its axis on top of its share."""
        plots = [self.zoom, *(plot for plot in self.stacked if plot.sample_view)]
        room = self.height() - self.ideogram.height() - self.tracks.height() - _AXIS_HEIGHT
        shares = [1 / RATIO_SHARE if self.zoom.shows_alleles else 1, *[1] * (len(plots) - 1)]
        for plot, share in zip(plots, shares, strict=True):
            height = max(int(room * share / sum(shares)), 1)
            self._column.setStretchFactor(plot, height + _AXIS_HEIGHT * (plot is plots[-1]))
