"""From spots to probes: combines replicates."""

from dataclasses import dataclass, replace

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Spots
from cghdesk.genome.build import Genome
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.quantiles import distinct, row_medians


@dataclass(frozen=True, eq=False, kw_only=True)
class ProbeRatios:
    """The usable probes, before normalization."""

    positions: Positions
    spot: Integers  # the probe's first usable row in the design
    log2: Floats  # M
    intensity: Floats | None  # A; None for a file of ratios
    genome: Genome | None


def _replicate_medians(values: Floats, first: Integers) -> Floats:
    """Each probe's median. `first` is the row at which each probe's values begin."""
    counts = np.diff(first, append=len(values))
    medians = values[first]
    for count in distinct(counts[counts > 1]).tolist():
        probes = np.flatnonzero(counts == count)
        medians[probes] = row_medians(values[first[probes, None] + np.arange(count)])
    return medians


def combine_replicates(spots: Spots, genome: Genome | None = None) -> ProbeRatios:
    """One row for each probe: the median of its usable replicates."""
    rows = np.flatnonzero(spots.usable)
    probe = spots.design.probe[rows]
    first = np.flatnonzero(np.diff(probe, prepend=-1))
    return ProbeRatios(
        positions=spots.design.take(rows[first]),
        spot=rows[first],
        log2=_replicate_medians(spots.log2[rows], first),
        intensity=None if spots.intensity is None else _replicate_medians(spots.intensity[rows], first),
        genome=genome,
    )


def combine_some(spots: Spots, chosen: Mask, genome: Genome | None = None) -> ProbeRatios:
    """As if the chosen spots were the usable ones."""
    return combine_replicates(replace(spots, usable=chosen), genome)
