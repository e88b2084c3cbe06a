"""Finds another person's DNA in a sample.

Each set of chromosomes has its share of the DNA, and a marker's band is the sum of the shares of the sets that have the
B allele. In one person's cells, however mosaic, the homozygotes stay where they are. Other DNA moves some of them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from cghdesk.engine.alleles.bands import BINS, Bands, best_bands, one_genome_likelihood
from cghdesk.model.probes import Floats

SetShares = Callable[[float], tuple[float, ...]]
"""The share of the DNA that each set of chromosomes has, given that of the lesser line of cells."""

_SHARES_TRIED = np.arange(0.06, 0.51, 0.04)
_LEAST_SHARE = 0.02
_LEAST_BLOCKS_IN_FAVOUR = 0.65  # a mixture shows all along the genome, and a change of copies does not
# A sibling's sets, or a third set from the same parent, are the sample's own along half of the genome.
_LEAST_BLOCKS_OF_KIN = 0.3
_LEAST_GAIN = 0.005  # in log likelihood for each marker: no model fits real noise more closely than this
_MOST_HETEROZYGOUS = 0.35  # of one person's markers, to start from
_SURELY_LISTED_SHARE = 0.28  # of variant reads: from here a list of variants has every marker, whoever called them
_SURELY_LISTED_BIN = round(_SURELY_LISTED_SHARE * (BINS - 1))
_ALL_TRIPLOID = 0.88  # of the DNA


def _of_relatives(share: float) -> tuple[float, ...]:
    """A mother and her fetus have one set in common."""
    return 0.5, (1 - share) / 2, share / 2


def _of_strangers(share: float) -> tuple[float, ...]:
    return (1 - share) / 2, (1 - share) / 2, share / 2, share / 2


def _with_triploid_cells(share: float) -> tuple[float, ...]:
    return 0.5 - share / 6, 0.5 - share / 6, share / 3


@dataclass(frozen=True)
class Mixture:
    share: float
    sets: SetShares
    bands: Bands

    def chances(self) -> Floats:
        """Of each bin. Allele frequencies follow a Beta distribution that gives the sample's own heterozygosity."""
        weights = np.array(self.sets(self.share))
        count = len(weights)
        alleles = np.array(list(product((0, 1), repeat=count)))
        heterozygous = min(self.bands.heterozygous, 0.499)
        rising = np.append(1, np.cumprod(heterozygous / (1 - 2 * heterozygous) + np.arange(count)))
        b_count = alleles.sum(axis=1)
        odds = rising[b_count] * rising[count - b_count]
        odds *= np.select([b_count == 0, b_count == count], [2 * self.bands.aa, 2 * (1 - self.bands.aa)], 1)
        return self.bands.if_counted(odds / odds.sum() @ self.bands.chances(alleles @ weights))


def _fit(total: Floats, alone: Bands, sets: SetShares, most: float) -> Mixture:
    """The bands of one genome have widened to take the mixture in, so narrow ones are tried too."""

    def likelihood(bands: Bands, share: Floats) -> float:
        return float(total @ np.log(Mixture(share[0], sets, bands).chances()) / total.sum())

    alone = replace(alone, heterozygous=min(alone.heterozygous, _MOST_HETEROZYGOUS))
    narrow = min(alone.low_scale, alone.high_scale, 0.01)
    starts = (alone, replace(alone, low=0, high=1, low_scale=narrow, middle_scale=0.03, high_scale=narrow))
    start, share = max(product(starts, 2 * most * _SHARES_TRIED[:, None]), key=lambda each: likelihood(*each))
    bands, share = best_bands(likelihood, start, (float(share[0]), _LEAST_SHARE, most))
    return Mixture(float(share[0]), sets, bands)


def _surely_listed(counts: Floats, alone: Bands) -> tuple[Floats, Bands]:
    """A list of variants may or may not have the markers with few variant reads, so they are left out."""
    counts = np.where(np.arange(BINS) >= _SURELY_LISTED_BIN, counts, 0)
    counts = counts[counts.any(axis=1)]
    start = replace(alone, first_bin=_SURELY_LISTED_BIN)
    return counts, best_bands(lambda bands, _: one_genome_likelihood(counts, bands).sum() / counts.sum(), start)[0]


def find_mixture(counts: Floats, alone: Bands, is_tumour: bool) -> Mixture | None:
    """`counts` are those of blocks of markers, and `alone` the bands that fit them best as one genome."""
    if alone.of_reads:
        if not counts[:, _SURELY_LISTED_BIN:].any():
            return None
        counts, alone = _surely_listed(counts, alone)
    total = counts.sum(axis=0)

    def likelihood(mixture: Mixture) -> float:
        return float(total @ np.log(mixture.chances()) / total.sum())

    mixture = max((_fit(total, alone, sets, 0.5) for sets in (_of_relatives, _of_strangers)), key=likelihood)
    # A few triploid cells read much as a relative's DNA does, which is far commoner.
    partly_triploid = _fit(total, alone, _with_triploid_cells, 1)
    if likelihood(partly_triploid) > likelihood(mixture) + 4 * _LEAST_GAIN:
        mixture = partly_triploid
    gains = (counts @ np.log(mixture.chances()) - one_genome_likelihood(counts, alone)) / counts.sum(axis=1)
    is_clear = np.mean(gains > 0) >= _LEAST_BLOCKS_IN_FAVOUR and np.median(gains) >= _LEAST_GAIN
    is_clear |= not is_tumour and np.mean(gains >= 4 * _LEAST_GAIN) >= _LEAST_BLOCKS_OF_KIN
    return mixture if is_clear and mixture.bands.is_calibrated and mixture.share < _ALL_TRIPLOID else None


def mixture_text(mixture: Mixture) -> str:
    if mixture.sets is _with_triploid_cells:
        found = (
            f"The alleles show a third set of chromosomes, as if about {mixture.share:.0%} of the DNA were from "
            "triploid cells. A karyotype or FISH can confirm it; a triploid with maternal cells reads alike."
        )
    else:
        found = (
            f"The alleles show two people's DNA, of which the lesser part is about {mixture.share:.0%}. In a prenatal "
            "sample, rule out maternal cell contamination; a mixed sample, a transplant, a chimera and some "
            "triploid cells read alike."
        )
    return f"{found} A change in either part is diluted, and homozygosity and mosaics were not assessed."
