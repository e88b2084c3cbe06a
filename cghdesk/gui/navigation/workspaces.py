"""The switch between the Analysis and Review workspaces. The choice is remembered."""

from functools import partial

from PySide6.QtGui import QAction

from cghdesk.gui.controller import Controller
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.state import Workspace

_KEYS = {Workspace.ANALYSIS: "Ctrl+1", Workspace.REVIEW: "Ctrl+2"}
_TIPS = {Workspace.ANALYSIS: "The four views and the method", Workspace.REVIEW: "The calls, with their evidence"}


class WorkspaceActions:
    def __init__(self, controller: Controller, menus: Menus) -> None:
        self._controller = controller
        state = controller.state
        self.switches: dict[Workspace, QAction] = {}
        for workspace in Workspace:
            self.switches[workspace] = menus.add(
                Group.VIEW_WORKSPACES,
                f"{workspace.capitalize()} Workspace",
                partial(self._choose, workspace),
                keys=_KEYS[workspace],
                button_text=workspace.capitalize(),
                tip=_TIPS[workspace],
            )
            self.switches[workspace].setCheckable(True)
        if controller.preferences.get("workspace", "") == Workspace.REVIEW:
            state.set_workspace(Workspace.REVIEW)
        state.workspace_changed.connect(self._remember)
        self._show_choice()

    def _choose(self, workspace: Workspace) -> None:
        self._controller.state.set_workspace(workspace)
        self._show_choice()

    def _remember(self) -> None:
        self._controller.preferences.set("workspace", self._controller.state.workspace)
        self._show_choice()

    def _show_choice(self) -> None:
        for workspace, switch in self.switches.items():
            switch.setChecked(workspace is self._controller.state.workspace)
