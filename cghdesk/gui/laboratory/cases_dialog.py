"""The laboratory's cases: those with one change, or those that a search finds."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QLineEdit, QPushButton

from cghdesk.gui.controller import Controller
from cghdesk.gui.laboratory.browser import Browser
from cghdesk.gui.painting.earlier_row import class_colour
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.messages import confirm
from cghdesk.gui.widgets.table import Cell
from cghdesk.model.chromosomes import order
from cghdesk.model.errors import InputError
from cghdesk.model.laboratory import LAB_CLASSES, LabCase, Match, Matches
from cghdesk.model.progress import Progress
from cghdesk.model.regions import size_text
from cghdesk.model.verdict import Verdict
from cghdesk.workflow.laboratory.finding import erase_cases, search_cases

_TITLES = (
    "Case",
    "Date",
    "Class",
    "Change",
    "Position",
    "Size",
    "Inheritance",
    "Comment",
    "Build",
    "Kind",
    "Stage",
    "Project",
)


def _row(match: Match, theme: Theme) -> list[Cell]:
    case = match.case
    of_call = [Cell(), Cell("No result" if case.verdict == Verdict.NO_RESULT else "No call"), *[Cell()] * 4]
    if call := match.call:
        of_call = [
            Cell(
                call.classification,
                (LAB_CLASSES.index(call.classification),),
                colour=class_colour(call.classification, theme),
            ),
            Cell(call.label),
            Cell(call.locus, (order(call.chrom), call.start)),
            Cell(size_text(call.size), call.size),
            Cell(call.inheritance),
            Cell(call.comment),
        ]
    return [
        Cell(case.label + (" (same person)" if match.is_same_person else "")),
        Cell(case.date),
        *of_call,
        Cell(case.build),
        Cell(case.kind.replace("_", " ")),
        Cell(case.stage.label),
        Cell(case.project_label, tip=case.project),
    ]


class CasesDialog(Browser):
    def __init__(self, controller: Controller, open_case: Callable[[Match], object]) -> None:
        super().__init__(controller, "The Laboratory's Cases")
        self._open_case = open_case
        self._matches: tuple[Match, ...] = ()
        self._question: Callable[[Progress], Matches] = lambda _: Matches()
        self._subject = ""
        self.text = QLineEdit(placeholderText="A gene, a band, a position or an identifier", clearButtonEnabled=True)
        self.text.setAccessibleName("Search")
        self.search = QPushButton("Search", default=True)
        self.search.clicked.connect(self._search)
        self.bar.addWidget(self.text, stretch=1)
        self.bar.addWidget(self.search)
        self.open_button = self.add_row_button("Open", self._open)
        self.erase_button = self.add_row_button("Erase…", self._ask_to_erase)
        self.table.doubleClicked.connect(self.open_button.click)
        self.text.setFocus()

    def list_matches(self, subject: str, question: Callable[[Progress], Matches]) -> None:
        self._subject = subject
        self._question = question
        self.ask(question, self._show)

    def _search(self) -> None:
        """A position is on the shown sample's build, for the same numbers are another place in another."""
        text = self.text.text().strip()
        sample = self.controller.state.current_sample
        build = sample.genome if sample and ":" in text else ""
        if text:
            subject = f"{text}, on {build}" if build else text
            self.list_matches(subject, lambda progress: search_cases(text, build, progress=progress))

    def _show(self, matches: Matches) -> None:
        self._matches = matches.listed
        summary = f"{self._subject}: {matches.total:,} found."
        if matches.total > len(matches.listed):
            summary += f" The gravest {len(matches.listed):,} are listed."
        self.fill(_TITLES, [_row(match, self.controller.state.theme) for match in matches.listed], summary)

    def _open(self, row: int) -> None:
        self._open_case(self._matches[row])
        self.accept()

    def _ask_to_erase(self, row: int) -> None:
        case = self._matches[row].case
        consequences = "All its calls and comments go, and this cannot be undone. Its project stays as it is."
        confirm(
            self,
            f"Erase {case.label} from the laboratory's database?",
            "Erase",
            partial(self._erase, case),
            consequences,
        )

    def _erase(self, case: LabCase) -> None:
        def erase(progress: Progress) -> Matches:
            erase_cases([case], progress)
            with suppress(InputError):  # it was searched for by its identifier
                return self._question(progress)
            return Matches()

        self.ask(erase, self._show)
        self.controller.laboratory_changed.emit()
