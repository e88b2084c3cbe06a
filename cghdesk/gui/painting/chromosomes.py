"""The chromosomes along a whole-genome plot: their stripes and their names."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.text import draw_text, text_width
from cghdesk.gui.sample_view import GenomeAxis
from cghdesk.gui.theme import line_pen, tint
from cghdesk.model.chromosomes import is_autosome, short

NAME_HEIGHT = 15  # pixels
_NAME_GAP = 2  # pixels between names, at the least: with less, 19 and 20 read as 1920
_CURRENT_OPACITY = 0.35


def draw_stripes(painter: QPainter, frame: Frame, axis: GenomeAxis, filled: bool = True) -> None:
    painter.setPen(line_pen(frame.theme.line))
    for number, chrom in enumerate(axis.lengths):
        if band := frame.band(*axis.span(axis.whole(chrom))):
            if filled and number % 2:
                painter.fillRect(band, tint(frame.theme.stripe))
            painter.drawLine(band.topRight(), band.bottomRight())


def draw_chromosome_names(
    painter: QPainter, frame: Frame, axis: GenomeAxis, top: float, height: float = NAME_HEIGHT, current: str = ""
) -> None:
    """Where names would touch, the current chromosome, X, Y and the odd numbers come first."""
    chromosomes = list(axis.lengths)
    by_priority = sorted(
        chromosomes, key=lambda chrom: (chrom != current, is_autosome(chrom), chromosomes.index(chrom) % 2)
    )
    taken: list[QRectF] = []
    for chrom in by_priority:
        band = frame.band(*axis.span(axis.whole(chrom)))
        if band is None:
            continue
        visible = band.intersected(frame.rect)
        width = text_width(painter, short(chrom)) + 1
        rect = QRectF(visible.center().x() - width / 2, top, width, height)
        with_gap = rect.adjusted(-_NAME_GAP, 0, _NAME_GAP, 0)
        if visible.width() <= 1 or any(with_gap.intersects(other) for other in taken):
            continue
        taken.append(rect)
        if chrom == current:
            painter.fillRect(rect.adjusted(-1, 0, 1, 0), tint(frame.theme.highlight, _CURRENT_OPACITY))
        draw_text(painter, rect, short(chrom), frame.theme.text if chrom == current else frame.theme.faint)
