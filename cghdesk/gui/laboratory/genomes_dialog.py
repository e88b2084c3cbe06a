"""The genome manager: what is embedded and installed, and installing more."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QVBoxLayout

from cghdesk.genome.build import ASSEMBLIES, HUMAN_BUILDS, Genome
from cghdesk.genome.origins import TableOrigin
from cghdesk.gui.controller import Controller
from cghdesk.gui.laboratory.download_dialog import DownloadDialog, Installation
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.dialog import Dialog
from cghdesk.gui.widgets.messages import choose_files, choose_folder, confirm, open_dialog
from cghdesk.gui.widgets.progress import ProgressStrip
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import plain_label
from cghdesk.workflow.genomes.install import install_files, install_pack
from cghdesk.workflow.genomes.manager import TABLES, GenomeListing, list_genomes, pack_name, remove_genome
from cghdesk.workflow.genomes.updates import KNOWLEDGE_TABLES, knowledge_origins

_TITLES = ("Table", "Source", "Release", "Installed", "Note")
_USUAL_BUILD = "hg19"
_BUILD_BOX_WIDTH = 130  # pixels


class GenomesDialog(Dialog):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Genomes")

        sample_view = controller.state.sample_view
        own_build = sample_view.sample.genome if sample_view else ""
        self.build = QComboBox(editable=True)
        self.build.setAccessibleName("Genome")
        self.build.setMinimumWidth(_BUILD_BOX_WIDTH)
        self.build.addItems(sorted({*ASSEMBLIES, *(listing.name for listing in list_genomes())}))
        self.build.setCurrentText(own_build or _USUAL_BUILD)
        self.about = plain_label(faint=True)
        top = QHBoxLayout()
        top.addWidget(plain_label("Genome"))
        top.addWidget(self.build)
        top.addWidget(self.about, stretch=1)

        self.table = Table("Tables")
        self.table.setFrameShape(Table.Shape.StyledPanel)
        self.buttons: dict[str, QPushButton] = {}  # by their text

        column = QVBoxLayout(self)
        column.addLayout(top)
        column.addWidget(self.table)
        column.addWidget(plain_label("A sample that was analysed without its genome needs Run again.", faint=True))
        column.addWidget(ProgressStrip(controller))
        column.addLayout(self._make_buttons())
        self.build.currentTextChanged.connect(self._show_genome)
        self.resize(860, 520)
        self._show_genome()

    def _make_buttons(self) -> QHBoxLayout:
        row = QHBoxLayout()

        def add(text: str, command: Callable[[], None], tip: str = "") -> None:
            button = QPushButton(text, autoDefault=False)
            button.setToolTip(tip)
            button.clicked.connect(command)
            row.addWidget(button)
            self.buttons[text] = button

        add("Install a Pack…", self._choose_pack, "A folder with chromosomes.tsv.gz and other tables")
        add(
            "Add Files…",
            self._choose_files,
            "The own files of UCSC, ClinGen, DGV, MANE, gnomAD or HPO, or a FASTA or 2bit file for a fine GC track",
        )
        add("Download…", self._choose_downloads, "From UCSC, ClinGen and DGV")
        add("Remove", self._ask_to_remove, "An embedded genome comes back as it was")
        row.addStretch()
        add("Close", self.accept)
        return row

    def _show_genome(self) -> None:
        listings = {listing.name: listing for listing in list_genomes()}
        listing = listings.get(self.build.currentText().strip())
        self.about.setText(f"{_listing_text(listing)} Available: {', '.join(listings)}.")
        self.buttons["Remove"].setEnabled(listing is not None and listing.installed)
        origins = (listing.tables if listing else {}) | knowledge_origins()
        is_human = self.build.currentText().strip() in HUMAN_BUILDS
        titles = TABLES | KNOWLEDGE_TABLES if is_human else TABLES
        self.table.fill(_TITLES, [self._table_row(title, origins.get(table)) for table, title in titles.items()])

    def _table_row(self, title: str, origin: TableOrigin | None) -> list[Cell]:
        if origin is None:
            missing = Cell("not installed", colour=self.controller.state.theme.faint)
            return [Cell(title), missing, Cell(), Cell(), Cell()]
        date = origin.installed.partition("T")[0]
        return [Cell(title), Cell(origin.source), Cell(origin.release), Cell(date), Cell(origin.note)]

    def _choose_pack(self) -> None:
        choose_folder(self, "Genome Pack", lambda folder: self._start(partial(install_pack, folder)))

    def _choose_files(self) -> None:
        with self.controller.showing_refusals():
            name = pack_name(self.build.currentText())
            choose_files(self, f"Files for {name}", lambda paths: self._start(partial(install_files, name, paths)))

    def _choose_downloads(self) -> None:
        with self.controller.showing_refusals():
            dialog = DownloadDialog(self.controller, pack_name(self.build.currentText()), then=self._start)
            dialog.setParent(self, dialog.windowFlags())
            open_dialog(dialog)

    def _ask_to_remove(self) -> None:
        name = self.build.currentText().strip()
        remove = partial(self._start, lambda _: remove_genome(name))
        confirm(self, f"Remove the installed tables of {name}?", "Remove", remove)

    def _start(self, installation: Installation) -> None:
        job = Job(installation, on_done=self._show_change, cancellable=True, title="Installing the genome")
        self.controller.batches.submit(job)

    def _show_change(self, installed: Genome | None) -> None:
        self.controller.follow_triage_changes()
        if self.is_open:
            if installed:
                self.build.setCurrentText(installed.name)
            self._show_genome()


def _listing_text(listing: GenomeListing | None) -> str:
    if listing is None:
        return "Not installed."
    states = []
    if listing.embedded:
        states.append("embedded")
    if listing.installed:
        states.append("installed")
    return f"{listing.assembly}, {' and '.join(states)}."
