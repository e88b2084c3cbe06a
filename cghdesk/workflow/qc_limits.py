"""The laboratory's own QC limits for each preset. A sample takes them when it is given that preset."""

import json

from cghdesk.formats.writers.files import write_lines
from cghdesk.locations import user_folder
from cghdesk.model.errors import SettingsError
from cghdesk.model.presets import DEFAULT_PRESET, PRESETS
from cghdesk.model.settings import Stored, Value
from cghdesk.workflow.exporting import make_folder


def own_limits(preset: str) -> dict[str, Value]:
    path = user_folder("qc-limits", f"{preset}.json")
    try:
        stored = json.loads(path.read_bytes()) if preset in PRESETS and path.exists() else {}
        return {key: value for key, value in stored.items() if key.startswith("qc.")}
    except (OSError, ValueError, AttributeError) as error:
        raise SettingsError(
            f"Your QC limits for the {preset} preset cannot be read. Save them again in the QC tab."
        ) from error


def save_limits(preset: str, limits: Stored) -> None:
    make_folder(user_folder("qc-limits"))
    write_lines(user_folder("qc-limits", f"{preset}.json"), [json.dumps(dict(limits), indent=1)])


def with_own_limits(given: Stored) -> dict[str, Value]:
    return own_limits(str(given.get("preset", DEFAULT_PRESET)).lower()) | dict(given)
