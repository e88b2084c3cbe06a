"""One sample's probes, with the value after each stage."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.writers.exported import Exported, only_sample
from cghdesk.formats.writers.files import write_lines
from cghdesk.formats.writers.text import bare_cell
from cghdesk.model.flags import FlagKind
from cghdesk.model.results import Result

PROBE_COLUMNS = ("chrom", "position", "log2", "raw", "normalized", "gc_corrected", "end", "probe", "note")
CHUNK = 4000  # rows formatted at a time; no other thread runs meanwhile
_ORDINARY = re.compile(rb"(?:\w[\w.:|/+-]*)?")  # a name that needs no guarding


def write_probes(path: Path, samples: Sequence[Exported]) -> None:
    write_lines(path, _chunks(*only_sample(samples, "probe").probes()))


def probe_note(result: Result) -> str:
    """An assumed dye is noted on every row, for the sign of every value rests on it."""
    return next((flag.label for flag in result.summary.flags if flag.kind is FlagKind.DYE_ASSUMED), "")


def _chunks(result: Result, probe_names: NDArray[np.bytes_]) -> Iterator[str]:
    yield "\t".join(PROBE_COLUMNS)
    note = probe_note(result)
    positions = result.positions
    stages = (result.final, result.raw, result.normalized, result.gc_corrected)
    for chrom, rows in positions.by_chromosome():
        # One format string a row takes a fraction of the time of pandas' to_csv.
        row_format = f"{chrom}\t%d\t%.4f\t%.4f\t%.4f\t%.4f\t%d\t%s\t{note}"
        for first in range(rows.start, rows.stop, CHUNK):
            part = slice(first, min(first + CHUNK, rows.stop))
            names = [
                name.decode() if _ORDINARY.fullmatch(name) else bare_cell(name.decode(errors="replace"))
                for name in probe_names[part].tolist()
            ]
            numbers = (positions.start[part] + 1, *(stage[part] for stage in stages), positions.end[part])
            yield "\n".join(map(row_format.__mod__, zip(*(column.tolist() for column in numbers), names, strict=True)))
