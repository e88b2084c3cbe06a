"""A project's embryos, by their cycle."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from cghdesk.model.samples import Sample
from cghdesk.model.settings import Value
from cghdesk.model.translocations import TRANSLOCATION_SETTING


@dataclass(frozen=True)
class Cycle:
    name: str  # empty for the embryos that were given none
    embryos: tuple[Sample, ...]

    @property
    def title(self) -> str:
        return self.name or "No cycle named"

    @property
    def keys(self) -> list[int]:
        return [embryo.id for embryo in self.embryos]

    @property
    def is_masked(self) -> bool:
        return any(embryo.settings.get("embryo.mask_sex") for embryo in self.embryos)

    @property
    def shared_settings(self) -> dict[str, Value]:
        """What an embryo that joins it takes."""
        keys = (TRANSLOCATION_SETTING, "embryo.mask_sex")
        return {key: value for embryo in self.embryos for key in keys if (value := embryo.settings.get(key))}

    def detail(self, field: str) -> str:
        """What its embryos say of the patient or the referral. Empty where they differ."""
        texts = {text.casefold(): text for embryo in self.embryos if (text := getattr(embryo.details, field))}
        return next(iter(texts.values())) if len(texts) == 1 else ""


def cycles_of(samples: Iterable[Sample]) -> list[Cycle]:
    """Two patients may each have a cycle 1, so embryos with different patients or families never share one.

    A file that could not be read has no preset. Beside embryos of no cycle, it may well be one of them.
    """
    samples = list(samples)
    has_unnamed = any(sample.is_embryo and not sample.details.cycle for sample in samples)
    by_name = defaultdict(list)
    for sample in samples:
        if sample.is_embryo or (has_unnamed and not sample.has_probes):
            by_name[sample.details.cycle.casefold()].append(sample)
    groups = list(by_name.values())
    for field in ("patient_name", "family", "birth_date"):
        groups = [part for group in groups for part in _parted_by(field, group)]
    groups = [part for group in groups for part in _parted_by_patients_id(group)]
    return [Cycle(group[0].details.cycle, tuple(group)) for group in groups]


def _parted_by(field: str, embryos: list[Sample]) -> list[list[Sample]]:
    """An embryo that does not say stays with the others, unless they differ."""
    by_text = defaultdict(list)
    for embryo in embryos:
        by_text[" ".join(getattr(embryo.details, field).casefold().split())].append(embryo)
    return list(by_text.values()) if len(by_text.keys() - {""}) > 1 else [embryos]


def _parted_by_patients_id(embryos: list[Sample]) -> list[list[Sample]]:
    """An identifier is a patient's where embryos share it, and else the embryo's own."""
    identifiers = [embryo.details.identifier for embryo in embryos if embryo.details.identifier]
    return _parted_by("identifier", embryos) if 2 * len(set(identifiers)) <= len(identifiers) else [embryos]


def cycle_of(key: int, samples: Iterable[Sample]) -> Cycle | None:
    return next((cycle for cycle in cycles_of(samples) if key in cycle.keys), None)
