"""A parent or another sample, under the zoomed range of the shown one."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from cghdesk.gui.controller import Controller
from cghdesk.gui.painting.frame import Frame
from cghdesk.gui.painting.panels import Signals
from cghdesk.gui.painting.text import draw_caption
from cghdesk.gui.theme import line_pen
from cghdesk.gui.views.profile_plot import CAPTION_TOP
from cghdesk.gui.views.view_actions import ViewActions
from cghdesk.gui.views.zoom import RangePlot


class StackedPlot(RangePlot):
    """It has room for its ratios or for its alleles, and not for both."""

    def __init__(self, controller: Controller, actions: ViewActions) -> None:
        super().__init__(controller, actions, "Stacked sample")
        self.caption = ""
        self.state.selection_changed.connect(self._follow_range)

    @property
    def signals(self) -> Signals:
        """The alleles, where the selected findings are copy-neutral, or else all that matter on this chromosome."""
        state = self.state
        if state.sample_view is None or state.plot_data is None:
            return Signals.RATIOS
        unsettled = [finding for finding in state.sample_view.sample.findings if not finding.group.is_settled]
        for findings in (state.selection, unsettled):
            if calls := [finding.call for finding in findings if finding.call.chrom == state.range.chrom]:
                return Signals.ALLELES if all(call.is_neutral for call in calls) else Signals.RATIOS
        return Signals.RATIOS if state.plot_data.has_ratios else Signals.ALLELES

    def _follow_range(self) -> None:
        super()._follow_range()
        self.dress_axis()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        super().draw(painter, frame)
        painter.setPen(line_pen(frame.theme.line))  # parts it from the plot above
        painter.drawLine(QPointF(0, 0), QPointF(frame.width, 0))
        alleles = self.profile.data.alleles if self.profile and self.shows_alleles else None
        # Among alleles, the upper band must stay in sight.
        top = (frame.height - painter.fontMetrics().height()) / 2 + 2 if alleles else CAPTION_TOP
        draw_caption(painter, frame, self.caption, frame.theme.text, top)
        if self.profile and alleles and alleles.conflicts is not None:
            count = int(alleles.conflicts[self.profile.result.positions.within(self.state.range)].sum())
            key = f"● {count:,} not passed on" if count else ""
            draw_caption(painter, frame, key, frame.theme.fail, top, at_right=True)

    def draw_marks(self, painter: QPainter, frame: Frame) -> None:
        """The edges of the shown sample's selected calls, so that the probes between them can be compared."""
        painter.setPen(line_pen(frame.theme.faint, dashed=True))
        for call in (finding.call for finding in self.state.selection if finding.call.chrom == self.state.range.chrom):
            if band := frame.band(call.start, call.end):
                painter.drawRect(band.adjusted(0, -2, 0, 2))  # only its sides show

    def fill_menu(self, menu: QMenu, point: QPointF) -> None:
        menu.addAction(self.view_actions.unstack)
