"""The contour view: the density of M against A or the alleles, with each copy-number population in its colour."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.text import draw_caption, draw_text
from cghdesk.gui.state import Tool
from cghdesk.gui.theme import Theme, line_pen
from cghdesk.gui.views.intensity_plot import IntensityPlot, axis_range, subsample
from cghdesk.gui.widgets.text import RIGHT
from cghdesk.model.probes import Floats
from cghdesk.model.results import STAGES, Result
from cghdesk.workflow.analysis.baselines import baseline_at_population

_CELLS = 80  # along either axis, in which probes are counted
_CURVE_POINTS = 3 * _CELLS
_LEAST_SHARE = 0.005  # less is one call, not a population
_CONTOURS = (0.05, 0.3, 0.7)  # shares of the largest population's peak, so that a small one looks small
_LEAST_CONTOUR = 0.7  # of its own peak: even the smallest gets an outline
_LEAST_ALLELE_CONTOUR = 0.15  # lower, for the peak is that of the homozygous markers
_ROOM_FOR_SHARES = 0.2  # to the right of the B alleles
_ALPHAS = (0, 26, 60, 110, 220)  # outside, inside each contour, and of the lines
_OVERSAMPLING = 2  # contours are drawn so many times larger and then shrunk, for smooth lines
_DENSITY_RANGE = (0, 1.25)  # the tallest curve reaches 1, which leaves room for the shares
_TINY_DENSITY = 1e-9

# In pixels.
_LABEL_WIDTH = 40
_LABEL_HEIGHT = 13
_LABEL_MARGIN = 2


class _Side(Enum):
    BELOW = "Below the baseline"
    BASELINE = "Baseline"
    ABOVE = "Above the baseline"


@dataclass(frozen=True, eq=False, kw_only=True)
class _PopulationCloud:
    level: float
    share: float
    side: _Side
    colour: str
    a: Floats | None
    m: Floats  # empty for a population that is too small to draw


def _side(number: int, baseline: int) -> _Side:
    if number == baseline:
        return _Side.BASELINE
    return _Side.BELOW if number < baseline else _Side.ABOVE


def _population_clouds(result: Result, a: Floats | None, stage: str, theme: Theme) -> list[_PopulationCloud]:
    """From the lowest level up."""
    populations = result.summary.populations
    baseline = int(np.argmin([abs(population.level) for population in populations]))
    labels = subsample(result.population)
    clouds = []
    for number, population in enumerate(populations):
        members = (labels == number) & (population.share >= _LEAST_SHARE)
        clouds.append(
            _PopulationCloud(
                level=population.level,
                share=population.share,
                side=_side(number, baseline),
                colour=theme.populations(populations)[number],
                a=None if a is None else subsample(a)[members],
                m=subsample(result.stage(stage))[members],
            )
        )
    return clouds


def _smoothing_matrix(pixels: int, probes: int) -> Floats:
    """Gaussian weights that take counts in cells to a density in pixels, along one axis.

    The bandwidth falls about as the sixth root of the number of probes, as in Scott's rule for two dimensions.
    """
    bandwidth = np.clip(8 * probes**-0.17, 1.2, 4)  # cells
    distance = (np.arange(pixels)[:, None] + 0.5) * _CELLS / pixels - np.arange(_CELLS) - 0.5
    return np.exp(-((distance / bandwidth) ** 2) / 2).astype(np.float32)


def _density(frame: Frame, a: Floats, m: Floats, width: int, height: int) -> Floats:
    """A kernel density estimate over the frame, in `height` rows and `width` columns."""
    column = frame.x(a) * _CELLS / frame.width
    row = frame.y(m) * _CELLS / frame.height
    inside = (column >= 0) & (column < _CELLS) & (row >= 0) & (row < _CELLS)
    cells = row[inside].astype(int) * _CELLS + column[inside].astype(int)
    counts = np.bincount(cells, minlength=_CELLS**2).reshape(_CELLS, _CELLS).astype(np.float32)
    return _smoothing_matrix(height, len(m)) @ counts @ _smoothing_matrix(width, len(m)).T


def _draw_contours(
    painter: QPainter, frame: Frame, a: Floats, m: Floats, colour: str, weight: float, least: float
) -> None:
    """`weight` is the population's share over that of the largest. Its outline is at most at `least` of its peak."""
    scale = max(frame.scale, _OVERSAMPLING)
    width = max(int(frame.width * scale), 2)
    height = max(int(frame.height * scale), 2)
    density = _density(frame, a, m, width, height)
    peak = max(density.max(), _TINY_DENSITY)
    level = np.zeros(density.shape, np.uint8)
    for share in (min(_CONTOURS[0] / weight, least), *(share / weight for share in _CONTOURS[1:])):
        level += density > share * peak
    on_line = (level != np.roll(level, _OVERSAMPLING, axis=0)) | (level != np.roll(level, _OVERSAMPLING, axis=1))
    shade = np.where(on_line, np.uint8(len(_ALPHAS) - 1), level)
    image = QImage(shade.data, width, height, width, QImage.Format.Format_Indexed8)
    rgb = QColor(colour).rgb() & 0xFFFFFF
    image.setColorTable([alpha << 24 | rgb for alpha in _ALPHAS])
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(frame.rect, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))


