"""CGHseg (Picard et al. 2005): the most likely cut for each number of segments, and Lavielle's choice among them."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.engine.segmentation.least_squares import best_cuts
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.settings import setting


@dataclass(frozen=True)
class CghSeg(Segmenter):
    title = "CGHseg"

    variance: str = setting(
        "common", "Variance", "Whether the segments share one variance or each has its own.",
        choices={"common": "Common (homoscedastic)", "own": "Own (heteroscedastic)"},
    )  # fmt: skip
    max_segments: int = setting(20, "Most segments", "On one chromosome.", "", (3, 300))
    curvature: float = setting(
        0.5, "Curvature", "Segments are added up to the last bend in the likelihood that is sharper than this.",
        "", (0.01, 10),
    )  # fmt: skip

    def breaks(self, values: Floats, sd: float) -> Integers:
        own = self.variance == "own"
        cuts = best_cuts(values, sd, self.max_segments, 2 if own else 1, own)
        misfit = cuts.costs if own else np.log(np.maximum(cuts.costs, 1e-9))
        if len(misfit) < 3 or misfit[0] - misfit[-1] < 1e-9:
            return cuts.with_breaks(0)
        # Scaled to fall by one for each segment on average, so that the threshold means the same on any data.
        scaled = (misfit - misfit[-1]) / (misfit[0] - misfit[-1]) * (len(misfit) - 1)
        bends = np.flatnonzero(np.diff(scaled, 2) > self.curvature)
        return cuts.with_breaks(int(bends[-1]) + 1 if len(bends) else 0)
