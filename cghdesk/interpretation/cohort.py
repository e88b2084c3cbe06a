"""A project's samples seen together: recurring calls, gain and loss frequency, and a heat map.

Each function takes every sample's calls, reportable or not, or None for a sample with no result. A sample is known
by its index in that list.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from cghdesk.interpretation.dosage import MIN_COVERAGE
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.chromosomes import order
from cghdesk.model.laboratory import SAME_CHANGE
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.regions import Region

CallsBySample = Sequence[Sequence[Call] | None]


class SampleCall(NamedTuple):
    sample: int
    call: Call


class _CallGroup:
    """The calls of one direction on one chromosome, in order of start, with their fields as columns."""

    def __init__(self, calls: Sequence[SampleCall]) -> None:
        self.calls = sorted(calls, key=lambda entry: entry.call.start)
        self.samples = np.array([entry.sample for entry in self.calls], np.int64)
        self.starts = np.array([entry.call.start for entry in self.calls], np.int64)
        self.ends = np.array([entry.call.end for entry in self.calls], np.int64)
        self.is_whole = np.array([entry.call.whole_chromosome for entry in self.calls], bool)


_NO_CALLS = _CallGroup([])


def _group_calls(samples: CallsBySample) -> dict[tuple[str, Direction], _CallGroup]:
    groups = defaultdict(list)
    for sample, calls in enumerate(samples):
        for call in calls or ():
            groups[call.chrom, call.direction].append(SampleCall(sample, call))
    return {key: _CallGroup(calls) for key, calls in groups.items()}


class CallIndex:
    """Finds the samples that share a change. Build it once for a cohort, and ask it about every call."""

    def __init__(self, samples: CallsBySample) -> None:
        self._groups = _group_calls(samples)
        self._sample_count = len(samples)
        # Edges lie on probes, so the carriers of a common variant all ask the same question.
        self._carriers = cache(self._find_carriers)

    def seen(self, call: Call, leave_out: int | None = None) -> int:
        """How many samples have the same change."""
        carriers = self._carriers(call.chrom, call.direction, call.start, call.end)
        if leave_out is not None:
            carriers &= ~(1 << leave_out)
        return carriers.bit_count()

    def _find_carriers(self, chrom: str, direction: Direction, start: int, end: int) -> int:
        """A set of bits, which is small enough to keep for every call. Bit i is set if sample i has the change.

        Two calls match when they share enough of the larger one, or when the other covers most of this one. An
        aneuploidy covers everything on its chromosome, so it matches only by the first rule.
        """
        group = self._groups.get((chrom, direction), _NO_CALLS)
        size = end - start
        nearby = slice(0, group.starts.searchsorted(end))
        starts = group.starts[nearby]
        ends = group.ends[nearby]
        overlaps = np.minimum(ends, end) - np.maximum(starts, start)
        is_match = overlaps >= SAME_CHANGE * np.maximum(ends - starts, size)
        is_match |= (overlaps >= MIN_COVERAGE * size) & ~group.is_whole[nearby]
        is_carrier = np.zeros(self._sample_count, bool)
        is_carrier[group.samples[nearby][is_match]] = True
        return int.from_bytes(np.packbits(is_carrier, bitorder="little").tobytes(), "little")

    def overlapping(self, region: Region, leave_out: int | None = None) -> list[SampleCall]:
        """Each call that touches a region, in order of sample and start."""
        calls = []
        for direction in Direction:
            group = self._groups.get((region.chrom, direction), _NO_CALLS)
            rows = np.flatnonzero((group.starts < region.end) & (group.ends > region.start))
            calls += [group.calls[row] for row in rows if group.calls[row].sample != leave_out]
        return sorted(calls, key=lambda entry: (entry.sample, entry.call.start))


@dataclass(frozen=True, eq=False)
class Frequency:
    """Steps along a chromosome: from `edges[i]` to `edges[i + 1]`, the share of samples with a gain and a loss."""

    edges: Integers
    gain: Floats
    loss: Floats


def frequencies(samples: CallsBySample) -> dict[str, Frequency]:
    """For each chromosome that has a call. Samples with no result do not count."""
    groups = _group_calls(samples)
    analysed_count = sum(calls is not None for calls in samples)
    by_chromosome = {}
    for chrom in sorted({chrom for chrom, direction in groups if direction is not Direction.NEUTRAL}, key=order):
        gains = _carrier_spans(groups.get((chrom, Direction.GAIN), _NO_CALLS))
        losses = _carrier_spans(groups.get((chrom, Direction.LOSS), _NO_CALLS))
        edges = np.union1d(gains, losses)
        step_starts = edges[:-1]
        by_chromosome[chrom] = Frequency(
            edges,
            gain=depth_at(step_starts, gains) / analysed_count,
            loss=depth_at(step_starts, losses) / analysed_count,
        )
    return by_chromosome


def _carrier_spans(group: _CallGroup) -> Integers:
    """Rows of start and end, trimmed so that a sample counts once where its own calls overlap."""
    last_ends: dict[int, int] = {}
    spans = []
    for sample, call in group.calls:
        start = max(call.start, last_ends.get(sample, 0))
        if start < call.end:
            spans.append((start, call.end))
            last_ends[sample] = call.end
    return np.array(spans, np.int64).reshape(-1, 2)


def depth_at(positions: Integers, spans: Integers) -> Integers:
    """How many spans cover each position. A span is a row that begins with its start and its end."""
    started = np.sort(spans[:, 0]).searchsorted(positions, "right")
    ended = np.sort(spans[:, 1]).searchsorted(positions, "right")
    return started - ended


class _GenomeBins:
    """Equal bins over the chromosomes laid end to end. A bin across two belongs to the one that holds its middle."""

    def __init__(self, lengths: Mapping[str, int], count: int) -> None:
        self._lengths = lengths
        self._count = count
        self._offsets = {}
        self._genome_length = 0
        for chrom, length in lengths.items():
            self._offsets[chrom] = self._genome_length
            self._genome_length += length

    def touched_by(self, region: Region) -> slice:
        if region.chrom not in self._offsets:
            return slice(0, 0)
        offset = self._offsets[region.chrom]
        first = self._first_bin_from(offset)
        last = max(self._first_bin_from(offset + self._lengths[region.chrom]) - 1, first)
        start, end = (
            min(max(self._bin_at(region.chrom, edge), first), last) for edge in (region.start, region.end - 1)
        )
        return slice(start, end + 1)

    def _first_bin_from(self, genome_position: int) -> int:
        return math.ceil(genome_position * self._count / self._genome_length - 0.5)

    def _bin_at(self, chrom: str, position: int) -> int:
        genome_position = self._offsets[chrom] + min(position, self._lengths[chrom] - 1)
        return genome_position * self._count // self._genome_length


def heat_map(
    samples: CallsBySample, lengths: Mapping[str, int], bins: int, no_data: Sequence[Sequence[Region]] = ()
) -> Floats:
    """Samples by equal bins over the chromosomes laid end to end: each call's log2 from its expected level.

    It is 0 where nothing was called, infinite in an amplification, and NaN for no result or no data. A call fills every
    bin of its chromosome that it touches, and a small one is drawn over a large one.
    """
    genome_bins = _GenomeBins(lengths, bins)
    matrix = np.zeros((len(samples), bins), np.float32)
    for row, regions in zip(matrix, no_data, strict=False):
        for region in regions:
            row[genome_bins.touched_by(region)] = np.nan
    for row, calls in zip(matrix, samples, strict=True):
        if calls is None:
            row[:] = np.nan
            continue
        for call in sorted((call for call in calls if not call.is_neutral), key=lambda call: call.size, reverse=True):
            row[genome_bins.touched_by(call)] = (
                np.inf if call.type is CallType.AMPLIFICATION else call.log2 - call.expected_log2
            )
    return matrix
