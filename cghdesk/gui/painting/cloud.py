"""Draws any number of probes: as dots when few, and else counted into pixels. None is ever left out.

A probe beyond the top or the bottom is drawn on that edge, so that an outlier or a deep loss cannot hide.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.theme import tint
from cghdesk.model.probes import Floats

MOST_DOTS = 900  # smooth dots cost about 6 µs each
_STEPS = 16  # of the count, for one whole probe on a pixel
_SHADES = 4096
_EDGE = 2  # pixels


def visible(frame: Frame, x: Floats) -> slice:
    """Of sorted places."""
    first, last = np.searchsorted(x, [frame.x0, frame.x1])
    return slice(int(first), int(last))


def draw_sorted(painter: QPainter, frame: Frame, x: Floats, y: Floats, colour: str, crowd: int = 0) -> None:
    rows = visible(frame, x)
    _draw(painter, frame, x[rows], y[rows], colour, crowd, True)


def draw_unsorted(painter: QPainter, frame: Frame, x: Floats, y: Floats, colour: str, crowd: int = 0) -> None:
    _draw(painter, frame, np.clip(x, frame.x0, frame.x1), y, colour, crowd, False)


def _draw(painter: QPainter, frame: Frame, x: Floats, y: Floats, colour: str, crowd: int, in_order: bool) -> None:
    """`crowd` is the number of probes in the whole plot, which sets the dots' size."""
    crowd = max(crowd, len(x))
    if not len(x) or frame.height <= 2 * _EDGE or frame.width < 2:
        return
    if len(x) <= MOST_DOTS and crowd <= 4 * MOST_DOTS:
        size = 6 if crowd < 120 else 4.6 if crowd < MOST_DOTS else 3.4
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(tint(colour, 0.75), size, c=Qt.PenCapStyle.RoundCap))
        painter.drawPointsNp(frame.x(x).astype(float), np.clip(frame.y(y), _EDGE, frame.height - _EDGE).astype(float))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        return
    scale = frame.scale
    width = int(frame.width * scale) + 1
    if in_order:
        edges = np.searchsorted(
            x, np.linspace(frame.x0, frame.x0 + (frame.x1 - frame.x0) * width / scale / frame.width, width + 1)
        )
        edges[0], edges[-1] = 0, len(x)
        column = np.repeat(np.arange(width, dtype=np.int32), np.diff(edges))
        first, last = int(column[0]), int(column[-1])
    else:
        column = (frame.x(x) * scale).astype(np.int32).clip(0, width - 1)
        first, last = int(column.min()), int(column.max())
    row = np.clip(frame.y(y) * scale, _EDGE * scale, (frame.height - _EDGE) * scale).astype(np.int32)
    top, across = int(row.min()), last - first + 1
    row *= across
    row += column
    row -= top * across + first
    counts = np.bincount(row)
    counts = np.pad(counts, (0, -len(counts) % across)).reshape(-1, across)
    weights = _profile(round((2.2 if crowd > 30_000 else 2.8) * scale, 1))
    ink = _spread(_spread(np.minimum(counts, _SHADES).astype(np.float32), weights).T, weights * _STEPS).T
    full = int(np.clip(crowd / frame.width / 5, 3, 200))
    pixels = _shades(colour, full)[np.minimum(ink, _SHADES - 1).astype(np.uint16, order="C")]
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32_Premultiplied).copy()
    image.setDevicePixelRatio(scale)
    painter.drawImage(QPointF(first - len(weights) // 2, top - len(weights) // 2) / scale, image)


@lru_cache
def _profile(diameter: float) -> Floats:
    """How much of each pixel a dot covers, along one axis."""
    reach = int(np.ceil(diameter / 2 - 0.5))
    return np.clip(diameter / 2 + 0.5 - np.abs(np.arange(-reach, reach + 1)), 0, 1).astype(np.float32)


def _spread(counts: Floats, weights: Floats) -> Floats:
    spread = np.zeros_like(counts, shape=(len(counts) + len(weights) - 1, counts.shape[1]))
    for shift, weight in enumerate(weights):
        spread[shift : shift + len(counts)] += counts * weight
    return spread


@lru_cache
def _shades(colour: str, full: int) -> NDArray[np.uint32]:
    """One probe is already half opaque, and `full` probes on a pixel are solid."""
    probes = np.arange(_SHADES) / _STEPS
    opacity = 0.5 * np.minimum(probes, 1) + 0.5 * np.minimum(np.log(np.maximum(probes, 1)) / np.log(full), 1)
    ink = QColor(colour)
    parts = [np.rint(opacity * part).astype(np.uint32) for part in (ink.blue(), ink.green(), ink.red(), 255)]
    return parts[0] | parts[1] << 8 | parts[2] << 16 | parts[3] << 24


def nearest(frame: Frame, x: Floats, y: Floats, point: QPointF, reach: float = 6) -> int | None:
    """The probe under the pointer."""
    distance = np.hypot(frame.x(x) - point.x(), np.clip(frame.y(y), _EDGE, frame.height - _EDGE) - point.y())
    return int(np.argmin(distance)) if len(distance) and distance.min() <= reach else None
