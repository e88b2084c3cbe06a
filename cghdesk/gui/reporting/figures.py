"""The report's figures, drawn as the window draws them, in the light colours."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.axis import megabases, round_ticks
from cghdesk.gui.painting.chromosomes import draw_chromosome_names, draw_stripes
from cghdesk.gui.painting.frame import RIGHT, Frame, legend, write
from cghdesk.gui.painting.ideogram import draw_bands, draw_ideogram
from cghdesk.gui.painting.profile import Profile
from cghdesk.gui.painting.tracks import LANE, clingen_row, draw_row, gene_row
from cghdesk.gui.reporting.pages import TEXT_WIDTH, Block, font
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.theme import LIGHT, pen, tint
from cghdesk.model.chromosomes import short
from cghdesk.model.regions import Region

_GUTTER = 42
_WIDTH = TEXT_WIDTH - _GUTTER
_SCALE = 2.5  # 240 dpi
_TALLEST = 190  # chromosome in the overview


def _plot(painter: QPainter, profile: Profile, frame: Frame, striped: bool = False) -> None:
    painter.setFont(font(8))
    for level in round_ticks(frame.y0, frame.y1, 7)[1]:
        write(painter, QRectF(-26, frame.y(level) - 6, 22, 12), f"{level:z.3g}", LIGHT.faint, RIGHT)
    painter.save()
    painter.rotate(-90)
    write(painter, QRectF(-frame.height, -_GUTTER, frame.height, 12), "log2 ratio", LIGHT.faint)
    painter.rotate(90)
    painter.setClipRect(frame.rect)
    if striped:
        draw_stripes(painter, frame, profile.axis)
    profile.draw(painter, frame, ("thresholds",))
    painter.restore()
    painter.setPen(pen(LIGHT.line))
    painter.drawRect(frame.rect)


def genome_plot(profile: Profile) -> Block:
    def draw(painter: QPainter) -> None:
        frame = Frame(_WIDTH, 135, 0, profile.axis.total, *profile.fitted_height(), LIGHT, _SCALE)
        painter.translate(_GUTTER, 5)
        _plot(painter, profile, frame, striped=True)
        painter.setFont(font(7))
        draw_chromosome_names(painter, frame, profile.axis, QRectF(0, frame.height + 1, frame.width, 12))

    return Block(158, draw)


def overview(shown: SampleView, profile: Profile) -> Block:
    """Every chromosome upright, with losses to its left and gains to its right."""
    axis = profile.axis
    longest, pitch = max(axis.lengths.values()), min(TEXT_WIDTH / len(axis.lengths), 60)

    def draw(painter: QPainter) -> None:
        painter.setFont(font(9))
        for number, (chrom, length) in enumerate(axis.lengths.items()):
            middle, scale = (number + 0.5) * pitch, _TALLEST / longest
            write(painter, QRectF(middle - pitch / 2, 0, pitch, 13), short(chrom), LIGHT.text)
            painter.save()
            painter.translate(middle + 4.5, 16)
            painter.rotate(90)
            draw_ideogram(
                painter, QRectF(0, 0, length * scale, 9), axis.whole(chrom), shown.tracks.get("cytobands"), False
            )
            painter.restore()
            for finding, _ in shown.case.reported:
                if (call := finding.call).chrom == chrom:
                    height = max(call.size * scale, 3.5)
                    top = 16 + (call.start + call.end) / 2 * scale - height / 2
                    colour = tint(LIGHT.direction(call.direction), 1 if call.mosaic_fraction is None else 0.5)
                    painter.fillRect(QRectF(middle + (6.5 if call.is_gain else -11), top, 4.5, height), colour)
        painter.translate(TEXT_WIDTH - 290, _TALLEST - 2)
        key = [("loss, left", LIGHT.loss, False), ("gain, right. Pale is mosaic.", LIGHT.gain, False)]
        legend(painter, Frame(290, 16, 0, 1, 0, 1, LIGHT), key)

    return Block(_TALLEST + 24, draw)


def zoom(shown: SampleView, profile: Profile, call: Region) -> Block:
    axis, margin = profile.axis, max(call.size * 0.6, 15 * profile.axis.total / len(profile.values))
    region = Region(call.chrom, max(int(call.start - margin), 0), min(int(call.end + margin), axis.lengths[call.chrom]))
    rows = [gene_row(shown, region, LIGHT, 3)] if "genes" in shown.tracks else []
    rows = [row for row in rows if not row.crowd]
    if "clingen_regions" in shown.tracks and rows:
        rows.append(clingen_row(shown, region, LIGHT))

    def draw(painter: QPainter) -> None:
        frame = Frame(_WIDTH, 120, region.start, region.end, *profile.fitted_height(region), LIGHT, _SCALE)
        painter.setFont(font(8))
        painter.translate(_GUTTER, 5)
        write(painter, QRectF(-_GUTTER, 0, _GUTTER - 4, 12), call.chrom, LIGHT.faint, RIGHT)
        draw_bands(painter, QRectF(0, 0, _WIDTH, 12), region, shown.tracks.get("cytobands"), True)
        painter.setPen(pen(LIGHT.line))
        painter.drawRect(QRectF(0, 0, _WIDTH, 12))
        painter.translate(0, 15)
        _plot(painter, profile, frame.shifted(axis.offsets[call.chrom]))
        step, places = round_ticks(region.start, region.end, 9)
        for place in places:
            painter.fillRect(QRectF(frame.x(place), frame.height, 0.7, 3), tint(LIGHT.faint))
            write(painter, QRectF(frame.x(place) - 40, frame.height + 2, 80, 12), megabases(place, step), LIGHT.faint)
        top = frame.height + 15
        for row in rows:
            write(painter, QRectF(-_GUTTER, top, _GUTTER - 4, LANE), row.title, LIGHT.faint, RIGHT)
            painter.save()
            painter.setClipRect(QRectF(0, top, _WIDTH, LANE * row.lanes))
            draw_row(painter, frame, row, top)
            painter.restore()
            top += LANE * row.lanes

    return Block(164 + LANE * sum(row.lanes for row in rows), draw)
