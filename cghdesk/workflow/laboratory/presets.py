"""The laboratory's own presets: a built-in one, with the settings in which it differs."""

from dataclasses import dataclass

from cghdesk.model.errors import SettingsError
from cghdesk.model.panels import PANEL_SETTING
from cghdesk.model.presets import OWN_PRESET, PRESET_TITLES
from cghdesk.model.qc import is_qc_limit
from cghdesk.model.settings import Stored, Value
from cghdesk.workflow import startup
from cghdesk.workflow.laboratory.own_files import file_for, names_under, read_own, save_own
from cghdesk.workflow.laboratory.qc_limits import with_own_limits

_TOPIC = "presets"
_LONGEST_NAME = 60


@dataclass(frozen=True, kw_only=True)
class OwnPreset:
    """The fields' names are stored."""

    name: str
    base: str  # a key of PRESETS, which gives the kind of sample
    settings: dict[str, Value]

    @property
    def has_qc_limits(self) -> bool:
        return any(map(is_qc_limit, self.settings))


def _read_preset(file: str) -> OwnPreset | None:
    return read_own(file, OwnPreset, None, "Restore it under Laboratory, Versions of the Settings.")


def own_presets() -> list[OwnPreset]:
    return sorted(filter(None, map(_read_preset, names_under(_TOPIC))), key=lambda preset: preset.name.casefold())


def own_preset(name: Value) -> OwnPreset | None:
    return _read_preset(file_for(_TOPIC, str(name))) if name else None


def preset_titles() -> dict[str, str]:
    """The built-in ones and the laboratory's. One that cannot be read is named when it is used."""
    try:
        return PRESET_TITLES | {preset.name: preset.name for preset in own_presets()}
    except SettingsError:
        return PRESET_TITLES


def with_own_preset(given: Stored) -> dict[str, Value]:
    """Puts its base and its settings in the place of the name of an own preset. What is given goes before those."""
    preset = own_preset(given.get("preset", ""))
    if preset is None:
        return dict(given)
    return preset.settings | dict(given) | {"preset": preset.base, OWN_PRESET: preset.name}


def save_preset(name: str, settings: Stored) -> None:
    """Of a sample's method. A reference panel stays out, for it lives in one project."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise SettingsError(f"A preset needs a name of at most {_LONGEST_NAME} characters.")
    if name.casefold() in {text.casefold() for pair in PRESET_TITLES.items() for text in pair}:
        raise SettingsError(f"'{name}' is a built-in preset. Choose another name.")
    methods = startup.methods
    base = str(settings["preset"])
    usual = methods.resolve(with_own_limits({"preset": base}))
    differing = {
        key: value
        for key, value in methods.known_settings(settings).items()
        if value != usual.get(key) and key not in (PANEL_SETTING, OWN_PRESET) and not methods.is_about_sample(key)
    }
    save_own(file_for(_TOPIC, name), OwnPreset(name=name, base=base, settings=differing))


def remove_preset(name: str) -> None:
    """Samples keep the settings that it gave them."""
    save_own(file_for(_TOPIC, name), None)
