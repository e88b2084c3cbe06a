"""Names the findings that matter on the genome plot. Lengths are in pixels."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.profile import POINTER_SIZE, ProfilePainter
from cghdesk.gui.painting.text import draw_text, text_width
from cghdesk.gui.theme import tint
from cghdesk.interpretation.tumours.drivers import is_high_level, may_drive
from cghdesk.interpretation.tumours.karyotype import SIGNS
from cghdesk.model.calls import CallType, Direction
from cghdesk.model.chromosomes import short
from cghdesk.model.ranking import ranked
from cghdesk.model.review import Finding

_MOST_LABELS = 6
_MOST_DRIVERS = 14
_DRIVER_ROWS = 2
_EDGE_GAP = 5  # clear of the calls' bars
_SIDE_GAP = 4
_PADDING = 4


def draw_finding_labels(painter: QPainter, frame: Frame, profile: ProfilePainter, findings: Sequence[Finding]) -> None:
    """Beside each call's bar, or over a wide call. A label that finds no free place is left out."""
    height = painter.fontMetrics().height()
    taken: list[QRectF] = []
    shown = ranked(finding for finding in findings if not finding.group.is_settled)
    wide_bands = [band for each in shown if (band := profile.band(frame, each.call)) and band.width() > _SIDE_GAP]
    # In a tumour only drivers and patterns are named, if there are any.
    drivers = [finding for finding in shown if finding.label and _driver_text(finding)]
    for finding in drivers[:_MOST_DRIVERS] or shown[:_MOST_LABELS]:
        band = profile.band(frame, finding.call, POINTER_SIZE if drivers else 1)
        if band is None:
            continue
        direction = finding.call.direction
        text = _driver_text(finding) if drivers else finding.name.partition(" (")[0]
        text += "" if finding.reportable else "?"
        width = text_width(painter, text) + _PADDING
        top = _EDGE_GAP if direction is Direction.GAIN else frame.height - _EDGE_GAP - height
        lefts = [band.right() + _SIDE_GAP, band.left() - _SIDE_GAP - width]
        if band.width() > (2 * POINTER_SIZE if drivers else width) or (drivers and finding.call.whole_chromosome):
            lefts.insert(0, min(max(band.center().x() - width / 2, 0), frame.width - width))
        inwards = height if direction is Direction.GAIN else -height
        rows = range(_DRIVER_ROWS if drivers else 1)
        places = [QRectF(left, top + row * inwards, width, height) for row in rows for left in lefts]
        # Over another wide call, a finding's name would seem to be that one's. A gene's cannot be mistaken.
        blocked = [*taken, *(other for other in wide_bands if not drivers and not other.intersects(band))]
        free = [place for place in places if frame.rect.contains(place) and not any(map(place.intersects, blocked))]
        if free:
            taken.append(free[0])
            painter.fillRect(free[0], tint(frame.theme.paper, opacity=0.8))
            draw_text(painter, free[0], text, frame.theme.call_type(finding.call.type))


def _driver_text(finding: Finding) -> str:
    """Its gene, with the copies if they are extreme, or its chromosome with a sign."""
    call = finding.call
    gene = finding.cancer_genes[0] if finding.cancer_genes and may_drive(call) else ""
    if call.whole_chromosome:
        return f"{SIGNS[call.direction]}{short(call.chrom)} {gene}".strip()
    if gene and is_high_level(call):
        return (
            f"{gene} amp"
            if call.type is CallType.AMPLIFICATION and not call.tumour_share
            else f"{gene} ×{call.copy_number or 0}"
        )
    return gene
