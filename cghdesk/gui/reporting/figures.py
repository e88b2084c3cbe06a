"""The report's figures, drawn as the window draws them, in the light colours. Lengths are in pixels at 96 dpi."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cghdesk.genome.tables import Track
from cghdesk.gui.painting.axis import LABEL_GAP, LABEL_HEIGHT, draw_value_axis, megabase_text, round_ticks, value_ticks
from cghdesk.gui.painting.chromosomes import draw_chromosome_names, draw_stripes
from cghdesk.gui.painting.copies_axis import COPIES_AXIS_WIDTH, draw_copies_axis
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.ideogram import draw_bands, draw_ideogram
from cghdesk.gui.painting.panels import Panels
from cghdesk.gui.painting.profile import ProfilePainter
from cghdesk.gui.painting.text import LegendEntry, draw_legend, draw_text
from cghdesk.gui.painting.track_rows import clingen_row, gene_row
from cghdesk.gui.painting.tracks import LANE_HEIGHT, TrackRow, draw_row
from cghdesk.gui.reporting.pages import TEXT_WIDTH, Block, report_font
from cghdesk.gui.sample_view import GenomeAxis, PlotData
from cghdesk.gui.theme import LIGHT, line_pen, tint
from cghdesk.gui.widgets.text import RIGHT
from cghdesk.model.calls import Call, Direction
from cghdesk.model.chromosomes import is_autosome, short
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary

# Both plots of probes.
_PRINT_SCALE = 2.5  # 240 dpi
_GUTTER = 42
_PLOT_WIDTH = TEXT_WIDTH - _GUTTER
_TOP_MARGIN = 5
_MOST_LOG2_TICKS = 7
_ROOM_FOR_ALLELES = 35  # they take more than that, and the ratios give way
_HEIGHT_WITHOUT_RATIOS = 110

# The whole genome.
_GENOME_PLOT_HEIGHT = 135
_LOW_PLOT_HEIGHT = 84  # one of several on a page
_AROUND_GENOME_PLOT = 23

# One call.
_CALL_PLOT_HEIGHT = 120
_AROUND_CALL_PLOT = 44  # without the tracks
_BANDS_HEIGHT = 12
_STRIP_HEIGHT = 15  # of the bands above the plot, and of the positions under it, with their gaps
_MOST_POSITION_TICKS = 9
_POSITION_LABEL_WIDTH = 80
_TICK_WIDTH = 0.7
_TICK_LENGTH = 3
_GENE_LANES = 3
_TITLE_WIDTH = 54  # of a track, which may reach into the page's margin

# The karyogram.
_CHROMOSOME_TOP = 16
_CHROMOSOME_WIDTH = 9
_CHROMOSOME_NAME_HEIGHT = 13
_LONGEST_CHROMOSOME = 190
_WIDEST_COLUMN = 60
_BAR_WIDTH = 4.5
_MIN_BAR_HEIGHT = 3.5
_OUTLINE = 1.2  # of a hollow bar
# Of a bar's left edge, from the chromosome's middle.
_BAR_OFFSETS = {Direction.LOSS: -11, Direction.GAIN: 6.5, Direction.NEUTRAL: 6.5}
_NEUTRAL_LEGEND_WIDTH = 130
_LEGEND_WIDTH = 290
_LEGEND_HEIGHT = 16
_LEGEND_TOP = _CHROMOSOME_TOP + _LONGEST_CHROMOSOME  # under all, for any chromosome may be the longest


def _plot_frame(height: float, x_range: tuple[float, float], y_range: tuple[float, float], summary: Summary) -> Frame:
    """A tumour's frame leaves room for the axis of copies."""
    width = _PLOT_WIDTH - (COPIES_AXIS_WIDTH if summary.solution else 0)
    x0, x1 = x_range
    y0, y1 = y_range
    return Frame(width=width, height=height, x0=x0, x1=x1, y0=y0, y1=y1, theme=LIGHT, scale=_PRINT_SCALE)


def _plot_height(profile: ProfilePainter, of_ratios: int) -> int:
    if not profile.data.has_ratios:
        return _HEIGHT_WITHOUT_RATIOS
    return of_ratios + _ROOM_FOR_ALLELES if profile.data.alleles else of_ratios


