"""Kinds of sample, and the presets that serve them. A preset's settings are in resources/presets."""

from dataclasses import dataclass
from enum import StrEnum, auto

from cghdesk.model.settings import Stored


class SampleKind(StrEnum):
    """Rules ask for the kind, never for a preset's name, so that one kind can have several presets."""

    CONSTITUTIONAL = auto()
    TUMOUR = auto()
    SINGLE_CELL = auto()
    BIOPSY = auto()  # a few cells of an embryo, which can be mosaic


EMBRYO_KINDS = (SampleKind.SINGLE_CELL, SampleKind.BIOPSY)


@dataclass(frozen=True)
class Preset:
    title: str
    kind: SampleKind


PRESETS = {
    "constitutional": Preset("Constitutional", SampleKind.CONSTITUTIONAL),
    "tumour": Preset("Tumour", SampleKind.TUMOUR),
    "single-cell": Preset("Single cell", SampleKind.SINGLE_CELL),
    "biopsy": Preset("Embryo biopsy", SampleKind.BIOPSY),
}
DEFAULT_PRESET = "constitutional"
OWN_PRESET = "own_preset"
"""The key, beside `preset`, that names the laboratory's own preset from which a sample's settings came."""
PRESET_TITLES = {name: preset.title for name, preset in PRESETS.items()}


def sample_kind(settings: Stored) -> SampleKind | None:
    """None for a file that could not be read, which has no settings."""
    preset = PRESETS.get(str(settings.get("preset")))
    return preset.kind if preset else None
