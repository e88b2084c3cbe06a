"""Checks that a design's positions can be those of the genome, in the unit and of the build that they were read as."""

from dataclasses import dataclass, replace

import numpy as np

from cghdesk.formats.tables.chromosome_column import ChromosomeColumn
from cghdesk.formats.tables.positions import BASES_PER_UNIT, MAX_POSITION, SET_UNIT, PositionUnit, could_be_in
from cghdesk.formats.tables.reading import Coordinates
from cghdesk.genome.build import Genome
from cghdesk.model.account import Basis, Fact
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.model.qc import QcStatus
from cghdesk.model.words import counted, with_capital

_UNIT_LABELS = {PositionUnit.KB: "kb", PositionUnit.MB: "Mb"}
_WRONG_UNIT_FACTOR = 100  # builds differ in length by a few per cent, and units by a thousand times
# A unit is proven if, in it, the probes end near the end of most chromosomes.
_MIN_CHROMOSOMES = 3
_MIN_SHARE_OF_CHROMOSOMES = 0.75
_MIN_REACH = 0.8  # the last probe's position over the chromosome's length
_MAX_REACH = 1.2

_OVERHANG = 10_000  # bp past an end: a slip of the design's own annotation. Builds differ by far more.
_MOST_STRAYS = 0.001  # of the probes, further out and on one chromosome; another build puts more there, or on several
_NEAR_END = 1_000_000  # bp; from one human build to the next, several chromosomes change their length by more


@dataclass(frozen=True, eq=False)
class Ends:
    """Rows held against the ends of a genome's chromosomes."""

    beyond: Mask  # they start past the end
    end: Floats  # each row's own, or the chromosome's where that comes first
    flags: tuple[Flag, ...]


def fit_to_ends(coordinates: Coordinates, chromosomes: ChromosomeColumn, rows: Mask, genome: Genome | None) -> Ends:
    """Refuses `rows` where too many of them lie beyond the genome for it to be theirs."""
    if genome is None:
        return Ends(np.zeros(len(rows), bool), coordinates.end, ())
    # The code -1, of a row on no chromosome, picks the last length.
    length = np.array([*(genome.lengths.get(chrom, 0) for chrom in chromosomes.names), np.inf])[chromosomes.codes]
    far = rows & ((coordinates.start >= length + _OVERHANG) | (length == 0))
    flags: tuple[Flag, ...] = ()
    if far.any():
        counts = np.bincount(chromosomes.codes[far])
        chrom = chromosomes.names[int(counts.argmax())]
        last = int(coordinates.start[far & chromosomes.on(chrom)].max()) + 1
        its_length = genome.lengths.get(chrom, 0)
        example = (
            f"{chrom} ends at {its_length:,}, but its probes reach {last:,}" if its_length else f"it has no {chrom}"
        )
        seen = f"It has {counted(int(far.sum()), 'position')} beyond the chromosomes of {genome.name}: {example}."
        if 0 < _WRONG_UNIT_FACTOR * its_length < last and 2 * far.sum() > rows.sum():
            raise InputError(f"{seen} The position unit is likely wrong.")
        if np.count_nonzero(counts) > 1 or far.sum() > _MOST_STRAYS * rows.sum():
            raise InputError(f"{seen} They are likely of another genome build.")
        detail = f"{seen} What lies beyond was left out. If the build is another, state that one (--genome)."
        flags = (Flag(FlagKind.BUILD_ASSUMED, detail, QcStatus.REVIEW),)
    return Ends(rows & (coordinates.start >= length), np.minimum(coordinates.end, length), flags)


def check_unit(design: Positions, genome: Genome | None, unit: Fact) -> Fact:
    """Refuses positions that cannot be right, and doubts a guess of bp where they would also fit as kb."""
    last_positions = _last_positions(design)
    farthest = max(last_positions.values())
    if farthest >= MAX_POSITION - 1:
        raise InputError(
            f"Its positions run past {MAX_POSITION:,} bp, beyond any chromosome. Is the position unit right?"
        )
    if unit.basis is not Basis.GUESSED or unit.value != PositionUnit.BP or not could_be_in(PositionUnit.KB, farthest):
        return unit
    other = PositionUnit.MB if could_be_in(PositionUnit.MB, farthest) else PositionUnit.KB
    doubt = f"the positions end at {farthest:,}, so they may be in {_UNIT_LABELS[other]}"
    if genome and _spans_genome_in(other, genome, last_positions):
        raise InputError(f"{with_capital(doubt)}: as bp they cover next to nothing of {genome.name}. {SET_UNIT}.")
    return replace(unit, origin=doubt, in_doubt=True, rival=other.value)


def check_build(design: Positions, genome: Genome | None, build: Fact) -> Fact:
    """A guess holds if the probes run to the ends of most autosomes: they would pass those of another build."""
    if not build.in_doubt:
        return build
    if genome is None:  # no result then rests on it
        return replace(build, in_doubt=False)
    last_positions = _last_positions(design)
    reached = sum(
        genome.lengths[chrom] - last < _NEAR_END for chrom, last in last_positions.items() if is_autosome(chrom)
    )
    if 2 * reached > genome.autosomes:
        return replace(build, origin=f"{build.origin}, and the probes end where its chromosomes do", in_doubt=False)
    return replace(build, origin=f"{build.origin}, but too few probes lie near the chromosomes' ends to confirm it")


def _last_positions(design: Positions) -> dict[str, int]:
    return {chrom: int(design.start[rows.stop - 1]) + 1 for chrom, rows in design.by_chromosome()}


def _spans_genome_in(unit: PositionUnit, genome: Genome, last_positions: dict[str, int]) -> bool:
    if len(last_positions) < _MIN_CHROMOSOMES:
        return False
    reaches = [last * BASES_PER_UNIT[unit] / genome.lengths[chrom] for chrom, last in last_positions.items()]
    return bool(np.mean([_MIN_REACH < reach < _MAX_REACH for reach in reaches]) > _MIN_SHARE_OF_CHROMOSOMES)
