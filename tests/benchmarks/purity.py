"""Purity and ploidy of simulated tumours, on the sweep's arrays, whose response is known and stated.

A karyotype comes about by events, one after the other, and owes nothing to the priors of the fit.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cghdesk.model.chromosomes import X, Y
from cghdesk.model.flags import FlagKind
from cghdesk.model.regions import Region
from tests.arrays import analyse
from tests.benchmarks.sweep.designs import arms
from tests.benchmarks.sweep.simulator import draw_simulated
from tests.benchmarks.tables import print_table, share

HISTORIES = {"near-diploid": 0.6, "hyperdiploid": 0.1, "near-haploid": 0.05, "triploid": 0.1, "doubled": 0.15}
_BIN = 250_000  # bases
_SUBCLONAL = 0.2  # of the late events
_ONE_SUBCLONE = 0.5  # of the tumours: the others have a subclone for each such event
_NEAR = 0.05
_WRONG_PURITY = 0.15
_PATHOLOGIST_SD = 0.1


@dataclass(frozen=True)
class Dose(Region):
    """As the sweep's simulator takes a change."""

    step: float
    cells: float = 1.0


class Karyotype:
    """The mean copies of a tumour cell, in bins."""

    def __init__(self, genome, sex, random):
        self.genome = genome
        self.random = random
        self.normal = dict.fromkeys(genome.lengths, 2) | ({X: 1, Y: 1} if sex == "male" else {Y: 0})
        self.copies = {
            chrom: np.full(length // _BIN + 1, float(self.normal[chrom])) for chrom, length in genome.lengths.items()
        }
        self.subclone = random.uniform(0.2, 0.8) if random.random() < _ONE_SUBCLONE else None
        self.autosomes = [chrom for chrom in genome.lengths if chrom not in (X, Y)]

    def some_autosomes(self, fewest, most):
        return self.random.choice(self.autosomes, self.random.integers(fewest, most + 1), replace=False)

    def events(self, fewest, most, losses=0.5, subclonal=0.0, whole=0.3):
        """Gains and losses of one copy of a chromosome, an arm or a segment. None takes the last copy."""
        random = self.random
        for _ in range(random.integers(fewest, most + 1)):
            chrom = random.choice([*self.autosomes, X])
            region = Region(chrom, 0, self.genome.lengths[chrom])
            if random.random() > whole:
                region = max(arms(self.genome, chrom), key=lambda arm: arm.size * random.random())
                if random.random() < 0.35:
                    size = min(int(random.uniform(10e6, 60e6)), region.size)
                    start = region.start + int(random.uniform(0, region.size - size))
                    region = Region(chrom, start, start + size)
            cells = (self.subclone or random.uniform(0.2, 0.8)) if random.random() < subclonal else 1
            copies = self.copies[chrom][region.start // _BIN : region.end // _BIN + 1]
            if random.random() >= losses:
                copies += cells
            elif copies.min() >= 2:
                copies -= cells

    def focal(self, copies):
        bins = self.copies[self.random.choice(self.autosomes)]
        start = self.random.integers(len(bins) // 2, len(bins) - 12)
        bins[start : start + self.random.integers(2, 12)] = copies

    def on_autosomes(self):
        return np.concatenate([self.copies[chrom] for chrom in self.autosomes])

    def doses(self, purity):
        """Equal masses of test and reference DNA are hybridized."""
        scale = 2 / (purity * self.on_autosomes().mean() + 2 * (1 - purity))
        for chrom, copies in self.copies.items():
            edges = [0, *(np.flatnonzero(np.diff(copies)) + 1).tolist(), len(copies)]
            for first, stop in pairwise(edges):
                mixture = purity * copies[first] + (1 - purity) * self.normal[chrom]
                yield Dose(chrom, first * _BIN, stop * _BIN, scale * mixture - self.normal[chrom])


def draw_karyotype(history, genome, sex, random):
    tumour = Karyotype(genome, sex, random)
    copies = tumour.copies
    if history == "near-diploid":
        tumour.events(3, 16, subclonal=_SUBCLONAL)
    elif history == "hyperdiploid":
        for number, chrom in enumerate(tumour.some_autosomes(5, 11)):
            copies[chrom] += 2 if number < 2 and random.random() < 0.5 else 1
        copies[X] += random.random() < 0.7
        tumour.events(0, 2, subclonal=0.5, whole=0)
    elif history == "near-haploid":
        for chrom in set(tumour.autosomes) - set(tumour.some_autosomes(2, 7)):
            copies[chrom] -= 1
    elif history == "triploid":
        for chrom in [*tumour.autosomes, X]:
            copies[chrom] += 1
        tumour.events(10, 24, subclonal=_SUBCLONAL, whole=0.6)
    else:
        tumour.events(2, 8, losses=0.7)
        for chrom in copies:
            copies[chrom] *= 2
        tumour.events(8, 24, losses=0.75, subclonal=_SUBCLONAL, whole=0.5)
    for focal_copies in (0, random.integers(8, 40)):
        if random.random() < 0.3:
            tumour.focal(focal_copies)
    return tumour


@dataclass(frozen=True)
class Outcome:
    history: str
    design: str
    purity: float
    ploidy: float
    fitted_purity: float  # NaN without a fit
    fitted_ploidy: float
    is_held: bool
    is_offered: bool  # the right solution is among those listed
    has_sex_conflict: bool

    @property
    def is_near(self):
        return abs(self.fitted_purity - self.purity) <= _NEAR

    @property
    def is_wrong(self):
        return _is_far(self.fitted_purity, self.fitted_ploidy, self.purity, self.ploidy)


def _is_far(purity, ploidy, true_purity, true_ploidy):
    return abs(purity - true_purity) > _WRONG_PURITY or abs(ploidy - true_ploidy) > 0.4


def simulate_tumour(seed, with_pathologist=False):
    random = np.random.default_rng(seed)
    array = replace(draw_simulated(random), stated="both")
    history = str(random.choice(list(HISTORIES), p=list(HISTORIES.values())))
    tumour = draw_karyotype(history, array.genome, array.sex, random)
    purity = random.uniform(0.3, 1)
    settings = array.settings | {"preset": "tumour", "tumour__response": 100 * array.response}
    if with_pathologist:
        settings["tumour__purity"] = 100 * float(np.clip(random.normal(purity, _PATHOLOGIST_SD), 0.1, 1))
    summary = analyse(array.probes(list(tumour.doses(purity))), array.genome, **settings).summary
    return array, history, purity, float(tumour.on_autosomes().mean()), summary


def try_tumour(seed, with_pathologist=False):
    array, history, purity, ploidy, summary = simulate_tumour(seed, with_pathologist)
    solutions = summary.purity_fit.solutions if summary.purity_fit else ()
    return Outcome(
        history=history,
        design=array.design_kind,
        purity=purity,
        ploidy=ploidy,
        fitted_purity=solutions[0].purity if solutions else np.nan,
        fitted_ploidy=solutions[0].ploidy if solutions else np.nan,
        is_held=summary.has_flag(FlagKind.PLOIDY_OPEN),
        is_offered=any(not _is_far(each.purity, each.ploidy, purity, ploidy) for each in solutions),
        has_sex_conflict=summary.has_flag(FlagKind.SEX_CONFLICT),
    )


def _rows(outcomes):
    yield "Tumours", "Purity within 0.05", "Held", "Wrong", "Wrong, not held", "Right one offered", "Sex conflict"
    groups = {"All": outcomes, "Not held": [each for each in outcomes if not each.is_held]}
    groups |= {history: [each for each in outcomes if each.history == history] for history in HISTORIES}
    groups |= {
        kind: [each for each in outcomes if each.design == kind] for kind in sorted({o.design for o in outcomes})
    }
    for name, group in groups.items():
        yield (
            name,
            share(each.is_near for each in group),
            share(each.is_held for each in group),
            share(each.is_wrong for each in group),
            share(each.is_wrong and not each.is_held for each in group),
            share(each.is_offered for each in group),
            share(each.has_sex_conflict for each in group),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tumours", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.tumours)
    captions = {False: "from the ratios alone", True: f"with a pathologist's estimate, of SD {_PATHOLOGIST_SD}"}
    with ProcessPoolExecutor(options.jobs) as pool:
        for with_pathologist, caption in captions.items():
            outcomes = list(pool.map(try_tumour, seeds, [with_pathologist] * len(seeds), chunksize=10))
            print_table("purity", caption, _rows(outcomes))


if __name__ == "__main__":
    main()
