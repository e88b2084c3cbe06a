"""The Diagnostics tab: what each step did, and two methods side by side."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QListWidget, QVBoxLayout

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.figure import FigurePlot
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import why_no_plot
from cghdesk.gui.widgets.lazy import LazyTab
from cghdesk.model.errors import CghError
from cghdesk.model.progress import Progress

if TYPE_CHECKING:
    from cghdesk.workflow.diagnostics import Figure

TOPICS = {
    "channels": "Channels",
    "surface": "Slide surface",
    "gc": "GC waves",
    "common": "Common profile",
    "noise": "Noise",
    "cghss": "CGHss step by step",
    "compare": "Compare methods",
}
_COMPARED = ("segmentation", "normalization", "gc", "calling")


class DiagnosticsTab(LazyTab):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, controller.state.sample_view_changed, controller.methods_loaded)
        self.topics, self.other = (QListWidget(), QComboBox())
        self.topics.setAccessibleName("Diagnostics")
        self.other.setAccessibleName("The other method")
        self.topics.addItems(list(TOPICS.values()))
        self.topics.setCurrentRow(0)
        self.topics.setFixedWidth(self.topics.sizeHintForColumn(0) + 16)
        self.topics.setFrameShape(QListWidget.Shape.NoFrame)
        self.plots: list[FigurePlot] = []
        row, right, self._grid = QHBoxLayout(self), QVBoxLayout(), QGridLayout()
        row.setContentsMargins(0, 2, 0, 0)
        row.setSpacing(3)
        row.addWidget(self.topics)
        row.addLayout(right, 1)
        right.addWidget(self.other)
        right.addLayout(self._grid, 1)
        self.topics.currentRowChanged.connect(self.mark_stale)
        self.other.activated.connect(self.mark_stale)
        controller.state.range_changed.connect(self._range_moved)

    @property
    def _topic(self) -> str:
        return list(TOPICS)[self.topics.currentRow()]

    def _range_moved(self) -> None:
        if self._topic in ("cghss", "compare"):
            self.mark_stale()

    def _offer_methods(self) -> None:
        for name in _COMPARED:
            field = workflow.methods.section_fields(name, {})[f"{name}.method"]
            for method, title in (field.choices or {}).items():
                self.other.addItem(
                    f"Compare with {workflow.methods.SECTIONS[name].title}: {title}", f"{name}.method={method}"
                )
        self.other.setCurrentIndex(1)

    def _room_for(self, count: int) -> list[FigurePlot]:
        while len(self.plots) < count:
            self.plots.append(FigurePlot(self.controller))
            self._grid.addWidget(self.plots[-1], *divmod(len(self.plots) - 1, 2))
        for number, plot in enumerate(self.plots):
            plot.setVisible(number < count)
        return self.plots[:count]

    def _say(self, message: str) -> None:
        self._room_for(1)[0].set_message(message)

    def fill(self) -> None:
        controller, topic, region = self.controller, self._topic, self.controller.state.range
        shown, project = controller.state.sample_view, controller.state.project
        self.other.setVisible(topic == "compare")
        if shown is None or project is None or (plotted := shown.plot_data) is None or not controller.has_methods:
            self._say(why_no_plot(shown) or "Loading the methods…")
            return
        if not self.other.count():
            self._offer_methods()
        key, method = self.other.currentData().split("=")

        def figures(progress: Progress) -> "list[Figure]":
            if topic != "compare":
                return workflow.diagnostics.figures(topic, shown.sample, plotted.result, region, plotted.x)
            analyser = controller.tools(project)[0]
            return workflow.diagnostics.compared(analyser, shown.sample, plotted.result, region, key, method, progress)

        def show(found: "list[Figure]") -> None:
            if controller.state.sample_view is shown:
                for plot, figure in zip(self._room_for(len(found)), found, strict=True):
                    plot.show_figure(figure, plotted.axis)

        def failed(error: Exception) -> None:
            self._say(str(error))
            if not isinstance(error, CghError):
                controller.report(error)

        controller.extras.submit(
            Job(
                figures,
                on_done=show,
                on_failed=failed,
                cancellable=topic == "compare",
                title="Comparing",
                topic="diagnostics",
            )
        )
