"""The laboratory's triage rule."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QPlainTextEdit, QPushButton, QVBoxLayout, QWidget

from cghdesk.genome.build import Genome
from cghdesk.gui.controller import Controller
from cghdesk.gui.runtime.jobs import Job
from cghdesk.gui.widgets.fields import show_value
from cghdesk.gui.widgets.form import Form, text_box
from cghdesk.gui.widgets.messages import choose_file
from cghdesk.gui.widgets.number_box import NumberBox
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.settings import Field
from cghdesk.model.triage import OwnRegion, TriageRule
from cghdesk.workflow.laboratory.triage_rule import (
    LEAST_COMMON_FREQUENCY,
    current_rule,
    read_regions,
    regions_in_bed,
    regions_text,
    save_rule,
)

_MIN_WIDTH = 620  # pixels
_KB = 1000
_PERCENT = 100
_SIZE_FIELD = Field(0, "", "", unit="kb", limits=(0, 300_000))
_FREQUENCY_FIELD = Field(1.0, "", "", unit="%", limits=(LEAST_COMMON_FREQUENCY * _PERCENT, _PERCENT))
_SIZES = {
    "largest_common": "Fold no call larger than",
    "large_loss": "Report losses from",
    "large_gain": "Report gains from",
    "small_loss": "Set aside losses under",
    "small_gain": "Set aside gains under",
}
_REGION_LISTS = {"reported_regions": "Always report", "harmless_regions": "Fold as harmless"}
_EXAMPLES = {"reported_regions": "NRXN1 loss", "harmless_regions": "chr15:32,019,621-32,445,405 gain CHRNA7"}


class TriageDialog(Form):
    def __init__(self, controller: Controller, genome: Genome | None) -> None:
        """The regions that are shown are those of `genome`. Those of other builds are kept."""
        about = "The rule sorts this project's unsigned samples now, and every sample that the laboratory analyses."
        super().__init__(controller, "Triage Rule", "Save", about)
        self.setMinimumWidth(_MIN_WIDTH)
        self._genome = genome
        self.fold_common = self.add_row("", QCheckBox("Fold common variants away"))
        self.fold_by_laboratory = self.add_row("", QCheckBox("Also those common only among the laboratory's cases"))
        self.frequency = self.add_row("Common from a frequency of", NumberBox(_FREQUENCY_FIELD))
        self.sizes = {field: self.add_row(title, NumberBox(_SIZE_FIELD)) for field, title in _SIZES.items()}
        note = "Size alone never sets aside a call that touches a disease gene or a dosage-sensitive region."
        self.add_row("", plain_label(note, faint=True, wrap=True))
        self.regions: dict[str, QPlainTextEdit] = {}
        if genome:
            for field, title in _REGION_LISTS.items():
                self.fields.addRow(f"{title}, on {genome.name}", self._region_editor(field, genome))
        else:
            self.add_row("Own regions", plain_label("Show a sample to edit the regions of its build.", faint=True))
        restore = self.buttons.addButton("Default Limits", QDialogButtonBox.ButtonRole.ResetRole)
        restore.clicked.connect(lambda: self._show_limits(TriageRule()))
        self._rule = TriageRule()
        with self.showing_problems():
            self._rule = current_rule()
        self._show_limits(self._rule)
        for field, box in self.regions.items():
            box.setPlainText(regions_text([each for each in getattr(self._rule, field) if self._is_shown(each)]))

    def _is_shown(self, region: OwnRegion) -> bool:
        return self._genome is not None and region.build == self._genome.name

    def _region_editor(self, field: str, genome: Genome) -> QWidget:
        box = self.regions[field] = text_box(lines=4)
        box.setAccessibleName(_REGION_LISTS[field])
        box.setPlaceholderText(f"A line for each, such as:\n{_EXAMPLES[field]}")
        button = QPushButton("Add from a BED File…", autoDefault=False)
        button.clicked.connect(
            lambda: choose_file(self, "BED File", "All files (*)", partial(self._read_bed, box, genome))
        )
        editor = QWidget()
        column = QVBoxLayout(editor)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(box)
        column.addWidget(button)
        return editor

    def _read_bed(self, box: QPlainTextEdit, genome: Genome, path: Path) -> None:
        def show(regions: Sequence[OwnRegion]) -> None:
            if self.is_open:
                box.appendPlainText(regions_text(regions))

        self.controller.extras.submit(Job(lambda _: regions_in_bed(path, genome), on_done=show))

    def _show_limits(self, rule: TriageRule) -> None:
        self.fold_common.setChecked(rule.fold_common)
        self.fold_by_laboratory.setChecked(rule.fold_by_laboratory)
        show_value(self.frequency, round(rule.common_frequency * _PERCENT, 6))
        for field, box in self.sizes.items():
            show_value(box, getattr(rule, field) // _KB)

    def submit(self) -> None:
        changes: dict[str, Any] = {field: round(box.value()) * _KB for field, box in self.sizes.items()}
        changes["fold_common"] = self.fold_common.isChecked()
        changes["fold_by_laboratory"] = self.fold_by_laboratory.isChecked()
        changes["common_frequency"] = self.frequency.value() / _PERCENT
        if genome := self._genome:
            for field, box in self.regions.items():
                of_other_builds = [each for each in getattr(self._rule, field) if not self._is_shown(each)]
                typed = read_regions(box.toPlainText(), genome, needs_direction=field == "harmless_regions")
                changes[field] = (*of_other_builds, *typed)
        save_rule(replace(self._rule, **changes))
        self.accept_shared_setting()
        self.controller.follow_triage_changes()
