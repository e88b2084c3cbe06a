"""Trials with a known answer: changes planted in real noise, and simulated arrays. The tests run a few of each."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.simulation import Planted, whole
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.regions import Region
from cghdesk.model.results import Result
from tests.arrays import analyse, coriell, coriell_truth, pack, simulated, wavy_chr15, with_values

GAIN = 0.58
WAVY_CHANGES = ((5, -1.0), (10, -1.0), (25, -1.0), (30, GAIN), (100, GAIN), (400, GAIN))


@dataclass(frozen=True)
class Trial:
    result: Result
    changes: list[tuple[Region, bool]]  # each region, and whether it is a gain

    def hits(self, calls=None):
        """For each change, the call that shares at least half of the probes of both, or None."""
        calls = self.result.summary.calls if calls is None else calls

        def matches(call, region):
            a, b = self.result.positions.within(call), self.result.positions.within(region)
            return 2 * (min(a.stop, b.stop) - max(a.start, b.start)) >= max(a.stop - a.start, b.stop - b.start, 1)

        return [
            next((call for call in calls if call.is_gain == gain and matches(call, region)), None)
            for region, gain in self.changes
        ]


def share_found(trials, calls=None):
    calls = [None] * len(trials) if calls is None else calls
    return float(np.mean([hit is not None for t, own in zip(trials, calls, strict=True) for hit in t.hits(own)]))


def planted_runs(probes, genome, changes, seed, spare=()):
    """Adds each (probes, level) at a random place on the autosomes, apart from the others and from `spare`."""
    random, design, values, regions = np.random.default_rng(seed), probes.design, probes.log2.copy(), []
    rows = np.flatnonzero(np.isfinite(values) & design.autosomal)
    while len(regions) < len(changes):
        count, level = changes[len(regions)]
        first = random.integers(count, len(rows) - 2 * count)
        around, run = rows[[first - count, first + 2 * count]], rows[first : first + count]
        if design.chrom_of(around[0]) != design.chrom_of(around[1]):
            continue
        room = design.span(slice(*around))
        if not any(room.overlap(other) for other in (*spare, *(region for region, _ in regions))):
            values[run] += level
            regions.append((design.span(slice(run[0], run[-1] + 1)), level > 0))
    return Trial(analyse(with_values(probes, values), genome), regions)


def wavy_trials(count):
    return [planted_runs(wavy_chr15(), pack("hg18"), WAVY_CHANGES, seed) for seed in range(count)]


def labelled(line):
    return [region for name, region, _ in coriell_truth() if name == line]


def mosaic(probes, genome, chrom, cells):
    values, rows = probes.log2.copy(), probes.design.on(chrom)
    values[rows] += np.log2(1 + cells / 2)
    return Trial(analyse(with_values(probes, values), genome), [(probes.design.span(rows), True)])


def coriell_mosaics(cells, every=1):
    """A trisomy of each unchanged autosome of each line in turn."""
    places = [
        (line, chrom)
        for line, probes in coriell().items()
        for chrom in probes.design.chromosomes
        if is_autosome(chrom) and chrom not in {region.chrom for region in labelled(line)}
    ]
    return [mosaic(coriell()[line], None, chrom, cells) for line, chrom in places[::every]]


def simulated_mosaic(chrom, cells, seed):
    genome = find_genome("hg38")
    change = whole(genome, chrom, 3, cells)
    return Trial(analyse(simulated([change], seed, 180_000, noise=0.2), genome), [(change.region, True)])


def typical_array(probes, seed=0):
    """A simulated array with a trisomy, a microdeletion and a few variants."""
    changes = [whole(find_genome("hg38"), "chr21", 3), Planted("chr22", 19_000_000, 21_500_000, 1)]
    changes += [Planted(f"chr{number}", 30_000_000, 30_300_000, 1 + number % 2 * 2) for number in range(1, 11)]
    return simulated(changes, seed, probes, noise=0.18)


def rough_normal(seed):
    """A normal 180k array with heavy tails (t, 3 degrees), correlated noise and a GC wave."""
    probes = simulated((), seed, 180_000, noise=0.2, tail_freedom=3, wave=0.06, gc_wave=0.1)
    return analyse(probes, find_genome("hg38"))


def at_stated_sizes(probes, genome, trials, spare=()):
    """Trials of a one-copy loss and gain of just the sizes that the sample is said to show."""
    stated = analyse(probes, genome).summary.sensitivity
    changes = ((stated.loss_probes, -1.0), (stated.gain_probes, float(np.log2(1.5))))
    return stated, [planted_runs(probes, genome, changes, seed, spare) for seed in range(trials)]
