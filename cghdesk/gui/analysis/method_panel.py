"""The method panel: the shown sample's preset and settings. A change runs that sample again."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from cghdesk.gui.analysis.actions import AnalysisActions
from cghdesk.gui.analysis.settings_forms import FoldingStep, SettingsForm
from cghdesk.gui.controller import Controller
from cghdesk.gui.state import Tool
from cghdesk.gui.widgets.buttons import action_button
from cghdesk.gui.widgets.text import plain_label
from cghdesk.model.alleles import Platform
from cghdesk.model.errors import ProjectError, SettingsError
from cghdesk.model.gene_panels import GENE_PANEL_SETTING
from cghdesk.model.panels import PANEL_SETTING
from cghdesk.model.presets import OWN_PRESET
from cghdesk.model.samples import Sample
from cghdesk.model.settings import Field, Stored, Value
from cghdesk.workflow import startup
from cghdesk.workflow.analysis.baselines import baseline_at_region
from cghdesk.workflow.laboratory.gene_panels import current_panels
from cghdesk.workflow.laboratory.presets import preset_titles

_PRESET = Field("", "Preset", "The kind of sample. It sets every method, threshold and QC limit.")
_FACT_SECTIONS = ("import", "sample")  # what is known of the sample stands at the top, and is no step
_NO_SETTINGS = "The settings of the shown sample appear here."


class MethodPanel(QWidget):
    def __init__(self, controller: Controller, actions: AnalysisActions) -> None:
        super().__init__()
        self._controller = controller
        self._state = controller.state
        self._steps: dict[str, FoldingStep] = {}  # made when the methods have been loaded

        self._note = plain_label(faint=True, wrap=True)
        self._note.setContentsMargins(4, 0, 4, 0)
        self._top = SettingsForm(self._change)
        self._variant = SettingsForm(self._change)
        self._body = QWidget()
        self._body_column = QVBoxLayout(self._body)
        self._body_column.setContentsMargins(4, 2, 3, 2)
        self._body_column.setSpacing(3)
        self._body_column.addWidget(self._top)
        self._body_column.addSpacing(6)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # If it came and went, the fields would move and their labels wrap anew whenever a step is unfolded.
        scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        scroll.setWidget(self._body)

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 2)
        column.addWidget(scroll)
        column.addWidget(self._note)  # below the settings, so that they stay put when it comes and goes
        column.addLayout(_footer(actions))

        self._state.project_changed.connect(self._show_sample)
        self._state.sample_view_changed.connect(self._show_sample)
        self._state.look_changed.connect(self._show_sample)
        controller.requests_changed.connect(self._show_sample)
        controller.laboratory_changed.connect(self._show_sample)
        controller.startup.methods_loaded.connect(self._build_steps)
        self._show_sample()

    def sizeHint(self) -> QSize:
        return QSize(270, 400)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._controller.prepare()

    def _build_steps(self) -> None:
        unfolded = self._controller.preferences.get("open sections", list[str]())
        for name, section in startup.methods.SECTIONS.items():
            if name not in _FACT_SECTIONS:
                step = FoldingStep(name, section.title, self._change, unfolded=name in unfolded)
                step.button.toggled.connect(self._refold)
                step.add_to(self._body_column)
                self._steps[name] = step
        self._body_column.addWidget(self._variant)  # last, for it comes and goes with the choice of normalization
        self._body_column.addStretch()
        # The editors are made now, so that they do not add to the wait for the first sample.
        self._fill(startup.methods.resolve({}), has_dyes=True, platform=Platform.TWO_COLOUR)
        self._show_sample()

    def _refold(self) -> None:
        unfolded = [name for name, step in self._steps.items() if step.button.isChecked()]
        self._controller.preferences.set("open sections", unfolded)
        self._show_sample()

    def _requested_settings(self) -> Stored | None:
        """Those of the shown sample, with any change that is still running. None if it has none, or has gone."""
        bench = self._state.bench
        sample_view = self._state.sample_view
        if bench is None or sample_view is None or not sample_view.sample.has_probes:
            return None
        try:
            return bench.analysis.settings_of(sample_view.sample.id)
        except ProjectError:
            return None

    def _show_sample(self) -> None:
        sample_view = self._state.sample_view
        requested = self._requested_settings()
        if sample_view is None or requested is None:
            self._show_note(_NO_SETTINGS, with_settings=False)
            return
        if not self._controller.startup.has_methods:
            self._show_note("Loading the methods…", with_settings=False)
            return
        try:
            settings = startup.methods.resolve(startup.methods.known_settings(requested))
        except SettingsError as error:
            self._show_note(f"These settings cannot be shown: {error}", with_settings=False)
            return
        self._show_note(self._why_locked(), with_settings=True)
        has_dyes = sample_view.sample.source.usual_test_dye is not None
        self._fill(settings, has_dyes, _platform_of(sample_view.sample))

    def _why_locked(self) -> str:
        if self._state.sample_view and self._state.sample_view.sample.signed:
            return "Signed off, so locked."
        return "" if self._state.writable else "The project is read-only."

    def _show_note(self, note: str, with_settings: bool) -> None:
        self._note.setText(note)
        self._note.setVisible(bool(note))
        self._body.setVisible(with_settings)

    def _fill(self, settings: Stored, has_dyes: bool, platform: Platform | None) -> None:
        state = self._state
        top_values = dict(settings)
        presets = preset_titles()
        if settings.get(OWN_PRESET) in presets:
            top_values["preset"] = settings[OWN_PRESET]
        self._top.fill(_top_fields(settings, presets, has_dyes, platform), top_values, state.editable)
        variant = {startup.methods.VARIANT: _variant_of(settings)}
        self._variant.fill(_variant_fields(settings, platform), variant, state.editable)
        for name, step in self._steps.items():
            applies = platform is None or platform in startup.methods.SECTIONS[name].platforms
            fields = startup.methods.section_fields(name, settings) if applies else {}
            if PANEL_SETTING in fields and state.bench:
                panels = {"": "This batch"} | state.bench.panels.names
                fields[PANEL_SETTING] = replace(fields[PANEL_SETTING], choices=panels)
            if GENE_PANEL_SETTING in fields:
                fields[GENE_PANEL_SETTING] = replace(fields[GENE_PANEL_SETTING], choices=_gene_panels(settings))
            step.fill(fields, settings, state.editable, state.theme)

    def _change(self, key: str, value: Value) -> None:
        settings = self._requested_settings()
        if settings is None or not self._state.editable:
            return  # the control still shows a sample that has just been removed or left
        if key == "baseline.level" and value == "region":
            self._state.set_tool(Tool.PICK_BASELINE)
            self._show_sample()  # the box keeps its old level until a segment has been clicked
        elif key == "baseline.region":
            self._controller.change_settings(baseline_at_region(str(value)))
        elif _is_a_change(key, value, settings):
            self._controller.change_settings({key: value})


def _platform_of(sample: Sample) -> Platform | None:
    """None where neither a result nor a dye tells it. Every setting is then offered, for any may mend a failure."""
    if sample.summary:
        return sample.summary.platform
    return Platform.TWO_COLOUR if sample.source.usual_test_dye else None


def _gene_panels(settings: Stored) -> dict[str, str]:
    """The sample's own stays on offer where this computer lacks it."""
    names = [str(settings[GENE_PANEL_SETTING])]
    with suppress(SettingsError):  # the Tools menu will say so
        names += [panel.name for panel in current_panels()]
    return {"": "Built-in genes"} | {name: name for name in sorted(filter(None, names))}


