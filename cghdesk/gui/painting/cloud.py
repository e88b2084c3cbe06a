"""Draws any number of probes: as dots when few, and else counted into pixels. None is ever left out.

A probe beyond the top or the bottom is drawn on that edge, so that an outlier or a deep loss cannot hide.
`plot_count` is the number of probes in the whole plot, of every colour, which sets the dots' size and shade.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.theme import tint
from cghdesk.model.probes import Floats, Integers

EDGE = 2  # pixels from the top and the bottom, where probes beyond them are drawn
POINTER_REACH = 6  # pixels within which the pointer is on a probe
_MOST_DOTS = 900  # smooth dots cost about 6 µs each
_MOST_DOTS_IN_PLOT = 4 * _MOST_DOTS
_PROBES_IN_CACHE = 50_000  # are counted at a time, for passes over millions would each go through the memory
_FILLING_PROBES = 1_000_000  # so many reach the top and the bottom
_SPARSE_PLOT = 120  # probes; fewer get the largest dots
_DENSE_PLOT = 30_000  # probes; more get the smallest
_DOT_OPACITY = 0.75
_SHADES_PER_PROBE = 16  # so that a probe can cover part of a pixel
_SHADES = 4096
# In bands, with so many probes to a column of pixels or more, dots are as fine as they can be.
_CROWDED_COLUMN = 12
_BAND_CORE = 1 / 12  # of a column's probes: so many cover a pixel in the core of a heterozygous band


@dataclass(frozen=True)
class _Shading:
    diameter: float  # of a dot, in pixels
    single: float  # the opacity of one probe
    solid_count: int  # the probes that make a pixel opaque
    is_linear: bool = False  # else the opacity rises with the logarithm of the count


def visible_rows(frame: Frame, x: Floats) -> slice:
    """`x` is sorted."""
    first, stop = np.searchsorted(x, [frame.x0, frame.x1])
    return slice(int(first), int(stop))


def draw_sorted(painter: QPainter, frame: Frame, x: Floats, y: Floats, colour: str, plot_count: int = 0) -> None:
    """Probes in order of x. Those to the left and right of the frame are out of sight."""
    rows = visible_rows(frame, x)
    _draw(painter, frame, x[rows], y[rows], colour, plot_count, is_sorted=True)


def draw_banded(painter: QPainter, frame: Frame, x: Floats, y: Floats, colour: str, plot_count: int) -> None:
    """Sorted probes that lie in narrow bands. Where they crowd, the bands' cores count for more than single probes."""
    in_column = plot_count / frame.width
    shading = None
    if in_column >= _CROWDED_COLUMN:
        solid_count = int(np.clip(in_column * _BAND_CORE, 3, 200))
        shading = _Shading(1.4, max(1 / solid_count, 0.07), solid_count, is_linear=True)
    rows = visible_rows(frame, x)
    _draw(painter, frame, x[rows], y[rows], colour, plot_count, is_sorted=True, shading=shading)


def draw_unsorted(painter: QPainter, frame: Frame, x: Floats, y: Floats, colour: str, plot_count: int = 0) -> None:
    """Those to the left and right of the frame are drawn on its edge."""
    _draw(painter, frame, np.clip(x, frame.x0, frame.x1), y, colour, plot_count, is_sorted=False)


def nearest_probe(frame: Frame, x: Floats, y: Floats, point: QPointF) -> int | None:
    """The index of the probe under the pointer. One whose y is NaN is nowhere."""
    distance = np.nan_to_num(np.hypot(frame.x(x) - point.x(), _heights(frame, y) - point.y()), nan=np.inf)
    return int(np.argmin(distance)) if len(distance) and distance.min() <= POINTER_REACH else None


def nearest_sorted(frame: Frame, x: Floats, y: Floats, point: QPointF) -> int | None:
    """The same among probes in order of x, of which only the near ones are looked at."""
    first, stop = np.searchsorted(x, [frame.data_x(point.x() - POINTER_REACH), frame.data_x(point.x() + POINTER_REACH)])
    row = nearest_probe(frame, x[first:stop], y[first:stop], point)
    return None if row is None else int(first) + row


def _heights(frame: Frame, y: Floats) -> Any:
    """Pixels from the top, with those beyond the plot on its edge."""
    return np.clip(frame.y(y), EDGE, frame.height - EDGE)


def _draw(
    painter: QPainter,
    frame: Frame,
    x: Floats,
    y: Floats,
    colour: str,
    plot_count: int,
    *,
    is_sorted: bool,
    shading: _Shading | None = None,
) -> None:
    if not len(x) or frame.height <= 2 * EDGE or frame.width < 2:
        return
    plot_count = max(plot_count, len(x))
    if len(x) <= _MOST_DOTS and plot_count <= _MOST_DOTS_IN_PLOT:
        _draw_dots(painter, frame, x, y, colour, plot_count)
    else:
        counts, corner = _count_in_pixels(frame, x, y, is_sorted)
        _draw_counts(painter, frame, counts, corner, colour, shading or _cloud_shading(frame, plot_count))


def _cloud_shading(frame: Frame, plot_count: int) -> _Shading:
    """A pixel is solid with a fifth of the probes of an average column, so that the core shows at any density."""
    return _Shading(2.2 if plot_count > _DENSE_PLOT else 2.8, 0.5, int(np.clip(plot_count / frame.width / 5, 3, 200)))


