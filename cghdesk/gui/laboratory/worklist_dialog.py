"""What waits to be analysed or checked, in this project and in all others that the laboratory knows."""

from collections.abc import Callable
from dataclasses import replace

from cghdesk.gui.controller import Controller
from cghdesk.gui.laboratory.browser import Browser
from cghdesk.gui.widgets.fields import choice_box
from cghdesk.gui.widgets.table import Cell
from cghdesk.model.laboratory import LabCase, Match, Matches, Stage
from cghdesk.model.verdict import Verdict
from cghdesk.workflow.laboratory.finding import worklist
from cghdesk.workflow.laboratory.records import worklist_of

_TITLES = ("Stage", "Case", "Result", "QC", "Imported", "Analysed by", "Checked by", "Project")
_OPEN = "open"
_OPEN_STAGES = (Stage.ANALYSED, Stage.REOPENED, Stage.UNSIGNED)
_CHOICES = {_OPEN: "All that is open"} | {stage.value: stage.label for stage in (*_OPEN_STAGES, Stage.AUTHORISED)}


class WorklistDialog(Browser):
    def __init__(self, controller: Controller, open_case: Callable[[Match], object]) -> None:
        super().__init__(controller, "Worklist")
        self._open_case = open_case
        self._cases: list[LabCase] = []
        self.stage = choice_box(_CHOICES)
        self.stage.setAccessibleName("Stage")
        self.stage.setMinimumContentsLength(max(map(len, _CHOICES.values())))
        self.stage.activated.connect(self._load)
        self.bar.addWidget(self.stage)
        self.bar.addStretch()
        self.open_button = self.add_row_button("Open", self._open)
        self.table.doubleClicked.connect(self.open_button.click)
        self._load()

    @property
    def _stages(self) -> tuple[Stage, ...]:
        return _OPEN_STAGES if self.stage.currentData() == _OPEN else (Stage(self.stage.currentData()),)

    def _load(self) -> None:
        stages = self._stages
        self._show(Matches())
        self.ask(lambda progress: worklist(stages, progress), self._show)

    def show_problem(self, problem: str) -> None:
        self.summary.setText(f"Only this project is listed. {problem}")

    def _show(self, matches: Matches) -> None:
        """The open project knows its own samples best."""
        state = self.controller.state
        own = worklist_of(state.samples.values(), str(state.bench.path)) if state.bench else []
        own_keys = {case.key for case in own}
        dates = {match.case.key: match.case.date for match in matches.listed}
        own = [replace(case, date=dates.get(case.key, "")) for case in own]
        cases = [*own, *(match.case for match in matches.listed if match.case.key not in own_keys)]
        self._cases = [case for stage in self._stages for case in cases if case.stage is stage]
        counts = [f"{stage.label}: {sum(case.stage is stage for case in self._cases):,}." for stage in self._stages]
        if unlisted := matches.total - len(matches.listed):
            counts.append(f"{unlisted:,} earlier ones are not listed.")
        self.fill(_TITLES, [self._row(case, case.key in own_keys) for case in self._cases], " ".join(counts))

    def _row(self, case: LabCase, is_own: bool) -> list[Cell]:
        theme = self.controller.state.theme
        return [
            Cell(case.stage.label, colour=theme.review if case.stage is Stage.ANALYSED else ""),
            Cell(case.label),
            Cell(case.verdict.replace("_", " "), bold=case.verdict == Verdict.ABNORMAL),
            Cell(case.qc),
            Cell(case.date),
            Cell(case.analysed_by),
            Cell(case.checked_by),
            Cell("This project" if is_own else case.project_label, tip=case.project),
        ]

    def _open(self, row: int) -> None:
        self._open_case(Match(self._cases[row]))
        self.accept()
