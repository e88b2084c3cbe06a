"""A sample's family, and its parents' samples: in this project, in the laboratory's database, or in a chosen file."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QPushButton

from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.messages import choose_file
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.families import PARENTS, Relation
from cghdesk.model.samples import Sample
from cghdesk.workflow.families.links import Relative, chosen_project, named_parent
from cghdesk.workflow.families.parents import samples_in
from cghdesk.workflow.workbench import PROJECT_SUFFIX

_MIN_WIDTH = 620  # pixels
_RELATIONS = ("", "proband", "mother", "father", "sibling")


def _typed_choice(choices: Sequence[str], text: str) -> QComboBox:
    box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.setCompleter(None)  # type: ignore[arg-type]  # it would make a typed S1 into S10
    box.addItems(choices)
    box.setEditText(text)
    return box


class FamilyDialog(Form):
    def __init__(self, controller: Controller, sample: Sample) -> None:
        about = (
            "A proband's or a sibling's parents are the family's mother and father, unless you name them here. "
            "Choose a sample, or type the identifier of a case in the laboratory's database."
        )
        super().__init__(controller, "Family", "Save", about)
        self.setMinimumWidth(_MIN_WIDTH)
        self._sample = sample
        self.family = self.add_row("Family", QLineEdit(sample.details.family))
        self.relation = self.add_row("Relation", _typed_choice(_RELATIONS, sample.details.relation))
        self.parents: dict[Relation, QComboBox] = {}
        self.other_projects: dict[Relation, QPushButton] = {}
        # The project of each name that is on offer from another.
        self._projects = {each: {named_parent(sample, each): chosen_project(sample, each)} for each in PARENTS}
        for relation in PARENTS:
            self._add_parent(relation)

    def _add_parent(self, relation: Relation) -> None:
        state = self.controller.state
        others = [each.name for each in state.samples.values() if each.id != self._sample.id and each.has_probes]
        box = self.parents[relation] = _typed_choice(["", *others], named_parent(self._sample, relation))
        box.setAccessibleName(relation.capitalize())
        button = self.other_projects[relation] = QPushButton("From Another Project…", autoDefault=False)
        kinds = f"cghdesk projects (*{PROJECT_SUFFIX})"
        button.clicked.connect(lambda: choose_file(self, "The Parent's Project", kinds, partial(self._read, relation)))
        row = QHBoxLayout()
        row.addWidget(box, stretch=1)
        row.addWidget(button)
        self.fields.addRow(relation.capitalize(), row)
        parent = state.family.parents.get(relation)
        if found := f"Compared now: {parent.label}" if parent else state.family.problems.get(relation):
            self.fields.addRow("", plain_label(found, faint=True, wrap=True))

    def _read(self, relation: Relation, path: Path) -> None:
        self.controller.extras.submit(Job(lambda _: samples_in(path), on_done=partial(self._offer, relation)))

    def _offer(self, relation: Relation, relatives: list[Relative]) -> None:
        if not self.is_open:
            return
        self._projects[relation] = {each.label: each.project for each in relatives}
        box = self.parents[relation]
        box.clear()
        box.addItems(["", *self._projects[relation]])
        box.setEditText(next((each.label for each in relatives if each.relation is relation), ""))

    def submit(self) -> None:
        mother, father = (self.parents[relation].currentText().strip() for relation in PARENTS)
        sample = self._sample
        details = replace(
            sample.details,
            family=self.family.text().strip(),
            relation=self.relation.currentText().strip(),
            mother=mother,
            father=father,
            mother_project=self._projects[Relation.MOTHER].get(mother, ""),
            father_project=self._projects[Relation.FATHER].get(father, ""),
        )
        self.submit_change(lambda bench: bench.details.change(sample.id, sample.name, details))
