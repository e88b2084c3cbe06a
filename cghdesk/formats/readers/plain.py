"""Plain tables: a place for each probe, then a ratio or a pair of channels for each sample."""

import re
from collections import Counter
from dataclasses import replace
from typing import Self

import numpy as np

from cghdesk.formats.readers import positions, roles, scales
from cghdesk.formats.readers.agilent import is_snp
from cghdesk.formats.readers.assembly import chromosome_codes
from cghdesk.formats.readers.keys import distinct
from cghdesk.formats.readers.numbers import is_missing, number
from cghdesk.formats.readers.reading import Options, Places, Reader, Reading, Sample, TableLayout, build_in, median_of
from cghdesk.formats.readers.table import Cells, Column, Table
from cghdesk.formats.readers.text import TextFile
from cghdesk.model.chromosomes import canonical
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag
from cghdesk.model.probes import Channel, Floats, Mask
from cghdesk.model.progress import Progress

_SEGMENT_TITLES = {"segmean", "segmentmean", "nummark", "numprobes", "nprobes", "probes", "clones", "markers"}
_PAIRS = (("test", "reference"), ("cy5", "cy3"))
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
        if not self.has_values and not self.has_positions:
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
        return scales.scale_in(title) if stated == "auto" else stated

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
            self._samples(cells, needed, progress),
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
        start, end = cells.numbers(self._position, on_chromosome), cells.optional(self._column("end"), on_chromosome)
        positions.refuse_rounded(cells, self._position)
        unit = options.layout.position_unit if options.layout else options.position_unit
        if unit != "auto" or self._unit:
            accepted = options.layout is not None and unit == "bp" and options.position_unit != "bp"
            unit = self._unit if unit == "auto" else unit
            return positions.placed(chromosome, start, end, unit, self._origin, "accepted" if accepted else "known"), ()
        unit, flags = positions.unstated_unit(chromosome[on_chromosome], start[on_chromosome])
        return positions.placed(chromosome, start, end, unit, self._origin, "known" if flags else "assumed"), flags

    def _remarks(self, cells: Cells, needed: Mask) -> list[Flag]:
        flags = []
        if self._passed_over and self.has_values:
            titles = ", ".join(self._passed_over[:10])
            flags.append(Flag("columns ignored", f"These columns were not taken for samples: {titles}."))
        if len(short := cells.lines[cells.short & needed]) and self.has_values:
            detail = f"{len(short):,} rows, from line {short[0]} on, end early. Their last cells were taken as missing."
            flags.append(Flag("short rows", detail))
        return flags

    def _samples(self, cells: Cells, needed: Mask, progress: Progress) -> tuple[Sample, ...]:
        own = ""
        if "sample" in self.roles and needed.any():
            names = [name.decode(errors="replace") for name in distinct(cells.text(self._column("sample"))[needed])[0]]
            if len(names := sorted(name for name in names if not is_missing(name))) > 1:
                raise InputError(
                    f"It lists several samples one under another ('{names[0]}', '{names[1]}'). "
                    "Give each sample a column or a file of its own."
                )
            own = names[0] if names else ""
        samples, seen = [], Counter[str]()
        for name, columns in self._groups():
            progress(1, f"Reading {self.path.name}")
            seen[name] += 1
            label = name if seen[name] == 1 else f"{name or self.table.title(min(columns.values()))} ({seen[name]})"
            try:
                samples.append(replace(self._sample(cells, columns, needed), name=label or own))
            except InputError as error:
                samples.append(Sample(label or own, problem=str(error)))
        return tuple(samples)

    def _groups(self) -> list[tuple[str, dict[str, int]]]:
        """Each sample's name and its columns by role. Channels pair by their titles, or else in order."""
        groups: dict[tuple[str | None, int], tuple[str, dict[str, int]]] = {}
        seen = Counter[tuple[str | None, str]]()
        for column, role in enumerate(self.roles):
            title = self.table.titles[column]
            if role == "ratio":
                unnamed = (not title or roles.is_lone_ratio(title)) and self.roles.count("ratio") == 1
                groups["", -1 - column] = "" if unnamed else self.table.title(column), {role: column}
            elif role in roles.VALUE_ROLES:
                owner = roles.channel_owner(title)
                pair = owner and owner.casefold()
                seen[pair, role] += 1
                name = title if owner is None else owner
                groups.setdefault((pair, seen[pair, role]), (name, {}))[1][role] = column
        return list(groups.values())

    def _sample(self, cells: Cells, columns: dict[str, int], needed: Mask) -> Sample:
        titles = {role: self.table.title(column) for role, column in columns.items()}
        values = {role: np.where(needed, cells.numbers(column, needed), np.nan) for role, column in columns.items()}
        if "ratio" in columns:
            return Sample(log2=scales.to_log2(values["ratio"], self._scale(titles["ratio"]), titles["ratio"]))
        pair = next((pair for pair in _PAIRS if set(pair) <= set(columns)), None)
        if pair is None:
            title = next(iter(titles.values()))
            raise InputError(f"The column '{title}' lacks its other channel. A pair is NAME.test and NAME.ref.")
        channels = []
        for role in pair:
            background = values.get(f"{role}_background")
            signal = scales.linear_signal(values[role] - (0 if background is None else background), titles[role])
            channels.append(Channel(signal, median_of(background)))
        if all(np.mean(channel.signal[np.isfinite(channel.signal)] < 0) > 0.25 for channel in channels):
            raise InputError(
                f"'{titles[pair[0]]}' and '{titles[pair[1]]}' are often negative: they are no intensities."
            )
        return Sample(channels=tuple(channels))


def _fraction(gc: Floats) -> Floats:
    """From a fraction or a percentage."""
    gc = gc / 100 if (median_of(gc) or 0) > 1 else gc
    return np.where((gc >= 0) & (gc <= 1), gc, np.nan)
