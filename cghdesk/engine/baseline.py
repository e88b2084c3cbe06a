"""Chooses the level that counts as normal. It is chosen after the corrections, when waves no longer blur the levels."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Profile
from cghdesk.engine.populations import Populations
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.errors import AnalysisError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Mask
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import parse_locus
from cghdesk.model.settings import setting

NEAR_TIE = 0.7  # a population this large beside the largest could overtake it after a small change upstream
_FEW_CHROMOSOMES = 5  # on so few, the commonest level need not be the normal one
_SIZEABLE = 0.1


def contenders(found: Populations) -> list[int]:
    """The populations that could each be called the largest, from low to high.

    Only their cores count: tetrasomies and subclones that were merged in say nothing for a level.
    """
    sizes = [np.count_nonzero(found.core(population)) for population in range(len(found.levels))]
    return [i for i, size in enumerate(sizes) if size >= NEAR_TIE * max(sizes)]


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

    def probes(self, profile: Profile, found: Populations) -> tuple[Mask, tuple[Flag, ...]]:
        """The probes whose level becomes zero."""
        if self.level == "region":
            region = parse_locus(self.region)
            mask = np.zeros(len(profile.positions), bool)
            if region:
                mask[profile.positions.within(region)] = True
            if mask.sum() < 3:
                raise AnalysisError(f"Baseline: the region '{self.region}' does not hold three probes.")
            return mask, ()
        count, largest = len(found.levels), int(np.argmax(found.shares))
        if self.level != "auto":
            named = {"largest": largest, "lowest": 0, "middle": 1 if count == 3 else largest, "highest": count - 1}
            return found.core(named[self.level]), ()
        return self._automatic(profile, found)

    def _automatic(self, profile: Profile, found: Populations) -> tuple[Mask, tuple[Flag, ...]]:
        if profile.intensity is None and sum(map(is_autosome, profile.positions.chromosomes)) <= _FEW_CHROMOSOMES:
            # Such a table was cut from an array that was centred as a whole, so its own zero knows best.
            offset = np.median(profile.log2 - found.segment_level)
            distance = np.where(found.shares >= _SIZEABLE, np.abs(found.levels + offset), np.inf)
            return found.core(int(np.argmin(distance))), ()
        tied = contenders(found)
        if len(tied) == 1:
            return found.core(tied[0]), ()
        shares = " and ".join(f"{found.shares[i]:.0%}" for i in tied)
        detail = (
            f"Two levels could each be the normal one: they hold {shares} of the probes. "
            "The lower was taken; if the higher is, gains here are normal and normal chromosomes are lost."
        )
        return found.core(tied[0]), (Flag(FlagKind.AMBIGUOUS_BASELINE, detail, QcStatus.REVIEW),)
