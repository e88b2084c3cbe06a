"""Simulated SNP arrays, for the demo, the tests and the benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cghdesk.engine.pseudoautosomal import sex_linked
from cghdesk.engine.simulation import SIMULATED, waves
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Alleles, Design, Floats, Mask, Probes, Source
from cghdesk.model.regions import Region

_NO_COPY = 0.03  # copies that a marker sees where there are none
_TAIL_FREEDOM = 6
_WAVE_LENGTHS = (12, 50, 200)  # markers


@dataclass(frozen=True, eq=False)
class ChromosomeSet:
    """What one gamete brought: for each marker its allele, and its copies averaged over the cells."""

    design: Design
    has_b: Mask
    copies: Floats

    def with_copies(self, region: Region, copies: float) -> "ChromosomeSet":
        changed = self.copies.copy()
        changed[self.design.within(region)] = copies
        return replace(self, copies=changed)

    def with_alleles_of(self, other: "ChromosomeSet", *regions: Region) -> "ChromosomeSet":
        has_b = self.has_b.copy()
        for rows in map(self.design.within, regions):
            has_b[rows] = other.has_b[rows]
        return replace(self, has_b=has_b)

    def in_cells(self, share: float) -> "ChromosomeSet":
        return replace(self, copies=share * self.copies)


@dataclass(frozen=True)
class SnpAssay:
    noise: float = 0.14  # of the ratios
    wave: float = 0.015
    compression: float = 0.58
    allele_noise: float = 0.028  # of a heterozygous marker
    dye_bias: float = 1.06  # how much brighter B is than A


def chromosome_set(design: Design, genome: Genome, seed: int, sex_chromosome: str = X) -> ChromosomeSet:
    """Each marker has one allele frequency on every array of the design. Neighbours are not linked."""
    frequency = np.random.default_rng(len(design)).beta(1, 1, len(design))
    copies = np.ones(len(design))
    copies[sex_linked(design, Y if sex_chromosome == X else X, genome)] = 0
    return ChromosomeSet(design, np.random.default_rng([seed, len(design)]).random(len(design)) < frequency, copies)


def simulate_snp_array(
    sets: Sequence[ChromosomeSet], genome: Genome, how: SnpAssay | None = None, seed: int = 0
) -> Probes:
    """The ratios are centred on the autosomes, and the shares clipped to 0 and 1, as a scanner's software does."""
    how = how or SnpAssay()
    design = sets[0].design
    count = len(design)
    random = np.random.default_rng([seed, count, len(sets)])
    copies = np.sum([each.copies for each in sets], axis=0)
    b_copies = how.dye_bias * np.sum([each.copies * each.has_b for each in sets], axis=0)
    a_copies = np.sum([each.copies * ~each.has_b for each in sets], axis=0)

    def errors() -> Floats:
        return random.standard_t(_TAIL_FREEDOM, count) * np.sqrt(1 - 2 / _TAIL_FREEDOM)

    log2 = how.compression * np.log2(np.maximum(copies, _NO_COPY) / copies[design.autosomal].mean())
    log2 += how.noise * errors() * np.where(copies > 0, 1, 4) + how.wave * waves(random, count, _WAVE_LENGTHS)
    share = np.where(copies > 0, b_copies / np.maximum(a_copies + b_copies, 1e-9), random.random(count))
    share += how.allele_noise * np.sqrt(0.1 + 3.6 * share * (1 - share)) * errors()
    name = f"SIMSNP{count / 1000:.0f}K"
    source = Source("simulated", format="Simulated", design=name, build=genome.name, flags=(SIMULATED,))
    return Probes(
        design, source, log2=log2.astype(np.float32), alleles=Alleles(share=share.clip(0, 1).astype(np.float32))
    )
