"""The one state that drives every view: project, sample, range and selection."""

from collections.abc import Iterable, Sequence
from enum import Enum, StrEnum, auto

from PySide6.QtCore import QObject, Signal

from cghdesk.gui.sample_view import FINAL_STAGE, GenomeAxis, PlotData, SampleView
from cghdesk.gui.theme import LIGHT, Theme
from cghdesk.model.calls import Call
from cghdesk.model.families import Relation
from cghdesk.model.laboratory import EarlierCalls, LabCount, Matches
from cghdesk.model.probes import Mask
from cghdesk.model.regions import Region
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.workflow.families.parents import Family
from cghdesk.workflow.workbench import Workbench

_NARROWEST_RANGE = 200  # bp
_MARGIN_SHARE = 0.8  # of a call's size, on either side, so that its normal neighbours show
_LEAST_MARGIN = 30_000  # bp
_SAME_CALL_OVERLAP = 0.5  # reciprocal; with more, a call after a change is taken for the one before it


class Tool(Enum):
    """What the next click or drag in a view does."""

    NONE = auto()
    DRAW_CALL = auto()
    SPLIT_CALL = auto()
    PICK_BASELINE = auto()


class Workspace(StrEnum):
    """The values are stored in the preferences."""

    ANALYSIS = auto()
    REVIEW = auto()


class State(QObject):
    """Read the attributes freely, but change them through the methods, which alone emit the signals."""

    project_changed = Signal()
    samples_changed = Signal()
    choice_changed = Signal()  # current_id or chosen_ids
    sample_view_changed = Signal()
    stack_changed = Signal()
    counts_changed = Signal()  # lab_counts or lab_problem
    matches_changed = Signal()
    earlier_calls_changed = Signal()
    family_changed = Signal()
    range_changed = Signal()
    selection_changed = Signal()
    highlight_changed = Signal()
    look_changed = Signal()  # theme, stage, axis_height, hidden or by_population
    tool_changed = Signal()
    workspace_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.bench: Workbench | None = None
        # As the window last showed them. A worker may since have changed or removed some.
        self.samples: dict[int, Sample] = {}
        self.current_id = 0  # the sample that is shown, or is being loaded; 0 for none
        self.chosen_ids: list[int] = []  # the samples selected in the list
        self.sample_view: SampleView | None = None
        self.stack: list[SampleView] = []  # samples drawn under the shown one
        # These arrive after the sample itself, which never waits for them.
        self.lab_problem = ""  # why the laboratory's database is unavailable
        self.matches: dict[Call, Matches] = {}  # the first few earlier cases of a call that has been selected
        self.earlier_calls: EarlierCalls | None = None  # on one chromosome
        self.family = Family()
        self.parents: dict[Relation, SampleView] = {}
        self.range = Region("chr1", 0, 1)
        self.selection: tuple[Finding, ...] = ()
        self.highlight: Mask | None = None  # the probes marked in the MA or contour plot
        self.tool = Tool.NONE
        self.workspace = Workspace.ANALYSIS
        self.theme = LIGHT
        self.stage = FINAL_STAGE
        self.axis_height = 0.0  # of the log2 axis, either side of zero; 0 fits it to the sample
        self.hidden: frozenset[str] = frozenset()  # tracks and lines that are switched off
        self.by_population = False  # whether probes have their population's colour, and not their call's

    @property
    def current_sample(self) -> Sample | None:
        return self.samples.get(self.current_id)

    @property
    def plot_data(self) -> PlotData | None:
        return self.sample_view.plot_data if self.sample_view else None

    @property
    def lab_counts(self) -> dict[Call, LabCount]:
        """Of the shown sample, as far as they are known."""
        return self.bench.earlier_cases.counts_of(self.sample_view.sample) if self.bench and self.sample_view else {}

    @property
    def writable(self) -> bool:
        return self.bench is not None and not self.bench.read_only

    @property
    def editable(self) -> bool:
        """Whether the shown sample may be changed."""
        if not self.writable or self.sample_view is None:
            return False
        sample = self.sample_view.sample
        return sample.id == self.current_id and not sample.signed

    def set_bench(self, bench: Workbench | None) -> None:
        self.bench = bench
        self.samples = {}
        self.current_id = 0
        self.chosen_ids = []
        self.stack = []
        self.set_sample_view(None)
        self.project_changed.emit()
        self.stack_changed.emit()

    def announce_project_change(self) -> None:
        """For a change that the state cannot see, such as a new path or a new reference panel."""
        self.project_changed.emit()

    def set_samples(self, samples: dict[int, Sample]) -> None:
        self.samples = samples
        self.chosen_ids = [key for key in self.chosen_ids if key in samples]
        self.samples_changed.emit()

    def choose_samples(self, current_id: int, chosen_ids: Iterable[int] = ()) -> None:
        """Without `chosen_ids`, the current sample alone is chosen."""
        self.current_id = current_id
        self.chosen_ids = list(chosen_ids)
        if current_id and not self.chosen_ids:
            self.chosen_ids = [current_id]
        self.choice_changed.emit()

    def set_stack(self, stack: Iterable[SampleView]) -> None:
        self.stack = list(stack)
        self.stack_changed.emit()

    def announce_counts(self, problem: str) -> None:
        self.lab_problem = problem
        self.counts_changed.emit()

    def set_matches(self, matches: dict[Call, Matches]) -> None:
        self.matches = matches
        self.matches_changed.emit()

    def set_earlier_calls(self, calls: EarlierCalls | None) -> None:
        self.earlier_calls = calls
        self.earlier_calls_changed.emit()

    def set_family(self, family: Family, parents: dict[Relation, SampleView]) -> None:
        self.family = family
        self.parents = parents
        self.family_changed.emit()

    def set_sample_view(self, new: SampleView | None) -> None:
        old = self.sample_view
        same_sample = old is not None and new is not None and old.sample.id == new.sample.id
        self.sample_view = new
        self.highlight = None
        if same_sample and old and new and new.plot_data:
            self.selection = _selection_after_change(self.selection, old.sample.findings, new.sample.findings)
        else:
            self.selection = ()
        if new and new.plot_data:
            # The range stays from sample to sample, so that one locus can be compared, unless it would show nothing.
            axis = new.plot_data.axis
            same_genome = old and old.plot_data and old.sample.genome == new.sample.genome
            on_axis = self.range.chrom in axis.lengths and self.range.start < axis.lengths[self.range.chrom]
            self.range = _clamp(self.range if same_genome and on_axis else _first_range(new.sample, axis), axis)
            if not same_sample and (leading := self._findings_to_show()):
                self.selection = leading
                self.range = _clamp(self.with_margin(leading[0].call), axis)
        if not same_sample:
            self.set_tool(Tool.NONE)
            self.matches = {}
            self.earlier_calls = None
            self.family = Family()
            self.parents = {}
        self.sample_view_changed.emit()
        self.range_changed.emit()
        self.selection_changed.emit()

    def set_workspace(self, workspace: Workspace) -> None:
        if workspace is not self.workspace:
            self.workspace = workspace
            self.workspace_changed.emit()
            if not self.selection and (leading := self._findings_to_show()):
                self.select(leading, zoom=True)

    def _findings_to_show(self) -> tuple[Finding, ...]:
        """Review opens on a sample's leading finding, with all its parts. Analysis keeps its range."""
        sample_view = self.sample_view if self.workspace is Workspace.REVIEW else None
        leading = sample_view.sample.leading_finding if sample_view else None
        return sample_view.whole_of(leading) if sample_view and leading else ()

    def set_range(self, region: Region) -> None:
        if self.plot_data is None or region.chrom not in self.plot_data.axis.lengths:
            return
        region = _clamp(region, self.plot_data.axis)
        if region != self.range:
            self.range = region
            self.range_changed.emit()

    def zoom(self, factor: float, about: float | None = None) -> None:
        """Multiplies the range's size by `factor`. The position `about`, or else the middle, stays put."""
        if about is None:
            about = (self.range.start + self.range.end) / 2
        factor = max(factor, _NARROWEST_RANGE / self.range.size)
        start = round(about + (self.range.start - about) * factor)
        end = round(about + (self.range.end - about) * factor)
        self.set_range(Region(self.range.chrom, start, end))

    def pan(self, bases: float) -> None:
        self.set_range(Region(self.range.chrom, self.range.start + round(bases), self.range.end + round(bases)))

    def with_margin(self, region: Region, probes: int = 15) -> Region:
        """A region with enough of its surroundings to judge it: about `probes` on either side, or more."""
        margin = max(int(region.size * _MARGIN_SHARE), _LEAST_MARGIN)
        if self.plot_data:
            margin = max(margin, self.plot_data.reach_of_neighbours(region, probes))
        return Region(region.chrom, region.start - margin, region.end + margin)

    def select(self, findings: Sequence[Finding], zoom: bool = False) -> None:
        if tuple(findings) != self.selection:
            self.selection = tuple(findings)
            self.selection_changed.emit()
        if zoom and findings:
            self.set_range(self.with_margin(findings[0].call))

    def set_highlight(self, probes: Mask | None) -> None:
        self.highlight = probes
        self.highlight_changed.emit()

    def set_tool(self, tool: Tool) -> None:
        if tool is not self.tool:
            self.tool = tool
            self.tool_changed.emit()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.look_changed.emit()

    def set_stage(self, stage: str) -> None:
        self.stage = stage
        self.look_changed.emit()

    def set_axis_height(self, height: float) -> None:
        self.axis_height = height
        self.look_changed.emit()

    def set_by_population(self, by_population: bool) -> None:
        self.by_population = by_population
        self.look_changed.emit()

    def set_hidden(self, names: Iterable[str]) -> None:
        self.hidden = frozenset(names)
        self.look_changed.emit()


