"""Draws one diagnostic figure."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QSizePolicy

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.chromosomes import draw_chromosome_names, draw_stripes
from cghdesk.gui.painting.cloud import draw_unsorted
from cghdesk.gui.painting.frame import Frame, caption, legend
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.sample_view import GenomeAxis
from cghdesk.gui.theme import Theme, pen
from cghdesk.model.probes import Floats

if TYPE_CHECKING:
    from cghdesk.workflow.diagnostics import Figure

SURFACE_RANGE = 0.3  # log2 at full colour


def ratio_picture(ratios: Floats, full: float, theme: Theme) -> QImage:
    """Gains blue and losses red. NaN is grey."""
    paper, gain, loss, none = (
        np.array(QColor(colour).getRgb()) for colour in (theme.paper, theme.gain, theme.loss, theme.line)
    )
    share = np.clip(np.nan_to_num(ratios) / full, -1, 1)[..., None]
    mixed = paper + np.abs(share) * (np.where(share > 0, gain, loss) - paper)
    pixels = np.where(np.isnan(ratios)[..., None], none, mixed).astype(np.uint8, order="C")
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()


class FigurePlot(Plot):
    def __init__(self, controller: Controller) -> None:
        self.figure: Figure | None = None
        self._axis: GenomeAxis | None = None
        super().__init__(controller, "Diagnostic plot")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # equal shares of the grid

    def show_figure(self, figure: "Figure", axis: GenomeAxis | None) -> None:
        """A figure with no x label runs along the genome."""
        self.figure, self._axis = figure, None if figure.x_label else axis
        self.left.setLabel(figure.y_label)
        self.bottom.setLabel(figure.x_label)
        self.bottom.setStyle(showValues=self._axis is None)
        series = [each for each in figure.series if len(each.x)]
        if figure.picture is not None:
            self.set_view((0, figure.picture.shape[1]), (0, figure.picture.shape[0]))
        elif series:
            x = np.array([(each.x.min(), each.x.max()) for each in series])
            y = np.array(
                [
                    np.percentile(
                        each.y[:: len(each.y) // 50_000 + 1], (0.2, 99.8) if each.style == "points" else (0, 100)
                    )
                    for each in series
                ]
            )
            across, up = max(np.ptp(x), 1e-6) * 0.02, max(np.ptp(y), 1e-3)
            self.set_view((x.min() - across, x.max() + across), (y.min() - 0.1 * up, y.max() + 0.35 * up))
        self.set_message(figure.note or ("" if series or figure.picture is not None else "No probes here."))

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if (figure := self.figure) is None:
            return
        theme, entries = frame.theme, []
        if self._axis:
            draw_stripes(painter, frame, self._axis)
            draw_chromosome_names(painter, frame, self._axis, QRectF(0, frame.height - 16, frame.width, 15))
        if figure.picture is not None:
            painter.drawImage(frame.rect, ratio_picture(figure.picture, SURFACE_RANGE, theme))
            entries = [(f"+{SURFACE_RANGE}", theme.gain, False), (f"−{SURFACE_RANGE} log2", theme.loss, False)]
        lines = iter((theme.accent, theme.highlight, theme.fail))
        for series in figure.series:
            colour = next(lines) if series.style == "line" else theme.probe if series.style == "points" else theme.text
            if series.style in ("points", "marks"):
                draw_unsorted(painter, frame, series.x, series.y, colour)
            elif len(series.x) > 1:
                frame.curve(
                    painter,
                    series.x,
                    series.y,
                    pen(colour, 2 if series.style == "line" else 1, series.style == "dashes"),
                )
            if series.label:
                entries.append((series.label, colour, series.style == "dashes"))
        caption(painter, frame, figure.title, colour=theme.text)
        legend(painter, frame, entries, 3 + (painter.fontMetrics().height() if figure.title else 0))
