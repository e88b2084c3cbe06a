"""The chromosomes along a whole-genome plot: their stripes and their names."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.frame import Frame, write
from cghdesk.gui.sample_view import GenomeAxis
from cghdesk.gui.theme import pen, tint
from cghdesk.model.chromosomes import is_autosome, short


def draw_stripes(painter: QPainter, frame: Frame, axis: GenomeAxis, filled: bool = True) -> None:
    painter.setPen(pen(frame.theme.line))
    for number, chrom in enumerate(axis.lengths):
        if band := frame.band(*axis.span(axis.whole(chrom))):
            if filled and number % 2:
                painter.fillRect(band, tint(frame.theme.stripe))
            painter.drawLine(band.topRight(), band.bottomRight())


def draw_chromosome_names(painter: QPainter, frame: Frame, axis: GenomeAxis, strip: QRectF, current: str = "") -> None:
    """Where names would touch, the current chromosome, X, Y and the odd numbers come first."""
    taken: list[QRectF] = []
    chromosomes = list(axis.lengths)
    for chrom in sorted(
        chromosomes, key=lambda name: (name != current, is_autosome(name), chromosomes.index(name) % 2)
    ):
        band = frame.band(*axis.span(axis.whole(chrom)))
        if band and (band := band.intersected(frame.rect)).width() > 1:
            width = painter.fontMetrics().horizontalAdvance(short(chrom)) + 1
            place = QRectF(band.center().x() - width / 2, strip.top(), width, strip.height())
            if not any(place.adjusted(-0.3, 0, 0.3, 0).intersects(other) for other in taken):
                taken.append(place)
                if chrom == current:
                    painter.fillRect(place.adjusted(-1, 0, 1, 0), tint(frame.theme.highlight, 0.35))
                write(painter, place, short(chrom), frame.theme.text if chrom == current else frame.theme.faint)
