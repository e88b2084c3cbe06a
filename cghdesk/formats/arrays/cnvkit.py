"""CNVkit's bin ratios (.cnr): log2, in 0-based half-open bins."""

from dataclasses import replace
from typing import Self

import numpy as np

from cghdesk.formats.tables.positions import placed
from cghdesk.formats.tables.reading import Options, Reader, Reading, Sample
from cghdesk.formats.tables.scales import to_log2
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Table
from cghdesk.model.progress import Progress


class CnvKit(Reader):
    format = "CNVkit"
    titles = ("log2", "chromosome", "start", "end", "gene")

    @classmethod
    def recognise(cls, file: TextFile, options: Options) -> Self | None:
        table = Table.headed(file, *cls.titles)
        # Its segment files count their probes, and a table of one's own has no weights.
        ours = table and "probes" not in table.keys and ("weight" in table.keys or file.suffix == ".cnr")
        return cls(table) if table and ours else None

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        ratio, chromosome, start, end = map(table.need, self.titles[:4])
        weight = table.find("weight")
        cells = table.read(progress, [ratio, start, end, weight], [chromosome])
        return Reading(
            replace(self.source, flags=cells.flags),
            cells.text(None),  # the gene is shared by many bins, so it is no probe name
            placed(cells.text(chromosome), cells.numbers(start), cells.numbers(end), origin=0),
            (Sample(log2=to_log2(cells.numbers(ratio), "log2", "log2")),),
            flagged=None if weight is None else np.equal(cells.numbers(weight), 0),
        )
