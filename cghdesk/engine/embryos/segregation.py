"""Tests the segments of a parent's translocation, and names what the embryo has received.

The places are known beforehand, and the segments change together in a few set ways. So a segment that is too short to
be found by a search of the genome can still decide.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import softmax

from cghdesk.engine.calling.base import Change, Segmented
from cghdesk.engine.copy_number.response import STRAY, cross_hybridization
from cghdesk.genome.build import Genome
from cghdesk.genome.translocations import Segment, segments_of
from cghdesk.model.calls import Direction, Reason, Zone
from cghdesk.model.chromosomes import short
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats
from cghdesk.model.qc import QcStatus
from cghdesk.model.translocations import SegmentReading, Segregation, Translocation

_SURE = 0.995  # that the embryo is balanced, or that it is not
_NAMED = 0.9  # the chance from which one unbalanced product is named
_MISFIT_Z = 4.0  # a segment this far from a product's copies is not explained by it
_LEAST_MISFIT = 0.3  # copies
_SHARED = 0.4  # copies: with as much in the common profile, the siblings may all have the change
_SHOWN = 0.5  # of a segment: a call that covers as much stands for it
_BALANCED = "Normal or balanced"

# The chance of each way of segregation, in round figures for embryos of carriers. Its products share it.
_MODE_CHANCES = {"alternate": 0.42, "adjacent-1": 0.3, "adjacent-2": 0.11, "3:1": 0.15, "4:0": 0.02}
_ROBERTSONIAN_CHANCES = {"alternate": 0.7, "adjacent": 0.29, "3:0": 0.01}


@dataclass(frozen=True)
class _Product:
    name: str
    copies: tuple[int, ...]  # of each segment, with the other parent's one
    chance: float


@dataclass(frozen=True, kw_only=True)
class SegregationOutcome:
    segregation: Segregation
    changes: list[Change]  # the caller's, with those that the product adds or settles
    flags: tuple[Flag, ...]


def judge_segregation(
    translocation: Translocation, sample: Segmented, subtracted: Floats, found: Sequence[Change], genome: Genome | None
) -> SegregationOutcome:
    """`subtracted` is the common profile, and `found` the caller's own changes."""
    segments = segments_of(translocation, genome)
    zone = Zone("", 0, 0, cross_hybridization=float(cross_hybridization(sample.copies.response.value)))
    rows = [sample.positions.within(segment) for segment in segments]
    readings = [_reading(segment, own, sample, zone) for segment, own in zip(segments, rows, strict=True)]
    products = _robertsonian_products(translocation) if translocation.is_robertsonian else _products(translocation)
    scores = np.array([_z_scores(product, rows, sample, zone) for product in products])
    chances = softmax(np.log([product.chance for product in products]) - 0.5 * (scores**2).sum(axis=1))
    number = int(np.argmax(chances))
    best = products[number]
    is_explained = all(
        reading.copies is None or abs(z) < _MISFIT_Z or abs(reading.copies - copies) < _LEAST_MISFIT
        for reading, z, copies in zip(readings, scores[number], best.copies, strict=True)
    )
    shared = [
        segment.name
        for segment, own in zip(segments, rows, strict=True)
        if own.stop > own.start and abs(zone.change_at(float(subtracted[own].mean()))) >= _SHARED
    ]

    changes: list[Change] = []
    is_balanced = None
    if not is_explained:
        product = "Open: the segments fit no product of segregation. They may be mosaic, or have changes of their own"
    elif chances[0] <= 1 - _SURE:
        is_balanced = False
        product = f"Unbalanced, {best.name}" if chances[number] >= _NAMED else f"Unbalanced, likeliest {best.name}"
        changes = _distinct(_missing_changes(best, rows, scores[0], found))
    elif chances[0] < _SURE:
        rival = products[1 + int(np.argmax(chances[1:]))]
        product = f"Open: the probes cannot tell a balanced embryo from {rival.name}"
    elif shared:
        product = f"Open: the other arrays share a change at {', '.join(shared)}, which may have been subtracted here"
    else:
        is_balanced = True
        product = _BALANCED
    flag = Flag(FlagKind.TRANSLOCATION_OPEN, f"{translocation.text}. {product}.", QcStatus.REVIEW)
    return SegregationOutcome(
        segregation=Segregation(
            translocation=translocation.text, segments=tuple(readings), product=product, is_balanced=is_balanced
        ),
        changes=[*(change for change in found if all(change.rows != own.rows for own in changes)), *changes],
        flags=(flag,) if is_balanced is None else (),
    )


def _reading(segment: Segment, rows: slice, sample: Segmented, zone: Zone) -> SegmentReading:
    copies = sd = None
    if rows.stop > rows.start:
        level, log2_sd = _level(rows, sample)
        copies = zone.copies_at(level)
        sd = zone.change_at(log2_sd)
    return SegmentReading(
        segment.chrom,
        segment.start,
        segment.end,
        name=segment.name,
        probes=rows.stop - rows.start,
        copies=copies,
        sd=sd,
    )


