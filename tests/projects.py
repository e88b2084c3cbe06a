"""Small simulated samples, as files and as projects."""

import csv
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from cghdesk.engine.simulation import SINGLE_CELL, Planted
from cghdesk.workflow.importing.items import Imported
from tests.arrays import simulated

LOSS = Planted("chr22", 18_900_000, 23_500_000, 1)
GAIN = Planted("chr7", 60_000_000, 90_000_000, 3)
FEMALE = {"sample.sex": "female", "sample.reference_sex": "female"}
CELLS = FEMALE | {"preset": "single-cell"}
AWKWARD = "=1+1 <b>Zoë</b> & ../x"


def array(changes=(LOSS, GAIN), seed=0, probes=12_000, **how):
    return simulated(changes, seed, probes, "hg19", **how)


def cell(changes=(), seed=0):
    return array(changes, seed, 20_000, **asdict(SINGLE_CELL))


def dyed(probes):
    """As a scanner gives it: the channels are known only by their dye."""
    return replace(probes, source=replace(probes.source, usual_test_dye="cy5"))


def take(bench, arrays, settings=FEMALE, genome="hg19"):
    """Imports and analyses arrays by name, and gives their keys."""
    return bench.imports.take([Imported(name, probes, settings, genome) for name, probes in arrays.items()]).added


def change(bench, keys, changes):
    """Runs samples again with some settings changed."""
    bench.analysis.run(bench.analysis.request_change(keys, changes))


def rerun(bench, keys, new_batch=False):
    bench.analysis.run(bench.analysis.request_rerun(keys, new_batch))


def write_table(path, arrays):
    """Two channels for each array of one design."""
    design = next(iter(arrays.values())).design
    columns = {"chrom": np.repeat(design.chromosomes, np.diff(design.offsets)), "position": design.start + 1}
    for name, probes in arrays.items():
        columns |= {f"{name}.test": probes.channels[0].signal, f"{name}.ref": probes.channels[1].signal}
    pd.DataFrame(columns).to_csv(path, sep="\t", index=False, float_format="%.1f")
    return path


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def reported(bench, key):
    return [(f.call.chrom, f.call.type) for f in bench.samples[key].findings if f.is_called]
