"""A sample along the genome: probes, segments, calls, thresholds, and where nothing is known."""

from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath

from cghdesk.gui.painting.call_marks import MIN_CALL_WIDTH, draw_call_bar, is_clutter, probe_colours, shade_call
from cghdesk.gui.painting.cloud import draw_sorted, visible_rows
from cghdesk.gui.painting.frame import LINE_OVERHANG, Frame
from cghdesk.gui.painting.text import draw_text, text_width
from cghdesk.gui.sample_view import FINAL_STAGE, PlotData
from cghdesk.gui.theme import line_pen, tint
from cghdesk.model.alleles import Platform
from cghdesk.model.calls import CallType, Direction
from cghdesk.model.coverage import regions_without_data
from cghdesk.model.regions import Region
from cghdesk.model.review import Finding

LINES = {"segments": "Segments", "average": "Moving average", "thresholds": "Thresholds"}
"""The lines that can be hidden, with their titles."""

# The log2 axis reaches this far either side of zero.
_LEAST_HEIGHT = 1.5
_LEAST_SNP_ARRAY_HEIGHT = 1.0  # it shows about half of each ratio
_HEIGHT_IN_DLRS = 3.2  # holds nearly all of the noise
_HEIGHT_STEP = 0.5
_GREATEST_HEIGHT = 8
_ROOM_BEYOND_CALL = 0.6

# The moving average's window is the widest of these three.
_AVERAGE_SD = 0.05  # log2; enough probes to be about this steady
_LEAST_WINDOW_PROBES = 8
_LEAST_WINDOW_PIXELS = 2.5
_LEAST_WINDOWS = 4  # in sight; with fewer, the probes say more than the line
_GAP_FACTOR = 8  # times the median step, as at a centromere

_MOST_SEGMENTS = 1200  # about one for each pixel
_LEAST_EXPECTED_LOG2 = 0.05  # an expected level nearer to zero gets no line of its own

# In pixels.
POINTER_SIZE = 11
_MIN_CLICK_WIDTH = 7
_MIN_HATCH_WIDTH = 2
_HATCH_TEXT_HEIGHT = 20
_HATCH_TEXT_MARGIN = 4
_SEGMENT_THICKNESS = 2


