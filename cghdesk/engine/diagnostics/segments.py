"""Figures of the segmentation in one region."""

import numpy as np

from cghdesk.engine.diagnostics.figures import Figure, Series
from cghdesk.engine.robust import probe_sd
from cghdesk.engine.segmentation.cghss import CghSs
from cghdesk.model.probes import Floats
from cghdesk.model.regions import Region
from cghdesk.model.results import Result


def _threshold_lines(label: str, x: Floats, low: float, high: float) -> tuple[Series, Series]:
    ends = x[[0, -1]]
    return Series(label, ends, np.full(2, high), "dashes"), Series("", ends, np.full(2, low), "dashes")


def cghss_steps(result: Result, region: Region, segmenter: CghSs) -> list[Figure]:
    """The signals of Hu et al. 2007, under the paper's names."""
    chromosome = result.positions.on(region.chrom)
    shown = result.positions.within(region)
    if shown.stop - shown.start < 3:
        return [Figure("CGHss", note="Fewer than three probes lie in the zoomed range.")]
    signals = segmenter.signals(result.final[chromosome].astype(float), probe_sd(result.positions, result.final))
    rows = slice(shown.start - chromosome.start, shown.stop - chromosome.start)
    x = result.positions.start[shown] / 1e6

    probes = Series("y", x, result.final[shown], "points")
    median = Series("y1", x, signals.median[rows])
    walk = Series("Y", x, signals.walk[rows])
    detrended = Series("y2", x, signals.detrended[rows])
    jumps = Series("y3", x, signals.jumps[rows], "points")
    jump_thresholds = _threshold_lines("± T1", x, -signals.threshold, signals.threshold)
    segments = Series("y4", x, signals.fitted[rows])
    call_thresholds = _threshold_lines("T2, T3", x, *result.summary.thresholds)
    x_label = f"{region.chrom}, Mb"
    return [
        Figure("1. Running median", x_label, "log2 ratio", (probes, median)),
        Figure("2. Random walk", x_label, "sum", (walk, detrended)),
        Figure("3. Jumps after smoothing", x_label, "log2 ratio", (jumps, *jump_thresholds)),
        Figure("4. Segments", x_label, "log2 ratio", (probes, segments, *call_thresholds)),
    ]


def overlay(results: dict[str, Result], region: Region) -> list[Figure]:
    """The segments of two methods over the first one's probes."""
    series: list[Series] = []
    for name, result in results.items():
        rows = result.positions.within(region)
        x = result.positions.start[rows] / 1e6
        if not series:
            series.append(Series("", x, result.final[rows], "points"))
        levels = np.repeat(result.levels, np.diff(result.breaks))[rows]
        is_segment_end = (np.diff(levels, prepend=np.inf) != 0) | (np.diff(levels, append=np.inf) != 0)
        calls = result.summary.calls
        calls_here = [call for call in calls if call.overlap(region)]
        label = f"{name}: calls {len(calls_here)} here, {len(calls)} in all; DLRS {result.summary.dlrs:.3f}"
        series.append(Series(label, x[is_segment_end], levels[is_segment_end]))
    return [Figure("", f"{region.chrom}, Mb", "log2 ratio", tuple(series))]
