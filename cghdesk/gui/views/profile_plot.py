"""What the genome and chromosome views have in common: a sample's profile, its marks, tips and menu."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.axis import Axis
from cghdesk.gui.painting.cloud import draw_sorted
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.plot import Plot
from cghdesk.gui.painting.profile import Profile
from cghdesk.gui.sample_view import SampleView
from cghdesk.model.outcome import describe
from cghdesk.model.probes import Floats
from cghdesk.model.regions import Region


def nothing_to_show(shown: SampleView | None) -> str:
    if shown is None:
        return "No sample is shown."
    return (
        ""
        if shown.plotted
        else "This sample failed, so it has no result."
        if shown.sample.message
        else "Not analysed yet."
    )


class ProfilePlot(Plot):
    def __init__(self, controller: Controller, name: str, bottom: type[Axis] = Axis) -> None:
        self.sample: SampleView | None = None
        self.profile: Profile | None = None
        self._brushed: tuple[Floats, Floats] | None = None
        super().__init__(controller, name, bottom=bottom)
        self.left.setLabel("log2 ratio")
        self.shared.look_changed.connect(self._show_again)
        self.shared.highlight_changed.connect(self._brush)
        self.shared.selection_changed.connect(self._redraw_marks)

    def _redraw_marks(self) -> None:
        self.marks.redraw()

    def _show_again(self) -> None:
        self.show_sample(self.sample)

    def show_sample(self, shown: SampleView | None) -> None:
        self.sample = shown
        self.profile = (
            Profile(shown.plotted, shown.sample.findings, self.shared.stage) if shown and shown.plotted else None
        )
        self._brush()
        self.set_message(nothing_to_show(shown))

    def _brush(self) -> None:
        mask, profile = self.shared.highlight, self.profile
        own = profile is not None and profile.plotted is self.shared.plotted
        self._brushed = (
            (profile.plotted.x[mask], profile.values[mask]) if profile and own and mask is not None else None
        )
        self.redraw()

    def heights(self, region: Region | None) -> tuple[float, float]:
        height = self.shared.height
        return self.profile.fitted_height(region) if self.profile and not height else (-(height or 2), height or 2)

    def along(self, frame: Frame) -> Frame:
        """The frame on the whole genome's axis."""
        return frame

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.profile:
            self.profile.draw(painter, self.along(frame), self.shared.hidden)
        if self._brushed:
            draw_sorted(painter, self.along(frame), *self._brushed, frame.theme.highlight)

    def hovered(self, point: QPointF) -> str:
        if self.profile is None or self.sample is None:
            return ""
        frame, case, parts = self.along(self.frame), self.sample.case, []
        if (row := self.profile.probe_at(frame, point)) is not None:
            parts.append(self.profile.plotted.probe_text(row, self.profile.stage))
        if finding := self.profile.finding_at(frame, point):
            parts.append(describe(finding, case.annotations[case.sample.findings.index(finding)]))
        return "\n".join(parts)

    def pick_baseline(self, x: float) -> None:
        self.shared.set_tool("")
        if self.profile and (segment := self.profile.segment_at(x)):
            self.controller.change_settings({"baseline.level": "region", "baseline.region": segment.locus})

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        frame = self.along(self.frame)
        if self.profile and (finding := self.profile.finding_at(frame, point)):
            if finding not in self.shared.selection:
                self.shared.select([finding])
            menu.addActions(self.controller.call_actions())
            menu.addSeparator()
        baseline = menu.addAction("Take This Segment as Baseline", lambda: self.pick_baseline(frame.data(point)[0]))
        baseline.setEnabled(self.shared.editable)
