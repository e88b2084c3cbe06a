"""popLowess (Staaf et al. 2007): lowess on one copy-number population, so that gains do not bend the curve."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.normalization.curve import curve_at, fit_curve
from cghdesk.engine.platforms.two_colour.normalization.simple import Lowess
from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios
from cghdesk.engine.populations import MERGE_DISTANCE, WINDOW, Populations, find_populations
from cghdesk.engine.robust import subsample
from cghdesk.engine.spacing import fit_mask
from cghdesk.engine.step import StepOutput
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.model.settings import setting
from cghdesk.quantiles import median

_LEAST_FOR_CURVE = 200  # probes; a curve through fewer adds more noise than it removes
_ROUGH_PROBES = 2000


def straightened(ratios: ProbeRatios) -> Floats:
    """The ratios less a rough curve. On bent ratios, the quiet probes are those whose noise hides the bend."""
    assert ratios.intensity is not None
    rows = subsample(np.flatnonzero(fit_mask(ratios.positions)), _ROUGH_PROBES)
    rough = fit_curve(ratios.intensity[rows], ratios.log2[rows], span=0.5, iterations=1)
    return ratios.log2 - curve_at(rough, ratios.intensity)


@dataclass(frozen=True)
class PopLowess(Lowess):
    title = "popLowess"
    centres_population = True

    variant: str = setting(
        "o", "Variant", "Which populations the correction curve is fitted to.",
        choices={"o": "o (the largest)", "i": "i (a curve for each)", "c": "c (one common curve)"},
    )  # fmt: skip
    window: int = setting(WINDOW, "Window", "Probes in noisy windows of this size are left out.", "probes", (3, 101))
    merge_distance: float = setting(
        MERGE_DISTANCE, "Merge distance", "Populations closer than this are one.", "log2", (0, 1)
    )

    def populations(self, positions: Positions, values: Floats) -> Populations:
        return find_populations(positions, values, self.window, self.merge_distance)

    def normalize(self, ratios: ProbeRatios) -> StepOutput:
        if ratios.intensity is None:
            return self.centred_only(ratios)
        values = ratios.log2
        found = self.populations(ratios.positions, straightened(ratios))
        largest = found.near_largest()[0]
        fitted = fit_mask(ratios.positions)
        members = [self._members(found, k, fitted) for k in range(len(found.levels))]
        if self.variant == "c":
            shift = np.array([median(values[probes]) for probes in members])
            curve = self.curve(ratios, values - (shift - shift[largest])[found.label], np.any(members, axis=0))
        else:
            curve = self.curve(ratios, values, members[largest])
        normalized = values - curve_at(curve, ratios.intensity)
        if self.variant == "i":
            for k, probes in enumerate(members):
                if k != largest and probes.sum() >= _LEAST_FOR_CURVE:
                    own = values - curve_at(self.curve(ratios, values, probes), ratios.intensity)
                    normalized = np.where(found.label == k, own + median(normalized[probes]), normalized)
        return StepOutput(normalized - median(normalized[members[largest]]), diagnostics={"curve_poplowess": curve})

    @staticmethod
    def _members(found: Populations, population: int, fitted: Mask) -> Mask:
        """The probes that a population's curve rests on: the best of them, as long as those are enough."""
        quiet = found.core(population) & found.quiet & fitted
        if quiet.sum() >= _LEAST_FOR_CURVE:
            return quiet
        members = found.label == population
        return members & fitted if (members & fitted).any() else members
