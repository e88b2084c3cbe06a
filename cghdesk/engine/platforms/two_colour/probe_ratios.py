"""From spots to probes: combines replicates, and finds where no probe is left."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Spots
from cghdesk.genome.build import Genome
from cghdesk.model.probes import Design, Floats, Integers, Positions
from cghdesk.model.regions import Region

_NO_DATA_PROBES = 10  # a shorter run of dropped probes is ordinary spot loss


@dataclass(frozen=True, eq=False, kw_only=True)
class ProbeRatios:
    """The usable probes, before normalization."""

    positions: Positions
    spot: Integers  # the probe's first usable row in the design
    log2: Floats  # M
    intensity: Floats | None  # A; None for a file of ratios
    genome: Genome | None


def _replicate_medians(values: Floats, probe: Integers, first: Integers) -> Floats:
    """Each probe's median. `probe` numbers each value, and `first` is the row at which each probe begins."""
    count = np.diff(first, append=len(values))
    replicated = np.flatnonzero(np.repeat(count > 1, count))
    ordered = values.copy()
    ordered[replicated] = values[replicated][np.lexsort((values[replicated], probe[replicated]))]
    return (ordered[first + (count - 1) // 2] + ordered[first + count // 2]) / 2


def combine_replicates(spots: Spots, genome: Genome | None = None) -> ProbeRatios:
    """One row for each probe: the median of its usable replicates."""
    rows = np.flatnonzero(spots.usable)
    probe = spots.design.probe[rows]
    first = np.flatnonzero(np.diff(probe, prepend=-1))
    return ProbeRatios(
        positions=spots.design.take(rows[first]),
        spot=rows[first],
        log2=_replicate_medians(spots.log2[rows], probe, first),
        intensity=None if spots.intensity is None else _replicate_medians(spots.intensity[rows], probe, first),
        genome=genome,
    )


def regions_without_data(design: Design, usable_spots: Integers) -> tuple[Region, ...]:
    """Runs of the design's probes, or whole chromosomes, of which none was usable."""
    lost = ~np.isin(design.probe, design.probe[usable_spots], kind="table")
    edges = np.union1d(np.flatnonzero(np.diff(lost)) + 1, design.offsets)
    starts = edges[:-1]
    stops = edges[1:]
    probe_count = design.probe[stops - 1] - design.probe[starts] + 1
    whole_chromosome = np.isin(starts, design.offsets) & np.isin(stops, design.offsets)
    runs = np.flatnonzero(lost[starts] & ((probe_count >= _NO_DATA_PROBES) | whole_chromosome))
    return tuple(design.span(slice(int(starts[run]), int(stops[run]))) for run in runs)