def _draw_panels(painter: QPainter, frame: Frame, profile: ProfilePainter, striped: bool = False) -> Panels:
    panels = Panels(frame, profile)
    painter.setFont(report_font(8))
    if panels.alleles:
        panels.draw_axes(painter, _GUTTER)
    else:
        draw_value_axis(painter, frame, value_ticks(frame, _MOST_LOG2_TICKS), "log2 ratio", _GUTTER)
    painter.save()
    painter.setClipRect(frame.rect)
    if striped:
        draw_stripes(painter, frame, profile.axis)
    panels.draw(painter, hidden=["thresholds"])
    painter.restore()
    painter.setPen(line_pen(LIGHT.line))
    painter.drawRect(frame.rect)
    return panels


def genome_plot(profile: ProfilePainter, with_labels: bool = False, is_low: bool = False) -> Block:
    summary = profile.result.summary
    height = _plot_height(profile, _LOW_PLOT_HEIGHT if is_low else _GENOME_PLOT_HEIGHT)

    def draw(painter: QPainter) -> None:
        frame = _plot_frame(height, (0, profile.axis.total), profile.log2_range(), summary)
        painter.translate(_GUTTER, _TOP_MARGIN)
        panels = _draw_panels(painter, frame, profile, striped=True)
        if panels.ratios:
            draw_copies_axis(painter, panels.ratios, summary, left=frame.width + 1)
        if with_labels:
            painter.setFont(report_font(8, bold=True))
            panels.draw_labels(painter)
        painter.setFont(report_font(7))
        draw_chromosome_names(painter, frame, profile.axis, top=frame.height + 1, height=LABEL_HEIGHT)

    return Block(height + _AROUND_GENOME_PLOT, draw)


def karyogram(data: PlotData, bands: Track | None, calls: Sequence[Call]) -> Block:
    """Every chromosome upright, with losses to its left, and gains and copy-neutral findings to its right."""

    def draw(painter: QPainter) -> None:
        # A gain within a copy-neutral finding is drawn over it.
        _draw_karyogram(painter, data.axis, bands, sorted(calls, key=lambda call: not call.is_neutral))
        _draw_karyogram_legend(painter, data.has_ratios, has_neutral=any(call.is_neutral for call in calls))

    return Block(_LEGEND_TOP + _LEGEND_HEIGHT, draw)


def _draw_karyogram(painter: QPainter, axis: GenomeAxis, bands: Track | None, calls: Sequence[Call]) -> None:
    column_width = min(TEXT_WIDTH / len(axis.lengths), _WIDEST_COLUMN)
    pixels_per_base = _LONGEST_CHROMOSOME / max(axis.lengths.values())
    painter.setFont(report_font(9))
    for number, (chrom, length) in enumerate(axis.lengths.items()):
        middle = (number + 0.5) * column_width
        name_rect = QRectF(middle - column_width / 2, 0, column_width, _CHROMOSOME_NAME_HEIGHT)
        draw_text(painter, name_rect, short(chrom), LIGHT.text)
        painter.save()
        painter.translate(middle + _CHROMOSOME_WIDTH / 2, _CHROMOSOME_TOP)
        painter.rotate(90)
        rect = QRectF(0, 0, length * pixels_per_base, _CHROMOSOME_WIDTH)
        draw_ideogram(painter, rect, axis.whole(chrom), bands, with_names=False)
        painter.restore()
        for call in calls:
            if call.chrom == chrom and not call.to_normal:
                _draw_call_bar(painter, call, middle, pixels_per_base)


def _draw_karyogram_legend(painter: QPainter, has_ratios: bool, has_neutral: bool) -> None:
    legend = []
    width = _LEGEND_WIDTH
    if has_ratios:
        legend = [LegendEntry("loss, left", LIGHT.loss), LegendEntry("gain, right. Pale is mosaic.", LIGHT.gain)]
    if has_neutral:
        legend.insert(1, LegendEntry("copy-neutral, hollow", LIGHT.neutral))
        width += _NEUTRAL_LEGEND_WIDTH
    painter.translate(TEXT_WIDTH - width, _LEGEND_TOP)
    draw_legend(painter, Frame(width=width, height=_LEGEND_HEIGHT, theme=LIGHT), legend)


