"""The menus' entries for families, and the loading of the shown sample's parents."""

from pathlib import Path

from PySide6.QtCore import QObject

from cghdesk.gui.controller import Controller
from cghdesk.gui.families.dialog import FamilyDialog
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import SampleView, parent_view
from cghdesk.gui.widgets.messages import choose_file, open_dialog, show_message
from cghdesk.model.calls import Call
from cghdesk.model.families import Relation
from cghdesk.model.progress import Progress
from cghdesk.workflow.families.parents import Family, has_links
from cghdesk.workflow.families.pedigrees import read_pedigree


class FamilyActions(QObject):
    def __init__(self, controller: Controller, menus: Menus) -> None:
        super().__init__(controller.window)
        self._controller = controller
        self._state = state = controller.state
        self._loaded_for: tuple[object, ...] = ()
        self.edit = menus.add(
            Group.SAMPLE_GROUPING, "&Family…", self._edit, when=lambda: state.editable, tip="Link its parents"
        )
        menus.add(
            Group.SAMPLE_GROUPING,
            "Link a &Pedigree…",
            self._choose_pedigree,
            when=lambda: state.writable and state.samples,
        )
        self.use_proposed = menus.add(
            Group.EDIT_DECISIONS,
            "Use the Proposed In&heritance",
            self._use_proposed,
            when=lambda: state.editable and self._proposed(),
            keys="H",
        )
        state.sample_view_changed.connect(self._follow_samples)
        state.samples_changed.connect(self._follow_samples)
        controller.relatives_found.connect(self._load)

    def _edit(self) -> None:
        if sample_view := self._state.sample_view:
            open_dialog(FamilyDialog(self._controller, sample_view.sample))

    def _choose_pedigree(self) -> None:
        choose_file(self._controller.window, "Link a Pedigree", "All files (*)", self.link_pedigree)

    def link_pedigree(self, path: Path) -> None:
        self._controller.change(lambda bench: bench.pedigrees.link(read_pedigree(path)), on_done=self._announce)

    def _announce(self, notices: list[str]) -> None:
        if notices:
            show_message(self._controller.window, "\n".join(notices))
        else:
            self._controller.status_message.emit("The families are linked.")

    def _proposed(self) -> dict[Call, str]:
        """For the selected calls."""
        proposals = self._state.family.proposals
        calls = [finding.call for finding in self._state.selection if finding.call in proposals]
        return {call: proposals[call].code for call in calls if proposals[call].code}

    def _use_proposed(self) -> None:
        codes = self._proposed()
        self._controller.edit(lambda review, key: review.set_inheritance(key, codes))

    def _follow_samples(self) -> None:
        """A change to any sample may be one to a parent."""
        shown = (self._state.sample_view, self._state.samples)
        if [*map(id, shown)] != [*map(id, self._loaded_for)]:
            self._loaded_for = shown
            self._load()

    def _load(self) -> None:
        state = self._state
        bench = state.bench
        if bench is None or state.sample_view is None:
            return
        sample = state.sample_view.sample
        result = state.sample_view.loaded.result
        if not (has_links(sample) or state.family.parents or state.family.problems):
            return

        def load(_: Progress) -> tuple[Family, dict[Relation, SampleView]]:
            family = bench.families.family_of(sample)
            return family, {relation: parent_view(parent.loaded, result) for relation, parent in family.parents.items()}

        def show(loaded: tuple[Family, dict[Relation, SampleView]]) -> None:
            if state.sample_view and state.sample_view.sample is sample:
                state.set_family(*loaded)

        self._controller.extras.submit(Job(load, on_done=show, topic="family"))
