"""Text exports of Genotyping Console, the Power Tools and ChAS: ratios with allele differences, or genotypes."""

import re
from collections import defaultdict
from enum import StrEnum
from typing import Self

from cghdesk.formats.arrays.affymetrix.header import with_array_notes
from cghdesk.formats.tables import alleles
from cghdesk.formats.tables.positions import refuse_rounded_positions, to_coordinates
from cghdesk.formats.tables.reader import Reader, ReadOptions
from cghdesk.formats.tables.reading import Coordinates, Reading, SampleValues
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Cells, TextTable, title_key
from cghdesk.model.account import UnusedColumn
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.progress import Progress


class _Value(StrEnum):
    """The columns that are read, by their usual titles."""

    RATIO = "Log2Ratio"
    DIFFERENCE = "Allele Difference"
    SHARE = "BAF"
    SIGNAL_A = "Signal A"
    SIGNAL_B = "Signal B"
    CALL = "Call Codes"
    BASES = "Forward Strand Base Calls"


_VALUE_OF_KEY = {title_key(value): value for value in _Value} | {"allelicdifference": _Value.DIFFERENCE}
_TEXTS = (_Value.CALL, _Value.BASES)
_NAME_TITLES = ("ProbeSetName", "Probe Set ID", "ProbeSet")
_NOTE = re.compile(r'"?#%?(?P<key>[^=:]*)[=:](?P<value>[^\t;,"]*)')
# ChAS names the sample's file after a title, or before it: `Log2Ratio (a.cyhd.cychp)`, `a.cyhd.cychp Call Codes`.
_FILE = r"(?P<sample>.+?)(?:\.\w+)?\.(?:cychp|cnchp|oschp|chp)"
_TITLE_FORMS = (
    re.compile(rf"(?P<measure>[a-z2 ]+?)[\s.]*[(.]{_FILE}[).]", re.IGNORECASE),
    re.compile(rf"{_FILE}[\W_]+(?P<measure>.+)", re.IGNORECASE),
    re.compile(r"(?P<measure>[^(]+?)\s*\((?P<sample>.+)\)"),
)
_NO_MARKERS = (
    "It is an Affymetrix export without a row of values for each marker. "
    "Export the probe-level data or the genotypes, or import the CYCHP file."
)


class AffymetrixText(Reader):
    format = "Affymetrix text"
    suffixes = (".txt",)
    is_one_channel = True

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        notes = " ".join(line.text.lower() for line in file.head if line.cells[0].startswith("#%"))
        has_notes = "affymetrix" in notes or "genome-version" in notes
        table = next(filter(None, (TextTable.with_titles(file, title) for title in _NAME_TITLES)), None)
        values = {value for columns in _columns_by_sample(table).values() for value in columns} if table else set()
        if has_notes and not values:
            raise InputError(_NO_MARKERS)
        # A table of one's own may have probe sets and ratios too.
        return cls(table) if table and (has_notes or values - {_Value.RATIO, _Value.SHARE}) else None

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        self._samples = _columns_by_sample(table)
        place = (table.find("Chromosome", "Chr"), table.find("Position", "Chromosomal Position"))
        self._chromosome, self._position = (None, None) if None in place else place
        self.has_positions = self._position is not None
        self.needs_trial = len(self._samples) > 1  # so that each sample gets its own questions
        notes = filter(None, (_NOTE.match(line.text) for line in table.lines_above()))
        self.source = with_array_notes(self.source, ((note["key"], note["value"]) for note in notes))

    def sample_names(self) -> tuple[str, ...]:
        return tuple(self._samples)

    def unused_column(self, column: int) -> UnusedColumn:
        """Without its title, if that may name another patient."""
        unused = super().unused_column(column)
        return UnusedColumn(unused.number, "", unused.reason) if any(self._samples) else unused

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        name = self.table.require(*_NAME_TITLES)
        columns = [entry for own in self._samples.values() for entry in own.items()]
        cells = self.table.read(
            progress,
            numbers=[self._position, *(column for value, column in columns if value not in _TEXTS)],
            texts=[name, self._chromosome, *(column for value, column in columns if value in _TEXTS)],
        )
        return Reading(
            source=self.accounted(cells),
            name=cells.text(name),
            coordinates=self._coordinates(cells),
            samples=tuple(_sample(sample, own, cells) for sample, own in self._samples.items()),
        )

    def _coordinates(self, cells: Cells) -> Coordinates | None:
        if self._position is None:
            return None
        refuse_rounded_positions(cells, self._position)
        return to_coordinates(cells.text(self._chromosome), alleles.placed_positions(cells.numbers(self._position)))


def _columns_by_sample(table: TextTable) -> dict[str, dict[_Value, int]]:
    """The name is empty where the titles give none."""
    samples: dict[str, dict[_Value, int]] = defaultdict(dict)
    for column, title in enumerate(table.titles):
        named = next(filter(None, (form.fullmatch(title) for form in _TITLE_FORMS)), None)
        sample, measure = (named["sample"], named["measure"]) if named else ("", title)
        if value := _VALUE_OF_KEY.get(title_key(measure)):
            if value in samples[sample]:
                raise InputError(f"It has two columns '{value}' for one sample.")
            samples[sample][value] = column
    for columns in samples.values():
        if _Value.CALL in columns:
            columns.pop(_Value.BASES, None)
    return samples


def _sample(name: str, columns: dict[_Value, int], cells: Cells) -> SampleValues:
    try:
        numbers = {value: cells.numbers(column) for value, column in columns.items() if value not in _TEXTS}
        share = _share(numbers)
        genotype = _genotype(columns, cells, share)
    except InputError as error:
        return SampleValues(name=name, problem=str(error))
    own_alleles = alleles.filled_alleles(share=share, difference=numbers.get(_Value.DIFFERENCE), genotype=genotype)
    signal = ", ".join(value for value in _Value if value in columns)
    if _Value.BASES in columns and share is None:
        signal += f" ({alleles.BASES_ALONE})"
    ratios = numbers.get(_Value.RATIO)
    return alleles.snp_sample(name, ratios, own_alleles, signal, has_allele_columns=set(columns) != {_Value.RATIO})


def _share(numbers: dict[_Value, Floats]) -> Floats | None:
    if _Value.SHARE in numbers:
        return alleles.to_share(numbers[_Value.SHARE], _Value.SHARE)
    if _Value.SIGNAL_A in numbers and _Value.SIGNAL_B in numbers:
        return alleles.share_of_signals(numbers[_Value.SIGNAL_A], numbers[_Value.SIGNAL_B])
    return None


def _genotype(columns: dict[_Value, int], cells: Cells, share: Floats | None) -> Integers | None:
    if _Value.CALL in columns:
        return alleles.to_genotype(cells.text(columns[_Value.CALL]), cells.lines, _Value.CALL)
    return alleles.genotype_of_bases(cells.text(columns[_Value.BASES]), share) if _Value.BASES in columns else None
