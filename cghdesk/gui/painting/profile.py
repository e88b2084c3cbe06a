"""A sample along the genome: probes, segments, calls, thresholds, and where nothing is known."""

from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter

from cghdesk.gui.painting.cloud import draw_sorted, nearest, visible
from cghdesk.gui.painting.frame import Frame, fits, write
from cghdesk.gui.sample_view import GAIN, LOSS, NORMAL, Plotted
from cghdesk.gui.theme import pen, tint
from cghdesk.model.coverage import regions_without_data
from cghdesk.model.regions import Region
from cghdesk.model.review import Finding, FindingState

LINES = {"segments": "Segments", "average": "Moving average", "thresholds": "Thresholds"}
_MOST_SEGMENTS = 1200
_BAR = 4  # pixels
_AVERAGE_SD = 0.05  # the moving average takes enough probes to be about this steady


class Profile:
    """Frames are along the whole genome's axis."""

    def __init__(self, plotted: Plotted, findings: Sequence[Finding], stage: str = "final") -> None:
        self.plotted, self.findings, self.stage = plotted, findings, stage
        self.result, self.axis, self.values = plotted.result, plotted.axis, plotted.result.stage(stage)
        prepared = plotted.prepared(stage)
        self._clouds, self._sums, self.levels = prepared.clouds, prepared.sums, prepared.levels

    def fitted_height(self, region: Region | None = None) -> tuple[float, float]:
        """A log2 range that holds the noise and the calls, and changes little from sample to sample."""
        levels = [f.call.log2 for f in self.findings if f.reported and (region is None or f.call.overlap(region))]
        usual = max(1.5, round(3.2 * self.result.summary.dlrs * 2) / 2)
        # Along the whole genome, one deep loss must not flatten everything else. It shows on the edge.
        furthest = 8 if region else usual + 0.5
        low, high = min([-usual, *(level - 0.6 for level in levels)]), max([usual, *(level + 0.6 for level in levels)])
        return max(low, -furthest), min(high, furthest)

    def draw(self, painter: QPainter, frame: Frame, hidden: Collection[str] = ()) -> None:
        theme, rows = frame.theme, visible(frame, self.plotted.x)
        self._draw_calls(painter, frame)
        for kind, colour in ((NORMAL, theme.probe), (GAIN, theme.gain), (LOSS, theme.loss)):
            draw_sorted(painter, frame, *self._clouds[kind], colour, rows.stop - rows.start)
        self._draw_zones(painter, frame, "thresholds" not in hidden and self.stage == "final")
        if "average" not in hidden:
            self._draw_average(painter, frame, rows)
        if "segments" not in hidden:
            self._draw_segments(painter, frame, rows)
        for zone in self.result.summary.zones:
            if not zone.assessed:
                self._draw_unknown(painter, frame, zone, "not assessed")
        for region in regions_without_data(self.result.summary):
            self._draw_unknown(painter, frame, region, "no data")

    def band(self, frame: Frame, region: Region, least: float = 1) -> QRectF | None:
        return frame.band(*self.axis.span(region), least) if region.chrom in self.axis.offsets else None

    def _draw_unknown(self, painter: QPainter, frame: Frame, region: Region, why: str) -> None:
        if band := self.band(frame, region, 2):
            painter.fillRect(band, tint(frame.theme.paper, 0.7))
            painter.fillRect(band, QBrush(tint(frame.theme.faint, 0.45), Qt.BrushStyle.BDiagPattern))
            if fits(painter, why, band.width() - 4):
                write(painter, QRectF(band.left(), frame.height - 24, band.width(), 20), why, frame.theme.text)

    def _draw_zones(self, painter: QPainter, frame: Frame, thresholds: bool) -> None:
        summary, theme = self.result.summary, frame.theme
        painter.setPen(pen(theme.text, opacity=0.3))
        frame.level(painter, frame.rect, 0)
        for zone in summary.zones:
            if zone.assessed and (band := self.band(frame, zone, 0)):
                if abs(zone.expected_log2) > 0.05:
                    painter.setPen(pen(theme.accent, 1.5))
                    frame.level(painter, band, zone.expected_log2)
                for level, colour in zip(
                    summary.thresholds if thresholds else (), (theme.loss, theme.gain), strict=False
                ):
                    painter.setPen(pen(colour, dashed=True, opacity=0.7))
                    frame.level(painter, band, zone.expected_log2 + level)

    def _draw_calls(self, painter: QPainter, frame: Frame) -> None:
        for finding in self.findings:
            if band := self.band(frame, finding.call, 3):
                colour = (
                    frame.theme.faint
                    if finding.state is FindingState.REJECTED
                    else frame.theme.direction(finding.call.direction)
                )
                bar = QRectF(band.left(), 0 if finding.call.is_gain else frame.height - _BAR, band.width(), _BAR)
                painter.fillRect(bar, tint(colour, 1 if finding.reported else 0.4))
                if finding.reported:
                    painter.fillRect(band, tint(colour, 0.11 if band.width() > 4 else 0.25))
                elif finding.state is not FindingState.REJECTED:
                    painter.setPen(pen(colour, dashed=True))
                    painter.drawRect(band.adjusted(0, -2, 0, 2))

    def _draw_average(self, painter: QPainter, frame: Frame, rows: slice) -> None:
        count = rows.stop - rows.start
        window = int(max((self.result.summary.dlrs / _AVERAGE_SD) ** 2, 8, 2.5 * count / frame.width))
        if count < 4 * window:
            return
        half, offsets = window // 2, self.result.positions.offsets
        # On a fixed grid, so that the line does not shiver while the view is panned.
        middles = np.arange(max(rows.start // half - 1, 1) * half, min(rows.stop + half, len(self.values) - half), half)
        first, last = middles - half, middles + half
        x, mean = self.plotted.x[middles], (self._sums[last + 1] - self._sums[first]) / (2 * half + 1)
        mean[np.diff(x, append=x[-1]) > 8 * np.median(np.diff(x))] = np.nan  # a gap, as at the centromere
        mean[offsets.searchsorted(first, "right") != offsets.searchsorted(last, "right")] = np.nan
        mean[self.plotted.kind[first] != self.plotted.kind[last]] = np.nan  # it would blur a call's edge
        frame.curve(painter, x, mean, pen(frame.theme.text, 1, opacity=0.55))

    def _draw_segments(self, painter: QPainter, frame: Frame, rows: slice) -> None:
        breaks, x = self.result.breaks, self.plotted.x
        first, last = np.searchsorted(breaks, [rows.start, rows.stop], "right")
        shown = np.arange(max(first - 1, 0), min(last, len(breaks) - 1))
        if len(shown) > _MOST_SEGMENTS:  # more than there are pixels: those that stand out most
            weight = np.abs(self.levels[shown]) * np.sqrt(np.diff(breaks)[shown])
            shown = shown[np.argpartition(-weight, _MOST_SEGMENTS)[:_MOST_SEGMENTS]]
        left, right = (np.clip(frame.x(x[row]), -5, frame.width + 5) for row in (breaks[shown], breaks[shown + 1] - 1))
        colour, heights = tint(frame.theme.text), np.clip(frame.y(self.levels[shown]), 1, frame.height - 1)
        for start, end, height in zip(left.tolist(), right.tolist(), heights.tolist(), strict=True):
            painter.fillRect(QRectF(start - 1, height - 1, end - start + 2, 2), colour)

    def probe_at(self, frame: Frame, point: QPointF) -> int | None:
        first, last = np.searchsorted(self.plotted.x, [frame.data(point + QPointF(dx, 0))[0] for dx in (-6, 6)])
        row = nearest(frame, self.plotted.x[first:last], self.values[first:last], point)
        return None if row is None else int(first) + row

    def finding_at(self, frame: Frame, point: QPointF) -> Finding | None:
        """The smallest, where calls lie inside each other."""
        under = [f for f in self.findings if (band := self.band(frame, f.call, 7)) and band.contains(point)]
        return min(under, key=lambda finding: finding.call.size, default=None)

    def segment_at(self, x: float) -> Region | None:
        on = self.result.positions.on(self.axis.place(x).chrom)
        if on.start == on.stop:
            return None
        row = np.clip(np.searchsorted(self.plotted.x, x), on.start, on.stop - 1)
        segment = int(np.searchsorted(self.result.breaks, row, "right"))
        return self.result.positions.span(slice(*self.result.breaks[segment - 1 : segment + 1].tolist()))
