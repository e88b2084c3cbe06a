"""A sample's details, its sign-off, and reopening."""

from PySide6.QtWidgets import QLineEdit

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.samples import Details, Sample
from cghdesk.storage.store import Project
from cghdesk.workflow import signing


class DetailsDialog(Form):
    def __init__(self, controller: Controller, sample: Sample) -> None:
        super().__init__(controller, "Sample Details", "Save", "These go into the report.")
        self._key, details = sample.id, sample.details
        self.name = self.add_row("Name", QLineEdit(sample.name))
        self.identifier = self.add_row("Identifier", QLineEdit(details.identifier))
        self.specimen = self.add_row("Specimen", QLineEdit(details.specimen))
        self.indication = self.add_row("Indication", text_box(details.indication, 2))
        self.conclusion = self.add_row("Conclusion and advice", text_box(details.conclusion, 5))

    def submit(self) -> None:
        texts = (
            self.identifier.text(),
            self.specimen.text(),
            self.indication.toPlainText(),
            self.conclusion.toPlainText(),
        )
        name, details = self.name.text(), Details(*(text.strip() for text in texts))
        self.submit_change(lambda project: signing.describe(project, self._key, name, details))


class SignOffDialog(Form):
    def __init__(self, controller: Controller, shown: SampleView) -> None:
        super().__init__(controller, "Sign Off", "Sign Off", "Signing locks the settings, the calls and the details.")
        self._sample, concerns = shown.sample, signing.concerns(shown.sample)
        self.add_row("Sample", plain_label(shown.sample.name, bold=True, wrap=True))
        self.add_row("Result", plain_label(shown.sample.outcome, wrap=True))
        self.add_row("ISCN", plain_label(shown.case.iscn.replace("),", "), ")[:600] or "None", wrap=True))
        if concerns:
            self.add_row("Needs a note", plain_label("\n".join(concerns[:12]), wrap=True))
        self.analyst = self.add_row("Analyst", QLineEdit(controller.analyst))
        self.note = self.add_row("Note", text_box())
        self.show_problem(signing.obstacle(shown.sample))
        self.ok.setEnabled(not signing.obstacle(shown.sample))

    def submit(self) -> None:
        analyst, note = self.analyst.text(), self.note.toPlainText()
        self.submit_change(lambda project: signing.sign_off(project, self._sample, analyst, note))


class ReopenDialog(Form):
    def __init__(self, controller: Controller, sample: Sample) -> None:
        super().__init__(
            controller, "Reopen", "Reopen", f"{sample.name} is signed off. The reason goes into its history."
        )
        self._key = sample.id
        self.reason = self.add_row("Reason", text_box())

    def submit(self) -> None:
        reason = self.reason.toPlainText()
        self.submit_change(lambda project: signing.reopen(project, self._key, reason))


class AnalystDialog(Form):
    def __init__(self, controller: Controller) -> None:
        super().__init__(
            controller, "Your Name", "Save", "The history and sign-offs carry this name. Without one, your login name."
        )
        self.name = self.add_row("Name", QLineEdit(controller.analyst))

    def submit(self) -> None:
        self.controller.preferences.set("analyst", self.name.text().strip())
        project: Project | None = self.controller.state.project
        if project:
            project.user = self.controller.analyst
        self.accept()
