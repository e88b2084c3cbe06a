"""The import dialog's questions, and its table of samples with their answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cghdesk.genome.build import ASSEMBLIES
from cghdesk.genome.catalogue import pack_folders
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.table import Cell
from cghdesk.model.settings import Field, ImportSettings, fields_of
from cghdesk.workflow.importing.answers import (
    AS_IT_STANDS,
    DYE,
    GENOME,
    INVERT,
    NO_GENOME,
    NOT_KNOWN,
    SCALE,
    UNIT,
    PendingImport,
)
from cghdesk.workflow.importing.items import ImportItem, Refused
from cghdesk.workflow.laboratory.presets import preset_titles

_SEXES = {NOT_KNOWN: "Infer it", "female": "Female", "male": "Male"}
_NOT_KNOWN = {NOT_KNOWN: "Not known"}


class SampleRow(NamedTuple):
    arrival: PendingImport
    name: str

    def asks(self, key: str) -> bool:
        return self.arrival.asks(key, self.name)

    def answer(self, key: str) -> str:
        return self.arrival.answer(key, self.name)

    @property
    def is_in_doubt(self) -> bool:
        source = self.arrival.trial.sources.get(self.name)
        return source is not None and any(fact.in_doubt for fact in source.account.facts)

    @property
    def problem(self) -> str:
        """As `file: cause`."""
        arrival = self.arrival
        preview = arrival.preview
        if preview is None:
            return arrival.problem
        if preview.table and preview.table.problem:
            return f"{arrival.item.path.name}: {preview.table.problem}"
        if preview.needs_positions:
            remedy = "Say which columns hold them, or choose" if preview.table else "Choose"
            return f"{arrival.item.path.name}: It has no positions. {remedy} a probe map or clone table."
        # An answer may since have mended it. The account beside the table then says so.
        remedies = (SCALE, UNIT) if preview.table or arrival.trial.sources else (SCALE, UNIT, GENOME)
        is_answered = any(self.asks(key) and self.answer(key) not in ("", NOT_KNOWN, NO_GENOME) for key in remedies)
        return "" if is_answered else arrival.trial.problems.get(self.name, "")


@dataclass(frozen=True)
class Question:
    key: str
    title: str
    choices: dict[str, str]
    is_rare: bool = False  # it is offered only when some sample is asked it


def import_field(key: str) -> Field:
    return fields_of(ImportSettings)[key.removeprefix("import.")]


def stated_choices(key: str) -> dict[str, str]:
    """The values that a user can state for a setting of the import, with their labels."""
    return {value: text for value, text in (import_field(key).choices or {}).items() if value != NOT_KNOWN}


def import_questions() -> list[Question]:
    builds = {name: f"{name} ({ASSEMBLIES[name]})" if name in ASSEMBLIES else name for name in sorted(pack_folders())}
    directions = {AS_IT_STANDS: "As it stands", "false": "Test/reference", "true": "Reference/test: invert"}
    return [
        Question("preset", "Kind of sample", preset_titles()),
        Question(DYE, "Test dye", stated_choices(DYE) | _NOT_KNOWN, is_rare=True),
        Question(INVERT, "Direction", directions | _NOT_KNOWN, is_rare=True),
        Question("sample.sex", "Sample's sex", _SEXES),
        Question("sample.reference_sex", "Reference's sex", _SEXES, is_rare=True),
        Question(GENOME, "Build", builds | {NO_GENOME: "Not known"}),
        Question(SCALE, "Value scale", stated_choices(SCALE) | _NOT_KNOWN, is_rare=True),
        Question(UNIT, "Position unit", stated_choices(UNIT) | _NOT_KNOWN, is_rare=True),
    ]


def sample_table(
    rows: Sequence[SampleRow], refused: Sequence[Refused], questions: Sequence[Question], theme: Theme
) -> tuple[list[str], list[list[Cell]]]:
    """The titles and the cells. Refused samples come last."""
    has_barcodes = any(row.arrival.preview and row.arrival.preview.barcode for row in rows)
    titles = ["Sample", "File", *["Barcode"] * has_barcodes, *(question.title for question in questions), "Format"]
    cells = []
    for row in rows:
        preview = row.arrival.preview
        barcode = [Cell(preview.barcode if preview else "")] * has_barcodes
        answers = [_answer(row, question, theme) for question in questions]
        cells.append([Cell(row.name), Cell(_files_text(row.arrival.item)), *barcode, *answers, _format(row, theme)])
    for entry in refused:
        file = Cell(entry.paths[0].name if entry.paths else "")
        cells.append([Cell(entry.name), file, *[Cell()] * (len(titles) - 3), _problem_cell(entry.message, theme)])
    return titles, cells


def _answer(row: SampleRow, question: Question, theme: Theme) -> Cell:
    if not row.asks(question.key):
        return Cell(row.arrival.build) if question.key == GENOME else Cell()
    answer = (question.key == SCALE and row.arrival.own_scale(row.name)) or row.answer(question.key)
    if not answer:
        return Cell("?", colour=theme.fail, bold=True)
    return Cell(question.choices.get(answer, Path(answer).name))  # a sample sheet may name a genome's folder


def _format(row: SampleRow, theme: Theme) -> Cell:
    preview = row.arrival.preview
    if row.problem or preview is None:
        return _problem_cell(row.problem, theme)
    text = f"{preview.format} {preview.design}".strip()
    probe_map = row.arrival.item.probe_map
    return Cell(f"{text}, with positions from {probe_map.name}") if probe_map else Cell(text, colour=theme.faint)


def _problem_cell(problem: str, theme: Theme) -> Cell:
    """The cause itself stands once, under the table."""
    return Cell("Cannot be read", colour=theme.fail, bold=True, tip=problem)


def _files_text(item: ImportItem) -> str:
    if item.swapped:
        return f"{item.path.name} swapped with {item.swapped.path.name}"
    if item.reference:
        return f"{item.path.name} against {item.reference.path.name}"
    return item.path.name
