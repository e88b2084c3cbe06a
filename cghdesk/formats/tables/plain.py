"""Plain tables: a place for each probe, then a ratio or a pair of channels for each sample."""

import re
from collections import Counter
from dataclasses import replace
from typing import Self

import numpy as np

from cghdesk.formats.arrays.agilent import is_snp
from cghdesk.formats.joining.assembly import chromosome_codes
from cghdesk.formats.tables import positions, roles, scales
from cghdesk.formats.tables.plain_samples import samples_of
from cghdesk.formats.tables.reading import Options, Places, Reader, Reading, TableLayout, build_in, median_of
from cghdesk.formats.text.file import TextFile
from cghdesk.formats.text.numbers import Texts, number
from cghdesk.formats.text.table import Cells, Column, Table
from cghdesk.model.chromosomes import canonical
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Integers, Mask
from cghdesk.model.progress import Progress

_SEGMENT_TITLES = {"segmean", "segmentmean", "nummark", "numprobes", "nprobes", "probes", "clones", "markers"}
_NUMBERS = ("position", "start", "end", "flag", "gc", "row", "column", "block", *roles.VALUE_ROLES)
_GOOD_FLAGS = (0, 100)  # GenePix marks a good spot with 100
_ZERO_BASED_SUFFIXES = (".bed", ".bedgraph", ".bg")


