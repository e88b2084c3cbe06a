"""Draws a row of annotation under a zoomed range. Lengths are in pixels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QPainter

from cghdesk.gui.painting.call_marks import DOUBLE_BAR_HEIGHT, fill_bar
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.text import SIDE_MARGIN, draw_text, text_width
from cghdesk.gui.theme import tint
from cghdesk.gui.widgets.text import LEFT
from cghdesk.model.calls import Direction
from cghdesk.model.regions import Region

LANE_HEIGHT = 13
MOST_FEATURES = 200  # of one kind in a row; more cannot be told apart, so only their coverage is drawn
FEATURE_OPACITY = 0.85
_COVERAGE_OPACITY = 0.55
_BOX_INSET = 2  # of a box in its lane, and of a name in its box
_HALF_BOX_INSET = 1.5
_MIN_BOX_WIDTH = 1.5
_NAME_PADDING = 5
_LEAST_LETTERS = 12  # of a long name, that must fit for it to be written on its box


@dataclass(frozen=True, kw_only=True)
class Feature:
    region: Region
    colour: str
    name: str = ""
    description: str = ""
    direction: Direction | None = None  # a gain lies high in its lane, a loss low, and a neutral change between
    opacity: float = FEATURE_OPACITY
    exons: Sequence[Region] | None = None  # those in sight; None draws it solid
    importance: int = 0  # the higher is named first
    bold: bool = False


@dataclass(frozen=True)
class Coverage:
    """Too many features to tell apart. Only what they cover is drawn."""

    starts: np.ndarray
    ends: np.ndarray
    colour: str
    direction: Direction | None = None


@dataclass(frozen=True, kw_only=True)
class TrackRow:
    title: str
    lanes: int = 1  # the first holds the boxes, and any others their names
    features: Sequence[Feature] = ()
    coverage: Sequence[Coverage] = ()
    note: str = ""
    needs_install: bool = False  # the genome lacks this row's table

    @property
    def height(self) -> int:
        return self.lanes * LANE_HEIGHT


def draw_row(painter: QPainter, frame: Frame, row: TrackRow, top: float) -> None:
    if row.note:
        rect = QRectF(SIDE_MARGIN, top, frame.width - 2 * SIDE_MARGIN, LANE_HEIGHT)
        draw_text(painter, rect, row.note, frame.theme.faint, LEFT)
    for coverage in row.coverage:
        _draw_coverage(painter, frame, coverage, top)
    for feature in row.features:
        _draw_feature(painter, frame, feature, top)
    _draw_names(painter, frame, row, top)


def _box_in_lane(lane_top: float, direction: Direction | None) -> tuple[float, float]:
    """A box's top and height."""
    half_height = LANE_HEIGHT / 2 - _HALF_BOX_INSET
    if direction is Direction.GAIN:
        return lane_top + _HALF_BOX_INSET, half_height
    if direction is Direction.LOSS:
        return lane_top + LANE_HEIGHT / 2, half_height
    if direction is Direction.NEUTRAL:
        return lane_top + (LANE_HEIGHT - DOUBLE_BAR_HEIGHT) // 2, DOUBLE_BAR_HEIGHT
    return lane_top + _BOX_INSET, LANE_HEIGHT - 2 * _BOX_INSET


def _draw_coverage(painter: QPainter, frame: Frame, coverage: Coverage, lane_top: float) -> None:
    top, height = _box_in_lane(lane_top, coverage.direction)
    colour = tint(coverage.colour, _COVERAGE_OPACITY)
    for left, right in _covered_runs(frame, coverage):
        fill_bar(painter, QRectF(left, top, right - left, height), coverage.direction, colour)


def _covered_runs(frame: Frame, coverage: Coverage) -> Iterable[tuple[int, int]]:
    """The runs of pixels that any of the intervals touches."""
    last_column = int(frame.width)
    lefts = np.clip(frame.x(coverage.starts), 0, last_column).astype(int)
    rights = np.clip(frame.x(coverage.ends), 0, last_column).astype(int)
    opening = np.bincount(lefts, minlength=last_column + 2)
    closing = np.bincount(rights + 1, minlength=last_column + 2)
    covered = np.cumsum(opening - closing) > 0
    edges = np.flatnonzero(np.diff(covered, prepend=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def _draw_feature(painter: QPainter, frame: Frame, feature: Feature, lane_top: float) -> None:
    band = frame.band(feature.region.start, feature.region.end, _MIN_BOX_WIDTH)
    if band is None:
        return
    top, height = _box_in_lane(lane_top, feature.direction)
    colour = tint(feature.colour, feature.opacity)
    if feature.exons is None:
        fill_bar(painter, QRectF(band.left(), top, band.width(), height), feature.direction, colour)
        return
    painter.fillRect(QRectF(band.left(), top + height / 2 - 0.5, band.width(), 1), colour)  # the introns
    for exon in feature.exons:
        if exon_band := frame.band(exon.start, exon.end):
            painter.fillRect(QRectF(exon_band.left(), top, exon_band.width(), height), colour)


def _draw_names(painter: QPainter, frame: Frame, row: TrackRow, top: float) -> None:
    """The most important features are named first, then the largest, each in the first of its places that is free."""
    taken: list[QRectF] = []
    plain_font = painter.font()
    bold_font = QFont(plain_font)
    bold_font.setBold(True)
    for feature in sorted(row.features, key=lambda feature: (-feature.importance, -feature.region.size)):
        painter.setFont(bold_font if feature.bold else plain_font)
        for rect in _name_places(painter, frame, feature, row.lanes, top):
            if not any(map(rect.intersects, taken)):
                taken.append(rect)
                if row.lanes == 1:
                    painter.fillRect(rect.adjusted(0, 1, 0, -1), tint(frame.theme.paper, opacity=0.65))
                draw_text(painter, rect, feature.name, frame.theme.text)
                break
    painter.setFont(plain_font)


def _name_places(painter: QPainter, frame: Frame, feature: Feature, lanes: int, top: float) -> list[QRectF]:
    """Under the feature's box or, in a row of one lane, on it."""
    band = frame.band(feature.region.start, feature.region.end)
    if not feature.name or band is None:
        return []
    band = band.intersected(frame.rect)
    width = text_width(painter, feature.name) + _NAME_PADDING
    if lanes > 1:
        left = min(max(band.center().x() - width / 2, 0), frame.width - width)
        return [QRectF(left, top + lane * LANE_HEIGHT - 1, width, LANE_HEIGHT) for lane in range(1, lanes)]
    if text_width(painter, feature.name[:_LEAST_LETTERS]) > band.width():
        return []
    return [QRectF(band.left() + _BOX_INSET, top, min(width, band.width() - 2 * _BOX_INSET), LANE_HEIGHT)]
