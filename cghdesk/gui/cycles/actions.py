"""The Sample menu's entry for a cycle."""

from cghdesk.gui.controller import Controller
from cghdesk.gui.cycles.dialog import CycleDialog
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.widgets.messages import open_dialog
from cghdesk.model.cycles import cycle_of


class CycleActions:
    def __init__(self, controller: Controller, menus: Menus) -> None:
        self._controller = controller
        self._state = controller.state
        self.edit = menus.add(
            Group.SAMPLE_GROUPING,
            "&Cycle…",
            self._edit,
            when=self._can_edit,
            button_text="Set Up…",
            tip="The cycle's name, a parent's translocation, and masking of the sex",
        )

    def _can_edit(self) -> bool:
        sample_view = self._state.sample_view
        can_analyse = self._state.writable and self._controller.startup.has_methods
        return can_analyse and sample_view is not None and sample_view.sample.is_embryo

    def _edit(self) -> None:
        """For the selected embryos if they are several, and else for the shown one's whole cycle."""
        state = self._state
        cycle = cycle_of(state.current_id, state.samples.values())
        if state.sample_view and cycle:
            chosen = [state.samples[key] for key in state.chosen_ids if state.samples[key].is_embryo]
            open_dialog(CycleDialog(self._controller, state.sample_view, chosen if len(chosen) > 1 else cycle.embryos))
