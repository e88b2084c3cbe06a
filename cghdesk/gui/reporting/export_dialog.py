"""Which samples to export, and as what."""

from collections.abc import Callable

from cghdesk.formats.writers import EXPORTS
from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.fields import choice_box, show_value
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.words import counted

FORMATS = {name: (export.label, export.suffix, export.per_sample) for name, export in EXPORTS.items()} | {
    "probes": ("Probes, after each stage", ".tsv", True),
    "pdf": ("PDF report", ".pdf", True),
}
"""Label, suffix, and whether a file holds one sample."""
WITH_SAMPLES = {"tsv": ".tsv", "csv": ".csv", "seg": ".tsv"}
"""The formats that have no room for a sample's status, and the suffix of the table that is written beside them."""


class ExportDialog(Form):
    def __init__(self, controller: Controller, then: Callable[[list[int], str], None]) -> None:
        super().__init__(controller, "Export", "Export…")
        state, self._then = controller.state, then
        self._keys = {"all": list(state.samples), "chosen": list(state.chosen_ids)}
        chosen = "The shown sample" if len(state.chosen_ids) == 1 else counted(len(state.chosen_ids), "selected sample")
        self.samples = self.add_row("Samples", choice_box({"chosen": chosen, "all": f"All ({len(state.samples):,})"}))
        self.format = self.add_row("Format", choice_box({name: about[0] for name, about in FORMATS.items()}))
        self._note = self.add_row("", plain_label(faint=True, wrap=True))
        self._note.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        show_value(self.format, controller.preferences.get("export format", "xlsx"))
        self.format.currentIndexChanged.connect(self._explain)
        self._explain()

    def _explain(self) -> None:
        name = self.format.currentData()
        note = "One file for each sample." if FORMATS[name][2] else "One file, with the calls as edited."
        self._note.setText(
            note + (" A table of the samples, with their QC, goes beside it." if name in WITH_SAMPLES else "")
        )

    def submit(self) -> None:
        self.controller.preferences.set("export format", self.format.currentData())
        self.accept()
        self._then(self._keys[self.samples.currentData()], self.format.currentData())
