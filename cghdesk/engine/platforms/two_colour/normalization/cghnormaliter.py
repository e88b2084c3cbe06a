"""CGHnormaliter (van Houte et al. 2009): find the normal probes, fit lowess to them alone, and repeat."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.normalization.curve import curve_at
from cghdesk.engine.platforms.two_colour.normalization.simple import Lowess
from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios
from cghdesk.engine.populations import find_populations
from cghdesk.engine.spacing import thin
from cghdesk.engine.step import StepOutput
from cghdesk.model.settings import setting


@dataclass(frozen=True)
class CghNormaliter(Lowess):
    title = "CGHnormaliter"

    rounds: int = setting(5, "Most rounds", "Rounds of finding the normal probes and fitting to them.", "", (1, 20))
    tolerance: float = setting(0.01, "Tolerance", "Stop when a round moves the ratios less.", "log2", (0.0001, 0.2))

    def normalize(self, ratios: ProbeRatios) -> StepOutput:
        step = self.centred_only(ratios, flagged=ratios.intensity is None)
        if ratios.intensity is None:
            return step
        for _ in range(self.rounds):
            before = step.values
            found = find_populations(ratios.positions, before)
            normal = thin(ratios.positions, found.label == np.argmin(np.abs(found.levels)))
            curve = self.curve(ratios, ratios.log2, normal)
            values = ratios.log2 - curve_at(curve, ratios.intensity)
            step = StepOutput(values, diagnostics={"curve_cghnormaliter": curve})
            if np.abs(values - before).mean() < self.tolerance:
                break
        return step
