"""Whether every chromosome arm was seen: holes between the usable probes, and arms with too few of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.spacing import spacing_of
from cghdesk.genome.arms import Arm, human_arms, is_human
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, Y, order, short
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Positions
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import Region
from cghdesk.model.words import first_few

_HOLE_SPACINGS = 12  # times the design's usual spacing. The widest gaps of real clone arrays come to about 9.
_LEAST_HOLE = 3_000_000  # bp: even the densest designs skip duplications of nearly this size
_SHARED_WITH_Y = Region(X, 89_000_000, 92_000_000)  # the heart of the block at Xq21, in every human build
_LEAST_HOLE_THERE = 5_000_000  # designs skip all of that block
_WIDEST_CENTROMERE = 35_000_000  # with its heterochromatin, as on human chromosome 9
_THIN = 4  # times fewer probes than the usual spacing gives. Gene-poor arms of real designs have half.
_MOST_LISTED = 8


@dataclass(frozen=True)
class Unseen:
    """Where an array has no data, in genome order, and what there is to say about it."""

    regions: tuple[Region, ...]
    flags: tuple[Flag, ...]


def listed(names: Sequence[str]) -> str:
    return first_few(names, _MOST_LISTED)


def find_holes(positions: Positions, dropped: Sequence[Region], genome: Genome | None) -> Unseen:
    """The regions whose probes were dropped, with those that have no probes to begin with.

    A chromosome without any usable probe is left to the count of chromosomes, and Y to the sexes.
    """
    usual = spacing_of(positions).usual
    human = is_human(positions, genome)
    holes: list[Region] = []
    thin_arms = []
    for chrom in positions.chromosomes:
        if chrom == Y:
            continue
        least = max(_HOLE_SPACINGS * usual, _LEAST_HOLE)
        own_dropped = [region for region in dropped if region.chrom == chrom]
        arms = human_arms(chrom, genome) if human else [_whole_chromosome(positions, chrom, genome)]
        gaps = [gap for arm in arms for gap in _gaps(positions, own_dropped, arm, least)]
        gaps = [gap for gap in gaps if gap.size > _LEAST_HOLE_THERE or not gap.overlap(_SHARED_WITH_Y)]
        holes += gaps if human else _without_centromere(gaps)
        thin_arms += [arm.name for arm in arms if _is_thin(positions, arm, usual)]
    regions = sorted([*dropped, *holes], key=lambda region: (order(region.chrom), region.start))
    return Unseen(tuple(regions), tuple(_thin_flags(thin_arms)))


def _whole_chromosome(positions: Positions, chrom: str, genome: Genome | None) -> Arm:
    """Without a genome, nothing says how far it goes on after its last probe."""
    last = positions.span(positions.on(chrom)).end
    return Arm(chrom, 0, genome.lengths.get(chrom, last) if genome else last, f"chromosome {short(chrom)}")


def _gaps(positions: Positions, dropped: Sequence[Region], arm: Arm, least: float) -> list[Region]:
    """The stretches of an arm, longer than `least`, that hold neither a probe nor a part of a dropped region."""
    rows = positions.on(arm.chrom)
    starts = positions.start[rows]
    ends = positions.end[rows]
    if dropped:
        starts = np.append(starts, [region.start for region in dropped])
        by_start = np.argsort(starts, kind="stable")
        starts = starts[by_start]
        ends = np.append(ends, [region.end for region in dropped])[by_start]
    gap_starts = np.maximum.accumulate(np.append(arm.start, ends))
    gap_ends = np.minimum(np.append(starts, arm.end), arm.end)
    wide = np.flatnonzero(gap_ends - gap_starts > least)
    return [Region(arm.chrom, int(gap_starts[gap]), int(gap_ends[gap])) for gap in wide]


def _without_centromere(gaps: list[Region]) -> list[Region]:
    """Where the centromere's place is not known, it is taken to be the widest gap that could be one."""
    possible = [gap for gap in gaps if gap.size <= _WIDEST_CENTROMERE]
    centromere = max(possible, key=lambda gap: gap.size, default=None)
    return [gap for gap in gaps if gap is not centromere]


def _is_thin(positions: Positions, arm: Arm, usual: float) -> bool:
    """An arm on which the design would have only a few probes is never thin, for it may have none by chance."""
    rows = positions.within(arm)
    return rows.stop - rows.start + 1 <= arm.size / usual / _THIN


def _thin_flags(names: list[str]) -> Iterator[Flag]:
    if names:
        detail = f"Far fewer probes are usable on {listed(names)} than elsewhere, so a change there could be missed."
        yield Flag(FlagKind.ARM_NOT_SEEN, detail, QcStatus.REVIEW)
