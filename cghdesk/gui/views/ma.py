"""The MA view: raw ratio against intensity, with the curve that each normalization would subtract.

For a SNP array it has each marker's ratio against its B allele frequency.
"""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.cloud import POINTER_REACH, draw_unsorted, nearest_probe
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.text import LegendEntry, draw_caption, draw_legend
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import PlotData
from cghdesk.gui.theme import line_pen
from cghdesk.gui.views.intensity_plot import IntensityPlot, autosomal_subsample, axis_range
from cghdesk.model.probes import Floats, Mask
from cghdesk.workflow import startup

_CURVE_POINTS = 40  # are enough for a smooth curve
_LEAST_M_SPAN = 3.2
_LEAST_SNP_ARRAY_SPAN = 2.2


class MaView(IntensityPlot):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "MA plot", "Ratio and allele plot")
        self.curves: dict[str, Floats] = {}  # a row of A and a row of M, by method
        self._highlight_layer = self.add_layer(self._draw_highlight, cached=True)
        self._highlight_layer.stackBefore(self.marks_layer)
        self.state.sample_view_changed.connect(self._show_sample)
        self.state.look_changed.connect(self._follow_stage)
        for signal in (self.state.range_changed, self.state.highlight_changed, self.state.look_changed):
            signal.connect(self._highlight_layer.redraw)
        self._show_sample()

    @property
    def _stage(self) -> str:
        """The curves belong to the raw ratios. Alleles have none, and go with the ratios that the other views show."""
        data = self.state.plot_data
        return self.state.stage if data and data.alleles else "raw"

    def _follow_stage(self) -> None:
        if self.alleles:
            self._show_sample()

    def _show_sample(self) -> None:
        data = self.take_sample(self._stage)
        self.curves = {}
        if data is None or self.a is None or self.m is None:
            self.set_message(self.message or "No MA plot: the file has ratios, but no intensities.")
            return
        min_span = _LEAST_SNP_ARRAY_SPAN if self.alleles else _LEAST_M_SPAN
        m = autosomal_subsample(self.m, data.result.positions.autosomal)
        self.set_view(self.a_range(data), axis_range(m, tail_percent=0.5, min_span=min_span))
        if not self.alleles:
            self._fit_curves(data)

    def _fit_curves(self, data: PlotData) -> None:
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
        self._draw_probes(painter, frame, slice(None), frame.theme.probe)

    def _draw_highlight(self, painter: QPainter, frame: Frame) -> None:
        """The brushed probes, or else those of the zoomed range."""
        if data := self.state.plot_data:
            brushed = self.state.highlight
            rows = data.result.positions.within(self.state.range) if brushed is None else brushed
            self._draw_probes(painter, frame, rows, frame.theme.highlight)

    def _draw_probes(self, painter: QPainter, frame: Frame, rows: slice | Mask, colour: str) -> None:
        if self.a is None or self.m is None:
            return
        a, m = self.a[rows], self.m[rows]
        if self.alleles:
            has_alleles = np.isfinite(a)
            a, m = a[has_alleles], m[has_alleles]
        draw_unsorted(painter, frame, a, m, colour, plot_count=len(self.a))

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        theme = frame.theme
        colours = {"median": theme.text, "lowess": theme.gain, "popLowess": theme.fail}
        legend = []
        for method, (a, m) in self.curves.items():
            entry = LegendEntry(method, colours[method], dashed=method == "median")
            step = max(len(a) // _CURVE_POINTS, 1)
            frame.draw_curve(painter, a[::step], m[::step], line_pen(entry.colour, 1.6, dashed=entry.dashed))
            legend.append(entry)
        caption = f"Ratio against {self.a_title}" if self.alleles else "MA plot: raw M against A"
        draw_caption(painter, frame, caption, theme.faint)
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
                text = data.probe_text(row, self._stage)
                return text if self.alleles else f"{text} raw; A {self.a[row]:.2f}"
        about = "Amber is the zoomed range" if self.alleles else "M is log2 test/reference, and A is log10 intensity"
        return f"{about}. Drag to mark probes along the genome."
