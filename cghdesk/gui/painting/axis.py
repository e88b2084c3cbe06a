"""Axes with round ticks. pyqtgraph's own search for them takes longer than drawing the probes."""

import math
from typing import Any

import pyqtgraph as pg

_VERTICAL_TICK_SPACING = 19  # pixels, at the least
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


class Axis(pg.AxisItem):
    horizontal_tick_spacing = 46  # pixels, at the least

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        spacing = self.horizontal_tick_spacing if self.orientation == "bottom" else _VERTICAL_TICK_SPACING
        return [round_ticks(min(low, high), max(low, high), size / spacing)]


class MegabaseAxis(Axis):
    horizontal_tick_spacing = 78

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [megabase_text(value, spacing) for value in values]
