"""Single extreme probes. They are listed, but are not calls."""

import numpy as np

from cghdesk.engine.calling.base import Segmented
from cghdesk.engine.robust import probe_sd
from cghdesk.model.calls import Candidate
from cghdesk.model.probes import Design, Integers, Mask

_LEAST_SDS = 6.0
_LEAST_LOG2 = 0.6
_MOST_CANDIDATES = 500


def find_candidates(sample: Segmented, listed: Mask, design: Design, spot: Integers) -> tuple[Candidate, ...]:
    """The most extreme probes outside the `listed` ones."""
    positions = sample.positions
    size = np.zeros(len(positions))
    for model in sample.assessed():
        if model.has_ratio:
            size[model.rows] = np.abs(sample.values[model.rows] - sample.expected[model.rows])
    size[listed] = 0
    sd = probe_sd(positions, sample.values) * np.sqrt(sample.segments.sums.local_noise)
    rows = np.flatnonzero(size > np.maximum(_LEAST_SDS * sd, _LEAST_LOG2))
    most_extreme = np.sort(rows[np.argsort(-size[rows], kind="stable")[:_MOST_CANDIDATES]])
    return tuple(
        Candidate(
            positions.chrom_of(row),
            int(positions.start[row]),
            int(positions.end[row]),
            probe=design.name[spot[row]].decode(errors="replace"),
            log2=float(sample.values[row]),
        )
        for row in most_extreme
    )
