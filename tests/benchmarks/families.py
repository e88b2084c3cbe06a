"""What is read from a parent's probes: python -m tests.benchmarks.families [simulated real]"""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import permutations

import numpy as np

from cghdesk.engine.simulation import Planted
from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.inheritance import read_parent
from cghdesk.model.families import MOSAIC_CARRIAGES, Carriage
from cghdesk.workflow.review.measuring import level_reader
from cghdesk.workflow.workbench import Workbench
from tests.arrays import coriell, coriell_truth, with_values
from tests.arrays import simulated as simulated_array
from tests.benchmarks.tables import run_sections
from tests.laboratories import admit

PAIRS = 200
PROBES = 60_000
SIZES = {"4 to 10 probes": (4, 10), "11 to 40": (11, 40), "41 to 200": (41, 200)}
TRUTHS = {"Carrier": 1, "Normal": 0, "Mosaic, 20%": 0.2}
HEADER = "Calls", "Carries", "Lacks", "Mosaic, or may be", "Open"


def readings(bench, child, parent):
    """By the child's call. None where either has failed QC."""
    if "no_result" in (bench.samples[child].verdict, bench.samples[parent].verdict):
        return {}
    sample, result = bench.project.result(parent)
    read_level = level_reader(sample, result)
    own_calls = [finding.call for finding in sample.findings]
    summary = bench.samples[child].summary
    return {call: read_parent(call, summary, read_level, own_calls) for call in summary.calls}


def outcome_cells(found):
    counts = Counter(reading.carriage for reading in found)
    settled = [counts[Carriage.CARRIES], counts[Carriage.LACKS], sum(counts[each] for each in MOSAIC_CARRIAGES)]
    return len(found), *settled, len(found) - sum(settled)


def simulated():
    """A child's one-copy changes, on 60k arrays that each draw their own noise, waves and compression."""
    random = np.random.default_rng(15)
    genome = find_genome("hg19")
    spacing = sum(genome.lengths.values()) / PROBES
    found = defaultdict(list)
    for pair in range(PAIRS):
        truths = {}
        for chrom in list(genome.lengths)[:18]:
            size, truth = random.choice(list(SIZES)), random.choice(list(TRUTHS))
            bases = int(random.integers(*SIZES[size], endpoint=True) * spacing)
            start = int(random.integers(20_000_000, genome.lengths[chrom] - bases))
            truths[Planted(chrom, start, start + bases, int(random.choice([1, 3])))] = (truth, size)
        of_parent = [replace(change, cells=TRUTHS[truth]) for change, (truth, _) in truths.items()]
        with Workbench.temporary() as bench:
            keys = []
            for number, changes in enumerate((list(truths), of_parent)):
                how = {"noise": (0.12, 0.25), "wave": (0.01, 0.06), "compression": (0.75, 1)}
                how = {name: random.uniform(*limits) for name, limits in how.items()}
                keys.append(
                    admit(bench, str(number), simulated_array(changes, 2 * pair + number, PROBES, "hg19", **how))
                )
            for call, reading in readings(bench, *keys).items():
                for change, row in truths.items():
                    if call.reciprocal_overlap(change) > 0.5:
                        found[row].append(reading)
    yield "The parent", "Size", *HEADER, "Lacks, with a stated limit under its share of cells"
    for truth in TRUTHS:
        for size in SIZES:
            lacking = [reading for reading in found[truth, size] if reading.carriage is Carriage.LACKS]
            understated = sum(reading.most_cells < TRUTHS[truth] for reading in lacking)
            yield truth, size, *outcome_cells(found[truth, size]), understated


def real():
    """Each Coriell line's known changes, with every other line as the parent: as it is, and with the change added."""
    found = defaultdict(list)
    with Workbench.temporary() as bench:
        keys = {
            line: admit(bench, line, probes, {"sample.reference_sex": "auto"}, "") for line, probes in coriell().items()
        }
        for child, parent in permutations(keys, 2):
            calls = [
                call
                for call in bench.samples[keys[child]].summary.calls
                if any(call.reciprocal_overlap(known) > 0.5 for known in coriell_truth(child))
                and not any(map(call.overlap, coriell_truth(parent)))
            ]
            probes = coriell()[parent]
            values = probes.log2.copy()
            for call in calls:
                values[probes.design.within(call)] += call.log2
            carrier = (
                admit(bench, f"{child} in {parent}", with_values(probes, values), {"sample.reference_sex": "auto"}, "")
                if calls
                else keys[parent]
            )
            for truth, key in {"Normal": keys[parent], "Carrier": carrier}.items():
                found[truth] += [
                    reading for call, reading in readings(bench, keys[child], key).items() if call in calls
                ]
    yield "The parent", *HEADER
    for truth, of_truth in found.items():
        yield truth, *outcome_cells(of_truth)


if __name__ == "__main__":
    run_sections({"simulated": simulated, "real": real}, __doc__)
