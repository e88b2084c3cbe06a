"""The Diagnostics tab: what each step did, and two methods side by side."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QListWidget, QVBoxLayout

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.figure import FigurePlot
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import PlotData, why_no_plot
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.model.errors import CghError
from cghdesk.model.progress import Progress
from cghdesk.model.samples import Sample
from cghdesk.workflow import startup
from cghdesk.workflow.analysis.diagnostic_topics import DiagnosticTopic
from cghdesk.workflow.workbench import Workbench

if TYPE_CHECKING:  # the module needs scipy, which the window opens without
    from cghdesk.workflow.analysis.diagnostics import Figure

_COMPARISON = None  # in the list of topics, it stands for the comparison of two methods
TOPICS = {
    DiagnosticTopic.CHANNELS: "Channels",
    DiagnosticTopic.SURFACE: "Slide surface",
    DiagnosticTopic.GC: "GC waves",
    DiagnosticTopic.COMMON_PROFILE: "Common profile",
    DiagnosticTopic.NOISE: "Noise",
    DiagnosticTopic.CGHSS: "CGHss step by step",
    _COMPARISON: "Compare methods",
}
_TOPICS_OF_THE_RANGE = (DiagnosticTopic.CGHSS, _COMPARISON)
_COMPARED_STEPS = ("segmentation", "normalization", "gc", "calling")
_PLOTS_IN_A_ROW = 2
_LIST_PADDING = 16  # pixels


class DiagnosticsTab(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.sample_view_changed, controller.startup.methods_loaded)
        self.plots: list[FigurePlot] = []  # those that are not needed are hidden, and used again later
        self._other_methods: list[tuple[str, str]] = []  # the step and the method of each entry of the box

        self.topics = QListWidget()
        self.topics.setAccessibleName("Diagnostics")
        self.topics.addItems(list(TOPICS.values()))
        self.topics.setCurrentRow(0)
        self.topics.setFixedWidth(self.topics.sizeHintForColumn(0) + _LIST_PADDING)
        self.topics.setFrameShape(QListWidget.Shape.NoFrame)
        self.other_method = QComboBox()
        self.other_method.setAccessibleName("The other method")

        self._grid = QGridLayout()
        right = QVBoxLayout()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 2, 0, 0)
        row.setSpacing(3)
        row.addWidget(self.topics)
        row.addLayout(right, stretch=1)
        right.addWidget(self.other_method)
        right.addLayout(self._grid, stretch=1)

        self.topics.currentRowChanged.connect(self.mark_stale)
        self.other_method.activated.connect(self.mark_stale)
        controller.state.range_changed.connect(self._follow_range)
        controller.startup.methods_loaded.connect(self._offer_methods)

    @property
    def _topic(self) -> DiagnosticTopic | None:
        return list(TOPICS)[self.topics.currentRow()]

    def _follow_range(self) -> None:
        if self._topic in _TOPICS_OF_THE_RANGE:
            self.mark_stale()

    def _offer_methods(self) -> None:
        for step in _COMPARED_STEPS:
            step_title = startup.methods.SECTIONS[step].title
            field = startup.methods.section_fields(step, {})[f"{step}.method"]
            for method, title in (field.choices or {}).items():
                self.other_method.addItem(f"Compare with {step_title}: {title}")
                self._other_methods.append((step, method))
        self.other_method.setCurrentIndex(1)  # the first is the one that most samples have

    def fill(self) -> None:
        state = self.controller.state
        sample_view = state.sample_view
        topic = self._topic
        self.other_method.setVisible(topic is _COMPARISON)
        if state.bench is None or sample_view is None or sample_view.plot_data is None:
            self._show_message(why_no_plot(sample_view))
            return
        if not sample_view.plot_data.has_ratios:
            self._show_message("These diagnostics are of the ratios, and the file has none.")
            return
        if not self.controller.startup.has_methods:
            self._show_message("Loading the methods…")
            return
        job = Job(
            self._work_for(topic, state.bench, sample_view.sample, sample_view.plot_data),
            on_done=partial(self._show_figures, sample_view.plot_data),
            on_failed=self._show_failure,
            cancellable=topic is _COMPARISON,
            title="Comparing",
            topic="diagnostics",
        )
        self.controller.extras.submit(job)

    def _work_for(
        self, topic: DiagnosticTopic | None, bench: Workbench, sample: Sample, data: PlotData
    ) -> Callable[[Progress], "list[Figure]"]:
        diagnostics = startup.diagnostics
        region = self.controller.state.range
        if topic:
            return lambda _: diagnostics.figures(topic, sample, data.result, region, data.x)
        step, method = self._other_methods[self.other_method.currentIndex()]
        return partial(diagnostics.compare_method, bench.analysis, sample, data.result, region, step, method)

    def _show_figures(self, data: PlotData, figures: "list[Figure]") -> None:
        if self.controller.state.plot_data is data:
            for plot, figure in zip(self._visible_plots(len(figures)), figures, strict=True):
                plot.show_figure(figure, data.axis)

    def _show_failure(self, error: Exception) -> None:
        self._show_message(str(error))
        if not isinstance(error, CghError):
            self.controller.report(error)

    def _show_message(self, message: str) -> None:
        (plot,) = self._visible_plots(1)
        plot.set_message(message)

    def _visible_plots(self, count: int) -> list[FigurePlot]:
        """Shows so many, and hides the rest."""
        while len(self.plots) < count:
            row, column = divmod(len(self.plots), _PLOTS_IN_A_ROW)
            plot = FigurePlot(self.controller)
            self._grid.addWidget(plot, row, column)
            self.plots.append(plot)
        for number, plot in enumerate(self.plots):
            plot.setVisible(number < count)
        return self.plots[:count]
