"""How a finding is marked along the genome, among ratios and alleles alike. Lengths are in pixels."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from cghdesk.gui.sample_view import ProbeState
from cghdesk.gui.theme import SETTLED_OPACITY, Theme, blend, line_pen, tint
from cghdesk.model.calls import Direction
from cghdesk.model.review import Finding, FindingState

MIN_CALL_WIDTH = 3
BAR_HEIGHT = 4
DOUBLE_BAR_HEIGHT = 5
_NARROW_CALL_WIDTH = 4  # up to this, a call is shaded more strongly
_DOUBLE_BAR_LINE = 0.4  # of its height, for each of the two lines
_SETTLED_COLOUR_SHARE = 0.35  # the rest is grey, so that twenty common variants do not hide the one call that matters


def probe_colours(theme: Theme) -> dict[ProbeState, str]:
    return {
        ProbeState.NORMAL: theme.probe,
        ProbeState.GAIN: theme.gain,
        ProbeState.LOSS: theme.loss,
        ProbeState.AMPLIFIED: theme.amplification,
        ProbeState.NEUTRAL: theme.neutral,
        ProbeState.SETTLED_GAIN: blend(theme.gain, theme.probe, _SETTLED_COLOUR_SHARE).name(),
        ProbeState.SETTLED_LOSS: blend(theme.loss, theme.probe, _SETTLED_COLOUR_SHARE).name(),
    }


def is_clutter(finding: Finding, band: QRectF) -> bool:
    """Everyone has dozens of short runs. They are marked only once they are wide enough to look into."""
    return finding.call.is_neutral and finding.group.is_settled and band.width() <= _NARROW_CALL_WIDTH


def fill_bar(painter: QPainter, bar: QRectF, direction: Direction | None, colour: QColor) -> None:
    """That of a copy-neutral finding is double, like an equals sign, so that it is known without its colour."""
    if direction is not Direction.NEUTRAL:
        painter.fillRect(bar, colour)
        return
    line = bar.height() * _DOUBLE_BAR_LINE
    for top in (bar.top(), bar.bottom() - line):
        painter.fillRect(QRectF(bar.left(), top, bar.width(), line), colour)


def draw_call_bar(painter: QPainter, band: QRectF, finding: Finding, theme: Theme) -> None:
    """A loss has it on the bottom edge, and any other finding on the top."""
    direction = finding.call.direction
    height = DOUBLE_BAR_HEIGHT if finding.call.is_neutral else BAR_HEIGHT
    top = band.height() - height if direction is Direction.LOSS else 0
    colour = tint(_colour(finding, theme), opacity=SETTLED_OPACITY if finding.group.is_settled else 1)
    fill_bar(painter, QRectF(band.left(), top, band.width(), height), direction, colour)


def shade_call(painter: QPainter, band: QRectF, finding: Finding, theme: Theme) -> None:
    """A reportable call is shaded, and one to review is outlined."""
    colour = _colour(finding, theme)
    if finding.reportable:
        painter.fillRect(band, tint(colour, opacity=0.11 if band.width() > _NARROW_CALL_WIDTH else 0.25))
    elif finding.is_open:
        painter.setPen(line_pen(colour, dashed=True))
        painter.drawRect(band.adjusted(0, -2, 0, 2))  # only its sides show


def _colour(finding: Finding, theme: Theme) -> str:
    return theme.faint if finding.state is FindingState.REJECTED else theme.call_type(finding.call.type)
