"""The tabs under the views."""

from PySide6.QtWidgets import QTabWidget

from cghdesk.gui.analysis.diagnostics_tab import DiagnosticsTab
from cghdesk.gui.calls.tab import CallsTab
from cghdesk.gui.cohort.tab import CohortTab
from cghdesk.gui.cycles.tab import CycleTab
from cghdesk.gui.samples.history_tab import HistoryTab
from cghdesk.gui.samples.qc_tab import QcTab
from cghdesk.gui.samples.run_tab import RunTab
from cghdesk.gui.state import State
from cghdesk.gui.tumours.genes_tab import GenesTab
from cghdesk.gui.tumours.tab import TumourTab
from cghdesk.model.cycles import cycle_of
from cghdesk.model.presets import SampleKind

_MIN_HEIGHT = 110  # pixels


class Tabs(QTabWidget):
    def __init__(
        self,
        state: State,
        *,
        calls: CallsTab,
        tumour: TumourTab,
        genes: GenesTab,
        cycle: CycleTab,
        qc: QcTab,
        run: RunTab,
        diagnostics: DiagnosticsTab,
        cohort: CohortTab,
        history: HistoryTab,
    ) -> None:
        super().__init__(documentMode=True)
        self.setMinimumHeight(_MIN_HEIGHT)
        self._state = state
        self.calls = calls
        self.tumour = tumour
        self.genes = genes
        self.cycle = cycle
        self.qc = qc
        self.run = run
        self.diagnostics = diagnostics
        self.cohort = cohort
        self.history = history
        self.addTab(calls, "Calls")
        self.addTab(tumour, "Tumour")
        self.addTab(genes, "Genes")
        self.addTab(cycle, "Cycle")
        self.addTab(qc, "QC")
        self.addTab(run, "Run")
        self.addTab(diagnostics, "Diagnostics")
        self.addTab(cohort, "Cohort")
        self.addTab(history, "History")
        state.sample_view_changed.connect(self._update_titles)
        state.sample_view_changed.connect(self._follow_kind)
        self._shown_cycle: list[int] = []  # the keys of its embryos
        self._follow_kind()

    @property
    def needs_height(self) -> bool:
        return self.currentWidget() in (self.tumour, self.cycle, self.qc, self.run, self.diagnostics, self.cohort)

    def _follow_kind(self) -> None:
        """Each kind of sample has its own tabs. A cycle opens on its grid."""
        sample_view = self._state.sample_view
        is_tumour = sample_view is not None and sample_view.sample.kind is SampleKind.TUMOUR
        if data := self._state.plot_data:
            is_tumour &= data.has_ratios  # else it has no purity, and its genes have no copies
        cycle = cycle_of(sample_view.sample.id, self._state.samples.values()) if sample_view else None
        for tab, is_offered in {self.tumour: is_tumour, self.genes: is_tumour, self.cycle: cycle is not None}.items():
            if not is_offered and self.currentWidget() is tab:
                self.setCurrentWidget(self.calls)
            self.setTabVisible(self.indexOf(tab), is_offered)
        if (
            cycle
            and sample_view
            and sample_view.sample.id not in self._shown_cycle
            and self.currentWidget() is self.calls
        ):
            self.setCurrentWidget(self.cycle)
        self._shown_cycle = cycle.keys if cycle else []

    def _update_titles(self) -> None:
        sample_view = self._state.sample_view
        calls_title = "Calls"
        qc_title = "QC"
        if sample_view and sample_view.sample.summary:
            calls_title += f" ({len(sample_view.case.called):,})"
            qc_title += f": {sample_view.sample.summary.qc}"
        self.setTabText(self.indexOf(self.calls), calls_title)
        self.setTabText(self.indexOf(self.qc), qc_title)
