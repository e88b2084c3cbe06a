"""The conventional methods, which treat all autosomal probes as one population."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.normalization.base import Normalization
from cghdesk.engine.platforms.two_colour.normalization.curve import ITERATIONS, SPAN, curve_at, fit_curve
from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios
from cghdesk.engine.spacing import fit_mask
from cghdesk.engine.step import StepOutput
from cghdesk.model.probes import Floats
from cghdesk.model.settings import setting


@dataclass(frozen=True)
class NoNormalization(Normalization):
    title = "None"
    centres_population = False

    def normalize(self, ratios: ProbeRatios) -> StepOutput:
        return StepOutput(ratios.log2)


@dataclass(frozen=True)
class Median(Normalization):
    title = "Median"
    centres_population = False

    def normalize(self, ratios: ProbeRatios) -> StepOutput:
        return self.centred_only(ratios)


@dataclass(frozen=True)
class Lowess(Normalization):
    title = "Lowess"
    centres_population = False

    span: float = setting(SPAN, "Span", "The share of probes behind each point of the curve.", "", (0.05, 1))
    iterations: int = setting(ITERATIONS, "Iterations", "Rounds of down-weighting outliers.", "", (0, 10))

    def curve(self, ratios: ProbeRatios, values: Floats, probes: np.ndarray) -> Floats:
        assert ratios.intensity is not None
        return fit_curve(ratios.intensity[probes], values[probes], self.span, self.iterations)

    def normalize(self, ratios: ProbeRatios) -> StepOutput:
        if ratios.intensity is None:
            return self.centred_only(ratios, flagged=True)
        curve = self.curve(ratios, ratios.log2, fit_mask(ratios.positions))
        return StepOutput(ratios.log2 - curve_at(curve, ratios.intensity), diagnostics={"curve_lowess": curve})
