"""Which samples to export, and as what."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QCheckBox

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.fields import choice_box, show_value
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import ExportError
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted
from cghdesk.workflow.reporting.exports import EXPORTS, REPORT_FORMAT, REPORT_SUFFIX, Export


@dataclass(frozen=True, kw_only=True)
class FileFormat:
    label: str
    suffix: str
    per_sample: bool  # a file holds one sample
    export: Export | None = None  # None for the report, which Qt draws

    def can_hold(self, sample: Sample) -> bool:
        """True for a sample without a result, so that the export refuses it and it is not left out in silence."""
        can_hold = self.export.can_hold if self.export else None
        return can_hold is None or sample.summary is None or can_hold(sample.summary)

    @property
    def note(self) -> str:
        if self.export is None:
            return "One file for each sample, with the patient's name and details."
        note = "One file for each sample." if self.per_sample else "One file, with the calls as edited."
        if self.export.per_build:
            note = "One file for each genome build."
        if self.export.samples_table:
            note += " A table of the samples, with their QC, goes beside it."
        return note


FORMATS = {
    name: FileFormat(label=export.label, suffix=export.suffix, per_sample=export.per_sample, export=export)
    for name, export in EXPORTS.items()
}
FORMATS[REPORT_FORMAT] = FileFormat(label="PDF report", suffix=REPORT_SUFFIX, per_sample=True)


@dataclass(frozen=True)
class ExportOrder:
    keys: list[int]  # of the samples
    format_name: str
    with_names: bool = False


class ExportDialog(Form):
    def __init__(self, controller: Controller, then: Callable[[ExportOrder], None]) -> None:
        super().__init__(controller, "Export", "Export…")
        self._then = then
        state = controller.state
        self._keys_by_scope = {"chosen": list(state.chosen_ids), "all": list(state.samples)}
        self._keys_by_scope["signed"] = [key for key, sample in state.samples.items() if sample.is_authorised]
        chosen = "The shown sample" if len(state.chosen_ids) == 1 else counted(len(state.chosen_ids), "selected sample")
        scopes = {"chosen": chosen, "all": f"All ({len(state.samples):,})"}
        if signed := self._keys_by_scope["signed"]:
            scopes["signed"] = f"All that are signed off ({len(signed):,})"
        self.samples = self.add_row("Samples", choice_box(scopes))
        labels = {name: file_format.label for name, file_format in FORMATS.items()}
        self.format = self.add_row("Format", choice_box(labels))
        self._note = self.add_row("", plain_label(faint=True, wrap=True))
        self._note.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.with_names = self.add_row("", QCheckBox("Add patients' names and birth dates to the table of samples"))
        show_value(self.format, controller.preferences.get("export format", "xlsx"))
        self.format.currentIndexChanged.connect(self._show_note)
        self.samples.currentIndexChanged.connect(self._show_note)
        self._show_note()

    def _chosen_samples(self) -> list[Sample]:
        samples = self.controller.state.samples
        return [samples[key] for key in self._keys_by_scope[self.samples.currentData()] if key in samples]

    def _show_note(self) -> None:
        file_format = FORMATS[self.format.currentData()]
        left_out = sum(not file_format.can_hold(sample) for sample in self._chosen_samples())
        remark = f" Left out, with nothing for it: {counted(left_out, 'sample')}." if left_out else ""
        self._note.setText(file_format.note + remark)
        self.with_names.setEnabled(not file_format.per_sample)

    def submit(self) -> None:
        samples = self._chosen_samples()
        if not samples:
            raise ExportError("These samples have been removed from the project.")
        keys = [sample.id for sample in samples if FORMATS[self.format.currentData()].can_hold(sample)]
        if not keys:
            raise ExportError("None of these samples has anything for this format.")
        self.controller.preferences.set("export format", self.format.currentData())
        self.accept()
        with_names = self.with_names.isEnabled() and self.with_names.isChecked()
        self._then(ExportOrder(keys, self.format.currentData(), with_names))
