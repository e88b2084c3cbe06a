"""Plain tables: a position for each probe, then for each sample a ratio, a pair of channels, or alleles."""

from collections import Counter
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from cghdesk.formats.tables import positions, scales
from cghdesk.formats.tables.allele_titles import sample_in
from cghdesk.formats.tables.alleles import placed_positions
from cghdesk.formats.tables.chromosome_column import parse_chromosomes
from cghdesk.formats.tables.definitions import scale_of_title
from cghdesk.formats.tables.guessing import RoleGuess, guess_roles
from cghdesk.formats.tables.plain_columns import columns_by_sample, unowned_alleles
from cghdesk.formats.tables.plain_header import find_table
from cghdesk.formats.tables.plain_preview import Previewer
from cghdesk.formats.tables.plain_samples import read_samples
from cghdesk.formats.tables.positions import PositionUnit
from cghdesk.formats.tables.reader import Reader, ReadOptions, TableLayout, TablePreview, build_named_in
from cghdesk.formats.tables.reading import (
    SNP_PROBE,
    Coordinates,
    Reading,
    finite_median,
    is_snp_probe,
)
from cghdesk.formats.tables.roles import (
    ALLELE_ROLES,
    CHANNEL_ROLES,
    ROLE_TITLES,
    VALUE_ROLES,
    Role,
    channel_owner,
    is_allele_title,
)
from cghdesk.formats.tables.scales import Scale
from cghdesk.formats.tables.stacking import stacking_flags
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.numbers import Texts
from cghdesk.formats.text.table import Cells, Column, TextTable
from cghdesk.model.account import Basis, Fact, Topic, UnusedColumn
from cghdesk.model.chromosomes import canonical
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Mask
from cghdesk.model.progress import Progress

SEGMENTS = "It holds segments or calls, not probes. The analysis needs a value for each probe."

_NUMBER_ROLES = (Role.POSITION, Role.START, Role.END, Role.FLAG, Role.GC, Role.ROW, Role.COLUMN, Role.BLOCK)
_VALUE_NUMBER_ROLES = tuple(role for role in VALUE_ROLES if role is not Role.GENOTYPE)
_TEXT_ROLES = (Role.NAME, Role.CHROMOSOME, Role.SAMPLE, Role.GENOTYPE)
_SEGMENT_TITLES = {"segmean", "segmentmean", "nummark", "numprobes", "nprobes", "probes", "clones", "markers"}
_TABLE_SUFFIXES = (".txt", ".tsv", ".csv", ".tab", ".xls", ".xlsx", ".ods")
_BED_SUFFIXES = (".bed", ".bedgraph", ".bg")
_GOOD_FLAGS = (0, 100)  # GenePix marks a good spot with 100
_MISSING_NAMES = [b"NA", b"#N/A"]
_MAX_LISTED_COLUMNS = 10
_READ_AS_MB = Flag(FlagKind.POSITION_UNIT, "The positions are fractions below 400, so they were read as Mb.")


