"""The laboratory's own QC limits for each preset. A sample takes them when it is given that preset."""

from typing import Any

from cghdesk.model.presets import DEFAULT_PRESET, EMBRYO_KINDS, PRESETS, sample_kind
from cghdesk.model.settings import Stored, Value
from cghdesk.workflow.laboratory.embryo_policy import current_policy
from cghdesk.workflow.laboratory.own_files import read_own, save_own


def own_limits(preset: str) -> dict[str, Value]:
    if preset not in PRESETS:
        return {}
    stored = read_own(f"qc-limits/{preset}.json", dict[str, Any], {}, "Save your QC limits again in the QC tab.")
    return {key: value for key, value in stored.items() if key.startswith("qc.")}


def save_limits(preset: str, limits: Stored) -> None:
    save_own(f"qc-limits/{preset}.json", dict(limits))


def with_own_limits(given: Stored) -> dict[str, Value]:
    """With its QC limits, and its policy on embryos. What is given goes before either."""
    preset = str(given.get("preset", DEFAULT_PRESET)).lower()
    kind = sample_kind({"preset": preset})
    of_embryos = current_policy().settings_for(kind) if kind in EMBRYO_KINDS else {}
    return own_limits(preset) | of_embryos | dict(given)
