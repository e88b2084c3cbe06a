"""The copies of a tumour cell beside a plot of ratios, on the autosomes' scale. Lengths are in pixels."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.text import draw_text
from cghdesk.gui.theme import line_pen, tint
from cghdesk.model.results import Summary

COPIES_AXIS_WIDTH = 26
_MOST_LINES = 5  # copies: higher teeth lie too close together
_TICKS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 80)
_LINE_SHARE = 0.8  # of a line's height, which is all that digits need


def teeth(summary: Summary) -> dict[int, float]:
    """The log2 ratio of each number of copies, with the baseline's first. Empty without a fit."""
    solution = summary.solution
    if solution is None:
        return {}
    ticks = sorted(_TICKS, key=lambda copies: abs(copies - solution.baseline_copies))
    return {copies: summary.zones[0].level_of(solution.mixture_of(copies)) for copies in ticks}


def draw_copies_axis(painter: QPainter, frame: Frame, summary: Summary, left: float) -> None:
    """From `left`, which may lie within the frame or beyond it. A number that would touch another is left out."""
    height = painter.fontMetrics().height() * _LINE_SHARE
    taken: list[QRectF] = []
    for copies, level in teeth(summary).items():
        rect = QRectF(left, frame.y(level) - height / 2, COPIES_AXIS_WIDTH, height)
        if rect.top() >= 0 and rect.bottom() <= frame.height and not any(map(rect.intersects, taken)):
            taken.append(rect)
            painter.fillRect(rect, tint(frame.theme.paper, opacity=0.8))
            draw_text(painter, rect.adjusted(0, -height, 0, height), f"×{copies}", frame.theme.accent)


def draw_teeth(painter: QPainter, frame: Frame, summary: Summary) -> None:
    painter.setPen(line_pen(frame.theme.accent, opacity=0.45, dashed=True))
    for copies, level in teeth(summary).items():
        if copies <= _MOST_LINES:
            frame.draw_level(painter, frame.rect, level)
