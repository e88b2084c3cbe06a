"""A sample made ready for drawing. It is built on a worker, so that painting reads no file."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from cghdesk.genome.build import DOSAGE_NAME_COLUMNS, TRACK_COLUMNS, Genome
from cghdesk.genome.tables import Track
from cghdesk.interpretation.evidence import knowledge_releases
from cghdesk.interpretation.places import find_place
from cghdesk.model.calls import CallType, Direction
from cghdesk.model.cases import Case
from cghdesk.model.chromosomes import order
from cghdesk.model.errors import InputError, SettingsError
from cghdesk.model.genotypes import Genotypes
from cghdesk.model.probes import Design, Floats, Genotype, Integers, Mask
from cghdesk.model.ranking import triage_rank
from cghdesk.model.regions import Region
from cghdesk.model.results import Result
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted
from cghdesk.workflow.cases import Cohort, LoadedCase, chromosome_lengths
from cghdesk.workflow.workbench import Workbench

FINAL_STAGE = "final"  # the stage whose ratios are segmented and called
_LONGEST_QUOTE = 60  # characters of what the user typed, in a message
_GENOTYPE_SPREAD = 0.11  # either side of a genotype's row, so that the row's shade shows how many markers it has
_OVERSHOOT_PERCENTILE = 97
_MOST_OVERSHOOT = 0.25


class ProbeState(IntEnum):
    """What the calls say about a probe. It sets the probe's colour."""

    NORMAL = 0
    GAIN = 1
    LOSS = 2
    AMPLIFIED = 3
    NEUTRAL = 4  # only among the alleles, for its ratios are normal
    SETTLED_GAIN = 5  # common or set aside
    SETTLED_LOSS = 6


_PROBE_STATES = {Direction.GAIN: ProbeState.GAIN, Direction.LOSS: ProbeState.LOSS}
_SETTLED_STATES = {Direction.GAIN: ProbeState.SETTLED_GAIN, Direction.LOSS: ProbeState.SETTLED_LOSS}


class GenomeAxis:
    """Chromosomes laid end to end."""

    def __init__(self, lengths: Mapping[str, int]) -> None:
        self.lengths = dict(lengths)
        self._edges = np.cumsum([0, *lengths.values()])
        self.offsets: dict[str, int] = dict(zip(lengths, self._edges.tolist(), strict=False))
        self.total = int(self._edges[-1])

    def span(self, region: Region) -> tuple[int, int]:
        """Where a region starts and ends on the axis."""
        offset = self.offsets[region.chrom]
        return offset + region.start, offset + min(region.end, self.lengths[region.chrom])

    def whole(self, chrom: str) -> Region:
        return Region(chrom, 0, self.lengths[chrom])

    def base_at(self, x: float) -> Region:
        chrom = list(self.lengths)[int(np.searchsorted(self._edges[1:-1], x, "right"))]
        position = int(np.clip(x - self.offsets[chrom], 0, self.lengths[chrom] - 1))
        return Region(chrom, position, position + 1)

    def chromosome_at(self, x: float) -> Region:
        return self.whole(self.base_at(x).chrom)


def axis_of_samples(samples: Sequence[Sample]) -> GenomeAxis | None:
    """None when no sample has a result."""
    lengths: dict[str, int] = {}
    for sample in samples:
        for zone in sample.summary.zones if sample.summary else ():
            lengths[zone.chrom] = max(lengths.get(zone.chrom, 0), zone.end)
    return GenomeAxis({chrom: lengths[chrom] for chrom in sorted(lengths, key=order)}) if lengths else None


@dataclass(frozen=True, eq=False)
class StageData:
    """The log2 ratios of one stage, in the forms that are drawn."""

    points: dict[ProbeState, tuple[Floats, Floats]]  # x and y
    partial_sums: Floats  # starting with 0
    segment_levels: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class AlleleData:
    """The alleles, in the forms that are drawn."""

    y: Floats  # each probe's B allele frequency, or else its genotype's row at 0, ½ or 1; NaN where it has neither
    are_genotypes: bool
    overshoot: float  # how far the homozygous markers reach beyond 0 and 1
    points: dict[ProbeState, tuple[Floats, Floats]]  # x and y
    conflicts: Mask | None = None  # of a parent: where the child has none of its alleles


