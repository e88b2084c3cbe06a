"""A sample's settings: presets, checking, and the way between their stored form and the methods."""

import difflib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from cghdesk.engine.baseline import BaselineLevel
from cghdesk.engine.copy_number.response import RESPONSES
from cghdesk.engine.kinds import LEAST_PURITY
from cghdesk.engine.methods import SECTIONS
from cghdesk.engine.platforms.two_colour.profiling import TwoColourSettings
from cghdesk.engine.shared_steps import SharedSettings
from cghdesk.locations import resource
from cghdesk.model.errors import SettingsError
from cghdesk.model.presets import DEFAULT_PRESET, OWN_PRESET, PRESET_TITLES, PRESETS, sample_kind
from cghdesk.model.regions import parse_locus
from cghdesk.model.settings import Field, Stored, Value, fields_of
from cghdesk.model.translocations import TRANSLOCATION_SETTING, parse_translocation

VARIANT = "channel_clone.variant"
"""Not a setting of its own: it names one of the paper's combinations of methods."""

_OF_ONE_TUMOUR_OR_CYCLE = (
    "tumour.purity",
    "tumour.chosen_purity",
    "tumour.chosen_copies",
    "embryo.mask_sex",
    TRANSLOCATION_SETTING,
)
# 0 leaves each unstated. Anything else below its least was likely meant as a fraction.
_LEAST_PERCENTAGES = {
    "tumour.purity": 2,
    "tumour.chosen_purity": 100 * LEAST_PURITY,
    "tumour.response": 100 * float(RESPONSES[0]),
}


