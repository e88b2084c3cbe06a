"""CGH-Plotter (Autio et al. 2003): filter, count the changes with 3-means, and place them by dynamic programming."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.engine.segmentation.least_squares import MOST_CANDIDATES, best_cuts
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.settings import setting


def _three_means(values: Floats) -> Integers:
    """Each value's cluster: lost, normal or gained."""
    centres = np.percentile(values, [5, 50, 95])
    for _ in range(50):
        cluster = np.searchsorted((centres[1:] + centres[:-1]) / 2, values)
        sizes = np.bincount(cluster, minlength=3)
        moved = np.where(sizes > 0, np.bincount(cluster, values, 3) / np.maximum(sizes, 1), centres)
        if np.allclose(moved, centres):
            break
        centres = moved
    return cluster


@dataclass(frozen=True)
class CghPlotter(Segmenter):
    title = "CGH-Plotter"

    filter: str = setting(
        "median", "Filter", "How the ratios are smoothed first.",
        choices={"median": "Moving median", "mean": "Moving average"},
    )  # fmt: skip
    filter_window: int = setting(5, "Filter window", "The width of that filter.", "probes", (1, 101))
    constant: int = setting(
        6, "Constant", "A change is counted when this many probes in a row fall in a new cluster.", "probes", (1, 100)
    )

    def breaks(self, values: Floats, sd: float) -> Integers:
        from scipy.ndimage import median_filter, uniform_filter1d  # here, so that other methods start without it

        smooth = median_filter if self.filter == "median" else uniform_filter1d
        filtered = smooth(values, min(self.filter_window, len(values)), mode="mirror")
        cluster = _three_means(filtered)
        starts = np.flatnonzero(np.diff(cluster, prepend=-1))
        lasting = cluster[starts][np.diff(starts, append=len(values)) >= self.constant]
        changes = min(int(np.count_nonzero(np.diff(lasting))), MOST_CANDIDATES // 2)
        cuts = best_cuts(filtered, sd, changes + 1, 2)
        return cuts.with_breaks(len(cuts.costs) - 1)
