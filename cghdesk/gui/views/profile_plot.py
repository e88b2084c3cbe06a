"""What the genome and chromosome views have in common: a sample's profile, its marks, tips and menu."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.axis import Axis
from cghdesk.gui.painting.cloud import draw_sorted
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.painting.profile import ProfilePainter
from cghdesk.gui.sample_view import SampleView, why_no_plot
from cghdesk.gui.state import Tool
from cghdesk.gui.views.view_actions import ViewActions
from cghdesk.gui.widgets.buttons import enabled_actions
from cghdesk.model.outcome import describe
from cghdesk.model.probes import Floats
from cghdesk.model.regions import Region
from cghdesk.model.review import Finding
from cghdesk.workflow.analysis.baselines import baseline_at_region

CAPTION_TOP = 6  # pixels; clear of the bars that mark gains


class ProfilePlot(Plot):
    def __init__(self, controller: Controller, actions: ViewActions, name: str, bottom_axis: type[Axis] = Axis) -> None:
        super().__init__(controller, name, bottom_axis=bottom_axis)
        self.controller = controller
        self.view_actions = actions
        self.sample_view: SampleView | None = None
        self.profile: ProfilePainter | None = None
        self._highlighted: tuple[Floats, Floats] | None = None  # x and y
        self.left_axis.setLabel("log2 ratio")
        self.state.look_changed.connect(self._show_again)
        self.state.highlight_changed.connect(self._update_highlight)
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
        self._update_highlight()
        self.set_message(why_no_plot(sample_view))

    def _update_highlight(self) -> None:
        mask = self.state.highlight
        self._highlighted = None
        # The mask belongs to the shown sample, and not to one that is stacked under it.
        if mask is not None and self.profile and self.profile.data is self.state.plot_data:
            self._highlighted = (self.profile.data.x[mask], self.profile.log2[mask])
        self.redraw()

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
        frame = self.on_genome_axis(frame)
        if self.profile:
            self.profile.draw(painter, frame, self.state.hidden, self.state.by_population)
        if self._highlighted:
            draw_sorted(painter, frame, *self._highlighted, frame.theme.highlight)

    def tip_at(self, point: QPointF) -> str:
        if self.profile is None or self.sample_view is None:
            return ""
        parts = []
        row = self.profile.probe_at(self.on_genome_axis(self.frame), point)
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
        baseline = menu.addAction("Take This Segment as Baseline", lambda: self.pick_baseline(genome_x))
        baseline.setEnabled(self.state.editable)
