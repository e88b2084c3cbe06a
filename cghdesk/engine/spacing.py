"""How much of the genome each probe stands for.

Clinical designs put thousands of probes on a few genes. Whatever is meant to describe the genome as a whole must
therefore count bases, not probes.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cghdesk.engine.robust import partial_sums, subsample, weighted_median
from cghdesk.model.probes import Floats, Mask, Positions

# Probes that are placed at random already differ this much in spacing. Beyond it lie tiles, and gaps such as
# centromeres, which the probes at their edges do not measure.
_UNEVEN = 4
_MOST_GAPS = 200_000  # to find the usual one
_WIDEST_GAP = 10_000_000  # bp: a wider gap says nothing about the design's spacing


@dataclass(frozen=True, eq=False)
class Spacing:
    usual: float  # bp between the probes around a typical base
    stretch: Floats  # for each probe, the bp that it stands for: half of the way to each neighbour
    backbone: Mask  # a subset that covers the genome evenly. Of an even design, it is nearly every probe.


@lru_cache(maxsize=4)
def spacing_of(positions: Positions) -> Spacing:
    gaps = np.diff(positions.start).astype(np.float64)
    is_inner = np.ones(len(gaps), bool)
    is_inner[positions.offsets[1:-1] - 1] = False
    usual = _usual_gap(gaps[is_inner])
    half_gaps = np.where(is_inner, np.minimum(gaps, _UNEVEN * usual), 0) / 2
    stretch = np.maximum(np.append(half_gaps, 0) + np.append(0, half_gaps), 1)
    # A chromosome's only probe has no neighbour.
    stretch[positions.offsets[:-1][np.diff(positions.offsets) == 1]] = usual

    # A probe joins the backbone whenever the shares of those before it add up to another whole one.
    shares = np.minimum(stretch * _UNEVEN / usual, 1)
    backbone = np.diff(np.floor(partial_sums(shares))) > 0
    backbone[positions.offsets[:-1]] = True
    return Spacing(usual, stretch, backbone)


def _usual_gap(gaps: Floats) -> float:
    """The median of the gaps, each weighted by its own length."""
    gaps = subsample(gaps[gaps > 0], _MOST_GAPS)
    if (gaps < _WIDEST_GAP).any():
        gaps = gaps[gaps < _WIDEST_GAP]
    return weighted_median(gaps, gaps) if len(gaps) else 1.0
