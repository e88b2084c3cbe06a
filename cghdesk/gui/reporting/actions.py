"""The menus' entries for exports, the report, its template and pictures."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction

from cghdesk.gui.controller import Controller
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.reporting.export_dialog import ExportDialog
from cghdesk.gui.reporting.exporter import Exporter
from cghdesk.gui.reporting.template_dialog import TemplateDialog
from cghdesk.gui.widgets.messages import open_dialog


class ReportingActions:
    def __init__(self, controller: Controller, menus: Menus) -> None:
        state = controller.state
        self.exporter = Exporter(controller)
        self.export = menus.add(
            Group.FILE_OUTPUT,
            "&Export…",
            lambda: open_dialog(ExportDialog(controller, then=self.exporter.choose_place)),
            when=lambda: state.chosen_ids,
            keys="Ctrl+E",
            icon="export",
        )
        self.report = menus.add(
            Group.FILE_OUTPUT,
            "&Report…",
            self.exporter.preview_report,
            when=lambda: state.sample_view,
            keys="Ctrl+P",
            tip="Preview and save the PDF report",
            icon="report",
        )
        self.cycle_report = menus.add(
            Group.FILE_OUTPUT,
            "C&ycle Report…",
            self.exporter.preview_cycle_report,
            when=lambda: state.current_sample and state.current_sample.is_embryo,
            keys="Ctrl+Shift+P",
            button_text="Cycle Report…",
            tip="Preview and save one PDF for all the embryos of this cycle",
        )
        menus.add(Group.TOOLS_LABORATORY, "Report Tem&plate…", lambda: open_dialog(TemplateDialog(controller)))
        self._picture_menu = menus.add_submenu(Group.FILE_OUTPUT, "Save &Picture Of")
        self._picture_menu.setEnabled(False)
        state.project_changed.connect(lambda: self._picture_menu.setEnabled(state.bench is not None))
        controller.picture_requested.connect(self.exporter.choose_picture_file)

    def offer_pictures_of(self, plots: Sequence[Plot]) -> None:
        for plot in plots:
            action = self._picture_menu.addAction("", partial(self.exporter.choose_picture_file, plot))
            _name_after(plot, action)
            self._picture_menu.aboutToShow.connect(partial(_name_after, plot, action))


def _name_after(plot: Plot, action: QAction) -> None:
    """A plot's name may follow the shown sample's platform."""
    action.setText(f"{plot.accessibleName()}…")