def _dot_diameter(plot_count: int) -> float:
    if plot_count < _SPARSE_PLOT:
        return 6
    return 4.6 if plot_count < _MOST_DOTS else 3.4


def _draw_dots(painter: QPainter, frame: Frame, x: Floats, y: Floats, colour: str, plot_count: int) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(tint(colour, _DOT_OPACITY), _dot_diameter(plot_count), c=Qt.PenCapStyle.RoundCap))
    painter.drawPointsNp(frame.x(x).astype(float), _heights(frame, y).astype(float))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _count_in_pixels(frame: Frame, x: Floats, y: Floats, is_sorted: bool) -> tuple[NDArray[np.intp], QPointF]:
    """The probes on each device pixel of a rectangle that holds them all, and its top left corner."""
    left, right = _pixel_columns(frame, np.array([x[0], x[-1]] if is_sorted else [x.min(), x.max()])).tolist()
    # Finding the extremes of a cloud that fills the height would take two passes for nothing.
    extremes = [-np.inf, np.inf] if len(y) > _FILLING_PROBES else [y.min(), y.max()]
    bottom, top = _pixel_rows(frame, np.array(extremes, y.dtype)).tolist()
    width = right - left + 1
    height = bottom - top + 1
    if is_sorted:
        # Searching for the columns' edges is much faster than placing every probe.
        edges = np.searchsorted(x, frame.data_x(np.arange(left, right + 2) / frame.scale))
        edges[0] = 0
        edges[-1] = len(x)
        by_column = _count_in_columns(frame, y, edges, top, height)
    else:
        pixel = (_pixel_columns(frame, x) - left) * height + _pixel_rows(frame, y) - top
        by_column = np.bincount(pixel, minlength=width * height)
    return by_column.reshape(width, height).T, QPointF(left, top)


def _count_in_columns(frame: Frame, y: Floats, edges: Integers, top: int, height: int) -> NDArray[np.intp]:
    """Each column's pixels in turn. `edges` are the rows of `y` at which the columns begin and end."""
    width = len(edges) - 1
    counts = np.zeros(width * height, np.intp)
    column_starts = np.arange(width) * height - top
    step = max(width * _PROBES_IN_CACHE // len(y), 1)
    for first in range(0, width, step):
        own_edges = edges[first : first + step + 1]
        pixel = np.repeat(column_starts[first : first + step], np.diff(own_edges))
        pixel += _pixel_rows(frame, y[own_edges[0] : own_edges[-1]])
        np.add.at(counts, pixel, 1)
    return counts


def _pixel_columns(frame: Frame, x: Floats) -> NDArray[np.int32]:
    return (frame.x(x) * frame.scale).astype(np.int32).clip(0, int(frame.width * frame.scale))


def _pixel_rows(frame: Frame, y: Floats) -> NDArray[np.int32]:
    rows = frame.y(y)
    rows *= frame.scale
    return rows.clip(EDGE * frame.scale, (frame.height - EDGE) * frame.scale, out=rows).astype(np.int32)


def _draw_counts(
    painter: QPainter, frame: Frame, counts: NDArray[np.intp], corner: QPointF, colour: str, shading: _Shading
) -> None:
    """Widens each probe to a small dot, and shades each pixel by the probes that cover it."""
    kernel = _dot_kernel(round(shading.diameter * frame.scale, 1))
    cover = _convolve_columns(np.minimum(counts, _SHADES).astype(np.float32), kernel)
    shade = _convolve_columns(cover.T, kernel * _SHADES_PER_PROBE).T
    pixels = _colour_table(colour, shading)[np.minimum(shade, _SHADES - 1).astype(np.uint16, order="C")]
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32_Premultiplied).copy()
    image.setDevicePixelRatio(frame.scale)
    radius = len(kernel) // 2
    painter.drawImage((corner - QPointF(radius, radius)) / frame.scale, image)


@lru_cache
def _dot_kernel(diameter: float) -> Floats:
    """How much of each pixel a dot covers, along one axis."""
    radius = int(np.ceil(diameter / 2 - 0.5))
    return np.clip(diameter / 2 + 0.5 - np.abs(np.arange(-radius, radius + 1)), 0, 1).astype(np.float32)


def _convolve_columns(values: Floats, kernel: Floats) -> Floats:
    """The full convolution of each column with a short kernel."""
    result = np.zeros_like(values, shape=(len(values) + len(kernel) - 1, values.shape[1]))
    for shift, weight in enumerate(kernel):
        result[shift : shift + len(values)] += values * weight
    return result


@lru_cache
def _colour_table(colour: str, shading: _Shading) -> NDArray[np.uint32]:
    """Premultiplied ARGB by shade. Opacity rises linearly up to one probe, and then as the shading says."""
    probes = np.arange(_SHADES) / _SHADES_PER_PROBE
    counts = np.clip(probes, 1, shading.solid_count)
    rise = (
        (counts - 1) / (shading.solid_count - 1) if shading.is_linear else np.log(counts) / np.log(shading.solid_count)
    )
    opacity = shading.single * np.minimum(probes, 1) + (1 - shading.single) * rise
    ink = QColor(colour)
    alpha, red, green, blue = (
        np.rint(opacity * channel).astype(np.uint32) for channel in (255, ink.red(), ink.green(), ink.blue())
    )
    return alpha << 24 | red << 16 | green << 8 | blue
