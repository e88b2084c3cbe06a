"""The methods and their settings, for the panel, `--set` and the manual."""

from cghdesk.engine.methods import SECTIONS
from cghdesk.engine.settings import VARIANT, changed, is_about_sample, method_of, resolve, section_fields, variants
from cghdesk.model.presets import PRESET_TITLES, PRESETS
from cghdesk.model.settings import Field, Stored, Value

__all__ = ["SECTIONS", "VARIANT", "changed", "is_about_sample", "method_of", "resolve", "section_fields", "variants"]


def value_text(field: Field, value: Value) -> str:
    if field.choices:
        return field.choices[str(value)]
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g} {field.unit}".strip() if isinstance(value, int | float) else value or "none"


def differences(old: Stored, new: Stored) -> str:
    """For the audit trail."""
    if old.get("preset") != new.get("preset"):
        return "; ".join(
            filter(None, [f"preset {new['preset']}", differences(changed(old, {"preset": new["preset"]}), new)])
        )
    return "; ".join(f"{key} {old[key]} → {value}" for key, value in new.items() if key in old and old[key] != value)


def in_words(stored: Stored) -> list[tuple[str, str]]:
    """Each section's title and settings, for the report."""
    rows = [("Preset", PRESET_TITLES[str(stored["preset"])])]
    for name, section in SECTIONS.items():
        fields = {key: field for key, field in section_fields(name, stored).items() if key in stored}
        parts = [
            ("" if key.endswith(".method") else f"{field.label}: ") + value_text(field, stored[key])
            for key, field in fields.items()
            if stored[key] != ""
        ]
        rows.append((section.title, "None" if stored.get(f"{name}.method") == "none" else "; ".join(parts)))
    return rows


def manual_page() -> str:
    """resources/manual/settings.md."""
    lines = [
        "# Settings",
        "",
        "Every setting of the method panel, by its name for `--set`. Defaults are the constitutional preset's.",
        "[Methods](methods.md) explains the methods. `cghdesk settings` prints this page.",
    ]
    for name, section in SECTIONS.items():
        lines += ["", f"## {section.title}", "", "| Setting | Default | Values | Meaning |", "|---|---|---|---|"]
        choices = [] if isinstance(section.methods, type) else list(section.methods)
        owners: dict[tuple[str, Value], tuple[Field, list[str]]] = {}
        for method in choices or [""]:
            for key, field in section_fields(name, {f"{name}.method": method}).items():
                owners.setdefault((key, field.default), (field, []))[1].append(method)
        for (key, default), (field, methods) in owners.items():
            values = ", ".join(field.choices or ()) or ("true, false" if isinstance(default, bool) else "text")
            values = f"{field.limits[0]:g} to {field.limits[1]:g} {field.unit}".strip() if field.limits else values
            only = f" For {', '.join(methods)}." if len(methods) < len(choices) else ""
            lines.append(f"| `{key}` | {str(default).lower()} | {values} | {field.label}. {field.help}{only} |")
    lines += ["", "## Presets", "", "| Preset | What it changes |", "|---|---|"]
    usual = resolve({})
    for preset in list(PRESETS)[1:]:
        own = resolve({"preset": preset})
        alike = resolve({key: value for key, value in own.items() if key.endswith(".method")}) | usual
        parts = [f"`{key}` {value}" for key, value in own.items() if key != "preset" and alike[key] != value]
        lines.append(f"| {preset} | {', '.join(parts)} |")
    lines += [
        "",
        f"`{VARIANT}` sets the three methods of one of the single-cell paper's combinations: {', '.join(variants())}.",
    ]
    return "\n".join(lines) + "\n"
