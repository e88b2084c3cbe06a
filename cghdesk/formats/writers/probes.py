"""One sample's probes, with the value after each stage."""

import re
from collections.abc import Iterator
from pathlib import Path

from cghdesk.formats.writers.files import write_lines
from cghdesk.formats.writers.text import bare_cell
from cghdesk.model.flags import FlagKind
from cghdesk.model.probes import Design
from cghdesk.model.results import Result

CHUNK = 4000  # rows formatted at a time; no other thread runs meanwhile
_ORDINARY = re.compile(rb"(?:\w[\w.:|/+-]*)?")  # a name that needs no guarding


def write_probes(path: Path, result: Result, design: Design) -> None:
    write_lines(path, _chunks(result, design))


def _chunks(result: Result, design: Design) -> Iterator[str]:
    yield "chrom\tposition\tlog2\traw\tnormalized\tgc_corrected\tend\tprobe\tnote"
    note = "dye assumed" if result.summary.has_flag(FlagKind.DYE_ASSUMED) else ""  # the sign of every value rests on it
    positions = result.positions
    stages = (result.final, result.raw, result.normalized, result.gc_corrected)
    for chrom, rows in positions.by_chromosome():
        # One format string a row takes a fraction of the time of pandas' to_csv.
        row_format = f"{chrom}\t%d\t%.4f\t%.4f\t%.4f\t%.4f\t%d\t%s\t{note}"
        for first in range(rows.start, rows.stop, CHUNK):
            part = slice(first, min(first + CHUNK, rows.stop))
            names = [
                name.decode() if _ORDINARY.fullmatch(name) else bare_cell(name.decode(errors="replace"))
                for name in design.name[result.spot[part]].tolist()
            ]
            numbers = (positions.start[part] + 1, *(stage[part] for stage in stages), positions.end[part])
            yield "\n".join(map(row_format.__mod__, zip(*(column.tolist() for column in numbers), names, strict=True)))
