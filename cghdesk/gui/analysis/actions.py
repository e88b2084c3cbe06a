"""The Analysis menu: running samples, passing a method on, and reference panels."""

from functools import partial
from pathlib import Path

from cghdesk.gui.controller import Controller
from cghdesk.gui.menus import Command, Group, Menus
from cghdesk.gui.state import Tool
from cghdesk.gui.widgets.messages import choose_file, choose_target, confirm
from cghdesk.model.panels import Panel
from cghdesk.model.progress import Progress
from cghdesk.model.words import counted
from cghdesk.workflow.analysis.baselines import baseline_at_region, other_levels
from cghdesk.workflow.analysis.panels import PANEL_SUFFIX
from cghdesk.workflow.workbench import Workbench

_PANEL_KIND = "Reference panels"


class AnalysisActions:
    def __init__(self, controller: Controller, menus: Menus) -> None:
        self._controller = controller
        self._state = controller.state
        self._add_runs(menus)
        self._add_method(menus)
        add = partial(menus.add, Group.ANALYSIS_PANELS)
        self.build_panel = add(
            "Build a Reference &Panel from Selected…", self._choose_panel_target, when=self._can_run_several
        )
        add("Add a Reference Panel…", self._choose_panel_file, when=self._can_analyse)

    def _add_runs(self, menus: Menus) -> None:
        add = partial(menus.add, Group.ANALYSIS_RUN)
        self.run = add(
            "&Run",
            self._run,
            when=lambda: self._can_analyse() and self._state.chosen_ids,
            keys="F5",
            tip="Analyse the samples that are waiting, or else the selected ones",
            icon="run",
        )
        add(
            "Run Selected as a New &Batch",
            self._run_as_batch,
            when=self._can_run_several,
            tip="Makes their common profile anew",
        )

    def _add_method(self, menus: Menus) -> None:
        state = self._state
        add = partial(menus.add, Group.ANALYSIS_METHOD)
        self.apply_to_selected = add(
            "Apply Method to &Selected",
            lambda: self._apply_method(list(state.chosen_ids), always_ask=False),
            when=self._can_pass_to_selected,
            button_text="Selected",
            tip="Ctrl-click samples in the list to select them",
        )
        self.apply_to_all = add(
            "Apply Method to &All…",
            lambda: self._apply_method(list(state.samples), always_ask=True),
            when=lambda: self._has_method() and len(state.samples) > 1,
            button_text="All",
        )
        add("Apply &Dye and Reference Sex to Selected…", self._apply_labelling, when=self._can_pass_to_selected)
        add(
            "Pick the Base&line",
            partial(state.set_tool, Tool.PICK_BASELINE),
            when=lambda: state.editable and state.plot_data and state.plot_data.has_ratios,
            keys="B",
        )
        menus.add_list(Group.ANALYSIS_METHOD, "Use Another Le&vel as Baseline", self._level_entries)

    def _level_entries(self) -> list[tuple[str, Command]]:
        sample = self._state.current_sample
        if sample is None or sample.summary is None or not self._state.editable:
            return []
        return [
            (level.label, partial(self._controller.change_settings, baseline_at_region(level.locus)))
            for level in other_levels(sample.summary, sample.kind)
        ]

    # When they can be used

    def _can_analyse(self) -> bool:
        return self._state.writable and self._controller.startup.has_methods

    def _can_run_several(self) -> bool:
        return self._can_analyse() and len(self._state.chosen_ids) > 1

    def _has_method(self) -> bool:
        sample = self._state.current_sample
        return self._can_analyse() and sample is not None and sample.has_probes

    def _can_pass_to_selected(self) -> bool:
        return self._has_method() and len(self._state.chosen_ids) > 1

    # Runs

    def _run(self) -> None:
        keys = self._state.chosen_ids
        self._controller.analyse(lambda analysis: analysis.request_rerun(analysis.waiting() or keys))

    def _run_as_batch(self) -> None:
        keys = self._state.chosen_ids
        self._controller.analyse(lambda analysis: analysis.request_rerun(keys, new_batch=True))

    def _apply_method(self, keys: list[int], always_ask: bool) -> None:
        """It asks in any case before a sample's preset changes."""
        bench = self._state.bench
        source = self._state.current_sample
        if bench is None or source is None:
            return

        def apply() -> None:
            self._controller.analyse(lambda analysis: analysis.request_method(source.id, keys))

        other_presets = bench.analysis.with_another_preset(source.id, keys)
        if not (always_ask or other_presets):
            apply()
            return
        targets = counted(len(bench.analysis.changeable(keys)), "sample")
        question = f"Give the method of {source.name} to {targets}?\nEach keeps its own sexes, dye, baseline and edits."
        if other_presets:
            preset = bench.analysis.settings_of(source.id)["preset"]
            question += f"\n\n{counted(len(other_presets), 'sample')} will change to the {preset} preset."
        confirm(self._controller.window, question, "Apply", apply)

    def _apply_labelling(self) -> None:
        bench = self._state.bench
        source = self._state.current_sample
        if bench is None or source is None:
            return
        keys = list(self._state.chosen_ids)

        def apply() -> None:
            self._controller.analyse(lambda analysis: analysis.request_labelling(source.id, keys))

        targets = counted(len(bench.analysis.changeable(keys)), "sample")
        question = (
            f"Give the test dye and the reference's sex of {source.name} to {targets}?\n"
            "Where the dye changes, every gain becomes a loss."
        )
        confirm(self._controller.window, question, "Apply", apply)

    # Reference panels

    def _choose_panel_target(self) -> None:
        if bench := self._state.bench:
            choose_target(
                self._controller.window,
                "Save the Reference Panel",
                bench.exports.file_name("panel", PANEL_SUFFIX),
                {PANEL_SUFFIX: _PANEL_KIND},
                then=partial(self._build_panel, list(self._state.chosen_ids)),
            )

    def _build_panel(self, keys: list[int], path: Path) -> None:
        def build(bench: Workbench, progress: Progress) -> Panel:
            panel = bench.panels.build_file(keys, path, progress)
            bench.panels.add_file(path)
            return panel

        def announce(panel: Panel) -> None:
            self._announce_panel(f"Saved {path.name}, of {len(panel.members)} arrays.")

        self._controller.batch("Building the panel", build, on_done=announce)

    def _choose_panel_file(self) -> None:
        choose_file(
            self._controller.window, "Add a Reference Panel", f"{_PANEL_KIND} (*{PANEL_SUFFIX})", self._add_panel
        )

    def _add_panel(self, path: Path) -> None:
        self._controller.change(
            lambda bench: bench.panels.add_file(path), on_done=lambda _: self._announce_panel(f"Added {path.name}.")
        )

    def _announce_panel(self, text: str) -> None:
        self._controller.status_message.emit(f"{text} Choose it under Artefacts in the method panel.")
        self._state.announce_project_change()
