"""Signing a sample off, and reopening it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QTextBrowser

from cghdesk.gui.controller import Controller
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.gui.widgets.text import titled_paragraph
from cghdesk.model.cases import Case
from cghdesk.model.ranking import ranked
from cghdesk.model.samples import Sample
from cghdesk.workflow.review.signing import Signing

_MIN_WIDTH = 640  # pixels
_SUMMARY_LINES = 12


class SignOffDialog(Form):
    def __init__(self, controller: Controller, signing: Signing, case: Case) -> None:
        sample = self._sample = case.sample
        about = "Signing locks the settings, the calls and the details, and stores the report."
        if sample.earlier_versions:
            about += f" It will be an amended report, version {sample.version}."
        super().__init__(controller, "Sign Off", "Sign Off", about)
        self.setMinimumWidth(_MIN_WIDTH)
        self.analyst = self.add_row("Analyst", QLineEdit(controller.analyst))
        self.note = self.add_row("Note", text_box())
        self.summary = QTextBrowser()
        self.summary.setAccessibleName("What is signed")
        self.summary.setMinimumHeight(_SUMMARY_LINES * self.fontMetrics().lineSpacing())
        self.summary.setHtml(_summary_html(case, signing.concerns(sample), controller.state.theme))
        self.column.insertWidget(1, self.summary, stretch=1)
        obstacle = signing.obstacle(sample)
        self.show_problem(obstacle)
        self.ok.setEnabled(not obstacle)

    def submit(self) -> None:
        analyst = self.analyst.text()
        note = self.note.toPlainText()
        if analyst.strip():
            self.controller.set_analyst(analyst.strip())
        self.submit_change(lambda bench: bench.signing.sign_off(self._sample, analyst, note))


def _summary_html(case: Case, concerns: Sequence[str], theme: Theme) -> str:
    """All that is being signed. Nothing is cut short: a long one scrolls."""
    sample = case.sample
    paragraphs = [titled_paragraph(sample.name, f"{sample.verdict.label}. {sample.outcome}.", theme.text, ":")]
    paragraphs += [titled_paragraph("Needs a note", concern, theme.review, ":") for concern in concerns]
    for finding in ranked(finding for finding in sample.findings if finding.reportable):
        classification = finding.assessment.classification
        text = f"{finding.name}, {classification or 'NOT CLASSIFIED'}"
        paragraphs.append(titled_paragraph("Reported", text, theme.text if classification else theme.review, ":"))
    for title, text in (("Conclusion", sample.details.conclusion), ("Recommendation", sample.details.recommendation)):
        if text:
            paragraphs.append(titled_paragraph(title, text, theme.text, ":"))
    paragraphs.append(titled_paragraph("ISCN", case.iscn or "None", theme.text, ":"))
    return "".join(paragraphs)


class ReopenDialog(Form):
    def __init__(self, controller: Controller, sample: Sample) -> None:
        about = f"The signed report of {sample.name} is kept. The next one will be marked amended, with this reason."
        super().__init__(controller, "Reopen", "Reopen", about)
        self._key = sample.id
        self.reason = self.add_row("Reason", text_box())

    def submit(self) -> None:
        reason = self.reason.toPlainText()
        self.submit_change(lambda bench: bench.signing.reopen(self._key, reason))
