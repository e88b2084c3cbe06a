"""The MA view: raw ratio against intensity, with the curve that each normalization would subtract."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.cloud import POINTER_REACH, draw_unsorted, nearest_probe
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.text import LegendEntry, draw_caption, draw_legend
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import PlotData, why_no_plot
from cghdesk.gui.theme import line_pen
from cghdesk.gui.views.intensity_plot import IntensityPlot, autosomal_subsample, axis_range, intensity_range
from cghdesk.model.probes import Floats
from cghdesk.workflow import startup

_CURVE_POINTS = 40  # are enough for a smooth curve


class MaView(IntensityPlot):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "MA plot")
        self.curves: dict[str, Floats] = {}  # a row of A and a row of M, by method
        self._highlight_layer = self.add_layer(self._draw_highlight, cached=True)
        self._highlight_layer.stackBefore(self.marks_layer)
        self.state.sample_view_changed.connect(self._show_sample)
        for signal in (self.state.range_changed, self.state.highlight_changed, self.state.look_changed):
            signal.connect(self._highlight_layer.redraw)
        self._show_sample()

    def _show_sample(self) -> None:
        data = self.state.plot_data
        self.a = data.result.intensity if data else None
        self.m = data.result.raw if data else None
        self.curves = {}
        if data is None or self.a is None:
            self.set_message(
                why_no_plot(self.state.sample_view) or "No MA plot: the file has ratios, but no intensities."
            )
            return
        autosomal = data.result.positions.autosomal
        m_range = axis_range(autosomal_subsample(data.result.raw, autosomal), tail_percent=0.5, min_span=3.2)
        self.set_view(intensity_range(self.a, autosomal), m_range)
        self.set_message("")
        job = Job(
            lambda _: startup.diagnostics.ma_curves(data.result),
            on_done=partial(self._show_curves, data),
            topic="curves",
        )
        self.controller.extras.submit(job)

    def _show_curves(self, data: PlotData, curves: dict[str, Floats]) -> None:
        if self.state.plot_data is data:
            self.curves = curves
            self.marks_layer.redraw()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.a is not None and self.m is not None:
            draw_unsorted(painter, frame, self.a, self.m, frame.theme.probe)

    def _draw_highlight(self, painter: QPainter, frame: Frame) -> None:
        """The brushed probes, or else those of the zoomed range."""
        data = self.state.plot_data
        if data and self.a is not None and self.m is not None:
            brushed = self.state.highlight
            rows = data.result.positions.within(self.state.range) if brushed is None else brushed
            draw_unsorted(painter, frame, self.a[rows], self.m[rows], frame.theme.highlight, plot_count=len(self.a))

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        theme = frame.theme
        colours = {"median": theme.text, "lowess": theme.gain, "popLowess": theme.fail}
        legend = []
        for method, (a, m) in self.curves.items():
            entry = LegendEntry(method, colours[method], dashed=method == "median")
            step = max(len(a) // _CURVE_POINTS, 1)
            frame.draw_curve(painter, a[::step], m[::step], line_pen(entry.colour, 1.6, dashed=entry.dashed))
            legend.append(entry)
        draw_caption(painter, frame, "MA plot: raw M against A", theme.faint)
        draw_legend(painter, frame, legend)
        super().draw_marks(painter, frame)

    def tip_at(self, point: QPointF) -> str:
        data = self.state.plot_data
        if data and self.a is not None and self.m is not None:
            frame = self.frame
            reach = POINTER_REACH * (frame.x1 - frame.x0) / frame.width
            near = np.flatnonzero(abs(self.a - self.x_at(point)) < reach)
            nearest = nearest_probe(frame, self.a[near], self.m[near], point)
            if nearest is not None:
                row = int(near[nearest])
                return f"{data.probe_text(row, 'raw')} raw; A {self.a[row]:.2f}"
        return "M is log2 test/reference, and A is log10 intensity. Drag to mark probes along the genome."
