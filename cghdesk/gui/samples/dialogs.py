"""Signing a sample off, checking it, and reopening it."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtWidgets import QLineEdit, QTextBrowser

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import whole_name
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.gui.widgets.text import titled_paragraph
from cghdesk.model.cases import Case
from cghdesk.model.errors import SettingsError
from cghdesk.model.ranking import ranked
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.workflow.laboratory.signatures import current_signature_policy
from cghdesk.workflow.review.signing import Signing

_MIN_WIDTH = 640  # pixels
_SUMMARY_LINES = 12


class SignOffDialog(Form):
    def __init__(self, controller: Controller, signing: Signing, case: Case) -> None:
        sample = self._sample = case.sample
        about = "Signing locks the settings, the calls and the details, and stores the report."
        if sample.earlier_versions:
            about += f" It will be an amended report, version {sample.version}."
        with suppress(SettingsError):  # signing will say so
            if current_signature_policy().needs_check:
                about += " A colleague must then check it."
        super().__init__(controller, "Sign Off", "Sign Off", about)
        self.setMinimumWidth(_MIN_WIDTH)
        self.analyst = self.add_row("Analyst", QLineEdit(controller.analyst))
        self.note = self.add_row("Note, printed in the report", text_box())
        theme = controller.state.theme
        summary = _summary_html(case, signing.concerns(sample), theme)
        counts = controller.state.lab_counts
        if any(finding.call not in counts for finding in sample.findings):
            summary += titled_paragraph("Laboratory", "Its earlier cases are unavailable.", theme.review, ":")
        self.summary = _add_summary(self, summary)
        obstacle = signing.obstacle(sample)
        self.show_problem(obstacle)
        self.ok.setEnabled(not obstacle)

    def submit(self) -> None:
        analyst = self.analyst.text()
        note = self.note.toPlainText()
        if analyst.strip():
            self.controller.set_analyst(analyst.strip())
        self.submit_change(lambda bench: bench.signing.sign_off(self._sample, analyst, note))


class CheckDialog(Form):
    def __init__(self, controller: Controller, signing: Signing, case: Case) -> None:
        sample = self._sample = case.sample
        assert sample.signed is not None
        about = f"{sample.signed.analyst} has signed this. Your signature authorises the report as it stands."
        super().__init__(controller, "Check", "Authorise", about)
        self.setMinimumWidth(_MIN_WIDTH)
        is_analysts = controller.analyst == sample.signed.analyst  # as on a computer that both use
        self.checker = self.add_row("Checker", QLineEdit("" if is_analysts else controller.analyst))
        self.note = self.add_row("Note, printed in the report", text_box())
        theme = controller.state.theme
        note = (
            titled_paragraph("The analyst's note", sample.signed.note, theme.review, ":") if sample.signed.note else ""
        )
        self.summary = _add_summary(self, _summary_html(case, signing.concerns(sample), theme, "Concern") + note)
        obstacle = signing.obstacle_to_check(sample)
        self.show_problem(obstacle)
        self.ok.setEnabled(not obstacle)

    def submit(self) -> None:
        checker = self.checker.text()
        note = self.note.toPlainText()
        if checker.strip():
            self.controller.set_analyst(checker.strip())
        self.submit_change(lambda bench: bench.signing.check(self._sample, checker, note))


def _add_summary(form: Form, html: str) -> QTextBrowser:
    summary = QTextBrowser()
    summary.setAccessibleName("What is signed")
    summary.setMinimumHeight(_SUMMARY_LINES * form.fontMetrics().lineSpacing())
    summary.setHtml(html)
    form.column.insertWidget(1, summary, stretch=1)
    return summary


def _reported(sample: Sample) -> list[list[Finding]]:
    """The leading finding first. The parts of one finding stand together, as far as they have one class."""
    by_line: dict[object, list[Finding]] = {}
    for finding in ranked(finding for finding in sample.findings if finding.reportable):
        by_line.setdefault((finding.part_of or finding.call, finding.assessment.classification), []).append(finding)
    return list(by_line.values())


def _summary_html(case: Case, concerns: Sequence[str], theme: Theme, concern_title: str = "Needs a note") -> str:
    """All that is being signed. Nothing is cut short: a long one scrolls."""
    sample = case.sample
    paragraphs = [titled_paragraph(sample.name, f"{sample.verdict.label}. {sample.outcome}.", theme.text, ":")]
    paragraphs += [titled_paragraph(concern_title, concern, theme.review, ":") for concern in concerns]
    for parts in _reported(sample):
        classification = parts[0].assessment.classification
        name = whole_name(parts) if len(parts) > 1 else parts[0].name
        text = f"{name}, {classification or 'NOT CLASSIFIED'}"
        paragraphs.append(titled_paragraph("Reported", text, theme.text if classification else theme.review, ":"))
    for title, text in (("Conclusion", sample.details.conclusion), ("Recommendation", sample.details.recommendation)):
        if text:
            paragraphs.append(titled_paragraph(title, text, theme.text, ":"))
    paragraphs.append(titled_paragraph("ISCN", case.iscn or "None", theme.text, ":"))
    return "".join(paragraphs)


class ReopenDialog(Form):
    def __init__(self, controller: Controller, sample: Sample) -> None:
        about = f"The signed report of {sample.name} is kept. The next one will be marked amended, with this reason."
        verb = "Reopen"
        if not sample.is_authorised:
            about = f"{sample.name} loses its first signature, and shows this reason until it is signed again."
            verb = "Send Back"
        super().__init__(controller, verb, verb, about)
        self._key = sample.id
        self.reason = self.add_row("Reason", text_box())

    def submit(self) -> None:
        reason = self.reason.toPlainText()
        self.submit_change(lambda bench: bench.signing.reopen(self._key, reason))