def _is_a_change(key: str, value: Value, settings: Stored) -> bool:
    if key == "preset":
        return True  # choosing the same one again restores its defaults
    if key == startup.methods.VARIANT:
        return value != ""
    return value != settings.get(key)


def _footer(actions: AnalysisActions) -> QHBoxLayout:
    footer = QHBoxLayout()
    footer.setContentsMargins(4, 0, 6, 0)
    footer.addWidget(plain_label("Apply method to"))
    for action in (actions.apply_to_selected, actions.apply_to_all):
        button = action_button(action, flat=False)
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        footer.addWidget(button)
    return footer


def _top_fields(
    settings: Stored, presets: dict[str, str], has_dyes: bool, platform: Platform | None
) -> dict[str, Field]:
    """A file with dyes is turned round by its test dye. Invert is then offered only while it is set."""
    methods = startup.methods
    facts = methods.section_fields("import", settings) | methods.section_fields("sample", settings)
    fields = {"preset": replace(_PRESET, choices=presets), "sample.sex": facts["sample.sex"]}
    if platform not in (None, Platform.TWO_COLOUR):
        return fields
    keys = ["sample.reference_sex"]
    if has_dyes:
        keys.append("import.test_dye")
    if settings["import.invert"] or not has_dyes:
        keys.append("import.invert")
    return fields | {key: facts[key] for key in keys}


def _variant_fields(settings: Stored, platform: Platform | None) -> dict[str, Field]:
    if platform not in (None, Platform.TWO_COLOUR) or settings["normalization.method"] != "channel":
        return {}
    about = "The combinations of methods that the single-cell paper compares."
    choices = {"": "None"} | {name: name for name in startup.methods.variants()}
    return {startup.methods.VARIANT: Field("", "Published variant", about, choices=choices)}


def _variant_of(settings: Stored) -> str:
    """The published variant whose settings these all include; empty if there is none."""
    for name, variant_settings in startup.methods.variants().items():
        if variant_settings.items() <= settings.items():
            return name
    return ""
