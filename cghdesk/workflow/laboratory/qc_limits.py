"""The laboratory's own QC limits for each preset. A sample takes them when it is given that preset."""

import json
from pathlib import Path

from cghdesk.formats.writers.files import make_folder, write_lines
from cghdesk.locations import user_folder
from cghdesk.model.errors import SettingsError
from cghdesk.model.presets import DEFAULT_PRESET, EMBRYO_KINDS, PRESETS, sample_kind
from cghdesk.model.settings import Stored, Value
from cghdesk.workflow.laboratory.embryo_policy import current_policy


def _limits_file(preset: str) -> Path:
    return user_folder("qc-limits", f"{preset}.json")


def own_limits(preset: str) -> dict[str, Value]:
    if preset not in PRESETS:
        return {}
    try:
        stored = json.loads(_limits_file(preset).read_bytes())
        return {key: value for key, value in stored.items() if key.startswith("qc.")}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, AttributeError) as error:
        remedy = "Save them again in the QC tab."
        raise SettingsError(f"Your QC limits for the {preset} preset cannot be read. {remedy}") from error


def save_limits(preset: str, limits: Stored) -> None:
    path = _limits_file(preset)
    make_folder(path.parent)
    write_lines(path, [json.dumps(dict(limits), indent=1)])


def with_own_limits(given: Stored) -> dict[str, Value]:
    """With its QC limits, and its policy on embryos. What is given goes before either."""
    preset = str(given.get("preset", DEFAULT_PRESET)).lower()
    kind = sample_kind({"preset": preset})
    of_embryos = current_policy().settings_for(kind) if kind in EMBRYO_KINDS else {}
    return own_limits(preset) | of_embryos | dict(given)
