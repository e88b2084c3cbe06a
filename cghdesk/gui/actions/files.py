"""Actions on the project and the program."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cghdesk.gui.actions.command import Command
from cghdesk.gui.commands.exporting import Exporting
from cghdesk.gui.laboratory.genomes_dialog import GenomesDialog
from cghdesk.gui.reporting.export_dialog import ExportDialog
from cghdesk.gui.samples.dialogs import AnalystDialog
from cghdesk.gui.widgets.messages import open_dialog

if TYPE_CHECKING:
    from cghdesk.gui.window import Window


def commands(window: "Window") -> Iterator[Command]:
    controller, state, projects, exporting = (
        window.controller,
        window.controller.state,
        window.projects,
        Exporting(window.controller),
    )
    controller.picture_requested.connect(lambda plot: exporting.picture(plot))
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
        "export",
        "&Export…",
        lambda: open_dialog(ExportDialog(controller, exporting.choose_place)),
        lambda: state.chosen_ids,
        "Ctrl+E",
    )
    yield Command(
        "report",
        "&Report…",
        exporting.report,
        lambda: state.sample_view,
        "Ctrl+P",
        tip="Preview and save the PDF report",
    )
    yield Command("quit", "&Quit", window.close, keys="Ctrl+Q")
    yield Command("genomes", "&Genomes…", lambda: open_dialog(GenomesDialog(controller)))
    yield Command("analyst", "Your &Name…", lambda: open_dialog(AnalystDialog(controller)))
    yield Command("manual", "&Manual", window.show_manual, keys="F1")
    yield Command("demo", "Open the &Demo", projects.demo)
    yield Command("about", "&About cghdesk", window.show_about)
