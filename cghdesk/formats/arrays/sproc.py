"""UCSF SPROC: one log2 ratio for each clone. `Position` is only a rank, and a line of statistics ends the file."""

from dataclasses import replace

import numpy as np

from cghdesk.formats.tables.positions import placed
from cghdesk.formats.tables.reading import Options, Reader, Reading, Sample
from cghdesk.formats.tables.scales import to_log2
from cghdesk.formats.text.table import Table
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.progress import Progress
from cghdesk.model.qc import QcStatus


class Sproc(Reader):
    format = "UCSF SPROC"
    titles = ("Log2Rat", "Clone", "Bad_P")

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.has_positions = table.find("KB_POSITION") is not None

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        ratio, name, bad = map(table.need, self.titles)
        chromosome, position = table.find("Chromosome"), table.find("KB_POSITION")
        cells = table.read(progress, [ratio, bad, position], [name, chromosome], trailer=b"SprocInfo")
        ended = Flag(
            FlagKind.INCOMPLETE_FILE,
            f"The file ends after {len(cells):,} clones, without its SprocInfo line.",
            QcStatus.REVIEW,
        )
        return Reading(
            replace(self.source, flags=() if cells.has_trailer else (ended,)),
            cells.text(name),
            None if position is None else placed(cells.text(chromosome), cells.numbers(position), unit="kb"),
            (Sample(log2=to_log2(cells.numbers(ratio), "log2", "Log2Rat")),),
            flagged=np.nan_to_num(cells.numbers(bad)) != 0,
        )
