"""Puts samples in a group of the cohort."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.form import Form
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted
from cghdesk.workflow.cohorts import groups_of


class GroupDialog(Form):
    def __init__(self, controller: Controller, samples: Sequence[Sample]) -> None:
        about = f"For {counted(len(samples), 'selected sample')}. An empty name takes them out of their groups."
        super().__init__(controller, "Group", "Save", about)
        self._keys = [sample.id for sample in samples]
        self.name = self.add_row("Group", QComboBox(editable=True))
        self.name.addItems(groups_of(list(controller.state.samples.values())))
        self.name.setCurrentText(samples[0].details.group)

    def submit(self) -> None:
        name = self.name.currentText()
        self.submit_change(lambda bench: bench.details.set_for_all(self._keys, group=name))
