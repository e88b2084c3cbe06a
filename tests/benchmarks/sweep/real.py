"""Real arrays without known changes, into whose noise changes are planted.

None can come out normal: each lacks chromosomes, a genome or known sexes. Only their autosomes are judged.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from cghdesk.genome.catalogue import find_genome
from cghdesk.model.regions import Region
from tests import arrays
from tests.benchmarks.planting import WAVY_SPIKE_IN, coriell_unchanged, without
from tests.benchmarks.sweep.binding import copies_of, draw_binding

_TRIO = ("father", "mother", "offspring")
_FLANK = 50_000  # bases left out on each side of a known variant, whose edges are not exact


@cache
def _coriell():
    return {line: coriell_unchanged(line) for line in arrays.coriell()}, None


@cache
def _wavy():
    return {"chr15": without(arrays.wavy_chr15(), [WAVY_SPIKE_IN])}, arrays.pack("hg18")


@cache
def _donors():
    frame = arrays.table("healthy_donors/log2.tsv.gz")
    centres = (frame.start + frame.end) // 2
    return {name: arrays.probes_of(frame.chrom, centres, frame[name]) for name in frame.columns[3:]}, find_genome(
        "hg19"
    )


@cache
def _snp_arrays():
    """The log R ratios of PennCNV's trio, without the variants that PennCNV finds in any of the three."""
    calls = arrays.table("alleles/peers/penncnv_trio_family.txt")
    variants = [Region(f"chr{row.chrom}", row.start_hg18 - _FLANK, row.end_hg18 + _FLANK) for row in calls.itertuples()]
    samples = {}
    for person in _TRIO:
        frame = arrays.table(f"alleles/PennCNV/{person}.txt.gz")
        frame = frame[frame.Chr.astype(str) != "X"]
        log_r_ratio = frame.filter(like="Log R Ratio").iloc[:, 0]
        samples[person] = without(arrays.probes_of(frame.Chr.astype(str), frame.Position, log_r_ratio), variants)
    return samples, arrays.pack("hg18")


@dataclass(frozen=True)
class DataSet:
    name: str
    design_kind: str
    load: Callable  # gives the samples by name, and their genome
    responses: tuple[float, float]  # the range that whole-copy changes show on the platform
    share: float  # of the real draws


_DATA_SETS = (
    DataSet("Coriell", "BAC", _coriell, (0.7, 0.9), 0.4),
    DataSet("ArrayTV", "even", _wavy, (0.8, 1), 0.15),
    DataSet("donors", "even", _donors, (0.95, 1), 0.33),
    DataSet("SNP arrays", "even", _snp_arrays, (0.55, 0.65), 0.12),
)


@dataclass(frozen=True)
class Real:
    data: DataSet
    sample: str
    response: float
    seed: int

    can_be_normal = False

    def __str__(self):
        return f"{self.source} {self.sample}, response {self.response:.2f}"

    @property
    def source(self):
        return self.data.name

    @property
    def genome(self):
        return self.data.load()[1]

    @property
    def design(self):
        return self._measured.design

    @property
    def design_kind(self):
        return self.data.design_kind

    @property
    def settings(self):
        return {}

    @property
    def _measured(self):
        return self.data.load()[0][self.sample]

    def probes(self, changes=()):
        binding = draw_binding(self.design, self.response, np.random.default_rng(self.seed))
        changed, normal = (binding.signal(copies_of(self.design, None, "female", each)) for each in (changes, ()))
        return arrays.with_values(self._measured, self._measured.log2 + np.log2(changed / normal))


def draw_real(random):
    data = _DATA_SETS[random.choice(len(_DATA_SETS), p=[data.share for data in _DATA_SETS])]
    sample = str(random.choice(list(data.load()[0])))
    return Real(data, sample, random.uniform(*data.responses), int(random.integers(2**32)))
