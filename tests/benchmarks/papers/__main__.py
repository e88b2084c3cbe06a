from tests.benchmarks import papers
from tests.benchmarks.papers import cghss, channel_clone, poplowess
from tests.benchmarks.tables import run_sections

SECTIONS = {
    "drift": poplowess.drift,
    "populations": poplowess.table_2,
    "blocks": poplowess.table_3,
    "p-snr": cghss.table_1,
    "hurst": cghss.hurst,
    "roc": cghss.roc,
    "segmenters": cghss.segmenters,
    "gc": channel_clone.gc,
    "single-cell": channel_clone.single_cell,
    "siblings": channel_clone.siblings,
    "rough-cells": channel_clone.rough_cells,
}

run_sections(SECTIONS, papers.__doc__)
