"""Axes with round ticks. pyqtgraph's own search for them takes longer than drawing the probes."""

import math
from collections.abc import Mapping
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.text import draw_text
from cghdesk.gui.widgets.text import RIGHT

# In pixels.
VERTICAL_TICK_SPACING = 19  # at the least
LABEL_HEIGHT = 12
LABEL_GAP = 4  # between the gutter's text and the plot
_VALUE_WIDTH = 28
_DIGIT_HEIGHT = 10

_TINY = 1e-9  # guards a logarithm against zero and against rounding


def round_ticks(low: float, high: float, max_ticks: float) -> tuple[float, list[float]]:
    """A step of 1, 2 or 5 times a power of ten, and its multiples from `low` to `high`."""
    min_step = max(high - low, _TINY) / max(max_ticks, 1)
    power = 10.0 ** math.floor(math.log10(min_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= min_step)
    return step, [number * step for number in range(math.ceil(low / step), math.floor(high / step) + 1)]


def megabase_text(position: float, step: float) -> str:
    """With as many decimals as tell ticks `step` bases apart."""
    decimals = max(0, math.ceil(-math.log10(step / 1e6) - _TINY))
    return f"{position / 1e6:.{decimals}f} Mb"


def value_ticks(frame: Frame, max_ticks: float) -> dict[float, str]:
    """From zero outwards."""
    _, levels = round_ticks(frame.y0, frame.y1, max_ticks)
    return {level: f"{level:z.3g}" for level in sorted(levels, key=abs)}


def draw_value_axis(
    painter: QPainter, frame: Frame, ticks: Mapping[float, str], title: str, gutter: float, inside: bool = False
) -> None:
    """To the left of a frame. A label that would touch an earlier one is left out.

    With `inside`, the labels keep within the frame's height, clear of those of a panel above or below.
    """
    taken: list[float] = []
    for level, text in ticks.items():
        y = min(max(frame.y(level), _DIGIT_HEIGHT / 2), frame.height - _DIGIT_HEIGHT / 2) if inside else frame.y(level)
        if all(abs(y - other) >= _DIGIT_HEIGHT for other in taken):
            taken.append(y)
            rect = QRectF(-_VALUE_WIDTH - LABEL_GAP, y - LABEL_HEIGHT / 2, _VALUE_WIDTH, LABEL_HEIGHT)
            draw_text(painter, rect, text, frame.theme.faint, RIGHT)
    painter.save()
    painter.rotate(-90)
    draw_text(painter, QRectF(-frame.height, -gutter, frame.height, LABEL_HEIGHT), title, frame.theme.faint)
    painter.restore()


class Axis(pg.AxisItem):
    horizontal_tick_spacing = 46  # pixels, at the least

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        spacing = self.horizontal_tick_spacing if self.orientation == "bottom" else VERTICAL_TICK_SPACING
        return [round_ticks(min(low, high), max(low, high), size / spacing)]

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """The label of a tick on the plot's top or bottom edge is moved inwards, or half of it would be cut off."""
        specs = super().generateDrawSpecs(painter)
        view = self.getViewWidget()
        if specs and view and self.orientation == "left":
            in_sight = self.mapRectFromScene(QRectF(view.rect()))
            _, _, labels = specs
            for rect, _, _ in labels:
                rect.moveBottom(min(rect.bottom(), in_sight.bottom()))
                rect.moveTop(max(rect.top(), in_sight.top()))
        return specs


class MegabaseAxis(Axis):
    horizontal_tick_spacing = 78

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [megabase_text(value, spacing) for value in values]
