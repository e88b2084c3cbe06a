"""Speed on simulated arrays, beside DNAcopy in the same run."""

import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.settings import Settings
from cghdesk.engine.warming import warm
from cghdesk.genome.catalogue import find_genome
from tests.arrays import analyse
from tests.benchmarks.peers import dnacopy
from tests.benchmarks.planting import typical_array
from tests.benchmarks.reading import write_agilent


def _least_cpu(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def cbs():
    """CBS alone, in CPU seconds. DNAcopy's time leaves out its outlier smoothing; ours includes that"""
    warm()
    yield "Probes", "cghdesk", "DNAcopy", "Ratio", "Segments, ours", "Segments, DNAcopy"
    for probes in (180_000, 1_000_000):
        result = analyse(typical_array(probes), find_genome("hg38"))
        positions = result.positions
        values = result.final.astype(np.float64)
        ours = _least_cpu(partial(Cbs().segment, positions, values, positions.offsets))
        [peer] = dnacopy.segment([(positions, values)])
        yield (
            f"{probes:,}",
            ours,
            float(peer.seconds),
            f"{peer.seconds / ours:.0f}",
            len(result.levels),
            len(peer.levels),
        )


def latency():
    """one array of 180k probes, in CPU seconds"""
    probes = typical_array(180_000)
    genome = find_genome("hg38")
    pipeline = Pipeline(probes, genome)
    pipeline.run(Settings.of({}))
    yield "", "Seconds"
    yield "Loaded probes to calls", _least_cpu(lambda: analyse(probes, genome))
    thresholds = iter((0.31, 0.32, 0.33))
    yield "A changed calling threshold", _least_cpu(lambda: pipeline.run(Settings.of({"calling.t2": next(thresholds)})))


def _child_seconds(work):
    """Seconds on the clock, and of the child processes' CPU."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def whole():
    """eight Agilent files of 180k probes to calls, start-up and saving included, with the kernels compiled"""
    warm()
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"array{seed}.txt") for seed in range(8)]
        for seed, path in enumerate(files):
            write_agilent(path, typical_array(180_000, seed))
        command = [sys.executable, "-m", "cghdesk", "analyze", *files, "--jobs", "2"]
        times = []
        for repeat in range(3):
            out = Path(folder, f"out{repeat}")
            times.append(
                _child_seconds(partial(subprocess.run, [*command, "--out", out], check=True, capture_output=True))
            )
        ours = min(times)
        peer = _child_seconds(lambda: dnacopy.rscript("whole.R", *files))
    yield "", "cghdesk, 2 jobs", "limma and DNAcopy", "Ratio"
    for name, own, other in zip(("Seconds", "CPU seconds"), ours, peer, strict=True):
        yield name, own, other, f"{other / own:.1f}"
