"""Names the findings that matter on the genome plot. Lengths are in pixels."""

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


def draw_finding_labels(painter: QPainter, frame: Frame, profile: ProfilePainter) -> None:
    """Beside each call's bar, or over a wide call or a whole chromosome. A label with no free place is left out."""
    height = painter.fontMetrics().height()
    unsettled = ranked(finding for finding in profile.findings if not finding.group.is_settled)
    taken = _draw_shared_labels(painter, frame, profile, unsettled)
    shown = [finding for finding in unsettled if not finding.part_of]
    changes = [finding.call for finding in shown if not finding.call.is_neutral]
    wide_bands = [band for call in changes if (band := profile.band(frame, call)) and band.width() > _SIDE_GAP]
    # In a tumour only drivers and patterns are named, if there are any.
    drivers = [finding for finding in shown if finding.label and _driver_text(finding)]
    for finding in drivers[:_MOST_DRIVERS] or shown[:_MOST_LABELS]:
        band = profile.band(frame, finding.call, POINTER_SIZE if drivers else 1)
        if band is None:
            continue
        direction = finding.call.direction
        text = _driver_text(finding) if drivers else _short_name(finding)
        text += "" if finding.reportable else "?"
        width = text_width(painter, text) + _PADDING
        top = _EDGE_GAP if direction is Direction.GAIN else frame.height - _EDGE_GAP - height
        lefts = [band.right() + _SIDE_GAP, band.left() - _SIDE_GAP - width]
        if band.width() > (2 * POINTER_SIZE if drivers else width) or finding.call.whole_chromosome:
            lefts.insert(0, min(max(band.center().x() - width / 2, 0), frame.width - width))
        inwards = height if direction is Direction.GAIN else -height
        rows = range(_DRIVER_ROWS if drivers else 1)
        places = [QRectF(left, top + row * inwards, width, height) for left in lefts for row in rows]
        # Over another wide call, a finding's name would seem to be that one's. A gene's cannot be mistaken.
        blocked = [*taken, *(other for other in wide_bands if not drivers and not other.intersects(band))]
        free = [place for place in places if frame.rect.contains(place) and not any(map(place.intersects, blocked))]
        if free:
            taken.append(free[0])
            _draw_label(painter, frame, free[0], text, finding)


def _draw_shared_labels(
    painter: QPainter, frame: Frame, profile: ProfilePainter, findings: list[Finding]
) -> list[QRectF]:
    """One for all the parts of a whole, in the bottom left corner. Gives their places."""
    parts = [finding for finding in findings if finding.part_of and profile.band(frame, finding.call)]
    height = painter.fontMetrics().height()
    places = []
    left = _SIDE_GAP
    for label, finding in {finding.label: finding for finding in reversed(parts)}.items():
        text = label + ("" if finding.reportable else "?")
        width = text_width(painter, text) + _PADDING
        places.append(QRectF(left, frame.height - _EDGE_GAP - height, width, height))
        _draw_label(painter, frame, places[-1], text, finding)
        left += width + _SIDE_GAP
    return places


def _draw_label(painter: QPainter, frame: Frame, place: QRectF, text: str, finding: Finding) -> None:
    painter.fillRect(place, tint(frame.theme.paper, opacity=0.8))
    draw_text(painter, place, text, frame.theme.call_type(finding.call.type))


def _short_name(finding: Finding) -> str:
    if (disomy := finding.call.disomy) and not disomy.may_be_deletion:
        parent = "" if disomy.is_parent_in_doubt else "Maternal " if disomy.is_maternal else "Paternal "
        return f"{parent}UPD {short(finding.call.chrom)}"
    name = finding.name.partition(" (")[0]
    return name.replace("Homozygosity of", "ROH") if finding.call.is_run else name


def _driver_text(finding: Finding) -> str:
    """Its gene, with the copies if they are extreme, or its chromosome with a sign."""
    call = finding.call
    gene = finding.cancer_genes[0] if finding.cancer_genes and may_drive(call) else ""
    if call.is_neutral:
        kind = "LOH" if call.minor_copies == 0 else "imbalance"
        return f"{gene or short(call.chrom)} {kind}" if gene or call.whole_chromosome else ""
    if call.whole_chromosome:
        return f"{SIGNS[call.direction]}{short(call.chrom)} {gene}".strip()
    if gene and is_high_level(call):
        return (
            f"{gene} amp"
            if call.type is CallType.AMPLIFICATION and not call.tumour_share
            else f"{gene} ×{call.copy_number or 0}"
        )
    return gene
