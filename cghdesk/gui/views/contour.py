"""The contour view: the density of M against A, with each copy-number population in its colour."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.frame import RIGHT, Frame, caption, write
from cghdesk.gui.theme import pen
from cghdesk.gui.views.intensity_plot import IntensityPlot, evenly, padded
from cghdesk.gui.views.profile_plot import nothing_to_show
from cghdesk.model.probes import Floats
from cghdesk.model.results import STAGES

_CELLS = 80
_LEAST_SHARE = 0.005  # less is one call, not a population
_CONTOURS = (0.1, 0.4, 0.75)  # shares of a population's own peak, so that a small one shows too


@dataclass(frozen=True, eq=False)
class _Population:
    level: float
    share: float
    side: int  # below, at or above the baseline
    a: Floats | None
    m: Floats


def _blur(pixels: int, probes: int) -> Floats:
    """Takes counts in cells to a smooth density in pixels, along one axis."""
    distance = (np.arange(pixels)[:, None] + 0.5) * _CELLS / pixels - np.arange(_CELLS) - 0.5
    return np.exp(-((distance / np.clip(8 * probes**-0.17, 1.2, 4)) ** 2) / 2).astype(np.float32)


class ContourView(IntensityPlot):
    def __init__(self, controller: Controller) -> None:
        self.populations: list[_Population] = []
        super().__init__(controller, "Contour plot")
        self.shared.shown_changed.connect(self._show)
        self.shared.look_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        plotted, self.populations = self.shared.plotted, []
        self.a, self.m = (
            (plotted.result.intensity, plotted.result.stage(self.shared.stage)) if plotted else (None, None)
        )
        self.set_message(nothing_to_show(self.shared.shown))
        if plotted is None or self.m is None:
            return
        found, label = plotted.result.summary.populations, evenly(plotted.result.population)
        baseline = int(np.argmin([abs(population.level) for population in found]))
        for number, population in enumerate(found):
            members = (label == number) & (population.share >= _LEAST_SHARE)
            a, m = None if self.a is None else evenly(self.a)[members], evenly(self.m)[members]
            self.populations.append(
                _Population(population.level, population.share, int(np.sign(number - baseline)), a, m)
            )
        spans = np.array([padded(each.m, 3, 1.4) for each in self.populations if len(each.m)] or [(-1, 1)])
        self.set_view((0, 1.25) if self.a is None else padded(self.usual(self.a), 0.3, 0.5), (spans.min(), spans.max()))
        self.bottom.setStyle(showValues=self.a is not None)

    def _colour(self, population: _Population) -> str:
        theme = self.shared.theme
        if not population.side:
            return theme.faint
        largest = max((each for each in self.populations if each.side == population.side), key=lambda each: each.share)
        colours = (theme.gain, theme.accent) if population.side > 0 else (theme.loss, theme.review)
        return colours[population is not largest]

    def draw(self, painter: QPainter, frame: Frame) -> None:
        for population in sorted(self.populations, key=lambda each: -each.share):
            if len(population.m):
                (self._draw_density if population.a is None else self._draw_contours)(painter, frame, population)
        painter.setPen(pen(frame.theme.text, opacity=0.35))
        frame.level(painter, frame.rect, 0)
        free = frame.height
        for population in self.populations:
            if len(population.m):
                free = min(frame.y(np.median(population.m)) + 7, free) - 13
                write(
                    painter,
                    QRectF(frame.width - 42, free, 40, 13),
                    f"{population.share:.0%}",
                    self._colour(population),
                    RIGHT,
                )
        measure = "density" if self.a is None else "A, log10 intensity"
        write(painter, QRectF(0, frame.height - 15, frame.width - 2, 13), measure, frame.theme.faint, RIGHT)
        caption(painter, frame, f"Populations, {STAGES[self.shared.stage].lower().replace('gc', 'GC')}")

    def _draw_density(self, painter: QPainter, frame: Frame, population: _Population) -> None:
        counts = np.histogram(population.m, _CELLS, (frame.y0, frame.y1))[0]
        density = _blur(3 * _CELLS, len(population.m)) @ counts
        height = np.sqrt(population.share / max(each.share for each in self.populations)) / max(density.max(), 1e-9)
        frame.curve(
            painter, density * height, np.linspace(frame.y0, frame.y1, len(density)), pen(self._colour(population), 2)
        )

    def _draw_contours(self, painter: QPainter, frame: Frame, population: _Population) -> None:
        across, down = frame.x(population.a) * _CELLS / frame.width, frame.y(population.m) * _CELLS / frame.height
        inside = (across >= 0) & (across < _CELLS) & (down >= 0) & (down < _CELLS)
        cells = down[inside].astype(int) * _CELLS + across[inside].astype(int)
        counts = np.bincount(cells, minlength=_CELLS**2).reshape(_CELLS, _CELLS).astype(np.float32)
        # Drawn at twice the size and shrunk, for smooth lines.
        width, height = (max(int(side * max(frame.scale, 2)), 2) for side in (frame.width, frame.height))
        density = _blur(height, len(population.m)) @ counts @ _blur(width, len(population.m)).T
        level = sum((density > share * max(density.max(), 1e-9)).astype(np.uint8) for share in _CONTOURS)
        assert isinstance(level, np.ndarray)
        line = (level != np.roll(level, 2, 0)) | (level != np.roll(level, 2, 1))
        shade = np.where(line, np.uint8(len(_CONTOURS) + 1), level)
        image = QImage(shade.data, width, height, width, QImage.Format.Format_Indexed8)
        ink = QColor(self._colour(population)).rgb() & 0xFFFFFF
        image.setColorTable([ink | opacity << 24 for opacity in (0, 26, 60, 110, 220)])
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(frame.rect, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))

    def _population_at(self, point: QPointF) -> int:
        m = self.frame.data(point)[1]
        return int(
            np.argmin([abs(float(np.median(each.m)) - m) if len(each.m) else np.inf for each in self.populations])
        )

    def hovered(self, point: QPointF) -> str:
        population = self.populations[self._population_at(point)]
        side = {-1: "Below the baseline", 0: "Baseline", 1: "Above the baseline"}[population.side]
        return f"{side}\n{population.share:.0%} of autosomal probes, at {population.level:+.2f}"

    def clicked(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if self.shared.tool == "baseline":
            self.controller.take_baseline(self._population_at(point))
        else:
            super().clicked(point, modifiers)

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        population = self._population_at(point)
        action = menu.addAction("Take This Population as Baseline", lambda: self.controller.take_baseline(population))
        action.setEnabled(self.shared.editable)
