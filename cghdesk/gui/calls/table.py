"""The calls table, with its filters and the editing buttons."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QStackedLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from cghdesk.gui.controller import Controller
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.table import Cell, Table
from cghdesk.gui.widgets.text import CENTRE, plain_label
from cghdesk.model.calls import Candidate
from cghdesk.model.chromosomes import order
from cghdesk.model.regions import Region, size_text
from cghdesk.model.review import INHERITANCE, Annotation, Finding, FindingState, Origin

COLUMNS = {
    "Type": "A call that is rejected, only possible or no longer made is not reported.",
    "Bands": "",
    "Position": "From the first abnormal probe to the last: the inner limits.",
    "Size": "",
    "Probes": "",
    "log2": "The measured ratio.",
    "Copies": "",
    "Mosaic": "The estimated share of cells.",
    "p-SNR": "The step from the background, in SDs of the probes.",
    "Confidence": "How far the call lies beyond the noise at its own length.",
    "Class": "",
    "Seen": "Other samples of this project with the same change.",
    "Frequency": "Of the commonest population variant that covers the call.",
    "Syndromes": "ClinGen regions and genes that are established for this direction.",
    "Genes": "",
    "ISCN": "",
    "Outer limits": "From the normal probe on one side to that on the other.",
    "Inheritance": "",
    "Origin": "",
    "Comment": "",
}
_KINDS = ("All calls", "Reported", "Gains", "Losses", "Single probes")
_STATES = {"called": "", "possible": "Possible ", "rejected": "Rejected ", "lapsed": "No longer called: "}


def _place(region: Region, text: str = "") -> Cell:
    return Cell(text or region.locus, (order(region.chrom), region.start))


def _number(value: float | None, form: str) -> Cell:
    return Cell() if value is None else Cell(format(value, form), value)


def _row(finding: Finding, annotation: Annotation, theme: Theme) -> list[Cell]:
    call, assessment, genes = finding.call, finding.assessment, annotation.genes
    kind = (_STATES[finding.state] + call.type.label).capitalize()
    colour = (
        theme.direction(call.direction)
        if finding.reported
        else theme.faint
        if finding.state is FindingState.REJECTED
        else theme.review
    )
    return [
        Cell(
            f"{'▲' if call.is_gain else '▼'} {kind}",
            colour=colour,
            bold=finding.reported,
            struck=finding.state is FindingState.REJECTED,
        ),
        _place(call, annotation.bands) if annotation.bands else Cell(),
        _place(call),
        Cell(size_text(call.size), call.size),
        _number(call.probes, ","),
        _number(call.log2, "+.2f"),
        _number(call.copy_number, "d"),
        _number(call.mosaic_fraction, ".0%"),
        _number(call.p_snr, ".1f"),
        Cell(call.confidence, (call.z,), tip=f"{call.z:.1f} times the noise at this length"),
        Cell(assessment.classification),
        _number(annotation.seen, "d"),
        Cell("<1%", 0) if annotation.population_frequency == 0 else _number(annotation.population_frequency, ".1%"),
        Cell("; ".join([*annotation.syndromes, *annotation.dosage_genes])),
        Cell(f"{len(genes):,}: {', '.join(genes)}" if genes else "", (len(genes),)),
        Cell(annotation.iscn),
        _place(call.outer),
        Cell(INHERITANCE.get(assessment.inheritance, "")),
        Cell(finding.origin if finding.origin is not Origin.COMPUTED else ""),
        Cell(assessment.comment),
    ]


class CallsTab(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._following = controller, False
        self.listed: list[Finding] = []
        self._probes: list[Candidate] = []
        self.table, self.empty = Table("Calls", sortable=True), plain_label(faint=True, wrap=True)
        self.empty.setAlignment(CENTRE)
        self.filter = QLineEdit(placeholderText="Filter by gene, band or class", clearButtonEnabled=True)
        self.filter.setMaximumWidth(230)
        self.kind = QComboBox()
        self.kind.setAccessibleName("Which calls")
        self.kind.addItems(_KINDS)
        column, bar, self._pages = QVBoxLayout(self), QHBoxLayout(), QStackedLayout()
        column.setContentsMargins(0, 2, 0, 0)
        column.setSpacing(2)
        bar.setContentsMargins(3, 0, 3, 0)
        bar.addWidget(self.kind)
        bar.addWidget(self.filter, 1)
        bar.addStretch()
        for name in ("draw call", "edit call", "classify", "accept", "reject", "merge", "split"):
            button = QToolButton(autoRaise=True)
            button.setDefaultAction(controller.actions[name])
            bar.addWidget(button)
        column.addLayout(bar)
        column.addLayout(self._pages)
        self._pages.addWidget(self.table)
        self._pages.addWidget(self.empty)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._menu)
        self.table.selectionModel().selectionChanged.connect(self._chosen)
        self.table.doubleClicked.connect(lambda: controller.actions["edit call"].trigger())
        for signal in (
            controller.state.sample_view_changed,
            controller.state.look_changed,
            self.filter.textChanged,
            self.kind.currentIndexChanged,
        ):
            signal.connect(self._refill)
        controller.state.selection_changed.connect(self._follow)

    def _refill(self) -> None:
        shown, kind, words = (
            self._controller.state.sample_view,
            self.kind.currentText(),
            self.filter.text().casefold().split(),
        )
        self.listed, self._probes, rows, self._following = [], [], [], True
        if shown and shown.sample.summary and kind == "Single probes":
            self._probes = list(shown.sample.summary.candidates)
            rows = [
                [
                    Cell(probe.probe),
                    _place(probe),
                    _number(probe.log2, "+.2f"),
                    Cell("One extreme probe is not a call."),
                ]
                for probe in self._probes
            ]
            self.table.fill(("Probe", "Position", "log2", ""), rows)
        elif shown:
            for finding, annotation in zip(shown.sample.findings, shown.case.annotations, strict=True):
                wanted = {
                    "Reported": finding.reported,
                    "Gains": finding.call.is_gain,
                    "Losses": not finding.call.is_gain,
                }
                row = _row(finding, annotation, self._controller.state.theme)
                text = " ".join(cell.text for cell in row).casefold() if words else ""
                if wanted.get(kind, True) and all(word in text for word in words):
                    self.listed.append(finding)
                    rows.append(row)
            self.table.fill(list(COLUMNS), rows, list(COLUMNS.values()))
            for column in range(len(COLUMNS)):
                self.table.setColumnHidden(column, not any(row[column].text for row in rows))
        if self._probes:
            for column in range(4):
                self.table.showColumn(column)
        filtered = shown is not None and (bool(shown.sample.findings) or kind == "Single probes")
        self.empty.setText("Nothing matches the filter." if filtered else f"{shown.sample.outcome}." if shown else "")
        self._pages.setCurrentIndex(not rows)
        self._follow()

    def _follow(self) -> None:
        self._following = True
        if not self._probes:
            self.table.select_rows([self.listed.index(f) for f in self._controller.state.selection if f in self.listed])
        self._following = False

    def _chosen(self) -> None:
        state, rows = self._controller.state, self.table.selected_rows()
        if self._following or self.table.cells.rowCount() != len(self._probes or self.listed):
            return
        if self._probes:
            if rows:
                state.set_range(state.with_margin(self._probes[rows[0]]))
        else:
            state.select([self.listed[row] for row in rows], zoom=len(rows) == 1)

    def step(self, by: int) -> None:
        """To the next call as the table lists them."""
        findings = [self.listed[row] for row in self.table.cells.order] if self.listed else []
        if findings:
            selected = [findings.index(finding) for finding in self._controller.state.selection if finding in findings]
            place = (selected[0] + by) % len(findings) if selected else min(by, 0)
            self._controller.state.select([findings[place]], zoom=True)

    def _menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([*self._controller.call_actions(), self._controller.actions["type call"]])
        menu.popup(self.table.viewport().mapToGlobal(point))
