"""A sample on its way into a file, and what every format must say about it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import build_name
from cghdesk.model.calls import Call
from cghdesk.model.cases import Case
from cghdesk.model.chromosomes import Y, order
from cghdesk.model.coverage import assessed_chromosomes, regions_without_data
from cghdesk.model.errors import ExportError
from cghdesk.model.families import ProposedInheritance
from cghdesk.model.laboratory import LabCount
from cghdesk.model.probes import Design
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import Region
from cghdesk.model.results import Result, Summary
from cghdesk.model.samples import Sample, Status
from cghdesk.model.verdict import Verdict


@dataclass(frozen=True)
class Exported:
    case: Case
    genome: Genome | None
    # These two are called only by the formats that need probe data.
    result: Callable[[], Result | None]
    design: Callable[[], Design]
    with_names: bool = False  # whether the patient's name and date of birth were asked for
    lab_counts: Mapping[Call, LabCount] = field(default_factory=dict)  # those that are available
    proposals: Mapping[Call, ProposedInheritance] = field(default_factory=dict)

    @property
    def sample(self) -> Sample:
        return self.case.sample

    @property
    def build(self) -> str:
        return build_of(self.sample, self.genome)

    @property
    def qc(self) -> QcStatus | None:
        return self.sample.summary.qc if self.sample.summary else None

    @property
    def flags(self) -> str:
        return "; ".join(flag.label for flag in self.sample.flags)

    def unassessed(self) -> list[tuple[Region, str]]:
        """Where a lack of calls does not mean normal, and why: no data, not assessed, failed QC, or the status."""
        summary = self.sample.summary
        lengths = self.genome.lengths if self.genome else {}
        if summary is None:
            return [(Region(chrom, 0, length), self.sample.status) for chrom, length in lengths.items()]
        lengths = {zone.chrom: zone.end for zone in sorted(summary.zones, key=lambda zone: zone.end)} | lengths
        whole = [Region(chrom, 0, length) for chrom, length in lengths.items()]
        if self.sample.verdict is Verdict.NO_RESULT:
            return [(region, "failed QC") for region in whole]
        return _unassessed_parts(summary, whole)

    def probes(self) -> tuple[Result, NDArray[np.bytes_]]:
        """The result, and the name of each of its probes."""
        result = self.result()
        if result is None:
            raise ExportError(f"{self.sample.name} has no result, so it has no probes to export.")
        if not has_probe_ratios(result.summary):
            raise ExportError(f"The markers of {self.sample.name} would tell its genotypes. Export its alleles.")
        return result, self.design().name[result.spot]

    def segments(self) -> Iterator[tuple[Region, int, float]]:
        """Each segment with its probe count and mean. One that bridges a region with no data is cut there."""
        result = self.result() if self.sample.status is Status.ANALYSED else None
        if result is None or not result.summary.has_ratios:
            return
        positions = result.positions
        gaps = [positions.within(region).stop for region in result.summary.no_data]
        for first, last in pairwise(np.unique([*result.breaks, *gaps]).tolist()):
            level = result.levels[np.searchsorted(result.breaks, first, "right") - 1]
            yield positions.span(slice(first, last)), last - first, float(level)


def has_probe_ratios(summary: Summary) -> bool:
    """Whether single probes may be exported. In a list of a person's variants, their very places are genotypes."""
    return summary.has_ratios and not (summary.alleles and summary.alleles.lists_variants)


def build_of(sample: Sample, genome: Genome | None) -> str:
    """The build of a sample's coordinates, installed or not; empty when unknown."""
    if genome:
        return genome.name
    return (sample.summary.genome if sample.summary else "") or sample.source.build or build_name(sample.genome)


def _unassessed_parts(summary: Summary, chromosomes: Sequence[Region]) -> list[tuple[Region, str]]:
    """Of a sample with a result: whole chromosomes, then zones of the others, then their regions with no data."""
    assessed = assessed_chromosomes(summary)
    measured = {zone.chrom for zone in summary.zones}
    skipped = [region for region in chromosomes if region.chrom not in assessed]
    parts = []
    for region in skipped:
        if region.chrom == Y and summary.pairing.sample == "female":
            continue
        parts.append((region, "not assessed" if region.chrom in measured or region.chrom == Y else "no data"))
    parts += [(zone.region, "not assessed") for zone in summary.zones if zone.chrom in assessed and not zone.assessed]
    skipped_names = {region.chrom for region in skipped}
    return parts + [(gap, "no data") for gap in regions_without_data(summary) if gap.chrom not in skipped_names]


def only_sample(samples: Sequence[Exported], format: str) -> Exported:
    if len(samples) != 1:
        raise ExportError(f"A {format} file holds one sample, not {len(samples)}.")
    return samples[0]


def genome_order(region: Region) -> tuple[tuple[int, str], int, int]:
    return order(region.chrom), region.start, region.end
