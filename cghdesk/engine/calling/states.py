"""Puts a measured level in words: its type, its copies, and the share of cells that have them."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.calling.base import Caller, whole_copies
from cghdesk.engine.calling.constants import WHOLE_COPY
from cghdesk.model.calls import CallType, Direction, Zone
from cghdesk.model.chromosomes import Y

# A shorter change is low for many reasons beside mosaicism.
MOSAIC_PROBES = 10
_MOSAIC_SIZE = 1_000_000
NEARLY_ALL_CELLS = 0.9  # the mosaic limit where "in every cell" would mislead, as for a Y that some cells keep
_LESS_SURE = 0.7  # of the mosaic limit, for a short change, and for a ratio that rests on the background
_OWN_CHANGE = 2.5  # times the change around it: two copies in the same cells would give 2


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What was measured of a change."""

    zone: Zone
    log2: float
    sd: float
    probes: int
    size: int
    whole_chromosome: bool
    around: float  # the copies that a change around it has gained or lost

    @property
    def change(self) -> float:
        return self.zone.change_at(self.log2)


def type_and_copies(reading: Reading, direction: Direction, rules: Caller) -> tuple[CallType, int | None]:
    normal = reading.zone.normal_copies
    around = reading.around
    mixture = reading.zone.copies_at(reading.log2)
    departed = 0
    if abs(around) < WHOLE_COPY and abs(reading.change) >= max(WHOLE_COPY, _OWN_CHANGE * abs(around)):
        # A whole copy within a low mosaic is in every cell, and a change of its own.
        mixture -= around
    elif around and reading.change / around > 1:
        # What departs further than the change around it has at least one copy more, or fewer, than that.
        departed = whole_copies(around)
    height = np.log2(max(mixture, 1e-3) / (2 if normal is None else max(normal, 1)))
    if direction is Direction.GAIN:
        is_amplified = height >= rules.amplification and not reading.whole_chromosome
        kind = CallType.AMPLIFICATION if is_amplified else CallType.GAIN
        return kind, None if normal is None else max(round(mixture), normal + max(departed, 0) + 1)
    if normal is None:
        return CallType.LOSS, None
    copies = 0 if height <= rules.homozygous_loss else max(normal + min(departed, 0) - 1, 0)
    return CallType.HOMOZYGOUS_LOSS if copies == 0 and normal == 2 else CallType.LOSS, copies


def mosaic_fraction(reading: Reading, copies: int | None, rules: Caller) -> float | None:
    """The share of cells that have these copies, if it is two SDs under its limit."""
    zone = reading.zone
    mosaic_below = rules.mosaic_below / 100
    if copies is None or zone.normal_copies is None or copies == zone.normal_copies or not mosaic_below:
        return None
    step = copies - zone.normal_copies
    host = whole_copies(reading.around) if reading.around * step > 0 else 0
    in_every_cell = abs(reading.around) >= mosaic_below
    limit = _usual_limit(reading, copies, mosaic_below)
    other_cells = 0.0  # the copies that they have gained or lost
    if host and in_every_cell and abs(step) == abs(host) + 1:
        other_cells = reading.around
        step -= host
    elif host and abs(step) == (1 if in_every_cell else 2):
        # It is the change around it in fewer cells, or a second copy in that mosaic's cells.
        limit = NEARLY_ALL_CELLS
    elif abs(step) > 1:
        # Several copies in some cells cannot be told from fewer in all.
        return None
    fraction = (reading.change - other_cells) / step
    highest = (zone.change_at(reading.log2 + 2 * reading.sd * np.sign(step)) - other_cells) / step
    return float(fraction) if fraction > 0 and highest < limit else None


def restored_fraction(reading: Reading, rules: Caller) -> float | None:
    """The share of cells in which a change within another is back to normal, if that is clearly not all."""
    if not rules.mosaic_below or reading.probes < MOSAIC_PROBES or reading.size < _MOSAIC_SIZE:
        return None
    nearest_normal = reading.zone.change_at(reading.log2 - 2 * reading.sd * np.sign(reading.around))
    is_partial = 1 - nearest_normal / reading.around < NEARLY_ALL_CELLS
    return 1 - reading.change / reading.around if is_partial else None


def _usual_limit(reading: Reading, copies: int, mosaic_below: float) -> float:
    """The share of cells below which a change of one copy is called mosaic. 0 where it never is."""
    if copies == 0 and reading.whole_chromosome and reading.zone.chrom == Y:
        return max(mosaic_below, NEARLY_ALL_CELLS)
    if copies == 0:
        return mosaic_below * _LESS_SURE
    if reading.whole_chromosome or (reading.probes >= MOSAIC_PROBES and reading.size >= _MOSAIC_SIZE):
        return mosaic_below
    return mosaic_below * _LESS_SURE if reading.probes >= MOSAIC_PROBES else 0
