"""Checks that a design's positions can be those of the genome, and in the unit that they were read in."""

import numpy as np

from cghdesk.formats.tables.positions import BASES_PER_UNIT, MAX_POSITION, SET_UNIT, PositionUnit, could_be_in
from cghdesk.formats.tables.reading import UnitCertainty
from cghdesk.genome.build import Genome
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Positions
from cghdesk.model.qc import QcStatus

_UNIT_LABELS = {PositionUnit.KB: "kb", PositionUnit.MB: "Mb"}
_WRONG_UNIT_FACTOR = 100  # builds differ in length by a few per cent, and units by a thousand times
# A unit is proven if, in it, the probes end near the end of most chromosomes.
_MIN_CHROMOSOMES = 3
_MIN_SHARE_OF_CHROMOSOMES = 0.75
_MIN_REACH = 0.8  # the last probe's position over the chromosome's length
_MAX_REACH = 1.2


def check_positions(design: Positions, genome: Genome | None, certainty: UnitCertainty) -> tuple[Flag, ...]:
    """Refuses positions that cannot be right, and flags those that may be in another unit than bp."""
    last_positions = {chrom: int(design.start[rows.stop - 1]) + 1 for chrom, rows in design.by_chromosome()}
    farthest = max(last_positions.values())
    if genome:
        _refuse_positions_beyond(genome, design, last_positions)
    if farthest >= MAX_POSITION - 1:
        raise InputError(
            f"Its positions run past {MAX_POSITION:,} bp, beyond any chromosome. Is the position unit right?"
        )
    if certainty is UnitCertainty.KNOWN or not could_be_in(PositionUnit.KB, farthest):
        return ()
    unit = PositionUnit.MB if could_be_in(PositionUnit.MB, farthest) else PositionUnit.KB
    doubt = f"The positions end at {farthest:,}, so they may be in {_UNIT_LABELS[unit]}"
    if genome and certainty is UnitCertainty.ASSUMED and _spans_genome_in(unit, genome, last_positions):
        raise InputError(f"{doubt}: as bp they cover next to nothing of {genome.name}. {SET_UNIT}.")
    detail = f"{doubt}. They were read as bp. If that is wrong, import the file again with its position unit."
    return (Flag(FlagKind.POSITION_UNIT, detail, QcStatus.REVIEW if genome else QcStatus.PASS),)


def _spans_genome_in(unit: PositionUnit, genome: Genome, last_positions: dict[str, int]) -> bool:
    if len(last_positions) < _MIN_CHROMOSOMES:
        return False
    reaches = [last * BASES_PER_UNIT[unit] / genome.lengths[chrom] for chrom, last in last_positions.items()]
    return bool(np.mean([_MIN_REACH < reach < _MAX_REACH for reach in reaches]) > _MIN_SHARE_OF_CHROMOSOMES)


def _refuse_positions_beyond(genome: Genome, design: Positions, last_positions: dict[str, int]) -> None:
    counts = {}
    for chrom, rows in design.by_chromosome():
        length = genome.lengths.get(chrom, 0)
        if last_positions[chrom] > length:
            counts[chrom] = int((design.start[rows] >= length).sum())
    if not counts:
        return
    total = sum(counts.values())
    worst = max(counts, key=lambda chrom: counts[chrom])
    length = genome.lengths.get(worst, 0)
    last = last_positions[worst]
    example = f"{worst} ends at {length:,}, but its probes reach {last:,}" if length else f"it has no {worst}"
    is_wrong_unit = length > 0 and last > _WRONG_UNIT_FACTOR * length and 2 * total > len(design)
    cause = "The position unit is likely wrong" if is_wrong_unit else "They are likely of another genome build"
    raise InputError(f"{total:,} of its positions lie beyond the chromosomes of {genome.name}: {example}. {cause}.")
