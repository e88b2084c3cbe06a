"""Which of a genome's tables to download, and from where."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit

from cghdesk.genome.build import Genome
from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.form import Form
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress
from cghdesk.workflow.genomes.download import PARTS, Providers, download

Installation = Callable[[Progress], Genome | None]

_PROVIDER_TITLES = {"ucsc": "UCSC address", "clingen": "ClinGen address", "dgv": "DGV address"}
_MIN_WIDTH = 560  # pixels


class DownloadDialog(Form):
    def __init__(self, controller: Controller, genome_name: str, then: Callable[[Installation], None]) -> None:
        about = f"Fetches tables for {genome_name}, under their providers' terms. Nothing about your samples is sent."
        super().__init__(controller, "Download", "Download", about)
        self._genome_name = genome_name
        self._then = then
        self.parts = {part: QCheckBox(text) for part, text in PARTS.items()}
        for tick in self.parts.values():
            self.fields.addRow(tick)
        next(iter(self.parts.values())).setFocus()  # and not an address, which the space bar would erase
        addresses = asdict(Providers()) | controller.preferences.get("providers", {})
        self.addresses = {
            provider: self.add_row(title, QLineEdit(addresses[provider]))
            for provider, title in _PROVIDER_TITLES.items()
        }
        self.setMinimumWidth(_MIN_WIDTH)

    def submit(self) -> None:
        parts = [part for part, tick in self.parts.items() if tick.isChecked()]
        if not parts:
            raise InputError("Tick what to download.")
        addresses = {provider: line.text().strip() for provider, line in self.addresses.items()}
        self.controller.preferences.set("providers", addresses)
        self._then(partial(download, self._genome_name, parts, Providers(**addresses)))
        self.accept()
