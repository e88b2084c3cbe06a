"""What X and Y share: the pseudo-autosomal regions, with two copies in both sexes, and the X-transposed region."""

import numpy as np

from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Integers, Mask, Positions
from cghdesk.model.regions import Region

# Without a build, they are known only to lie in these ends of a human X or Y.
_SHORT_ARM_END = 2_800_000
_LONG_ARM_END = 400_000
_HUMAN_LENGTHS = {X: 150_000_000, Y: 55_000_000}  # at the least

# Xq21.3 and Yp11.2 are nearly the same sequence. These bounds hold them in hg18, hg19 and hg38, and leave out SRY.
_X_TRANSPOSED = (Region(X, 88_200_000, 93_300_000), Region(Y, 2_900_000, 6_800_000))
# Around its centromere, Y is made of duplications of the autosomes.
_NOT_ONLY_Y = (_X_TRANSPOSED[1], Region(Y, 9_800_000, 14_100_000))


def _may_be_human(genome: Genome | None) -> bool:
    return genome is None or genome.name.startswith("hg")


def binds_beside_y(positions: Positions, genome: Genome | None) -> Mask:
    """The rows on Y whose sequence lies on other chromosomes too. Without a reference DNA, they shine in a woman."""
    mask = np.zeros(len(positions), bool)
    for region in _NOT_ONLY_Y if _may_be_human(genome) else ():
        mask[positions.within(region)] = True
    return mask


def is_x_transposed(region: Region, genome: Genome | None) -> bool:
    """Whether all of a region lies where probes may bind both X and Y, and so differ between any man and woman."""
    return _may_be_human(genome) and any(transposed.contains(region) for transposed in _X_TRANSPOSED)


def pseudoautosomal_regions(positions: Positions, chrom: str, genome: Genome | None) -> list[Region]:
    if chrom not in positions.chromosomes:
        return []
    if genome and genome.has("par"):
        return genome.pseudoautosomal(chrom)
    last = int(positions.end[positions.on(chrom)].max())
    regions = []
    if last > 3 * _SHORT_ARM_END:
        regions.append(Region(chrom, 0, _SHORT_ARM_END))
    if last > _HUMAN_LENGTHS[chrom]:
        regions.append(Region(chrom, last - _LONG_ARM_END, last))
    return regions


def sex_linked(positions: Positions, chrom: str, genome: Genome | None) -> Mask:
    """The rows on X or Y, outside the pseudo-autosomal regions."""
    mask = np.zeros(len(positions), bool)
    mask[positions.on(chrom)] = True
    for region in pseudoautosomal_regions(positions, chrom, genome):
        mask[positions.within(region)] = False
    return mask


def fixed_edges(positions: Positions, genome: Genome | None) -> Integers:
    """The rows where every segment ends: chromosome ends and pseudo-autosomal edges."""
    edges = []
    for chrom in (X, Y):
        for region in pseudoautosomal_regions(positions, chrom, genome):
            rows = positions.within(region)
            edges += [rows.start, rows.stop]
    return np.union1d(positions.offsets, np.array(edges, np.int64))
