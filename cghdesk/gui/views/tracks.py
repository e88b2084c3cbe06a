"""The annotation tracks under the chromosome view."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.genome.tables import Track
from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.earlier_row import EARLIER_LANES, EARLIER_TITLE, earlier_row
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.plot import GUTTER
from cghdesk.gui.painting.track_rows import clingen_row, common_cnv_row, gene_row, lab_row, other_samples_row
from cghdesk.gui.painting.tracks import LANE_HEIGHT, Feature, TrackRow, draw_row
from cghdesk.gui.state import Workspace
from cghdesk.gui.theme import Theme, small_font
from cghdesk.gui.views.panning import PanningPlot
from cghdesk.gui.views.view_actions import ViewActions
from cghdesk.model.presets import SampleKind
from cghdesk.model.regions import Region

TRACKS = {
    "genes": "Genes",
    "clingen": "ClinGen Dosage",
    "common": "Common CNVs",
    "others": "Other Samples' Calls",
    "earlier": "The Laboratory's Earlier Calls",
}
"""The rows that can be hidden, with their titles."""

RowBuilder = Callable[[Mapping[str, Track], Region, Theme], TrackRow]
_GENE_LANES = {Workspace.ANALYSIS: 2, Workspace.REVIEW: 3}
_MOST_IN_TIP = 8  # features

# In pixels, which are also the unit of this plot's y.
_POINTER_REACH = 2
_BOTTOM_MARGIN = 2
_MARGINS = 5  # above and below the rows, together


class TracksView(PanningPlot):
    def __init__(self, controller: Controller, actions: ViewActions) -> None:
        super().__init__(controller, "Tracks")
        self._view_actions = actions
        self.rows: list[TrackRow] = []
        self._has_earlier_calls = False
        self._is_compact = False
        self.plotItem.hideAxis("bottom")
        self.left_axis.setStyle(tickLength=0, hideOverlappingLabels=False)
        self.state.range_changed.connect(self._follow_range)
        self.state.look_changed.connect(self._follow_range)
        self.state.workspace_changed.connect(self._follow_range)
        self.state.earlier_calls_changed.connect(self._follow_range)
        self.state.counts_changed.connect(self._follow_range)
        self._follow_range()

    def set_compact(self, compact: bool) -> None:
        """Compact tracks have one lane of genes' names in either workspace."""
        if compact != self._is_compact:
            self._is_compact = compact
            self._follow_range()

    def _follow_range(self) -> None:
        old_layout = [(row.title, row.lanes) for row in self.rows]
        self.rows = self._build_rows()
        height = sum(row.height for row in self.rows)
        if not self.rows or old_layout != [(row.title, row.lanes) for row in self.rows]:
            self._lay_out(height)
        self.set_view((self.state.range.start, self.state.range.end), (-_BOTTOM_MARGIN, max(height, 1)))
        self.redraw()

    def _build_rows(self) -> list[TrackRow]:
        state = self.state
        sample_view = state.sample_view
        if sample_view is None or sample_view.plot_data is None:
            return []
        rows = []
        if sample_view.genome:
            gene_lanes = min(_GENE_LANES.values()) if self._is_compact else _GENE_LANES[state.workspace]
            builders: dict[str, RowBuilder] = {
                "genes": partial(gene_row, lanes=gene_lanes),
                "clingen": clingen_row,
                "common": common_cnv_row,
            }
            if sample_view.sample.kind is SampleKind.TUMOUR:
                del builders["clingen"]  # its scores are of constitutional disease
            for name, build_row in builders.items():
                if name not in state.hidden:
                    rows.append(build_row(sample_view.tracks, state.range, state.theme))
        elif "genes" not in state.hidden:
            rows.append(TrackRow(title="Genes", note="No genome for this sample, so no bands, genes or annotation."))
        if "others" not in state.hidden:
            rows.append(other_samples_row(sample_view, state.range, state.theme))
        if "earlier" not in state.hidden:
            rows += self._earlier_rows()
        return rows + [lab_row(title, track, state.range, state.theme) for title, track in sample_view.lab_tracks]

    def _earlier_rows(self) -> list[TrackRow]:
        """It takes no room until the laboratory has shown a call. From then on it stays, so that nothing jumps."""
        state = self.state
        calls = state.earlier_calls
        self._has_earlier_calls |= calls is not None and len(calls.starts) > 0
        if state.lab_problem:
            return [TrackRow(title=EARLIER_TITLE, note="The laboratory's database is unavailable.")]
        if not self._has_earlier_calls:
            return []
        if calls is None or calls.chrom != state.range.chrom:
            return [TrackRow(title=EARLIER_TITLE, lanes=EARLIER_LANES, note="…")]
        return [earlier_row(calls, state.range, state.theme)]

    def _lay_out(self, height: int) -> None:
        """Fits the widget to the rows, and writes their titles on the axis."""
        self.setFixedHeight(height + _MARGINS if self.rows else 0)
        metrics = QFontMetrics(small_font())
        titles = [
            (height - top - LANE_HEIGHT / 2, metrics.elidedText(row.title, Qt.TextElideMode.ElideRight, GUTTER - 2))
            for row, top in self._rows_with_tops()
        ]
        self.left_axis.setTicks([titles])

    def _rows_with_tops(self) -> list[tuple[TrackRow, int]]:
        tops = accumulate((row.height for row in self.rows), initial=0)
        return list(zip(self.rows, tops, strict=False))

    def draw(self, painter: QPainter, frame: Frame) -> None:
        for row, top in self._rows_with_tops():
            draw_row(painter, frame, row, top)

    def _row_at(self, point: QPointF) -> TrackRow | None:
        return next((row for row, top in reversed(self._rows_with_tops()) if top <= point.y()), None)

    def _features_at(self, row: TrackRow, point: QPointF) -> list[Feature]:
        """The smallest first."""
        low = self.frame.data_x(point.x() - _POINTER_REACH)
        high = self.frame.data_x(point.x() + _POINTER_REACH)
        features = [feature for feature in row.features if feature.region.start <= high and feature.region.end >= low]
        return sorted(features, key=lambda feature: feature.region.size)

    def tip_at(self, point: QPointF) -> str:
        row = self._row_at(point)
        if row is None:
            return ""
        features = self._features_at(row, point)
        if row.coverage and not features:
            return "Zoom in to tell these apart"
        lines: list[str] = []
        for feature in features[:_MOST_IN_TIP]:
            lines += filter(None, [feature.name, feature.description, feature.region.locus])
        if len(features) > _MOST_IN_TIP:
            lines.append(f"and {len(features) - _MOST_IN_TIP} more")
        return "\n".join(lines)

    def on_click(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        row = self._row_at(point)
        if row is None:
            return
        if features := self._features_at(row, point):
            self.state.set_range(self.state.with_margin(features[0].region))
        elif row.needs_install:
            self._view_actions.genomes.trigger()

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        menu.addActions([*self._view_actions.track_switches, self._view_actions.add_track])
