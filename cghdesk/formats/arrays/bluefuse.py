"""BlueFuse output: tab-separated text, though named .xls. Channel 1 is Cy3 and channel 2 is Cy5."""

from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np

from cghdesk.formats.tables.positions import placed
from cghdesk.formats.tables.reading import Options, Reader, Reading, Sample, single
from cghdesk.formats.text.table import Table
from cghdesk.model.probes import Channel
from cghdesk.model.progress import Progress

_REJECTED = {"FLAG": (b"D", b"E"), "MAN EXCL": (b"YES",), "AUTO EXCL": (b"YES",)}


class BlueFuse(Reader):
    format = "BlueFuse"
    titles = ("AMPCH1", "AMPCH2")

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.has_positions = table.find("CHROMOSOME") is not None and table.find("POSITION") is not None
        records = {
            name.strip().upper(): value.strip()
            for line in table.above()
            for name, _, value in [" ".join(line.cells).partition(":")]
        }
        # The record BUILD is the software's, not the genome's.
        design = PureWindowsPath(records.get("GAL", "")).stem
        self.source = replace(self.source, design=design, barcode=records.get("BARCODE", ""), usual_test_dye="cy3")

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        name, feature = table.find("NAME"), table.find("ID")
        chromosome, position, block = table.find("CHROMOSOME"), table.find("POSITION"), table.find("BLOCK")
        signals = table.need("AMPCH2"), table.need("AMPCH1")
        marks = {column: words for title, words in _REJECTED.items() if (column := table.find(title)) is not None}
        cells = table.read(progress, [position, block, *signals], [name, feature, chromosome, *marks])
        flagged = np.zeros(len(cells), bool)
        for column, words in marks.items():
            flagged |= np.isin(np.strings.upper(cells.text(column)), words)
        return Reading(
            replace(self.source, flags=cells.flags),
            cells.text(feature if name is None else name),
            placed(cells.text(chromosome), cells.numbers(position)) if self.has_positions else None,
            (Sample(channels=tuple(Channel(single(cells.numbers(column))) for column in signals)),),
            flagged=flagged,
            block=cells.optional(block),
            feature=cells.text(feature),
        )
