"""The parts of each chromosome on which any whole-genome design has probes."""

from collections.abc import Mapping
from dataclasses import dataclass

from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import is_autosome, short
from cghdesk.model.coverage import HUMAN_AUTOSOMES
from cghdesk.model.probes import Positions
from cghdesk.model.regions import Region

_MB = 1_000_000
# In Mb: where the short arm's unique sequence ends, where the long arm's begins, and the chromosome's least length.
# Between the arms lie the centromere, heterochromatin, and duplications that designs avoid and that bands do not mark.
# The figures hold for every build from hg17 to hg38, so that they also serve when the build is not known.
_HUMAN = {
    "chr1": (120, 147, 245),
    "chr2": (87, 98, 242),
    "chr3": (87, 96, 198),
    "chr4": (48, 53, 190),
    "chr5": (45, 51, 180),
    "chr6": (57, 64, 170),
    "chr7": (55, 65, 158),
    "chr8": (43, 49, 145),
    "chr9": (38, 72, 138),
    "chr10": (38, 44, 133),
    "chr11": (48, 56, 134),
    "chr12": (33, 39, 132),
    "chr13": (0, 20, 114),
    "chr14": (0, 21, 106),
    "chr15": (0, 23, 100),
    "chr16": (31, 47, 88),
    "chr17": (21, 27, 78),
    "chr18": (14, 21, 76),
    "chr19": (19, 33, 58),
    "chr20": (25, 32, 62),
    "chr21": (0, 16, 46),
    "chr22": (0, 18, 49),
    "chrX": (57, 64, 154),
}
_LENGTH_TOLERANCE = 0.06  # between human builds. Few of a mouse's chromosomes come so near.
_FEWEST_AUTOSOMES = 19  # in a whole genome of unknown species: the mouse's


@dataclass(frozen=True)
class Arm(Region):
    name: str  # 7q


def is_human(positions: Positions, genome: Genome | None) -> bool:
    """Without a genome: whether the probes end where a human chromosome does, on half of the autosomes."""
    if genome:
        return genome.name.startswith("hg")
    return have_human_lengths({chrom: int(positions.start[rows.stop - 1]) for chrom, rows in positions.by_chromosome()})


def have_human_lengths(ends: Mapping[str, int]) -> bool:
    fitting = [
        chrom
        for chrom, end in ends.items()
        if chrom in _HUMAN and abs(end / _MB / _HUMAN[chrom][-1] - 1) < _LENGTH_TOLERANCE
    ]
    return 2 * sum(map(is_autosome, fitting)) >= HUMAN_AUTOSOMES


def expected_autosomes(positions: Positions, genome: Genome | None) -> int:
    if genome:
        return genome.autosomes
    return HUMAN_AUTOSOMES if is_human(positions, None) else _FEWEST_AUTOSOMES


def human_arms(chrom: str, genome: Genome | None) -> list[Arm]:
    """Y has none, and an acrocentric chromosome has one."""
    if chrom not in _HUMAN:
        return []
    short_end, long_start, length = (mb * _MB for mb in _HUMAN[chrom])
    if genome:
        length = genome.lengths.get(chrom, length)
    arms = (
        Arm(chrom, 0, min(short_end, length), f"{short(chrom)}p"),
        Arm(chrom, long_start, length, f"{short(chrom)}q"),
    )
    return [arm for arm in arms if arm.size > 0]
