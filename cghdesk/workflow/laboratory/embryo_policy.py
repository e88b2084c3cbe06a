"""The laboratory's mosaic bands, and whether it masks sex. An embryo takes them when it is given its preset."""

from dataclasses import dataclass

from cghdesk.model.errors import SettingsError
from cghdesk.model.presets import EMBRYO_KINDS, SampleKind
from cghdesk.model.settings import Value
from cghdesk.workflow.laboratory.own_files import read_own, save_own

_FILE = "embryo-policy.json"
MOST_EUPLOID = 50  # % of cells


@dataclass(frozen=True, kw_only=True)
class EmbryoPolicy:
    """The fields' names are stored in the user folder. The bands are those of the biopsy preset, in % of cells."""

    euploid_below: float = 20.0
    mosaic_below: float = 80.0
    mask_sex: bool = False

    def settings_for(self, kind: SampleKind | None) -> dict[str, Value]:
        settings: dict[str, Value] = {}
        if kind in EMBRYO_KINDS and self.mask_sex:
            settings["embryo.mask_sex"] = True
        if kind is SampleKind.BIOPSY:
            settings |= {"embryo.euploid_below": self.euploid_below, "calling.mosaic_below": self.mosaic_below}
        return settings


def current_policy() -> EmbryoPolicy:
    return read_own(_FILE, EmbryoPolicy, EmbryoPolicy(), "Save it again under Tools, Embryo Policy.")


def save_policy(policy: EmbryoPolicy) -> None:
    if not 0 <= policy.euploid_below <= MOST_EUPLOID or not policy.euploid_below <= policy.mosaic_below <= 100:
        raise SettingsError(f"The mosaic band must begin at {MOST_EUPLOID}% or less, and end above that.")
    save_own(_FILE, policy)
