"""Actions on the project and the program."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cghdesk.gui.actions.command import Command
from cghdesk.gui.commands.exporting import Exporting
from cghdesk.gui.dialogs.export import ExportDialog
from cghdesk.gui.dialogs.genomes import GenomesDialog
from cghdesk.gui.dialogs.messages import show
from cghdesk.gui.dialogs.sample import AnalystDialog

if TYPE_CHECKING:
    from cghdesk.gui.window import Window


def commands(window: "Window") -> Iterator[Command]:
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
