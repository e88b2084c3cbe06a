"""Figures of a two-colour array's dye curve, channels and slide."""

import numpy as np

from cghdesk.engine.diagnostics.figures import Figure, Series, density
from cghdesk.engine.platforms.two_colour.filtering import log2_signals
from cghdesk.engine.platforms.two_colour.normalization.curve import fit_curve
from cghdesk.engine.robust import LEAST_PROBES, autosomal_mask, subsample
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.results import Result

_MOST_POINTS = 60_000
_QQ_PERCENTILES = np.linspace(0.2, 99.8, 150)


def _sampled_rows(result: Result) -> Integers:
    return subsample(np.flatnonzero(autosomal_mask(result.positions)), _MOST_POINTS)


def ma_curves(result: Result) -> dict[str, Floats]:
    """Rows A and M of the curve that each of the three normalizations subtracts from the raw ratios."""
    if result.intensity is None:
        return {}
    rows = _sampled_rows(result)
    intensity = result.intensity[rows].astype(float)
    log2 = result.raw[rows].astype(float)
    lowess = fit_curve(intensity, log2)
    poplowess = result.diagnostics.get("curve_poplowess")
    if poplowess is None:
        shares = [population.share for population in result.summary.populations]
        largest = result.population[rows] == np.argmax(shares)
        poplowess = fit_curve(intensity[largest], log2[largest]) if largest.sum() >= LEAST_PROBES else lowess
    median = np.array([lowess[0, [0, -1]], np.full(2, np.median(log2))])
    return {"median": median, "lowess": lowess, "popLowess": poplowess}


def _compare_channels(test: Floats, reference: Floats, when: str, unit: str) -> list[Figure]:
    low, high = np.percentile([test, reference], [0.05, 99.95])
    densities = (density("test", test, low, high), density("reference", reference, low, high))
    y, x = np.percentile([test, reference], _QQ_PERCENTILES, axis=1).T
    quantiles = (Series("", x, y, "marks"), Series("equal", x, x, "dashes"))
    return [
        Figure(f"Density {when} normalization", unit, "density", densities),
        Figure(f"QQ {when} normalization", "reference", "test", quantiles),
    ]


def channels(result: Result) -> list[Figure]:
    if result.intensity is None:
        return [Figure("Channels", note="The file holds ratios only, so there are no channels to compare.")]
    rows = _sampled_rows(result)
    _, reference = log2_signals(result.raw[rows], result.intensity[rows])
    test = reference + result.raw[rows]
    before = _compare_channels(test, reference, "before", "log2 intensity")
    if "standardization" not in result.diagnostics:
        return before + _compare_channels(reference + result.normalized[rows], reference, "after", "log2 intensity")
    (test_centre, test_sd), (reference_centre, reference_sd) = result.diagnostics["standardization"]
    standard_test = (test - test_centre) / test_sd
    standard_reference = (reference - reference_centre) / reference_sd
    return before + _compare_channels(standard_test, standard_reference, "after", "standardized intensity")


def surface(result: Result) -> list[Figure]:
    before = result.diagnostics.get("surface_before")
    after = result.diagnostics.get("surface_after")
    if before is None:
        return [Figure("Slide surface", note="The file does not say where the spots lie on the slide.")]
    note = "Choose a method under Slide surface to even it out." if after is None else ""
    return [
        Figure("Slide before correction", "column of tiles", "row of tiles", picture=before),
        Figure("Slide after correction", "column of tiles", "row of tiles", picture=after, note=note),
    ]
