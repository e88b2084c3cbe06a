"""Actions on the selected calls."""

from collections.abc import Callable, Iterator
from functools import partial

from cghdesk.gui.actions.command import Command, shown_in
from cghdesk.gui.calls.dialogs import AddCallDialog, CallDialog
from cghdesk.gui.calls.worksheet_dialog import AcmgDialog
from cghdesk.gui.commands.editing import Editing
from cghdesk.gui.controller import Controller
from cghdesk.gui.state import Tool
from cghdesk.gui.widgets.messages import open_dialog
from cghdesk.model.presets import SampleKind

SITES = ("UCSC", "DECIPHER", "ClinGen")


def commands(controller: Controller) -> Iterator[Command]:
    state, editing = controller.state, Editing(controller)

    def can_edit() -> bool:
        return state.editable and state.plot_data is not None

    def one() -> bool:
        return can_edit() and len(state.selection) == 1

    def some(*states: str) -> Callable[[], bool]:
        return lambda: can_edit() and any(finding.state in states for finding in state.selection)

    def constitutional() -> bool:
        return len(state.selection) == 1 and shown_in(controller).sample.kind is not SampleKind.TUMOUR

    yield Command(
        "undo", "&Undo", partial(editing.undo, False), lambda: can_edit() and controller.can_undo(False), "Ctrl+Z"
    )
    yield Command(
        "redo",
        "&Redo",
        partial(editing.undo, True),
        lambda: can_edit() and controller.can_undo(True),
        "Ctrl+Shift+Z; Ctrl+Y",
    )
    yield Command(
        "draw call",
        "&Draw a Call",
        partial(state.set_tool, Tool.DRAW_CALL),
        can_edit,
        "A",
        "Add",
        "Then drag across the probes. Shift and drag does the same",
    )
    yield Command(
        "type call",
        "Add a Call by &Position…",
        lambda: open_dialog(AddCallDialog(controller, shown_in(controller))),
        can_edit,
        "Shift+A",
    )
    yield Command(
        "edit call",
        "&Edit Call…",
        lambda: open_dialog(CallDialog(controller, shown_in(controller), state.selection[0])),
        one,
        "E",
        "Edit",
        "Edges, type, class, inheritance and comment",
    )
    yield Command(
        "classify",
        "ACMG &Worksheet…",
        lambda: open_dialog(AcmgDialog(controller, shown_in(controller), state.selection[0])),
        constitutional,
        "W",
        "ACMG",
    )
    yield Command(
        "accept",
        "&Accept",
        editing.accept,
        some("rejected", "possible", "lapsed"),
        "Y",
        tip="Report a possible or a rejected call",
    )
    yield Command(
        "reject",
        "Re&ject",
        editing.reject,
        some("called", "possible", "lapsed"),
        "R; Del",
        tip="It stays in the table, but is not reported",
    )
    yield Command(
        "merge",
        "&Merge",
        editing.merge,
        lambda: can_edit() and len(state.selection) > 1,
        "M",
        tip="Ctrl-click to select several calls",
    )
    yield Command("split", "&Split", editing.split, one, "S", tip="Then click where to split")
    yield Command(
        "revert", "Remove &Its Edits", editing.revert, lambda: can_edit() and any(f.edit for f in state.selection)
    )
    for name, text, form, keys in (
        ("copy iscn", "&Copy ISCN", "plain", "Ctrl+Shift+C"),
        ("copy typeset", "Copy ISCN with × and –", "typeset", ""),
        ("copy extended", "Copy This Call's E&xtended ISCN", "extended", ""),
    ):
        yield Command(name, text, partial(editing.copy_iscn, form), partial(editing.iscn, form), keys)
    yield Command(
        "add track",
        "Add a &BED Track…",
        editing.add_track,
        lambda: state.writable and state.plot_data and state.current_id,
    )
    for site in SITES:
        yield Command(site, f"Open in {site}", partial(editing.visit, site), partial(editing.address, site))
