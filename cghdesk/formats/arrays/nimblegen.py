"""NimbleGen: pair files of one channel each, their .pos and .ndf tables, and NimbleScan's segMNT ratios."""

import re
from dataclasses import replace

import numpy as np

from cghdesk.formats.joining.assembly import chromosome_codes
from cghdesk.formats.joining.keys import distinct
from cghdesk.formats.tables.positions import placed
from cghdesk.formats.tables.reading import CONTROL, Dye, Options, Places, Reader, Reading, Sample, build_in, single
from cghdesk.formats.tables.scales import to_log2
from cghdesk.formats.text.file import unpacked_name
from cghdesk.formats.text.table import Cells, Column, Table
from cghdesk.model.chromosomes import canonical
from cghdesk.model.probes import Channel, Mask
from cghdesk.model.progress import Progress

_FAMILY = "NimbleGen"
_WAVELENGTH = re.compile(r"(?<![0-9])(532|635)(?![0-9])")
_DYES: dict[str, Dye] = {"532": "cy3", "635": "cy5"}
_CONTROLS = re.compile(rb"RANDOM|CONTROL|_CODE|EMPTY|FIDUCIAL", re.IGNORECASE)


def _design_name(table: Table) -> str:
    match = re.search(r"designname=([^\s,;\"]+)", " ".join(line.text for line in table.above()), re.IGNORECASE)
    return match[1] if match else ""


def _is_genomic(table: Table) -> bool:
    """POSITION counts along SEQ_ID, so it is genomic only where that is a chromosome."""
    names = [cell for cell in table.first_cells(table.find("SEQ_ID")) if not _CONTROLS.search(cell.encode())]
    return not names or any(canonical(name.partition(":")[0]) for name in names)


def _places(cells: Cells, sequence: int, position: int) -> Places | None:
    """Where a sequence is a part of a chromosome, POSITION may count from either's start."""
    chromosome, _, extent = np.strings.partition(cells.text(sequence), b":")
    if not (on_chromosome := chromosome_codes(chromosome)[1] >= 0).any():
        return None
    start = np.where(on_chromosome, cells.numbers(position), np.nan)
    extents, which = distinct(extent)
    firsts = np.array([int(match[0]) if (match := re.match(rb"\d{1,12}", text)) else 0 for text in extents])
    return None if (start < firsts[which]).any() else placed(chromosome, start)


def _controls(cells: Cells, *columns: Column) -> Mask:
    controls = np.zeros(len(cells), bool)
    for column in columns:
        kinds, which = distinct(cells.text(column))
        controls |= np.array([bool(_CONTROLS.search(kind)) for kind in kinds])[which]
    return controls


class NimbleGenPair(Reader):
    format = "NimbleGen pair"
    titles = ("PROBE_ID", "SEQ_ID", "PM")
    family = _FAMILY

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        image = next(iter(table.first_cells(table.find("IMAGE_ID"))), "")
        label = image if _WAVELENGTH.search(image) else unpacked_name(self.path).stem
        waves = list(_WAVELENGTH.finditer(label))
        self.dye = _DYES[waves[-1][0]] if waves else None
        # What the two files of one array have in common.
        self.array = (label[: waves[-1].start()].rstrip("_-. ") + label[waves[-1].end() :]) if waves else label
        self.has_positions = _is_genomic(table)
        design = _design_name(table)
        self.source = replace(self.source, design=design, build=build_in(design), usual_test_dye="cy3")

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        name, sequence, position, signal = map(table.need, ("PROBE_ID", "SEQ_ID", "POSITION", "PM"))
        kind, x, y = map(table.find, ("GENE_EXPR_OPTION", "X", "Y"))
        cells = table.read(progress, [position, signal, x, y], [name, sequence, kind])
        return Reading(
            replace(self.source, flags=cells.flags),
            cells.text(name),
            _places(cells, sequence, position),
            (Sample(channels=(Channel(single(cells.numbers(signal))),)),),
            {CONTROL: _controls(cells, kind)},
            row=cells.optional(y),
            column=cells.optional(x),
            dye=self.dye,
        )


class _Companion(Reader):
    family = _FAMILY
    has_values = False

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        design = unpacked_name(self.path).stem
        self.source = replace(self.source, design=design, build=build_in(design))


class NimbleGenDesign(_Companion):
    format = "NimbleGen design"
    titles = ("PROBE_ID", "SEQ_ID", "PROBE_SEQUENCE")

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.has_positions = _is_genomic(table)

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        name, sequence, position = map(table.need, ("PROBE_ID", "SEQ_ID", "POSITION"))
        kinds = table.find("CONTAINER"), table.find("PROBE_CLASS")
        cells = table.read(progress, [position], [name, sequence, *kinds], sequence=table.find("PROBE_SEQUENCE"))
        places, controls = _places(cells, sequence, position), {CONTROL: _controls(cells, *kinds)}
        return Reading(self.source, cells.text(name), places, left_out=controls, probe_gc=cells.probe_gc)


class NimbleGenPositions(_Companion):
    format = "NimbleGen positions"
    titles = ("PROBE_ID", "SEQ_ID", "CHROMOSOME", "POSITION", "COUNT")

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        name, chromosome, position = map(table.need, ("PROBE_ID", "CHROMOSOME", "POSITION"))
        length = table.find("LENGTH")
        cells = table.read(progress, [position, length], [name, chromosome])
        start = cells.numbers(position)
        end = None if length is None else start + cells.numbers(length) - 1
        return Reading(self.source, cells.text(name), placed(cells.text(chromosome), start, end))


class SegMnt(Reader):
    format = "NimbleGen segMNT"
    titles = ("RATIO_CORRECTED", "CHROMOSOME")

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        design = _design_name(table)
        self.source = replace(self.source, design=design, build=build_in(design))

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        chromosome, position = table.need("CHROMOSOME"), table.need("CHR_POSITION", "POSITION")
        name, ratio = table.find("PROBE_ID"), table.need("RATIO_CORRECTED")
        cells = table.read(progress, [position, ratio], [name, chromosome])
        # It is log2 despite its name; one that looks linear is refused unless the scale is stated.
        sample = Sample(log2=to_log2(cells.numbers(ratio), options.value_scale, "RATIO_CORRECTED"))
        places = placed(cells.text(chromosome), cells.numbers(position))
        return Reading(replace(self.source, flags=cells.flags), cells.text(name), places, (sample,))
