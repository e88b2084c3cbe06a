"""The history of the shared settings."""

import json
from dataclasses import dataclass
from typing import Any

from cghdesk.model.laboratory import SettingVersion
from cghdesk.model.progress import Progress, silent
from cghdesk.workflow import startup
from cghdesk.workflow.laboratory.exchange import synchronise
from cghdesk.workflow.laboratory.link import current_laboratory
from cghdesk.workflow.laboratory.own_files import TITLES, save_text, topic_of

_LONGEST_VALUE = 40  # characters


@dataclass(frozen=True, kw_only=True)
class ListedVersion:
    setting: SettingVersion
    title: str
    changes: str  # from the version before it
    is_newest: bool


def setting_versions(progress: Progress = silent) -> list[ListedVersion]:
    """The latest first."""
    laboratory = current_laboratory()
    synchronise(laboratory, progress)
    stored = laboratory.read(lambda connection: startup.lab_versions.all_versions(connection), [], progress)
    values = {(setting.name, setting.version): _values(setting) for setting in stored}
    listed = []
    for setting in (setting for setting in stored if topic_of(setting.name)):
        topic = topic_of(setting.name)
        before = values.get((setting.name, setting.version - 1), {})
        after = values[setting.name, setting.version]
        name = after.get("name") or before.get("name") or setting.name.removeprefix(topic).removesuffix(".json")
        listed.append(
            ListedVersion(
                setting=setting,
                title=f"{TITLES[topic]} {str(name).strip('/')}".strip(),
                changes=_changes(before, after) if after else "Removed",
                is_newest=(setting.name, setting.version + 1) not in values,
            )
        )
    return sorted(listed, key=lambda each: each.setting.saved_at, reverse=True)


def _values(setting: SettingVersion) -> dict[str, Any]:
    """A preset's settings stand beside its name."""
    try:
        values = dict(json.loads(setting.text))
        of_preset = dict(values.pop("settings", {}))
        return values | of_preset
    except (ValueError, TypeError):
        return {}


def _changes(before: dict[str, Any], after: dict[str, Any]) -> str:
    changed = [key for key in dict.fromkeys([*after, *before]) if before.get(key) != after.get(key)]
    return "; ".join(f"{key.replace('_', ' ')}: {_value_text(after.get(key, 'default'))}" for key in changed)


def _value_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = f"{len(value):,} listed" if isinstance(value, list) else str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def restore_version(setting: SettingVersion) -> None:
    """It is saved again, as the newest."""
    save_text(setting.name, setting.text)
