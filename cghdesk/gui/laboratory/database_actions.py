"""The Laboratory menu."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from cghdesk.gui.controller import Controller
from cghdesk.gui.laboratory.cases_dialog import CasesDialog
from cghdesk.gui.laboratory.database_dialog import DatabaseDialog
from cghdesk.gui.laboratory.old_calls_dialog import OldCallsDialog
from cghdesk.gui.laboratory.preset_dialog import PresetDialog
from cghdesk.gui.laboratory.signatures_dialog import SignaturesDialog
from cghdesk.gui.laboratory.trends_dialog import TrendsDialog
from cghdesk.gui.laboratory.versions_dialog import VersionsDialog
from cghdesk.gui.laboratory.worklist_dialog import WorklistDialog
from cghdesk.gui.menus import Command, Group, Menus
from cghdesk.gui.project_switcher import ProjectSwitcher
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.messages import choose_files, confirm, open_dialog, show_message
from cghdesk.model.presets import PRESET_TITLES
from cghdesk.workflow.laboratory.adding import Additions, OldCallFacts, add_files
from cghdesk.workflow.laboratory.earlier_cases import MOST_LISTED
from cghdesk.workflow.laboratory.presets import preset_titles, remove_preset
from cghdesk.workflow.workbench import PROJECT_SUFFIX


class DatabaseActions:
    def __init__(self, controller: Controller, menus: Menus, switcher: ProjectSwitcher) -> None:
        self._controller = controller
        self._state = controller.state
        self._open_case = switcher.open_case
        add = partial(menus.add, Group.LAB_CASES)
        self.earlier_cases = add(
            "&Earlier Cases with This Change…",
            self._list_earlier_cases,
            when=lambda: len(self._state.selection) == 1,
            keys="L",
        )
        add("&Search the Cases…", lambda: open_dialog(CasesDialog(controller, self._open_case)), keys="Ctrl+Shift+F")
        add("&Worklist…", lambda: open_dialog(WorklistDialog(controller, self._open_case)), keys="Ctrl+Shift+W")
        add("&QC Trends…", lambda: open_dialog(TrendsDialog(controller)))
        add = partial(menus.add, Group.LAB_ADDING)
        add("Add &This Project…", self._ask_to_add_project, when=lambda: self._state.samples)
        add("&Add Projects or Old Calls…", lambda: choose_files(controller.window, "Add to the Laboratory", self._take))
        add = partial(menus.add, Group.LAB_SETTINGS)
        add("Save the Method as a &Preset…", self._name_preset, when=self._has_method)
        menus.add_list(Group.LAB_SETTINGS, "&Remove a Preset", self._preset_entries)
        add("S&ignatures…", lambda: open_dialog(SignaturesDialog(controller)))
        add("&Versions of the Settings…", lambda: open_dialog(VersionsDialog(controller)))
        self.database = menus.add(Group.LAB_DATABASE, "&Database…", lambda: open_dialog(DatabaseDialog(controller)))

    def _list_earlier_cases(self) -> None:
        state = self._state
        if state.bench and state.sample_view:
            finding = state.selection[0]
            dialog = CasesDialog(self._controller, self._open_case)
            question = partial(
                state.bench.earlier_cases.with_change, state.sample_view.sample, finding.call, MOST_LISTED
            )
            dialog.list_matches(finding.name, question)
            open_dialog(dialog)

    def _ask_to_add_project(self) -> None:
        if bench := self._state.bench:
            confirm(
                self._controller.window,
                "Add this project's samples to the laboratory's database?",
                "Add",
                partial(self._add, [bench.path], OldCallFacts()),
                consequences="Unsigned samples go in too, with their calls as they now stand. Simulated ones never do.",
            )

    def _take(self, paths: Sequence[Path]) -> None:
        if all(path.suffix.lower() == PROJECT_SUFFIX for path in paths):
            self._add(paths, OldCallFacts())
        else:
            open_dialog(OldCallsDialog(self._controller, partial(self._add, paths)))

    def _add(self, paths: Sequence[Path], facts: OldCallFacts) -> None:
        job = Job(
            partial(add_files, paths, facts),
            on_done=self._show_additions,
            on_ended=self._controller.laboratory_changed.emit,
            cancellable=True,
            title="Adding the cases",
        )
        self._controller.laboratory.submit(job)

    def _show_additions(self, additions: Additions) -> None:
        icon = QMessageBox.Icon.Warning if additions.failures else QMessageBox.Icon.Information
        show_message(
            self._controller.window, "\n".join([additions.text, *additions.failures, *additions.notices]), icon
        )

    def _has_method(self) -> bool:
        sample = self._state.current_sample
        return self._controller.startup.has_methods and sample is not None and sample.has_probes

    def _name_preset(self) -> None:
        if sample := self._state.current_sample:
            open_dialog(PresetDialog(self._controller, sample))

    def _preset_entries(self) -> list[tuple[str, Command]]:
        return [(name, partial(self._remove_preset, name)) for name in preset_titles() if name not in PRESET_TITLES]

    def _remove_preset(self, name: str) -> None:
        with self._controller.showing_refusals():
            remove_preset(name)
            self._controller.status_message.emit(f"Removed {name}. Versions of the Settings can restore it.")
            self._controller.laboratory_changed.emit()
