"""Plots as the bytes of a PNG or SVG file."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QRect, QRectF
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgGenerator

from cghdesk.gui.painting.plot import Plot

_PNG_SCALE = 2


def plots_saved_with(plot: Plot) -> tuple[str, list[Plot]]:
    """A title, and plots from the top down. Those in a named view, such as the chromosome view, are saved together."""
    view = plot.parentWidget()
    if view is None or not view.accessibleName():
        return plot.accessibleName(), [plot]
    parts = [part for part in view.findChildren(Plot) if part.isVisibleTo(view) and part.height()]
    return view.accessibleName(), sorted(parts, key=Plot.y)


def draw_image(plots: Sequence[Plot]) -> QImage:
    image = QImage(_area(plots).size() * _PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_SCALE)
    with QPainter(image) as painter:
        _paint(painter, plots)
    return image


def encode_png(image: QImage) -> bytes:
    """Unlike the drawing, this may run on a worker."""
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def draw_svg(plots: Sequence[Plot]) -> bytes:
    area = _area(plots)
    buffer = QBuffer()
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
    svg.setOutputDevice(buffer)
    svg.setSize(area.size())
    svg.setViewBox(area)
    svg.setResolution(plots[0].logicalDpiY())
    with QPainter(svg) as painter:
        _paint(painter, plots)
    return bytes(buffer.data().data())


def _area(plots: Sequence[Plot]) -> QRect:
    return QRect(0, 0, plots[0].width(), sum(plot.height() for plot in plots))


def _paint(painter: QPainter, plots: Sequence[Plot]) -> None:
    top = 0
    for plot in plots:
        rect = QRectF(0, top, plot.width(), plot.height())
        painter.fillRect(rect, plot.backgroundBrush())
        plot.scene().render(painter, rect, QRectF(0, 0, plot.width(), plot.height()))
        top += plot.height()
