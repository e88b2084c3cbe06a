"""The ratios and the alleles in one plot, above each other on one x. Lengths are in pixels."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from cghdesk.gui.painting.alleles import allele_frame, allele_ticks, draw_alleles
from cghdesk.gui.painting.axis import VERTICAL_TICK_SPACING, draw_value_axis, value_ticks
from cghdesk.gui.painting.cloud import draw_sorted, nearest_sorted
from cghdesk.gui.painting.finding_labels import draw_finding_labels
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.profile import ProfilePainter
from cghdesk.gui.painting.text import draw_text, text_width
from cghdesk.gui.theme import line_pen, tint
from cghdesk.model.probes import Mask

ALLELES_SWITCH = "alleles"  # among the things that can be hidden
NO_RATIOS = "Copy number was not assessed: the file has no ratios."
RATIO_SHARE = 0.42  # of the height. The alleles need more, for their bands lie close together.
_NOTE_HEIGHT = 16
_LABELS_ABOVE = 0.08  # a B allele frequency: without ratios, the labels stand between the two lower bands


class Signals(Enum):
    """What a plot is to show. One that has room for a single panel falls back on what the sample has."""

    BOTH = auto()
    RATIOS = auto()
    ALLELES = auto()


class Panels:
    """Divides a frame whose y is the log2 ratio, and whose x is the genome's axis. Either panel may be missing."""

    def __init__(self, frame: Frame, profile: ProfilePainter, signals: Signals = Signals.BOTH) -> None:
        self._profile = profile
        self._frame = frame
        self.ratios: Frame | None = frame
        self.alleles: Frame | None = None
        self.allele_top = 0
        data = profile.data
        if data.alleles is None or (signals is Signals.RATIOS and data.has_ratios):
            return
        if signals is Signals.BOTH:
            self.allele_top = max(round(frame.height * RATIO_SHARE), 1) if data.has_ratios else _NOTE_HEIGHT
        self.ratios = replace(frame, height=self.allele_top) if data.has_ratios and self.allele_top else None
        self.alleles = allele_frame(frame, data.alleles, max(frame.height - self.allele_top, 1))

    @contextmanager
    def _within(self, painter: QPainter, panel: Frame) -> Iterator[None]:
        painter.save()
        try:
            if self.alleles:
                painter.translate(0, self.allele_top if panel is self.alleles else 0)
                painter.setClipRect(panel.rect, Qt.ClipOperation.IntersectClip)
            yield
        finally:
            painter.restore()

    def draw(self, painter: QPainter, hidden: Collection[str] = (), by_population: bool = False) -> None:
        """`hidden` holds keys of LINES."""
        frame = self._frame
        if self.ratios:
            with self._within(painter, self.ratios):
                self._profile.draw(painter, self.ratios, hidden, by_population)
        elif self.allele_top:
            note = QRectF(0, 0, frame.width, self.allele_top)
            painter.fillRect(note, tint(frame.theme.stripe))
            draw_text(painter, note, NO_RATIOS, frame.theme.review)
        if self.alleles:
            with self._within(painter, self.alleles):
                draw_alleles(painter, self.alleles, self._profile, with_bands="segments" not in hidden)
        if self.allele_top:
            painter.setPen(line_pen(frame.theme.faint, opacity=0.6))
            painter.drawLine(QPointF(0, self.allele_top - 1), QPointF(frame.width, self.allele_top - 1))

    def draw_highlight(self, painter: QPainter, probes: Mask) -> None:
        data = self._profile.data
        for panel, y in ((self.ratios, self._profile.log2), (self.alleles, data.alleles.y if data.alleles else None)):
            if panel and y is not None:
                rows = np.flatnonzero(probes & np.isfinite(y))
                with self._within(painter, panel):
                    draw_sorted(painter, panel, data.x[rows], y[rows], panel.theme.highlight)

    def draw_labels(self, painter: QPainter) -> None:
        if self.ratios:
            draw_finding_labels(painter, self.ratios, self._profile)
        elif self.alleles:
            with self._within(painter, self.alleles):
                draw_finding_labels(painter, replace(self.alleles, height=self.alleles.y(_LABELS_ABOVE)), self._profile)

    def draw_axes(self, painter: QPainter, gutter: float) -> None:
        """To the left of the origin, for a plot that has alleles."""
        alleles = self._profile.data.alleles
        assert self.alleles is not None and alleles is not None

        def fitting(panel: Frame, *titles: str) -> str:
            return next((title for title in titles if text_width(painter, title) < panel.height), "")

        if self.ratios:
            ticks = value_ticks(self.ratios, max(self.ratios.height / VERTICAL_TICK_SPACING, 3))
            draw_value_axis(
                painter, self.ratios, ticks, fitting(self.ratios, "log2 ratio", "log2"), gutter, inside=True
            )
        titles = ("genotype",) if alleles.are_genotypes else ("B allele frequency", "BAF")
        ticks = allele_ticks(self.alleles, alleles)
        painter.translate(0, self.allele_top)
        draw_value_axis(painter, self.alleles, ticks, fitting(self.alleles, *titles), gutter, inside=True)
        painter.translate(0, -self.allele_top)

    def probe_at(self, point: QPointF) -> int | None:
        data = self._profile.data
        if self.alleles and data.alleles and point.y() >= self.allele_top:
            return nearest_sorted(self.alleles, data.x, data.alleles.y, point - QPointF(0, self.allele_top))
        return nearest_sorted(self.ratios, data.x, self._profile.log2, point) if self.ratios else None