@dataclass(frozen=True, eq=False, kw_only=True)
class PlotData:
    """A result, with its probes placed on the genome axis."""

    result: Result
    design: Design | None  # it names the probes, which a report has no need of
    axis: GenomeAxis
    x: Floats  # each probe's middle along the axis, never falling
    probe_states: Integers  # values of ProbeState
    alleles: AlleleData | None = None
    _stages: dict[str, StageData] = field(default_factory=dict)

    @property
    def has_ratios(self) -> bool:
        return self.result.summary.has_ratios

    def stage_data(self, stage: str) -> StageData:
        if stage not in self._stages:
            self._stages[stage] = self._compute_stage(stage)
        return self._stages[stage]

    def _compute_stage(self, stage: str) -> StageData:
        log2 = self.result.stage(stage)
        points = {}
        for state in ProbeState:
            in_state = self.probe_states == state.value
            points[state] = (self.x[in_state], log2[in_state])
        sums = np.concatenate([[0], np.cumsum(log2, dtype=float)])
        breaks = self.result.breaks
        levels = self.result.levels if stage == FINAL_STAGE else np.diff(sums[breaks]) / np.diff(breaks)
        return StageData(points, sums, levels)

    def reach_of_neighbours(self, region: Region, probes: int) -> int:
        """The bases beside a region that hold so many probes, on its sparser side.

        It is no more than at the design's mean spacing, so that a gap or a chromosome's end does not widen it.
        """
        start, end = self.axis.span(region)
        first, after = np.searchsorted(self.x, [start, end])
        left = start - self.x[max(first - probes, 0)]
        right = self.x[min(after + probes, len(self.x)) - 1] - end
        return int(min(max(left, right), probes * self.axis.total // len(self.x)))

    def probe_text(self, row: int, stage: str) -> str:
        name = self.design.name[self.result.spot[row]].decode(errors="replace") if self.design else ""
        locus = self.result.positions.span(slice(row, row + 1)).locus
        lines = [name or "Probe", locus]
        if self.has_ratios:
            lines.append(f"log2 {self.result.stage(stage)[row]:+.3f}")
        share, genotype = self.result.allele_share, self.result.genotype
        if share is not None and np.isfinite(share[row]):
            lines.append(f"B allele frequency {share[row]:z.2f}")
        elif genotype is not None and genotype[row] != Genotype.NO_CALL:
            lines.append(f"Genotype {Genotype(genotype[row]).name}")
        return "\n".join(lines)


@dataclass(frozen=True, eq=False, kw_only=True)
class SampleView:
    """All that the views show of one sample."""

    loaded: LoadedCase  # the tables for its evidence have been read
    releases: dict[str, str] = field(default_factory=dict)  # of those tables, by title
    hides_too_much: bool = False  # today's triage would show a call that is folded away
    genome: Genome | None = None
    plot_data: PlotData | None = None  # None without a result
    tracks: dict[str, Track] = field(default_factory=dict)  # those that the genome has
    lab_tracks: Sequence[tuple[str, Track]] = ()

    @property
    def case(self) -> Case:
        return self.loaded.case

    @property
    def sample(self) -> Sample:
        return self.case.sample

    @property
    def cohort(self) -> Cohort:
        return self.loaded.cohort

    def whole_of(self, finding: Finding) -> tuple[Finding, ...]:
        """It and those that are one finding with it and stand in its group, the leading one first."""
        if not finding.part_of:
            return (finding,)
        parts = (each for each in self.sample.findings if (each.label, each.group) == (finding.label, finding.group))
        return tuple(sorted(parts, key=triage_rank))

    def is_whole(self, findings: Sequence[Finding]) -> bool:
        """Whether they are several, and just the parts of one finding."""
        return len(findings) > 1 and {each.call for each in findings} == {
            each.call for each in self.whole_of(findings[0])
        }

    def find_place(self, text: str) -> Region:
        """The gene, band, chromosome or position that the user typed. Raises InputError if it cannot be shown."""
        region = find_place(text, self.genome)
        if region is None:
            quote = text.strip()[:_LONGEST_QUOTE]
            names = "a gene, a band" if self.genome else "a chromosome"
            raise InputError(f"'{quote}' was not found. Type {names} or a position such as chr7:1,000-2,000.")
        if self.plot_data is None or region.chrom not in self.plot_data.axis.lengths:
            raise InputError(f"This sample has no probes on {region.chrom}.")
        return region


def whole_name(parts: Sequence[Finding]) -> str:
    """Triploidy, XXY (23 calls)."""
    return f"{parts[0].label} ({counted(len(parts), 'call')})"


def why_no_plot(sample_view: SampleView | None) -> str:
    """What a plot says in place of the sample. Empty when there is something to draw."""
    if sample_view is None:
        return "No sample is shown."
    if sample_view.plot_data:
        return ""
    return "This sample failed, so it has no result." if sample_view.sample.message else "Not analysed yet."


def load_sample_view(bench: Workbench, key: int) -> SampleView:
    loaded = bench.cases.load(key)
    sample = loaded.case.sample
    if loaded.result is None or loaded.design is None:
        return SampleView(loaded=loaded)
    axis = GenomeAxis(chromosome_lengths(loaded.design, loaded.genome))
    loaded.read_evidence_tables()
    return SampleView(
        loaded=loaded,
        releases=knowledge_releases(loaded.genome, sample.kind),
        hides_too_much=_hides_too_much(bench, sample),
        genome=loaded.genome,
        plot_data=make_plot_data(sample.findings, loaded.result, axis, loaded.design),
        tracks=_annotation_tracks(loaded.genome, loaded) if loaded.genome else {},
        lab_tracks=bench.tracks.on(sample.genome),
    )


def parent_view(loaded: LoadedCase, child: Result | None) -> SampleView:
    """Only enough to draw it under its child."""
    assert loaded.result is not None and loaded.design is not None
    axis = GenomeAxis(chromosome_lengths(loaded.design, loaded.genome))
    plot_data = make_plot_data(loaded.case.sample.findings, loaded.result, axis, loaded.design)
    own = loaded.result.genotype
    if plot_data.alleles and own is not None and child and child.genotype is not None:
        childs = Genotypes("", child.positions, child.genotype).at(loaded.result.positions)
        conflicts = (childs != Genotype.NO_CALL) & (own != Genotype.NO_CALL) & (np.abs(own - childs) == 2)
        plot_data = replace(plot_data, alleles=replace(plot_data.alleles, conflicts=conflicts))
    return SampleView(loaded=loaded, genome=loaded.genome, plot_data=plot_data)


def _hides_too_much(bench: Workbench, sample: Sample) -> bool:
    """A rule that cannot be read must not keep a sample from being shown. Signing will name it."""
    with suppress(SettingsError):
        return bench.earlier_cases.hides_too_much(sample)
    return False


def _annotation_tracks(genome: Genome, loaded: LoadedCase) -> dict[str, Track]:
    """The germ line's dosage sensitivity says nothing of a tumour."""
    left_out = ("gc", *DOSAGE_NAME_COLUMNS) if loaded.tumour else ("gc",)
    tracks = {name: genome.track(name) for name in TRACK_COLUMNS if name not in left_out} | {
        "genes": loaded.ranked_genes
    }
    return {name: track for name, track in tracks.items() if track}


def make_plot_data(
    findings: Sequence[Finding], result: Result, axis: GenomeAxis, design: Design | None = None
) -> PlotData:
    positions = result.positions
    x = (positions.start + positions.end) / 2
    for chrom, rows in positions.by_chromosome():
        x[rows] += axis.offsets[chrom]
    states = np.full(len(x), ProbeState.NORMAL, np.int8)
    # Largest first, so that a call inside another keeps its own colour.
    for finding in sorted(findings, key=lambda finding: -finding.call.size):
        if finding.is_called and not finding.call.is_neutral:
            states[positions.within(finding.call)] = _probe_state(finding)
    x = np.maximum.accumulate(x)
    alleles = _allele_data(findings, result, x, states)
    plot_data = PlotData(result=result, design=design, axis=axis, x=x, probe_states=states, alleles=alleles)
    plot_data.stage_data(FINAL_STAGE)  # now, while we are on the worker
    return plot_data


def _probe_state(finding: Finding) -> ProbeState:
    if finding.group.is_settled:
        return _SETTLED_STATES[finding.call.direction]
    if finding.call.type is CallType.AMPLIFICATION:
        return ProbeState.AMPLIFIED
    return _PROBE_STATES[finding.call.direction]


def _markers_without_dna(findings: Sequence[Finding], result: Result) -> Mask:
    """Those of a woman's Y, whose alleles are only noise. Where a finding says that she has some of it, they count."""
    markers = np.zeros(len(result.positions.start), bool)
    for zone in result.summary.zones:
        if zone.normal_copies == 0 and not any(finding.call.overlap(zone) for finding in findings):
            markers[result.positions.within(zone)] = True
    return markers


def _allele_data(findings: Sequence[Finding], result: Result, x: Floats, ratio_states: Integers) -> AlleleData | None:
    if result.genotype is None:
        return None
    y = result.allele_share
    if y is None:
        spread = np.random.default_rng(0).uniform(-_GENOTYPE_SPREAD, _GENOTYPE_SPREAD, len(x))
        y = np.where(result.genotype == Genotype.NO_CALL, np.nan, result.genotype / 2 + spread).astype(np.float32)
    y = np.where(_markers_without_dna(findings, result), np.nan, y)
    states = ratio_states.copy()
    for finding in findings:
        if finding.is_called and finding.call.is_neutral and not finding.group.is_settled:
            within = states[result.positions.within(finding.call)]
            within[within == ProbeState.NORMAL] = ProbeState.NEUTRAL
    has_value = np.isfinite(y)
    points = {}
    for state in ProbeState:
        rows = has_value & (states == state.value)
        points[state] = (x[rows], y[rows])
    reach = np.percentile(np.abs(y[has_value] - 0.5), _OVERSHOOT_PERCENTILE) if has_value.any() else 0
    overshoot = float(np.clip(reach - 0.5, 0, _MOST_OVERSHOOT))
    return AlleleData(y=y, are_genotypes=result.allele_share is None, overshoot=overshoot, points=points)
