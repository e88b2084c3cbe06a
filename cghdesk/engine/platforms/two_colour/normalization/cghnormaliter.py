"""CGHnormaliter (van Houte et al. 2009): find the normal probes, fit lowess to them alone, and repeat."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Profile
from cghdesk.engine.platforms.two_colour.normalization.simple import Lowess
from cghdesk.engine.populations import find_populations
from cghdesk.engine.step import Step
from cghdesk.model.settings import setting


@dataclass(frozen=True)
class CghNormaliter(Lowess):
    title = "CGHnormaliter"

    rounds: int = setting(5, "Most rounds", "Rounds of finding the normal probes and fitting to them.", "", (1, 20))
    tolerance: float = setting(0.01, "Tolerance", "Stop when a round moves the ratios less.", "log2", (0.0001, 0.2))

    def normalize(self, profile: Profile) -> Step:
        step = self.centred_only(profile, flagged=profile.intensity is None)
        for _ in range(self.rounds if profile.intensity is not None else 0):
            assert profile.intensity is not None
            found = find_populations(profile.positions, step.values)
            curve = self.curve(profile, profile.log2, found.label == np.argmin(np.abs(found.levels)))
            before, values = step.values, profile.log2 - np.interp(profile.intensity, *curve)
            step = Step(values, diagnostics={"curve_cghnormaliter": curve})
            if np.abs(values - before).mean() < self.tolerance:
                break
        return step
