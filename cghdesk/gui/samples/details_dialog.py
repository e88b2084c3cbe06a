"""A sample's name, its patient and referral, and the analyst's conclusion."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit

from cghdesk.genome.knowledge import Knowledge
from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.fields import choice_box, show_value
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.gui.widgets.table import Index
from cghdesk.model.errors import SettingsError
from cghdesk.model.presets import SampleKind
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.samples import Sample
from cghdesk.workflow.laboratory.report_template import current_template
from cghdesk.workflow.reporting.first_page import stock_advice

_MIN_WIDTH = 620  # pixels
_LINES = {
    "identifier": "Identifier",
    "patient_id": "Patient's ID",
    "patient_name": "Patient's name",
    "birth_date": "Date of birth",
    "referrer": "Referrer",
    "family": "Family",
    "relation": "Relation",
    "cycle": "Cycle",
    "group": "Group",
    "specimen": "Specimen",
}


class _TermCompleter(QCompleter):
    """Completes the last of the terms in a line."""

    def __init__(self, line: QLineEdit) -> None:
        super().__init__(line)
        self._line = line
        self.terms = QStringListModel(self)
        self.setModel(self.terms)
        self.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setFilterMode(Qt.MatchFlag.MatchContains)
        line.setCompleter(self)

    def splitPath(self, path: str) -> list[str]:
        return [path.rpartition(";")[2].strip()]

    def pathFromIndex(self, index: Index) -> str:
        earlier, separator, _ = self._line.text().rpartition(";")
        return f"{earlier}{separator} {index.data()}".strip()


def _term_texts(knowledge: Knowledge) -> list[str]:
    """The shortest first, for those are the broad ones that a referral uses."""
    return sorted((f"{name} ({term})" for term, name in knowledge.ontology.names.items()), key=len)


def _normal_box(tumour: Sample, samples: Sequence[Sample]) -> QComboBox:
    own = tumour.details.matched_normal
    names = [own, *(sample.name for sample in samples if sample.id != tumour.id and sample.has_probes)]
    box = choice_box({"": "None"} | {name: name for name in names if name})
    show_value(box, own)
    return box


class DetailsDialog(Form):
    def __init__(self, controller: Controller, sample_view: SampleView) -> None:
        about = "The patient's name and date of birth leave only in the report, or when you ask for them."
        super().__init__(controller, "Sample Details", "Save", about)
        self.setMinimumWidth(_MIN_WIDTH)
        sample = sample_view.sample
        self._key = sample.id
        details = self._details = sample.details
        template = ReportTemplate()
        with suppress(SettingsError):  # the report will say so
            template = current_template()
        self.name = self.add_row("Name", QLineEdit(sample.name))
        self.lines = {field: self.add_row(title, QLineEdit(getattr(details, field))) for field, title in _LINES.items()}
        self.identifier = self.lines["identifier"]
        self.lines["patient_id"].setPlaceholderText("The same in all of one person's samples")
        self.matched_normal = _normal_box(sample, sample_view.cohort.samples)
        if sample.kind is SampleKind.TUMOUR:
            self.add_row("Matched normal", self.matched_normal)
        self.indication = self.add_row("Indication", text_box(details.indication, lines=2))
        self.phenotype = self.add_row("HPO terms", QLineEdit(details.phenotype))
        self.phenotype.setPlaceholderText("Names or IDs, with semicolons between: Seizure; HP:0000175")
        self.conclusion = self.add_row("Conclusion", text_box(details.conclusion, lines=4))
        self._add_stock_conclusions(template)
        self.recommendation = self.add_row("Recommendation", text_box(details.recommendation, lines=3))
        self.recommendation.setPlaceholderText(stock_advice(sample, template))
        self._completer = _TermCompleter(self.phenotype)
        if knowledge := sample_view.genome.knowledge if sample_view.genome else None:
            controller.extras.submit(Job(lambda _: _term_texts(knowledge), on_done=self._offer_terms))

    def _offer_terms(self, terms: list[str]) -> None:
        if self.is_open:
            self._completer.terms.setStringList(terms)

    def _add_stock_conclusions(self, template: ReportTemplate) -> None:
        texts = {line.strip(): line.strip() for line in template.stock_conclusions.splitlines() if line.strip()}
        if texts:
            self.stock = self.add_row("", choice_box({"": "Add a stock text to the conclusion…"} | texts))
            self.stock.activated.connect(self._add_stock_text)

    def _add_stock_text(self) -> None:
        if text := self.stock.currentData():
            self.conclusion.appendPlainText(text)
            self.stock.setCurrentIndex(0)

    def submit(self) -> None:
        name = self.name.text()
        lines: dict[str, Any] = {field: line.text().strip() for field, line in self.lines.items()}
        details = replace(
            self._details,
            indication=self.indication.toPlainText().strip(),
            matched_normal=self.matched_normal.currentData(),
            phenotype=self.phenotype.text().strip(),
            conclusion=self.conclusion.toPlainText().strip(),
            recommendation=self.recommendation.toPlainText().strip(),
            **lines,
        )
        self.submit_change(lambda bench: bench.details.change(self._key, name, details))
