"""A first look at the files of an import, before the user is asked about them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cghdesk.formats.tables.sample_sheet import SampleSheet
from cghdesk.formats.tables.sheet_columns import SHEET_ROLE_TITLES, SheetColumn
from cghdesk.model.errors import InputError
from cghdesk.model.probes import digest_of
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.workflow.importing.answers import FILE_QUESTIONS, SCALE, UNIT, PendingImport
from cghdesk.workflow.importing.combinations import Combination, Join
from cghdesk.workflow.importing.items import Refused
from cghdesk.workflow.importing.kept_choices import keep_choices
from cghdesk.workflow.importing.notices import group_by_cause
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.importing.remembering import forget_contradicted_dyes, remember_answers
from cghdesk.workflow.preferences import Preferences

__all__ = ["SHEET_ROLE_TITLES", "SheetPreview", "SheetRoles", "Survey", "survey_files"]

SheetRoles = Mapping[tuple[str, ...], tuple[str, ...]]
"""The roles that the user has given to the columns of sample sheets, by their titles."""


@dataclass(frozen=True, kw_only=True)
class SheetPreview:
    path: Path
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    roles: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Survey:
    paths: Sequence[Path]
    arrivals: list[PendingImport]  # with the answers that were remembered for their designs
    refused: list[Refused]
    sheets: list[SheetPreview]
    corrected_roles: SheetRoles
    combinations: list[Combination] = field(default_factory=list)

    def on_files_of(self, arrivals: Iterable[PendingImport]) -> list[PendingImport]:
        """With the sheet's other rows on the same files, which share their layout, positions, scale and unit."""
        paths = {arrival.item.path for arrival in arrivals}
        return [arrival for arrival in self.arrivals if arrival.item.path in paths]

    def answer(self, key: str, answer: str, samples: Mapping[PendingImport, list[str]]) -> None:
        for arrival in self.on_files_of(samples) if key in FILE_QUESTIONS else samples:
            arrival.set_answer(key, answer, samples.get(arrival, []))

    def combine(self, upper: PendingImport, lower: PendingImport, join: Join) -> None:
        """Makes one sample of two arrays. `upper` must then be looked at again."""
        join(upper, lower)
        self.arrivals.remove(lower)
        self.combinations.append(Combination(upper, lower, join))

    def keep_choices_of(self, earlier: "Survey", progress: Progress = silent) -> None:
        """After a sheet's roles have changed. It reads the disk."""
        keep_choices(self.arrivals, [*earlier.arrivals, *(each.lower for each in earlier.combinations)], progress)
        of_values = {arrival.planned.values_key: arrival for arrival in self.arrivals}
        for combination in earlier.combinations:
            upper = of_values.get(combination.upper.planned.values_key)
            lower = of_values.get(combination.lower.planned.values_key)
            if upper and lower and upper.can_be_combined and lower.can_be_combined:
                with suppress(InputError):  # the sheet now shows that they are two patients', so they stay apart
                    self.combine(upper, lower, combination.join)
                    upper.peek(progress)

    def remember(self, preferences: Preferences) -> None:
        remember_answers(self.arrivals, preferences)
        for header, roles in self.corrected_roles.items():
            preferences.set(_preference_key(header), roles)


def survey_files(
    paths: Sequence[Path],
    preferences: Preferences,
    progress: Progress = silent,
    corrected_roles: SheetRoles | None = None,
) -> Survey:
    """Raises InputError when there is nothing to ask: no file can be read, and none is a sheet that could be mapped."""
    corrected_roles = corrected_roles or {}
    sheets = []

    def map_columns(sheet: SampleSheet) -> None:
        header = sheet.table.titles
        roles = corrected_roles.get(header) or preferences.get(_preference_key(header), list[str]())
        if len(roles) == len(header) and all(role in SHEET_ROLE_TITLES for role in map(str, roles)):
            sheet.roles = tuple(map(SheetColumn, roles))
        rows = tuple(sheet.table.rows)
        sheets.append(
            SheetPreview(path=sheet.path, header=header, rows=rows, roles=tuple(role.value for role in sheet.roles))
        )

    plan = plan_import(paths, on_sheet=map_columns)
    arrivals = []
    refused = []
    for number, entry in enumerate(plan):
        progress(number / len(plan), "Looking at the files")
        if isinstance(entry, Refused):
            refused.append(entry)
        else:
            share = portion(progress, number / len(plan), (number + 1) / len(plan))
            arrivals.append(PendingImport(entry).recall(preferences, share))
    if not sheets and all(arrival.problem for arrival in arrivals):
        problems = [arrival.problem for arrival in arrivals] + [entry.message for entry in refused]
        raise InputError("\n".join(group_by_cause(problems)) or "There is no file to import.")
    survey = Survey(paths=paths, arrivals=arrivals, refused=refused, sheets=sheets, corrected_roles=corrected_roles)
    # What one row's values have recalled holds for the other rows on its table.
    for arrival in arrivals:
        for key in arrival.answers.keys() & {SCALE, UNIT}:
            survey.answer(key, arrival.answers[key], {arrival: []})
    forget_contradicted_dyes(arrivals)
    return survey


def _preference_key(header: tuple[str, ...]) -> str:
    return f"sheets/{digest_of(header)[:16]}"
