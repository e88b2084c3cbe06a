"""What a diagnostic figure is made of."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cghdesk.engine.robust import LEAST_SD
from cghdesk.model.probes import Floats

_FEWEST_BINS = 15
_MOST_BINS = 90


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: Floats
    y: Floats
    style: Literal["line", "dashes", "points", "marks"] = "line"


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    x_label: str = ""
    y_label: str = ""
    series: tuple[Series, ...] = ()
    picture: Floats | None = None  # log2 ratios over the slide
    note: str = ""  # why there is nothing to draw


def density(label: str, values: Floats, low: float, high: float) -> Series:
    """A histogram as a line, scaled so that all the values have an area of 1."""
    bins = int(np.clip(np.sqrt(len(values)), _FEWEST_BINS, _MOST_BINS))
    counts, edges = np.histogram(values, bins, (low, high + LEAST_SD))
    return Series(label, (edges[1:] + edges[:-1]) / 2, counts / len(values) / np.diff(edges))
