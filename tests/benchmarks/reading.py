"""Loads a simulated full-width Feature Extraction file, beside a bare pandas read of the columns that are needed.

python -m tests.benchmarks.reading [FEATURES]
"""

import multiprocessing
import resource
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from cghdesk.model.errors import Cancelled
from cghdesk.model.probes import Probes
from cghdesk.workflow.importing.loading import ImportItem, load

COLUMNS = [
    "FeatureNum",
    "Row",
    "Col",
    "SubTypeMask",
    "ControlType",
    "ProbeName",
    "SystematicName",
    "PositionX",
    "PositionY",
    "LogRatio",
    "LogRatioError",
    "PValueLogRatio",
    "gProcessedSignal",
    "rProcessedSignal",
    "gProcessedSigError",
    "rProcessedSigError",
    "gMedianSignal",
    "rMedianSignal",
    "gBGMedianSignal",
    "rBGMedianSignal",
    "gBGPixSDev",
    "rBGPixSDev",
    "gIsSaturated",
    "rIsSaturated",
    "gIsFeatNonUnifOL",
    "rIsFeatNonUnifOL",
    "gIsBGNonUnifOL",
    "rIsBGNonUnifOL",
    "gIsFeatPopnOL",
    "rIsFeatPopnOL",
    "gIsBGPopnOL",
    "rIsBGPopnOL",
    "IsManualFlag",
    "gBGSubSignal",
    "rBGSubSignal",
    "gIsPosAndSignif",
    "rIsPosAndSignif",
    "gIsWellAboveBG",
    "rIsWellAboveBG",
    "SpotExtentX",
    "gBGMeanSignal",
    "rBGMeanSignal",
]
NEEDED = [
    "Row",
    "Col",
    "ControlType",
    "ProbeName",
    "SystematicName",
    "gBGMedianSignal",
    "rBGMedianSignal",
    "gIsSaturated",
    "rIsSaturated",
    "gIsFeatNonUnifOL",
    "rIsFeatNonUnifOL",
    "IsManualFlag",
    "gBGSubSignal",
    "rBGSubSignal",
]
ROW = (
    "DATA\t{0}\t{1}\t{2}\t0\t0\t{3}\t{4}:{5}-{6}\t{7:.6g}\t{8:.6g}\t{9:.9e}\t6.847854186e-002\t4.917008013e-002\t"
    "{10:.6e}\t{11:.6e}\t1.007522e+002\t8.320472e+001\t{12:.0f}\t{13:.0f}\t{14:g}\t{15:g}\t8.617899e+000\t"
    "4.275181e+001\t0\t0\t{16:d}\t0\t0\t0\t0\t0\t0\t0\t0\t{10:.6g}\t{11:.6g}\t1\t1\t1\t1\t26.6546\t43.7174\t54.043\r\n"
)


def write_agilent(path: Path, probes: Probes) -> Path:
    """A two-channel sample as a simulated Feature Extraction 10 file of 43 columns. The first channel is Cy5."""
    design, (red, green) = probes.design, probes.channels
    count = len(design)
    if design.row is None:
        row, column = np.divmod(np.random.default_rng(0).permutation(count), int(count**0.5) + 1) + np.ones((2, 1), int)
    else:
        row, column = design.row, design.column
    names = [name.decode() or f"A_16_P{i:08}" for i, name in enumerate(design.name.tolist())]
    backgrounds = green.background or 40, red.background or 50
    flagged = np.zeros(count, bool) if probes.flagged is None else probes.flagged
    ratio = np.log10(np.maximum(red.signal, 1) / np.maximum(green.signal, 1))
    chroms = np.repeat(design.chromosomes, np.diff(design.offsets))
    columns = (
        row, column, np.array(names), chroms, design.start + 1, design.end, column * 31.745, row * 36.6617, ratio,
        green.signal, red.signal, green.signal + backgrounds[0], red.signal + backgrounds[1],
        np.full(count, backgrounds[0]), np.full(count, backgrounds[1]), flagged,
    )  # fmt: skip
    order = np.lexsort((column, row))
    header = [
        ["TYPE", "text", "text", "text", "text"],
        ["FEPARAMS", "Protocol_Name", "Grid_Name", "Grid_GenomicBuild", "FeatureExtractor_Barcode"],
        ["DATA", "simulated", "simulated", probes.source.build, probes.source.barcode],
        ["*"],
        ["TYPE", "integer", "float", "float"],
        ["STATS", "TotalNumFeatures", "gNegCtrlSDevBGSubSig", "rNegCtrlSDevBGSubSig"],
        ["DATA", str(count), f"{green.noise or 0:g}", f"{red.noise or 0:g}"],
        ["*"],
        ["TYPE", *("text" if "Name" in title else "float" for title in COLUMNS)],
        ["FEATURES", *COLUMNS],
    ]
    with path.open("w", newline="") as file:
        file.writelines("\t".join(line) + "\r\n" for line in header)
        for first in range(0, count, 50_000):
            rows = zip(*(values[order[first : first + 50_000]].tolist() for values in columns), strict=True)
            file.writelines(ROW.format(number, *cells) for number, cells in enumerate(rows, first + 1))
    return path


def _write(path, features):
    from tests.arrays import simulated

    write_agilent(path, simulated(probes=features))


def _timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _longest_stall(work):
    """The longest wait of a 5 ms timer while another thread works."""
    worker, longest = threading.Thread(target=work), 0.0
    worker.start()
    while worker.is_alive():
        longest = max(longest, _timed(lambda: time.sleep(0.005)))
    return longest


def _measure(path):
    def ours(progress=lambda done, step: None):
        return len(load(ImportItem(path), progress)[0].probes.design)

    probes = ours()  # loads the compiled scanner
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    import pandas as pd

    pairs = [
        (_timed(ours), _timed(lambda: pd.read_csv(path, sep="\t", skiprows=9, usecols=NEEDED, quoting=3)))
        for _ in range(7)
    ]
    seconds, bare = np.median(pairs, axis=0)
    calls = [time.perf_counter()]
    ours(lambda done, step: calls.append(time.perf_counter()))

    def cancel(done, step):
        if done > 0.3:
            calls.append(time.perf_counter())
            raise Cancelled

    gap = np.diff(calls).max()
    try:
        ours(cancel)
    except Cancelled:
        stopped = time.perf_counter() - calls[-1]
    return (
        f"{probes:,} probes, {path.stat().st_size / 1e6:.0f} MB: {seconds:.2f} s, pandas {bare:.2f} s, "
        f"ratio {seconds / bare:.2f}; peak memory {peak:.0f} MB; longest gap in progress {gap:.2f} s; "
        f"stopped {1000 * stopped:.0f} ms after Cancel; "
        f"longest stall of another thread {1000 * _longest_stall(ours):.0f} ms"
    )


def main():
    sizes = [int(sys.argv[1])] if len(sys.argv) > 1 else [180_000, 1_000_000]
    # Fresh processes, so that the peak memory is the reader's own.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        for features in sizes:
            path = Path(folder) / "simulated.txt"
            pool.submit(_write, path, features).result()
            print(pool.submit(_measure, path).result())


if __name__ == "__main__":
    main()
