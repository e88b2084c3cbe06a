"""Figures that show what each step did to a sample. They are plain numbers, for any plot to draw."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cghdesk.engine.noise import fluctuation, log_slope, variance_spacing
from cghdesk.engine.platforms.two_colour.filtering import LOG2_OF_10
from cghdesk.engine.platforms.two_colour.normalization.curve import fit_curve
from cghdesk.engine.robust import LEAST_SD, anchor, mad_sd, probe_sd, thinned
from cghdesk.engine.segmentation.cghss import CghSs
from cghdesk.model.probes import Floats
from cghdesk.model.regions import Region, size_text
from cghdesk.model.results import Result

_MOST_POINTS = 60_000
_LEAST_POINTS = 20


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: Floats
    y: Floats
    style: Literal["line", "dashes", "points", "marks"] = "line"


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    x_label: str = ""
    y_label: str = ""
    series: tuple[Series, ...] = ()
    picture: Floats | None = None  # log2 ratios over the slide
    note: str = ""  # why there is nothing to draw


def ma_curves(result: Result) -> dict[str, Floats]:
    """Rows A and M of the curve that each of the three normalizations subtracts from the raw ratios."""
    if result.intensity is None:
        return {}
    rows = thinned(np.flatnonzero(anchor(result.positions)), _MOST_POINTS)
    a, m = result.intensity[rows].astype(float), result.raw[rows].astype(float)
    lowess, shares = fit_curve(a, m), [population.share for population in result.summary.populations]
    largest = result.population[rows] == np.argmax(shares)
    fitted = result.diagnostics.get("curve_poplowess")
    if fitted is None:
        fitted = fit_curve(a[largest], m[largest]) if largest.sum() >= _LEAST_POINTS else lowess
    return {"median": np.array([lowess[0, [0, -1]], [np.median(m)] * 2]), "lowess": lowess, "popLowess": fitted}


def _density(label: str, values: Floats, low: float, high: float) -> Series:
    counts, edges = np.histogram(values, int(np.clip(np.sqrt(len(values)), 15, 90)), (low, high + LEAST_SD))
    return Series(label, (edges[1:] + edges[:-1]) / 2, counts / len(values) / np.diff(edges))


def channels(result: Result) -> list[Figure]:
    if result.intensity is None:
        return [Figure("Channels", note="The file holds ratios only, so there are no channels to compare.")]
    rows = thinned(np.flatnonzero(anchor(result.positions)), _MOST_POINTS)
    reference = result.intensity[rows] * LOG2_OF_10 - result.raw[rows] / 2
    before = after = (reference + result.raw[rows], reference)
    if (scales := result.diagnostics.get("standardization")) is not None:
        after = ((before[0] - scales[0, 0]) / scales[0, 1], (reference - scales[1, 0]) / scales[1, 1])
    else:
        after = (reference + result.normalized[rows], reference)
    densities, quantiles, shares = [], [], np.linspace(0.2, 99.8, 150)
    for when, pair in (("before", before), ("after", after)):
        unit = "standardized intensity" if when == "after" and scales is not None else "log2 intensity"
        low, high = np.percentile(pair, [0.05, 99.95])
        curves = (_density("test", pair[0], low, high), _density("reference", pair[1], low, high))
        densities.append(Figure(f"Density {when} normalization", unit, "density", curves))
        y, x = np.percentile(pair, shares, axis=1).T
        points = (Series("", x, y, "marks"), Series("equal", x, x, "dashes"))
        quantiles.append(Figure(f"QQ {when} normalization", "reference", "test", points))
    return [densities[0], quantiles[0], densities[1], quantiles[1]]


def surface(result: Result) -> list[Figure]:
    before, after = (result.diagnostics.get(f"surface_{when}") for when in ("before", "after"))
    if before is None:
        return [Figure("Slide surface", note="The file does not say where the spots lie on the slide.")]
    off = "" if after is not None else "Choose a method under Slide surface to even it out."
    return [
        Figure("Slide before correction", "column of tiles", "row of tiles", picture=before),
        Figure("Slide after correction", "column of tiles", "row of tiles", picture=after, note=off),
    ]


def gc(result: Result) -> list[Figure]:
    if "gc_points" not in result.diagnostics:
        return [
            Figure(
                "GC correction", note="No GC correction was made: it is switched off, or there is no GC for this build."
            )
        ]
    content, values, bias = result.diagnostics["gc_points"]
    order = np.argsort(content)
    groups = [group for group in np.array_split(order, 25) if len(group)]
    fit_x, fit_y = (np.array([np.mean(column[group]) for group in groups]) for column in (100 * content, bias))
    series = (Series("", 100 * content, values, "points"), Series("fit", fit_x, fit_y))
    window, (sizes, correlations) = result.diagnostics["gc_windows"][0], result.diagnostics["gc_correlations"]
    place = f"a window of {size_text(window)}" if window else "the probe"
    figures = [Figure("Ratio against GC", f"% GC in {place}", "log2 ratio", series)]
    if len(sizes) > 1:
        x = np.log10(np.maximum(sizes, 60))
        by_size = (Series("", x, correlations), Series("", x, correlations, "marks"))
        figures.append(Figure("Correlation by window size", "log10 window, bp", "correlation", by_size))
    return figures


def common_profile(result: Result, x: Floats) -> list[Figure]:
    """`x` is each probe's place along the genome."""
    members = result.summary.panel_size
    if not members:
        return [Figure("Common profile", note="No common profile was subtracted from this sample.")]
    profile = result.gc_corrected - result.final
    title = f"Subtracted common profile, from {members} arrays (the sample itself left out)"
    return [Figure(title, "", "log2 ratio", (Series("", x, profile - np.median(profile), "points"),))]


