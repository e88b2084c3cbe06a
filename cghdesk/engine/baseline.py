"""Chooses the level that counts as normal. It is chosen after the corrections, when waves no longer blur the levels."""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from cghdesk.engine.plateaus import Plateau, find_plateaus, wave_height
from cghdesk.engine.populations import MOST_POPULATIONS, NEAR_TIE, Populations
from cghdesk.engine.profile import Profile
from cghdesk.engine.robust import median_running_mean
from cghdesk.engine.spacing import thin
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.errors import AnalysisError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import parse_locus
from cghdesk.model.settings import setting

_FEW_CHROMOSOMES = 5  # on so few, the commonest level need not be the normal one
_LEAST_SHARE = 0.1  # of the genome: a smaller level says nothing for a zero that was set elsewhere
_LEAST_REGION_PROBES = 3
_SAME_LEVEL = 0.015  # log2: two estimates of one level differ this much by chance
_CHANCE_SHARE = 0.25  # or by this share of the waves' height, where they are high
_LEAST_APART = 0.1  # log2, between two levels that could each be normal: a gain in 15% of cells
_MOST_DRIFT = 0.05  # log2: with zero further off, normal chromosomes begin to pass for mosaics


class BaselineLevel(StrEnum):
    AUTO = auto()
    LARGEST = auto()
    LOWEST = auto()
    MIDDLE = auto()
    HIGHEST = auto()
    REGION = auto()


@dataclass(frozen=True, eq=False, kw_only=True)
class Centring:
    values: Floats  # with the baseline at zero
    populations: Populations  # their levels are from before centring
    offset: float  # what was subtracted
    baseline_probes: Mask | None  # None where zero was left alone
    is_chosen: bool = False  # by the analyst
    flags: tuple[Flag, ...] = ()

    def centre_likewise(self, values: Floats) -> Floats:
        """The ratios of an earlier step, with their zero on the same probes."""
        if self.baseline_probes is None:
            return values
        return values - median_running_mean(values[self.baseline_probes])


@dataclass(frozen=True)
class Baseline:
    level: str = setting(
        "auto", "Baseline",
        "The level that counts as normal. Automatic takes the largest population, or the lower one of a near tie; "
        "after median, lowess or no normalization it leaves zero where that put it.",
        choices={"auto": "Automatic", "largest": "Largest population", "lowest": "Lowest population",
                 "middle": "Middle population", "highest": "Highest population", "region": "A chosen region"},
    )  # fmt: skip
    region: str = setting(
        "", "Region", "A region known to be normal, as chr:start-end. Right-click a segment to fill this in."
    )

    def centre(self, profile: Profile, values: Floats) -> Centring:
        positions = profile.positions
        populations, tied = _near_ties(positions, values, profile.find_populations(positions, values))
        flags: tuple[Flag, ...] = ()
        if self.level == BaselineLevel.REGION:
            probes = thin(positions, self._region_probes(positions))
        elif self.level != BaselineLevel.AUTO:
            probes = _zero_probes(positions, values, populations, self._chosen_population(populations))
        elif not profile.needs_centring:
            flags = _drift_flags(positions, values, populations)
            return Centring(values=values, populations=populations, offset=0, baseline_probes=None, flags=flags)
        elif profile.table_log2 is not None and sum(map(is_autosome, positions.chromosomes)) <= _FEW_CHROMOSOMES:
            probes = _plateau_at_own_zero(positions, values, populations, profile.table_log2).probes
        else:
            probes = _zero_probes(positions, values, populations, tied[0])
            flags = _tie_flags(populations.shares[tied])
        offset = median_running_mean(values[probes])
        return Centring(
            values=values - offset,
            populations=populations,
            offset=offset,
            baseline_probes=probes,
            is_chosen=self.level != BaselineLevel.AUTO,
            flags=flags,
        )

    def _region_probes(self, positions: Positions) -> Mask:
        probes = np.zeros(len(positions), bool)
        if region := parse_locus(self.region):
            probes[positions.within(region)] = True
        if probes.sum() < _LEAST_REGION_PROBES:
            raise AnalysisError(f"Baseline: the region '{self.region}' does not hold three probes.")
        return probes

    def _chosen_population(self, populations: Populations) -> int:
        """Where there is no middle one, the largest stands in for it."""
        count = len(populations.levels)
        if self.level == BaselineLevel.LOWEST:
            return 0
        if self.level == BaselineLevel.HIGHEST:
            return count - 1
        if self.level == BaselineLevel.MIDDLE and count == 3:
            return 1
        return int(np.argmax(populations.shares))


