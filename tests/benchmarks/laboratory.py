"""The laboratory's database at full size, on simulated cases: python -m tests.benchmarks.laboratory [sqlite postgresql]

PostgreSQL needs CGHDESK_POSTGRES_BIN, as the tests do. The peer is the plain query on the same rows and indexes.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from sqlalchemy import func, select

from cghdesk.engine.simulation import Planted, Target, simulate, simulated_design
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.calls import Direction
from cghdesk.model.laboratory import LabCall, Sight
from cghdesk.model.regions import Region
from cghdesk.storage.laboratory import counting, tables, writing
from cghdesk.workflow.laboratory.adding import OldCallFacts, add_files
from cghdesk.workflow.laboratory.earlier_cases import EarlierCases
from cghdesk.workflow.laboratory.finding import search_cases
from cghdesk.workflow.laboratory.records import identity_of
from cghdesk.workflow.workbench import Workbench
from tests.benchmarks.tables import run_sections
from tests.benchmarks.window import FIRST_PAINT
from tests.laboratories import Lab, admit, old_case, sign
from tests.postgres import running_server

CASES = 100_000
OLD_CASES = 30_000  # of those
VCF_FILES = 3000  # added at the end
CALLS_A_CASE = 20
RARE_CALLS = 3  # of those; the others are at common loci
LOCI = 300
REPEATS = 0.05
GENOME = "hg19"
CLASSES = {"": 0.7, "benign": 0.2, "likely benign": 0.04, "uncertain": 0.03, "pathogenic": 0.01, "rejected": 0.02}


class Population:
    """The commonest locus is in half of the people, and the twentieth in a sixth. Edges stray by up to two probes."""

    def __init__(self):
        self.random = np.random.default_rng(0)
        self.genome = find_genome(GENOME)
        self.autosomes = list(self.genome.lengths)[:22]
        self.loci = [(self.region(150_000), list(Direction)[number % 2]) for number in range(LOCI)]
        weights = 1 / (np.arange(LOCI) + 8)
        self.weights = weights / weights.sum()

    def region(self, size):
        lengths = np.array([self.genome.lengths[chrom] for chrom in self.autosomes])
        chrom = self.autosomes[np.searchsorted(np.cumsum(lengths), self.random.integers(lengths.sum()))]
        start = int(self.random.integers(20_000_000, self.genome.lengths[chrom] - size - 1_000_000))
        return Region(chrom, start, start + size)

    def calls(self, design):
        random = self.random
        placed = []
        for locus in random.choice(LOCI, CALLS_A_CASE - RARE_CALLS, replace=False, p=self.weights):
            region, direction = self.loci[locus]
            left, right = (random.binomial(4, 0.5, 2) - 2) * 9_000 + 1_000 * design
            placed.append((Region(region.chrom, int(region.start + left), int(region.end + right)), direction))
        placed += [(self.region(int(10 ** random.uniform(4.3, 6.7))), Direction.LOSS) for _ in range(RARE_CALLS)]
        classes = random.choice(list(CLASSES), len(placed), p=list(CLASSES.values())).tolist()
        return tuple(
            LabCall(region.chrom, region.start, region.end, direction=direction, classification=name)
            for (region, direction), name in zip(placed, classes, strict=True)
        )

    def write_old_calls(self, path):
        with path.open("w") as file:
            file.write("sample\tchrom\tstart\tend\ttype\tclass\n")
            for number in range(OLD_CASES):
                for call in self.calls(design=4):
                    cells = (f"OLD-{number}", call.chrom, call.start + 1, call.end, call.direction, call.classification)
                    print(*cells, sep="\t", file=file)
        return path

    def write_vcf_files(self, folder):
        """One for each case."""
        header = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
        alleles = {Direction.LOSS: "<DEL>", Direction.GAIN: "<DUP>"}
        paths = [folder / f"VCF-{number}.vcf" for number in range(VCF_FILES)]
        for path in paths:
            calls = self.calls(design=4)
            lines = [
                f"{each.chrom}\t{each.start}\t.\tN\t{alleles[each.direction]}\t.\t.\tEND={each.end}\n" for each in calls
            ]
            path.write_text(header + "".join(lines))
        return paths

    def case(self, number):
        """On one of four designs, with one of five levels of noise. Three in a hundred have a gap of their own."""
        random = self.random
        design = int(random.integers(4))
        blind = [Region("chrY", 0, 2**31)] * int(random.integers(2)) + [self.region(2_000_000)] * (
            random.random() < 0.03
        )
        sight = Sight(
            design=f"design {design}", noise=round(0.13 * 1.25 ** random.binomial(4, 0.4), 4), blind=tuple(blind)
        )
        person = int(random.integers(number + 1)) if random.random() < REPEATS else number
        return old_case(f"S-{number}", *self.calls(design), patient_id=f"P-{person}", sight=sight)


def fill(lab, population):
    sizes = (44_000, 60_000, 180_000, 400_000)
    designs = {}
    for number, size in enumerate(sizes):
        design = simulated_design(population.genome, size)
        places = {chrom: design.start[rows].astype(np.uint32) for chrom, rows in design.by_chromosome()}
        designs[f"design {number}"] = places
    for first in range(0, CASES - OLD_CASES, 500):
        cases = [population.case(number) for number in range(first, first + 500)]
        lab.link.write(partial(writing.add_cases, offered=cases, places=designs))


def patient(bench, population):
    """With the 17 commonest changes, which is the worst case, two large ones and a trisomy."""
    common = [
        Planted(region.chrom, region.start, region.end, 1 if way is Direction.LOSS else 3)
        for region, way in population.loci[:17]
    ]
    large = [
        Planted("chr22", 18_900_000, 21_500_000, 1),
        Planted("chr1", 3_000_000, 18_000_000, 1),
        Planted("chr21", 0, 48_129_895, 3),
    ]
    design = simulated_design(
        population.genome, 180_000, targets=[Target(each.chrom, each.start, each.end, 12) for each in common]
    )
    key = admit(bench, "patient", simulate(design, population.genome, [*common, *large]))
    return bench.samples[key]


def milliseconds(work, times=5):
    def once():
        start = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - start)

    return median(once() for _ in range(times))


def plain_counts(sample, connection):
    """The distinct people with each change, without their classes or a denominator."""
    joined = tables.calls.join(tables.cases, tables.cases.c.id == tables.calls.c.case_id)
    query = select(func.count(tables.cases.c.person.distinct())).select_from(joined)
    query = query.where(*counting.is_same_change_in(tables.calls))
    return [
        connection.scalar(query, counting.change_parameters(identity_of(sample), each.call)) for each in sample.findings
    ]


def first_paint(home):
    code = FIRST_PAINT.format("from cghdesk.gui.app import Window; window = Window()")
    environment = os.environ | {"CGHDESK_HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}
    return milliseconds(
        lambda: subprocess.run([sys.executable, "-c", code], env=environment, check=True, capture_output=True), times=1
    )


def measure(address, folder):
    os.environ["CGHDESK_HOME"] = str(folder / "home")
    lab = Lab(address)
    population = Population()
    yield "Measure", "Figure", "Beside"
    fill(lab, population)
    old_calls = population.write_old_calls(folder / "old.tsv")
    seconds = milliseconds(lambda: add_files([old_calls], OldCallFacts(build=GENOME)), times=1) / 1000
    yield "The last 600,000 calls, loaded from a table", f"{OLD_CASES * CALLS_A_CASE / seconds:,.0f} a second", ""
    (cases,), (calls,) = (lab.rows(f"SELECT count(*) FROM {table}")[0] for table in ("cases", "calls"))
    yield "Cases and calls", f"{cases:,} and {calls:,}", ""
    with Workbench.create(folder / "run.cghdesk") as bench:
        sample = patient(bench, population)
        counted = []

        def count():
            counted.append(EarlierCases(bench.project))
            counted[-1].count([sample.id])

        ours = milliseconds(count)
        plain = milliseconds(lambda: lab.link.read(partial(plain_counts, sample), []), times=3)
        seen = sum(each.seen for each in counted[-1].counts_of(sample).values())
        what = f"Counts of {len(sample.findings)} calls with {seen:,} carriers, with nothing cached"
        yield what, f"{ours:.0f} ms", f"plain query {plain:.0f} ms, {plain / ours:.0f} times"
        commonest = population.loci[0][0]
        for name, text in {
            "a gene": "NRXN1",
            "the commonest locus": commonest.locus,
            "all of chromosome 1": "chr1",
        }.items():
            yield (
                f"Search for {name}: {search_cases(text).total:,} calls",
                f"{milliseconds(partial(search_cases, text)):.0f} ms",
                "",
            )
        call = max(counted[-1].counts_of(sample).items(), key=lambda pair: pair[1].seen)[0]
        yield (
            "The cases of the commonest call",
            f"{milliseconds(lambda: bench.earlier_cases.with_change(sample, call, 50)):.0f} ms",
            "",
        )
        yield (
            "The track of chromosome 1",
            f"{milliseconds(lambda: bench.earlier_cases.on_chromosome(sample, 'chr1')):.0f} ms",
            "",
        )
        sign(bench, sample.id)
        yield "Storing a signed case", f"{milliseconds(lab.synchronise, times=1):.0f} ms", ""
    files = population.write_vcf_files(folder)
    seconds = milliseconds(lambda: add_files(files, OldCallFacts(build=GENOME)), times=1) / 1000
    yield "60,000 more, from a VCF file for each case", f"{VCF_FILES * CALLS_A_CASE / seconds:,.0f} a second", ""
    pairs = [(first_paint(folder / "home"), first_paint(folder / "empty")) for _ in range(7)]
    with_it, without = (median(column) for column in zip(*pairs, strict=True))
    yield (
        "Start, to the first paint",
        f"{with_it:.0f} ms",
        f"without a database {without:.0f} ms, {with_it / without:.2f} times",
    )
    lab.close()


def sqlite():
    """100,000 simulated cases in a file."""
    with tempfile.TemporaryDirectory() as folder:
        yield from measure(f"{folder}/lab.sqlite", Path(folder))


def postgresql():
    """The same on a server on this computer, with its default settings."""
    with tempfile.TemporaryDirectory() as folder, running_server(durable=True) as server:
        yield from measure(server.new_database(), Path(folder))


if __name__ == "__main__":
    run_sections({"sqlite": sqlite, "postgresql": postgresql}, __doc__)
