"""The reader of VCF files. It reads one as a table first, which is quick and shows damage and sizes past a limit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from cghdesk.formats.arrays.vcf import header
from cghdesk.formats.arrays.vcf.samples import sample_values
from cghdesk.formats.tables.alleles import placed_positions
from cghdesk.formats.tables.keys import find_rows, row_keys
from cghdesk.formats.tables.positions import to_coordinates
from cghdesk.formats.tables.reader import Reader, ReadOptions
from cghdesk.formats.tables.reading import Coordinates, Reading
from cghdesk.formats.text import limits
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.table import Cells, TextTable
from cghdesk.formats.text.unpacking import refuse_cut_bgzip
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Integers, Mask
from cghdesk.model.progress import Progress, portion

_FIXED_KEYS = ("chrom", "pos", "id", "ref", "alt", "qual", "filter", "info")
_CHROMOSOME, _POSITION, _NAME, _REFERENCE, _ALTERNATIVE = range(5)
_FORMAT = len(_FIXED_KEYS)
_VALUES_OF_A_CALL = 4  # genotype, share, depth and ratio
_TABLE_SHARE = 0.1  # of the time
_NOT_BIALLELIC_SNV = "not a biallelic SNV"
_CALLS = "It holds calls of copy number, not the values of markers. Import the file that they were made from."
_CUT = "It ends in the middle of line {:,}. Copy it again."


class Vcf(Reader):
    format = "VCF"
    suffixes = (".vcf",)
    is_one_channel = True

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        has_signature = file.head[0].cells[0].lower().startswith("##fileformat=vcf")
        for line in file.head:
            if line.cells[0].upper().startswith("#CHROM"):
                table = TextTable(file, line)
                if table.keys[:_FORMAT] == _FIXED_KEYS and file.separator == "\t":
                    return cls(table)
        if has_signature:
            raise InputError(
                "It begins as a VCF, but lacks the line of titles, #CHROM to INFO with tabs between them. "
                "Is it cut short, or was it saved with another separator?"
            )
        return None

    def __init__(self, table: TextTable) -> None:
        super().__init__(table)
        self._notes = [line.text.strip('"') for line in table.lines_above()]
        self.needs_trial = len(self.sample_names()) > 1  # so that each sample gets its own questions
        if build := header.build_in(self._notes):
            self.source = replace(self.source, build=build.value).with_facts(build)

    def sample_names(self) -> tuple[str, ...]:
        return self.table.titles[_FORMAT + 1 :]

    def problem(self) -> str:
        if header.is_own_export(self._notes):
            return f"It is an export of cghdesk. {_CALLS}"
        if any(note.startswith("##ALT=<ID=") for note in self._notes) and self._begins_with_calls():
            return _CALLS
        if not self.sample_names():
            return "It lists variants, but has no sample's column."
        if len(set(self.sample_names())) < len(self.sample_names()):
            return "Two of its samples have one name."
        return ""

    def _begins_with_calls(self) -> bool:
        alleles = set(self.table.first_cells(_ALTERNATIVE)) - {"."}
        return bool(alleles) and all(allele.startswith(("<DEL", "<DUP", "<CN", "<LOH")) for allele in alleles)

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        # Here, so that the window opens without vcfpy.
        from cghdesk.formats.arrays.vcf.records import parse_records

        if problem := self.problem():
            raise InputError(problem)
        names = self.sample_names()
        cells = self._read_places(portion(progress, 0, _TABLE_SHARE))
        records = parse_records(self._lines(cells, portion(progress, _TABLE_SHARE, 1)), len(names))
        if not records.alternative.any():
            raise InputError(_CALLS if records.is_structural.any() else "It holds no biallelic SNVs.")
        coordinates = to_coordinates(cells.text(_CHROMOSOME), placed_positions(cells.numbers(_POSITION)))
        has_phred_quality = not header.has_gencall_quality(self._notes)
        used = {_REFERENCE, _ALTERNATIVE, *range(_FORMAT - 1, len(self.table.titles))}
        return Reading(
            source=self.accounted(replace(cells, columns_read=cells.columns_read | used)),
            name=np.where(cells.text(_NAME) == b".", b"", cells.text(_NAME)),
            coordinates=coordinates,
            samples=tuple(
                sample_values(name, calls, records.b_allele, has_phred_quality=has_phred_quality)
                for name, calls in zip(names, records.samples, strict=True)
            ),
            left_out={_NOT_BIALLELIC_SNV: ~_is_biallelic(coordinates, records.alternative)},
        )

    def _read_places(self, progress: Progress) -> Cells:
        refuse_cut_bgzip(self.path)
        cells = self.table.read(progress, numbers=[_POSITION], texts=[_CHROMOSOME, _NAME])
        if cells.cut_lines:
            raise InputError(_CUT.format(cells.lines[-1] + 1))
        if len(cells) * len(self.sample_names()) * _VALUES_OF_A_CALL > limits.MOST_VALUES:
            raise limits.too_many_values()
        return cells

    def _lines(self, cells: Cells, progress: Progress) -> Iterator[tuple[int, str]]:
        """The number and the text of each row."""
        is_row = np.zeros(cells.lines[-1] + 1, np.uint8)
        is_row[cells.lines] = True
        lines = zip(is_row[1:].tobytes(), self.table.file.lines(progress), strict=False)
        for number, (is_record, line) in enumerate(lines, 1):
            if is_record:
                if not line.endswith(b"\n") and _lacks_last_fields(line):
                    raise InputError(_CUT.format(number))
                yield number, line.decode()


def _lacks_last_fields(line: bytes) -> bool:
    cells = line.rstrip(b"\t").split(b"\t")
    return len(cells) <= _FORMAT + 1 or cells[-1].count(b":") < cells[_FORMAT].count(b":")


def _is_biallelic(coordinates: Coordinates, alternative: Integers) -> Mask:
    """Tools split a site of several alleles into records that each look biallelic."""
    rows = np.flatnonzero(alternative)
    sites = row_keys(coordinates.chromosome[rows], coordinates.start[rows])
    has_other_allele = alternative[rows] != alternative[rows[find_rows(sites, sites)]]
    is_biallelic = np.zeros(len(alternative), bool)
    is_biallelic[rows] = find_rows(sites, sites[has_other_allele]) < 0
    return is_biallelic
