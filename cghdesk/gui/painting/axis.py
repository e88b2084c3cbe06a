"""Axes with round ticks. pyqtgraph's own search for them takes longer than drawing the probes."""

import math
from typing import Any

import pyqtgraph as pg


def round_ticks(low: float, high: float, most: float) -> tuple[float, list[float]]:
    """The step, and its multiples in a range."""
    least = max(high - low, 1e-9) / max(most, 1)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return step, [number * step for number in range(math.ceil(low / step), math.floor(high / step) + 1)]


def megabases(position: float, step: float) -> str:
    return f"{position / 1e6:.{max(0, math.ceil(-math.log10(step / 1e6) - 1e-9))}f} Mb"


class Axis(pg.AxisItem):
    pitch = 46  # the least pixels between ticks along the bottom

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        pitch = self.pitch if self.orientation == "bottom" else 19
        return [round_ticks(min(low, high), max(low, high), size / pitch)]


class MegabaseAxis(Axis):
    pitch = 78

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [megabases(value, spacing) for value in values]
