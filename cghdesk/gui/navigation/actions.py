"""The actions that move the zoomed range."""

from collections.abc import Callable
from functools import partial

from cghdesk.gui.controller import Controller
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.navigation.place_box import PlaceBox
from cghdesk.gui.state import Tool
from cghdesk.model.chromosomes import order

_ZOOM_FACTOR = 2
_PAN_SHARE = 0.25  # of the range


class NavigationActions:
    def __init__(self, controller: Controller, menus: Menus, step_call: Callable[[int], None]) -> None:
        """`step_call` goes forward or back among the calls, in the order of their table."""
        self._state = controller.state
        self.place_box = PlaceBox(controller)
        self._add_places(menus, step_call)
        self._add_zoom(menus)

    def _add_places(self, menus: Menus, step_call: Callable[[int], None]) -> None:
        add = partial(menus.add, Group.VIEW_PLACES, when=self._has_plot)
        add("&Go To…", self.place_box.start_typing, keys="Ctrl+G; Ctrl+F")
        self.next_call = add("Next Call", partial(step_call, 1), when=self._has_calls, keys="N", icon="next-call")
        self.previous_call = add(
            "Previous Call", partial(step_call, -1), when=self._has_calls, keys="P", icon="previous-call"
        )
        add("Next Chromosome", partial(self._step_chromosome, 1), keys="]")
        add("Previous Chromosome", partial(self._step_chromosome, -1), keys="[")

    def _add_zoom(self, menus: Menus) -> None:
        add = partial(menus.add, Group.VIEW_ZOOM, when=self._has_plot)
        self.zoom_in = add("Zoom &In", partial(self._state.zoom, 1 / _ZOOM_FACTOR), keys="+; =", icon="zoom-in")
        self.zoom_out = add("Zoom &Out", partial(self._state.zoom, _ZOOM_FACTOR), keys="-", icon="zoom-out")
        self.whole_chromosome = add(
            "&Whole Chromosome", partial(self._step_chromosome, 0), keys="0", icon="whole-chromosome"
        )
        add("Pan Left", partial(self._pan, -_PAN_SHARE), keys="Ctrl+Left")
        add("Pan Right", partial(self._pan, _PAN_SHARE), keys="Ctrl+Right")
        menus.add(Group.VIEW_ZOOM, "Clear Marked Probes", self._escape, keys="Esc")

    def _has_plot(self) -> bool:
        return self._state.plot_data is not None

    def _has_calls(self) -> bool:
        sample_view = self._state.sample_view
        return sample_view is not None and bool(sample_view.sample.findings)

    def _step_chromosome(self, by: int) -> None:
        if data := self._state.plot_data:
            chromosomes = sorted(data.axis.lengths, key=order)
            place = chromosomes.index(self._state.range.chrom) + by
            self._state.set_range(data.axis.whole(chromosomes[place % len(chromosomes)]))

    def _pan(self, share: float) -> None:
        self._state.pan(share * self._state.range.size)

    def _escape(self) -> None:
        self._state.set_tool(Tool.NONE)
        self._state.set_highlight(None)
        self.place_box.stop_typing()
