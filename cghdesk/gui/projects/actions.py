"""New, Open, Save and Save As."""

from functools import partial
from pathlib import Path

from cghdesk.gui.controller import Controller
from cghdesk.gui.menus import Command, Group, Menus
from cghdesk.gui.project_switcher import ProjectSwitcher
from cghdesk.gui.projects.welcome import earlier_projects
from cghdesk.gui.widgets.messages import choose_file, choose_target
from cghdesk.workflow.workbench import PROJECT_SUFFIX

_KIND = "cghdesk projects"
_ALWAYS_SAVED = "Every change is saved as it is made."


class ProjectActions:
    def __init__(self, controller: Controller, menus: Menus, switcher: ProjectSwitcher) -> None:
        self._controller = controller
        self._state = controller.state
        self._switcher = switcher
        add = partial(menus.add, Group.FILE_PROJECT)
        add("&New Project", switcher.close_project, when=self._has_project, keys="Ctrl+N")
        self.open = add("&Open Project…", self._choose_project, keys="Ctrl+O")
        menus.add_list(Group.FILE_PROJECT, "Open Re&cent", self._recent_entries)
        add("&Save", self._save, when=self._has_project, keys="Ctrl+S")
        add("Save &As…", self._choose_name, when=self._has_project, keys="Ctrl+Shift+S")

    def _has_project(self) -> bool:
        return self._state.bench is not None

    def _choose_project(self) -> None:
        choose_file(self._controller.window, "Open Project", f"{_KIND} (*{PROJECT_SUFFIX})", self._switcher.open)

    def _recent_entries(self) -> list[tuple[str, Command]]:
        return [(path.stem, partial(self._switcher.open, path)) for path in earlier_projects(self._controller)]

    def _save(self) -> None:
        if self._state.bench and self._state.bench.needs_save_as:
            self._choose_name()
        else:
            self._controller.status_message.emit(_ALWAYS_SAVED)

    def _choose_name(self) -> None:
        """A named project is offered its own place, so that a file that was deleted comes back there."""
        if bench := self._state.bench:
            # A draft's name holds a time, whose dot would be taken for the start of a suffix.
            offered = bench.path.stem.replace(".", "") if bench.is_draft else str(bench.path)
            choose_target(self._controller.window, "Save Project As", offered, {PROJECT_SUFFIX: _KIND}, self.save_as)

    def save_as(self, path: Path) -> None:
        controller = self._controller

        def announce(_: None) -> None:
            controller.preferences.remember(path.resolve())
            self._state.announce_project_change()
            controller.status_message.emit(f"Saved as {path.name}. {_ALWAYS_SAVED}")

        controller.status_message.emit(f"Saving as {path.name}…")
        controller.change(lambda bench: bench.save_as(path), on_done=announce)
