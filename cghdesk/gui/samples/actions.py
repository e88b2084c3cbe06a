"""The Sample menu."""

from functools import partial

from cghdesk.gui.controller import Controller
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.samples.details_dialog import DetailsDialog
from cghdesk.gui.samples.dialogs import CheckDialog, ReopenDialog, SignOffDialog
from cghdesk.gui.samples.group_dialog import GroupDialog
from cghdesk.gui.samples.sample_list import SampleList
from cghdesk.gui.widgets.messages import confirm, open_dialog
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted
from cghdesk.workflow.review.removal import PanelLoss

_MOST_STACKED = 4
_ERASURE = (
    "Removed samples are erased from the project's file: their measurements, results, edits and reports, "
    "and their names and texts in the history. "
    "A case in the laboratory's database stays there until you erase it."
)


class SampleActions:
    def __init__(self, controller: Controller, menus: Menus, sample_list: SampleList) -> None:
        self._controller = controller
        self._state = controller.state
        self._add_signing(menus)
        self._add_browsing(menus, sample_list)
        self.remove = menus.add(Group.SAMPLE_REMOVAL, "&Remove…", self._prepare_removal, when=self._can_change_chosen)

    def _add_signing(self, menus: Menus) -> None:
        add = partial(menus.add, Group.SAMPLE_SIGNING)
        self.details = add("&Details…", self._edit_details, when=lambda: self._state.editable, keys="F2")
        self.sign_off = add(
            "&Sign Off…",
            self._sign_off,
            when=self._can_sign_off,
            keys="Ctrl+L",
            tip="Lock this sample's result",
            icon="sign-off",
        )
        self.check = add(
            "C&heck…",
            self._check,
            when=self._can_check,
            keys="Ctrl+Shift+L",
            tip="Give the second signature",
            icon="sign-off",
        )
        self.reopen = add("Re&open…", self._reopen, when=self._can_reopen, icon="reopen")
        menus.add(
            Group.SAMPLE_GROUPING,
            "&Group…",
            self._edit_group,
            when=self._can_change_chosen,
            tip="Put the selected samples in a group of the cohort",
        )
        self.triage_again = add(
            "Triage &Again",
            self._triage_again,
            when=self._can_change_chosen,
            tip="Sort the selected samples' calls by today's rule and tables",
        )

    def _add_browsing(self, menus: Menus, sample_list: SampleList) -> None:
        state = self._state
        add = partial(menus.add, Group.SAMPLE_BROWSING)
        add("Next Sample", partial(sample_list.step, 1), when=lambda: state.samples, keys="Ctrl+Down")
        add("Previous Sample", partial(sample_list.step, -1), when=lambda: state.samples, keys="Ctrl+Up")
        self.stack = add(
            "S&tack Selected Samples",
            self._stack,
            when=lambda: len(state.chosen_ids) > 1,
            keys="T",
            tip="Show them above each other in the chromosome view",
        )
        self.unstack = add("&Unstack", lambda: self._controller.set_stack([]), when=lambda: state.stack, keys="Shift+T")

    def _can_sign_off(self) -> bool:
        state = self._state
        if state.bench is None or not state.editable or state.plot_data is None:
            return False
        return not state.bench.analysis.has_pending_change(state.current_id)

    def _can_reopen(self) -> bool:
        sample_view = self._state.sample_view
        return self._state.writable and sample_view is not None and sample_view.sample.signed is not None

    def _can_check(self) -> bool:
        signed = self._state.sample_view.sample.signed if self._state.sample_view else None
        return self._state.writable and signed is not None and signed.check is None

    def _can_change_chosen(self) -> bool:
        return self._state.writable and bool(self._state.chosen_ids)

    def _edit_details(self) -> None:
        if sample_view := self._state.sample_view:
            open_dialog(DetailsDialog(self._controller, sample_view))

    def _edit_group(self) -> None:
        open_dialog(GroupDialog(self._controller, [self._state.samples[key] for key in self._state.chosen_ids]))

    def _sign_off(self) -> None:
        if self._state.bench and self._state.sample_view:
            open_dialog(SignOffDialog(self._controller, self._state.bench.signing, self._state.sample_view.case))

    def _check(self) -> None:
        if self._state.bench and self._state.sample_view:
            open_dialog(CheckDialog(self._controller, self._state.bench.signing, self._state.sample_view.case))

    def _reopen(self) -> None:
        if sample_view := self._state.sample_view:
            open_dialog(ReopenDialog(self._controller, sample_view.sample))

    def _triage_again(self) -> None:
        keys = list(self._state.chosen_ids)
        self._controller.batch("Sorting the calls", lambda bench, progress: bench.sorting.triage_again(keys, progress))

    def _stack(self) -> None:
        keys = self._state.chosen_ids
        self._controller.set_stack(keys[:_MOST_STACKED])
        if len(keys) > _MOST_STACKED:
            self._controller.status_message.emit(f"The first {_MOST_STACKED} are stacked.")

    def _prepare_removal(self) -> None:
        """What the removal would do to the other samples is read on a worker, before the question."""
        own_bench = self._state.bench
        keys = list(self._state.chosen_ids)
        samples = [self._state.samples[key] for key in keys]

        def ask(losses: list[PanelLoss]) -> None:
            if self._state.bench is own_bench:
                self._ask_to_remove(samples, losses)

        self._controller.change(lambda bench: bench.removal.panel_losses(keys), on_done=ask)

    def _ask_to_remove(self, samples: list[Sample], losses: list[PanelLoss]) -> None:
        question = f"Remove {counted(len(samples), 'sample')} from the project? This cannot be undone."
        confirm(
            self._controller.window,
            "\n".join([question, *(sample.name for sample in samples)]),
            "Remove",
            partial(self._remove, [sample.id for sample in samples]),
            consequences="\n\n".join([_ERASURE, *(loss.text for loss in losses)]),
        )

    def _remove(self, keys: list[int]) -> None:
        """The shown sample is read again, for its tracks and counts may hold the removed samples' calls."""
        self._controller.change(lambda bench: bench.removal.remove(keys), on_done=lambda _: self._controller.reload())