def _level(rows: slice, sample: Segmented) -> tuple[float, float]:
    """The mean and its SD. The ratios are as measured: smoothing would take a segment of one probe for an outlier."""
    sums = sample.segments.sums
    stretch = sums.between(rows.start, rows.stop)
    level = float(np.median(sums.raw[rows])) if stretch.probes <= 3 else stretch.level
    return level, sample.segments.cautious_noise.sd(stretch)


def _z_scores(product: _Product, rows: Sequence[slice], sample: Segmented, zone: Zone) -> list[float]:
    """How far each segment lies from the product's copies. One without probes says nothing."""
    scores = []
    for copies, own in zip(product.copies, rows, strict=True):
        if own.stop == own.start:
            scores.append(0.0)
            continue
        level, sd = _level(own, sample)
        expected = zone.level_of(copies)
        # The response may be lower than was thought, and the ends of chromosomes respond least.
        stray = np.hypot(STRAY, 1 - sample.copies.response.least / sample.copies.response.value) * expected
        scores.append(float((level - expected) / np.hypot(sd, stray)))
    return scores


def _products(translocation: Translocation) -> list[_Product]:
    """The balanced one first. The segments are in the order of `segments_of`."""
    first, second = (short(each.chrom) for each in translocation.breakpoints)
    carried = {first: (1, 1, 0, 0), second: (0, 0, 1, 1), f"der({first})": (1, 0, 0, 1), f"der({second})": (0, 1, 1, 0)}
    by_mode: dict[str, list[tuple[str, tuple[int, ...]]]] = {mode: [] for mode in _MODE_CHANCES}
    for count in range(len(carried) + 1):
        for gamete in combinations(carried, count):
            copies = tuple(1 + sum(carried[name][segment] for name in gamete) for segment in range(4))
            mode = _mode(count, copies)
            by_mode[mode].append((f"{mode} with {_gamete_text(gamete)}", copies))
    products = [_Product(_BALANCED, (2, 2, 2, 2), _MODE_CHANCES["alternate"])]
    for mode, own in by_mode.items():
        if mode != "alternate":
            products += [_Product(name, copies, _MODE_CHANCES[mode] / len(own)) for name, copies in own]
    return products


def _mode(chromosomes: int, copies: tuple[int, ...]) -> str:
    if chromosomes != 2:
        return "3:1" if chromosomes % 2 else "4:0"
    if copies == (2, 2, 2, 2):
        return "alternate"
    return "adjacent-1" if copies[0] == 2 else "adjacent-2"


def _gamete_text(gamete: Sequence[str]) -> str:
    """The carrier's chromosomes that the embryo has."""
    names = sorted(gamete, key=lambda name: not name.startswith("der"))
    names = [name if name.startswith("der") else f"normal {name}" for name in names]
    if len(names) > 1:
        return " + ".join(names)
    return f"only {names[0]}" if names else "none of the four"


def _robertsonian_products(translocation: Translocation) -> list[_Product]:
    first, second = (short(each.chrom) for each in translocation.breakpoints)
    adjacent = _ROBERTSONIAN_CHANCES["adjacent"] / 4
    both = _ROBERTSONIAN_CHANCES["3:0"] / 2
    return [
        _Product(_BALANCED, (2, 2), _ROBERTSONIAN_CHANCES["alternate"]),
        _Product(f"adjacent with trisomy {first}", (3, 2), adjacent),
        _Product(f"adjacent with monosomy {first}", (1, 2), adjacent),
        _Product(f"adjacent with trisomy {second}", (2, 3), adjacent),
        _Product(f"adjacent with monosomy {second}", (2, 1), adjacent),
        _Product("3:0 with both trisomies", (3, 3), both),
        _Product("3:0 with both monosomies", (1, 1), both),
    ]


def _missing_changes(
    product: _Product, rows: Sequence[slice], scores: Floats, found: Sequence[Change]
) -> Iterator[Change]:
    """A change for each segment of the product that lies on its side of normal, and that no call stands for.

    Where the caller has a possible change there, that one's edges are kept, for they are better than a band's.
    """
    for copies, own, z in zip(product.copies, rows, scores, strict=True):
        if z * (copies - 2) <= 0:
            continue
        direction = Direction.GAIN if copies > 2 else Direction.LOSS
        covering = [
            change
            for change in found
            if change.direction is direction and _shared_rows(change.rows, own) >= _SHOWN * (own.stop - own.start)
        ]
        if all(change.reason.is_doubt for change in covering):
            yield Change(rows=covering[0].rows if covering else own, direction=direction, reason=Reason.SEGREGATION)


def _distinct(changes: Iterator[Change]) -> list[Change]:
    """One possible change may cover both segments of a chromosome."""
    return list({(change.rows.start, change.rows.stop): change for change in changes}.values())


def _shared_rows(one: slice, other: slice) -> int:
    return min(one.stop, other.stop) - max(one.start, other.start)