class ProfilePainter:
    """Draws one stage of one sample. The x of its frames is the whole genome's axis."""

    def __init__(self, data: PlotData, findings: Sequence[Finding], stage: str = FINAL_STAGE) -> None:
        self.data = data
        self.findings = findings
        self.stage = stage
        self.result = data.result
        self.axis = data.axis
        self.log2 = data.result.stage(stage)
        self._stage_data = data.stage_data(stage)

    def log2_range(self, region: Region | None = None) -> tuple[float, float]:
        """A range that holds the noise and the region's calls, and changes little from sample to sample."""
        summary = self.result.summary
        noise_height = round(_HEIGHT_IN_DLRS * summary.dlrs / _HEIGHT_STEP) * _HEIGHT_STEP
        high = max(_LEAST_HEIGHT if summary.platform is Platform.TWO_COLOUR else _LEAST_SNP_ARRAY_HEIGHT, noise_height)
        low = -high
        # Along the whole genome, one deep loss must not flatten everything else. It shows on the edge.
        limit = _GREATEST_HEIGHT if region else high + _HEIGHT_STEP
        for finding in self.findings:
            if finding.is_called and (region is None or finding.call.overlap(region)):
                low = min(low, finding.call.log2 - _ROOM_BEYOND_CALL)
                high = max(high, finding.call.log2 + _ROOM_BEYOND_CALL)
        return max(low, -limit), min(high, limit)

    def band(self, frame: Frame, region: Region, min_width: float = 1) -> QRectF | None:
        return frame.band(*self.axis.span(region), min_width) if region.chrom in self.axis.offsets else None

    def marked(self, frame: Frame) -> list[tuple[Finding, QRectF]]:
        """The findings that are marked in a frame, with their bands."""
        return [
            (finding, band)
            for finding in self.findings
            if (band := self.band(frame, finding.call, MIN_CALL_WIDTH)) and not is_clutter(finding, band)
        ]

    def draw(self, painter: QPainter, frame: Frame, hidden: Collection[str] = (), by_population: bool = False) -> None:
        """The ratios. `hidden` holds keys of LINES."""
        rows = visible_rows(frame, self.data.x)
        for finding, band in self.marked(frame):
            if not finding.call.is_neutral:
                draw_call_bar(painter, band, finding, frame.theme)
            shade_call(painter, band, finding, frame.theme)
        if by_population:
            self._draw_populations(painter, frame, rows)
        else:
            self._draw_probes(painter, frame, rows)
        self._draw_levels(painter, frame, with_thresholds="thresholds" not in hidden and self.stage == FINAL_STAGE)
        if "average" not in hidden:
            self._draw_moving_average(painter, frame, rows)
        if "segments" not in hidden:
            self._draw_segments(painter, frame, rows)
        for finding in self.findings:
            self._draw_pointer(painter, frame, finding)
        for zone in self.result.summary.zones:
            if not zone.assessed:
                self._draw_hatching(painter, frame, zone, "not assessed")
            elif zone.chrom in self.result.summary.masked and zone.chrom not in self.result.positions.chromosomes:
                self._draw_hatching(painter, frame, zone, "masked")
        for region in regions_without_data(self.result.summary):
            self._draw_hatching(painter, frame, region, "no data")

    def _draw_pointer(self, painter: QPainter, frame: Frame, finding: Finding) -> None:
        """An amplification or a homozygous loss is mostly a sliver beyond the plot's edge, so a triangle marks it."""
        call = finding.call
        band = self.band(frame, call)
        is_extreme = call.type in (CallType.AMPLIFICATION, CallType.HOMOZYGOUS_LOSS)
        if band is None or band.width() > 2 * POINTER_SIZE or not is_extreme or finding.group.is_settled:
            return
        x = band.center().x()
        tip, base = (
            (0.0, float(POINTER_SIZE))
            if call.direction is Direction.GAIN
            else (frame.height, frame.height - POINTER_SIZE)
        )
        colour = frame.theme.call_type(call.type)
        painter.setPen(line_pen(colour, 1.5))
        painter.drawLine(QPointF(x, base), QPointF(x, frame.y(call.expected_log2)))
        triangle = QPainterPath(QPointF(x, tip))
        triangle.lineTo(x - POINTER_SIZE / 2, base)
        triangle.lineTo(x + POINTER_SIZE / 2, base)
        painter.fillPath(triangle, tint(colour))

    def _draw_populations(self, painter: QPainter, frame: Frame, rows: slice) -> None:
        """As in figure 7 of Staaf et al. 2007. X and Y belong to none."""
        colours = [frame.theme.line, *frame.theme.populations(self.result.summary.populations)]
        for number, colour in enumerate(colours, start=-1):
            own = rows.start + np.flatnonzero(self.result.population[rows] == number)
            draw_sorted(painter, frame, self.data.x[own], self.log2[own], colour, plot_count=rows.stop - rows.start)

    def _draw_probes(self, painter: QPainter, frame: Frame, rows: slice) -> None:
        colours = probe_colours(frame.theme)
        for state, (x, y) in self._stage_data.points.items():
            draw_sorted(painter, frame, x, y, colours[state], plot_count=rows.stop - rows.start)

    def _draw_levels(self, painter: QPainter, frame: Frame, with_thresholds: bool) -> None:
        """Zero, each zone's expected ratio, and the calling thresholds about that."""
        summary = self.result.summary
        theme = frame.theme
        painter.setPen(line_pen(theme.text, opacity=0.3))
        frame.draw_level(painter, frame.rect, 0)
        for zone in summary.zones:
            band = self.band(frame, zone, min_width=0)
            if not zone.assessed or not band:
                continue
            if abs(zone.expected_log2) > _LEAST_EXPECTED_LOG2:
                painter.setPen(line_pen(theme.accent, 1.5))
                frame.draw_level(painter, band, zone.expected_log2)
            if with_thresholds:
                for threshold, colour in zip(summary.thresholds, (theme.loss, theme.gain), strict=False):
                    painter.setPen(line_pen(colour, dashed=True, opacity=0.7))
                    frame.draw_level(painter, band, zone.expected_log2 + threshold)

    def _draw_moving_average(self, painter: QPainter, frame: Frame, rows: slice) -> None:
        count = rows.stop - rows.start
        steady_probes = (self.result.summary.dlrs / _AVERAGE_SD) ** 2
        window = int(max(steady_probes, _LEAST_WINDOW_PROBES, _LEAST_WINDOW_PIXELS * count / frame.width))
        if count < _LEAST_WINDOWS * window:
            return
        half = window // 2
        # On a fixed grid, so that the line does not shiver while the view is panned.
        grid_start = max(rows.start // half - 1, 1) * half
        middles = np.arange(grid_start, min(rows.stop + half, len(self.log2) - half), half)
        first, last = middles - half, middles + half
        x = self.data.x[middles]
        sums = self._stage_data.partial_sums
        mean = (sums[last + 1] - sums[first]) / (2 * half + 1)

        offsets = self.result.positions.offsets
        before_gap = np.diff(x, append=x[-1]) > _GAP_FACTOR * np.median(np.diff(x))
        across_chromosomes = offsets.searchsorted(first, "right") != offsets.searchsorted(last, "right")
        across_call_edge = self.data.probe_states[first] != self.data.probe_states[last]
        mean[before_gap | across_chromosomes | across_call_edge] = np.nan
        frame.draw_curve(painter, x, mean, line_pen(frame.theme.text, opacity=0.55))

    def _visible_segments(self, rows: slice) -> np.ndarray:
        """Of too many, those with the largest |level| * sqrt(probes)."""
        breaks = self.result.breaks
        first, last = np.searchsorted(breaks, [rows.start, rows.stop], "right")
        segments = np.arange(max(first - 1, 0), min(last, len(breaks) - 1))
        if len(segments) > _MOST_SEGMENTS:
            weight = np.abs(self._stage_data.segment_levels[segments]) * np.sqrt(np.diff(breaks)[segments])
            segments = segments[np.argpartition(-weight, _MOST_SEGMENTS)[:_MOST_SEGMENTS]]
        return segments

    def _draw_segments(self, painter: QPainter, frame: Frame, rows: slice) -> None:
        segments = self._visible_segments(rows)
        first_probes = self.result.breaks[segments]
        last_probes = self.result.breaks[segments + 1] - 1
        lefts = np.clip(frame.x(self.data.x[first_probes]), -LINE_OVERHANG, frame.width + LINE_OVERHANG)
        rights = np.clip(frame.x(self.data.x[last_probes]), -LINE_OVERHANG, frame.width + LINE_OVERHANG)
        half = _SEGMENT_THICKNESS / 2
        heights = np.clip(frame.y(self._stage_data.segment_levels[segments]), half, frame.height - half)
        colour = tint(frame.theme.text)
        for left, right, y in zip(lefts.tolist(), rights.tolist(), heights.tolist(), strict=True):
            painter.fillRect(QRectF(left - half, y - half, right - left + 2 * half, _SEGMENT_THICKNESS), colour)

    def _draw_hatching(self, painter: QPainter, frame: Frame, region: Region, reason: str) -> None:
        if band := self.band(frame, region, _MIN_HATCH_WIDTH):
            painter.fillRect(band, tint(frame.theme.paper, opacity=0.7))
            painter.fillRect(band, QBrush(tint(frame.theme.faint, opacity=0.45), Qt.BrushStyle.BDiagPattern))
            if text_width(painter, reason) <= band.width() - _HATCH_TEXT_MARGIN:
                top = frame.height - _HATCH_TEXT_HEIGHT - _HATCH_TEXT_MARGIN
                draw_text(painter, QRectF(band.left(), top, band.width(), _HATCH_TEXT_HEIGHT), reason, frame.theme.text)

    def finding_at(self, frame: Frame, point: QPointF) -> Finding | None:
        """The smallest, where calls lie inside each other."""
        under_pointer = [
            finding
            for finding, _ in self.marked(frame)
            if (band := self.band(frame, finding.call, _MIN_CLICK_WIDTH)) and band.contains(point)
        ]
        return min(under_pointer, key=lambda finding: finding.call.size, default=None)

    def segment_at(self, x: float) -> Region | None:
        rows = self.result.positions.on(self.axis.base_at(x).chrom)
        if rows.start == rows.stop:
            return None
        row = np.clip(np.searchsorted(self.data.x, x), rows.start, rows.stop - 1)
        breaks = self.result.breaks
        next_break = np.searchsorted(breaks, row, "right")
        return self.result.positions.span(slice(int(breaks[next_break - 1]), int(breaks[next_break])))
