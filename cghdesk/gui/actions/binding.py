"""Makes Qt actions of the commands, and keeps each enabled only while it can be used."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence

from cghdesk.gui.actions import calls, files, samples, views
from cghdesk.gui.actions.command import Command
from cghdesk.gui.painting.profile import LINES

if TYPE_CHECKING:
    from cghdesk.gui.window import Window

SHOWN = LINES | {
    "genes": "Genes",
    "clingen": "ClinGen Dosage",
    "common": "Common CNVs",
    "others": "Other Samples' Calls",
}


class Actions:
    def __init__(self, window: "Window") -> None:
        self._controller = controller = window.controller
        self._commands = [
            *files.commands(window),
            *samples.commands(controller),
            *calls.commands(controller),
            *views.commands(window),
        ]
        for command in self._commands:
            controller.actions[command.name] = action = QAction(command.text, window)
            action.setShortcuts(QKeySequence.listFromString(command.keys))
            action.setIconText(command.short or action.iconText().rstrip("…"))
            key = f" ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})" if command.keys else ""
            action.setToolTip((command.tip or command.text.replace("&", "").rstrip("…")) + key)
            action.triggered.connect(partial(self._run, command))
            window.addAction(action)
        controller.state.set_hidden(controller.preferences.get("hidden", list[str]()))
        for name, text in SHOWN.items():
            controller.actions[f"show {name}"] = action = QAction(
                text, window, checkable=True, checked=name not in controller.state.hidden
            )
            action.toggled.connect(partial(self._toggle, name))
        state = controller.state
        for signal in (
            state.project_changed, state.samples_changed, state.choice_changed, state.stack_changed,
            state.selection_changed, controller.methods_loaded, controller.pending_changed,
        ):  # fmt: skip
            signal.connect(lambda: self.update())
        self.update()

    def _run(self, command: Command, *_: object) -> None:
        if command.when():
            command.run()

    def _toggle(self, name: str, on: bool) -> None:
        state = self._controller.state
        state.set_hidden(state.hidden - {name} if on else state.hidden | {name})
        self._controller.preferences.set("hidden", sorted(state.hidden))

    def update(self) -> None:
        for command in self._commands:
            self._controller.actions[command.name].setEnabled(bool(command.when()))
