"""Trials with a known answer: changes planted in real noise, and simulated arrays. The tests run a few of each."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.simulation import Planted, whole_chromosome
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.calls import Direction
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.regions import Region
from cghdesk.model.results import Result
from tests.arrays import analyse, coriell, coriell_truth, pack, simulated, wavy_chr15, with_values

GAIN = 0.58
WAVY_CHANGES = ((5, -1.0), (10, -1.0), (25, -1.0), (30, GAIN), (100, GAIN), (400, GAIN))  # probes, log2


@dataclass(frozen=True)
class Trial:
    result: Result
    changes: dict[Region, Direction]

    def hits(self, calls=None):
        """For each change, the call that shares at least half of the probes of both, or None."""
        if calls is None:
            calls = self.result.summary.calls
        hits = []
        for region, direction in self.changes.items():
            matching = (call for call in calls if call.direction is direction and self._share_half(call, region))
            hits.append(next(matching, None))
        return hits

    def _share_half(self, call, region):
        called = self.result.positions.within(call)
        changed = self.result.positions.within(region)
        shared = min(called.stop, changed.stop) - max(called.start, changed.start)
        return 2 * shared >= max(called.stop - called.start, changed.stop - changed.start, 1)


def found_table(trials, calls_by_trial=None):
    """Whether each change (a column) was found in each trial (a row), by our own calls unless others are given."""
    if calls_by_trial is None:
        calls_by_trial = [trial.result.summary.calls for trial in trials]
    hits_by_trial = [trial.hits(calls) for trial, calls in zip(trials, calls_by_trial, strict=True)]
    return np.array([[hit is not None for hit in hits] for hits in hits_by_trial])


def share_found(trials, calls_by_trial=None):
    return float(found_table(trials, calls_by_trial).mean())


def random_trial(probes, genome, changes, seed, avoid=()):
    """Adds each (probes, level) at a random place on the autosomes, apart from the others and from `avoid`."""
    random = np.random.default_rng(seed)
    design = probes.design
    values = probes.log2.copy()
    rows = np.flatnonzero(np.isfinite(values) & design.autosomal)
    planted = {}
    while len(planted) < len(changes):
        count, level = changes[len(planted)]
        first = random.integers(count, len(rows) - 2 * count)
        # The change needs a normal flank as long as itself on each side.
        with_flanks = slice(rows[first - count], rows[first + 2 * count])
        if design.chrom_of(with_flanks.start) != design.chrom_of(with_flanks.stop):
            continue
        if any(design.span(with_flanks).overlap(region) for region in (*avoid, *planted)):
            continue
        run = rows[first : first + count]
        values[run] += level
        planted[design.span(slice(run[0], run[-1] + 1))] = Direction.GAIN if level > 0 else Direction.LOSS
    return Trial(analyse(with_values(probes, values), genome), planted)


def wavy_trials(count):
    return [random_trial(wavy_chr15(), pack("hg18"), WAVY_CHANGES, seed) for seed in range(count)]


def mosaic(probes, genome, chrom, cells):
    """A trisomy in this share of the cells."""
    rows = probes.design.on(chrom)
    values = probes.log2.copy()
    values[rows] += np.log2(1 + cells / 2)
    return Trial(analyse(with_values(probes, values), genome), {probes.design.span(rows): Direction.GAIN})


def coriell_mosaics(cells):
    """A trisomy of each unchanged autosome of each line in turn."""
    trials = []
    for line, probes in coriell().items():
        changed = {region.chrom for region in coriell_truth(line)}
        unchanged = [chrom for chrom in probes.design.chromosomes if is_autosome(chrom) and chrom not in changed]
        trials += [mosaic(probes, None, chrom, cells) for chrom in unchanged]
    return trials


def simulated_mosaic(chrom, cells, seed):
    genome = find_genome("hg38")
    change = whole_chromosome(genome, chrom, 3, cells)
    return Trial(analyse(simulated([change], seed, 180_000, noise=0.2), genome), {change.region: Direction.GAIN})


def typical_array(probes, seed=0):
    """A simulated array with a trisomy, a microdeletion and a few variants."""
    changes = [whole_chromosome(find_genome("hg38"), "chr21", 3), Planted("chr22", 19_000_000, 21_500_000, 1)]
    for number in range(1, 11):
        changes.append(Planted(f"chr{number}", 30_000_000, 30_300_000, copies=3 if number % 2 else 1))
    return simulated(changes, seed, probes, noise=0.18)


def rough_normal(seed):
    """A normal 180k array with heavy tails (t, 3 degrees), correlated noise and a GC wave."""
    probes = simulated((), seed, 180_000, noise=0.2, tail_freedom=3, wave=0.06, gc_wave=0.1)
    return analyse(probes, find_genome("hg38"))


def at_stated_sizes(probes, genome, trials, avoid=()):
    """Trials of a one-copy loss and gain of just the sizes that the sample is said to show."""
    stated = analyse(probes, genome).summary.sensitivity
    changes = ((stated.loss_probes, -1.0), (stated.gain_probes, float(np.log2(1.5))))
    return stated, [random_trial(probes, genome, changes, seed, avoid) for seed in range(trials)]
