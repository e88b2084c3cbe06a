"""The MA view: raw ratio against intensity, with the curve that each normalization would subtract."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.cloud import draw_unsorted, nearest
from cghdesk.gui.painting.frame import Frame, caption, legend
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.theme import pen
from cghdesk.gui.views.intensity_plot import IntensityPlot, padded
from cghdesk.gui.views.profile_plot import nothing_to_show
from cghdesk.model.probes import Floats


class MaView(IntensityPlot):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "MA plot")
        self.curves: dict[str, Floats] = {}
        self._chosen = self.add_layer(self._draw_chosen, kept=True)
        self._chosen.stackBefore(self.marks)
        self.shared.shown_changed.connect(self._show)
        for signal in (self.shared.range_changed, self.shared.highlight_changed, self.shared.look_changed):
            signal.connect(self._chosen.redraw)
        self._show()

    def _show(self) -> None:
        plotted = self.shared.plotted
        self.a, self.m = (plotted.result.intensity, plotted.result.raw) if plotted else (None, None)
        self.curves = {}
        if plotted is None or self.a is None or self.m is None:
            self.set_message(
                nothing_to_show(self.shared.shown) or "No MA plot: the file has ratios, but no intensities."
            )
            return
        self.set_view(padded(self.usual(self.a), 0.3, 0.5), padded(self.usual(self.m), 0.5, 3.2))
        self.set_message("")

        def show(curves: dict[str, Floats]) -> None:
            if self.shared.plotted is plotted:
                self.curves = curves
                self.marks.redraw()

        self.controller.extras.submit(
            Job(lambda _: workflow.diagnostics.ma_curves(plotted.result), show, topic="curves")
        )

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.a is not None and self.m is not None:
            draw_unsorted(painter, frame, self.a, self.m, frame.theme.probe)

    def _draw_chosen(self, painter: QPainter, frame: Frame) -> None:
        """The brushed probes, or else those of the zoomed range."""
        plotted, brushed = self.shared.plotted, self.shared.highlight
        if plotted and self.a is not None and self.m is not None:
            rows = plotted.result.positions.within(self.shared.range) if brushed is None else brushed
            draw_unsorted(painter, frame, self.a[rows], self.m[rows], frame.theme.highlight, len(self.a))

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        theme = frame.theme
        styles = {"median": (theme.text, True), "lowess": (theme.gain, False), "popLowess": (theme.fail, False)}
        for name, curve in self.curves.items():
            step = max(curve.shape[1] // 40, 1)
            frame.curve(painter, curve[0, ::step], curve[1, ::step], pen(styles[name][0], 1.6, styles[name][1]))
        caption(painter, frame, "MA plot: raw M against A")
        legend(painter, frame, [(name, *styles[name]) for name in self.curves])
        super().draw_marks(painter, frame)

    def hovered(self, point: QPointF) -> str:
        plotted = self.shared.plotted
        if plotted and self.a is not None and self.m is not None:
            x = self.frame.data(point)[0]
            near = (abs(self.a - x) < 6 * (self.frame.x1 - self.frame.x0) / self.frame.width).nonzero()[0]
            if (row := nearest(self.frame, self.a[near], self.m[near], point)) is not None:
                return f"{plotted.probe_text(int(near[row]), 'raw')} raw; A {self.a[near[row]]:.2f}"
        return "M is log2 test/reference, and A is log10 intensity. Drag to mark probes along the genome."
