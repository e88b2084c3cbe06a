"""Proposes a plain table's layout from its first rows, for the user to confirm or correct."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from cghdesk.formats.tables import positions, scales
from cghdesk.formats.tables.guessing import RoleGuess
from cghdesk.formats.tables.positions import PositionUnit
from cghdesk.formats.tables.reader import NO_VALUES, ReadOptions, TableLayout, TablePreview
from cghdesk.formats.tables.reading import fits_float32
from cghdesk.formats.tables.roles import VALUE_ROLES, Role
from cghdesk.formats.tables.scales import Scale
from cghdesk.formats.text.numbers import number_in
from cghdesk.formats.text.table import TextTable
from cghdesk.model.account import Fact
from cghdesk.model.chromosomes import canonical
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats

_PREVIEW_ROWS = 50
_JUDGED_COLUMNS = 20  # of ratios, to propose their scale


@dataclass(frozen=True, kw_only=True)
class Previewer:
    table: TextTable
    guess: RoleGuess
    options: ReadOptions
    file_unit: PositionUnit | None  # as the titles name it
    scale_of: Callable[[str], Fact]  # a column of ratios, by its title

    @property
    def _has_values(self) -> bool:
        return bool(self.guess.columns(*VALUE_ROLES))

    def preview(self, problem: str) -> TablePreview:
        """`problem` is what the roles alone show."""
        table = self.table
        width = len(table.titles)
        layout, is_certain = self._propose_layout()
        if not problem:
            problem = self._scale_problem(Scale(layout.value_scale)) if self._has_values else NO_VALUES
        padding = ("",) * width
        return TablePreview(
            header=tuple(table.title(column) for column in range(width)),
            rows=tuple((*cells, *padding)[:width] for cells in table.rows[:_PREVIEW_ROWS]),
            layout=layout,
            certain=is_certain and not problem,
            problem=problem,
        )

    def _propose_layout(self) -> tuple[TableLayout, bool]:
        """The layout that the first rows suggest, and whether it leaves nothing to ask."""
        if self.options.layout:
            return self.options.layout, True
        scale, scale_is_certain = self._propose_scale()
        unit, unit_is_certain = self._propose_unit()
        layout = TableLayout(tuple(role.value for role in self.guess.roles), scale.value, unit.value)
        return layout, scale_is_certain and unit_is_certain and self._has_values and not self.guess.passed_over

    def _propose_scale(self) -> tuple[Scale, bool]:
        columns = self.guess.columns(Role.RATIO)
        stated = {scales.scale_to_read(self.scale_of(self.table.titles[column])) for column in columns}
        if len(stated) == 1 and Scale.AUTO not in stated:
            return stated.pop(), True
        values = self._first_numbers(columns[:_JUDGED_COLUMNS])
        likely = scales.likely_scale(values) if len(values) else Scale.LOG2
        return likely or Scale.LOG2, likely is Scale.LOG2 and len(stated) <= 1

    def _propose_unit(self) -> tuple[PositionUnit, bool]:
        if self.options.position_unit is not PositionUnit.AUTO:
            return self.options.position_unit, True
        if self.file_unit:
            return self.file_unit, True
        columns = self.guess.columns(Role.START) or self.guess.columns(Role.POSITION)
        farthest = self._first_numbers(columns).max(initial=0)
        possible = [
            unit
            for unit, bases in positions.BASES_PER_UNIT.items()
            if 0 < farthest * bases < positions.LONGEST_CHROMOSOME
        ]
        if len(possible) < 2:
            return PositionUnit.BP, True
        # Small positions suggest the largest unit. The first rows of a dense array are small too, but lie on one
        # chromosome.
        cells = [cell for column in self.guess.columns(Role.CHROMOSOME) for cell in self.table.first_cells(column)]
        chromosomes = set(map(canonical, cells)) - {None}
        return (possible[-1] if len(chromosomes) > 1 else PositionUnit.BP), False

    def _scale_problem(self, scale: Scale) -> str:
        """Why no column's first rows can be read on a scale, if none can. One bad column costs no other."""
        if scale is Scale.LOG2:
            scale = scales.scale_to_read(self.scale_of(""))
        problems = []
        for column in self.guess.columns(Role.RATIO):
            values = self._first_numbers([column])
            try:
                if len(values):
                    scales.to_log2(values, scale, self.table.title(column))
            except InputError as error:
                problems.append(str(error))
            else:
                return ""
        return problems[0] if problems else ""

    def _first_numbers(self, columns: Sequence[int]) -> Floats:
        values = np.array([number_in(cell) for column in columns for cell in self.table.first_cells(column)], float)
        return values[fits_float32(values)]
