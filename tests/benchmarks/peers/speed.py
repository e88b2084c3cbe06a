"""Speed on simulated arrays, beside DNAcopy in the same run."""

import hashlib
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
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

_ONLY_READING = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cghdesk.workflow.importing.loading import load
from cghdesk.workflow.importing.planning import plan_import

items = plan_import([Path(name) for name in sys.argv[1:]], {"preset": "constitutional"})
with ThreadPoolExecutor(2) as pool:
    assert all(len(sample.probes.design) for [sample] in pool.map(load, items))
"""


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


def _read_and_hash(path):
    with path.open("rb") as file:
        hashlib.file_digest(file, "sha256")


def whole():
    """eight Agilent files of 180k probes to calls, start-up and saving included, after a first run"""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"array{seed}.txt") for seed in range(8)]
        for seed, path in enumerate(files):
            write_agilent(path, typical_array(180_000, seed))
        # An installed program has its bytecode, and the first run leaves the kernels and the parsed tables.
        environment = os.environ | {"PYTHONPYCACHEPREFIX": str(Path(folder, "bytecode"))}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)

        def run(*arguments):
            command = [sys.executable, *arguments]
            return _child_seconds(partial(subprocess.run, command, env=environment, check=True, capture_output=True))

        analyses = [
            run("-m", "cghdesk", "analyze", *files, "--jobs", "2", "--out", Path(folder, f"out{repeat}"))
            for repeat in range(6)
        ]
        ours = sorted(analyses[1:])[2]
        reading = sorted(run("-c", _ONLY_READING, *files) for _ in range(5))[2]
        start = time.perf_counter(), time.process_time()
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(_read_and_hash, files))
        hashing = time.perf_counter() - start[0], time.process_time() - start[1]
        peer = _child_seconds(lambda: dnacopy.rscript("whole.R", *files))
        with ThreadPoolExecutor(2) as pool:
            halves = (files[:4], files[4:])
            peer_on_two = _child_seconds(lambda: list(pool.map(lambda own: dnacopy.rscript("whole.R", *own), halves)))
    yield "", "Seconds", "CPU seconds", "Times our seconds", "Times our CPU seconds"
    for name, (seconds, cpu) in {
        "cghdesk, 2 jobs, the median of 5": ours,
        "Only starting, and reading the files into probes": reading,
        "Only the files' bytes and their checksums": hashing,
        "limma and DNAcopy": peer,
        "limma and DNAcopy, two processes of four files": peer_on_two,
    }.items():
        yield name, seconds, cpu, f"{seconds / ours[0]:.2f}", f"{cpu / ours[1]:.2f}"
