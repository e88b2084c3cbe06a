"""The regions that more samples of a cohort have changed than chance would give, with a false discovery rate.

By chance, a sample has a kind of change at any one place as often as that kind covers its genome. The samples that
have it there then follow a Poisson binomial law. Benjamini and Hochberg's correction runs over the bases of the
autosomes, for all four kinds together.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cghdesk.interpretation.cohort import depth_at
from cghdesk.interpretation.tumours.karyotype import stretches_of
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.regions import Region

MOST_FALSE = 0.1  # the false discovery rate up to which a region is listed
_LEAST_SAMPLES = 2
_DOSAGE_TYPES = [each for each in CallType if each.direction is not Direction.NEUTRAL]


@dataclass(frozen=True, kw_only=True)
class RecurrentRegion(Region):
    """A peak: no neighbouring stretch has more of the samples."""

    type: CallType  # gains include amplifications, and losses homozygous ones
    samples: tuple[int, ...]  # by their places in the cohort
    q: float


@dataclass(frozen=True, eq=False)
class _Steps:
    """Along one chromosome, for one kind: from `edges[i]` to `edges[i + 1]`, `counts[i]` samples have it."""

    chrom: str
    type: CallType
    spans: Integers  # rows of start, end and sample
    edges: Integers
    counts: Integers
    p: Floats


def recurrent_regions(samples: Sequence[Sequence[Call]], lengths: Mapping[str, int]) -> list[RecurrentRegion]:
    """The surest first. `lengths` are those of the chromosomes to search."""
    genome = sum(lengths.values())
    all_steps = []
    for call_type in _DOSAGE_TYPES:
        spans = {chrom: _spans(samples, Region(chrom, 0, length), call_type) for chrom, length in lengths.items()}
        covered = np.zeros(len(samples))
        for own in spans.values():
            np.add.at(covered, own[:, 2], own[:, 1] - own[:, 0])
        tail = _poisson_binomial_tail(covered / genome)
        all_steps += [_steps(chrom, call_type, own, tail) for chrom, own in spans.items() if len(own)]
    if not all_steps:
        return []
    q_values = _q_values(
        np.concatenate([steps.p for steps in all_steps]),
        np.concatenate([np.diff(steps.edges) for steps in all_steps]) / (len(_DOSAGE_TYPES) * genome),
    )
    parts = np.split(q_values, np.cumsum([len(steps.p) for steps in all_steps])[:-1])
    regions = [region for steps, q in zip(all_steps, parts, strict=True) for region in _peaks(steps, q)]
    return sorted(regions, key=lambda region: (region.q, -len(region.samples)))


def _spans(samples: Sequence[Sequence[Call]], chromosome: Region, call_type: CallType) -> Integers:
    is_broad_kind = call_type in (CallType.GAIN, CallType.LOSS)
    rows = [
        (region.start, region.end, sample)
        for sample, calls in enumerate(samples)
        for region, call in stretches_of(chromosome, calls)
        if call and (call.direction is call_type.direction if is_broad_kind else call.type is call_type)
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def _poisson_binomial_tail(chances: Floats) -> Floats:
    """Element n is the chance of n samples or more."""
    law = np.ones(1)
    for chance in chances:
        law = np.convolve(law, [1 - chance, chance])
    return np.minimum(np.cumsum(law[::-1])[::-1], 1)


def _steps(chrom: str, call_type: CallType, spans: Integers, tail: Floats) -> _Steps:
    edges = np.unique(spans[:, :2])
    counts = depth_at(edges[:-1], spans)
    # One change may be several calls that touch.
    differs = np.append(True, np.diff(counts) != 0)
    return _Steps(
        chrom, call_type, spans, np.append(edges[:-1][differs], edges[-1]), counts[differs], tail[counts[differs]]
    )


def _q_values(p: Floats, weights: Floats) -> Floats:
    """Each test weighs its share of all the bases that were tested."""
    order = np.argsort(p, kind="stable")
    rates = p[order] / np.cumsum(weights[order])
    q = np.empty(len(p))
    q[order] = np.minimum(np.minimum.accumulate(rates[::-1])[::-1], 1)
    return q


def _peaks(steps: _Steps, q: Floats) -> Iterator[RecurrentRegion]:
    """The highest of each run of stretches that pass."""
    passes = (q <= MOST_FALSE) & (steps.counts >= _LEAST_SAMPLES)
    runs = np.cumsum(~passes)
    lengths = np.diff(steps.edges)
    for run in np.unique(runs[passes]):
        top = max(np.flatnonzero(passes & (runs == run)).tolist(), key=lambda step: (steps.counts[step], lengths[step]))
        start, end = steps.edges[top : top + 2].tolist()
        carriers = steps.spans[(steps.spans[:, 0] <= start) & (steps.spans[:, 1] > start), 2]
        yield RecurrentRegion(
            steps.chrom, start, end, type=steps.type, samples=tuple(carriers.tolist()), q=float(q[top])
        )
