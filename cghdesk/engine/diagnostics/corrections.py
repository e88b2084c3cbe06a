"""Figures of what the corrections removed, and of the noise that they left."""

import numpy as np

from cghdesk.engine.diagnostics.figures import Figure, Series, density
from cghdesk.engine.hurst import HurstMethod, fluctuation, log_slope, variance_spacing
from cghdesk.engine.robust import LEAST_PROBES, LEAST_SD, autosomal_mask
from cghdesk.model.probes import Floats
from cghdesk.model.regions import size_text
from cghdesk.model.results import Result
from cghdesk.quantiles import mad_sd

_FIT_POINTS = 25
_PROBE_LENGTH = 60  # bp: where the probe's own GC is drawn among the windows
_HISTOGRAM_SDS = 6


def gc(result: Result) -> list[Figure]:
    if "gc_points" not in result.diagnostics:
        note = "No GC correction was made: it is switched off, or there is no GC for this build."
        return [Figure("GC correction", note=note)]
    figures = [_ratio_against_gc(result)]
    windows, correlations = result.diagnostics["gc_correlations"]
    if len(windows) > 1:
        x = np.log10(np.maximum(windows, _PROBE_LENGTH))
        series = (Series("", x, correlations), Series("", x, correlations, "marks"))
        figures.append(Figure("Correlation by window size", "log10 window, bp", "correlation", series))
    return figures


def _ratio_against_gc(result: Result) -> Figure:
    content, values, bias = result.diagnostics["gc_points"]
    percent = 100 * content
    groups = [group for group in np.array_split(np.argsort(content), _FIT_POINTS) if len(group)]
    fit_x = np.array([np.mean(percent[group]) for group in groups])
    fit_y = np.array([np.mean(bias[group]) for group in groups])
    best_window = result.diagnostics["gc_windows"][0]
    place = f"a window of {size_text(best_window)}" if best_window else "the probe"
    series = (Series("", percent, values, "points"), Series("fit", fit_x, fit_y))
    return Figure("Ratio against GC", f"% GC in {place}", "log2 ratio", series)


def common_profile(result: Result, x: Floats) -> list[Figure]:
    """`x` is each probe's place along the genome."""
    members = result.summary.panel_size
    if not members:
        return [Figure("Common profile", note="No common profile was subtracted from this sample.")]
    common = result.gc_corrected - result.final
    title = f"Subtracted common profile, from {members} arrays (the sample itself left out)"
    return [Figure(title, "", "log2 ratio", (Series("", x, common - np.median(common), "points"),))]


def noise(result: Result, hurst_method: str) -> list[Figure]:
    uncalled = autosomal_mask(result.positions).copy()
    for call in result.summary.calls:
        uncalled[result.positions.within(call)] = False
    values = result.final[uncalled].astype(float)
    if len(values) < LEAST_PROBES or (sd := mad_sd(values)) < LEAST_SD:
        return [Figure("Noise", note="Too few uncalled probes, or no noise among them.")]
    return [_noise_against_gaussian(values, sd), *_hurst_figures(values, hurst_method)]


def _noise_against_gaussian(values: Floats, sd: float) -> Figure:
    observed = density("uncalled probes", values - np.median(values), -_HISTOGRAM_SDS * sd, _HISTOGRAM_SDS * sd)
    gaussian = np.exp(-((observed.x / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))
    series = (observed, Series(f"Gaussian, SD {sd:.3f}", observed.x, gaussian, "dashes"))
    return Figure("Noise against a Gaussian", "log2 ratio", "density", series)


def _hurst_figures(values: Floats, method: str) -> list[Figure]:
    """The fit that gives the Hurst parameter, if there are probes enough for one."""
    by_fluctuation = method == HurstMethod.DFA
    curve = fluctuation(values) if by_fluctuation else variance_spacing(values)
    slope = log_slope(curve)
    if slope is None:
        return []
    if by_fluctuation:
        title = "Detrended fluctuation"
        y_label = "log10 fluctuation"
        hurst = slope
        independent_slope = 0.5
    else:
        title = "Variance-spacing"
        y_label = "log10 variance of means"
        hurst = 1 + slope / 2
        independent_slope = -1
    x, y = np.log10(curve)
    series = (
        Series("", x, y, "marks"),
        Series(f"H = {hurst:.2f}", x, y.mean() + slope * (x - x.mean())),
        Series("independent, H = 0.5", x, y[0] + independent_slope * (x - x[0]), "dashes"),
    )
    return [Figure(title, "log10 probes in a block", y_label, series)]
