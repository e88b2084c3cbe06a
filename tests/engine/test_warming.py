"""Warming is judged in a process of its own, for other tests compile kernels too.

Run as a module, this prints each kernel that real analyses still have to compile after warming.
"""

import importlib
import pkgutil
import subprocess
import sys
from pathlib import Path

from numba.core.dispatcher import Dispatcher

import cghdesk.engine
from cghdesk.engine.methods import CALLERS, SEGMENTERS
from cghdesk.engine.simulation import SINGLE_CELL, Planted, simulate
from cghdesk.engine.warming import warm
from cghdesk.genome.catalogue import find_genome
from tests.arrays import analyse, analyse_batch, design, noise_profile, planted


def loaded_signatures():
    """Each kernel of the engine, with each combination of argument types that it is ready for."""
    signatures = set()
    for module in pkgutil.walk_packages(cghdesk.engine.__path__, "cghdesk.engine."):
        for value in vars(importlib.import_module(module.name)).values():
            if isinstance(value, Dispatcher):
                signatures |= {f"{value.__name__} {types}" for types in value.signatures}
    return signatures


def use_every_method():
    # Chromosomes of over 600 probes take the pruned path of the dynamic programme.
    probes = planted(noise_profile(chromosomes=2, probes=700), "chr1", 100, 50, -1)
    for segmenter in SEGMENTERS:
        analyse(probes, segmentation__method=segmenter)
    for caller in CALLERS:
        analyse(probes, calling__method=caller)
    genome = find_genome("hg38")
    gain = Planted("chr2", 0, 10**8, 3)
    cells = [simulate(design(3000), genome, [gain], SINGLE_CELL, seed) for seed in range(5)]
    analyse_batch(cells, genome, {"preset": "single-cell", "recurrent.method": "residual"})


def kernels_left_cold(*skipped_segmenters):
    command = [sys.executable, "-m", __name__, *skipped_segmenters]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)
    return {line.split()[0] for line in output.splitlines()}


def test_warming_compiles_every_kernel_for_the_types_in_use():
    assert kernels_left_cold() == set()


def test_a_kernel_that_warming_leaves_out_is_noticed():
    assert kernels_left_cold("gada") == {"_learn"}


if __name__ == "__main__":
    skipped = {name: SEGMENTERS.pop(name) for name in sys.argv[1:]}
    warm()
    SEGMENTERS.update(skipped)
    warmed = loaded_signatures()
    use_every_method()
    for signature in loaded_signatures() - warmed:
        print(signature)
