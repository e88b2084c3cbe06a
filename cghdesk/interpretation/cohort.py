"""A project's samples seen together: recurring calls, gain and loss frequency, a heat map, and the embryo grid.

A cohort is each sample's reported calls, or None for a sample with no result. Samples are known by their place in it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from cghdesk.model.calls import Call
from cghdesk.model.chromosomes import Y, order, short
from cghdesk.model.coverage import assessed_chromosomes, sex_chromosomes_assessed
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import Region
from cghdesk.model.samples import Sample, Status
from cghdesk.model.verdict import Verdict

Cohort = Sequence[Sequence[Call] | None]
SAME_CHANGE = 0.5  # the reciprocal overlap at which two calls are usually taken for one variant


class _Calls:
    """The calls of one direction on one chromosome, by start."""

    def __init__(self, found: list[tuple[int, Call]]) -> None:
        self.found = sorted(found, key=lambda pair: pair[1].start)
        table = np.array([(sample, call.start, call.end) for sample, call in self.found], np.int64).reshape(-1, 3)
        self.sample, self.start, self.end = np.ascontiguousarray(table.T)


def _grouped(samples: Cohort) -> dict[tuple[str, bool], _Calls]:
    groups = defaultdict(list)
    for sample, calls in enumerate(samples):
        for call in calls or ():
            groups[call.chrom, call.is_gain].append((sample, call))
    return {key: _Calls(found) for key, found in groups.items()}


class CallIndex:
    """Build it once for a cohort, and ask it about every call."""

    def __init__(self, samples: Cohort) -> None:
        self._groups, self._samples = _grouped(samples), len(samples)
        # Edges lie on probes, so the carriers of a common variant ask the same question.
        self._carriers = cache(self._find_carriers)

    def seen(self, call: Call, leave_out: int | None = None) -> int:
        """How many samples have the same change."""
        carriers = self._carriers(call.chrom, call.is_gain, call.start, call.end)
        return carriers.bit_count() - (0 if leave_out is None else carriers >> leave_out & 1)

    def _find_carriers(self, chrom: str, gain: bool, start: int, end: int) -> int:
        """One bit for each sample."""
        group, size = self._groups.get((chrom, gain)), end - start
        if group is None:
            return 0
        # Only a call that starts between these can share enough.
        limits = (start - int(size / SAME_CHANGE) + size - 1, end - int(size * SAME_CHANGE) + 1)
        near = slice(*group.start.searchsorted(limits).tolist())
        starts, ends = group.start[near], group.end[near]
        shared = np.minimum(ends, end) - np.maximum(starts, start)
        carries = np.zeros(self._samples, bool)
        carries[group.sample[near][shared >= SAME_CHANGE * np.maximum(ends - starts, size)]] = True
        return int.from_bytes(np.packbits(carries, bitorder="little").tobytes(), "little")

    def overlapping(self, region: Region, leave_out: int | None = None) -> list[tuple[int, Call]]:
        """Each call that touches a region, with its sample, by sample and start."""
        found = [
            group.found[row]
            for gain in (False, True)
            if (group := self._groups.get((region.chrom, gain)))
            for row in np.flatnonzero((group.start < region.end) & (group.end > region.start))
        ]
        return sorted((pair for pair in found if pair[0] != leave_out), key=lambda pair: (pair[0], pair[1].start))


@dataclass(frozen=True, eq=False)
class Frequency:
    """Steps along a chromosome: from `edges[i]` to `edges[i + 1]`, the share of samples with a gain and a loss."""

    edges: Integers
    gain: Floats
    loss: Floats


def frequencies(samples: Cohort) -> dict[str, Frequency]:
    """For each chromosome that has a call. Samples with no result do not count."""
    groups, analysed = _grouped(samples), sum(calls is not None for calls in samples)
    found = {}
    for chrom in sorted({chrom for chrom, _ in groups}, key=order):
        spans = [_disjoint(groups.get((chrom, gain)) or _Calls([])) for gain in (True, False)]
        edges = np.unique(np.concatenate([ends for span in spans for ends in span]))
        gain, loss = (
            (starts.searchsorted(edges[:-1], "right") - ends.searchsorted(edges[:-1], "right")) / analysed
            for starts, ends in spans
        )
        found[chrom] = Frequency(edges, gain, loss)
    return found


def _disjoint(calls: _Calls) -> tuple[Integers, Integers]:
    """Sorted starts and sorted ends, trimmed so that a sample counts once where its own calls overlap."""
    reached: dict[int, int] = {}
    spans = []
    for sample, call in calls.found:
        start = max(call.start, reached.get(sample, 0))
        if start < call.end:
            spans.append((start, call.end))
            reached[sample] = call.end
    starts, ends = np.sort(np.array(spans, np.int64).reshape(-1, 2).T)
    return starts, ends


def heat_map(
    samples: Cohort, lengths: Mapping[str, int], bins: int, no_data: Sequence[Sequence[Region]] = ()
) -> Floats:
    """Samples by equal bins over the chromosomes laid end to end: each call's log2 from its expected level.

    It is 0 where nothing was called, and NaN for no result or no data. A call fills every bin that it touches, and a
    small one is drawn over a large one.
    """
    offsets = dict(zip(lengths, np.cumsum([0, *lengths.values()]).tolist(), strict=False))
    total = sum(lengths.values())

    def columns(region: Region) -> slice:
        if region.chrom not in offsets:
            return slice(0, 0)
        offset, last = offsets[region.chrom], lengths[region.chrom] - 1
        first, final = offset + min(region.start, last), offset + min(region.end - 1, last)
        return slice(first * bins // total, final * bins // total + 1)

    matrix = np.zeros((len(samples), bins), np.float32)
    for row, regions in zip(matrix, no_data, strict=False):
        for region in regions:
            row[columns(region)] = np.nan
    for row, calls in zip(matrix, samples, strict=True):
        if calls is None:
            row[:] = np.nan
        for call in sorted(calls or (), key=lambda call: -call.size):
            row[columns(call)] = call.log2 - call.expected_log2
    return matrix


ChromosomeState = Literal[
    "normal",
    "gain",
    "loss",
    "segmental gain",
    "segmental loss",
    "segmental gain and loss",
    "not assessed",
    "no result",
]
Ploidy = Literal["euploid", "aneuploid", "segmental", "review", "no result"]


@dataclass(frozen=True)
class Embryo:
    name: str
    result: Ploidy  # euploid only when every chromosome was counted
    chromosomes: dict[str, ChromosomeState]
    note: str  # the outcome in words, which says why there is no result


def embryo_grid(samples: Sequence[Sample], chromosomes: Sequence[str]) -> list[Embryo]:
    return [_embryo(sample, chromosomes) for sample in samples]


def _embryo(sample: Sample, chromosomes: Sequence[str]) -> Embryo:
    summary = sample.summary
    if sample.status is not Status.ANALYSED or summary is None or summary.qc is QcStatus.FAIL:
        return Embryo(sample.name, "no result", dict.fromkeys(chromosomes, "no result"), sample.outcome)
    calls = defaultdict(list)
    for finding in sample.findings:
        if finding.reported:
            calls[finding.call.chrom].append(finding.call)
    assessed, sex_assessed = assessed_chromosomes(summary), sex_chromosomes_assessed(summary)
    if sex_assessed and summary.pairing.sample == "female":
        assessed.add(Y)  # its absence is what made the sample female
    states: dict[str, ChromosomeState] = {
        chrom: _state(calls[chrom]) if chrom in calls else "normal" if chrom in assessed else "not assessed"
        for chrom in chromosomes
    }
    result: Ploidy = "euploid" if sample.verdict is Verdict.NORMAL else "review"
    if calls:
        result = "aneuploid" if any(call.whole_chromosome for on in calls.values() for call in on) else "segmental"
    mosaics = [
        f"{short(call.chrom)} mosaic in about {call.mosaic_fraction:.0%} of cells"
        for on in calls.values()
        for call in on
        if call.mosaic_fraction is not None
    ]
    return Embryo(sample.name, result, states, "; ".join([sample.outcome, *mosaics]))


def _state(calls: list[Call]) -> ChromosomeState:
    for call in calls:
        if call.whole_chromosome:
            return "gain" if call.is_gain else "loss"
    if len({call.is_gain for call in calls}) > 1:
        return "segmental gain and loss"
    return "segmental gain" if calls[0].is_gain else "segmental loss"