def noise(result: Result, hurst_method: str) -> list[Figure]:
    normal = anchor(result.positions).copy()
    for call in result.summary.calls:
        normal[result.positions.within(call)] = False
    values = result.final[normal].astype(float)
    if len(values) < _LEAST_POINTS or (sd := mad_sd(values)) < LEAST_SD:
        return [Figure("Noise", note="Too few uncalled probes, or no noise among them.")]
    seen = _density("uncalled probes", values - np.median(values), -6 * sd, 6 * sd)
    bell = np.exp(-((seen.x / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))
    histogram = (seen, Series(f"Gaussian, SD {sd:.3f}", seen.x, bell, "dashes"))
    figures = [Figure("Noise against a Gaussian", "log2 ratio", "density", histogram)]
    dfa = hurst_method == "dfa"
    curve = fluctuation(values) if dfa else variance_spacing(values)
    if (slope := log_slope(curve)) is not None:
        x, y = np.log10(curve)
        series = (
            Series("", x, y, "marks"),
            Series(f"H = {slope if dfa else 1 + slope / 2:.2f}", x, y.mean() + slope * (x - x.mean())),
            Series("independent, H = 0.5", x, y[0] + (0.5 if dfa else -1) * (x - x[0]), "dashes"),
        )
        title, measure = ("Detrended fluctuation", "fluctuation") if dfa else ("Variance-spacing", "variance of means")
        figures.append(Figure(title, "log10 probes in a block", f"log10 {measure}", series))
    return figures


def cghss_steps(result: Result, region: Region, segmenter: CghSs) -> list[Figure]:
    on, shown = result.positions.on(region.chrom), result.positions.within(region)
    if shown.stop - shown.start < 3:
        return [Figure("CGHss", note="Fewer than three probes lie in the zoomed range.")]
    signals = segmenter.signals(result.final[on].astype(float), probe_sd(result.positions, result.final))
    rows, x = slice(shown.start - on.start, shown.stop - on.start), result.positions.start[shown] / 1e6
    label, ends = f"{region.chrom}, Mb", x[[0, -1]]

    def limits(name: str, low: float, high: float) -> list[Series]:
        return [Series(text, ends, np.full(2, level), "dashes") for text, level in ((name, high), ("", low))]

    probes = Series("y", x, result.final[shown], "points")
    jumps = (Series("y3", x, signals.jumps[rows], "points"), *limits("± T1", -signals.threshold, signals.threshold))
    fitted = (probes, Series("y4", x, signals.fitted[rows]), *limits("T2, T3", *result.summary.thresholds))
    return [
        Figure("1. Running median", label, "log2 ratio", (probes, Series("y1", x, signals.median[rows]))),
        Figure(
            "2. Random walk",
            label,
            "sum",
            (Series("Y", x, signals.walk[rows]), Series("y2", x, signals.detrended[rows])),
        ),
        Figure("3. Jumps after smoothing", label, "log2 ratio", jumps),
        Figure("4. Segments", label, "log2 ratio", fitted),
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
        edges = (np.diff(levels, prepend=np.inf) != 0) | (np.diff(levels, append=np.inf) != 0)
        here, total = sum(bool(call.overlap(region)) for call in result.summary.calls), len(result.summary.calls)
        label = f"{name}: calls {here} here, {total} in all; DLRS {result.summary.dlrs:.3f}"
        series.append(Series(label, x[edges], levels[edges]))
    return [Figure("", f"{region.chrom}, Mb", "log2 ratio", tuple(series))]
