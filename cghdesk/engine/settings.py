"""A sample's settings: presets, checking, and the way between their stored form and the methods."""

import difflib
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from cghdesk.engine.baseline import Baseline
from cghdesk.engine.calling.base import Caller
from cghdesk.engine.correction.gc import GcCorrection, NoGc
from cghdesk.engine.correction.recurrent import NoRecurrent, Spline
from cghdesk.engine.methods import SECTIONS
from cghdesk.engine.platforms.two_colour.filtering import Filter
from cghdesk.engine.platforms.two_colour.normalization.base import Normalization
from cghdesk.engine.platforms.two_colour.spatial import Spatial
from cghdesk.engine.qc import Qc
from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.engine.sex import Sexes
from cghdesk.engine.smoothing import Smoothing
from cghdesk.locations import resource
from cghdesk.model.errors import SettingsError
from cghdesk.model.presets import DEFAULT_PRESET, PRESET_TITLES, PRESETS, SampleKind
from cghdesk.model.regions import parse_locus
from cghdesk.model.settings import Field, ImportSettings, Stored, Value, fields_of

VARIANT = "channel_clone.variant"
"""Not a setting of its own: it names one of the paper's combinations of methods."""


@cache
def _presets_file(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads(resource("presets", f"{name}.toml").read_text("utf-8"))


def _flat(sections: dict[str, dict[str, Any]]) -> dict[str, Value]:
    return {f"{section}.{key}": value for section, values in sections.items() for key, value in values.items()}


def variants() -> dict[str, dict[str, Value]]:
    return {name: _flat(sections) for name, sections in _presets_file("channel-clone").items()}


def _method_field(section: str) -> Field | None:
    methods = SECTIONS[section].methods
    if isinstance(methods, type):
        return None
    titles = {name: getattr(method, "title", name) for name, method in methods.items()}
    return Field(next(iter(methods)), "Method", SECTIONS[section].help, choices=titles)


def _class_of(section: str, stored: Stored) -> type:
    methods, field, key = SECTIONS[section].methods, _method_field(section), f"{section}.method"
    if isinstance(methods, type):
        return methods
    assert field is not None
    return methods[str(field.parse(key, stored.get(key, field.default)))]


def section_fields(section: str, stored: Stored) -> dict[str, Field]:
    """The fields, by full key, that a section has under the method which `stored` chooses."""
    method = _method_field(section)
    fields = ({"method": method} if method else {}) | fields_of(_class_of(section, stored))
    return {f"{section}.{name}": field for name, field in fields.items()}


def _unknown(key: str, known: dict[str, Value]) -> SettingsError:
    section, _, name = key.partition(".")
    methods = SECTIONS[section].methods if section in SECTIONS else {}
    if not isinstance(methods, type) and (owners := [m for m, method in methods.items() if name in fields_of(method)]):
        return SettingsError(f"{key} applies only when {section}.method is {' or '.join(owners)}.")
    close = difflib.get_close_matches(key, known, 1)
    return SettingsError(f"There is no setting '{key}'." + (f" Did you mean {close[0]}?" if close else ""))


def resolve(given: Stored) -> dict[str, Value]:
    """Every setting, checked: those given, then the preset's, then the defaults."""
    given = dict(given)
    preset = str(Field("", "", "", choices=PRESET_TITLES).parse("The preset", given.pop("preset", DEFAULT_PRESET)))
    if VARIANT in given:
        name = Field("", "", "", choices=dict.fromkeys(map(str.lower, variants()), "")).parse(
            VARIANT, given.pop(VARIANT)
        )
        given = next(values for title, values in variants().items() if title.lower() == name) | given
    wanted = _flat(_presets_file(preset)) | given
    resolved: dict[str, Value] = {"preset": preset}
    for section in SECTIONS:
        for key, field in section_fields(section, wanted).items():
            resolved[key] = field.parse(key, wanted.get(key, field.default))
    if unknown := [key for key in given if key not in resolved]:
        raise _unknown(unknown[0], resolved)
    if resolved["baseline.level"] == "region" and not parse_locus(str(resolved["baseline.region"])):
        raise SettingsError("A baseline at a chosen region needs baseline.region, as chr:start-end.")
    return resolved


def is_about_sample(key: str) -> bool:
    """Facts about one array, which no preset and no "apply to all" may change."""
    return key.startswith(("import.", "sample.", "baseline."))


def changed(stored: Stored, changes: Stored) -> dict[str, Value]:
    """The settings after some changes. A new preset or method brings its own defaults."""
    kept = dict(stored)
    if "preset" in changes:
        kept = {key: value for key, value in kept.items() if is_about_sample(key)}
    if VARIANT in changes:
        changes = {key: value for key, value in resolve(changes).items() if key in variants()["full"]}
    for key, value in changes.items():
        section, _, name = key.partition(".")
        if name == "method" and value != kept.get(key) and section in SECTIONS and _method_field(section):
            kept = {other: old for other, old in kept.items() if not other.startswith(f"{section}.")}
    return resolve(kept | dict(changes))


def method_of(source: Stored, target: Stored) -> dict[str, Value]:
    """One sample's method, on another sample."""
    facts = {key: value for key, value in target.items() if is_about_sample(key)}
    return resolve({key: value for key, value in source.items() if not is_about_sample(key)} | facts)


@dataclass(frozen=True)
class Settings:
    preset: str
    orientation: ImportSettings
    sample: Sexes
    filter: Filter
    spatial: Spatial
    normalization: Normalization
    baseline: Baseline
    gc: GcCorrection | NoGc
    recurrent: Spline | NoRecurrent
    smoothing: Smoothing
    segmentation: Segmenter
    calling: Caller
    qc: Qc

    @classmethod
    def of(cls, given: Stored) -> "Settings":
        stored, sections = resolve(given), {}
        for section in SECTIONS:
            kind = _class_of(section, stored)
            sections[section] = kind(**{name: stored[f"{section}.{name}"] for name in fields_of(kind)})
        return cls(str(stored["preset"]), sections.pop("import"), **sections)

    @property
    def kind(self) -> SampleKind:
        return PRESETS[self.preset].kind

    @property
    def upstream(self) -> dict[str, Value]:
        """Every setting that a sample and its reference panel must share: those of the steps before the correction."""
        steps = {"filter": self.filter, "spatial": self.spatial, "normalization": self.normalization, "gc": self.gc}
        upstream: dict[str, Value] = {}
        for section, step in steps.items():
            methods = SECTIONS[section].methods
            if not isinstance(methods, type):
                names = {method: name for name, method in methods.items()}
                upstream[f"{section}.method"] = names[type(step)]
            upstream |= {f"{section}.{name}": getattr(step, name) for name in fields_of(step)}
        return upstream
