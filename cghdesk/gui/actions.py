"""Every action of the window: its words, its key, when it can be used, and what it does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence

from cghdesk.gui.commands.analysis import Analysis
from cghdesk.gui.commands.editing import Editing
from cghdesk.gui.commands.exporting import Exporting
from cghdesk.gui.desk import Desk
from cghdesk.gui.dialogs.acmg import AcmgDialog
from cghdesk.gui.dialogs.call import AddCallDialog, CallDialog
from cghdesk.gui.dialogs.export import ExportDialog
from cghdesk.gui.dialogs.genomes import GenomesDialog
from cghdesk.gui.dialogs.messages import show
from cghdesk.gui.dialogs.qc_limits import QcLimitsDialog
from cghdesk.gui.dialogs.sample import AnalystDialog, DetailsDialog, ReopenDialog, SignOffDialog
from cghdesk.gui.plotting.profile import LINES
from cghdesk.gui.shown import Shown
from cghdesk.model.chromosomes import order

if TYPE_CHECKING:
    from cghdesk.gui.window import Window

SITES = ("UCSC", "DECIPHER", "ClinGen")
SHOWN = LINES | {
    "genes": "Genes",
    "clingen": "ClinGen Dosage",
    "common": "Common CNVs",
    "others": "Other Samples' Calls",
}


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[], object]
    when: Callable[[], object] = lambda: True
    keys: str = ""
    short: str = ""  # on a button
    tip: str = ""


def _shown(desk: Desk) -> Shown:
    assert desk.state.shown is not None
    return desk.state.shown


def _file_commands(window: "Window") -> Iterator[Command]:
    desk, state, projects, exporting = window.desk, window.desk.state, window.projects, Exporting(window.desk)
    desk.picture_requested.connect(lambda plot: exporting.picture(plot))
    yield Command("new", "&New Project", projects.new, lambda: state.project, "Ctrl+N")
    yield Command("open", "&Open Project…", projects.choose_project, keys="Ctrl+O")
    yield Command("save", "&Save", projects.save, lambda: state.project, "Ctrl+S")
    yield Command("save as", "Save &As…", projects.choose_name, lambda: state.project, "Ctrl+Shift+S")
    yield Command(
        "import",
        "&Import Files…",
        projects.choose_arrays,
        keys="Ctrl+I",
        tip="Array files, or a sample sheet",
        short="Import",
    )
    yield Command("import folder", "Import a &Folder…", projects.choose_run)
    yield Command(
        "export", "&Export…", lambda: show(ExportDialog(desk, exporting.choose_place)), lambda: state.chosen, "Ctrl+E"
    )
    yield Command(
        "report", "&Report…", exporting.report, lambda: state.shown, "Ctrl+P", tip="Preview and save the PDF report"
    )
    yield Command("quit", "&Quit", window.close, keys="Ctrl+Q")
    yield Command("genomes", "&Genomes…", lambda: show(GenomesDialog(desk)))
    yield Command("analyst", "Your &Name…", lambda: show(AnalystDialog(desk)))
    yield Command("manual", "&Manual", window.show_manual, keys="F1")
    yield Command("demo", "Open the &Demo", projects.demo)
    yield Command("about", "&About cghdesk", window.show_about)


def _sample_commands(desk: Desk) -> Iterator[Command]:
    state, analysis = desk.state, Analysis(desk)

    def chosen(least: int = 1) -> Callable[[], bool]:
        return lambda: state.writable and len(state.chosen) >= least

    def has_method(others: Callable[[], int]) -> Callable[[], object]:
        return lambda: state.writable and state.shown and state.shown.sample.design and others() > 1

    def limits() -> None:
        show(QcLimitsDialog(desk, _shown(desk).sample.settings["preset"]))

    def signed() -> bool:
        return state.writable and state.shown is not None and state.shown.sample.signed is not None

    yield Command(
        "run",
        "&Run",
        analysis.run_waiting,
        chosen(),
        "F5",
        tip="Analyse the samples that are waiting, or else the selected ones",
    )
    yield Command(
        "run batch",
        "Run Selected as a New &Batch",
        analysis.run_as_batch,
        chosen(2),
        tip="Makes their common profile anew",
    )
    yield Command(
        "apply selected",
        "Apply Method to &Selected",
        partial(analysis.apply_method, False),
        has_method(lambda: len(state.chosen)),
        short="Selected",
        tip="Ctrl-click samples in the list to select them",
    )
    yield Command(
        "apply all",
        "Apply Method to &All…",
        partial(analysis.apply_method, True),
        has_method(lambda: len(state.samples)),
        short="All",
    )
    yield Command(
        "baseline",
        "Pick the Base&line",
        partial(state.set_tool, "baseline"),
        lambda: state.editable and state.plotted,
        "B",
    )
    yield Command(
        "build panel",
        "Build a Reference &Panel from Selected…",
        analysis.build_panel,
        lambda: desk.has_methods and chosen(2)(),
    )
    yield Command(
        "load panel", "Add a Reference Panel…", analysis.load_panel, lambda: desk.has_methods and state.writable
    )
    yield Command(
        "qc limits",
        "&QC Limits of This Preset…",
        limits,
        lambda: desk.has_methods and state.shown and state.shown.sample.design,
        short="Edit Limits…",
    )
    yield Command(
        "details", "&Details…", lambda: show(DetailsDialog(desk, _shown(desk).sample)), lambda: state.editable, "F2"
    )
    yield Command(
        "sign off",
        "&Sign Off…",
        lambda: show(SignOffDialog(desk, _shown(desk))),
        lambda: state.editable and state.plotted and not desk.pending,
        "Ctrl+L",
        tip="Lock this sample's result",
    )
    yield Command("reopen", "Re&open…", lambda: show(ReopenDialog(desk, _shown(desk).sample)), signed)
    yield Command(
        "stack",
        "S&tack Selected Samples",
        analysis.stack,
        lambda: len(state.chosen) > 1,
        "T",
        tip="Show them above each other in the chromosome view",
    )
    yield Command("unstack", "&Unstack", lambda: desk.set_stack([]), lambda: state.stack, "Shift+T")
    yield Command("remove", "&Remove…", analysis.remove, chosen())


def _call_commands(desk: Desk) -> Iterator[Command]:
    state, editing = desk.state, Editing(desk)

    def can_edit() -> bool:
        return state.editable and state.plotted is not None

    def one() -> bool:
        return can_edit() and len(state.selection) == 1

    def some(*states: str) -> Callable[[], bool]:
        return lambda: can_edit() and any(finding.state in states for finding in state.selection)

    def constitutional() -> bool:
        return len(state.selection) == 1 and _shown(desk).sample.settings.get("preset") != "tumour"

    yield Command("undo", "&Undo", partial(editing.undo, False), lambda: can_edit() and desk.can_undo(False), "Ctrl+Z")
    yield Command(
        "redo", "&Redo", partial(editing.undo, True), lambda: can_edit() and desk.can_undo(True), "Ctrl+Shift+Z; Ctrl+Y"
    )
    yield Command(
        "draw call",
        "&Draw a Call",
        partial(state.set_tool, "add"),
        can_edit,
        "A",
        "Add",
        "Then drag across the probes. Shift and drag does the same",
    )
    yield Command(
        "type call", "Add a Call by &Position…", lambda: show(AddCallDialog(desk, _shown(desk))), can_edit, "Shift+A"
    )
    yield Command(
        "edit call",
        "&Edit Call…",
        lambda: show(CallDialog(desk, _shown(desk), state.selection[0])),
        one,
        "E",
        "Edit",
        "Edges, type, class, inheritance and comment",
    )
    yield Command(
        "classify",
        "ACMG &Worksheet…",
        lambda: show(AcmgDialog(desk, _shown(desk), state.selection[0])),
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
    yield Command(
        "copy iscn", "&Copy ISCN", editing.copy_iscn, lambda: state.shown and state.shown.case.iscn, "Ctrl+Shift+C"
    )
    yield Command(
        "add track", "Add a &BED Track…", editing.add_track, lambda: state.writable and state.plotted and state.current
    )
    for site in SITES:
        yield Command(site, f"Open in {site}", partial(editing.visit, site), partial(editing.address, site))


def _view_commands(window: "Window") -> Iterator[Command]:
    state = window.desk.state

    def plotted() -> bool:
        return state.plotted is not None

    def chromosome(by: int) -> None:
        if state.plotted:
            names = sorted(state.plotted.axis.lengths, key=order)
            state.set_range(state.plotted.axis.whole(names[(names.index(state.range.chrom) + by) % len(names)]))

    def step_call(by: int) -> None:
        window.tabs.calls.step(by)

    def step_sample(by: int) -> None:
        window.samples.step(by)

    def escape() -> None:
        state.set_tool("")
        state.set_highlight(None)

    for name, by, call, sample, chrom in (("next", 1, "N", "Ctrl+Down", "]"), ("previous", -1, "P", "Ctrl+Up", "[")):
        word = name.capitalize()
        yield Command(
            f"{name} call",
            f"{word} Call",
            partial(step_call, by),
            lambda: state.shown and state.shown.case.findings,
            call,
        )
        yield Command(f"{name} sample", f"{word} Sample", partial(step_sample, by), lambda: state.samples, sample)
        yield Command(f"{name} chromosome", f"{word} Chromosome", partial(chromosome, by), plotted, chrom)
    yield Command("zoom in", "Zoom &In", partial(state.zoom, 0.5), plotted, "+; =")
    yield Command("zoom out", "Zoom &Out", partial(state.zoom, 2), plotted, "-")
    yield Command("whole chromosome", "&Whole Chromosome", partial(chromosome, 0), plotted, "0")
    yield Command("pan left", "Pan Left", lambda: state.pan(-state.range.size / 4), plotted, "Ctrl+Left")
    yield Command("pan right", "Pan Right", lambda: state.pan(state.range.size / 4), plotted, "Ctrl+Right")
    yield Command("go to", "&Go To…", lambda: window.toolbar.start_typing(), plotted, "Ctrl+G; Ctrl+F")
    yield Command("escape", "Clear Marked Probes", escape, keys="Esc")
    yield Command("reset layout", "Reset the &Layout", window.reset_layout)


class Actions:
    def __init__(self, window: "Window") -> None:
        self._desk = desk = window.desk
        self._commands = [
            *_file_commands(window),
            *_sample_commands(desk),
            *_call_commands(desk),
            *_view_commands(window),
        ]
        for command in self._commands:
            desk.actions[command.name] = action = QAction(command.text, window)
            action.setShortcuts(QKeySequence.listFromString(command.keys))
            action.setIconText(command.short or action.iconText().rstrip("…"))
            key = f" ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})" if command.keys else ""
            action.setToolTip((command.tip or command.text.replace("&", "").rstrip("…")) + key)
            action.triggered.connect(partial(self._run, command))
            window.addAction(action)
        desk.state.hidden = set(desk.preferences.get("hidden", list[str]()))
        for name, text in SHOWN.items():
            desk.actions[f"show {name}"] = action = QAction(
                text, window, checkable=True, checked=name not in desk.state.hidden
            )
            action.toggled.connect(partial(self._toggle, name))
        state = desk.state
        for signal in (
            state.project_changed, state.samples_changed, state.choice_changed, state.stack_changed,
            state.selection_changed, desk.methods_loaded, desk.pending_changed,
        ):  # fmt: skip
            signal.connect(lambda: self.update())
        self.update()

    def _run(self, command: Command, *_: object) -> None:
        if command.when():
            command.run()

    def _toggle(self, name: str, on: bool) -> None:
        state = self._desk.state
        state.hidden = state.hidden - {name} if on else state.hidden | {name}
        self._desk.preferences.set("hidden", sorted(state.hidden))
        state.look_changed.emit()

    def update(self) -> None:
        for command in self._commands:
            self._desk.actions[command.name].setEnabled(bool(command.when()))
