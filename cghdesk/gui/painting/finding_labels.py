"""Names the findings that matter on the genome plot. Lengths are in pixels."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.profile import ProfilePainter
from cghdesk.gui.painting.text import draw_text, text_width
from cghdesk.gui.theme import tint
from cghdesk.model.calls import Direction
from cghdesk.model.ranking import ranked
from cghdesk.model.review import Finding

_MOST_LABELS = 6
_EDGE_GAP = 5  # clear of the calls' bars
_SIDE_GAP = 4
_PADDING = 4


def draw_finding_labels(painter: QPainter, frame: Frame, profile: ProfilePainter, findings: Sequence[Finding]) -> None:
    """Beside each call's bar, or over a wide call. A label that finds no free place is left out."""
    height = painter.fontMetrics().height()
    taken: list[QRectF] = []
    shown = ranked(finding for finding in findings if not finding.group.is_settled)
    wide_bands = [band for each in shown if (band := profile.band(frame, each.call)) and band.width() > _SIDE_GAP]
    for finding in shown[:_MOST_LABELS]:
        band = profile.band(frame, finding.call)
        if band is None:
            continue
        direction = finding.call.direction
        text = finding.name.partition(" (")[0] + ("" if finding.reportable else "?")
        width = text_width(painter, text) + _PADDING
        top = _EDGE_GAP if direction is Direction.GAIN else frame.height - _EDGE_GAP - height
        lefts = [band.right() + _SIDE_GAP, band.left() - _SIDE_GAP - width]
        if band.width() > width:
            lefts.insert(0, band.center().x() - width / 2)
        places = [QRectF(left, top, width, height) for left in lefts]
        blocked = [*taken, *(other for other in wide_bands if not other.intersects(band))]  # it would seem to name them
        free = [place for place in places if frame.rect.contains(place) and not any(map(place.intersects, blocked))]
        if free:
            taken.append(free[0])
            painter.fillRect(free[0], tint(frame.theme.paper, opacity=0.8))
            draw_text(painter, free[0], text, frame.theme.direction(direction))
