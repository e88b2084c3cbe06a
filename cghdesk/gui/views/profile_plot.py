"""What the genome and chromosome views have in common: a sample's profile, its marks, tips and menu."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.axis import Axis
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.panels import ALLELES_SWITCH, Panels, Signals
from cghdesk.gui.painting.plot import GUTTER, Plot
from cghdesk.gui.painting.profile import ProfilePainter
from cghdesk.gui.sample_view import SampleView, why_no_plot
from cghdesk.gui.state import Tool
from cghdesk.gui.views.view_actions import ViewActions
from cghdesk.gui.widgets.buttons import enabled_actions
from cghdesk.model.outcome import describe
from cghdesk.model.regions import Region
from cghdesk.model.review import Finding
from cghdesk.workflow.analysis.baselines import baseline_at_region

CAPTION_TOP = 6  # pixels; clear of the bars that mark gains
_TITLE_INSET = 4  # pixels, from the left edge to the titles of the axes


class ProfilePlot(Plot):
    def __init__(self, controller: Controller, actions: ViewActions, name: str, bottom_axis: type[Axis] = Axis) -> None:
        super().__init__(controller, name, bottom_axis=bottom_axis)
        self.controller = controller
        self.view_actions = actions
        self.sample_view: SampleView | None = None
        self.profile: ProfilePainter | None = None
        self._has_axis_titles = True
        self._axes_layer = self.add_layer(self._draw_axes)
        self._axes_layer.setParentItem(self.left_axis)
        self.left_axis.setLabel("log2 ratio")
        self.state.look_changed.connect(self._show_again)
        self.state.highlight_changed.connect(self.redraw)
        self.state.selection_changed.connect(self._redraw_marks)

    def _redraw_marks(self) -> None:
        self.marks_layer.redraw()

    def _show_again(self) -> None:
        self.show_sample(self.sample_view)

    def show_sample(self, sample_view: SampleView | None) -> None:
        self.sample_view = sample_view
        self.profile = None
        if sample_view and sample_view.plot_data:
            self.profile = ProfilePainter(sample_view.plot_data, sample_view.sample.findings, self.state.stage)
        self.dress_axis()
        self.set_message(why_no_plot(sample_view))

    @property
    def signals(self) -> Signals:
        can_hide = self.profile is not None and self.profile.data.has_ratios
        return Signals.RATIOS if can_hide and ALLELES_SWITCH in self.state.hidden else Signals.BOTH

    def panels_in(self, frame: Frame) -> Panels | None:
        return Panels(self.on_genome_axis(frame), self.profile, self.signals) if self.profile else None

    def ratio_frame(self, frame: Frame) -> Frame | None:
        """The part of a frame that the ratios take."""
        panels = self.panels_in(frame)
        return replace(frame, height=panels.ratios.height) if panels and panels.ratios else None

    @property
    def shows_alleles(self) -> bool:
        panels = self.panels_in(self.frame)
        return panels is not None and panels.alleles is not None

    def show_axis_titles(self, visible: bool) -> None:
        self._has_axis_titles = visible
        self.dress_axis()

    def dress_axis(self) -> None:
        """pyqtgraph's axis has one scale, so with alleles we draw the scales ourselves."""
        self.left_axis.setTicks([] if self.shows_alleles else None)
        self.left_axis.showLabel(self._has_axis_titles and not self.shows_alleles)
        self._axes_layer.redraw()

    def _draw_axes(self, painter: QPainter, frame: Frame) -> None:
        panels = self.panels_in(frame)
        if panels and panels.alleles:
            painter.translate(GUTTER, 0)
            panels.draw_axes(painter, GUTTER - _TITLE_INSET)
            painter.translate(-GUTTER, 0)

    def log2_range(self, profile: ProfilePainter, region: Region | None = None) -> tuple[float, float]:
        """The one that the user chose, or else one that fits the sample."""
        height = self.state.axis_height
        return (-height, height) if height else profile.log2_range(region)

    def on_genome_axis(self, frame: Frame) -> Frame:
        """The same frame, with its x counted along the whole genome."""
        return frame

    def finding_at(self, point: QPointF) -> Finding | None:
        return self.profile.finding_at(self.on_genome_axis(self.frame), point) if self.profile else None

    def genome_x_at(self, point: QPointF) -> float:
        return self.on_genome_axis(self.frame).data_x(point.x())

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if panels := self.panels_in(frame):
            panels.draw(painter, self.state.hidden, self.state.by_population)
            # The mask belongs to the shown sample, and not to one that is stacked under it.
            if self.state.highlight is not None and self.profile and self.profile.data is self.state.plot_data:
                panels.draw_highlight(painter, self.state.highlight)

    def tip_at(self, point: QPointF) -> str:
        panels = self.panels_in(self.frame)
        if panels is None or self.profile is None or self.sample_view is None:
            return ""
        parts = []
        row = panels.probe_at(point)
        if row is not None:
            parts.append(self.profile.data.probe_text(row, self.profile.stage))
        if finding := self.finding_at(point):
            parts.append(describe(finding, self.sample_view.case.annotation_of(finding)))
        return "\n".join(parts)

    def pick_baseline(self, genome_x: float) -> None:
        self.state.set_tool(Tool.NONE)
        if self.profile and (segment := self.profile.segment_at(genome_x)):
            self.controller.change_settings(baseline_at_region(segment.locus))

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        genome_x = self.genome_x_at(point)
        if finding := self.finding_at(point):
            if finding not in self.state.selection:
                self.state.select([finding])
            menu.addActions(enabled_actions(self.view_actions.on_selected_calls))
            menu.addSeparator()
        if self.profile and self.profile.data.has_ratios:
            baseline = menu.addAction("Take This Segment as Baseline", lambda: self.pick_baseline(genome_x))
            baseline.setEnabled(self.state.editable)
