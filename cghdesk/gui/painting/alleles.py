"""A sample's alleles along the genome: the markers, the fitted bands, and the copy-neutral findings."""

from dataclasses import replace

from PySide6.QtGui import QPainter

from cghdesk.gui.painting.call_marks import DOUBLE_BAR_HEIGHT, draw_call_bar, probe_colours, shade_call
from cghdesk.gui.painting.cloud import draw_banded, draw_sorted, visible_rows
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.profile import ProfilePainter
from cghdesk.gui.sample_view import AlleleData
from cghdesk.gui.theme import line_pen
from cghdesk.model.probes import Genotype

GENOTYPE_ROWS = {genotype / 2: genotype.name for genotype in (Genotype.AA, Genotype.AB, Genotype.BB)}
_BALANCED = 0.5
_MERGED_WITH_HOMOZYGOUS = 0.96  # from this major share on, a line would only hide the markers
_MARGIN = 0.05  # beyond the homozygous markers

# In pixels.
_HEAD_ROOM = DOUBLE_BAR_HEIGHT + 2
_HEIGHT_FOR_THIRDS = 105
_MIN_LINE_WIDTH = 3


def allele_frame(frame: Frame, alleles: AlleleData, height: float) -> Frame:
    """With the x of `frame`, and y from 0 to 1 under the bars of the findings."""
    margin = _MARGIN + alleles.overshoot
    span = (1 + 2 * margin) * height / max(height - _HEAD_ROOM, 1)
    return replace(frame, height=height, y0=-margin, y1=span - margin)


def allele_ticks(frame: Frame, alleles: AlleleData) -> dict[float, str]:
    if alleles.are_genotypes:
        return GENOTYPE_ROWS
    if frame.height >= _HEIGHT_FOR_THIRDS:
        return {0: "0", 1: "1", 0.5: "0.5", 1 / 3: "0.33", 2 / 3: "0.67"}
    return {0: "0", 1: "1", 0.5: "0.5"}


def draw_alleles(painter: QPainter, frame: Frame, profile: ProfilePainter, with_bands: bool) -> None:
    data = profile.data
    alleles = data.alleles
    assert alleles is not None
    for finding, band in profile.marked(frame):
        if finding.call.is_neutral:
            draw_call_bar(painter, band, finding, frame.theme)
        shade_call(painter, band, finding, frame.theme)
    in_sight = [visible_rows(frame, x) for x, _ in alleles.points.values()]
    count = sum(rows.stop - rows.start for rows in in_sight)
    colours = probe_colours(frame.theme)
    draw_markers = draw_sorted if alleles.are_genotypes else draw_banded
    for state, (x, y) in alleles.points.items():
        draw_markers(painter, frame, x, y, colours[state], count)
    if alleles.conflicts is not None:
        rows = visible_rows(frame, data.x)
        own = alleles.conflicts[rows]
        draw_sorted(painter, frame, data.x[rows][own], alleles.y[rows][own], frame.theme.fail, count)
    if with_bands:
        _draw_fitted_bands(painter, frame, profile)


def _draw_fitted_bands(painter: QPainter, frame: Frame, profile: ProfilePainter) -> None:
    """A line along either band of each stretch that is out of balance."""
    summary = profile.result.summary
    without_copy = [zone for zone in summary.zones if zone.normal_copies == 0]  # a woman's Y shows only noise
    painter.setPen(line_pen(frame.theme.text))
    for segment in summary.alleles.segments if summary.alleles else ():
        is_split = _BALANCED < segment.major_share < _MERGED_WITH_HOMOZYGOUS
        if (
            is_split
            and not any(map(segment.overlap, without_copy))
            and (band := profile.band(frame, segment, _MIN_LINE_WIDTH))
        ):
            frame.draw_level(painter, band, segment.major_share)
            frame.draw_level(painter, band, 1 - segment.major_share)
