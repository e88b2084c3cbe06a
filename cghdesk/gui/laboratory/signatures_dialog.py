"""Whether the laboratory asks for one signature or two."""

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.fields import choice_box, show_value
from cghdesk.gui.widgets.form import Form
from cghdesk.workflow.laboratory.signatures import SignaturePolicy, current_signature_policy, save_signature_policy

_CHOICES = {"one": "One: the analyst's", "two": "Two: the analyst's and a checker's"}


class SignaturesDialog(Form):
    def __init__(self, controller: Controller) -> None:
        about = (
            "With two, a report is authorised only once it has been checked under another account of the computer, or "
            "another role of the database server. Samples that are already signed stay as they are."
        )
        super().__init__(controller, "Signatures", "Save", about)
        self.signatures = self.add_row("Signatures", choice_box(_CHOICES))
        with self.showing_problems():
            show_value(self.signatures, "two" if current_signature_policy().needs_check else "one")

    def submit(self) -> None:
        save_signature_policy(SignaturePolicy(needs_check=self.signatures.currentData() == "two"))
        self.accept_shared_setting()
