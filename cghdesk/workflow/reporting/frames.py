"""The tables as pandas frames, with the files' columns. Text is exactly as it was entered."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from cghdesk.formats.writers.alleles import allele_columns
from cghdesk.formats.writers.exported import Exported
from cghdesk.formats.writers.probes import PROBE_COLUMNS, probe_note
from cghdesk.formats.writers.seg import SEGMENT_COLUMNS, segment_rows
from cghdesk.formats.writers.tables import Row, call_rows, candidate_rows, possible_rows, rounded, sample_rows
from cghdesk.model.laboratory import UNAVAILABLE

# Every other column is text. Counts that may be missing are nullable, so that they stay whole numbers.
_NUMBER_TYPES = {
    **dict.fromkeys(("start", "end", "size", "outer_start", "outer_end", "seen"), "int64"),
    **dict.fromkeys(("loc.start", "loc.end", "num.mark"), "int64"),
    **dict.fromkeys(("probes", "calls", "copy_number", "priority", "reportable_calls", "report_version"), "Int64"),
    **dict.fromkeys(("lab_seen", "lab_cases", "minor_copies", "mixture_percent"), "Int64"),
    **dict.fromkeys(("log2", "p_snr", "mosaic_fraction", "expected_log2", "population_frequency"), "float64"),
    **dict.fromkeys(("dlrs", "hurst", "response", "seg.mean", "purity", "ploidy", "tumour_share"), "float64"),
    "roh_percent": "float64",
}


class Frames:
    def __init__(self, samples: Sequence[Exported]) -> None:
        self._samples = samples

    def samples(self) -> pd.DataFrame:
        return _table_frame(sample_rows(self._samples))

    def calls(self) -> pd.DataFrame:
        return _table_frame(call_rows(self._samples))

    def possible(self) -> pd.DataFrame:
        return _table_frame(possible_rows(self._samples))

    def candidates(self) -> pd.DataFrame:
        return _table_frame(candidate_rows(self._samples))

    def segments(self) -> pd.DataFrame:
        rows = [(*row[:-1], rounded(row[-1])) for row in segment_rows(self._samples)]
        return _table_frame([SEGMENT_COLUMNS, *rows])

    def probes(self, key: int) -> pd.DataFrame:
        return _probes_frame(next(exported for exported in self._samples if exported.sample.id == key))

    def alleles(self, key: int) -> pd.DataFrame:
        return pd.DataFrame(allele_columns(next(each for each in self._samples if each.sample.id == key)))


def _table_frame(rows: Iterable[Row]) -> pd.DataFrame:
    """`rows` begin with the header. Missing text is empty."""
    header, *body = rows
    columns = {}
    for number, name in enumerate(map(str, header)):
        cells = [row[number] for row in body]
        if name in _NUMBER_TYPES:
            columns[name] = pd.Series(
                [None if cell == UNAVAILABLE else cell for cell in cells], dtype=_NUMBER_TYPES[name]
            )
        else:
            columns[name] = pd.Series([str(cell or "") for cell in cells], dtype=str)
    return pd.DataFrame(columns)


def _probes_frame(exported: Exported) -> pd.DataFrame:
    """The ratios are not rounded."""
    result, names = exported.probes()
    positions = result.positions
    columns = {
        "chrom": np.repeat(positions.chromosomes, np.diff(positions.offsets)),
        "position": positions.start + 1,
        "log2": result.final,
        "raw": result.raw,
        "normalized": result.normalized,
        "gc_corrected": result.gc_corrected,
        "end": positions.end,
        "probe": np.strings.decode(names, errors="replace"),
        "note": probe_note(result),
    }
    return pd.DataFrame(columns, columns=PROBE_COLUMNS, copy=True)