def _draw_call_bar(painter: QPainter, call: Call, chromosome_middle: float, pixels_per_base: float) -> None:
    def bar(region: Region) -> QRectF:
        height = max(region.size * pixels_per_base, _MIN_BAR_HEIGHT)
        top = _CHROMOSOME_TOP + (region.start + region.end) / 2 * pixels_per_base - height / 2
        return QRectF(chromosome_middle + _BAR_OFFSETS[call.direction], top, _BAR_WIDTH, height)

    painter.fillRect(bar(call), tint(LIGHT.call_type(call.type), opacity=0.5 if call.is_mosaic else 1))
    if call.is_neutral:
        painter.fillRect(bar(call).adjusted(_OUTLINE, _OUTLINE, -_OUTLINE, -_OUTLINE), tint(LIGHT.paper))
    for spared in call.spared:
        painter.fillRect(bar(spared), tint(LIGHT.paper, opacity=1))


def call_plot(profile: ProfilePainter, region: Region, bands: Track | None, tracks: Mapping[str, Track]) -> Block:
    """A call with its surroundings: bands, probes, positions, and the tracks that the report holds for it."""
    rows = _track_rows(tracks, region)
    height = _plot_height(profile, _CALL_PLOT_HEIGHT)

    def draw(painter: QPainter) -> None:
        frame = _plot_frame(height, (region.start, region.end), profile.log2_range(region), profile.result.summary)
        painter.setFont(report_font(8))
        painter.translate(_GUTTER, _TOP_MARGIN)
        _draw_band_strip(painter, frame, region, bands)
        painter.translate(0, _STRIP_HEIGHT)
        panels = _draw_panels(painter, frame.shift(profile.axis.offsets[region.chrom]), profile)
        if panels.ratios and is_autosome(region.chrom):
            draw_copies_axis(painter, panels.ratios, profile.result.summary, left=frame.width + 1)
        _draw_position_axis(painter, frame)
        _draw_track_rows(painter, frame, rows)

    return Block(height + _AROUND_CALL_PLOT + sum(row.height for row in rows), draw)


def _track_rows(tracks: Mapping[str, Track], region: Region) -> list[TrackRow]:
    rows = []
    if "genes" in tracks:
        rows.append(gene_row(tracks, region, LIGHT, _GENE_LANES))
    if "key_genes" in tracks:
        rows.append(replace(gene_row({"genes": tracks["key_genes"]}, region, LIGHT, _GENE_LANES), title="Key genes"))
    if "clingen_regions" in tracks and (clingen := clingen_row(tracks, region, LIGHT)).features:
        rows.append(clingen)
    return rows


def _draw_gutter_title(painter: QPainter, title: str, top: float, height: float) -> None:
    draw_text(painter, QRectF(-_TITLE_WIDTH - LABEL_GAP, top, _TITLE_WIDTH, height), title, LIGHT.faint, RIGHT)


def _draw_band_strip(painter: QPainter, frame: Frame, region: Region, bands: Track | None) -> None:
    rect = QRectF(0, 0, frame.width, _BANDS_HEIGHT)
    _draw_gutter_title(painter, region.chrom, rect.top(), rect.height())
    draw_bands(painter, rect, region, bands)
    painter.setPen(line_pen(LIGHT.line))
    painter.drawRect(rect)


def _draw_position_axis(painter: QPainter, frame: Frame) -> None:
    step, positions = round_ticks(frame.x0, frame.x1, _MOST_POSITION_TICKS)
    for position in positions:
        x = frame.x(position)
        painter.fillRect(QRectF(x, frame.height, _TICK_WIDTH, _TICK_LENGTH), tint(LIGHT.faint))
        rect = QRectF(x - _POSITION_LABEL_WIDTH / 2, frame.height + 2, _POSITION_LABEL_WIDTH, LABEL_HEIGHT)
        draw_text(painter, rect, megabase_text(position, step), LIGHT.faint)


def _draw_track_rows(painter: QPainter, frame: Frame, rows: Sequence[TrackRow]) -> None:
    top = frame.height + _STRIP_HEIGHT
    for row in rows:
        _draw_gutter_title(painter, row.title, top, LANE_HEIGHT)
        painter.save()
        painter.setClipRect(QRectF(0, top, frame.width, row.height))
        draw_row(painter, frame, row, top)
        painter.restore()
        top += row.height
