"""Where an array's allele shares lie, and how widely they scatter.

A marker's share falls in one of a few bands: two for the homozygotes, and for the heterozygotes one at a half, or else
two at m and 1 - m. No marker is first given a genotype, and no share is mirrored, for that would turn noise into
imbalance. Shares are counted in bins, so that a likelihood is a product of counts and a table.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp

from cghdesk.engine.robust import subsample
from cghdesk.model.probes import Floats, Genotype, Integers

BINS = 101  # the first and the last also take all that lies beyond them, as on arrays that clip their shares
_INNER_EDGES = (np.arange(BINS - 1) + 0.5) / (BINS - 1)
_STRAYS = 0.004  # of the markers lie anywhere: they failed, or bind a second place in the genome
_SD_PER_SCALE = 1.1  # of Student's t with 4 degrees of freedom, as its quartiles give it

_MERGED_FROM = (0.8, 0.955)
_RAW_FROM = 0.06
_SURE_GENOTYPE = 0.9

_BLOCK = 200  # markers, which are taken to share one balance
_MOST_BLOCKS = 250
_BLOCK_SHARES = np.linspace(0.5, 1, 21)
_IN_BALANCE = 0.9  # the prior chance of a block
_TWO_PEAKS = 1.2  # scales from the middle. Up to 1, two bands merely fit one whose tails are light.
_MOST_BLOCKS_SPLIT = 0.75
_BOUNDS = {
    "low": (-0.03, 0.3),
    "middle": (0.42, 0.58),
    "high": (0.7, 1.03),
    "low_scale": (0.002, 0.2),
    "middle_scale": (0.01, 0.2),
    "high_scale": (0.002, 0.2),
    "heterozygous": (0.05, 0.9),
    "aa": (0.001, 0.9),
}
# Only errors of reading move a homozygote. A wider band would take another person's reads for them.
_BOUNDS_OF_READS = {"low_scale": (0.002, 0.02), "high_scale": (0.002, 0.02)}
_STEP = 0.01  # of every parameter, for the optimizer


@dataclass(frozen=True)
class Bands:
    # Where AA, AB and BB lie. The dyes are not alike, so AB is seldom at just a half.
    low: float = 0.0
    middle: float = 0.5
    high: float = 1.0
    # The scales of their scatter
    low_scale: float = 0.01
    middle_scale: float = 0.03
    high_scale: float = 0.01
    heterozygous: float = 0.3  # of the markers, outside runs of homozygosity
    aa: float = 0.5  # of the homozygotes; next to none in a list of variants
    of_reads: bool = False  # then AA and BB lie at just 0 and 1, whether or not any marker is there
    first_bin: int = 0  # markers below it are not counted

    @property
    def noise(self) -> float:
        """The SD of a heterozygous marker's share."""
        return _SD_PER_SCALE * self.middle_scale / (self.high - self.low)

    @property
    def worst_noise(self) -> float:
        """That of the widest band. Reads scatter most at a half, and a list of variants has no AA to measure."""
        widest = self.middle_scale if self.of_reads else max(self.low_scale, self.middle_scale, self.high_scale)
        return self.noise * widest / self.middle_scale

    @property
    def merged_from(self) -> float:
        """The major share from which two bands cannot be told from those of the homozygotes."""
        scatter = 2 * max(self.low_scale, self.high_scale) / (self.high - self.low)
        return float(np.clip(1 - scatter, *_MERGED_FROM))

    @property
    def is_calibrated(self) -> bool:
        """Raw shares of the signal stop short of 0 and 1, and each marker has bands of its own."""
        return max(self.low, 1 - self.high) < _RAW_FROM

    def place_of(self, share: Floats) -> Floats:
        """What the array shows for a true share."""
        bend = self.middle - (self.low + self.high) / 2
        return self.low + (self.high - self.low) * share + 4 * share * (1 - share) * bend

    def chances(self, shares: Floats) -> Floats:
        """For each true share, the chance of each bin. The scatter is greatest at a half, as that of a proportion."""
        share = shares[:, None]
        inner = 4 * share * (1 - share)
        edge_scale = self.low_scale * (1 - share) + self.high_scale * share
        scale = np.sqrt((1 - inner) * edge_scale**2 + inner * self.middle_scale**2)
        below = _student_cdf((_INNER_EDGES - self.place_of(share)) / scale)
        return (1 - _STRAYS) * np.diff(below, prepend=0, append=1) + _STRAYS / BINS

    def heterozygote_chances(self, major_shares: Floats) -> Floats:
        return (self.chances(major_shares) + self.chances(1 - major_shares)) / 2

    def marker_chances(self, major_shares: Floats) -> Floats:
        """For a marker of unknown genotype. With one allele gone, all lie as homozygotes do."""
        aa, bb = self.chances(np.array([0.0, 1.0]))
        homozygote = self.aa * aa + (1 - self.aa) * bb
        chances = self.heterozygous * self.heterozygote_chances(major_shares) + (1 - self.heterozygous) * homozygote
        return self.if_counted(np.where(major_shares[:, None] < 1, chances, homozygote))

    def if_counted(self, chances: Floats) -> Floats:
        """The chances of the bins, for a marker that is known to lie in a counted one."""
        given: Floats = chances / chances[..., self.first_bin :].sum(axis=-1, keepdims=True)
        return given


