"""What the MA and contour views have in common: M against A, and a brush that marks probes along the genome.

A SNP array has no A. Its B allele frequency takes that place.
"""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.alleles import GENOTYPE_ROWS
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.panels import NO_RATIOS
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.sample_view import AlleleData, PlotData, why_no_plot
from cghdesk.gui.theme import line_pen, tint
from cghdesk.model.probes import Floats, Mask

_MOST_PROBES = 40_000  # are plenty for a range or a density
_MARGIN = 0.2  # of a range, on either side
_ALLELE_MARGIN = 0.1  # beyond the homozygous markers
_GUTTER = 40  # pixels


def subsample(values: np.ndarray) -> np.ndarray:
    """Evenly spaced. Arrays of one length give the same rows."""
    return values[:: len(values) // _MOST_PROBES + 1]


def axis_range(values: Floats, *, tail_percent: float, min_span: float) -> tuple[float, float]:
    """Holds the values but for either tail, with a margin."""
    low, high = np.percentile(subsample(values), [tail_percent, 100 - tail_percent])
    span = high - low
    margin = max(span * _MARGIN, (min_span - span) / 2)
    return float(low - margin), float(high + margin)


def autosomal_subsample(values: Floats, autosomal: Mask) -> Floats:
    """For fitting an axis, since the Y probes of a female are far out. Without autosomes, all values."""
    rows = subsample(autosomal)
    return subsample(values)[rows] if rows.any() else values


class IntensityPlot(Plot):
    def __init__(self, controller: Controller, name: str, name_with_alleles: str) -> None:
        super().__init__(controller, name, gutter=_GUTTER)
        self.controller = controller
        self._names = (name, name_with_alleles)
        self.alleles: AlleleData | None = None
        self.a: Floats | None = None  # log10 intensity, or the alleles with NaN; None where the file has only ratios
        self.m: Floats | None = None  # log2 ratio
        self._brush: QRectF | None = None
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def take_sample(self, stage: str) -> PlotData | None:
        """Sets `a`, `m` and the axes. Where there is nothing to draw, it says why and gives None."""
        data = self.state.plot_data
        self.set_message(NO_RATIOS if data and not data.has_ratios else why_no_plot(self.state.sample_view))
        data = None if self.message else data
        self.alleles = data.alleles if data else None
        self.a = self.alleles.y if self.alleles else data.result.intensity if data else None
        self.m = data.result.stage(stage) if data else None
        self.setAccessibleName(self._names[self.alleles is not None])
        self.left_axis.setLabel("log2 ratio" if self.alleles else "M")
        has_rows = self.alleles is not None and self.alleles.are_genotypes
        self.bottom_axis.setTicks([list(GENOTYPE_ROWS.items())] if has_rows else None)
        return data

    def a_range(self, data: PlotData) -> tuple[float, float]:
        assert self.a is not None
        if self.alleles:
            margin = _ALLELE_MARGIN + self.alleles.overshoot
            return -margin, 1 + margin
        return axis_range(autosomal_subsample(self.a, data.result.positions.autosomal), tail_percent=0.3, min_span=0.5)

    @property
    def a_title(self) -> str:
        if self.alleles:
            return "genotype" if self.alleles.are_genotypes else "B allele frequency"
        return "A, log10 intensity"

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        if self._brush:
            painter.setPen(line_pen(frame.theme.highlight))
            painter.setBrush(tint(frame.theme.highlight, opacity=0.15))
            painter.drawRect(self._brush)

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.state.set_highlight(None)

    def on_drag(self, start: QPointF, point: QPointF, finished: bool) -> None:
        brush = QRectF(start, point).normalized()
        self._brush = None if finished else brush
        self.marks_layer.redraw()
        if finished:
            self._highlight_probes_in(brush)

    def _highlight_probes_in(self, brush: QRectF) -> None:
        if self.m is None:
            return
        frame = self.frame
        # Probes beyond the plot are drawn on its edge, so that is where the brush finds them.
        m = np.clip(self.m, frame.y0, frame.y1)
        inside = (m >= frame.data_y(brush.bottom())) & (m <= frame.data_y(brush.top()))
        if self.a is not None:
            a = np.clip(self.a, frame.x0, frame.x1)
            inside &= (a >= frame.data_x(brush.left())) & (a <= frame.data_x(brush.right()))
        self.state.set_highlight(inside)