def _draw_density_curve(painter: QPainter, frame: Frame, m: Floats, peak: float, colour: str) -> None:
    """The density of M alone, for a file without intensities."""
    counts, _ = np.histogram(m, _CELLS, (frame.y0, frame.y1))
    density = _smoothing_matrix(_CURVE_POINTS, len(m)) @ counts
    density *= peak / max(density.max(), _TINY_DENSITY)
    frame.draw_curve(painter, density, np.linspace(frame.y0, frame.y1, _CURVE_POINTS), line_pen(colour, 2))


class ContourView(IntensityPlot):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Contour plot", "Ratio and allele contour plot")
        self.populations: list[_PopulationCloud] = []
        self.state.sample_view_changed.connect(self._show_sample)
        self.state.look_changed.connect(self._show_sample)
        self._show_sample()

    def _show_sample(self) -> None:
        state = self.state
        data = self.take_sample(state.stage)
        self.populations = _population_clouds(data.result, self.a, state.stage, state.theme) if data else []
        if data:
            left, right = _DENSITY_RANGE if self.a is None else self.a_range(data)
            self.set_view((left, right + _ROOM_FOR_SHARES if self.alleles else right), self._m_range())
            self.bottom_axis.setStyle(showValues=self.a is not None)

    @property
    def _visible_populations(self) -> list[_PopulationCloud]:
        return [population for population in self.populations if len(population.m)]

    def _m_range(self) -> tuple[float, float]:
        ranges = [axis_range(population.m, tail_percent=3, min_span=1.4) for population in self._visible_populations]
        return (np.min(ranges), np.max(ranges)) if ranges else (-1, 1)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        by_size = sorted(self._visible_populations, key=lambda population: -population.share)
        for population in by_size:
            weight = population.share / by_size[0].share
            if population.a is None:
                _draw_density_curve(painter, frame, population.m, weight, population.colour)
            else:
                least = _LEAST_ALLELE_CONTOUR if self.alleles else _LEAST_CONTOUR
                _draw_contours(painter, frame, population.a, population.m, population.colour, weight, least)
        painter.setPen(line_pen(frame.theme.text, opacity=0.35))
        frame.draw_level(painter, frame.rect.adjusted(0, 0, -_LABEL_WIDTH, 0), 0)  # short of the shares
        self._draw_shares(painter, frame)
        x_label = "density" if self.a is None else self.a_title
        rect = QRectF(0, frame.height - _LABEL_HEIGHT - _LABEL_MARGIN, frame.width - _LABEL_MARGIN, _LABEL_HEIGHT)
        draw_text(painter, rect, x_label, frame.theme.faint, RIGHT)
        stage = STAGES[self.state.stage].lower().replace("gc", "GC")
        draw_caption(painter, frame, f"Populations, {stage}", frame.theme.faint)

    def _draw_shares(self, painter: QPainter, frame: Frame) -> None:
        """Each is level with its population, or else just above the one before."""
        left = frame.width - _LABEL_WIDTH - _LABEL_MARGIN
        top = frame.height
        for population in self._visible_populations:
            top = min(frame.y(np.median(population.m)) - _LABEL_HEIGHT // 2, top - _LABEL_HEIGHT)
            rect = QRectF(left, top, _LABEL_WIDTH, _LABEL_HEIGHT)
            draw_text(painter, rect, f"{population.share:.0%}", population.colour, RIGHT)

    def _population_at(self, point: QPointF) -> int:
        """The index of the nearest in M."""
        m = self.frame.data_y(point.y())
        distances = [
            abs(float(np.median(population.m)) - m) if len(population.m) else np.inf for population in self.populations
        ]
        return int(np.argmin(distances))

    def tip_at(self, point: QPointF) -> str:
        population = self.populations[self._population_at(point)]
        return f"{population.side.value}\n{population.share:.0%} of autosomal probes, at {population.level:+.2f}"

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if self.state.tool is Tool.PICK_BASELINE:
            self._take_baseline(self._population_at(point))
        else:
            super().on_click(point, modifiers)

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        population = self._population_at(point)
        action = menu.addAction("Take This Population as Baseline", lambda: self._take_baseline(population))
        action.setEnabled(self.state.editable)

    def _take_baseline(self, population: int) -> None:
        self.state.set_tool(Tool.NONE)
        if data := self.state.plot_data:
            self.controller.change_settings(baseline_at_population(data.result.summary, population))