def _student_cdf(t: Floats) -> Floats:
    """With 4 degrees of freedom, for which it has a closed form."""
    x = t / np.sqrt(4 + t**2)
    cdf: Floats = 0.5 + x * (3 - x**2) / 4
    return cdf


def bins_of(shares: Floats) -> Integers:
    return np.searchsorted(_INNER_EDGES, shares).astype(np.int16)


def call_genotypes(bins: Integers, bands: Bands) -> Integers:
    """A heterozygote may lie as far out as in a trisomy. A share that no genotype explains well is not called."""
    aa, bb = (1 - bands.heterozygous) / 2 * bands.chances(np.array([0.0, 1.0]))
    ab = bands.heterozygous * bands.heterozygote_chances(np.array([0.5, 0.6, 2 / 3])).mean(axis=0)
    chances = np.array([aa, ab, bb])
    is_sure = chances.max(axis=0) >= _SURE_GENOTYPE * chances.sum(axis=0)
    return np.where(is_sure, chances.argmax(axis=0), Genotype.NO_CALL).astype(np.int8)[bins]


def block_counts(bins: Integers) -> Floats:
    """The counts by bin, for blocks of neighbouring markers from all over the genome."""
    blocks = subsample(bins[: len(bins) // _BLOCK * _BLOCK].reshape(-1, _BLOCK), _MOST_BLOCKS)
    return np.array([np.bincount(block, minlength=BINS) for block in blocks], np.float64)


def one_genome_likelihood(counts: Floats, bands: Bands) -> Floats:
    """The log likelihood of each block, at whatever balance it has."""
    prior = np.where(_BLOCK_SHARES == 0.5, _IN_BALANCE, (1 - _IN_BALANCE) / (len(_BLOCK_SHARES) - 1))
    likelihood: Floats = logsumexp(counts @ np.log(bands.marker_chances(_BLOCK_SHARES)).T + np.log(prior), axis=1)
    return likelihood


def fit_bands(counts: Floats, of_reads: bool) -> Bands:
    """It starts from narrow bands, so that an imbalance of the whole genome is not taken for noise."""
    total = counts.sum(axis=0)
    peaks = np.convolve(total, np.ones(3), "same")
    low = int(np.argmax(peaks[: BINS // 3])) / (BINS - 1)
    high = 1 - int(np.argmax(peaks[::-1][: BINS // 3])) / (BINS - 1)
    if of_reads:
        low, high = 0, 1
    scale = 0.01 + max(low, 1 - high) / 4
    start = Bands(low=low, high=high, low_scale=scale, middle_scale=0.02 + scale, high_scale=scale, of_reads=of_reads)
    bands, _ = best_bands(lambda bands, _: float(one_genome_likelihood(counts, bands).sum()) / total.sum(), start)
    return _if_split_everywhere(counts, bands) or bands


def _if_split_everywhere(counts: Floats, wide: Bands) -> Bands | None:
    """Blocks are taken to be in balance, so one wide band stands for two close ones, unless they show as two peaks."""
    total = counts.sum(axis=0)

    def likelihood(bands: Bands, major_share: Floats) -> float:
        return float(total @ np.log(bands.marker_chances(major_share)[0]) / total.sum())

    start = replace(wide, middle_scale=wide.middle_scale / 2)
    bands, major_share = best_bands(likelihood, start, (0.5 + wide.middle_scale, 0.5, 0.75))
    split = (major_share[0] - 0.5) * (bands.high - bands.low)
    gains = counts @ np.log(bands.marker_chances(major_share)[0]) - one_genome_likelihood(counts, wide)
    is_split = split >= _TWO_PEAKS * bands.middle_scale and np.mean(gains > 0) >= _MOST_BLOCKS_SPLIT
    return bands if is_split and bands.middle_scale < wide.middle_scale else None


def best_bands(
    likelihood: Callable[[Bands, Floats], float], start: Bands, *others: tuple[float, float, float]
) -> tuple[Bands, Floats]:
    """Maximizes a log likelihood for each marker. `others` are further parameters, as start, least and most."""

    def split(steps: Floats) -> tuple[Bands, Floats]:
        values = _STEP * steps
        return replace(start, **dict(zip(own, values.tolist(), strict=False))), values[len(own) :]

    own = {name: limits for name, limits in _BOUNDS.items() if not (start.of_reads and name in ("low", "high"))}
    own |= _BOUNDS_OF_READS if start.of_reads else {}
    bounds = np.array([*own.values(), *(other[1:] for other in others)]) / _STEP
    first = np.array([*(getattr(start, name) for name in own), *(other[0] for other in others)])
    first = np.clip(first / _STEP, *bounds.T)
    options = {"ftol": 1e-6, "maxiter": 60}
    from scipy.optimize import minimize  # here, so that an analysis without alleles starts without it

    return split(minimize(lambda steps: -likelihood(*split(steps)), first, bounds=bounds, options=options).x)
