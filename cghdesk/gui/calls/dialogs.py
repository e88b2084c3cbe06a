"""A call's edges, type, class and comment, and a new call by its position."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox

from cghdesk.gui.controller import Controller
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.widgets.fields import choice_box, show_value
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.model.calls import CallType
from cghdesk.model.errors import InputError
from cghdesk.model.outcome import describe
from cghdesk.model.regions import Region
from cghdesk.model.review import INHERITANCE, Finding, classes_for
from cghdesk.workflow.workbench import Workbench

_AS_MEASURED = "From the probes"
_MEASURED_COPIES = -1  # the spin box's lowest value, which it shows as _AS_MEASURED
_MOST_COPIES = 999
_SWITCH_POSITIONS = {None: "", True: "yes", False: "no"}


class AddCallDialog(Form):
    def __init__(self, controller: Controller, sample_view: SampleView) -> None:
        about = "The call snaps to the probes inside this range. They decide whether it is a gain or a loss."
        if sample_view.plot_data and sample_view.plot_data.alleles:
            about = "The call snaps to the markers inside this range. Their ratios and alleles decide its type."
        super().__init__(controller, "Add a Call", "Add", about)
        self._sample_view = sample_view
        self.position = self.add_row("Position", QLineEdit(controller.state.range.locus))
        self.position.selectAll()

    def submit(self) -> None:
        key = self._sample_view.sample.id
        region = self._sample_view.find_place(self.position.text())
        self.submit_change(lambda bench: bench.review.add(key, region))


class CallDialog(Form):
    def __init__(self, controller: Controller, sample_view: SampleView, finding: Finding) -> None:
        about = describe(finding, sample_view.case.annotation_of(finding))
        super().__init__(controller, "Edit the Call", "Save", about)
        self._sample_view = sample_view
        self._finding = finding
        self.position = self.add_row("Position", QLineEdit(finding.call.locus))
        self.call_type = self.add_row("Type", self._type_box())
        self.copies = self.add_row("Copies", self._copies_box())
        self.cells = self.add_row("Share of cells", self._cells_box())
        for box in (self.call_type, self.copies):  # a copy-neutral finding keeps both
            self.fields.setRowVisible(box, not finding.call.is_neutral)
        self.classification = self.add_row("Class", self._class_box())
        self.reportable = self.add_row("Reportable", self._reportable_box())
        self.inheritance = self.add_row("Inheritance", self._inheritance_box())
        self.comment = self.add_row("Comment", text_box(finding.assessment.comment, lines=4))
        self.comment.setPlaceholderText("It is exported, and printed in the report if the call is reported.")
        self.comment.setFocus()

    def _type_box(self) -> QComboBox:
        direction = self._finding.call.direction
        types = {each.value: each.label.capitalize() for each in CallType if each.direction is direction}
        box = choice_box({"": _AS_MEASURED} | types)
        edit = self._finding.edit
        if edit and edit.type:
            show_value(box, edit.type.value)
        return box

    def _copies_box(self) -> QSpinBox:
        box = QSpinBox(minimum=_MEASURED_COPIES, maximum=_MOST_COPIES)
        box.setSpecialValueText(_AS_MEASURED)
        edit = self._finding.edit
        box.setValue(_MEASURED_COPIES if edit is None or edit.copy_number is None else edit.copy_number)
        return box

    def _cells_box(self) -> QSpinBox:
        box = QSpinBox(minimum=0, maximum=100, suffix="%")
        box.setSpecialValueText(_AS_MEASURED)
        edit = self._finding.edit
        box.setValue(round(100 * (edit.cell_fraction or 0)) if edit else 0)
        return box

    def _class_box(self) -> QComboBox:
        """A class from before a change of preset stays on offer."""
        own_class = self._finding.assessment.classification
        classes = (*classes_for(self._sample_view.sample.kind), own_class)
        box = choice_box({"": "Not classified"} | {name: name.capitalize() for name in classes if name})
        show_value(box, own_class)
        return box

    def _reportable_box(self) -> QComboBox:
        box = choice_box({"": "By its class, or else by triage", "yes": "Yes", "no": "No"})
        show_value(box, _SWITCH_POSITIONS[self._finding.assessment.reportable])
        return box

    def _inheritance_box(self) -> QComboBox:
        choices = {code: f"{meaning.capitalize()} ({code})" for code, meaning in INHERITANCE.items()}
        box = choice_box({"": "Not known"} | choices)
        show_value(box, self._finding.assessment.inheritance)
        return box

    def _new_region(self) -> Region | None:
        """None when the position was left as it was."""
        call = self._finding.call
        if self.position.text() == call.locus:
            return None
        region = self._sample_view.find_place(self.position.text())
        if not region.overlap(call):
            raise InputError("The new position must overlap the call. To call another place, add a call there.")
        return region

    def submit(self) -> None:
        key = self._sample_view.sample.id
        finding = self._finding
        region = self._new_region()
        call_type = CallType(self.call_type.currentData()) if self.call_type.currentData() else None
        copy_number = None if self.copies.value() == _MEASURED_COPIES else self.copies.value()
        cell_fraction = self.cells.value() / 100 or None
        assessment = replace(
            finding.assessment,
            classification=self.classification.currentData(),
            reportable=self.reportable.currentData() == "yes" if self.reportable.currentData() else None,
            inheritance=self.inheritance.currentData(),
            comment=self.comment.toPlainText().strip(),
        )

        def assess(bench: Workbench) -> None:
            bench.review.assess(
                key,
                finding,
                assessment,
                call_type=call_type,
                copy_number=copy_number,
                cell_fraction=cell_fraction,
                region=region,
            )

        self.submit_change(assess)
