"""Actions on the selected samples."""

from collections.abc import Callable, Iterator
from functools import partial

from cghdesk.gui.actions.command import Command, shown_in
from cghdesk.gui.commands.analysis import Analysis
from cghdesk.gui.controller import Controller
from cghdesk.gui.laboratory.qc_limits_dialog import QcLimitsDialog
from cghdesk.gui.samples.dialogs import DetailsDialog, ReopenDialog, SignOffDialog
from cghdesk.gui.state import Tool
from cghdesk.gui.widgets.messages import open_dialog


def commands(controller: Controller) -> Iterator[Command]:
    state, analysis = controller.state, Analysis(controller)

    def chosen(least: int = 1) -> Callable[[], bool]:
        return lambda: state.writable and len(state.chosen_ids) >= least

    def has_method(others: Callable[[], int]) -> Callable[[], object]:
        return lambda: state.writable and state.sample_view and state.sample_view.sample.design and others() > 1

    def limits() -> None:
        open_dialog(QcLimitsDialog(controller, shown_in(controller).sample.settings["preset"]))

    def signed() -> bool:
        return state.writable and state.sample_view is not None and state.sample_view.sample.signed is not None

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
        has_method(lambda: len(state.chosen_ids)),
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
        "apply labelling",
        "Apply &Dye and Reference Sex to Selected…",
        analysis.apply_labelling,
        has_method(lambda: len(state.chosen_ids)),
    )
    yield Command(
        "baseline",
        "Pick the Base&line",
        partial(state.set_tool, Tool.PICK_BASELINE),
        lambda: state.editable and state.plot_data,
        "B",
    )
    yield Command(
        "build panel",
        "Build a Reference &Panel from Selected…",
        analysis.build_panel,
        lambda: controller.has_methods and chosen(2)(),
    )
    yield Command(
        "load panel", "Add a Reference Panel…", analysis.load_panel, lambda: controller.has_methods and state.writable
    )
    yield Command(
        "qc limits",
        "&QC Limits of This Preset…",
        limits,
        lambda: controller.has_methods and state.sample_view and state.sample_view.sample.design,
        short="Edit Limits…",
    )
    yield Command(
        "details",
        "&Details…",
        lambda: open_dialog(DetailsDialog(controller, shown_in(controller).sample)),
        lambda: state.editable,
        "F2",
    )
    yield Command(
        "sign off",
        "&Sign Off…",
        lambda: open_dialog(SignOffDialog(controller, shown_in(controller))),
        lambda: state.editable and state.plot_data and not controller.pending,
        "Ctrl+L",
        tip="Lock this sample's result",
    )
    yield Command(
        "reopen", "Re&open…", lambda: open_dialog(ReopenDialog(controller, shown_in(controller).sample)), signed
    )
    yield Command(
        "stack",
        "S&tack Selected Samples",
        analysis.stack,
        lambda: len(state.chosen_ids) > 1,
        "T",
        tip="Show them above each other in the chromosome view",
    )
    yield Command("unstack", "&Unstack", lambda: controller.set_stack([]), lambda: state.stack, "Shift+T")
    yield Command("remove", "&Remove…", analysis.remove, chosen())
