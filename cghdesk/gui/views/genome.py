"""The genome view: all chromosomes, with the zoomed range marked."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.chromosomes import draw_chromosome_names, draw_stripes
from cghdesk.gui.painting.frame import Frame, caption
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.theme import pen, tint
from cghdesk.gui.views.panning import WHEEL
from cghdesk.gui.views.profile_plot import ProfilePlot
from cghdesk.model.results import STAGES

_NARROWEST = 2_000_000


class GenomeView(ProfilePlot):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Genome view")
        self.bottom.setStyle(showValues=False, tickLength=0)
        self.bottom.setTicks([])
        self.bottom.setHeight(17)
        self._names = self.add_layer(self._draw_names)
        self._names.setParentItem(self.bottom)
        self._grip = 0.0
        self.shared.shown_changed.connect(lambda: self.show_sample(self.shared.shown))
        self.shared.range_changed.connect(self._redraw_marks)
        self.show_sample(None)

    def show_sample(self, shown: SampleView | None) -> None:
        before = self.profile.axis.lengths if self.profile else None
        super().show_sample(shown)
        if self.profile:
            whole = (0, self.profile.axis.total) if self.profile.axis.lengths != before else None
            self.set_view(whole, self.heights(None))

    def set_view(self, x: tuple[float, float] | None = None, y: tuple[float, float] | None = None) -> None:
        if x and self.profile:
            total = self.profile.axis.total
            size = min(max(x[1] - x[0], _NARROWEST), total)
            start = min(max(x[0], 0), total - size)
            x = (start, start + size)
        super().set_view(x, y)
        self._names.redraw()

    def _draw_names(self, painter: QPainter, frame: Frame) -> None:
        if self.profile:
            draw_chromosome_names(
                painter, frame, self.profile.axis, QRectF(0, 1, frame.width, 15), self.shared.range.chrom
            )

    def _redraw_marks(self) -> None:
        super()._redraw_marks()
        self._names.redraw()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.profile:
            draw_stripes(painter, frame, self.profile.axis)
        super().draw(painter, frame)
        if self.shared.stage != "final":
            caption(
                painter,
                frame,
                f"{STAGES[self.shared.stage]} stage. The calls are those of the final stage.",
                6,
                frame.theme.review,
            )

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        if self.profile and (band := self.profile.band(frame, self.shared.range, 5)):
            painter.setPen(pen(frame.theme.highlight, 1.5))
            painter.setBrush(tint(frame.theme.highlight, 0.08))
            painter.drawRect(band.adjusted(0, 0.75, 0, -0.75))

    def clicked(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if self.profile is None:
            return
        x, axis = self.frame.data(point)[0], self.profile.axis
        if self.shared.tool == "baseline":
            self.pick_baseline(x)
        elif finding := self.profile.finding_at(self.frame, point):
            self.shared.select([finding], zoom=True)
        else:
            self.shared.select([])
            self.shared.set_range(axis.whole(axis.place(x).chrom))

    def double_clicked(self, point: QPointF) -> None:
        self.show_all()

    def show_all(self) -> None:
        if self.profile:
            self.set_view((0, self.profile.axis.total))

    def drag_started(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self._grip = self.frame.data(point)[0]

    def dragged(self, start: QPointF, point: QPointF, finished: bool) -> None:
        frame = self.frame
        shift = self._grip - frame.data(point)[0]
        self.set_view((frame.x0 + shift, frame.x1 + shift))

    def scrolled(self, point: QPointF, notches: float) -> None:
        frame = self.frame
        about, factor = frame.data(point)[0], max(WHEEL**notches, _NARROWEST / (frame.x1 - frame.x0))
        self.set_view((about + (frame.x0 - about) * factor, about + (frame.x1 - about) * factor))

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        super().fill_menu(menu, point)
        menu.addAction("Show All Chromosomes", self.show_all)
