"""The level at which each chromosome, and each part of X and Y, is normal for this pairing of sexes."""

from itertools import pairwise

import numpy as np

from cghdesk.engine.robust import (
    autosomal_mask,
    block_breaks,
    dlrs,
    mad_sd,
    means_between,
    weighted_median,
    winsorized_mean,
)
from cghdesk.genome.build import Genome
from cghdesk.model.calls import Zone
from cghdesk.model.chromosomes import X, Y, is_autosome
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.model.regions import Region
from cghdesk.model.results import Pairing

# Arrays show a part of the true ratio. Within these bounds, a mismatched X sets its own normal level.
_COMPRESSION, _USUAL_COMPRESSION = (0.5, 1.12), 0.9
_MOST_SCATTER = 0.18  # by which noise may raise the upper bound: further up, XXX against XY is likelier
_PAR_SHIFT, _PAR_PROBES = 0.2, 5
# Without a build, the pseudo-autosomal regions are known only to lie in these ends of a human X or Y.
_ENDS, _HUMAN_X, _HUMAN_Y = (2_800_000, 400_000), 150_000_000, 55_000_000


def _pseudoautosomal(positions: Positions, chrom: str, genome: Genome | None) -> list[Region]:
    if genome and genome.has("par"):
        return genome.pseudoautosomal(chrom)
    last = int(positions.end[positions.on(chrom)].max())
    ends = [Region(chrom, 0, _ENDS[0])] if last > 3 * _ENDS[0] else []
    return ends + ([Region(chrom, last - _ENDS[1], last)] if last > (_HUMAN_X if chrom == X else _HUMAN_Y) else [])


def sex_linked(positions: Positions, chrom: str, genome: Genome | None) -> Mask:
    """The rows on X or Y, outside the pseudo-autosomal regions."""
    mask = np.zeros(len(positions), bool)
    mask[positions.on(chrom)] = True
    for region in _pseudoautosomal(positions, chrom, genome) if mask.any() else ():
        mask[positions.within(region)] = False
    return mask


def fixed_edges(positions: Positions, genome: Genome | None) -> Integers:
    """The rows where every segment ends: chromosome ends and pseudo-autosomal edges."""
    regions = [
        r for chrom in (X, Y) if chrom in positions.chromosomes for r in _pseudoautosomal(positions, chrom, genome)
    ]
    rows = [edge for region in regions for edge in (positions.within(region).start, positions.within(region).stop)]
    return np.union1d(positions.offsets, np.array(rows, np.int64))


def _x_level(
    positions: Positions, values: Floats, breaks: Integers, levels: Floats, pairing: Pairing, genome: Genome | None
) -> float:
    linked = sex_linked(positions, X, genome)
    segments = np.flatnonzero(linked[breaks[:-1]])
    if (pairing.assessed and pairing.sample == pairing.reference) or not len(segments):
        return 0.0
    levels, sizes = levels[segments], np.diff(breaks)[segments]
    if not pairing.assessed:
        return weighted_median(levels, sizes)
    sign = 1 if pairing.sample == "female" else -1
    # Whole chromosomes scatter too, in an amplified sample above all.
    scatter = min(2 * mad_sd(means_between(values, positions.offsets)), _MOST_SCATTER)
    lowest, highest = _COMPRESSION[0], _COMPRESSION[1] + scatter
    plausible = (sign * levels >= lowest) & (sign * levels <= highest)
    if sizes[plausible].sum() < sizes.sum() / 4:
        # Above the bounds lies XXX against XY, which shows its own compression.
        extra = weighted_median(levels, sizes) / np.log2(3) if sign > 0 else 0
        return float(min(extra, 1)) if extra * np.log2(3) > highest else sign * _USUAL_COMPRESSION
    level = weighted_median(levels[plausible], sizes[plausible])
    # In a female only X carries the pseudo-autosomal regions: if they moved too, the shift is dosage, not compression.
    par = values[positions.on(X)][~linked[positions.on(X)]]
    if sign < 0 or len(par) < _PAR_PROBES:
        return level
    # Waves move so few probes together, so their error is read from stretches as long on the autosomes.
    usual = values[autosomal_mask(positions)]
    stretches = means_between(usual, block_breaks(np.array([0, len(usual)]), min(len(par), len(usual) // 20 + 1)))
    shift = winsorized_mean(par)
    moved = abs(shift) > max(_PAR_SHIFT, 3 * dlrs(stretches))
    return level - shift if moved and lowest <= level - shift <= highest else level


def _follows_y(own: Floats, on_y: Floats) -> bool:
    """Some designs give Y's own probes a pseudo-autosomal position. Against the other sex, they go with Y."""
    if not len(on_y):
        return False
    level, y_level = float(np.median(own)), float(np.median(on_y))
    return abs(y_level) > _PAR_SHIFT and abs(level - y_level) < abs(level)


def expected_zones(
    positions: Positions, values: Floats, breaks: Integers, levels: Floats, pairing: Pairing, genome: Genome | None
) -> tuple[Zone, ...]:
    """One zone for each run of rows between the fixed edges."""
    x_level = _x_level(positions, values, breaks, levels, pairing, genome)
    x_copies = {"female": 2, "male": 1}[pairing.sample] if pairing.assessed else None
    both_male = pairing.sample == pairing.reference == "male"
    exact_par = bool(genome and genome.has("par"))
    on_y, zones = values[sex_linked(positions, Y, genome)], []
    for first, last in pairwise(fixed_edges(positions, genome).tolist()):
        span = positions.span(slice(first, last))
        # Zones must not share probes, though long clones overlap.
        following = int(positions.start[last]) if last < positions.on(span.chrom).stop else span.end
        place = (span.chrom, span.start, max(min(span.end, following), int(positions.start[last - 1]) + 1))
        if is_autosome(span.chrom):
            zones.append(Zone(*place))
            continue
        in_par = any(par.start <= span.start < par.end for par in _pseudoautosomal(positions, span.chrom, genome))
        of_y = span.chrom == Y and not both_male and _follows_y(values[first:last], on_y)
        if in_par and exact_par and not of_y:
            zones.append(Zone(*place))
        elif span.chrom == X:
            # Somewhere in an end of a mismatched X the normal level changes, and without a build none knows where.
            zones.append(Zone(*place, x_level, x_copies, assessed=not (in_par and abs(x_level) > _PAR_SHIFT)))
        else:
            copies = {"female": 0, "male": 1}.get(pairing.sample)
            zones.append(Zone(*place, 0.0, copies, assessed=both_male))
    return tuple(zones)
