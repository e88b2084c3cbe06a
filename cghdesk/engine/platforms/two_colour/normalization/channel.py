"""Channel standardization (Cheng et al. 2011): amplified DNA spreads wider than its reference, so each is scaled."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import log2_signals
from cghdesk.engine.platforms.two_colour.normalization.base import Normalization
from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios
from cghdesk.engine.pseudoautosomal import sex_linked
from cghdesk.engine.robust import LEAST_SD, autosomal_mask
from cghdesk.engine.spacing import fit_mask, thin
from cghdesk.engine.step import StepOutput
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Floats
from cghdesk.model.settings import setting

_SINGLE_X = -0.25  # log2: a man's X is dimmer than this, even where ratios are most compressed


def _dose(ratios: ProbeRatios, reference: Floats) -> Floats:
    """The level of the reference's X and Y. That comes from its copies, not its spread, and so is never scaled.

    A man's Y takes the level of his X. It may have so few probes that their own brightness would pass for a dose.
    """
    dose = np.zeros(len(reference))
    autosomal = autosomal_mask(ratios.positions)
    level = 0.0
    for chrom in (X, Y):
        rows = sex_linked(ratios.positions, chrom, ratios.genome) & ~autosomal
        if rows.any():
            if level > _SINGLE_X:
                level = float(np.median(reference[thin(ratios.positions, rows)]))
            dose[rows] = level
    return dose


@dataclass(frozen=True)
class ChannelStandardization(Normalization):
    title = "Channel clone"

    trim: float = setting(20.0, "Trim", "The share of probes, both tails together, left out of the mean.", "%", (0, 80))

    def _centre_and_sd(self, values: Floats) -> tuple[float, float]:
        cut = int(len(values) * self.trim / 200)
        return float(np.sort(values)[cut : len(values) - cut].mean()), max(float(values.std(ddof=1)), LEAST_SD)

    def normalize(self, ratios: ProbeRatios) -> StepOutput:
        if ratios.intensity is None:
            return self.centred_only(ratios, flagged=True)
        used = fit_mask(ratios.positions)
        test, reference = log2_signals(ratios.log2, ratios.intensity)
        test_centre, test_sd = self._centre_and_sd(test[used])
        centre, sd = self._centre_and_sd(reference[used])
        # Only the test channel carries the change, so its SD brings the difference back to log2 units.
        dose = _dose(ratios, reference - centre)
        values = (test - test_centre) - (reference - centre - dose) * test_sd / sd - dose
        return StepOutput(values, diagnostics={"standardization": np.array([[test_centre, test_sd], [centre, sd]])})
