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
from cghdesk.workflow.importing.items import ImportItem
from cghdesk.workflow.importing.loading import load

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
    "DATA\t{number}\t{row}\t{column}\t0\t0\t{name}\t{chrom}:{start}-{end}\t{x:.6g}\t{y:.6g}\t{log10:.9e}\t"
    "6.847854186e-002\t4.917008013e-002\t{green:.6e}\t{red:.6e}\t1.007522e+002\t8.320472e+001\t"
    "{green_median:.0f}\t{red_median:.0f}\t{green_background:g}\t{red_background:g}\t8.617899e+000\t4.275181e+001\t"
    "0\t0\t{flagged:d}\t0\t0\t0\t0\t0\t0\t0\t0\t{green:.6g}\t{red:.6g}\t1\t1\t1\t1\t26.6546\t43.7174\t54.043\r\n"
)
ROWS_AT_ONCE = 50_000  # keeps the writer's memory small


def _slide_grid(design):
    """The design's rows and columns, or else random places on a square slide."""
    if design.row is not None:
        return design.row, design.column
    row, column = np.divmod(np.random.default_rng(0).permutation(len(design)), int(len(design) ** 0.5) + 1)
    return row + 1, column + 1


def _feature_columns(probes):
    """The fields of ROW, in the order of the slide."""
    design = probes.design
    red, green = probes.channels
    row, column = _slide_grid(design)
    green_background = green.background or 40
    red_background = red.background or 50
    columns = {
        "row": row,
        "column": column,
        "name": np.array([name.decode() or f"A_16_P{i:08}" for i, name in enumerate(design.name.tolist())]),
        "chrom": np.repeat(design.chromosomes, np.diff(design.offsets)),
        "start": design.start + 1,
        "end": design.end,
        "x": column * 31.745,
        "y": row * 36.6617,
        "log10": np.log10(np.maximum(red.signal, 1) / np.maximum(green.signal, 1)),
        "green": green.signal,
        "red": red.signal,
        "green_median": green.signal + green_background,
        "red_median": red.signal + red_background,
        "green_background": np.full(len(design), green_background),
        "red_background": np.full(len(design), red_background),
        "flagged": np.zeros(len(design), bool) if probes.flagged is None else probes.flagged,
    }
    order = np.lexsort((column, row))
    return {"number": np.arange(1, len(design) + 1)} | {field: values[order] for field, values in columns.items()}


def write_agilent(path: Path, probes: Probes) -> Path:
    """A two-channel sample as a simulated Feature Extraction 10 file of 43 columns. The first channel is Cy5."""
    red, green = probes.channels
    count = len(probes.design)
    columns = _feature_columns(probes)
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
        for first in range(0, count, ROWS_AT_ONCE):
            rows = zip(*(values[first : first + ROWS_AT_ONCE].tolist() for values in columns.values()), strict=True)
            file.writelines(ROW.format_map(dict(zip(columns, cells, strict=True))) for cells in rows)
    return path


def _write(path, features):
    from tests.arrays import simulated

    write_agilent(path, simulated(probes=features))


def _seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _longest_stall(work):
    """The longest wait of a 5 ms timer while another thread works."""
    worker = threading.Thread(target=work)
    longest = 0.0
    worker.start()
    while worker.is_alive():
        longest = max(longest, _seconds(lambda: time.sleep(0.005)))
    return longest


def _measure(path):
    def read(progress=lambda done, step: None):
        return len(load(ImportItem(path), progress)[0].probes.design)

    probes = read()  # loads the compiled scanner
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    import pandas as pd

    pairs = [
        (_seconds(read), _seconds(lambda: pd.read_csv(path, sep="\t", skiprows=9, usecols=NEEDED, quoting=3)))
        for _ in range(7)
    ]
    seconds, pandas_seconds = np.median(pairs, axis=0)
    calls = [time.perf_counter()]
    read(lambda done, step: calls.append(time.perf_counter()))

    def cancel(done, step):
        if done > 0.3:
            calls.append(time.perf_counter())
            raise Cancelled

    gap = np.diff(calls).max()
    try:
        read(cancel)
    except Cancelled:
        stopped = time.perf_counter() - calls[-1]
    return (
        f"{probes:,} probes, {path.stat().st_size / 1e6:.0f} MB: {seconds:.2f} s, pandas {pandas_seconds:.2f} s, "
        f"ratio {seconds / pandas_seconds:.2f}; peak memory {peak:.0f} MB; longest gap in progress {gap:.2f} s; "
        f"stopped {1000 * stopped:.0f} ms after Cancel; "
        f"longest stall of another thread {1000 * _longest_stall(read):.0f} ms"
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
