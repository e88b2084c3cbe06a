"""Reasons to show a low change as a possible mosaic, for review, instead of calling it."""

import numpy as np

from cghdesk.engine.calling.base import Change, Segmented
from cghdesk.engine.calling.significance import Yardstick
from cghdesk.model.calls import Zone

_MARGIN = 1.0  # in z: the noise of long stretches is measured on few of them
# Uncorrected GC waves can lift a GC-rich stretch, or one of these chromosomes, by this many of their SDs over 2 Mb.
_GC_RICH, _GC_REACH, _ISOCHORE = ("chr16", "chr17", "chr19", "chr22"), 2.5, 2_000_000
_EDGE_PRECISION = 8  # an edge is measured on enough probes to give it to one part in this many
_BLURRED, _BLURRED_Z = 0.6, 3.0  # the share of its level that a wave gains at an edge, and how surely it is short


def _blurred(sample: Segmented, rows: slice, yardstick: Yardstick, change: Change, others: list[Change]) -> bool:
    """A change begins at a breakpoint, where a wave swells slowly."""
    wanted = int(2 * yardstick.white * (_EDGE_PRECISION / change.level) ** 2) + 1
    sums, verdicts = sample.sums, []
    for edge, room, inward in (
        (change.first, change.first - rows.start, 1),
        (change.last, rows.stop - change.last, -1),
    ):
        beside_another = any(edge in (other.first, other.last) for other in others if other is not change)
        if not beside_another and (width := min(wanted, change.probes // 4, room)):
            step = inward * (sums[edge + width] - 2 * sums[edge] + sums[edge - width]) / width
            surely_short = yardstick.step_z(change.level - step, width, width) > _BLURRED_Z
            verdicts.append(surely_short and step / change.level < _BLURRED)
    return bool(verdicts) and all(verdicts)


def in_doubt(sample: Segmented, zone: Zone, yardstick: Yardstick, change: Change, others: list[Change]) -> bool:
    rows = sample.positions.within(zone)
    whole = slice(change.first, change.last) == rows
    narrowly = yardstick.z(change.level, change.probes) < yardstick.needed(change.probes) + _MARGIN
    if not whole and (narrowly or _blurred(sample, rows, yardstick, change, others)):
        return True
    if zone.chrom not in sample.uncorrected or (whole and zone.chrom not in _GC_RICH):
        return False
    wave = yardstick.wave[int(np.clip(_ISOCHORE / max(sample.spacing, 1), 2, sample.longest))]
    return bool(change.level**2 < _GC_REACH**2 * wave)
