"""Illumina's manifest, in its CSV form: the place of every marker, above a short table of controls."""

from dataclasses import replace
from pathlib import PureWindowsPath

from cghdesk.formats.tables.alleles import placed_positions
from cghdesk.formats.tables.positions import refuse_rounded_positions, to_coordinates
from cghdesk.formats.tables.reader import Reader, ReadOptions, build_named_in
from cghdesk.formats.tables.reading import Reading
from cghdesk.formats.text.table import TextTable, title_key
from cghdesk.model.progress import Progress

_HUMAN_BUILDS = {"35": "hg17", "36": "hg18", "37": "hg19", "38": "hg38"}


class Manifest(Reader):
    format = "Illumina manifest"
    suffixes = (".csv",)
    titles = ("IlmnID", "Name", "Chr", "MapInfo")
    has_values = False

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        notes = {title_key(line.cells[0]): line.cells[1] for line in table.lines_above() if len(line.cells) > 1}
        design = design_name(notes.get("descriptorfilename", ""))
        self.source = replace(self.source, design=design, build=_build(table))

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        table = self.table
        name = table.require("Name")
        chromosome = table.require("Chr")
        position = table.require("MapInfo")
        intensity_only = table.find("Intensity_Only")
        cells = table.read(progress, [position, intensity_only], [name, chromosome], allow_short_rows=True)
        markers = cells.text(chromosome) != b""  # the controls' rows end before that column
        refuse_rounded_positions(cells, position)
        return Reading(
            source=self.accounted(cells),
            name=cells.text(name),
            coordinates=to_coordinates(cells.text(chromosome), placed_positions(cells.numbers(position, markers))),
            intensity_only=None if intensity_only is None else cells.numbers(intensity_only, markers) > 0,
        )


def design_name(manifest_path: str) -> str:
    """The name of the manifest's binary file, without its folder and .bpm. The name itself may hold points."""
    return PureWindowsPath(manifest_path).name.removesuffix(".bpm")


def _build(table: TextTable) -> str:
    """By NCBI's number, such as 37.1, which each row gives. An unplaced marker has 0."""
    species = set(map(title_key, table.first_cells(table.find("Species")))) - {""}
    cells = table.first_cells(table.find("GenomeBuild"))
    numbered = _HUMAN_BUILDS if species <= {"homosapiens"} else {}
    builds = {numbered.get(cell.partition(".")[0]) or build_named_in(cell) for cell in cells} - {""}
    return builds.pop() if len(builds) == 1 else ""
