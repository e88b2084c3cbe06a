"""A tumour's levels from low to high, each as wide as its share of the genome, against the comb of whole copies."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.call_marks import DOUBLE_BAR_HEIGHT, fill_bar
from cghdesk.gui.painting.copies_axis import COPIES_AXIS_WIDTH, draw_copies_axis, draw_teeth, teeth
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.plot import Plot, PlotHost
from cghdesk.gui.painting.text import draw_caption, draw_text, text_width
from cghdesk.gui.theme import tint
from cghdesk.gui.widgets.copies import copies_by_parent
from cghdesk.model.calls import Call
from cghdesk.model.chromosomes import short
from cghdesk.model.purity import FittedLevel
from cghdesk.model.regions import size_text
from cghdesk.model.results import Summary

_RIGHT_EDGE = 1.1  # past the last level, for the axis of copies
_MARGIN = 0.18  # of the range of the levels
_SHOWN_STEPS = 3  # copies above the baseline. An amplicon, or a deep homozygous loss, lies on the plot's edge.
_BELOW_ONE_COPY = 0.3  # log2
_OFF_TOOTH = 0.25  # copies
# In pixels.
_BAR_HEIGHT = 4
_MIN_BAR_WIDTH = 3
_OVERHANG = 8  # of the copies above a bar


class CombPlot(Plot):
    def __init__(self, host: PlotHost) -> None:
        super().__init__(host, "Purity fit")
        self._summary: Summary | None = None
        self._levels: list[FittedLevel] = []
        self._edges = np.zeros(1)
        self.left_axis.setLabel("log2 ratio")
        self.plotItem.hideAxis("bottom")

    def show_fit(self, summary: Summary | None) -> None:
        fit = summary.purity_fit if summary else None
        self._summary = summary
        self._levels = sorted(fit.levels, key=lambda level: level.log2) if fit else []
        self.set_message("" if self._levels else "There is no broad change to fit a purity to.")
        if summary and fit and self._levels:
            self._edges = np.cumsum([0, *(level.size for level in self._levels)]) / sum(
                each.size for each in self._levels
            )
            comb = teeth(summary)
            baseline = fit.solution.baseline_copies
            highest = comb[min(baseline + _SHOWN_STEPS, 6)]
            lowest = max(self._levels[0].log2, comb[1] - _BELOW_ONE_COPY)
            low = min(lowest, comb[max(baseline - 1, 1)])
            high = max(min(self._levels[-1].log2, highest), comb[baseline + 1])
            self.set_view((0, _RIGHT_EDGE), (low - _MARGIN * (high - low), high + _MARGIN * (high - low)))

    def _copies(self, level: FittedLevel) -> float:
        assert self._summary and self._summary.solution
        return self._summary.solution.tumour_copies(self._summary.zones[0].copies_at(level.log2))

    def _call_with_alleles(self, level: FittedLevel) -> Call | None:
        """The smallest that holds most of a level, if its alleles tell either parent's copies."""
        assert self._summary
        calls = [call for call in self._summary.calls if 2 * call.overlap(level) > level.size]
        call = min(calls, key=lambda call: call.size, default=None)
        return call if call and copies_by_parent(call) else None

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self._summary is None:
            return
        draw_teeth(painter, frame, self._summary)
        line_height = painter.fontMetrics().height()
        for level, start, end in zip(self._levels, self._edges, self._edges[1:], strict=False):
            copies = self._copies(level)
            colour = frame.theme.text if abs(copies - round(copies)) < _OFF_TOOTH else frame.theme.highlight
            y = min(max(frame.y(level.log2), _BAR_HEIGHT), frame.height - _BAR_HEIGHT)
            bar = QRectF(
                frame.x(start), y - _BAR_HEIGHT / 2, max(frame.x(end) - frame.x(start) - 1, _MIN_BAR_WIDTH), _BAR_HEIGHT
            )
            call = self._call_with_alleles(level)
            if call and call.is_neutral:
                bar.setHeight(DOUBLE_BAR_HEIGHT)
                colour = frame.theme.neutral
            fill_bar(painter, bar, call.direction if call else None, tint(colour))
            if call and text_width(painter, copies_by_parent(call)) <= bar.width() + _OVERHANG:
                above = QRectF(bar.left(), bar.top() - line_height, bar.width(), line_height)
                draw_text(painter, above.adjusted(-_OVERHANG, 0, _OVERHANG, 0), copies_by_parent(call), colour)
            if text_width(painter, short(level.chrom)) <= bar.width():
                name_rect = QRectF(bar.left(), bar.bottom(), bar.width(), line_height)
                draw_text(painter, name_rect, short(level.chrom), frame.theme.faint)
        draw_copies_axis(painter, frame, self._summary, left=frame.width - COPIES_AXIS_WIDTH)
        draw_caption(painter, frame, "Levels against whole copies. Amber lies between two.", frame.theme.faint)
        if self._summary.purity_fit and self._summary.purity_fit.uses_alleles:
            about = "The alleles count too: 2+1 gives the copies of either parent."
            draw_caption(painter, frame, about, frame.theme.faint, top=line_height + 3)

    def _level_at(self, point: QPointF) -> FittedLevel | None:
        number = int(np.searchsorted(self._edges, self.x_at(point))) - 1
        return self._levels[number] if 0 <= number < len(self._levels) else None

    def tip_at(self, point: QPointF) -> str:
        level = self._level_at(point)
        if level is None:
            return ""
        text = f"{level.locus}, {size_text(level.size)}\nlog2 {level.log2:+z.2f}, or {self._copies(level):.1f} copies"
        call = self._call_with_alleles(level)
        return f"{text}\n{copies_by_parent(call)} by parental chromosome" if call else text

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if level := self._level_at(point):
            self.state.set_range(self.state.with_margin(level))
