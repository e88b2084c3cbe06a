"""The methods and their settings: for the method panel, `--set`, the history and the report."""

from cghdesk.engine.methods import SECTIONS
from cghdesk.engine.settings import (
    VARIANT,
    apply_changes,
    copy_method,
    is_about_sample,
    resolve,
    section_fields,
    variants,
)
from cghdesk.model.alleles import Platform
from cghdesk.model.presets import DEFAULT_PRESET, OWN_PRESET, PRESETS, sample_kind
from cghdesk.model.settings import Field, Stored, Value

__all__ = [
    "SECTIONS",
    "VARIANT",
    "apply_changes",
    "copy_method",
    "is_about_sample",
    "resolve",
    "section_fields",
    "variants",
]

_REPORTED_ELSEWHERE = ("sample", "qc")  # the report gives the sexes at its top, and each limit beside its metric


def known_settings(stored: Stored) -> dict[str, Value]:
    """Without any that another version has stored and this one lacks, for those must not block all work."""
    known = {"preset", OWN_PRESET, *(key for section in SECTIONS for key in section_fields(section, stored))}
    return {key: value for key, value in stored.items() if key in known}


def keys_of_other_kinds(given: Stored) -> list[str]:
    """Those that only a tumour or an embryo has, where this is none."""
    kind = sample_kind({"preset": DEFAULT_PRESET, **given})
    return [
        key for key in given if (section := SECTIONS.get(key.partition(".")[0])) and kind and kind not in section.kinds
    ]


def differences(old: Stored, new: Stored) -> str:
    """For the history. What merely follows from a new preset is not listed."""
    parts = []
    if old.get("preset") != new.get("preset"):
        parts.append(f"preset {new['preset']}")
        old = apply_changes(known_settings(old), {"preset": new["preset"]})
    if new.get(OWN_PRESET) not in (None, old.get(OWN_PRESET)):
        parts.append(f"own preset {new[OWN_PRESET]}")
    parts += [f"{key} {old[key]} → {value}" for key, value in new.items() if key in old and old[key] != value]
    return "; ".join(parts)


def method_in_words(stored: Stored, platform: Platform = Platform.TWO_COLOUR) -> list[tuple[str, str]]:
    """Each step's title and settings, for the report."""
    steps = [name for name in SECTIONS if name not in _REPORTED_ELSEWHERE and section_fields(name, stored)]
    steps = [name for name in steps if platform in SECTIONS[name].platforms]
    preset = PRESETS[str(stored["preset"])].title
    if OWN_PRESET in stored:
        preset += f", from the laboratory's preset {stored[OWN_PRESET]}"
    words = [(SECTIONS[name].title, _step_in_words(name, stored)) for name in steps]
    return [("Preset", preset), *((title, text) for title, text in words if text)]


def _step_in_words(section: str, stored: Stored) -> str:
    method_key = f"{section}.method"
    if stored.get(method_key) == "none":
        return "None"
    parts = []
    for key, field in section_fields(section, stored).items():
        if stored.get(key, "") != "" and not (field.zero_is_unset and stored[key] == 0):
            value = _value_text(field, stored[key])
            parts.append(value if key == method_key else f"{field.label}: {value}")
    return "; ".join(parts)


def _value_text(field: Field, value: Value) -> str:
    if field.choices:
        return field.choices[str(value)]
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return f"{value:g} {field.unit}".strip()
