"""What the spots on Y say about the sexes. They are read before the filter: a weak spot there is evidence."""

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Spots, log2_signals
from cghdesk.engine.sex import LEAST_SEX_PROBES, YSignal
from cghdesk.engine.zones import sex_linked
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Floats, Mask

_DARK = -2.0  # log2 of Y's brightness over the autosomes': a single copy gives about -1
_BELOW_X = -0.4  # a Y dimmer than X by this much may be a second X, or probes that cross-hybridize in a female


def measure_y(spots: Spots, genome: Genome | None) -> YSignal | None:
    """None with too few spots on Y, or none on the autosomes to compare them with."""
    present = np.isfinite(spots.log2)
    autosomal = spots.design.autosomal & present
    on_y = sex_linked(spots.design, Y, genome) & present
    if on_y.sum() < LEAST_SEX_PROBES or not autosomal.any():
        return None
    has_y: tuple[bool | None, bool | None] = (None, None)
    if spots.intensity is not None:
        on_x = sex_linked(spots.design, X, genome) & present
        test, reference = log2_signals(spots.log2, spots.intensity)
        has_y = (_has_y(test, autosomal, on_x, on_y), _has_y(reference, autosomal, on_x, on_y))
    return YSignal(
        raw_log2=float(np.median(spots.log2[on_y])), usable_share=float(spots.usable[on_y].mean()), has_y=has_y
    )


def _has_y(log2_signal: Floats, autosomal: Mask, on_x: Mask, on_y: Mask) -> bool | None:
    """Whether one channel's DNA has a Y, by its brightness. None where that cannot tell."""
    usual = np.median(log2_signal[autosomal])
    y_brightness = np.median(log2_signal[on_y]) - usual
    x_brightness = np.median(log2_signal[on_x]) - usual if on_x.any() else 0
    if y_brightness < _DARK:
        return False
    if y_brightness - x_brightness > _BELOW_X:
        return True
    return None