class PlainTable(Reader):
    format = "Table"
    suffixes: ClassVar[tuple[str, ...]] = (*_TABLE_SUFFIXES, ".bed", ".bedgraph", ".pfb")
    takes_layout = True
    needs_trial = True

    @classmethod
    def recognise(cls, file: TextFile, options: ReadOptions) -> Self | None:
        return cls(find_table(file), options)

    def __init__(self, table: TextTable, options: ReadOptions, roles: tuple[Role, ...] = ()) -> None:
        """`roles` are those that a format fixes."""
        super().__init__(table)
        self._options = options
        if roles:
            guess = RoleGuess(roles)
        else:
            guess = _roles_from_layout(options.layout, table) if options.layout else guess_roles(table)
        self._roles = guess.roles
        self._guess = guess
        self._start_column = self._column(Role.START if Role.START in self._roles else Role.POSITION)
        self.has_values = any(role in VALUE_ROLES for role in self._roles)
        self._has_alleles = any(role in ALLELE_ROLES for role in self._roles)
        self.has_keys = Role.NAME in self._roles or {Role.BLOCK, Role.ROW, Role.COLUMN} <= set(self._roles)
        self.has_positions = self._start_column is not None or Role.LOCUS in self._roles

        position_columns = self._columns(Role.POSITION, Role.START, Role.LOCUS)
        position_titles = " ".join(table.titles[column] for column in position_columns)
        self._file_unit = positions.unit_named_in(position_titles)
        self._origin = 0 if self._is_zero_based() else 1
        build = build_named_in(position_titles)
        origin = "the title of the positions"
        if not build and not self.has_values:  # a file with values is named after its sample, not its build
            build = build_named_in(self.path.name)
            origin = "the file name of the table of positions"
        self.source = replace(self.source, build=build, usual_test_dye="cy5" if Role.CY5 in self._roles else None)
        if build:
            self.source = self.source.with_facts(Fact(Topic.BUILD, build, Basis.READ, origin))

    def _columns(self, *roles: Role) -> list[int]:
        return self._guess.columns(*roles)

    def _column(self, role: Role) -> Column:
        return self._roles.index(role) if role in self._roles else None

    def _is_zero_based(self) -> bool:
        table = self.table
        titles_say_so = "chromstart" in table.keys or "0based" in "".join(table.keys)
        looks_like_bed = not any(table.titles) and Role.END in self._roles
        return titles_say_so or looks_like_bed or table.file.suffix in _BED_SUFFIXES

    def _scale_of(self, title: str = "") -> Fact:
        """The scale of a column of ratios."""
        stated = self._options.value_scale
        layout = self._options.layout
        # A layout's log2 is its default, and may be remembered from another file, so it states nothing.
        if layout and layout.value_scale != Scale.LOG2:
            stated = Scale(layout.value_scale)
        return scales.chosen_scale(stated, self._scale_in_file(title))

    def _scale_in_file(self, title: str) -> Fact:
        return scale_of_title(title)

    def unused_column(self, column: int) -> UnusedColumn:
        """Without its title, which may be another patient's name."""
        reason = "annotation"
        if self._options.layout:
            reason = "set to Ignore"
        elif is_allele_title(self.table.titles[column]):
            reason = "allele data"
        elif column in self._guess.passed_over:
            reason = "not taken for a sample"
        return UnusedColumn(column + 1, "", reason)

    @property
    def is_companion(self) -> bool:
        return super().is_companion and self.has_positions and not self.problem()

    def sample_names(self) -> tuple[str, ...]:
        return tuple(group.name for group in columns_by_sample(self.table, self._roles))

    def unread_names(self) -> tuple[str, ...]:
        titles = (self.table.titles[column] for column in self._columns(Role.IGNORE))
        return tuple(channel_owner(title) or sample_in(title) or title for title in titles)

    def problem(self) -> str:
        table = self.table
        roles = set(self._roles)
        is_guess = self._options.layout is None
        if is_guess and _SEGMENT_TITLES & set(table.keys) and roles & {Role.END, Role.LOCUS}:
            return SEGMENTS
        if repeated := self._repeated_role():
            first, second = (table.title(column) for column in self._columns(repeated)[:2])
            return f"Both '{first}' and '{second}' could be the column '{ROLE_TITLES[repeated]}'. Keep one."
        if is_guess and not any(table.titles) and self.has_values and table.file.suffix not in _BED_SUFFIXES:
            return "It has no header row. Add one (chrom, position, and each sample's name), or choose the columns."
        if not self.has_values and not self.has_positions and not {Role.NAME, Role.GC} <= roles:
            return "It is no known format, and has no columns of positions and values that could be recognised."
        if self._start_column is not None and Role.CHROMOSOME not in roles and not self._options.chromosome:
            return "It has no chromosome column. If it covers one chromosome, state which (import.chromosome)."
        if Role.CY5 in roles and {Role.RATIO, Role.TEST} & roles:
            return "It mixes Cy5 and Cy3 signals with other values. Keep one kind."
        if self._has_alleles and roles & set(CHANNEL_ROLES):
            return "It mixes the signals of two channels with alleles. Keep one kind."
        if (column := unowned_alleles(table, self._roles)) is not None:
            return f"The title of column {column + 1} does not say whose alleles it holds. Title it as in NAME.BAF."
        return ""

    def _repeated_role(self) -> Role | None:
        """A role that several columns have, though only one may."""
        counts = Counter(role for role in self._roles if role is not Role.IGNORE and role not in VALUE_ROLES)
        return next((role for role, count in counts.items() if count > 1), None)

    def table_preview(self) -> TablePreview | None:
        previewer = Previewer(
            table=self.table,
            guess=self._guess,
            options=self._options,
            file_unit=self._file_unit,
            scale_of=self._scale_of,
        )
        return previewer.preview(self.problem())

    def read(self, options: ReadOptions, progress: Progress) -> Reading:
        if problem := self.problem():
            raise InputError(problem)
        cells = self.table.read(
            progress,
            numbers=self._columns(*_NUMBER_ROLES, Role.INTENSITY_ONLY, *_VALUE_NUMBER_ROLES),
            texts=self._columns(*_TEXT_ROLES),
            locus=self._column(Role.LOCUS),
            allow_short_rows=True,
        )
        coordinates, unit_flags = self._coordinates(cells)
        names = cells.text(self._column(Role.NAME))
        # Other rows, such as notes and totals under the table, may hold any text.
        probe_rows = ~cells.short | (names != b"") if coordinates is None else np.isfinite(coordinates.start)
        spot_flags = cells.optional_numbers(self._column(Role.FLAG), probe_rows)
        gc = cells.optional_numbers(self._column(Role.GC), probe_rows)
        row = cells.optional_numbers(self._column(Role.ROW), probe_rows)
        column = cells.optional_numbers(self._column(Role.COLUMN), probe_rows)
        block = cells.optional_numbers(self._column(Role.BLOCK), probe_rows)
        intensity_only = cells.optional_numbers(self._column(Role.INTENSITY_ONLY), probe_rows)
        samples = read_samples(
            self.table,
            self._roles,
            cells,
            probe_rows=probe_rows,
            are_roles_stated=self._options.layout is not None,
            scale_of_title=self._scale_of,
            progress=progress,
        )
        place = (coordinates.start, coordinates.chromosome) if coordinates else (names,)
        on_slide = () if row is None or column is None else (block, row, column)  # a row alone may be a running number
        identity = [each for each in (*place, *on_slide) if each is not None]
        stacked = stacking_flags(identity) if self.has_values else ()
        source = self.accounted(cells)
        return Reading(
            source=source.with_flags(*unit_flags, *stacked, *self._value_flags(cells, probe_rows)),
            name=np.where(np.isin(names, _MISSING_NAMES), b"", names),
            coordinates=coordinates,
            samples=samples,
            left_out={SNP_PROBE: is_snp_probe(names)},
            flagged=None if spot_flags is None else np.isfinite(spot_flags) & ~np.isin(spot_flags, _GOOD_FLAGS),
            row=row if block is None else None,  # rows that count within a block say nothing of the whole slide
            column=column,
            block=block,
            probe_gc=None if gc is None else _gc_fraction(gc),
            intensity_only=None if intensity_only is None else intensity_only > 0,
            spot=None if block is None or row is None or column is None else (block, row, column),
        )

    def _coordinates(self, cells: Cells) -> tuple[Coordinates | None, tuple[Flag, ...]]:
        """With a flag, if their unit had to be inferred."""
        if not self.has_positions:
            return None, ()
        if self._start_column is None:
            return positions.to_coordinates(*cells.locus()), ()
        chromosome = self._chromosomes(cells)
        on_chromosome = parse_chromosomes(chromosome).on_chromosome
        start = cells.numbers(self._start_column, on_chromosome)
        if self._has_alleles and self._origin:
            start = placed_positions(start)
        end = cells.optional_numbers(self._column(Role.END), on_chromosome)
        positions.refuse_rounded_positions(cells, self._start_column)

        flags: tuple[Flag, ...] = ()
        unit, basis, unit_origin = self._known_unit()
        if unit is PositionUnit.AUTO:
            unit = positions.infer_unit(chromosome[on_chromosome], start[on_chromosome])
            if unit is PositionUnit.MB:
                flags = (_READ_AS_MB,)
        coordinates = positions.to_coordinates(
            chromosome, start, end, unit=unit, origin=self._origin, basis=basis, unit_origin=unit_origin
        )
        return coordinates, flags

    def _known_unit(self) -> tuple[PositionUnit, Basis, str]:
        """With how and where it was learnt. A layout's bp is its default, and states nothing."""
        layout = self._options.layout
        if layout and layout.position_unit != PositionUnit.BP:
            return PositionUnit(layout.position_unit), Basis.STATED, ""
        if self._options.position_unit is not PositionUnit.AUTO:
            return self._options.position_unit, Basis.STATED, ""
        if self._file_unit:
            return self._file_unit, Basis.READ, "the column's title"
        return PositionUnit.AUTO, Basis.GUESSED, "the size of the positions"

    def _chromosomes(self, cells: Cells) -> Texts:
        column = self._column(Role.CHROMOSOME)
        if column is None:
            stated = self._options.chromosome
            if not canonical(stated):
                raise InputError(f"'{stated}' is no chromosome (import.chromosome).")
            return np.full(len(cells), stated.encode())
        chromosomes = cells.text(column)
        # The rows below a second header may be another sample's, and would pass for replicates.
        title = self.table.titles[column]
        if title and not canonical(title):
            header_lines = cells.lines[chromosomes == title.encode()]
            if len(header_lines):
                raise InputError(f"Line {header_lines[0]} repeats the header. Give each table a file of its own.")
        return chromosomes

    def _value_flags(self, cells: Cells, probe_rows: Mask) -> list[Flag]:
        """Flags for values that may have been missed."""
        if not self.has_values:
            return []
        flags = []
        if self._guess.passed_over:
            # By number, because a title may be another patient's name.
            listed = ", ".join(f"column {column + 1}" for column in self._guess.passed_over[:_MAX_LISTED_COLUMNS])
            flags.append(Flag(FlagKind.COLUMNS_IGNORED, f"These columns were not taken for samples: {listed}."))
        short = cells.lines[cells.short & probe_rows]
        if len(short):
            detail = f"{len(short):,} rows, from line {short[0]} on, end early. Their last cells were taken as missing."
            flags.append(Flag(FlagKind.SHORT_ROWS, detail))
        return flags


class FixedTable(PlainTable):
    """A program's table, whose format says what each column is."""

    takes_layout = False

    def table_preview(self) -> None:
        return None


def _roles_from_layout(layout: TableLayout, table: TextTable) -> RoleGuess:
    if len(layout.roles) != len(table.titles) or not set(layout.roles) <= set(ROLE_TITLES):
        raise InputError(f"The chosen column roles do not fit its {len(table.titles)} columns.")
    return RoleGuess(tuple(map(Role, layout.roles)))


def _gc_fraction(gc: Floats) -> Floats:
    """From a fraction or a percentage."""
    median = finite_median(gc)
    if median is not None and median > 1:
        gc = gc / 100
    return np.where((gc >= 0) & (gc <= 1), gc, np.nan)
