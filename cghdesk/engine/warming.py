"""Compiles the kernels ahead of their first use. They are cached on disk, so a child process can do it."""

import numpy as np

from cghdesk.engine.methods import SEGMENTERS
from cghdesk.engine.segmentation.merging import strongest


def warm() -> None:
    """Runs every segmenter on one step with a little noise. The other steps use no kernels but theirs."""
    values = np.repeat([0.0, 1.0], 20) + np.sin(np.arange(40)) / 10
    for segmenter in SEGMENTERS.values():
        segmenter().breaks(values, sd=0.1)
    strongest(values, np.array([10, 20]), sd=0.1, least_z=3, most=2)
