"""Ways to break a simulated array. Each takes the hybridization and a generator, and gives probes and a description."""

from dataclasses import replace

import numpy as np

from cghdesk.model.chromosomes import Y, is_autosome
from cghdesk.model.probes import Design
from cghdesk.model.regions import Region
from tests.benchmarks.sweep.changes import Change
from tests.benchmarks.sweep.designs import ACROCENTRIC, arms
from tests.benchmarks.sweep.simulator import BACKGROUND_NOISE, CEILING

_CHANNELS = ("test", "reference")
_HOLE_SIZE = 3_000_000  # bases. With _HOLE_PROBES, the least run of flagged spots that must never pass.
_HOLE_PROBES = 10


def dead_channel(array, random):
    """One channel shows only an even glow, from none at all to well above the background."""
    *signals, flagged = array.scan()
    dead = random.integers(2)
    glow = random.choice([0, 30, 300])
    signals[dead] = _glow(glow, len(flagged), random)
    return array.as_imported(*signals, flagged), f"{_CHANNELS[dead]} at {glow} counts"


def blank_array(array, random):
    *_, flagged = array.scan()
    glow = random.choice([0, 30, 300])
    test, reference = (_glow(glow, len(flagged), random) for _ in _CHANNELS)
    return array.as_imported(test, reference, flagged), f"both at {glow} counts"


def _glow(counts, spots, random):
    return counts * random.lognormal(0, 0.08, spots) + random.normal(0, BACKGROUND_NOISE, spots)


def doubled_channel(array, random):
    """The reference was read as both channels: the same column, or a second scan of it."""
    _, reference, flagged = array.scan()
    if random.integers(2):
        return array.as_imported(reference, reference, flagged), "copied"
    again = reference * random.uniform(0.7, 1.4) * random.lognormal(0, 0.01, len(reference))
    return array.as_imported(again, reference, flagged), "scanned twice"


def shuffled_channel(array, random):
    *signals, flagged = array.scan()
    shuffled = random.integers(2)
    signals[shuffled] = random.permutation(signals[shuffled])
    return array.as_imported(*signals, flagged), _CHANNELS[shuffled]


def missing_arm(array, random):
    chrom = _chromosome(array, random)
    arm = arms(array.genome, chrom)[1 if chrom in ACROCENTRIC else random.integers(2)]
    return _missing(array, arm, random)


def missing_chromosome(array, random):
    chrom = _chromosome(array, random)
    return _missing(array, Region(chrom, 0, array.genome.lengths[chrom]), random)


def _chromosome(array, random):
    return str(random.choice([chrom for chrom in array.design.chromosomes if chrom != Y]))


def _missing(array, region, random):
    test, reference, flagged = array.scan()
    lost = np.zeros(len(flagged), bool)
    lost[array.design.within(region)] = True
    how = random.choice(["flagged", "empty", "not in the file"])
    if how == "flagged":
        flagged = flagged | lost
    elif how == "empty":
        test, reference = (np.where(lost, np.nan, signal) for signal in (test, reference))
    probes = array.as_imported(test, reference, flagged)
    if how == "not in the file":
        probes = _only_rows(probes, np.flatnonzero(~lost))
    return probes, f"{region.locus} {how}"


def _only_rows(probes, rows):
    kept = probes.design.take(rows)
    design = Design(kept.chromosomes, kept.offsets, kept.start, kept.end, probes.design.name[rows])
    if probes.channels is None:
        return replace(probes, design=design, log2=probes.log2[rows])
    channels = tuple(replace(channel, signal=channel.signal[rows]) for channel in probes.channels)
    return replace(probes, design=design, channels=channels, flagged=probes.flagged[rows])


def saturated_scan(array, random):
    """Most spots reach the scanner's ceiling, with or without a flag."""
    test, reference, flagged = array.scan()
    share = random.uniform(0.55, 0.95)
    test, reference = (signal * CEILING / np.quantile(signal, 1 - share) for signal in (test, reference))
    if random.integers(2):
        return array.as_imported(test, reference, flagged), f"{share:.0%} of spots, flagged"
    test, reference = np.minimum(test, CEILING), np.minimum(reference, CEILING)
    return array.as_imported(test, reference, flagged), f"{share:.0%} of spots, not flagged"


def saturated_amplification(array, random):
    """An amplicon's spots are so bright that the scanner flags them. A table of ratios would show only a gap."""
    array = replace(array, two_channels=True)
    amplicon = _run(array, int(random.integers(3, 16)), 0, random)
    test, reference, flagged = array.scan()
    test[array.design.within(amplicon)] = 2 * CEILING
    return array.as_imported(test, reference, flagged), f"{amplicon.locus}, as two channels"


def flagged_change(array, random):
    """Every spot of a deletion is flagged."""
    hole = _run(array, _HOLE_PROBES, random.uniform(1, 3) * _HOLE_SIZE, random)
    test, reference, flagged = array.scan([Change(hole.chrom, hole.start, hole.end, -1)])
    flagged[array.design.within(hole)] = True
    return array.as_imported(test, reference, flagged), hole.locus


def _run(array, probes, size, random):
    """A stretch of an autosome's long arm with at least so many probes and bases."""
    design = array.design
    chrom = str(random.choice([chrom for chrom in design.chromosomes if is_autosome(chrom)]))
    starts = design.start[design.within(arms(array.genome, chrom)[1])]
    first = random.choice(np.flatnonzero(starts[:-probes] + size < starts[-1]))
    return Region(chrom, int(starts[first]), int(max(starts[first + probes - 1] + 1, starts[first] + size)))


FAULTS = {
    fault.__name__: fault
    for fault in (
        dead_channel,
        blank_array,
        doubled_channel,
        shuffled_channel,
        missing_arm,
        missing_chromosome,
        saturated_scan,
        saturated_amplification,
        flagged_change,
    )
}