def _clamp(region: Region, axis: GenomeAxis) -> Region:
    """Widens a region that is too narrow, and moves it inside its chromosome."""
    length = axis.lengths[region.chrom]
    size = min(max(region.size, _NARROWEST_RANGE), length)
    widening = max(size - region.size, 0)
    start = min(max(region.start - widening // 2, 0), length - size)
    return Region(region.chrom, start, start + size)


def _first_range(sample: Sample, axis: GenomeAxis) -> Region:
    """The chromosome of the leading finding, or else the first."""
    leading = sample.leading_finding
    return axis.whole(leading.call.chrom if leading else next(iter(axis.lengths)))


def _selection_after_change(
    selection: Sequence[Finding], old: Sequence[Finding], new: Sequence[Finding]
) -> tuple[Finding, ...]:
    """A call that was just drawn, or else what became of the selected ones."""
    calls = {finding.call for finding in selection}
    unmoved = tuple(finding for finding in new if finding.call in calls)
    drawn_before = {finding.edit.region for finding in old if finding.edit and finding.edit.drawn}
    for finding in new:
        if finding.edit and finding.edit.drawn and finding.edit.region not in drawn_before:
            return (finding,)
    if len(unmoved) == len(selection):
        return unmoved
    return tuple(
        finding
        for finding in new
        if any(finding.call.reciprocal_overlap(selected.call) > _SAME_CALL_OVERLAP for selected in selection)
    )
