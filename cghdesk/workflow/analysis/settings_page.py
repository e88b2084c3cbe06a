"""The manual's page of settings, made from their declarations."""

from cghdesk.engine.methods import SECTIONS
from cghdesk.engine.settings import VARIANT, resolve, section_fields, variants
from cghdesk.model.presets import DEFAULT_PRESET, PRESETS
from cghdesk.model.settings import Field, Value


def settings_page() -> str:
    """resources/manual/settings.md."""
    lines = [
        "# Settings",
        "",
        "Every setting of the method panel, by its name for `--set`. Defaults are the constitutional preset's.",
        "[Methods](methods.md) explains the methods. `cghdesk settings` prints this page.",
    ]
    for name, section in SECTIONS.items():
        presets = _presets_with(name)
        scope = ["", f"Only for the preset {' or '.join(presets)}."] if len(presets) < len(PRESETS) else []
        lines += [
            "",
            f"## {section.title}",
            *scope,
            "",
            "| Setting | Default | Values | Meaning |",
            "|---|---|---|---|",
        ]
        lines += _section_rows(name)
    lines += ["", "## Presets", "", "| Preset | What it changes |", "|---|---|"]
    lines += [_preset_row(preset) for preset in PRESETS if preset != DEFAULT_PRESET]
    combinations = ", ".join(variants())
    lines += ["", f"`{VARIANT}` sets the three methods of one of the single-cell paper's combinations: {combinations}."]
    return "\n".join(lines) + "\n"


def _presets_with(section: str) -> list[str]:
    return [name for name, preset in PRESETS.items() if preset.kind in SECTIONS[section].kinds]


def _section_rows(section: str) -> list[str]:
    """One row for each setting and default, with the methods that have it unless all do."""
    method_field = section_fields(section, {}).get(f"{section}.method")
    all_methods = list(method_field.choices or ()) if method_field else []
    fields: dict[tuple[str, Value], Field] = {}
    methods_having: dict[tuple[str, Value], list[str]] = {}
    for method in all_methods or [""]:
        for key, field in section_fields(
            section, {"preset": _presets_with(section)[0], f"{section}.method": method}
        ).items():
            fields.setdefault((key, field.default), field)
            methods_having.setdefault((key, field.default), []).append(method)
    rows = []
    for (key, default), field in fields.items():
        methods = methods_having[key, default]
        only_for = f" For {', '.join(methods)}." if len(methods) < len(all_methods) else ""
        meaning = f"{field.label}. {field.help}{only_for}"
        rows.append(f"| `{key}` | {str(default).lower()} | {_allowed_values(field)} | {meaning} |")
    return rows


def _allowed_values(field: Field) -> str:
    if field.limits:
        low, high = field.limits
        return f"{low:g} to {high:g} {field.unit}".strip()
    if field.choices:
        return ", ".join(field.choices)
    return "true, false" if isinstance(field.default, bool) else "text"


def _preset_row(preset: str) -> str:
    """The settings that differ from the default preset's, or from the defaults of a method that only this one uses."""
    settings = resolve({"preset": preset})
    declared = {key: field.default for name in SECTIONS for key, field in section_fields(name, settings).items()}
    defaults = declared | resolve({})
    changes = [f"`{key}` {value}" for key, value in settings.items() if key != "preset" and defaults[key] != value]
    return f"| {preset} | {', '.join(changes)} |"
