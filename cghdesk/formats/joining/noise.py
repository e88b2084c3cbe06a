"""The noise of a file's ratios as they were read. The engine's own measures lie in a layer that readers cannot use."""

import numpy as np

from cghdesk.model.probes import Floats
from cghdesk.quantiles import SD_PER_MAD, median

_MAD_TO_DLRS = SD_PER_MAD / np.sqrt(2)


def median_dlrs(values: Floats) -> float:
    """From the median step between neighbouring finite values."""
    return float(_MAD_TO_DLRS * median(np.abs(np.diff(values))))


def sd_of_median(dlrs: float, probes: int) -> float:
    """For independent Gaussian noise."""
    return float(dlrs * np.sqrt(np.pi / 2 / probes))
