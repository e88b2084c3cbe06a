"""Asks once, for a whole batch, what its files cannot say."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QMenu, QPushButton

from cghdesk import workflow
from cghdesk.genome.build import ASSEMBLIES
from cghdesk.genome.catalogue import pack_folders
from cghdesk.gui.controller import Controller
from cghdesk.gui.importing.table_preview import TablePreviewPane
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.fields import choice_box
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.messages import choose_file
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.presets import PRESET_TITLES
from cghdesk.model.words import counted
from cghdesk.workflow.importing.answers import DYE, GENOME, NO_GENOME, SCALE, Arrival

if TYPE_CHECKING:
    from cghdesk.workflow.importing.loading import ImportItem, Refused, TableLayout

_SEXES = {"auto": "Infer it", "female": "Female", "male": "Male"}
_DYES = {"cy5": "Cy5", "cy3": "Cy3"}


def _questions() -> dict[str, tuple[str, dict[str, str]]]:
    builds = {name: f"{name} ({ASSEMBLIES[name]})" if name in ASSEMBLIES else name for name in sorted(pack_folders())}
    return {
        "preset": ("Kind of sample", PRESET_TITLES),
        DYE: ("Test dye", {"cy5": "Cy5 (red)", "cy3": "Cy3 (green)", "auto": "Not known"}),
        "sample.sex": ("Sample's sex", _SEXES),
        "sample.reference_sex": ("Reference's sex", _SEXES),
        GENOME: ("Build", builds | {NO_GENOME: "Not known"}),
        SCALE: ("Value scale", {"log2": "log2", "log10": "log10", "ratio": "Linear ratio"}),
    }


class ImportDialog(Form):
    def __init__(
        self,
        controller: Controller,
        arrivals: list[Arrival],
        refused: "list[Refused]",
        then: "Callable[[list[ImportItem | Refused]], None]",
    ) -> None:
        super().__init__(controller, "Import", "Import")
        self.arrivals, self._refused, self._then, self._questions = arrivals, refused, then, _questions()
        self.files, self.pane, self._scope = Table("Files"), TablePreviewPane(), plain_label(faint=True)
        self.files.setFrameShape(Table.Shape.StyledPanel)
        self.boxes: dict[str, QComboBox] = {}
        grid, bar = QGridLayout(), QHBoxLayout()
        for column, (key, (title, choices)) in enumerate(self._questions.items()):
            self.boxes[key] = box = choice_box(choices)
            box.setAccessibleName(title)
            box.activated.connect(partial(self._answer, key))
            if key != SCALE or any(arrival.asks(key) for arrival in arrivals):
                grid.addWidget(plain_label(title), 0, column)
                grid.addWidget(box, 1, column)
        self.probe_map, self.combine = (
            QPushButton("Probe Map", autoDefault=False),
            QPushButton("Combine Two", autoDefault=False),
        )
        self.probe_map.setToolTip("A table that gives or replaces positions by probe name")
        self.combine.setToolTip("Select two arrays: a dye swap, or a channel of one against a channel of the other")
        self._fill_menus()
        bar.addWidget(self._scope, 1)
        bar.addWidget(self.probe_map)
        bar.addWidget(self.combine)
        self.column.insertWidget(0, self.files, 2)
        self.fields.addRow(bar)
        self.fields.addRow(grid)
        self.column.insertWidget(2, self.pane, 3)
        self.pane.corrected.connect(self._correct)
        self.files.selectionModel().selectionChanged.connect(self._show_answers)
        tables = any(arrival.preview and arrival.preview.table for arrival in arrivals)
        self.resize(
            min(980, controller.window.width() - 40), min(620 if tables else 400, controller.window.height() - 40)
        )
        self._show()

    def _fill_menus(self) -> None:
        maps, pairs = QMenu(self), QMenu(self)
        maps.addAction("Choose a File…", lambda: choose_file(self, "Probe Map", "All files (*)", self._use_map))
        maps.addAction("None", lambda: self._use_map(None))
        pairs.addAction("As a Dye Swap: the test dye is the upper file's", lambda: self._combine(None))
        for test in _DYES:
            for reference in _DYES:
                text = f"Test: {_DYES[test]} of the upper file. Reference: {_DYES[reference]} of the lower"
                pairs.addAction(text, partial(self._combine, (test, reference)))
        self.probe_map.setMenu(maps)
        self.combine.setMenu(pairs)

    def _chosen(self) -> list[Arrival]:
        rows = [row for row in sorted(self.files.selected_rows()) if row < len(self.arrivals)]
        return [self.arrivals[row] for row in rows] or self.arrivals

    def _row(self, arrival: Arrival) -> list[Cell]:
        item, preview, theme = arrival.item, arrival.preview, self.controller.state.theme
        other = item.swapped or item.reference
        cells = [
            Cell(item.label + (f" {'swapped with' if item.swapped else 'against'} {other.label}" if other else ""))
        ]
        cells.append(Cell(" ".join(filter(None, [preview.format, preview.design])) if preview else ""))
        for key, (_, choices) in list(self._questions.items())[:-1]:
            answer = arrival.answers.get(key, "")
            if not arrival.asks(key):
                cells.append(Cell(preview.build if preview and key == GENOME else ""))
            else:
                cells.append(
                    Cell(choices.get(answer, Path(answer).name)) if answer else Cell("?", colour=theme.fail, bold=True)
                )
        problem = arrival.problem or (preview.table.problem if preview and preview.table else "")
        if not problem and preview and preview.needs_positions:
            problem = "It has no positions. Choose a probe map or clone table."
        return [
            *cells,
            Cell(problem, colour=theme.fail)
            if problem
            else Cell(f"Positions from {item.probe_map.name}" if item.probe_map else ""),
        ]

    def _show(self) -> None:
        chosen, colour = self.files.selected_rows(), self.controller.state.theme.fail
        titles = ["Sample", "Format", *(title for title, _ in list(self._questions.values())[:-1]), "Note"]
        rows = [self._row(arrival) for arrival in self.arrivals]
        rows += [
            [Cell(each.name), *[Cell()] * (len(titles) - 2), Cell(each.message, colour=colour)]
            for each in self._refused
        ]
        self.files.fill(titles, rows)
        self.files.select_rows([row for row in chosen if row < len(rows)])
        self._show_answers()

    def _show_answers(self) -> None:
        chosen = self._chosen()
        everything = len(chosen) == len(self.arrivals)
        scope = (
            "Answer for all files, or select some to answer for those alone."
            if everything
            else f"Answers go to {counted(len(chosen), 'selected file')}."
        )
        self._scope.setText(scope if len(self.arrivals) > 1 else "")
        for key, box in self.boxes.items():
            answers = {arrival.answers.get(key, "") for arrival in chosen if arrival.asks(key)}
            box.setEnabled(bool(answers))
            box.setPlaceholderText("Various" if len(answers) > 1 else "Choose…" if answers else "From the file")
            box.setCurrentIndex(box.findData(answers.pop()) if len(answers) == 1 else -1)
        self.combine.setEnabled(
            len(chosen) == 2 and not any(a.problem or a.item.swapped or a.item.reference for a in chosen)
        )
        tables = [(each.preview.table, each.item.path.name) for each in chosen if each.preview and each.preview.table]
        table, name = min(tables, key=lambda pair: pair[0].certain) if tables else (None, "")
        self.pane.setVisible(table is not None)
        if table:
            self.pane.show_table(table, name)
        problems = list(filter(None, [table.problem if table else "", *(arrival.problem for arrival in chosen)]))
        self.show_problem("\n".join([*problems, *(each.message for each in self._refused if everything)][:2]))

    def _answer(self, key: str, *_: object) -> None:
        for arrival in self._chosen():
            arrival.answers[key] = self.boxes[key].currentData()
        self._show()

    def _change_items(self, arrivals: list[Arrival], **changes: Any) -> None:
        def show(_: object) -> None:
            if self.is_open:
                self.ok.setEnabled(True)
                self._show()

        for arrival in arrivals:
            arrival.item = replace(arrival.item, **changes)
        self.ok.setEnabled(False)
        self.controller.views.submit(Job(lambda _: [arrival.peek() for arrival in arrivals], on_done=show))

    def _correct(self, layout: "TableLayout") -> None:
        """For every chosen table with the columns of the one that is shown."""
        header = self.pane.header
        alike = [a for a in self._chosen() if a.preview and a.preview.table and a.preview.table.header == header]
        self._change_items(alike, layout=layout)

    def _use_map(self, path: Path | None) -> None:
        self._change_items(self._chosen(), probe_map=path)

    def _combine(self, dyes: tuple[str, str] | None) -> None:
        (first, second), importing = self._chosen(), workflow.loading
        first.item = (
            importing.pair_channels(first.item, dyes[0], second.item, dyes[1])
            if dyes
            else importing.dye_swap(first.item, second.item)
        )
        self.arrivals = [arrival for arrival in self.arrivals if arrival is not second]
        self.files.clearSelection()
        self._show()
        self._change_items([first])

    def submit(self) -> None:
        for arrival in self.arrivals:
            if missing := arrival.missing():
                self.show_problem(f"Say {missing} for {arrival.item.label}, or choose Not known.")
                return
        for arrival in self.arrivals:
            if arrival.preview:
                arrival.remember(self.controller.preferences)
        self._then([*(arrival.answered() for arrival in self.arrivals), *self._refused])
        self.accept()
