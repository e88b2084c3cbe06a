"""Trials with a known answer: changes planted in real noise, and simulated arrays. The tests run a few of each."""

from dataclasses import dataclass, replace

import numpy as np

from cghdesk.engine.simulation import Planted, whole_chromosome
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.calls import Direction
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.regions import Region
from cghdesk.model.results import Result
from tests.arrays import analyse, autosomal, coriell, coriell_truth, pack, probes_of, simulated, wavy_chr15, with_values
from tests.arrays import design as design_of

GAIN = 0.58
WAVY_CHANGES = ((5, -1.0), (10, -1.0), (25, -1.0), (30, GAIN), (100, GAIN), (400, GAIN))  # probes, log2
WAVY_SPIKE_IN = Region("chr15", 45_396_506, 45_537_976)  # the wavy chromosome's one known change
_SHORT_CHANGES = ((3, 1), (4, 1), (6, 1), (4, 3), (6, 3), (10, 3))  # probes, copies
_CROWDED_LEVEL = 0.15  # log2
_CROWDED_CHANGES = 16  # to an array
_CROWDED_LEAST_CLONES = 25


@dataclass(frozen=True)
class Trial:
    result: Result
    changes: dict[Region, Direction]
    known: tuple[Region, ...] = ()  # the array's own changes, which are neither sought nor false

    def hits(self, calls=None):
        """For each change, the call that shares at least half of the probes of both, or None."""
        if calls is None:
            calls = self.result.summary.calls
        hits = []
        for region, direction in self.changes.items():
            matching = (call for call in calls if call.direction is direction and self._share_half(call, region))
            hits.append(next(matching, None))
        return hits

    def false_calls(self, calls):
        """The autosomal calls that touch no change of their direction, and no known one."""
        return [
            call
            for call in autosomal(calls)
            if not any(call.overlap(region) and call.direction is self.changes[region] for region in self.changes)
            and not any(call.overlap(region) for region in self.known)
        ]

    def _share_half(self, call, region):
        called = self.result.positions.within(call)
        changed = self.result.positions.within(region)
        shared = min(called.stop, changed.stop) - max(called.start, changed.start)
        return 2 * shared >= max(called.stop - called.start, changed.stop - changed.start, 1)


def called_signs(positions, calls):
    """For each probe, 1 in a gain, -1 in a loss, and else 0. A narrow call overrules a wide one."""
    signs = np.zeros(len(positions), int)
    for call in sorted(calls, key=lambda call: -call.size):
        signs[positions.within(call)] = 1 if call.direction is Direction.GAIN else -1
    return signs


def without(probes, regions):
    """An array of ratios less its rows in some regions. Missing values would read as a hole in it."""
    design = probes.design
    kept = np.ones(len(design), bool)
    for region in regions:
        kept[design.within(region)] = False
    chroms = np.repeat(design.chromosomes, np.diff(design.offsets))
    return probes_of(chroms[kept], design.start[kept], probes.log2[kept])


def coriell_unchanged(line):
    """A line without the clones of its known changes."""
    return without(coriell()[line], coriell_truth(line))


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
    trials = [random_trial(wavy_chr15(), pack("hg18"), WAVY_CHANGES, seed) for seed in range(count)]
    return [replace(trial, known=(WAVY_SPIKE_IN,)) for trial in trials]


def mosaic(probes, genome, chrom, cells):
    """A trisomy in this share of the cells."""
    rows = probes.design.on(chrom)
    values = probes.log2.copy()
    values[rows] += np.log2(1 + cells / 2)
    return Trial(analyse(with_values(probes, values), genome), {probes.design.span(rows): Direction.GAIN})


def coriell_mosaics(cells, every=1):
    """A trisomy of each unchanged autosome of each line in turn, or of one in `every`."""
    trials = []
    for number, (line, probes) in enumerate(coriell().items()):
        changed = {region.chrom for region in coriell_truth(line)}
        unchanged = [chrom for chrom in probes.design.chromosomes if is_autosome(chrom) and chrom not in changed]
        for chrom in unchanged[number % every :: every]:
            trials.append(replace(mosaic(probes, None, chrom, cells), known=tuple(coriell_truth(line))))
    return trials


def crowded_trial(line, seed):
    """Many low gains and losses, each of a third to two thirds of a chromosome, under the tumour preset."""
    random = np.random.default_rng(seed)
    probes = coriell_unchanged(line)
    design = probes.design
    values = probes.log2.copy()
    measured = {chrom: rows.start + np.flatnonzero(np.isfinite(values[rows])) for chrom, rows in design.by_chromosome()}
    long_enough = [chrom for chrom in measured if is_autosome(chrom) and len(measured[chrom]) > _CROWDED_LEAST_CLONES]
    changes = {}
    for number, chrom in enumerate(random.permutation(long_enough)[:_CROWDED_CHANGES]):
        rows = measured[chrom]
        count = max(int(len(rows) * random.uniform(1 / 3, 2 / 3)), _CROWDED_LEAST_CLONES)
        run = rows[:count] if random.integers(2) else rows[-count:]
        values[run] += _CROWDED_LEVEL if number % 2 else -_CROWDED_LEVEL
        changes[design.span(slice(run[0], run[-1] + 1))] = Direction.GAIN if number % 2 else Direction.LOSS
    return Trial(analyse(with_values(probes, values), preset="tumour"), changes)


def rough_trial(seed, probes, trisomy=None, short_changes=False):
    """A simulated array with heavy tails and waves: normal, with a trisomy in 15% of cells, or with short changes."""
    genome = find_genome("hg38")
    changes = [whole_chromosome(genome, trisomy, 3, 0.15)] if trisomy else []
    if short_changes:
        random = np.random.default_rng(seed)
        layout = design_of(probes)
        for number, (count, copies) in zip(random.permutation(22) + 1, _SHORT_CHANGES, strict=False):
            rows = layout.on(f"chr{number}")
            first = random.integers(rows.start, rows.stop - count)
            span = layout.span(slice(first, first + count))
            changes.append(Planted(span.chrom, span.start, span.end, copies))
    array = simulated(changes, seed, probes, noise=0.2, tail_freedom=4, wave=0.04, gc_wave=0.1)
    directions = {change.region: Direction.GAIN if change.copies > 2 else Direction.LOSS for change in changes}
    return Trial(analyse(array, genome), directions)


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
