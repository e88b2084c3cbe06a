"""The laboratory's QC limits for one preset."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QGridLayout, QWidget

from cghdesk.gui.controller import Controller
from cghdesk.gui.widgets.fields import setting_editor, show_value
from cghdesk.gui.widgets.form import Form
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.presets import PRESET_TITLES
from cghdesk.model.qc import is_qc_limit
from cghdesk.model.settings import Stored, Value
from cghdesk.workflow import startup
from cghdesk.workflow.laboratory.qc_limits import save_limits, with_own_limits


class QcLimitsDialog(Form):
    def __init__(self, controller: Controller, preset: str) -> None:
        title = PRESET_TITLES[preset]
        about = f"Every sample that is given the {title.lower()} preset from now on takes these limits."
        super().__init__(controller, f"QC Limits: {title}", "Save", about)
        self._preset = preset
        self._limits: dict[str, Value] = {}
        self._editors: dict[str, QWidget] = {}
        self.fields.addRow(self._make_grid())

        self.judge_again = QCheckBox("Also judge this project's unsigned samples of that preset again")
        self.judge_again.setChecked(controller.state.writable)
        self.judge_again.setEnabled(controller.state.writable)
        self.fields.addRow(self.judge_again)
        restore = self.buttons.addButton(QDialogButtonBox.StandardButton.RestoreDefaults)
        restore.clicked.connect(self._show_defaults)
        self._show_defaults()  # they stay if the laboratory's own cannot be read
        with self.showing_problems():
            self._show_limits(with_own_limits({"preset": preset}))

    def _make_grid(self) -> QGridLayout:
        """A row for each metric. Its two limits are declared one after the other: review, and then fail."""
        grid = QGridLayout()
        grid.addWidget(plain_label("Review beyond", bold=True), 0, 1)
        grid.addWidget(plain_label("Fail beyond", bold=True), 0, 2)
        fields = startup.methods.section_fields("qc", {})
        keys = list(filter(is_qc_limit, fields))
        for row, pair in enumerate(zip(keys[::2], keys[1::2], strict=True), start=1):
            metric_title = fields[pair[0]].label.partition(":")[0]
            grid.addWidget(plain_label(metric_title), row, 0)
            for column, key in enumerate(pair, start=1):
                self._editors[key] = setting_editor(key, fields[key], partial(self._set_limit, key))
                grid.addWidget(self._editors[key], row, column)
        return grid

    def _set_limit(self, key: str, value: Value) -> None:
        self._limits[key] = value

    def _show_defaults(self) -> None:
        self._show_limits({"preset": self._preset})

    def _show_limits(self, given: Stored) -> None:
        settings = startup.methods.resolve(given)
        for key, editor in self._editors.items():
            self._limits[key] = settings[key]
            show_value(editor, settings[key])

    def submit(self) -> None:
        save_limits(self._preset, self._limits)
        if self.judge_again.isChecked():
            self.controller.analyse(
                lambda analysis: analysis.request_qc_limits(self._preset, self._limits),
                title="Judging QC",
                verb="Judged",
            )
        self.accept_shared_setting()
