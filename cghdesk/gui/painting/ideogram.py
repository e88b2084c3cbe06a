"""A chromosome with its G-bands. Bands keep their own greys in either theme, as a cytogeneticist knows them."""

from itertools import pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from cghdesk.genome.tables import Track
from cghdesk.gui.painting.text import draw_text, text_width
from cghdesk.gui.theme import LIGHT, line_pen
from cghdesk.model.regions import Region

_STAINS = {"gneg": "#ffffff", "acen": "#c9878b", "gvar": "#c3cbe0", "stalk": "#9fb0d0"}
_UNKNOWN_STAIN = "#787878"
_NO_BANDS = "#e4e7ec"
_OUTLINE = "#6b7684"
_DARKENING = 2.05  # grey levels for each percent of Giemsa stain, which leaves gpos100 short of black
_DARK_BAND = 135  # a lightness under which names are white
_BAND_OVERLAP = 0.5  # pixels, so that no seam shows between bands


def _stain_colour(stain: str) -> QColor:
    if stain in _STAINS:
        return QColor(_STAINS[stain])
    percent = stain.removeprefix("gpos")
    if not percent.isdecimal():
        return QColor(_UNKNOWN_STAIN)
    grey = round(255 - _DARKENING * min(int(percent), 100))
    return QColor(grey, grey, grey)


def draw_bands(painter: QPainter, rect: QRectF, region: Region, bands: Track | None, with_names: bool = True) -> None:
    painter.fillRect(rect, QColor(_NO_BANDS))
    if bands is None:
        return
    for row in bands.overlapping(region):
        scale = rect.width() / region.size
        start = max(bands["start"][row] - region.start, 0)
        end = min(bands["end"][row] - region.start, region.size)
        box = QRectF(rect.left() + start * scale, rect.top(), (end - start) * scale + _BAND_OVERLAP, rect.height())
        colour = _stain_colour(bands["stain"][row])
        painter.fillRect(box, colour)
        name = bands["band"][row]
        if with_names and text_width(painter, name) <= box.width() - 2:
            draw_text(painter, box, name, LIGHT.paper if colour.lightness() < _DARK_BAND else LIGHT.text)


def draw_ideogram(
    painter: QPainter, rect: QRectF, chromosome: Region, bands: Track | None, with_names: bool = True
) -> None:
    """With pter at the left, and each arm rounded."""
    outline = QPainterPath()
    radius = rect.height() / 2
    for start, end in pairwise(_arm_edges(chromosome, bands)):
        left = rect.left() + rect.width() * start / chromosome.end
        width = rect.width() * (end - start) / chromosome.end
        outline.addRoundedRect(QRectF(left, rect.top(), width, rect.height()), radius, radius)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    draw_bands(painter, rect, chromosome, bands, with_names)
    painter.restore()
    painter.strokePath(outline, line_pen(_OUTLINE))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _arm_edges(chromosome: Region, bands: Track | None) -> list[int]:
    """pter, the centromere where it is known, and qter."""
    if bands:
        for row in bands.overlapping(chromosome):
            if bands["stain"][row] == "acen":
                return [0, bands["end"][row], chromosome.end]
    return [0, chromosome.end]
