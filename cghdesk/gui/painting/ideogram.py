"""A chromosome with its G-bands. Bands keep their own greys in either theme, as a cytogeneticist knows them."""

from itertools import pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from cghdesk.genome.tables import Track
from cghdesk.gui.painting.frame import fits, write
from cghdesk.gui.theme import pen
from cghdesk.model.regions import Region

_STAINS = {"gneg": "#ffffff", "acen": "#c9878b", "gvar": "#c3cbe0", "stalk": "#9fb0d0"}


def stain_colour(stain: str) -> QColor:
    density = stain.removeprefix("gpos")
    grey = round(255 - 2.05 * min(int(density), 100)) if density.isdecimal() else 120
    return QColor(_STAINS[stain]) if stain in _STAINS else QColor(grey, grey, grey)


def draw_bands(painter: QPainter, rect: QRectF, region: Region, bands: Track | None, named: bool) -> None:
    painter.fillRect(rect, QColor("#e4e7ec"))
    if bands is None:
        return
    for row in bands.overlapping(region):
        start, end = (min(max(bands[edge][row] - region.start, 0), region.size) for edge in ("start", "end"))
        scale, colour = rect.width() / region.size, stain_colour(bands["stain"][row])
        box = QRectF(rect.left() + start * scale, rect.top(), (end - start) * scale + 0.5, rect.height())
        painter.fillRect(box, colour)
        if named and fits(painter, bands["band"][row], box.width() - 2):
            write(painter, box, bands["band"][row], "#ffffff" if colour.lightness() < 135 else "#1c2430")


def draw_ideogram(painter: QPainter, rect: QRectF, whole: Region, bands: Track | None, named: bool = True) -> None:
    """From pter at the left."""
    centromere = (
        [bands["end"][row] for row in bands.overlapping(whole) if bands["stain"][row] == "acen"] if bands else []
    )
    edges = [0, *centromere[:1], whole.end]
    outline, radius = QPainterPath(), rect.height() / 2
    for start, end in pairwise(edges):
        arm = QRectF(
            rect.left() + rect.width() * start / whole.end,
            rect.top(),
            rect.width() * (end - start) / whole.end,
            rect.height(),
        )
        outline.addRoundedRect(arm, radius, radius)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    draw_bands(painter, rect, whole, bands, named)
    painter.restore()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.strokePath(outline, pen("#6b7684"))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
