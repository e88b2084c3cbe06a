"""Chooses the level that counts as normal. It is chosen after the corrections, when waves no longer blur the levels."""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from cghdesk.engine.populations import Populations
from cghdesk.engine.profile import Profile
from cghdesk.engine.robust import median_running_mean
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.errors import AnalysisError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import parse_locus
from cghdesk.model.settings import setting

_FEW_CHROMOSOMES = 5  # on so few, the commonest level need not be the normal one
_LEAST_SHARE = 0.1  # of the probes: a smaller population is never taken for a table's own zero
_LEAST_REGION_PROBES = 3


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
        populations = profile.find_populations(profile.positions, values)
        if self.level == BaselineLevel.AUTO and not profile.needs_centring:
            return Centring(values=values, populations=populations, offset=0, baseline_probes=None)
        flags: tuple[Flag, ...] = ()
        if self.level == BaselineLevel.REGION:
            probes = self._region_probes(profile.positions)
        elif self.level == BaselineLevel.AUTO:
            population, flags = _automatic_population(profile, populations)
            probes = populations.core(population)
        else:
            probes = populations.core(self._chosen_population(populations))
        offset = median_running_mean(values[probes])
        return Centring(
            values=values - offset, populations=populations, offset=offset, baseline_probes=probes, flags=flags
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


def _automatic_population(profile: Profile, populations: Populations) -> tuple[int, tuple[Flag, ...]]:
    autosomes = sum(map(is_autosome, profile.positions.chromosomes))
    if profile.table_log2 is not None and autosomes <= _FEW_CHROMOSOMES:
        # Such a table was cut from an array that was centred as a whole, so its own zero knows best.
        table_levels = populations.levels + np.median(profile.table_log2 - populations.segment_level)
        distance = np.where(populations.shares >= _LEAST_SHARE, np.abs(table_levels), np.inf)
        return int(np.argmin(distance)), ()
    tied = populations.near_largest()
    if len(tied) == 1:
        return tied[0], ()
    shares = " and ".join(f"{populations.shares[population]:.0%}" for population in tied)
    detail = (
        f"Two levels could each be the normal one: they hold {shares} of the probes. "
        "The lower was taken; if the higher is, gains here are normal and normal chromosomes are lost."
    )
    return tied[0], (Flag(FlagKind.AMBIGUOUS_BASELINE, detail, QcStatus.REVIEW),)
