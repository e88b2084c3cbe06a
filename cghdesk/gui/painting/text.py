"""Text inside a plot: single lines, captions and legends. Lengths are in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.theme import line_pen, tint
from cghdesk.gui.widgets.text import CENTRE, LEFT, single_line

SIDE_MARGIN = 4
_EDGE_MARGIN = 2  # above a caption, and below a legend
_BACKING_OPACITY = 0.8  # of the paper behind text, so that it is legible over probes
_CAPTION_PADDING = 6
_SWATCH_START = 1  # a legend entry's line, from the entry's left
_SWATCH_END = 14
_LABEL_START = 17
_ENTRY_GAP = 5


@dataclass(frozen=True)
class LegendEntry:
    label: str
    colour: str
    dashed: bool = False


def draw_text(painter: QPainter, rect: QRectF, text: str, colour: str, align: Qt.AlignmentFlag = CENTRE) -> None:
    """One line, shortened to fit."""
    painter.setPen(tint(colour))
    text = painter.fontMetrics().elidedText(single_line(text), Qt.TextElideMode.ElideRight, int(rect.width()) + 1)
    painter.drawText(rect, align, text)


def text_width(painter: QPainter, text: str) -> int:
    return painter.fontMetrics().horizontalAdvance(text)


def draw_caption(
    painter: QPainter, frame: Frame, text: str, colour: str, top: float = _EDGE_MARGIN, at_right: bool = False
) -> None:
    """In a top corner."""
    if not text:
        return
    width = min(text_width(painter, text) + _CAPTION_PADDING, frame.width - 2 * SIDE_MARGIN)
    left = frame.width - SIDE_MARGIN - width if at_right else SIDE_MARGIN
    rect = QRectF(left, top, width, painter.fontMetrics().height() + 1)
    painter.fillRect(rect, tint(frame.theme.paper, _BACKING_OPACITY))
    draw_text(painter, rect, text, colour)


def draw_legend(painter: QPainter, frame: Frame, entries: Sequence[LegendEntry], top: float | None = None) -> None:
    """In rows from `top` down, or else from the bottom up."""
    height = painter.fontMetrics().height()
    if top is None:
        top = frame.height - _EDGE_MARGIN - height
        row_step = -height
    else:
        row_step = height
    left: float = SIDE_MARGIN
    for entry in entries:
        width = min(_LABEL_START + text_width(painter, entry.label) + _ENTRY_GAP, frame.width - 2 * SIDE_MARGIN)
        if left + width > frame.width and left > SIDE_MARGIN:
            left = SIDE_MARGIN
            top += row_step
        rect = QRectF(left, top, width, height)
        middle = rect.center().y()
        painter.fillRect(rect, tint(frame.theme.paper, _BACKING_OPACITY))
        painter.setPen(line_pen(entry.colour, 2, dashed=entry.dashed))
        painter.drawLine(QPointF(left + _SWATCH_START, middle), QPointF(left + _SWATCH_END, middle))
        draw_text(painter, rect.adjusted(_LABEL_START, 0, 0, 0), entry.label, frame.theme.text, LEFT)
        left += width
