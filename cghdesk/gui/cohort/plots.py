"""A project's samples along the genome: how often each place is gained or lost, and a heat map of the calls."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.call_marks import DOUBLE_BAR_HEIGHT, fill_bar
from cghdesk.gui.painting.chromosomes import NAME_HEIGHT, draw_chromosome_names, draw_stripes
from cghdesk.gui.painting.figure import ratio_picture
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.plot import Plot, PlotHost
from cghdesk.gui.painting.text import draw_caption, draw_text, text_width
from cghdesk.gui.sample_view import GenomeAxis
from cghdesk.gui.state import State
from cghdesk.gui.theme import line_pen, small_font, tint
from cghdesk.gui.widgets.text import LEFT, single_line
from cghdesk.interpretation.cohort import Frequency, heat_map
from cghdesk.model.calls import Direction
from cghdesk.model.coverage import regions_without_data
from cghdesk.model.probes import Floats
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted
from cghdesk.workflow.cases import Cohort

_FREQUENCY_RANGE = (-1.55, 1.2)  # from all lost to all gained, with room for the names and the caption
_FULL_COLOUR_LOG2 = 0.8
_FAINTEST_LOG2 = 0.2  # even a low mosaic must be seen
_MOST_CALLS_IN_TIP = 8
_ROWS_PER_NOTCH = 3

# In pixels.
_GUTTER = 160
_SAMPLE_NAME_WIDTH = _GUTTER - 8
_FREQUENCY_HEIGHT = 112
_MIN_BAR_HEIGHT = 1.5
_MIN_ROW_HEIGHT = 14
_MAX_ROW_HEIGHT = 24
_BIN_WIDTH = 2
_POINTER_REACH = 3
_KEY_WIDTH = 400
_RAMP_WIDTH = 60
_SWATCH_WIDTH = 10
_KEY_GAP = 8


class CohortPlot(Plot):
    def __init__(self, host: PlotHost, name: str) -> None:
        super().__init__(host, name, gutter=_GUTTER)
        self.cohort: Cohort | None = None
        self.axis = GenomeAxis({"chr1": 1})
        self.plotItem.hideAxis("bottom")

    def show_cohort(self, cohort: Cohort | None, axis: GenomeAxis | None) -> None:
        self.cohort = cohort
        self.axis = axis or self.axis
        self.set_view((0, self.axis.total))
        self.set_message("" if cohort and axis else "No sample has a result yet.")

    def go_to_chromosome(self, point: QPointF) -> None:
        self.state.set_range(self.axis.chromosome_at(self.x_at(point)))


def _raise_peaks(peaks: Floats, edge_columns: np.ndarray, shares: Floats) -> None:
    """Raises each column of pixels to the highest step that falls on it."""
    np.maximum.at(peaks, edge_columns[:-1], shares)  # so that a step narrower than a pixel shows
    columns = slice(edge_columns[0], edge_columns[-1])
    peaks[columns] = np.maximum(peaks[columns], np.repeat(shares, np.diff(edge_columns)))


def _draw_bars(painter: QPainter, frame: Frame, peaks: Floats, colour: str, *, upwards: bool) -> None:
    zero = frame.y(0)
    fill = tint(colour)
    for column in np.flatnonzero(peaks).tolist():
        height = max(zero - frame.y(peaks[column]), _MIN_BAR_HEIGHT)
        painter.fillRect(QRectF(column, zero - height if upwards else zero, 1, height), fill)


class FrequencyPlot(CohortPlot):
    def __init__(self, host: PlotHost) -> None:
        super().__init__(host, "Gain and loss frequency")
        self.frequencies: dict[str, Frequency] = {}  # by chromosome
        self.left_axis.setTicks([[(1, "all gained"), (0.5, "50%"), (0, "0"), (-0.5, "50%"), (-1, "all lost")]])
        self.set_view(y=_FREQUENCY_RANGE)
        self.setFixedHeight(_FREQUENCY_HEIGHT)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        draw_stripes(painter, frame, self.axis)
        draw_chromosome_names(painter, frame, self.axis, top=frame.height - NAME_HEIGHT)
        gains, losses = self._peaks(frame)
        _draw_bars(painter, frame, gains, frame.theme.gain, upwards=True)
        _draw_bars(painter, frame, losses, frame.theme.loss, upwards=False)
        painter.setPen(line_pen(frame.theme.faint))
        frame.draw_level(painter, frame.rect, 0)
        if self.cohort:
            usable = sum(calls is not None for calls in self.cohort.dosage_calls)
            has_fewer = usable < sum(calls is not None for calls in self.cohort.calls)
            which = "with ratios that did not fail" if has_fewer else "that did not fail"
            draw_caption(painter, frame, f"Frequency in {counted(usable, 'sample')} {which}", frame.theme.faint)

    def _peaks(self, frame: Frame) -> tuple[Floats, Floats]:
        """The highest frequency of gain, and of loss, in each column of pixels."""
        gains, losses = np.zeros((2, int(frame.width) + 2))
        for chrom, frequency in self.frequencies.items():
            if chrom in self.axis.offsets:
                edge_columns = np.clip(frame.x(frequency.edges + self.axis.offsets[chrom]), 0, frame.width).astype(int)
                _raise_peaks(gains, edge_columns, frequency.gain)
                _raise_peaks(losses, edge_columns, frequency.loss)
        return gains, losses

    def tip_at(self, point: QPointF) -> str:
        base = self.axis.base_at(self.x_at(point))
        frequency = self.frequencies.get(base.chrom)
        gain = loss = 0.0
        if frequency and frequency.edges[0] <= base.start < frequency.edges[-1]:
            step = np.searchsorted(frequency.edges, base.start, "right") - 1
            gain, loss = frequency.gain[step], frequency.loss[step]
        return f"{base.chrom}:{base.end:,}\nGained in {gain:.0%}, lost in {loss:.0%}"

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.go_to_chromosome(point)


class ColourKey(QWidget):
    """What the heat map's colours stand for."""

    def __init__(self, state: State) -> None:
        super().__init__(accessibleName="Colour key")
        self._state = state
        self.setFixedSize(_KEY_WIDTH, self.fontMetrics().height())
        state.look_changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._state.theme
        ramp = np.linspace(-_FULL_COLOUR_LOG2, _FULL_COLOUR_LOG2, _RAMP_WIDTH)
        parts: list[str | Floats] = [f"log2 −{_FULL_COLOUR_LOG2}", ramp, f"+{_FULL_COLOUR_LOG2}"]
        parts += [np.full(_SWATCH_WIDTH, np.inf), "amplified", np.full(_SWATCH_WIDTH, np.nan), "no data"]
        with QPainter(self) as painter:
            painter.setFont(small_font())
            left = 0
            for part in parts:
                width = text_width(painter, part) + _KEY_GAP if isinstance(part, str) else len(part)
                rect = QRectF(left, 1, width, self.height() - 2)
                if isinstance(part, str):
                    draw_text(painter, rect, part, theme.faint)
                else:
                    painter.drawImage(rect, ratio_picture(part[None], _FULL_COLOUR_LOG2, theme))
                left += width
            bar = QRectF(left, (self.height() - DOUBLE_BAR_HEIGHT) // 2, _SWATCH_WIDTH, DOUBLE_BAR_HEIGHT)
            fill_bar(painter, bar, Direction.NEUTRAL, tint(theme.neutral))
            rect = QRectF(bar.right(), 1, text_width(painter, "copy-neutral") + _KEY_GAP, self.height() - 2)
            draw_text(painter, rect, "copy-neutral", theme.faint)


class HeatMap(CohortPlot):
    """Draws only the rows in sight, so the number of samples does not matter."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Heat map")
        self.controller = controller
        self._visible_rows = range(0)
        self._row_height: float = _MIN_ROW_HEIGHT
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.valueChanged.connect(self._lay_out)
        self.box.sigResized.connect(self._lay_out)
        self.box.invertY()
        self.left_axis.setStyle(tickLength=0, hideOverlappingLabels=False)
        self.state.choice_changed.connect(self.marks_layer.redraw)

    def show_cohort(self, cohort: Cohort | None, axis: GenomeAxis | None) -> None:
        super().show_cohort(cohort, axis)
        self._lay_out()

    def _lay_out(self) -> None:
        samples = self.cohort.samples if self.cohort else []
        height = max(self.box.height(), 1)
        self._row_height = float(np.clip(height // max(len(samples), 1), _MIN_ROW_HEIGHT, _MAX_ROW_HEIGHT))
        rows_per_page = int(height // self._row_height)
        self.scroll_bar.setRange(0, max(len(samples) - rows_per_page, 0))
        self.scroll_bar.setPageStep(rows_per_page)
        first = self.scroll_bar.value()
        self._visible_rows = range(first, min(first + rows_per_page, len(samples)))
        metrics = QFontMetrics(small_font())
        ticks = []
        for row in self._visible_rows:
            name = metrics.elidedText(single_line(samples[row].name), Qt.TextElideMode.ElideMiddle, _SAMPLE_NAME_WIDTH)
            ticks.append((row + 0.5, name))
        self.left_axis.setTicks([ticks])
        self.set_view(y=(first, first + height / self._row_height))
        self.redraw()

    def _row_rect(self, row: int) -> QRectF:
        return QRectF(0, (row - self._visible_rows.start) * self._row_height, self.frame.width, self._row_height)

    def _visible_ratios(self, cohort: Cohort, bins: int) -> Floats:
        rows = slice(self._visible_rows.start, self._visible_rows.stop)
        gaps = [regions_without_data(sample.summary) if sample.summary else () for sample in cohort.samples[rows]]
        ratios = heat_map(cohort.dosage_calls[rows], self.axis.lengths, bins, gaps)
        return np.sign(ratios) * np.maximum(np.abs(ratios), _FAINTEST_LOG2)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.cohort is None or not self._visible_rows:
            return
        ratios = self._visible_ratios(self.cohort, bins=max(int(frame.width / _BIN_WIDTH), 1))
        area = QRectF(0, 0, frame.width, len(self._visible_rows) * self._row_height)
        painter.setClipRect(area.adjusted(0, 0, 0, 1), Qt.ClipOperation.IntersectClip)
        draw_stripes(painter, frame, self.axis, filled=False)  # first, or its lines would cover terminal changes
        painter.drawImage(area, ratio_picture(ratios, _FULL_COLOUR_LOG2, frame.theme))
        for row in self._visible_rows:
            rect = self._row_rect(row)
            painter.setPen(line_pen(frame.theme.line))
            painter.drawLine(rect.bottomLeft(), rect.bottomRight())
            if self.cohort.calls[row] is None:
                draw_text(painter, rect, self.cohort.samples[row].outcome, frame.theme.text)
            else:
                self._draw_neutral_findings(painter, frame, rect, self.cohort.samples[row])

    def _draw_neutral_findings(self, painter: QPainter, frame: Frame, rect: QRectF, sample: Sample) -> None:
        """Those that matter. They have no ratio to colour the map with."""
        if sample.summary and not sample.summary.has_ratios:
            draw_text(painter, rect.adjusted(_KEY_GAP, 0, 0, 0), "Copy number not assessed", frame.theme.faint, LEFT)
        for call in (each.call for each in sample.findings if each.call.is_neutral and each.reportable):
            if call.chrom in self.axis.offsets and (band := frame.band(*self.axis.span(call), _BIN_WIDTH)):
                bar = QRectF(band.left(), rect.center().y() - DOUBLE_BAR_HEIGHT / 2, band.width(), DOUBLE_BAR_HEIGHT)
                fill_bar(painter, bar, Direction.NEUTRAL, tint(frame.theme.neutral))

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        row = self.cohort.places.get(self.state.current_id) if self.cohort else None
        if row is not None and row in self._visible_rows:
            painter.setPen(line_pen(frame.theme.accent, 1.5))
            painter.drawRect(self._row_rect(row).adjusted(1, 0.5, -1, -0.5))

    def _row_at(self, point: QPointF) -> int | None:
        row = self._visible_rows.start + int(point.y() // self._row_height)
        return row if row in self._visible_rows else None

    def tip_at(self, point: QPointF) -> str:
        row = self._row_at(point)
        if self.cohort is None or row is None:
            return ""
        x = self.x_at(point)
        reach = _POINTER_REACH * self.axis.total / self.frame.width
        lines = []
        for call in self.cohort.calls[row] or ():
            if call.chrom in self.axis.offsets:
                start, end = self.axis.span(call)
                if start - reach <= x <= end + reach:
                    lines.append(f"{call.label} {call.locus}")
        return "\n".join([self.cohort.samples[row].name, *lines[:_MOST_CALLS_IN_TIP]])

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        row = self._row_at(point)
        if self.cohort and row is not None:
            self.go_to_chromosome(point)
            self.controller.choose(self.cohort.samples[row].id)

    def on_wheel(self, point: QPointF, notches: float) -> None:
        self.scroll_bar.setValue(self.scroll_bar.value() - round(_ROWS_PER_NOTCH * notches))