class PlainTable(Reader):
    format = "Table"

    @classmethod
    def recognise(cls, file: TextFile, options: Options) -> Self | None:
        return cls(roles.find_table(file), options)

    def __init__(self, table: Table, options: Options) -> None:
        super().__init__(table)
        self._options = options
        guess = roles.Guess(tuple(options.layout.roles), ()) if options.layout else roles.guess(table)
        if len(guess.roles) != len(table.titles) or not set(guess.roles) <= set(roles.ROLES):
            raise InputError(f"The chosen column roles do not fit its {len(table.titles)} columns.")
        self.roles, self._passed_over = guess.roles, guess.passed_over
        self.has_values = any(role in roles.VALUE_ROLES for role in self.roles)
        self.has_keys = "name" in self.roles or {"block", "row", "column"} <= set(self.roles)
        self._position = self._column("start") if "start" in self.roles else self._column("position")
        self.has_positions = self._position is not None or "locus" in self.roles
        titles = " ".join(table.titles[i] for role in ("position", "start", "locus") for i in self._columns(role))
        self._unit = next((unit for unit in ("kb", "mb", "bp") if re.search(rf"{unit}p?(?![a-z])", titles.lower())), "")
        zero_based = "chromstart" in table.keys or "0based" in "".join(table.keys)
        bed = table.file.suffix in _ZERO_BASED_SUFFIXES or (not any(table.titles) and "end" in self.roles)
        self._origin = 0 if zero_based or bed else 1
        build = build_in(titles) or ("" if self.has_values else build_in(self.path.name))
        self.source = replace(self.source, build=build, usual_test_dye="cy5" if "cy5" in self.roles else None)

    def _columns(self, role: str) -> list[int]:
        return [i for i, found in enumerate(self.roles) if found == role]

    def _column(self, role: str) -> Column:
        return next(iter(self._columns(role)), None)

    def problem(self) -> str:
        """Why the table cannot be read with these roles, if it cannot."""
        table, guessed = self.table, self._options.layout is None
        if guessed and _SEGMENT_TITLES & set(table.keys) and "end" in self.roles:
            return "It holds segments or calls, not probes. The analysis needs a value for each probe."
        for role, count in Counter(self.roles).items():
            if count > 1 and role != "ignore" and role not in roles.VALUE_ROLES:
                first, second = (table.title(column) for column in self._columns(role)[:2])
                return f"Both '{first}' and '{second}' could be the column '{roles.ROLES[role]}'. Keep one."
        if guessed and not any(table.titles) and self.has_values and table.file.suffix not in _ZERO_BASED_SUFFIXES:
            return "It has no header row. Add one (chrom, position, and each sample's name), or choose the columns."
        if not self.has_values and not self.has_positions and not {"name", "gc"} <= set(self.roles):
            return "It is no known format, and has no columns of positions and values that could be recognised."
        if self._position is not None and "chromosome" not in self.roles and not self._options.chromosome:
            return "It has no chromosome column. If it covers one chromosome, state which (import.chromosome)."
        if "cy5" in self.roles and {"ratio", "test"} & set(self.roles):
            return "It mixes Cy5 and Cy3 signals with other values. Keep one kind."
        if "systematicname" in table.keys and "logratio" in table.keys and guessed and self._scale("") == "auto":
            return "Its LogRatio may be Agilent's, which is log10. Set the value scale (import.value_scale)."
        return ""

    def _scale(self, title: str) -> str:
        stated, layout = self._options.value_scale, self._options.layout
        # A layout's log2 may be remembered from another file, so the values must still look like it.
        if layout and (layout.value_scale != "log2" or stated != "auto"):
            stated = layout.value_scale
        # Nor is a title's "log2" proof: it outlives whatever was done to the column.
        return "log10" if stated == "auto" and scales.scale_in(title) == "log10" else stated

    def proposal(self) -> tuple[TableLayout, bool]:
        """The layout that the first rows suggest, and whether it leaves nothing to ask."""
        if self._options.layout:
            return self._options.layout, True
        titles = [self.table.titles[column] for column in self._columns("ratio")]
        stated = {self._scale(title) for title in titles}
        values = self._first_numbers(self._columns("ratio"))
        likely = scales.likely_scale(values) if len(values) else "log2"
        scale = stated.pop() if len(stated) == 1 and "auto" not in stated else ""
        unit = self._options.position_unit if self._options.position_unit != "auto" else self._unit
        farthest = self._first_numbers([self._position]).max(initial=0)
        # The first rows of a dense array end early too, but they lie on one chromosome.
        spread = len({canonical(cell) for cell in self.table.first_cells(self._column("chromosome"))} - {None}) > 1
        fits = [name for name, size in positions.UNITS.items() if 0 < farthest * size < positions.LONGEST_CHROMOSOME]
        likely_unit = fits[-1] if fits and spread else "bp"
        layout = TableLayout(self.roles, scale or (likely if likely in scales.SCALES else "log2"), unit or likely_unit)
        sure = (scale or likely == "log2") and (unit or len(fits) < 2) and len(stated) < 2
        return layout, bool(sure and self.has_values and not self._passed_over)

    def scale_problem(self, layout: TableLayout) -> str:
        """Why the first rows cannot be read on a layout's scale, if they cannot."""
        scale = self._scale("") if layout.value_scale == "log2" else layout.value_scale
        problems = []
        for column in self._columns("ratio"):
            try:
                if len(values := self._first_numbers([column])):
                    scales.to_log2(values, scale, self.table.title(column))
                return ""  # one bad column costs no other
            except InputError as error:
                problems.append(str(error))
        return problems[0] if problems else ""

    def _first_numbers(self, columns: list[int] | list[Column]) -> Floats:
        values = np.array([number(cell) for column in columns[:20] for cell in self.table.first_cells(column)], float)
        return values[np.abs(values) < np.finfo(np.float32).max]

    def read(self, options: Options, progress: Progress) -> Reading:
        if problem := self.problem():
            raise InputError(problem)
        numbers = [column for role in _NUMBERS for column in self._columns(role)]
        texts = map(self._column, ("name", "chromosome", "sample"))
        cells = self.table.read(progress, numbers, texts, self._column("locus"), short_rows=True)
        places, flags = self._places(cells)
        name = cells.text(self._column("name"))
        # Notes and totals under the table may hold any text.
        needed = ~cells.short | (name != b"") if places is None else np.isfinite(places.start)
        flag, gc, row, column, block = (
            cells.optional(self._column(role), needed) for role in ("flag", "gc", "row", "column", "block")
        )
        return Reading(
            replace(self.source, flags=(*cells.flags, *flags, *self._remarks(cells, needed))),
            np.where(np.isin(name, [b"NA", b"#N/A"]), b"", name),
            places,
            samples_of(self.table, self.roles, cells, needed, self._scale, progress),
            {"SNP probe": is_snp(name)},
            None if flag is None else np.isfinite(flag) & ~np.isin(flag, _GOOD_FLAGS),
            row if block is None else None,  # rows that count within a block say nothing of the whole slide
            column,
            block,
            None if gc is None else _fraction(gc),
            spot=None if block is None or row is None or column is None else (block, row, column),
        )

    def _places(self, cells: Cells) -> tuple[Places | None, tuple[Flag, ...]]:
        if not self.has_positions:
            return None, ()
        if self._position is None:
            return positions.placed(*cells.locus()), ()
        options, column = self._options, self._column("chromosome")
        if column is None and not canonical(options.chromosome):
            raise InputError(f"'{options.chromosome}' is no chromosome (import.chromosome).")
        chromosome = np.full(len(cells), options.chromosome.encode()) if column is None else cells.text(column)
        on_chromosome = chromosome_codes(chromosome)[1] >= 0
        self._refuse_second_header(column, chromosome[~on_chromosome], cells.lines[~on_chromosome])
        start, end = cells.numbers(self._position, on_chromosome), cells.optional(self._column("end"), on_chromosome)
        positions.refuse_rounded(cells, self._position)
        unit = options.layout.position_unit if options.layout else options.position_unit
        if unit != "auto" or self._unit:
            accepted = options.layout is not None and unit == "bp" and options.position_unit != "bp"
            unit = self._unit if unit == "auto" else unit
            return positions.placed(chromosome, start, end, unit, self._origin, "accepted" if accepted else "known"), ()
        unit, flags = positions.unstated_unit(chromosome[on_chromosome], start[on_chromosome])
        return positions.placed(chromosome, start, end, unit, self._origin, "known" if flags else "assumed"), flags

    def _refuse_second_header(self, column: Column, unplaced: Texts, lines: Integers) -> None:
        """The rows below it may be another sample's, and would pass for replicates."""
        title = "" if column is None else self.table.titles[column]
        if title and (again := unplaced == title.encode()).any():
            raise InputError(f"Line {lines[again][0]} repeats the header. Give each table a file of its own.")

    def _remarks(self, cells: Cells, needed: Mask) -> list[Flag]:
        flags = []
        if self._passed_over and self.has_values:
            titles = ", ".join(self._passed_over[:10])
            flags.append(Flag(FlagKind.COLUMNS_IGNORED, f"These columns were not taken for samples: {titles}."))
        if len(short := cells.lines[cells.short & needed]) and self.has_values:
            detail = f"{len(short):,} rows, from line {short[0]} on, end early. Their last cells were taken as missing."
            flags.append(Flag(FlagKind.SHORT_ROWS, detail))
        return flags


def _fraction(gc: Floats) -> Floats:
    """From a fraction or a percentage."""
    gc = gc / 100 if (median_of(gc) or 0) > 1 else gc
    return np.where((gc >= 0) & (gc <= 1), gc, np.nan)
