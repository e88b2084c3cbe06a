"""The import dialog's questions, and its table of files with their answers."""

from dataclasses import dataclass
from pathlib import Path

from cghdesk.genome.build import ASSEMBLIES
from cghdesk.genome.catalogue import pack_folders
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.table import Cell
from cghdesk.model.presets import PRESET_TITLES
from cghdesk.workflow.importing.answers import DYE, GENOME, NO_GENOME, SCALE, PendingImport
from cghdesk.workflow.importing.items import ImportItem, Refused

_SEXES = {"auto": "Infer it", "female": "Female", "male": "Male"}


@dataclass(frozen=True)
class Question:
    key: str
    title: str
    choices: dict[str, str]
    is_rare: bool = False  # it has no column, and is offered only when some file needs it


def import_questions() -> list[Question]:
    builds = {name: f"{name} ({ASSEMBLIES[name]})" if name in ASSEMBLIES else name for name in sorted(pack_folders())}
    return [
        Question("preset", "Kind of sample", PRESET_TITLES),
        Question(DYE, "Test dye", {"cy5": "Cy5 (red)", "cy3": "Cy3 (green)", "auto": "Not known"}),
        Question("sample.sex", "Sample's sex", _SEXES),
        Question("sample.reference_sex", "Reference's sex", _SEXES),
        Question(GENOME, "Build", builds | {NO_GENOME: "Not known"}),
        Question(SCALE, "Value scale", {"log2": "log2", "log10": "log10", "ratio": "Linear ratio"}, is_rare=True),
    ]


class FileRows:
    def __init__(self, questions: list[Question], theme: Theme) -> None:
        self._questions = [question for question in questions if not question.is_rare]
        self._theme = theme
        self.titles = ["Sample", "Format", *(question.title for question in self._questions), "Note"]

    def of_arrival(self, arrival: PendingImport) -> list[Cell]:
        preview = arrival.preview
        file_format = f"{preview.format} {preview.design}".strip() if preview else ""
        answers = [self._answer(arrival, question) for question in self._questions]
        return [Cell(_item_text(arrival.item)), Cell(file_format), *answers, self._note(arrival)]

    def of_refused(self, refused: Refused) -> list[Cell]:
        no_answers = [Cell() for _ in self._questions]
        return [Cell(refused.name), Cell(), *no_answers, Cell(refused.message, colour=self._theme.fail)]

    def _answer(self, arrival: PendingImport, question: Question) -> Cell:
        if not arrival.asks(question.key):
            return Cell(arrival.preview.build) if arrival.preview and question.key == GENOME else Cell()
        answer = arrival.answers.get(question.key, "")
        if not answer:
            return Cell("?", colour=self._theme.fail, bold=True)
        return Cell(question.choices.get(answer, Path(answer).name))  # a sample sheet may name a genome's folder

    def _note(self, arrival: PendingImport) -> Cell:
        if problem := _problem(arrival):
            return Cell(problem, colour=self._theme.fail)
        if probe_map := arrival.item.probe_map:
            return Cell(f"Positions from {probe_map.name}")
        return Cell()


def _item_text(item: ImportItem) -> str:
    if item.swapped:
        return f"{item.label} swapped with {item.swapped.label}"
    if item.reference:
        return f"{item.label} against {item.reference.label}"
    return item.label


def _problem(arrival: PendingImport) -> str:
    preview = arrival.preview
    if preview is None:
        return arrival.problem
    if preview.table and preview.table.problem:
        return preview.table.problem
    if preview.needs_positions:
        return "It has no positions. Choose a probe map or clone table."
    return ""
