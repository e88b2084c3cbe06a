"""popLowess (Staaf et al. 2007): lowess on one copy-number population, so that gains do not bend the curve."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.baseline import contenders
from cghdesk.engine.platforms.two_colour.filtering import Profile
from cghdesk.engine.platforms.two_colour.normalization.curve import fit_curve
from cghdesk.engine.platforms.two_colour.normalization.simple import Lowess
from cghdesk.engine.populations import MERGE_DISTANCE, WINDOW, Populations, find_populations
from cghdesk.engine.robust import anchor, thinned
from cghdesk.engine.step import Step
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.model.settings import setting

_LEAST_FOR_CURVE = 200  # probes; a curve through fewer adds more noise than it removes
_ROUGH_PROBES = 2000


def straightened(profile: Profile) -> Floats:
    """The ratios less a rough curve. On bent ratios, the quiet probes are those whose noise hides the bend."""
    assert profile.intensity is not None
    rows = thinned(np.flatnonzero(anchor(profile.positions)), _ROUGH_PROBES)
    return profile.log2 - np.interp(profile.intensity, *fit_curve(profile.intensity[rows], profile.log2[rows], 0.5, 1))


@dataclass(frozen=True)
class PopLowess(Lowess):
    title = "popLowess"
    centres_population = True

    variant: str = setting(
        "o", "Variant", "Which populations the correction curve is fitted to.",
        choices={"o": "o: the largest", "i": "i: a curve for each", "c": "c: one common curve"},
    )  # fmt: skip
    window: int = setting(WINDOW, "Window", "Probes in noisy windows of this size are left out.", "probes", (3, 101))
    merge_distance: float = setting(
        MERGE_DISTANCE, "Merge distance", "Populations closer than this are one.", "log2", (0, 1)
    )

    def populations(self, positions: Positions, values: Floats) -> Populations:
        return find_populations(positions, values, self.window, self.merge_distance)

    def normalize(self, profile: Profile) -> Step:
        if profile.intensity is None:
            return self.centred_only(profile)
        values, found = profile.log2, self.populations(profile.positions, straightened(profile))
        largest = contenders(found)[0]
        members = [self._members(found, k) for k in range(len(found.levels))]
        if self.variant == "c":
            shift = np.array([np.median(values[probes]) for probes in members])
            curve = self.curve(profile, values - (shift - shift[largest])[found.label], np.any(members, axis=0))
        else:
            curve = self.curve(profile, values, members[largest])
        normalized = values - np.interp(profile.intensity, *curve)
        if self.variant == "i":
            for k, probes in enumerate(members):
                if k != largest and probes.sum() >= _LEAST_FOR_CURVE:
                    own = values - np.interp(profile.intensity, *self.curve(profile, values, probes))
                    normalized = np.where(found.label == k, own + np.median(normalized[probes]), normalized)
        return Step(normalized - np.median(normalized[members[largest]]), diagnostics={"curve_poplowess": curve})

    @staticmethod
    def _members(found: Populations, population: int) -> Mask:
        quiet = found.core(population) & found.quiet
        return quiet if quiet.sum() >= _LEAST_FOR_CURVE else found.label == population
