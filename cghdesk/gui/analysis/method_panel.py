"""The method panel: the shown sample's preset and settings. A change runs that sample again."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QScrollArea, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from cghdesk import workflow
from cghdesk.gui.controller import Controller
from cghdesk.gui.state import Tool
from cghdesk.gui.widgets.fields import field_tip, setting_editor, show_value
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.errors import SettingsError
from cghdesk.model.presets import PRESET_TITLES
from cghdesk.model.settings import Field, Stored, Value

_PRESET = Field(
    "", "Preset", "The kind of sample. It sets every method, threshold and QC limit.", choices=PRESET_TITLES
)
_FACTS = ("sample.sex", "sample.reference_sex", "import.test_dye", "import.invert")
_HEADS = ("method", "level")  # a section's main choice, which shows while it is folded


class _Form(QWidget):
    """Rebuilt only when its fields change, so that the focus stays where the user is typing."""

    def __init__(self, panel: "MethodPanel", labelled: bool = True) -> None:
        super().__init__()
        self._panel, self._labelled, self._grid = panel, labelled, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(3)
        self._grid.setColumnStretch(0, int(labelled))
        self._grid.setColumnStretch(1, 1)
        self._fields: dict[str, Field] = {}
        self._editors: dict[str, QWidget] = {}

    def fill(self, fields: dict[str, Field], settings: Stored, enabled: bool) -> None:
        if fields != self._fields:
            while (item := self._grid.takeAt(0)) and (widget := item.widget()):
                widget.hide()
                widget.setObjectName("")
                widget.deleteLater()
            self._fields, self._editors = fields, {}
            for row, (key, field) in enumerate(fields.items()):
                if self._labelled:
                    name = plain_label(field.label, wrap=True)
                    name.setToolTip(field_tip(key, field))
                    name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
                    self._grid.addWidget(name, row, 0)
                self._editors[key] = setting_editor(key, field, partial(self._panel.change, key))
                self._editors[key].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                self._grid.addWidget(self._editors[key], row, 1)
        for key, widget in self._editors.items():
            show_value(widget, settings.get(key, ""))
        self.setEnabled(enabled)
        self.setVisible(bool(fields))


class MethodPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._top = controller, _Form(self)
        self._sections: dict[str, tuple[QToolButton, _Form, _Form]] = {}
        self._note, self._body = plain_label(faint=True, wrap=True), QWidget()
        self._rows = QVBoxLayout(self._body)
        self._rows.setContentsMargins(4, 2, 6, 2)
        self._rows.setSpacing(3)
        self._rows.addWidget(self._top)
        self._rows.addSpacing(6)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(self._body)
        column, footer = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 2)
        self._note.setContentsMargins(4, 0, 4, 0)
        footer.setContentsMargins(4, 0, 6, 0)
        footer.addWidget(plain_label("Apply method to"))
        for name in ("apply selected", "apply all"):
            button = QToolButton()
            button.setDefaultAction(controller.actions[name])
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            footer.addWidget(button)
        column.addWidget(self._note)
        column.addWidget(scroll)
        column.addLayout(footer)
        for signal in (controller.state.sample_view_changed, controller.state.look_changed, controller.pending_changed):
            signal.connect(self._show)
        controller.methods_loaded.connect(self._prebuild)
        self._show()

    def sizeHint(self) -> QSize:
        return QSize(270, 400)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._controller.prepare()

    def _prebuild(self) -> None:
        """Now, so that it does not add to the wait for the first sample."""
        self._fill(workflow.methods.resolve({}), dyed=True)
        self._show()

    def _build(self) -> None:
        opened = self._controller.preferences.get("open sections", list[str]())
        for name, section in workflow.methods.SECTIONS.items():
            if name in ("import", "sample"):
                continue
            fold = QToolButton(autoRaise=True)
            fold.setText(section.title)
            fold.setCheckable(True)
            fold.setChecked(name in opened)
            fold.setObjectName(name)
            fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            fold.setIconSize(QSize(8, 8))
            fold.toggled.connect(self._folded)
            row, left, head, rest = QHBoxLayout(), QHBoxLayout(), _Form(self, labelled=False), _Form(self)
            left.addWidget(fold)
            left.addStretch()
            row.addLayout(left, 1)
            row.addWidget(head, 1)
            rest.setContentsMargins(14, 0, 0, 6)
            self._rows.addLayout(row)
            self._rows.addWidget(rest)
            self._sections[name] = (fold, head, rest)
        self._rows.addStretch()

    def _folded(self) -> None:
        self._controller.preferences.set(
            "open sections", [name for name, parts in self._sections.items() if parts[0].isChecked()]
        )
        self._show()

    def _show(self) -> None:
        controller, state = self._controller, self._controller.state
        sample = state.sample_view.sample if state.sample_view else None
        note, settings = "", None
        if sample is None or not sample.design or sample.id not in state.samples:
            note = "The settings of the shown sample appear here."
        elif not controller.has_methods:
            note = "Loading the methods…"
        else:
            try:
                settings = workflow.methods.resolve(controller.settings_of(sample.id))
            except SettingsError as error:
                note = f"These settings cannot be shown: {error}"
            if sample.signed or not state.writable:
                note = "Signed off, so locked." if sample.signed else "The project is read-only."
        self._note.setText(note)
        self._note.setVisible(bool(note))
        self._body.setVisible(settings is not None)
        if sample and settings:
            self._fill(settings, dyed=sample.source.usual_test_dye is not None)

    def _fill(self, settings: Stored, dyed: bool) -> None:
        methods, state = workflow.methods, self._controller.state
        if not self._sections:
            self._build()
        facts = methods.section_fields("import", settings) | methods.section_fields("sample", settings)
        shown = [
            key
            for key in _FACTS
            if key != ("import.invert" if dyed and not settings["import.invert"] else "" if dyed else "import.test_dye")
        ]
        top = {"preset": _PRESET} | {key: facts[key] for key in shown}
        variant = next((name for name, keys in methods.variants().items() if keys.items() <= settings.items()), "")
        if settings["normalization.method"] == "channel":
            about = "The combinations of methods that the single-cell paper compares."
            choices = {"": "None"} | {name: name for name in methods.variants()}
            top[methods.VARIANT] = Field("", "Published variant", about, choices=choices)
        self._top.fill(top, {**settings, methods.VARIANT: variant}, state.editable)
        for name, (fold, head, rest) in self._sections.items():
            fields = methods.section_fields(name, settings)
            if (key := workflow.panels.SETTING) in fields and state.project:
                fields[key] = replace(fields[key], choices={"": "This batch"} | state.project.panels)
            heads = {key: field for key, field in fields.items() if key.partition(".")[2] in _HEADS}
            others = {key: field for key, field in fields.items() if key not in heads}
            arrow = Qt.ArrowType.DownArrow if fold.isChecked() and others else Qt.ArrowType.RightArrow
            fold.setArrowType(arrow)
            if fold.styleSheet() != (
                look := f"QToolButton {{ border: none; padding: 3px 0; color: {state.theme.text} }}"
            ):
                fold.setStyleSheet(look)
            head.fill(heads, settings, state.editable)
            rest.fill(others if fold.isChecked() else {}, settings, state.editable)

    def change(self, key: str, value: Value) -> None:
        controller, settings = self._controller, self._controller.settings_of(self._controller.state.current_id)
        if (key, value) == ("baseline.level", "region"):
            controller.state.set_tool(Tool.PICK_BASELINE)
            self._show()
        elif key == "baseline.region":
            controller.change_settings({key: value, "baseline.level": "region" if value else "auto"})
        elif (key == "preset" or value != settings.get(key)) and (key, value) != (workflow.methods.VARIANT, ""):
            controller.change_settings({key: value})
