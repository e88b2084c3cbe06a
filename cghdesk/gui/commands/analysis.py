"""Running samples, passing a method on, reference panels, and removing samples."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.messages import choose_file, choose_target, confirm
from cghdesk.model.progress import Progress
from cghdesk.model.samples import Status
from cghdesk.model.settings import Stored
from cghdesk.model.words import counted
from cghdesk.storage.store import Project
from cghdesk.workflow.pool import BACKGROUND_JOBS

MOST_STACKED = 4


class Analysis:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._state = controller, controller.state

    def _open_samples(self, keys: Sequence[int]) -> list[int]:
        samples = self._state.samples
        return [key for key in keys if key in samples and samples[key].design and not samples[key].signed]

    def _run(self, keys: Sequence[int], change: Callable[[Stored], Stored] = dict, new_batch: bool = False) -> None:
        controller, wanted = self._controller, self._open_samples(keys)

        def run(project: Project, progress: Progress) -> None:
            samples = [project.samples[key] for key in wanted if key in project.samples]
            requests = [(each.id, change(each.settings)) for each in samples]
            controller.tools(project)[0].run(
                requests, progress, lambda _: controller.project_changed.emit(), BACKGROUND_JOBS, new_batch
            )

        passed = f" {len(keys) - len(wanted)} passed over: signed off, or not read." if len(wanted) < len(keys) else ""
        controller.batch(
            "Analysing",
            run,
            lambda _: controller.status_message.emit(f"Analysed {counted(len(wanted), 'sample')}.{passed}"),
        )

    def run_waiting(self) -> None:
        """The samples that a cancelled import left, or else the selected ones."""
        waiting = [key for key, sample in self._state.samples.items() if sample.status is Status.NOT_ANALYSED]
        self._run(waiting or self._state.chosen_ids)

    def run_as_batch(self) -> None:
        self._run(self._state.chosen_ids, new_batch=True)

    def apply_method(self, to_all: bool) -> None:
        state = self._state
        keys, source = list(state.samples if to_all else state.chosen_ids), state.samples[state.current_id]
        method = self._controller.settings_of(source.id)
        preset = method["preset"]
        unlike = sum(
            state.samples[key].settings["preset"] != preset for key in self._open_samples(keys) if key != source.id
        )
        question = f"Give the method of {source.name} to {counted(len(self._open_samples(keys)), 'sample')}?"
        question += "\nEach keeps its own sexes, dye, baseline and edits."
        question += f"\n\n{counted(unlike, 'sample')} will change to the {preset} preset." if unlike else ""

        def run() -> None:
            self._run(keys, lambda own: workflow.methods.method_of(method, own))

        if to_all or unlike:
            confirm(self._controller.window, question, "Apply", run)
        else:
            run()

    def apply_labelling(self) -> None:
        """For a run that was imported with a wrong answer."""
        state, keys = self._state, list(self._state.chosen_ids)
        settings = self._controller.settings_of(state.current_id)
        facts = {key: settings[key] for key in ("import.test_dye", "sample.reference_sex")}
        question = (
            f"Give the test dye and the reference's sex of {state.samples[state.current_id].name} "
            f"to {counted(len(self._open_samples(keys)), 'sample')}?\nWhere the dye changes, every gain becomes a loss."
        )
        confirm(self._controller.window, question, "Apply", lambda: self._run(keys, lambda own: {**own, **facts}))

    def build_panel(self) -> None:
        controller, keys = self._controller, list(self._state.chosen_ids)

        def build(path: Path) -> None:
            def work(project: Project, progress: Progress) -> int:
                panel = workflow.panels.build(project, keys, controller.tools(project)[0].members(progress))
                workflow.panels.save(panel, path)
                project.add_panel(panel, path.stem)
                return len(panel.members)

            controller.batch(
                "Building the panel", work, lambda size: self._panel_added(f"Saved {path.name}, of {size} arrays.")
            )

        choose_target(
            controller.window, "Save the Reference Panel", "panel", {workflow.panels.SUFFIX: "Reference panels"}, build
        )

    def load_panel(self) -> None:
        def load(path: Path) -> None:
            self._controller.change(
                lambda project: project.add_panel(workflow.panels.read(path), path.stem),
                lambda _: self._panel_added(f"Added {path.name}."),
            )

        choose_file(
            self._controller.window, "Add a Reference Panel", f"Reference panels (*{workflow.panels.SUFFIX})", load
        )

    def _panel_added(self, text: str) -> None:
        self._controller.status_message.emit(f"{text} Choose it under Artefacts in the method panel.")
        self._controller.pending_changed.emit()

    def stack(self) -> None:
        chosen = self._state.chosen_ids
        self._controller.set_stack(chosen[:MOST_STACKED])
        if len(chosen) > MOST_STACKED:
            self._controller.status_message.emit(f"The first {MOST_STACKED} are stacked.")

    def remove(self) -> None:
        keys = list(self._state.chosen_ids)
        names = "\n".join(self._state.samples[key].name for key in keys)
        question = (
            f"Remove {counted(len(keys), 'sample')} from the project, with all edits? This cannot be undone.\n{names}"
        )
        confirm(
            self._controller.window,
            question,
            "Remove",
            lambda: self._controller.change(lambda project: project.remove(keys)),
        )
