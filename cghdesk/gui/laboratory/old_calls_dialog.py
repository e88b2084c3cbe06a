"""What a file of old calls may not say itself."""

from collections.abc import Callable

from PySide6.QtWidgets import QSpinBox

from cghdesk.genome.build import ASSEMBLIES
from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.fields import choice_box
from cghdesk.gui.widgets.form import Form
from cghdesk.model.presets import PRESET_TITLES, PRESETS
from cghdesk.workflow.laboratory.adding import OldCallFacts

_KB = 1000
_LARGEST_KB = 100_000


class OldCallsDialog(Form):
    def __init__(self, controller: Controller, then: Callable[[OldCallFacts], object]) -> None:
        about = "Calls count only on their own build and kind of sample. Nothing is lifted from one build to another."
        super().__init__(controller, "Add Old Calls", "Add", about)
        self._then = then
        builds = {name: f"{name} ({assembly})" for name, assembly in ASSEMBLIES.items()}
        self.build = self.add_row("Build", choice_box({"": "As the file says"} | builds))
        self.kind = self.add_row("Kind of sample", choice_box(PRESET_TITLES))
        self.resolution = QSpinBox(maximum=_LARGEST_KB, suffix=" kb")
        self.resolution.setSpecialValueText("Judge by the calls")
        self.add_row("Their arrays showed changes from", self.resolution)

    def submit(self) -> None:
        kind = PRESETS[self.kind.currentData()].kind
        self._then(OldCallFacts(build=self.build.currentData(), kind=kind, resolution=self.resolution.value() * _KB))
        self.accept()
