"""A sample made ready for drawing. It is built on a worker, so that painting reads no file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cghdesk.genome.build import TRACK_COLUMNS, Genome
from cghdesk.genome.tables import Track
from cghdesk.model.cases import Case
from cghdesk.model.probes import Design, Floats, Integers
from cghdesk.model.regions import Region
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.storage.store import Project
from cghdesk.workflow.cases import Cohort, genome_of
from cghdesk.workflow.lab_tracks import tracks_on

NORMAL, GAIN, LOSS = range(3)


class GenomeAxis:
    """Chromosomes laid end to end."""

    def __init__(self, lengths: Mapping[str, int]) -> None:
        self.lengths = dict(lengths)
        self._edges = np.cumsum([0, *lengths.values()])
        self.offsets: dict[str, int] = dict(zip(lengths, self._edges.tolist(), strict=False))
        self.total = int(self._edges[-1])

    def span(self, region: Region) -> tuple[int, int]:
        offset = self.offsets[region.chrom]
        return offset + region.start, offset + min(region.end, self.lengths[region.chrom])

    def whole(self, chrom: str) -> Region:
        return Region(chrom, 0, self.lengths[chrom])

    def place(self, x: float) -> Region:
        """The base at a point of the axis."""
        chrom = list(self.lengths)[int(np.searchsorted(self._edges[1:-1], x, "right"))]
        position = int(np.clip(x - self.offsets[chrom], 0, self.lengths[chrom] - 1))
        return Region(chrom, position, position + 1)


@dataclass(frozen=True, eq=False)
class Prepared:
    """One stage's ratios."""

    clouds: dict[int, tuple[Floats, Floats]]  # x and y, for each kind
    sums: Floats  # running, from 0
    levels: Floats  # of the segments


@dataclass(frozen=True, eq=False)
class Plotted:
    result: Result
    design: Design
    axis: GenomeAxis
    x: Floats  # each probe's middle along the axis, never falling
    kind: Integers  # NORMAL, GAIN or LOSS, by the reported calls
    _prepared: dict[str, Prepared] = field(default_factory=dict)

    def prepared(self, stage: str) -> Prepared:
        if stage not in self._prepared:
            values, breaks = self.result.stage(stage), self.result.breaks
            clouds = {kind: (self.x[mask := self.kind == kind], values[mask]) for kind in (NORMAL, GAIN, LOSS)}
            sums = np.concatenate([[0], np.cumsum(values, dtype=float)])
            levels = self.result.levels if stage == "final" else np.diff(sums[breaks]) / np.diff(breaks)
            self._prepared[stage] = Prepared(clouds, sums, levels)
        return self._prepared[stage]

    def probe_text(self, row: int, stage: str) -> str:
        positions = self.result.positions
        name = self.design.name[self.result.spot[row]].decode(errors="replace") or "Probe"
        return f"{name}\n{positions.span(slice(row, row + 1)).locus}\nlog2 {self.result.stage(stage)[row]:+.3f}"


@dataclass(frozen=True, eq=False)
class SampleView:
    sample: Sample
    case: Case
    cohort: Cohort
    genome: Genome | None = None
    plotted: Plotted | None = None  # None without a result
    tracks: dict[str, Track] = field(default_factory=dict)  # those that the genome has
    lab_tracks: Sequence[tuple[str, Track]] = ()


def load_sample_view(project: Project, key: int, cohort: Cohort | None = None) -> SampleView:
    """`cohort` is used again if it is still that of the sample."""
    sample, result = project.result(key)
    everything = project.samples
    if cohort is None or not cohort.is_of(everything, sample.genome):
        cohort = Cohort(everything, sample.genome)
    case = cohort.case(sample)
    if result is None:
        return SampleView(sample, case, cohort)
    genome, design = genome_of(sample) if result.summary.genome else None, project.design(sample.design)
    lengths = genome.lengths if genome else {}
    axis = GenomeAxis({c: max(lengths.get(c, 0), int(design.end[rows].max())) for c, rows in design.by_chromosome()})
    positions = result.positions
    x = (positions.start + positions.end) / 2
    for chrom, rows in positions.by_chromosome():
        x[rows] += axis.offsets[chrom]
    kind = np.zeros(len(x), np.int8)
    for finding in sorted(sample.findings, key=lambda finding: -finding.call.size):
        if finding.reported:
            kind[positions.within(finding.call)] = GAIN if finding.call.is_gain else LOSS
    tracks = {name: track for name in TRACK_COLUMNS if genome and name != "gc" and (track := genome.track(name))}
    plotted = Plotted(result, design, axis, np.maximum.accumulate(x), kind)
    plotted.prepared("final")
    return SampleView(sample, case, cohort, genome, plotted, tracks, tracks_on(project, sample.genome))
