"""GenePix results (GPR). They hold no positions: a clone table gives those."""

import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Self

import numpy as np

from cghdesk.formats.tables.reading import Options, Reader, Reading, Sample, median_of, single
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Cells, Table
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Channel, Floats
from cghdesk.model.progress import Progress

_RED = 600  # nm: Cy5 and its kin are excited above this, and Cy3 below
_WIDEST = 1e6  # microns; no slide is
_SATURATED = 50  # per cent of the pixels, beyond which their median is saturated too


def _wavelengths(table: Table) -> list[int]:
    found = (re.fullmatch(r"f(\d{3})(?:median|mean)", title) for title in table.keys)
    return sorted({int(match[1]) for match in found if match}, reverse=True)


class GenePix(Reader):
    format = "GenePix"
    has_positions = False

    @classmethod
    def recognise(cls, file: TextFile, options: Options) -> Self | None:
        table = Table.headed(file, "Block", "Column", "Row")
        return cls(table) if table and _wavelengths(table) else None

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._waves = _wavelengths(table)
        if len(self._waves) != 2 or not self._waves[0] > _RED > self._waves[1]:
            raise InputError(
                f"It was scanned at {', '.join(map(str, self._waves))} nm, not in one red and one green channel."
            )
        records = {name.lower(): value for line in table.above() for name, _, value in [line.cells[0].partition("=")]}
        # The laboratory chose the direction of its own ratio, which likely has the test on top.
        green_on_top = any(title.endswith(f"{self._waves[1]}{self._waves[0]}") for title in table.keys)
        self.source = replace(
            self.source,
            design=PureWindowsPath(records.get("galfile", "")).stem,
            barcode=records.get("barcode", ""),
            usual_test_dye="cy3" if green_on_top else "cy5",
        )

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        name, feature, flags = table.find("Name"), table.find("ID"), table.find("Flags")
        block, row, column = (table.need(title) for title in ("Block", "Row", "Column"))
        x, y = table.find("X"), table.find("Y")
        channels = [
            (table.need(f"F{nm} Median", f"F{nm} Mean"), table.need(f"B{nm} Median", f"B{nm} Mean", f"B{nm}"))
            for nm in self._waves
        ]
        saturation = [index for nm in self._waves if (index := table.find(f"F{nm} % Sat.")) is not None]
        numbers = [block, row, column, x, y, flags, *saturation, *channels[0], *channels[1]]
        cells = table.read(progress, numbers, [name, feature])
        flagged = np.zeros(len(cells), bool) if flags is None else cells.numbers(flags) < 0
        for index in saturation:
            flagged |= cells.numbers(index) > _SATURATED
        spot = cells.numbers(block), cells.numbers(row), cells.numbers(column)
        return Reading(
            replace(self.source, flags=cells.flags),
            cells.text(name),
            None,
            (Sample(channels=tuple(_channel(cells, *columns) for columns in channels)),),
            flagged=flagged,
            row=_on_slide(spot[0], spot[1], cells.optional(y)),
            column=_on_slide(spot[0], spot[2], cells.optional(x)),
            block=spot[0],
            feature=cells.text(feature),
            spot=spot,
        )


def _channel(cells: Cells, foreground: int, background: int) -> Channel:
    # The SD of single background pixels is far above that of a spot's median, so it is no limit for the signal.
    local = cells.numbers(background)
    return Channel(single(cells.numbers(foreground) - local), median_of(local))


def _on_slide(block: Floats, within: Floats, microns: Floats | None) -> Floats | None:
    """Rows or columns across the blocks, which are put in order by where they lie on the image."""
    if microns is None or not (known := np.all([np.abs(v) < _WIDEST for v in (block, within, microns)], axis=0)).any():
        return None
    block, within, microns = block[known], within[known], microns[known]
    blocks, which = np.unique(block, return_inverse=True)
    low, high = np.full(len(blocks), np.inf), np.full(len(blocks), -np.inf)
    np.minimum.at(low, which, microns)
    np.maximum.at(high, which, microns)
    order = np.argsort(low)
    place = np.empty(len(blocks))
    place[order] = np.cumsum(np.diff(low[order], prepend=low.min()) > np.median(high - low) / 2)
    across = np.full(len(known), np.nan)
    across[known] = place[which] * within.max() + within
    return across
