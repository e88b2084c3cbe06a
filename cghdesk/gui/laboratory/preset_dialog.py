"""Names the shown sample's method, as a preset of the laboratory's own."""

from PySide6.QtWidgets import QLineEdit

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.form import Form
from cghdesk.model.presets import OWN_PRESET
from cghdesk.model.samples import Sample
from cghdesk.workflow.laboratory.presets import save_preset


class PresetDialog(Form):
    def __init__(self, controller: Controller, sample: Sample) -> None:
        about = (
            f"The preset holds the methods, thresholds and QC limits of {sample.name}, but not its sexes, dye, "
            "baseline or reference panel. Under a name in use, it becomes that preset's newest version."
        )
        super().__init__(controller, "Save as a Preset", "Save", about)
        self._settings = sample.settings
        self.name = self.add_row("Name", QLineEdit(sample.settings.get(OWN_PRESET, "")))

    def submit(self) -> None:
        save_preset(self.name.text(), self._settings)
        self.accept_shared_setting()
