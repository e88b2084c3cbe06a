"""Compiles the kernels ahead of their first use. They are cached on disk, so a child process can do it."""

import numpy as np

from cghdesk.engine.alleles.paths import likeliest_runs
from cghdesk.engine.calling.breakpoints import step_z
from cghdesk.engine.calling.segments import find_segments
from cghdesk.engine.calling.sums import sum_up
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.segmentation.merging import strongest
from cghdesk.model.probes import Positions

_STEP = np.repeat([0.0, 1.0], 20) + np.sin(np.arange(40)) / 10  # with a little noise


def warm_usual_methods() -> None:
    """Those that every analysis uses: CBS, and the test for breakpoints."""
    Cbs().breaks(_STEP, sd=0.1)
    start = np.arange(40)
    edges = np.array([0, 40])
    sums = sum_up(Positions(("chr1",), edges, start, start + 1), _STEP, edges, gc=np.zeros(40))
    segments = find_segments(sums, np.array([0, 20, 40]), edges, wave_limit=1, tumour=False)
    step_z(sums.between(0, 20), sums.between(20, 40), segments.noise)


def warm() -> None:
    """Every method."""
    from cghdesk.engine.methods import SEGMENTERS  # here, so that the usual ones do not wait for all to be loaded

    warm_usual_methods()
    likeliest_runs(np.zeros(2, np.int64), np.zeros((1, 2)), cost=1)
    strongest(_STEP, np.array([10, 20]), sd=0.1, least_z=3, most=2)
    for segmenter in SEGMENTERS.values():
        segmenter().breaks(_STEP, sd=0.1)
