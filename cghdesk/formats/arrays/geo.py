"""GEO: sample tables and series matrices, which hold values by ID, and the platform tables that place those IDs."""

import re
from dataclasses import replace
from typing import Self

import numpy as np

from cghdesk.formats.arrays.agilent import is_snp
from cghdesk.formats.tables.positions import LOCUS, placed
from cghdesk.formats.tables.reading import CONTROL, Options, Reader, Reading, Sample, build_in
from cghdesk.formats.tables.scales import scale_in, to_log2
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Cells, Table, key
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.progress import Progress
from cghdesk.model.qc import QcStatus

_FAMILY = "GEO"
_PLATFORM = re.compile(r"GPL\d+", re.IGNORECASE)
_OVER = r"(?:\s*/\s*|\s+(?:over|to|vs\.?)\s+)"
_TEST, _REFERENCE = r"(?:test|tumou?r|sample|patient)", r"(?:ref|reference|control|normal)"
_RED, _GREEN = r"(?:cy5|red|635|rprocessedsignal)", r"(?:cy3|green|532|gprocessedsignal)"
_PROBE_TYPES = (b"", b"FALSE", b"0")


def _notes(table: Table, *prefixes: str) -> str:
    return " ".join(line.text for line in table.above() if line.cells[0].lower().startswith(prefixes))


class GeoValues(Reader):
    format = "GEO"
    family = _FAMILY
    has_positions = False

    @classmethod
    def recognise(cls, file: TextFile, options: Options) -> Self | None:
        table = Table.headed(file, "ID_REF")
        ours = table and any(re.fullmatch(r"value|gsm\d+", title) for title in table.keys)
        return cls(table) if table and ours else None

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        # The submitter defines the values, in free text.
        self._definition = (_notes(table, "#value") or _notes(table, "!sample_data_processing")).lower()
        self._scale = scale_in(self._definition)
        self.needs_scale = self._scale == "auto"
        red, green = self._says(_RED, _GREEN), self._says(_GREEN, _RED)
        forward, backward = self._says(_TEST, _REFERENCE), self._says(_REFERENCE, _TEST)
        by_dye = red != green and not forward and not backward
        self._sign = -1 if (green if by_dye else backward and not forward) else 1
        unsure = "The file does not say that its values are test over reference. If not, every gain is a loss."
        platform = _PLATFORM.search(_notes(table, "!sample_platform_id") or _notes(table, "!series_platform_id"))
        self.source = replace(
            self.source,
            design=platform[0].upper() if platform else "",
            usual_test_dye=("cy5" if red else "cy3") if by_dye else None,
            flags=() if by_dye or forward != backward else (Flag(FlagKind.DIRECTION_ASSUMED, unsure),),
        )

    def _says(self, top: str, bottom: str) -> bool:
        return bool(re.search(rf"\b{top}{_OVER}{bottom}\b", self._definition))

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        scale = self._scale if options.value_scale == "auto" else options.value_scale
        if scale == "auto":
            raise InputError(
                "It does not say whether its values are log2 or log10. "
                "See the sample's page at GEO, and set the value scale (import.value_scale)."
            )
        name, value = table.need("ID_REF"), table.find("VALUE")
        columns = [i for i, title in enumerate(table.keys) if title.startswith("gsm")] if value is None else [value]
        opening = next((line.cells[0] for line in table.above() if key(line.cells[0]).endswith("tablebegin")), "")
        closing = opening[: -len("begin")] + "end" if opening else ""
        cells = table.read(progress, columns, [name], short_rows=True, trailer=closing.encode())
        if len(np.unique(cells.text(name))) < len(cells):
            raise InputError("An ID_REF stands in it twice. Does it hold several samples? Give each a file of its own.")
        flags = cells.flags
        if closing and not cells.has_trailer:
            flags = (
                Flag(
                    FlagKind.INCOMPLETE_FILE,
                    f"The file ends after {len(cells):,} rows, without {closing}.",
                    QcStatus.REVIEW,
                ),
            )
        samples = tuple(self._sample(cells, column, scale, value is None) for column in columns)
        source = replace(self.source, flags=(*self.source.flags, *flags))
        return Reading(source, cells.text(name), None, samples, feature=cells.text(name))

    def _sample(self, cells: Cells, column: int, scale: str, named: bool) -> Sample:
        title = self.table.title(column)
        try:
            return Sample(title if named else "", log2=self._sign * to_log2(cells.numbers(column), scale, title))
        except InputError as error:
            return Sample(title if named else "", problem=str(error))


class GeoPlatform(Reader):
    format = "GEO platform"
    family = _FAMILY
    has_values = False

    @classmethod
    def recognise(cls, file: TextFile, options: Options) -> Self | None:
        table = Table.headed(file, "ID")
        ours = table and (
            {"spotid", "chromosomallocation", "rangestart"} & set(table.keys)
            or _notes(table, "#id =", "!platform_table")
        )
        return cls(table) if table and ours else None

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        loci = (i for i in range(len(table.titles)) if any(map(LOCUS.fullmatch, table.first_cells(i))))
        self._locus = table.find("CHROMOSOMAL_LOCATION") or next(loci, None)
        notes = _notes(table, "#")
        build = build_in(re.sub(r"build\s*(3[4-6])", r" NCBI\1 ", notes, flags=re.IGNORECASE))
        platform = _PLATFORM.search(f"{_notes(table, '^platform')} {self.path.name}")
        self.source = replace(self.source, build=build, design=platform[0].upper() if platform else "")

    def read(self, options: Options, progress: Progress) -> Reading:
        table = self.table
        feature, name, control = table.need("ID"), table.find("SPOT_ID", "NAME"), table.find("CONTROL_TYPE")
        chromosome = start = end = None
        if self._locus is None:
            chromosome, start = table.need("CHROMOSOME", "CHR"), table.need("RANGE_START", "START", "POSITION")
            end = table.find("RANGE_END", "RANGE_STOP", "END", "STOP")
        texts = [feature, name, control, chromosome]
        cells = table.read(progress, [start, end], texts, self._locus, table.find("SEQUENCE"), short_rows=True)
        where = cells.locus() if start is None else (cells.text(chromosome), cells.numbers(start), cells.optional(end))
        names = np.where(cells.text(name) == b"", cells.text(feature), cells.text(name))
        left_out = {CONTROL: ~np.isin(np.strings.upper(cells.text(control)), _PROBE_TYPES), "SNP probe": is_snp(names)}
        places = placed(*where)
        return Reading(self.source, names, places, (), left_out, probe_gc=cells.probe_gc, feature=cells.text(feature))