def _zero_probes(positions: Positions, values: Floats, populations: Populations, population: int) -> Mask:
    """The population's core, which gives the steadiest zero, unless that would lie beside its largest plateau."""
    core = thin(positions, populations.core(population), 1)
    plateau = max(find_plateaus(positions, values, populations.label == population), key=lambda each: each.share)
    chance = max(_SAME_LEVEL, _CHANCE_SHARE * wave_height(positions, values))
    return core if abs(median_running_mean(values[core]) - plateau.level) <= chance else plateau.probes


def _near_ties(positions: Positions, values: Floats, populations: Populations) -> tuple[Populations, list[int]]:
    """The populations, and those of them that could each be the normal one, from low to high.

    Those that only waves set apart are merged. If the largest holds two such levels, it is parted, so that either can
    be chosen.
    """
    waves = wave_height(positions, values)
    apart = max(waves, _LEAST_APART)
    populations = populations.merged(waves)
    tied = populations.near_largest()
    if len(tied) > 1 or len(populations.levels) == MOST_POPULATIONS:
        return populations, tied
    [largest] = tied
    plateaus = find_plateaus(positions, values, populations.label == largest)
    first, *others = sorted(plateaus, key=lambda plateau: -plateau.share)
    for other in others:
        is_rival = other.share >= NEAR_TIE * first.share and abs(other.level - first.level) >= apart
        if is_rival and (parted := populations.split(largest, (first.level + other.level) / 2)):
            return parted, [largest, largest + 1]
    return populations, tied


def _large_plateaus(positions: Positions, values: Floats, populations: Populations) -> list[Plateau]:
    """Those that hold a fair share of the genome, or else the largest."""
    shares = {
        plateau: plateau.share * share
        for population, share in enumerate(populations.shares)
        for plateau in find_plateaus(positions, values, populations.label == population)
    }
    least = min(_LEAST_SHARE, max(shares.values()))
    return [plateau for plateau, share in shares.items() if share >= least]


def _plateau_at_own_zero(positions: Positions, values: Floats, populations: Populations, table: Floats) -> Plateau:
    """A table of a few chromosomes was cut from an array that was centred as a whole, so its own zero knows best."""
    zero = np.median(values - table)
    return min(_large_plateaus(positions, values, populations), key=lambda plateau: abs(plateau.level - zero))


def _tie_flags(tied_shares: Floats) -> tuple[Flag, ...]:
    if len(tied_shares) == 1:
        return ()
    shares = " and ".join(f"{share:.0%}" for share in tied_shares)
    detail = (
        f"Two levels could each be the normal one: they hold {shares} of the genome. "
        "The lower was taken; if the higher is, gains here are normal and normal chromosomes are lost."
    )
    return (Flag(FlagKind.AMBIGUOUS_BASELINE, detail, QcStatus.REVIEW),)


def _drift_flags(positions: Positions, values: Floats, populations: Populations) -> tuple[Flag, ...]:
    nearest = min((plateau.level for plateau in _large_plateaus(positions, values, populations)), key=abs)
    if abs(nearest) <= _MOST_DRIFT:
        return ()
    detail = (
        f"Zero lies off every population: the nearest is at {nearest:+.2f}, so normal chromosomes may read as "
        f"mosaic {'gains' if nearest > 0 else 'losses'}. Choose a population as the baseline, or use popLowess."
    )
    return (Flag(FlagKind.BASELINE_DRIFT, detail, QcStatus.REVIEW),)
