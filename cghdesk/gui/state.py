"""The one state that drives every view: project, sample, range and selection."""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QObject, Signal

from cghdesk.gui.sample_view import Plotted, SampleView
from cghdesk.gui.theme import LIGHT
from cghdesk.model.probes import Mask
from cghdesk.model.regions import Region
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.storage.store import Project

Tool = Literal["", "add", "split", "baseline"]
NARROWEST = 200  # bp
_MARGIN, _LEAST_MARGIN = 0.8, 30_000  # around a call, so that its normal neighbours show


class State(QObject):
    project_changed = Signal()
    samples_changed = Signal()
    choice_changed = Signal()
    shown_changed = Signal()
    stack_changed = Signal()
    range_changed = Signal()
    selection_changed = Signal()
    highlight_changed = Signal()
    look_changed = Signal()
    tool_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.current = 0  # the sample that is shown, or is being loaded
        self.chosen: list[int] = []
        self.shown: SampleView | None = None
        self.stack: list[SampleView] = []
        self.range = Region("chr1", 0, 1)
        self.selection: tuple[Finding, ...] = ()
        self.highlight: Mask | None = None
        self.tool: Tool = ""
        self.theme = LIGHT
        self.stage = "final"
        self.height = 0.0  # of the log2 axis, either side of zero; 0 fits it to the sample
        self.hidden: set[str] = set()  # tracks and lines that are switched off

    @property
    def samples(self) -> dict[int, Sample]:
        return self.project.samples if self.project else {}

    @property
    def plotted(self) -> Plotted | None:
        return self.shown.plotted if self.shown else None

    @property
    def writable(self) -> bool:
        return self.project is not None and not self.project.read_only

    @property
    def editable(self) -> bool:
        """Whether the shown sample may be changed."""
        shown = self.shown
        return self.writable and shown is not None and shown.sample.id == self.current and not shown.sample.signed

    def show(self, shown: SampleView | None) -> None:
        old, selected = self.shown, self.selection
        same_sample = bool(old and shown and old.sample.id == shown.sample.id)
        self.shown, self.selection, self.highlight = shown, (), None
        if shown and shown.plotted:
            axis = shown.plotted.axis
            if same_sample:
                self.selection = _successors(selected, old.sample.findings if old else (), shown.sample.findings)
            # The range stays from sample to sample, so that one locus can be compared, unless it would show nothing.
            fits = self.range.chrom in axis.lengths and self.range.start < axis.lengths[self.range.chrom]
            if not (old and old.plotted and fits and old.sample.genome == shown.sample.genome):
                calls = [finding.call for finding in shown.sample.findings if finding.reported]
                self.range = axis.whole(
                    max(calls, key=lambda call: call.z).chrom if calls else next(iter(axis.lengths))
                )
            self.range = self._inside(self.range)
        if not same_sample:
            self.set_tool("")
        self.shown_changed.emit()
        self.range_changed.emit()
        self.selection_changed.emit()

    def _inside(self, region: Region) -> Region:
        length = self.plotted.axis.lengths[region.chrom] if self.plotted else region.end
        size = min(max(region.size, NARROWEST), length)
        start = min(max(region.start - max(size - region.size, 0) // 2, 0), length - size)
        return Region(region.chrom, start, start + size)

    def set_range(self, region: Region) -> None:
        if self.plotted and region.chrom in self.plotted.axis.lengths and self._inside(region) != self.range:
            self.range = self._inside(region)
            self.range_changed.emit()

    def zoom(self, factor: float, about: float | None = None) -> None:
        chrom, start, end = self.range.chrom, self.range.start, self.range.end
        about = (start + end) / 2 if about is None else about
        factor = max(factor, NARROWEST / self.range.size)
        self.set_range(Region(chrom, round(about + (start - about) * factor), round(about + (end - about) * factor)))

    def pan(self, bases: float) -> None:
        self.set_range(Region(self.range.chrom, self.range.start + round(bases), self.range.end + round(bases)))

    def around(self, region: Region, probes: int = 15) -> Region:
        """A region with enough of its surroundings to judge it."""
        margin = max(int(region.size * _MARGIN), _LEAST_MARGIN)
        if self.plotted and (spacing := self.plotted.axis.total // len(self.plotted.x)):
            margin = max(margin, probes * spacing)
        return Region(region.chrom, region.start - margin, region.end + margin)

    def select(self, findings: Sequence[Finding], zoom: bool = False) -> None:
        if tuple(findings) != self.selection:
            self.selection = tuple(findings)
            self.selection_changed.emit()
        if zoom and findings:
            self.set_range(self.around(findings[0].call))

    def set_highlight(self, probes: Mask | None) -> None:
        self.highlight = probes
        self.highlight_changed.emit()

    def set_tool(self, tool: Tool) -> None:
        if tool != self.tool:
            self.tool = tool
            self.tool_changed.emit()


def _successors(selected: Sequence[Finding], old: Sequence[Finding], new: Sequence[Finding]) -> tuple[Finding, ...]:
    """What to select after a change: a call that was just drawn, or what became of the selected ones."""
    known = {finding.edit.region for finding in old if finding.edit and finding.edit.drawn}
    if fresh := [
        finding for finding in new if finding.edit and finding.edit.drawn and finding.edit.region not in known
    ]:
        return (fresh[0],)
    kept = [f for f in new if any(f.call.reciprocal_overlap(other.call) > 0.5 for other in selected)]
    return tuple(kept)
