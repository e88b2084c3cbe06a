"""The annotation tracks under the chromosome view."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.layer import small_font
from cghdesk.gui.painting.plot import GUTTER
from cghdesk.gui.painting.tracks import (
    LANE,
    Feature,
    Row,
    clingen_row,
    common_row,
    draw_row,
    gene_row,
    lab_row,
    others_row,
)
from cghdesk.gui.views.panning import PanningPlot

_ROWS = {"genes": gene_row, "clingen": clingen_row, "common": common_row, "others": others_row}
_NAMED = 8  # features in one tip


class TracksView(PanningPlot):
    def __init__(self, controller: Controller) -> None:
        self.rows: list[Row] = []
        super().__init__(controller, "Tracks")
        self.plotItem.hideAxis("bottom")
        self.left.setStyle(tickLength=0, hideOverlappingLabels=False)
        self.shared.range_changed.connect(self._follow)
        self.shared.look_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        state, before = self.shared, [(row.title, row.lanes) for row in self.rows]
        shown, region, self.rows = state.shown, state.range, []
        if shown and shown.plotted:
            wanted = [name for name in _ROWS if name not in state.hidden and (shown.genome or name == "others")]
            self.rows = [_ROWS[name](shown, region, state.theme) for name in wanted]
            if shown.genome is None and "genes" not in state.hidden:
                self.rows.insert(0, Row("Genes", note="No genome for this sample, so no bands, genes or annotation."))
            self.rows += [lab_row(name, track, region, state.theme) for name, track in shown.lab_tracks]
        height = LANE * sum(row.lanes for row in self.rows)
        if before != [(row.title, row.lanes) for row in self.rows] or not self.rows:
            self.setFixedHeight(height + 5 if self.rows else 0)
            metrics = QFontMetrics(small_font())
            titles = (metrics.elidedText(row.title, Qt.TextElideMode.ElideRight, GUTTER - 2) for row in self.rows)
            self.left.setTicks(
                [[(height - top - LANE / 2, title) for top, title in zip(self._tops(), titles, strict=True)]]
            )
        self.set_view((region.start, region.end), (-2, max(height, 1)))
        self.redraw()

    def _tops(self) -> list[int]:
        return [LANE * sum(row.lanes for row in self.rows[:number]) for number in range(len(self.rows))]

    def draw(self, painter: QPainter, frame: Frame) -> None:
        for row, top in zip(self.rows, self._tops(), strict=True):
            draw_row(painter, frame, row, top)

    def _row_at(self, point: QPointF) -> Row:
        return [Row(""), *(row for row, top in zip(self.rows, self._tops(), strict=True) if top <= point.y())][-1]

    def _features_at(self, point: QPointF) -> list[Feature]:
        low, high = (self.frame.data(point + QPointF(dx, 0))[0] for dx in (-2, 2))
        under = [each for each in self._row_at(point).features if each.region.start <= high and each.region.end >= low]
        return sorted(under, key=lambda feature: feature.region.size)

    def hovered(self, point: QPointF) -> str:
        if self._row_at(point).crowd:
            return "Zoom in to tell these apart"
        under = self._features_at(point)
        tips = ["\n".join(filter(None, [each.name, each.about, each.region.locus])) for each in under[:_NAMED]]
        return "\n".join([*tips, *([f"and {len(under) - _NAMED} more"] if len(under) > _NAMED else [])])

    def clicked(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if under := self._features_at(point):
            self.shared.set_range(self.shared.around(under[0].region))
        elif "Genomes" in self._row_at(point).note:
            self.controller.actions["genomes"].trigger()

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        menu.addActions([self.controller.actions[name] for name in (*(f"show {name}" for name in _ROWS), "add track")])
