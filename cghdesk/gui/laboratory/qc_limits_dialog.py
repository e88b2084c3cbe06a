"""The laboratory's QC limits for one preset."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QGridLayout, QWidget

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.fields import setting_editor, show_value
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import SettingsError
from cghdesk.model.presets import PRESET_TITLES
from cghdesk.model.progress import Progress
from cghdesk.model.settings import Value
from cghdesk.storage.store import Project
from cghdesk.workflow.qc_limits import save_limits, with_own_limits


class QcLimitsDialog(Form):
    def __init__(self, controller: Controller, preset: str) -> None:
        about = f"Every sample that is given the {PRESET_TITLES[preset].lower()} preset from now on takes these limits."
        super().__init__(controller, f"QC Limits: {PRESET_TITLES[preset]}", "Save", about)
        self._preset, self.limits = preset, dict[str, Value]()
        self._editors: dict[str, QWidget] = {}
        grid = QGridLayout()
        for column, title in enumerate(("", "Review beyond", "Fail beyond")):
            grid.addWidget(plain_label(title, bold=True), 0, column)
        fields = {key: field for key, field in workflow.methods.section_fields("qc", {}).items() if field.limits}
        for number, (key, field) in enumerate(fields.items()):
            self._editors[key] = setting_editor(key, field, partial(self.limits.__setitem__, key))
            grid.addWidget(self._editors[key], 1 + number // 2, 1 + number % 2)
            if number % 2:
                grid.addWidget(plain_label(field.label.partition(":")[0]), 1 + number // 2, 0)
        self.fields.addRow(grid)
        self.existing = QCheckBox("Also judge this project's unsigned samples of that preset again")
        self.existing.setChecked(controller.state.writable)
        self.existing.setEnabled(controller.state.writable)
        self.fields.addRow(self.existing)
        restore = self.buttons.addButton(QDialogButtonBox.StandardButton.RestoreDefaults)
        restore.clicked.connect(lambda: self._fill({"preset": preset}))
        try:
            self._fill(with_own_limits({"preset": preset}))
        except SettingsError as error:
            self.show_problem(str(error))
            restore.click()

    def _fill(self, given: dict[str, Value]) -> None:
        settings = workflow.methods.resolve(given)
        for key, widget in self._editors.items():
            self.limits[key] = settings[key]
            show_value(widget, settings[key])

    def submit(self) -> None:
        controller, limits, preset = self.controller, dict(self.limits), self._preset
        save_limits(preset, limits)

        def judge(project: Project, progress: Progress) -> None:
            alike = [sample for sample in project.samples.values() if sample.settings.get("preset") == preset]
            requests = [(s.id, s.settings | limits) for s in alike if s.settings | limits != s.settings]
            controller.tools(project)[0].run(requests, progress, lambda _: controller.project_changed.emit())

        if self.existing.isChecked():
            controller.batch("Judging QC", judge)
        self.accept()
