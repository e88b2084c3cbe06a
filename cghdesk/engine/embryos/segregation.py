"""Tests the segments of a parent's translocation, and names what the embryo has received.

The places are known beforehand, and the segments change together in a few set ways. So a segment that is too short to
be found by a search of the genome can still decide. A break may lie anywhere in its band, so each place is tried.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp, softmax

from cghdesk.engine.calling.base import Change, Segmented
from cghdesk.engine.copy_number.response import STRAY
from cghdesk.engine.embryos.products import products_of
from cghdesk.genome.build import Genome
from cghdesk.genome.translocations import Segment, segments_of
from cghdesk.model.calls import Direction, Reason, Zone
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import Region
from cghdesk.model.translocations import SegmentReading, Segregation, Translocation

_BAND_SHARES = (np.arange(40) + 0.5) / 40  # where in its band a break is tried
_SURE = 0.995  # that the embryo is balanced, or that it is not
_NAMED = 0.9  # the chance from which one unbalanced product is named
_MISFIT_Z = 4.0  # a segment this far from a product's copies is not explained by it
_LEAST_MISFIT = 0.3  # copies
_SHARED = 0.4  # copies: with as much in the common profile, the siblings may all have the change
_SHOWN = 0.5  # of a segment: a call that covers as much stands for it


@dataclass(frozen=True, kw_only=True)
class SegregationOutcome:
    segregation: Segregation
    changes: list[Change]  # the caller's, with those that the product adds or settles
    flags: tuple[Flag, ...]


class _TestedSegment:
    """A segment at each extent that it may have. A centric one is so long that its band adds nothing."""

    def __init__(self, segment: Segment, sample: Segmented, zone: Zone) -> None:
        self.segment = segment
        self._extents = [segment.reaching(share) for share in _BAND_SHARES] if segment.is_translocated else [segment]
        self._rows = [sample.positions.within(extent) for extent in self._extents]
        self._sample = sample
        self._zone = zone
        self._against_normal = {
            copies: np.array([self.z(2, rows) ** 2 - self.z(copies, rows) ** 2 for rows in self._rows]) / 2
            for copies in range(5)
        }

    def z(self, copies: int, rows: slice) -> float:
        """How far the rows lie from so many copies. Without probes they say nothing."""
        if rows.stop == rows.start:
            return 0
        level, sd = _level(rows, self._sample)
        expected = self._zone.level_of(copies)
        # The response may be lower than was thought, and the ends of chromosomes respond least.
        response = self._sample.copies.response
        stray = np.hypot(STRAY, 1 - response.least / response.value) * expected
        return float((level - expected) / np.hypot(sd, stray))

    def log_odds(self, copies: int) -> float:
        """Of so many copies against two, over all its extents."""
        return float(logsumexp(self._against_normal[copies], b=1 / len(self._rows)))

    def likeliest_extent(self, copies: int) -> Region:
        """With two copies nothing marks the break, and the middle of its band is taken."""
        return self._extents[len(self._rows) // 2 if copies == 2 else int(np.argmax(self._against_normal[copies]))]

    def reading(self, copies: int) -> SegmentReading:
        """Of what surely belongs to it, if that has a probe."""
        positions = self._sample.positions
        sure = positions.within(self.segment)
        region = self.segment if sure.stop > sure.start else self.likeliest_extent(copies)
        rows = positions.within(region)
        measured = sd = None
        if rows.stop > rows.start:
            level, log2_sd = _level(rows, self._sample)
            measured = self._zone.copies_at(level)
            sd = self._zone.change_at(log2_sd)
        return SegmentReading(
            region.chrom,
            region.start,
            region.end,
            name=self.segment.name,
            probes=rows.stop - rows.start,
            copies=measured,
            sd=sd,
        )

    def is_explained_by(self, copies: int) -> bool:
        reading = self.reading(copies)
        if reading.copies is None or abs(reading.copies - copies) < _LEAST_MISFIT:
            return True
        return abs(self.z(copies, self._sample.positions.within(reading))) < _MISFIT_Z

    def is_shared(self, subtracted: Floats) -> bool:
        values = subtracted[self._sample.positions.within(self.reading(2))]
        return len(values) > 0 and abs(self._zone.change_at(float(values.mean()))) >= _SHARED

    def has_change_at_tip(self, found: Sequence[Change]) -> bool:
        """Whether the caller has a finding that begins at the telomere and ends in or before the band."""
        widest = self._rows[-1]
        on_p = self.segment.start == 0
        return self.segment.is_translocated and any(
            _shared_rows(change.rows, widest) >= _SHOWN * change.probes
            and (change.rows.start == widest.start if on_p else change.rows.stop == widest.stop)
            for change in found
        )

    def missing_change(self, copies: int, found: Sequence[Change]) -> Change | None:
        """None unless it lies on the product's side of normal, and no call stands for it.

        Where the caller has a possible change there, that one's edges are kept.
        """
        rows = self._sample.positions.within(self.likeliest_extent(copies))
        if self.z(2, rows) * (copies - 2) <= 0:
            return None
        direction = Direction.GAIN if copies > 2 else Direction.LOSS
        covering = [
            change
            for change in found
            if change.direction is direction and _shared_rows(change.rows, rows) >= _SHOWN * (rows.stop - rows.start)
        ]
        if not all(change.reason.is_doubt for change in covering):
            return None
        return Change(rows=covering[0].rows if covering else rows, direction=direction, reason=Reason.SEGREGATION)


def judge_segregation(
    translocation: Translocation, sample: Segmented, subtracted: Floats, found: Sequence[Change], genome: Genome | None
) -> SegregationOutcome:
    """`subtracted` is the common profile, and `found` the caller's own changes."""
    zone = sample.copies.autosome_at(sample.copies.response.value)
    segments = [_TestedSegment(segment, sample, zone) for segment in segments_of(translocation, genome)]
    products = products_of(translocation)
    chances = softmax(
        [np.log(product.chance) + sum(map(_TestedSegment.log_odds, segments, product.copies)) for product in products]
    )
    number = int(np.argmax(chances))
    best = products[number]
    with_copies = list(zip(segments, best.copies, strict=True))
    is_explained = all(each.is_explained_by(copies) for each, copies in with_copies)
    shared = [each.segment.name for each in segments if each.is_shared(subtracted)]
    changed_tips = [each.segment.name for each in segments if each.has_change_at_tip(found)]

    changes: list[Change] = []
    is_balanced = None
    if not is_explained:
        product = "Open: the segments fit no product of segregation. They may be mosaic, or have changes of their own"
    elif chances[0] <= 1 - _SURE:
        is_balanced = False
        product = f"Unbalanced, {best.name}" if chances[number] >= _NAMED else f"Unbalanced, likeliest {best.name}"
        changes = _distinct(filter(None, (each.missing_change(copies, found) for each, copies in with_copies)))
    elif chances[0] < _SURE:
        rival = products[1 + int(np.argmax(chances[1:]))]
        product = f"Open: the probes cannot tell a balanced embryo from {rival.name}"
    elif changed_tips:
        product = f"Open: there may be a change at {', '.join(changed_tips)}"
    elif shared:
        product = f"Open: the other arrays share a change at {', '.join(shared)}, which may have been subtracted here"
    else:
        is_balanced = True
        product = best.name
    flag = Flag(FlagKind.TRANSLOCATION_OPEN, f"{translocation.text}. {product}.", QcStatus.REVIEW)
    readings = tuple(each.reading(copies) for each, copies in with_copies)
    return SegregationOutcome(
        segregation=Segregation(
            translocation=translocation.text, segments=readings, product=product, is_balanced=is_balanced
        ),
        changes=[*(change for change in found if all(change.rows != own.rows for own in changes)), *changes],
        flags=(flag,) if is_balanced is None else (),
    )


def _level(rows: slice, sample: Segmented) -> tuple[float, float]:
    """The mean and its SD. The ratios are as measured: smoothing would take a segment of one probe for an outlier."""
    sums = sample.segments.sums
    stretch = sums.between(rows.start, rows.stop)
    level = float(np.median(sums.raw[rows])) if stretch.probes <= 3 else stretch.level
    return level, sample.segments.cautious_noise.sd(stretch)


def _distinct(changes: Iterator[Change]) -> list[Change]:
    """One possible change may cover both segments of a chromosome."""
    return list({(change.rows.start, change.rows.stop): change for change in changes}.values())


def _shared_rows(one: slice, other: slice) -> int:
    return min(one.stop, other.stop) - max(one.start, other.start)
