"""How brightly the reference channel shows Y."""

import numpy as np

from cghdesk.engine.copy_number.y_brightness import YSignal
from cghdesk.engine.platforms.two_colour.filtering import log2_signals
from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios
from cghdesk.engine.pseudoautosomal import sex_linked
from cghdesk.engine.robust import dlrs
from cghdesk.model.chromosomes import X, Y
from cghdesk.quantiles import median

_LEAST_PROBES = 3
_MEDIAN_ERROR = 1.25  # times that of a mean
_MOST_BACKGROUND = 0.6  # of the autosomes' brightness: no array cross-hybridizes more


def measure_y(ratios: ProbeRatios) -> YSignal | None:
    """None for a file of ratios, and with too few probes on X, Y or the autosomes."""
    positions = ratios.positions
    on_x = sex_linked(positions, X, ratios.genome)
    on_y = sex_linked(positions, Y, ratios.genome)
    if ratios.intensity is None or min(on_x.sum(), on_y.sum(), positions.autosomal.sum()) < _LEAST_PROBES:
        return None
    reference = 2 ** log2_signals(ratios.log2, ratios.intensity)[1]
    autosomal = median(reference[positions.autosomal])
    y = median(reference[on_y])
    # In a female reference, Y's brightness is the background of every probe. The rest is two copies.
    one_copy = (autosomal - min(y, _MOST_BACKGROUND * autosomal)) / 2
    below_x = float(np.log2(y / median(reference[on_x])))
    sd = _MEDIAN_ERROR * dlrs(np.log2(reference[on_x])) / np.sqrt(on_y.sum())
    return YSignal(rows=on_y, reference_copies=reference[on_y] / one_copy, below_x=below_x, below_x_sd=float(sd))
