"""The sexes of sample and reference, from X's ratio and from Y's ratio and brightness.

Every usual pairing is held against the evidence. A sex is settled only if all the pairings that fit agree on it.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from cghdesk.engine.robust import autosomal_mask, median_running_mean
from cghdesk.engine.zones import sex_linked
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Positions
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Pairing, Sex
from cghdesk.model.settings import setting

_SEXES = {"auto": "Infer", "female": "Female", "male": "Male"}
LEAST_SEX_PROBES = 3
_X_SHIFT = 0.3  # log2: half of the smallest step that X can make, before compression
_Y_SHIFT = 0.35
_Y_KEPT = 0.9  # of Y's spots: with fewer, those that passed the filter are a biased few
_Y_NOISE = 1.0  # with no Y in either channel, its ratio is background over background, and may land this far out
_Y_DOUBLED = 1.4  # a second Y gives at most 1, so a ratio beyond this has no Y on one side


@dataclass(frozen=True)
class Sexes:
    sex: str = setting(
        "auto", "Sample sex", "As stated on the request. The array is checked against it.", choices=_SEXES
    )
    reference_sex: str = setting("auto", "Reference sex", "The sex of the reference DNA.", choices=_SEXES)


@dataclass(frozen=True)
class Karyotype:
    name: str
    sex: Sex
    x: int
    y: int


_FEMALE, _MALE = Karyotype("XX", "female", 2, 0), Karyotype("XY", "male", 1, 1)
_KARYOTYPES = (
    _FEMALE, _MALE, Karyotype("X", "female", 1, 0), Karyotype("XXX", "female", 3, 0),
    Karyotype("XXY", "male", 2, 1), Karyotype("XYY", "male", 1, 2),
)  # fmt: skip
_Y_LOST = Karyotype("XY with Y lost", "male", 1, 0)


@dataclass(frozen=True, kw_only=True)
class YSignal:
    """What a platform measured on Y, before it dropped any spot."""

    raw_log2: float  # the median ratio
    usable_share: float
    has_y: tuple[bool | None, bool | None]  # in test and reference, by brightness; None where that cannot tell


@dataclass(frozen=True)
class Evidence:
    x: float | None  # log2 ratios against the baseline
    y: float | None
    has_y: tuple[bool | None, bool | None]  # in test and reference, by brightness; None where that cannot tell

    def fits_brightness(self, sample: Karyotype, reference: Karyotype) -> bool:
        return all(seen in (None, bool(who.y)) for seen, who in zip(self.has_y, (sample, reference), strict=True))

    def fits_x(self, sample: Karyotype, reference: Karyotype) -> bool:
        return self.x is None or np.sign(sample.x - reference.x) == np.sign(self.x) * (abs(self.x) > _X_SHIFT)

    def fits_y(self, sample: Karyotype, reference: Karyotype) -> bool:
        if self.y is None:
            return True
        if sample.y == reference.y == 0:
            return self.has_y == (False, False) or abs(self.y) < _Y_NOISE
        if sample.y and reference.y and abs(self.y) > _Y_DOUBLED:
            return False
        return bool(np.sign(sample.y - reference.y) == np.sign(self.y) * (abs(self.y) > _Y_SHIFT))

    def __str__(self) -> str:
        parts = [f"{name} ratio {value:+z.2f}" for name, value in (("X", self.x), ("Y", self.y)) if value is not None]
        for channel, seen in zip(("test", "reference"), self.has_y, strict=True):
            if seen is not None:
                parts.append(f"Y {'bright' if seen else 'dark'} in the {channel}")
        return ", ".join(parts) or "no probes on X or Y"


def gather(
    y_signal: YSignal | None, positions: Positions, final: Floats, raw_baseline: float, genome: Genome | None
) -> Evidence:
    """`raw_baseline` is the raw ratio that became zero."""
    if not positions.autosomal[autosomal_mask(positions)].all():
        return Evidence(None, None, (None, None))
    on_x = sex_linked(positions, X, genome)
    x = median_running_mean(final[on_x]) if on_x.sum() >= LEAST_SEX_PROBES else None
    if y_signal is None:
        return Evidence(x, None, (None, None))
    # Where the filter has left most of Y, its final ratios are better: they are free of the dye curve.
    on_y = sex_linked(positions, Y, genome)
    mostly_kept = y_signal.usable_share > _Y_KEPT and on_y.any()
    y = median_running_mean(final[on_y]) if mostly_kept else y_signal.raw_log2 - raw_baseline
    return Evidence(x, y, y_signal.has_y)


def _fitting(evidence: Evidence, y_may_be_lost: bool) -> list[tuple[Karyotype, Karyotype]]:
    """The pairings that fit. Mosaics and tumours may fit none, and then the weaker evidence is let go."""
    pairs = list(product(_KARYOTYPES + ((_Y_LOST,) if y_may_be_lost else ()), (_FEMALE, _MALE)))
    for fits in (evidence.fits_brightness, evidence.fits_y, evidence.fits_x):
        pairs = [pair for pair in pairs if fits(*pair)] or pairs
    return pairs


def settle(evidence: Evidence, stated: Sexes, tumour: bool, conflict: QcStatus) -> tuple[Pairing, tuple[Flag, ...]]:
    # Tumours often lose Y, and so do some of the blood cells of many older men.
    some_y = evidence.has_y[0] is not False and evidence.y is not None and evidence.y > -_Y_DOUBLED
    pairs, flags = _fitting(evidence, tumour or (stated.sex == "male" and some_y)), []
    for side, (who, sex) in reversed(list(enumerate((("sample", stated.sex), ("reference", stated.reference_sex))))):
        if agreeing := [pair for pair in pairs if sex in ("auto", pair[side].sex)]:
            pairs = agreeing
        else:
            detail = (
                f"The {who} is stated as {sex}, but the array reads as {_in_words(pairs)} ({evidence}). "
                "Rule out a sample swap or the wrong dye before going on."
            )
            flags.append(Flag(FlagKind.SEX_CONFLICT, detail, conflict))

    def sex_of(side: int, sex: str) -> Sex:
        found = {pair[side].sex for pair in pairs}
        return (
            "female" if sex == "female" else "male" if sex == "male" else found.pop() if len(found) == 1 else "unsure"
        )

    pairing = Pairing(sex_of(0, stated.sex), sex_of(1, stated.reference_sex), str(evidence))
    if evidence.x is None:
        flags.append(
            Flag(FlagKind.SEX_NOT_ASSESSED, "There are too few probes on X, or on the autosomes to compare it with.")
        )
    elif not pairing.assessed:
        detail = f"The array ({evidence}) fits {_in_words(pairs)}. State the sexes to have X and Y counted."
        # Worth a look when no normal pairing explains the array.
        abnormal = not any(sample in (_FEMALE, _MALE) for sample, _ in pairs)
        flags.append(Flag(FlagKind.SEX_NOT_ASSESSED, detail, QcStatus.REVIEW if abnormal else QcStatus.PASS))
    return pairing, tuple(flags)


def _in_words(pairs: list[tuple[Karyotype, Karyotype]]) -> str:
    by_reference = ((sex, [sample.name for sample, reference in pairs if reference.sex == sex]) for sex in _SEXES)
    return "; or ".join(f"{' or '.join(names)} against a {sex} reference" for sex, names in by_reference if names)
