"""A call's edges, type, class and comment, and a new call by its position."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QSpinBox

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.fields import choice_box, show_value
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.interpretation.places import find_place
from cghdesk.model.calls import CallType
from cghdesk.model.errors import InputError
from cghdesk.model.outcome import describe
from cghdesk.model.presets import SampleKind
from cghdesk.model.regions import Region
from cghdesk.model.review import CLASSES, INHERITANCE, TIERS, Finding


def place_of(text: str, shown: SampleView) -> Region:
    region = find_place(text, shown.genome)
    if region is None:
        known = "a gene, a band or " if shown.genome else "a chromosome or "
        raise InputError(f"'{text.strip()[:60]}' was not found. Type {known}a position such as chr7:1,000-2,000.")
    if shown.plot_data is None or region.chrom not in shown.plot_data.axis.lengths:
        raise InputError(f"This sample has no probes on {region.chrom}.")
    return region


class AddCallDialog(Form):
    def __init__(self, controller: Controller, shown: SampleView) -> None:
        about = "The call snaps to the probes inside this range. They decide whether it is a gain or a loss."
        super().__init__(controller, "Add a Call", "Add", about)
        self._shown = shown
        self.position = self.add_row("Position", QLineEdit(controller.state.range.locus))
        self.position.selectAll()

    def submit(self) -> None:
        region, key = place_of(self.position.text(), self._shown), self._shown.sample.id
        self.submit_change(lambda project: self.controller.tools(project)[1].apply(key, workflow.review.add(region)))


class CallDialog(Form):
    def __init__(self, controller: Controller, shown: SampleView, finding: Finding) -> None:
        annotation = shown.case.annotations[shown.sample.findings.index(finding)]
        super().__init__(controller, "Edit the Call", "Save", describe(finding, annotation))
        self._shown, self._finding = shown, finding
        call, edit, assessment = finding.call, finding.edit, finding.assessment
        kinds = {kind.value: kind.label.capitalize() for kind in CallType if kind.direction is call.direction}
        scale = TIERS if shown.sample.kind is SampleKind.TUMOUR else CLASSES
        classes = {name: name.capitalize() for name in (*scale, assessment.classification) if name}
        self.position = self.add_row("Position", QLineEdit(call.locus))
        self.kind = self.add_row("Type", choice_box({"": "From the probes"} | kinds))
        self.copies = self.add_row("Copies", QSpinBox(minimum=-1, maximum=999))
        self.copies.setSpecialValueText("From the probes")
        self.classification = self.add_row("Class", choice_box({"": "Not classified"} | classes))
        origins = {code: f"{meaning.capitalize()} ({code})" for code, meaning in INHERITANCE.items()}
        self.inheritance = self.add_row("Inheritance", choice_box({"": "Not known"} | origins))
        self.comment = self.add_row("Comment", text_box(assessment.comment, 4))
        show_value(self.kind, str((edit and edit.type) or ""))
        self.copies.setValue(-1 if edit is None or edit.copy_number is None else edit.copy_number)
        show_value(self.classification, assessment.classification)
        show_value(self.inheritance, assessment.inheritance)
        self.comment.setFocus()

    def submit(self) -> None:
        finding, key = self._finding, self._shown.sample.id
        region = place_of(self.position.text(), self._shown) if self.position.text() != finding.call.locus else None
        if region and not region.overlap(finding.call):
            raise InputError("The new position must overlap the call. To call another place, add a call there.")
        assessment = replace(
            finding.assessment,
            classification=self.classification.currentData(),
            inheritance=self.inheritance.currentData(),
            comment=self.comment.toPlainText().strip(),
        )
        kind, copies = (
            CallType(self.kind.currentData()) if self.kind.currentData() else None,
            None if self.copies.value() < 0 else self.copies.value(),
        )
        self.submit_change(
            lambda project: self.controller.tools(project)[1].apply(
                key, workflow.review.assess(finding, assessment, kind, copies, region)
            )
        )