@cache
def _presets_file(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads(resource("presets", f"{name}.toml").read_text("utf-8"))


def _flatten(sections: dict[str, dict[str, Any]]) -> dict[str, Value]:
    return {f"{section}.{key}": value for section, values in sections.items() for key, value in values.items()}


def variants() -> dict[str, dict[str, Value]]:
    return {name: _flatten(sections) for name, sections in _presets_file("channel-clone").items()}


def _parse_choice(what: str, value: Value, choices: Iterable[str]) -> str:
    field = Field(default="", label="", help="", choices=dict.fromkeys(choices, ""))
    return str(field.parse(what, value))


def _variant_settings(name: Value) -> dict[str, Value]:
    by_name = {title.lower(): settings for title, settings in variants().items()}
    return by_name[_parse_choice(VARIANT, name, by_name)]


def _method_field(section: str) -> Field:
    """The setting that chooses among a section's methods."""
    titles = {name: getattr(method, "title", name) for name, method in SECTIONS[section].choices.items()}
    return Field(next(iter(titles)), "Method", SECTIONS[section].help, choices=titles)


def _class_of(section: str, stored: Stored) -> type:
    """The dataclass that holds a section's settings, under the method which `stored` chooses."""
    methods = SECTIONS[section].methods
    if isinstance(methods, type):
        return methods
    key = f"{section}.method"
    default = next(iter(methods))
    return methods[_parse_choice(key, stored.get(key, default), methods)]


def section_fields(section: str, stored: Stored) -> dict[str, Field]:
    """The fields, by full key, that a section has under the preset and the method which `stored` chooses."""
    if sample_kind({"preset": DEFAULT_PRESET, **stored}) not in SECTIONS[section].kinds:
        return {}
    fields = fields_of(_class_of(section, stored))
    if SECTIONS[section].choices:
        fields = {"method": _method_field(section)} | fields
    return {f"{section}.{name}": field for name, field in fields.items()}


def _unknown_setting_error(key: str, known: Stored) -> SettingsError:
    section, _, name = key.partition(".")
    methods = SECTIONS[section].choices if section in SECTIONS else {}
    owners = [method_name for method_name, method in methods.items() if name in fields_of(method)]
    if owners:
        return SettingsError(f"{key} applies only when {section}.method is {' or '.join(owners)}.")
    presets = [
        preset for preset in PRESETS if section in SECTIONS and key in section_fields(section, {"preset": preset})
    ]
    if presets:
        return SettingsError(f"{key} applies only when the preset is {' or '.join(presets)}.")
    message = f"There is no setting '{key}'."
    if similar := difflib.get_close_matches(key, known, n=1):
        message += f" Did you mean {similar[0]}?"
    return SettingsError(message)


def resolve(given: Stored) -> dict[str, Value]:
    """Every setting, checked: those given, then the preset's, then the defaults."""
    given = dict(given)
    preset = _parse_choice("The preset", given.pop("preset", DEFAULT_PRESET), PRESET_TITLES)
    own_preset = given.pop(OWN_PRESET, "")
    if VARIANT in given:
        variant = given.pop(VARIANT)
        given = _variant_settings(variant) | given
    wanted = _flatten(_presets_file(preset)) | given | {"preset": preset}
    resolved: dict[str, Value] = {"preset": preset} | ({OWN_PRESET: own_preset} if own_preset else {})
    for section in SECTIONS:
        for key, field in section_fields(section, wanted).items():
            resolved[key] = field.parse(key, wanted.get(key, field.default))
    for key in given:
        if key not in resolved:
            raise _unknown_setting_error(key, resolved)
    if resolved["baseline.level"] == BaselineLevel.REGION and not parse_locus(str(resolved["baseline.region"])):
        raise SettingsError("A baseline at a chosen region needs baseline.region, as chr:start-end.")
    for key, least in _LEAST_PERCENTAGES.items():
        if 0 < float(resolved.get(key, 0)) < least:
            raise SettingsError(f"{key} is in percent, from {least:g} to 100, and not {resolved[key]:g}.")
    if translocation := resolved.get(TRANSLOCATION_SETTING):
        resolved[TRANSLOCATION_SETTING] = parse_translocation(str(translocation)).text
    return resolved


def is_about_sample(key: str) -> bool:
    """Facts about one array, which no preset and no "apply to all" may change."""
    return key.startswith(("import.", "sample.", "baseline.")) or key in _OF_ONE_TUMOUR_OR_CYCLE


def _facts(stored: Stored, preset: Value) -> dict[str, Value]:
    """Those of a sample's facts that a preset has a place for."""
    usual = resolve({"preset": preset})
    if stored.get("embryo.mask_sex") and "embryo.mask_sex" not in usual:
        raise SettingsError("That preset would show a masked embryo's sex. Lift the mask first, under Sample, Cycle.")
    return {key: value for key, value in stored.items() if is_about_sample(key) and key in usual}


def apply_changes(stored: Stored, changes: Stored) -> dict[str, Value]:
    """The settings after some changes. A new preset or method brings its own defaults."""
    kept = dict(stored)
    if "preset" in changes:
        kept = _facts(kept, changes["preset"])
    if any(key.startswith(("baseline.", "import.")) and value != kept.get(key) for key, value in changes.items()):
        # A solution was chosen for the levels as they lay.
        kept = {key: value for key, value in kept.items() if not key.startswith("tumour.chosen_")}
    if VARIANT in changes:
        of_variant = resolve({VARIANT: changes[VARIANT]})
        others = {key: value for key, value in changes.items() if key != VARIANT}
        changes = {key: value for key, value in of_variant.items() if key in variants()["full"]} | others
    for key, value in changes.items():
        section, _, name = key.partition(".")
        chooses_method = name == "method" and section in SECTIONS and SECTIONS[section].choices
        if chooses_method and value != kept.get(key):
            kept = {other: old for other, old in kept.items() if not other.startswith(f"{section}.")}
    return resolve(kept | dict(changes))


def copy_method(source: Stored, target: Stored) -> dict[str, Value]:
    """One sample's method, on another sample."""
    method = {key: value for key, value in source.items() if not is_about_sample(key)}
    return resolve(method | _facts(target, source["preset"]))


@dataclass(frozen=True, kw_only=True)
class Settings(TwoColourSettings, SharedSettings):
    """Each section of the settings, as the method that it chooses."""

    @classmethod
    def of(cls, given: Stored) -> "Settings":
        stored = resolve(given)
        sections = {}
        for section in SECTIONS:
            method = _class_of(section, stored)
            keys = {name: f"{section}.{name}" for name in fields_of(method)}
            sections[section] = method(**{name: stored[key] for name, key in keys.items() if key in stored})
        orientation = sections.pop("import")
        return cls(preset=str(stored["preset"]), orientation=orientation, **sections)

    @property
    def upstream(self) -> dict[str, Value]:
        steps = {"filter": self.filter, "spatial": self.spatial, "normalization": self.normalization, "gc": self.gc}
        upstream: dict[str, Value] = {}
        for section, step in steps.items():
            for name, method in SECTIONS[section].choices.items():
                if type(step) is method:
                    upstream[f"{section}.method"] = name
            upstream |= {f"{section}.{name}": getattr(step, name) for name in fields_of(step)}
        return upstream
