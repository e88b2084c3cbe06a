"""An array's response: the share of the ideal ratio that it shows.

    ratio = (copies + k) / (reference copies + k)

The cross-hybridization k is what a probe shows without its own target, in copies. The response is the log2 ratio of
a trisomy over the ideal 0.585. Evidence about it is a log likelihood for each of RESPONSES.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.pseudoautosomal import sex_linked
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Floats
from cghdesk.model.results import Response, ResponseSource

RESPONSES = np.linspace(0.5, 1, 26)  # from poor amplified runs, where a trisomy reads +0.3, to the ideal
_USUAL_RESPONSE = 0.9  # good oligo arrays show 0.95, and BACs 0.7 to 0.9
_RESPONSE_SD = 0.13
PRIOR = -0.5 * ((RESPONSES - _USUAL_RESPONSE) / _RESPONSE_SD) ** 2
_UNLIKELY = 0.02
_STATED_SD = 0.03  # arrays of one design differ about this much

STRAY = 0.1
"""Any one region responds in its own way, and strays from the array's model by this share of its log2 ratio."""

LEAST_CHANGES = 3  # one or two low changes are likelier a mosaic than a poor response
_CHANCE_OF_COPIES = {0: 0.05, 1: 0.35, 3: 0.35, 4: 0.05}  # the rest are mosaics, and anything else
_OTHER_DENSITY = 0.2 / 3  # for each log2: the rest, spread from -2 to +1
_SHIFTED_X = (0.3, 1.3)  # log2: where X lies against the other sex
_LEAST_SHIFTED_MEMBERS = 2


@dataclass(frozen=True)
class Level:
    log2: float
    sd: float
    share: float = 1.0  # of its chromosome


def cross_hybridization(response: Floats | float) -> Floats:
    return np.maximum(1 / (1.5 ** np.asarray(response) - 1) - 2, 0)


def ideal_log2(copies: Floats | float, reference_copies: float, k: Floats) -> Floats:
    return np.log2(np.maximum(copies + k, 1e-3) / (reference_copies + k))


def log_density(measured: float, expected: Floats, sd: Floats | float) -> Floats:
    """Of a Gaussian."""
    density: Floats = -0.5 * ((measured - expected) / sd) ** 2 - np.log(sd * np.sqrt(2 * np.pi))
    return density


def evidence_of_changes(changes: Sequence[Level]) -> Floats:
    """Most clear changes of a constitutional sample are whole copies in every cell."""
    k = cross_hybridization(RESPONSES)
    evidence = np.zeros(len(RESPONSES))
    for change in changes:
        density = np.full(len(RESPONSES), _OTHER_DENSITY)
        for copies, chance in _CHANCE_OF_COPIES.items():
            if copies == 0:
                # With no copy left the ratio rests on the background, and can lie anywhere below its model.
                density += chance * (change.log2 < ideal_log2(0.2, 2, k))
            else:
                expected = ideal_log2(copies, 2, k)
                density += chance * np.exp(log_density(change.log2, expected, np.hypot(change.sd, STRAY * expected)))
        evidence += np.log(density)
    return evidence


def evidence_of_panel(panel: Panel | None, genome: Genome | None) -> Floats | None:
    """From X in the panel's arrays whose sex is not the reference's. None if there are too few."""
    if panel is None:
        return None
    on_x = panel.values[:, sex_linked(panel.positions, X, genome)].astype(np.float32)
    shifts = np.array([abs(np.nanmedian(member)) for member in on_x if np.isfinite(member).any()])
    shifts = shifts[(shifts > _SHIFTED_X[0]) & (shifts < _SHIFTED_X[1])]
    if len(shifts) < _LEAST_SHIFTED_MEMBERS:
        return None
    expected = ideal_log2(2, 1, cross_hybridization(RESPONSES))
    return log_density(float(np.median(shifts)), expected, STRAY * expected)


def evidence_of_statement(response: float) -> Floats:
    return -0.5 * ((RESPONSES - response) / _STATED_SD) ** 2


def best_response(log_posterior: Floats, source: ResponseSource) -> Response:
    chances = np.exp(log_posterior - log_posterior.max())
    least = RESPONSES[np.searchsorted(np.cumsum(chances), _UNLIKELY * chances.sum())]
    best = RESPONSES[np.argmax(chances)]
    return Response(round(float(best), 2), round(float(min(least, best)), 2), source)
