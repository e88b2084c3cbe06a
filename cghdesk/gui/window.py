"""The main window. It makes each subject's parts, hands each what it needs of the others, and takes dropped files."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QDialog, QMainWindow

from cghdesk.gui.analysis.actions import AnalysisActions
from cghdesk.gui.analysis.diagnostics_tab import DiagnosticsTab
from cghdesk.gui.analysis.method_panel import MethodPanel
from cghdesk.gui.calls.actions import CallActions
from cghdesk.gui.calls.evidence_pane import EvidencePane
from cghdesk.gui.calls.evidence_text import UPDATE_LINK
from cghdesk.gui.calls.history_text import CASES_LINK, INHERITANCE_LINK
from cghdesk.gui.calls.tab import CallsTab
from cghdesk.gui.cohort.tab import CohortTab
from cghdesk.gui.controller import Controller
from cghdesk.gui.cycles.actions import CycleActions
from cghdesk.gui.cycles.tab import CycleTab
from cghdesk.gui.families.actions import FamilyActions
from cghdesk.gui.help.actions import HelpActions
from cghdesk.gui.importing.actions import ImportActions
from cghdesk.gui.importing.importer import Importer
from cghdesk.gui.laboratory.actions import LaboratoryActions
from cghdesk.gui.laboratory.database_actions import DatabaseActions
from cghdesk.gui.laboratory.watch import LabWatch
from cghdesk.gui.layout import WindowLayout
from cghdesk.gui.menus import Group, Menus
from cghdesk.gui.navigation.actions import NavigationActions
from cghdesk.gui.navigation.appearance import AppearanceActions, apply_preferred_theme
from cghdesk.gui.navigation.toolbar import ToolBar
from cghdesk.gui.navigation.workspaces import WorkspaceActions
from cghdesk.gui.project_switcher import ProjectSwitcher
from cghdesk.gui.projects.actions import ProjectActions
from cghdesk.gui.projects.wait_notice import WaitNotice
from cghdesk.gui.projects.welcome import Welcome
from cghdesk.gui.reporting.actions import ReportingActions
from cghdesk.gui.samples.actions import SampleActions
from cghdesk.gui.samples.banner import Banner
from cghdesk.gui.samples.history_tab import HistoryTab
from cghdesk.gui.samples.qc_tab import QcTab
from cghdesk.gui.samples.run_tab import RunTab
from cghdesk.gui.samples.sample_list import SampleList
from cghdesk.gui.state import State, Tool
from cghdesk.gui.tabs import Tabs
from cghdesk.gui.tumours.genes_tab import GenesTab
from cghdesk.gui.tumours.tab import TumourTab
from cghdesk.gui.views.linked import LinkedViews
from cghdesk.gui.views.view_actions import ViewActions
from cghdesk.gui.widgets.messages import show_error
from cghdesk.gui.widgets.progress import ProgressStrip
from cghdesk.locations import resource
from cghdesk.model.words import counted
from cghdesk.workflow.laboratory.exchange import deliver_before_leaving
from cghdesk.workflow.laboratory.link import current_laboratory
from cghdesk.workflow.workbench import Workbench

_TOOL_HINTS = {
    Tool.DRAW_CALL: "Drag across the probes of the new call in the chromosome view. Esc cancels.",
    Tool.SPLIT_CALL: "Click in the chromosome view where the call is to be split. Esc cancels.",
    Tool.PICK_BASELINE: "Click a normal segment, or a population in the contour plot. Esc cancels.",
}
_MESSAGE_DURATION = 12_000  # ms
_STATUS_BAR_HEIGHT = 24  # pixels; it holds the progress strip, so nothing moves when that appears


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(resource("icons", "cghdesk.svg"))))
        self.controller = Controller(self)
        self.controller.error_reported.connect(self._show_error)
        apply_preferred_theme(self.controller)
        self.switcher = ProjectSwitcher(self.controller)
        self.importer = Importer(self.controller, self.switcher, lambda path: self.family_actions.link_pedigree(path))
        self.samples = SampleList(self.controller)
        self._menus = Menus(self.controller)
        self._add_actions()
        self._make_views()
        self._make_panels()
        self._make_toolbar()
        self._make_status_bar()
        self._layout = WindowLayout(
            self,
            self.controller,
            self._menus,
            welcome=self.welcome,
            views=self.views,
            samples=self.samples,
            method=self.method,
            evidence=self.evidence,
            tabs=self.tabs,
        )
        self._menus.assemble(self.menuBar())
        self.controller.state.project_changed.connect(self._show_project)
        self._show_project()
        apply_preferred_theme(self.controller)  # again, for the parts that have been made since

    def _add_actions(self) -> None:
        """Where subjects share a group of a menu, their entries stand in this order."""
        controller = self.controller
        menus = self._menus
        self.project_actions = ProjectActions(controller, menus, self.switcher)
        self.import_actions = ImportActions(controller, menus, self.importer)
        self.reporting_actions = ReportingActions(controller, menus)
        self.sample_actions = SampleActions(controller, menus, self.samples)
        self.cycle_actions = CycleActions(controller, menus)
        self.call_actions = CallActions(controller, menus)
        self.family_actions = FamilyActions(controller, menus)
        self.analysis_actions = AnalysisActions(controller, menus)
        self.database_actions = DatabaseActions(controller, menus, self.switcher)
        self.laboratory_actions = LaboratoryActions(controller, menus)
        self.workspace_actions = WorkspaceActions(controller, menus)
        self.navigation_actions = NavigationActions(controller, menus, step_call=self._step_call)
        self.appearance_actions = AppearanceActions(controller, menus)
        self.help_actions = HelpActions(controller, menus, open_demo=self.importer.open_demo)
        self._show_fit = menus.add(
            Group.ANALYSIS_METHOD,
            "P&urity and Ploidy",
            lambda: self.tabs.setCurrentWidget(self.tabs.tumour),
            when=lambda: controller.state.sample_view and controller.state.sample_view.loaded.tumour,
            button_text="Show the Fit",
        )
        menus.add(Group.FILE_QUIT, "&Quit", self.close, keys="Ctrl+Q")

    def _step_call(self, by: int) -> None:
        self.tabs.calls.step(by)

    def _make_views(self) -> None:
        self.welcome = Welcome(
            self.controller,
            self.switcher,
            import_files=self.import_actions.import_files,
            open_project=self.project_actions.open,
            open_demo=self.help_actions.demo,
        )
        iscn_actions = [self.call_actions.copy_iscn, self.call_actions.copy_typeset_iscn]
        self.banner = Banner(self.controller, iscn_actions, self.sample_actions.triage_again, self._show_fit)
        view_actions = ViewActions(
            on_selected_calls=self.call_actions.on_selection,
            draw_call=self.call_actions.draw,
            whole_chromosome=self.navigation_actions.whole_chromosome,
            unstack=self.sample_actions.unstack,
            track_switches=self.appearance_actions.track_switches,
            add_track=self.laboratory_actions.add_track,
            genomes=self.laboratory_actions.genomes,
        )
        self.views = LinkedViews(self.controller, view_actions, self.banner)
        self.wait_notice = WaitNotice(self.controller, self.views)
        self.reporting_actions.offer_pictures_of(self.views.main_plots)

    def _make_panels(self) -> None:
        controller = self.controller
        self.samples.context_actions = [
            self.sample_actions.details,
            self.family_actions.edit,
            self.analysis_actions.run,
            self.sample_actions.stack,
            self.sample_actions.unstack,
            self.reporting_actions.report,
            self.reporting_actions.export,
            self.sample_actions.sign_off,
            self.sample_actions.check,
            self.sample_actions.reopen,
            self.analysis_actions.build_panel,
            self.sample_actions.remove,
        ]
        self.method = MethodPanel(controller, self.analysis_actions)
        links = {
            UPDATE_LINK: self.laboratory_actions.genomes,
            CASES_LINK: self.database_actions.earlier_cases,
            INHERITANCE_LINK: self.family_actions.use_proposed,
        }
        self.evidence = EvidencePane(controller, self.call_actions, links, self.switcher.open_case)
        self.tabs = Tabs(
            controller.state,
            calls=CallsTab(controller, self.call_actions),
            tumour=TumourTab(controller),
            genes=GenesTab(controller),
            cycle=CycleTab(controller, [self.cycle_actions.edit, self.reporting_actions.cycle_report]),
            qc=QcTab(controller, edit_limits=self.laboratory_actions.qc_limits),
            run=RunTab(controller),
            diagnostics=DiagnosticsTab(controller),
            cohort=CohortTab(controller, [self.sample_actions.stack, self.sample_actions.unstack]),
            history=HistoryTab(controller),
        )

    def _make_toolbar(self) -> None:
        self.toolbar = ToolBar(
            self.controller,
            self.navigation_actions,
            main_steps=[
                self.import_actions.import_files,
                self.analysis_actions.run,
                self.reporting_actions.export,
                self.reporting_actions.report,
            ],
            sign_off=self.sample_actions.sign_off,
            check=self.sample_actions.check,
            reopen=self.sample_actions.reopen,
            workspaces=list(self.workspace_actions.switches.values()),
        )
        self.addToolBar(self.toolbar)

    def _make_status_bar(self) -> None:
        self.progress = ProgressStrip(self.controller)
        self.statusBar().addPermanentWidget(self.progress)
        self.lab_watch = LabWatch(self.controller, self.database_actions.database)
        self.statusBar().addPermanentWidget(self.lab_watch)
        self.lab_watch.hide()
        self.statusBar().setMinimumHeight(_STATUS_BAR_HEIGHT)
        self.controller.status_message.connect(self._show_status)
        self._hint = ""
        state = self.controller.state
        for signal in (state.tool_changed, state.highlight_changed, state.sample_view_changed):
            signal.connect(self._show_hint)

    def _show_status(self, text: str) -> None:
        self.statusBar().showMessage(text, _MESSAGE_DURATION)

    def _show_hint(self) -> None:
        """It shows for as long as it holds. Its going leaves any later message alone."""
        hint = _hint_for(self.controller.state)
        if hint or self.statusBar().currentMessage() == self._hint:
            self.statusBar().showMessage(hint)
        self._hint = hint

    def _show_error(self, error: Exception) -> None:
        show_error(self, error)

    def _show_project(self) -> None:
        bench = self.controller.state.bench
        self.setWindowTitle(_title(bench))
        if bench:
            self._layout.show_views()
        else:
            self._layout.show_welcome()
            self.welcome.list_projects()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)  # a file manager would delete what it thinks was moved
        event.accept()
        QTimer.singleShot(0, self, lambda: self.importer.take(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            self._layout.remember()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.hide()
        self.controller.close()
        self.switcher.close_all()
        deliver_before_leaving(current_laboratory())


def _hint_for(state: State) -> str:
    if state.tool is not Tool.NONE:
        return _TOOL_HINTS[state.tool]
    if state.highlight is not None:
        return f"{counted(int(state.highlight.sum()), 'probe')} marked. Esc clears the marks."
    return ""


def _title(bench: Workbench | None) -> str:
    if bench is None:
        return "cghdesk"
    name = bench.path.stem.replace("[*]", "[*][*]")  # Qt takes a single one for its own placeholder
    if bench.read_only:
        name += " (read-only)"
    elif bench.is_draft:
        name += " (not named yet)"
    return f"{name} – cghdesk"
