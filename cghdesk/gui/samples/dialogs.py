"""A sample's details, its sign-off, and reopening."""

from PySide6.QtWidgets import QLineEdit

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.gui.widgets.text import label
from cghdesk.model.samples import Details, Sample
from cghdesk.storage.store import Project
from cghdesk.workflow import signing


class DetailsDialog(Form):
    def __init__(self, controller: Controller, sample: Sample) -> None:
        super().__init__(controller, "Sample Details", "Save", "These go into the report.")
        self._key, details = sample.id, sample.details
        self.name = self.row("Name", QLineEdit(sample.name))
        self.identifier = self.row("Identifier", QLineEdit(details.identifier))
        self.specimen = self.row("Specimen", QLineEdit(details.specimen))
        self.indication = self.row("Indication", text_box(details.indication, 2))
        self.conclusion = self.row("Conclusion and advice", text_box(details.conclusion, 5))

    def submit(self) -> None:
        texts = (
            self.identifier.text(),
            self.specimen.text(),
            self.indication.toPlainText(),
            self.conclusion.toPlainText(),
        )
        name, details = self.name.text(), Details(*(text.strip() for text in texts))
        self.change(lambda project: signing.describe(project, self._key, name, details))


class SignOffDialog(Form):
    def __init__(self, controller: Controller, shown: SampleView) -> None:
        super().__init__(controller, "Sign Off", "Sign Off", "Signing locks the settings, the calls and the details.")
        self._sample, concerns = shown.sample, signing.concerns(shown.sample)
        self.row("Sample", label(shown.sample.name, bold=True, wrap=True))
        self.row("Result", label(shown.sample.outcome, wrap=True))
        self.row("ISCN", label(shown.case.iscn.replace("),", "), ")[:600] or "None", wrap=True))
        if concerns:
            self.row("Needs a note", label("\n".join(concerns[:12]), wrap=True))
        self.analyst = self.row("Analyst", QLineEdit(controller.analyst))
        self.note = self.row("Note", text_box())
        self.say(signing.obstacle(shown.sample))
        self.ok.setEnabled(not signing.obstacle(shown.sample))

    def submit(self) -> None:
        analyst, note = self.analyst.text(), self.note.toPlainText()
        self.change(lambda project: signing.sign_off(project, self._sample, analyst, note))


class ReopenDialog(Form):
    def __init__(self, controller: Controller, sample: Sample) -> None:
        super().__init__(
            controller, "Reopen", "Reopen", f"{sample.name} is signed off. The reason goes into its history."
        )
        self._key = sample.id
        self.reason = self.row("Reason", text_box())

    def submit(self) -> None:
        reason = self.reason.toPlainText()
        self.change(lambda project: signing.reopen(project, self._key, reason))


class AnalystDialog(Form):
    def __init__(self, controller: Controller) -> None:
        super().__init__(
            controller, "Your Name", "Save", "The history and sign-offs carry this name. Without one, your login name."
        )
        self.name = self.row("Name", QLineEdit(controller.analyst))

    def submit(self) -> None:
        self.controller.preferences.set("analyst", self.name.text().strip())
        project: Project | None = self.controller.state.project
        if project:
            project.user = self.controller.analyst
        self.accept()
