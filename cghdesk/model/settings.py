"""How a setting is declared. The method panel, `--set`, the stored form and the manual all derive from this."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cghdesk.model.errors import SettingsError

Value = bool | int | float | str
Stored = Mapping[str, Value]
"""A sample's settings as `SECTION.KEY` and value, with the preset's name under `preset`."""

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Field:
    default: Value
    label: str
    help: str
    unit: str = ""
    limits: tuple[float, float] | None = None
    choices: Mapping[str, str] | None = None  # value and its label
    zero_is_unset: bool = False

    def parse(self, key: str, value: Value) -> Value:
        """The value in this field's type, from itself or from text."""
        text = str(value).strip()
        if self.choices is not None:
            if text.lower() not in self.choices:
                raise SettingsError(f"{key} must be one of {', '.join(self.choices)}, not '{text}'.")
            return text.lower()
        if isinstance(self.default, bool):
            if text.lower() not in _TRUTH:
                raise SettingsError(f"{key} must be true or false, not '{text}'.")
            return _TRUTH[text.lower()]
        if isinstance(self.default, str):
            return text
        low, high = self.limits or (-math.inf, math.inf)
        whole = isinstance(self.default, int)
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not low <= number <= high or (whole and not number.is_integer()):
            kind = "a whole number" if whole else "a number"
            raise SettingsError(f"{key} must be {kind} from {low:g} to {high:g}, not '{text}'.")
        return int(number) if whole else number


def setting(
    default: Value,
    label: str,
    help: str,
    unit: str = "",
    limits: tuple[float, float] | None = None,
    choices: Mapping[str, str] | None = None,
    zero_is_unset: bool = False,
) -> Any:
    """Declare a field of a settings dataclass."""
    field = Field(default, label, help, unit, limits, choices, zero_is_unset)
    return dataclasses.field(default=default, metadata={"field": field})


def fields_of(settings: Any) -> dict[str, Field]:
    return {field.name: field.metadata["field"] for field in dataclasses.fields(settings)}


@dataclass(frozen=True)
class ImportSettings:
    """What a file cannot say about itself. Only the dye and the sign can be changed after the import."""

    test_dye: str = setting(
        "auto",
        "Test dye",
        "The dye that labels the patient's DNA. The wrong one turns every gain into a loss. "
        "When it is not stated, the vendor's usual dye is taken and the sample is flagged.",
        choices={"auto": "Not stated", "cy5": "Cy5 (red)", "cy3": "Cy3 (green)"},
    )
    invert: bool = setting(
        False,
        "Invert ratios",
        "For a table that holds reference over test. Given at the import, false also settles a direction in doubt.",
    )
    value_scale: str = setting(
        "auto",
        "Value scale",
        "The scale of a table's ratio columns. When it is not stated, log2 is taken and checked against the values.",
        choices={"auto": "Not stated", "log2": "log2", "log10": "log10", "ln": "Natural log",
                 "ratio": "Linear ratio", "log2x1000": "log2 × 1000"},
    )  # fmt: skip
    position_unit: str = setting(
        "auto",
        "Position unit",
        "The unit of a table's positions. When it is not stated, bp is taken.",
        choices={"auto": "Not stated", "bp": "bp", "kb": "kb", "mb": "Mb"},
    )
    chromosome: str = setting("", "Chromosome", "The chromosome of a table that has no chromosome column.")
