"""Draws one diagnostic figure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QSizePolicy

from cghdesk.gui.painting.chromosomes import NAME_HEIGHT, draw_chromosome_names, draw_stripes
from cghdesk.gui.painting.cloud import draw_unsorted
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.plot import Plot, PlotHost
from cghdesk.gui.painting.text import LegendEntry, draw_caption, draw_legend
from cghdesk.gui.sample_view import GenomeAxis
from cghdesk.gui.theme import Theme, line_pen
from cghdesk.model.probes import Floats

if TYPE_CHECKING:
    from cghdesk.workflow.analysis.diagnostics import Figure

_SURFACE_RANGE = 0.3  # log2 at full colour
_POINTS_FOR_RANGE = 50_000  # are plenty for a percentile
_POINT_PERCENTILES = (0.2, 99.8)  # points beyond them are drawn on the edge
_LEGEND_TOP = 3  # pixels
_TITLE_OVERHANG = 3  # pixels, by which pyqtgraph sets the title of x below its axis

# As shares of the data's range.
_SIDE_MARGIN = 0.02
_BOTTOM_MARGIN = 0.1
_TOP_MARGIN = 0.35  # room for the title and the legend


def ratio_picture(ratios: Floats, full_colour: float, theme: Theme) -> QImage:
    """A pixel for each ratio: gains blue and losses red, saturated at ±`full_colour`. NaN is grey.

    Infinity has the colour of an amplification, and zero is transparent.
    """
    paper, gain, loss, missing = (
        np.array(QColor(colour).getRgb()) for colour in (theme.paper, theme.gain, theme.loss, theme.line)
    )
    share = np.clip(np.nan_to_num(ratios, posinf=full_colour) / full_colour, -1, 1)[..., None]
    colours = paper + np.abs(share) * (np.where(share > 0, gain, loss) - paper)
    colours[np.isposinf(ratios)] = QColor(theme.amplification).getRgb()
    colours[ratios == 0] = 0
    pixels = np.where(np.isnan(ratios)[..., None], missing, colours).astype(np.uint8, order="C")
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()


def _view_ranges(figure: "Figure") -> tuple[tuple[float, float], tuple[float, float]]:
    """Of x and y, for a figure that has points."""
    x_limits: list[float] = []
    y_limits: list[float] = []
    for series in figure.series:
        if len(series.x):
            percentiles = _POINT_PERCENTILES if series.style == "points" else (0, 100)
            x_limits += [series.x.min(), series.x.max()]
            y_limits += np.percentile(series.y[:: len(series.y) // _POINTS_FOR_RANGE + 1], percentiles).tolist()
    left, right = min(x_limits), max(x_limits)
    bottom, top = min(y_limits), max(y_limits)
    width = max(right - left, 1e-6)
    height = max(top - bottom, 1e-3)
    x_range = (left - _SIDE_MARGIN * width, right + _SIDE_MARGIN * width)
    y_range = (bottom - _BOTTOM_MARGIN * height, top + _TOP_MARGIN * height)
    return x_range, y_range


def _draw_surface(painter: QPainter, frame: Frame, ratios: Floats) -> Sequence[LegendEntry]:
    theme = frame.theme
    painter.drawImage(frame.rect, ratio_picture(ratios, _SURFACE_RANGE, theme))
    return LegendEntry(f"+{_SURFACE_RANGE}", theme.gain), LegendEntry(f"−{_SURFACE_RANGE} log2", theme.loss)


def _draw_series(painter: QPainter, frame: Frame, figure: "Figure") -> Sequence[LegendEntry]:
    theme = frame.theme
    line_colours = iter((theme.accent, theme.highlight, theme.fail))
    entries = []
    for series in figure.series:
        if series.style == "line":
            colour = next(line_colours)
        elif series.style == "points":
            colour = theme.probe
        else:
            colour = theme.text
        dashed = series.style == "dashes"
        if series.style in ("points", "marks"):
            draw_unsorted(painter, frame, series.x, series.y, colour)
        elif len(series.x) > 1:
            width = 2 if series.style == "line" else 1
            frame.draw_curve(painter, series.x, series.y, line_pen(colour, width, dashed=dashed))
        if series.label:
            entries.append(LegendEntry(series.label, colour, dashed))
    return entries


class FigurePlot(Plot):
    def __init__(self, host: PlotHost) -> None:
        super().__init__(host, "Diagnostic plot")
        self.figure: Figure | None = None
        self._genome_axis: GenomeAxis | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # equal shares of the grid
        left, top, right, _ = self.plotItem.layout.getContentsMargins()
        self.plotItem.layout.setContentsMargins(left, top, right, _TITLE_OVERHANG)

    def show_figure(self, figure: "Figure", axis: GenomeAxis | None) -> None:
        """A figure with no x label runs along the genome."""
        self.figure = figure
        self._genome_axis = None if figure.x_label else axis
        self.left_axis.setLabel(figure.y_label)
        self.bottom_axis.setLabel(figure.x_label)
        self.bottom_axis.setStyle(showValues=self._genome_axis is None)
        message = figure.note
        if figure.picture is not None:
            self.set_view((0, figure.picture.shape[1]), (0, figure.picture.shape[0]))
        elif any(len(series.x) for series in figure.series):
            self.set_view(*_view_ranges(figure))
        elif not message:
            message = "No probes here."
        self.set_message(message)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        figure = self.figure
        if figure is None:
            return
        if self._genome_axis:
            draw_stripes(painter, frame, self._genome_axis)
            draw_chromosome_names(painter, frame, self._genome_axis, top=frame.height - NAME_HEIGHT - 1)
        legend: list[LegendEntry] = []
        if figure.picture is not None:
            legend += _draw_surface(painter, frame, figure.picture)
        legend += _draw_series(painter, frame, figure)
        draw_caption(painter, frame, figure.title, frame.theme.text)
        title_height = painter.fontMetrics().height() if figure.title else 0
        draw_legend(painter, frame, legend, top=_LEGEND_TOP + title_height)
