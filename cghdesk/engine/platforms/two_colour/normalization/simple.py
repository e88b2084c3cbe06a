"""The conventional methods, which treat all autosomal probes as one population."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Profile
from cghdesk.engine.platforms.two_colour.normalization.base import Normalization
from cghdesk.engine.platforms.two_colour.normalization.curve import ITERATIONS, SPAN, fit_curve
from cghdesk.engine.robust import anchor
from cghdesk.engine.step import Step
from cghdesk.model.probes import Floats
from cghdesk.model.settings import setting


@dataclass(frozen=True)
class NoNormalization(Normalization):
    title = "None"
    centres_population = False

    def normalize(self, profile: Profile) -> Step:
        return Step(profile.log2)


@dataclass(frozen=True)
class Median(Normalization):
    title = "Median"
    centres_population = False

    def normalize(self, profile: Profile) -> Step:
        return self.centred_only(profile)


@dataclass(frozen=True)
class Lowess(Normalization):
    title = "Lowess"
    centres_population = False

    span: float = setting(SPAN, "Span", "The share of probes behind each point of the curve.", "", (0.05, 1))
    iterations: int = setting(ITERATIONS, "Iterations", "Rounds of down-weighting outliers.", "", (0, 10))

    def curve(self, profile: Profile, values: Floats, probes: np.ndarray) -> Floats:
        assert profile.intensity is not None
        return fit_curve(profile.intensity[probes], values[probes], self.span, self.iterations)

    def normalize(self, profile: Profile) -> Step:
        if profile.intensity is None:
            return self.centred_only(profile, flagged=True)
        curve = self.curve(profile, profile.log2, anchor(profile.positions))
        return Step(profile.log2 - np.interp(profile.intensity, *curve), diagnostics={"curve_lowess": curve})
