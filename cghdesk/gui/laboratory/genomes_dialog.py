"""The genome manager: what is embedded and installed, and installing more."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout

from cghdesk.genome.build import ASSEMBLIES
from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.messages import choose_files, choose_folder, confirm, open_dialog
from cghdesk.gui.widgets.progress import ProgressStrip
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import InputError
from cghdesk.model.progress import Progress
from cghdesk.workflow.genomes.download import PARTS, Providers, download
from cghdesk.workflow.genomes.install import install_files, install_pack
from cghdesk.workflow.genomes.manager import TABLES, list_genomes, pack_name, remove_genome

Work = Callable[[Progress], object]


class DownloadDialog(Form):
    def __init__(self, controller: Controller, name: str, then: Callable[[Work], None]) -> None:
        about = f"Fetches tables for {name}, under their providers' terms. Nothing about your samples is sent."
        super().__init__(controller, "Download", "Download", about)
        self._name, self._then = name, then
        self.parts = {part: QCheckBox(text) for part, text in PARTS.items()}
        for check in self.parts.values():
            self.fields.addRow(check)
        kept = vars(Providers()) | controller.preferences.get("providers", {})
        titles = {"ucsc": "UCSC address", "clingen": "ClinGen address", "dgv": "DGV address"}
        self.addresses = {key: self.add_row(title, QLineEdit(kept[key])) for key, title in titles.items()}
        self.setMinimumWidth(560)

    def submit(self) -> None:
        parts = [part for part, check in self.parts.items() if check.isChecked()]
        if not parts:
            raise InputError("Tick what to download.")
        addresses = {key: line.text().strip() for key, line in self.addresses.items()}
        self.controller.preferences.set("providers", addresses)
        self._then(partial(download, self._name, parts, Providers(**addresses)))
        self.accept()


class GenomesDialog(QDialog):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.window)
        self.setWindowTitle("Genomes")
        self._controller, self._open = controller, True
        self.build, self.about, self.table = (QComboBox(editable=True), plain_label(faint=True), Table("Tables"))
        self.build.setAccessibleName("Genome")
        self.table.setFrameShape(Table.Shape.StyledPanel)
        self.build.addItems(sorted({*ASSEMBLIES, *(listing.name for listing in list_genomes())}))
        self.build.setCurrentText(
            (controller.state.sample_view and controller.state.sample_view.sample.genome) or "hg19"
        )
        self.build.setMinimumWidth(130)
        column, top, buttons = QVBoxLayout(self), QHBoxLayout(), QHBoxLayout()
        for widget in (plain_label("Genome"), self.build, self.about):
            top.addWidget(widget, widget is self.about)
        self.buttons = {}
        for text, tip, action in (
            ("Install a Pack…", "A folder with chromosomes.tsv.gz and other tables", self._pack),
            (
                "Add Files…",
                "UCSC's, ClinGen's or DGV's own files, or a FASTA or 2bit file for a fine GC track",
                self._files,
            ),
            ("Download…", "From UCSC, ClinGen and DGV", self._download),
            ("Remove", "An embedded genome comes back as it was", self._remove),
            ("Close", "", self.accept),
        ):
            self.buttons[text] = QPushButton(text, autoDefault=False)
            self.buttons[text].setToolTip(tip)
            self.buttons[text].clicked.connect(action)
            buttons.addWidget(self.buttons[text])
        buttons.insertStretch(4)
        column.addLayout(top)
        column.addWidget(self.table)
        column.addWidget(plain_label("A sample that was analysed without its genome needs Run again.", faint=True))
        column.addWidget(ProgressStrip(controller))
        column.addLayout(buttons)
        self.build.currentTextChanged.connect(self._show)
        self.resize(780, 400)
        self._show()

    def _show(self) -> None:
        listings = {listing.name: listing for listing in list_genomes()}
        listing, faint = listings.get(self.build.currentText().strip()), self._controller.state.theme.faint
        kinds = ["embedded"] * bool(listing and listing.embedded) + ["installed"] * bool(listing and listing.installed)
        state = f"{listing.assembly}, {' and '.join(kinds)}." if listing else "Not installed."
        self.about.setText(f"{state} Available: {', '.join(listings)}.")
        self.buttons["Remove"].setEnabled(bool(listing and listing.installed))
        rows = []
        for table, title in TABLES.items():
            origin = listing.tables.get(table) if listing else None
            texts = (
                (origin.source, origin.release, origin.installed[:10], origin.note)
                if origin
                else ("not installed", "", "", "")
            )
            rows.append([Cell(title), *(Cell(text, colour="" if origin else faint) for text in texts)])
        self.table.fill(("Table", "Source", "Release", "Installed", "Note"), rows)

    def _run(self, work: Work) -> None:
        def installed(genome: object) -> None:
            self._controller.reload()
            if self._open:
                self.build.setCurrentText(getattr(genome, "name", self.build.currentText()))
                self._show()

        self._controller.batches.submit(Job(work, on_done=installed, cancellable=True, title="Installing the genome"))

    def _name(self) -> str | None:
        try:
            return pack_name(self.build.currentText())
        except InputError as error:
            self._controller.report(error)
            return None

    def _pack(self) -> None:
        choose_folder(self, "Genome Pack", lambda folder: self._run(partial(install_pack, folder)))

    def _files(self) -> None:
        def install(paths: list[Path]) -> None:
            self._run(partial(install_files, name or "", paths))

        if name := self._name():
            choose_files(self, f"Files for {name}", install)

    def _download(self) -> None:
        if name := self._name():
            dialog = DownloadDialog(self._controller, name, self._run)
            dialog.setParent(self, dialog.windowFlags())
            open_dialog(dialog)

    def _remove(self) -> None:
        name = self.build.currentText().strip()
        confirm(
            self, f"Remove the installed tables of {name}?", "Remove", lambda: self._run(lambda _: remove_genome(name))
        )

    def done(self, result: int) -> None:
        self._open = False
        super().done(result)
