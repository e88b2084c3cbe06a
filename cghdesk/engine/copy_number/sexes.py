"""Counts X and Y, and derives the sexes of sample and reference from the counts."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import logsumexp

from cghdesk.engine.copy_number.complements import NORMAL_COPIES, Complements, SexEvidence, complements, log_likelihood
from cghdesk.engine.copy_number.response import PRIOR
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Floats, Mask
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Pairing, Sex
from cghdesk.model.settings import setting

_CHOICES = {"auto": "Infer", "female": "Female", "male": "Male"}
_SEXES: tuple[Sex, Sex] = ("female", "male")

# Log odds
_SETTLED = 6.0  # more than the rarity of an aneuploidy gives, so that the array itself must settle a sex
CONFLICT = 9.0  # more than the rarity of a mosaic gives
_LEAST_CELLS_OF_STATED_SEX = 0.3  # with fewer, a swapped sample is likelier than a mosaic

_POSSIBLE = 0.25  # the chance from which an abnormal count is shown
_SURE = 0.95
_LARGE_MOSAIC = 1 / 3  # of the cells
_RIVAL_FIT = 0.3  # likelihood ratio

TOO_FEW_ON_X = Flag(FlagKind.SEX_NOT_ASSESSED, "There are too few probes on X, or on the autosomes to compare it with.")


@dataclass(frozen=True)
class Sexes:
    sex: str = setting(
        "auto", "Sample sex", "As stated on the request. The array is checked against it.", choices=_CHOICES
    )
    reference_sex: str = setting("auto", "Reference sex", "The sex of the reference DNA.", choices=_CHOICES)


@dataclass(frozen=True)
class Count:
    """The copies of X or of Y, averaged over the cells."""

    copies: float
    normal: int
    sure: bool  # that it is not the normal count
    uniform: bool  # the whole chromosome has this count, and not just a large part of it

    @property
    def is_normal(self) -> bool:
        return self.copies == self.normal


@dataclass(frozen=True, eq=False, kw_only=True)
class SexFit:
    pairing: Pairing
    counts: dict[str, Count] = field(default_factory=dict)  # by chromosome; empty where the pairing is open
    is_mixture: bool = False  # of XX and XY
    likeliest_total: float = 2  # the copies of X and Y together, even where the pairing is open
    response_posterior: Floats = field(default_factory=PRIOR.copy)  # log, for each response
    flags: tuple[Flag, ...]

    @property
    def is_normal(self) -> bool:
        return all(count.is_normal for count in self.counts.values())

    @property
    def has_two_x(self) -> bool:
        """Whether the sample is a woman's, with no change in the number of X."""
        return X in self.counts and self.counts[X].copies == self.counts[X].normal == 2

    @property
    def has_several_extra_x(self) -> bool:
        """No mosaic is counted so high, so the level of X then tells the response."""
        return X in self.counts and self.counts[X].copies >= self.counts[X].normal + 2

    @property
    def y_copies(self) -> float:
        return self.counts[Y].copies if self.counts else 0


def fit_sexes(evidence: SexEvidence, response_evidence: Floats, stated: Sexes, kind: SampleKind) -> SexFit:
    tumour = kind is SampleKind.TUMOUR
    candidates = complements(kind)
    # The axes are the reference's sex, the complement and the response.
    joint = np.array([log_likelihood(evidence, candidates, reference) for reference in _SEXES])
    joint += candidates.log_prior[:, None] + response_evidence
    if evidence.reference_has_y is not None:
        # A stated sex that contradicts the brightness is a conflict, and is still followed.
        joint[int(not evidence.reference_has_y)] -= 2 * CONFLICT
    posterior = logsumexp(joint, axis=2)

    allowed = np.ones(posterior.shape, bool)
    flags = []
    for who, sex, fits in (
        ("reference", stated.reference_sex, np.array([[sex == stated.reference_sex] for sex in _SEXES])),
        ("sample", stated.sex, could_be(candidates, stated.sex, tumour)),
    ):
        if sex == "auto":
            continue
        conflicts = posterior[allowed].max() - posterior[allowed & fits].max() > CONFLICT
        # With a part of Y, a person of either sex is a finding and no swap.
        if conflicts and not (who == "sample" and evidence.y_is_partial):
            reading = _readings(np.where(allowed, posterior, -np.inf), candidates)
            flags.append(sex_conflict_flag(who, sex, f"{reading} ({_in_words(evidence)})", tumour))
        if who == "reference":
            allowed &= fits
        elif not conflicts:
            # Whoever the patient is, another person's cells may be in the sample.
            allowed &= fits | candidates.is_mixture
    posterior = np.where(allowed, posterior, -np.inf)

    pairing = _pairing(posterior, candidates, stated, evidence, tumour)
    counts = {}
    is_mixture = False
    if not evidence.x:
        flags.append(TOO_FEW_ON_X)
    elif not pairing.assessed:
        flags.append(_open_flag(posterior, candidates, evidence))
    else:
        chances = np.exp(posterior[_SEXES.index(pairing.reference)] - logsumexp(posterior))
        counts = counts_of(candidates, chances, pairing.sample, evidence)
        may_be_mixed = chances[candidates.is_mixture].sum() > _POSSIBLE * chances.sum()
        is_normal = all(count.is_normal and count.uniform for count in counts.values())
        if is_normal and pairing.sample != pairing.reference and not tumour:
            rival = _large_rival(candidates, chances, pairing.sample)
            if rival is not None:
                counts[X] = replace(counts[X], copies=float(candidates.x[rival]))
                counts[Y] = replace(counts[Y], copies=float(candidates.y[rival]))
                may_be_mixed = candidates.is_mixture[rival]
        is_mixture = bool(may_be_mixed and evidence.y and not tumour)
        flags += _count_flags(evidence, pairing, counts, is_mixture)
    return SexFit(
        pairing=pairing,
        counts=counts,
        is_mixture=is_mixture,
        likeliest_total=float((candidates.x + candidates.y)[np.argmax(posterior.max(axis=0))]),
        response_posterior=logsumexp(joint[allowed], axis=0),
        flags=tuple(flags),
    )


def could_be(candidates: Complements, sex: str, tumour: bool) -> Mask:
    """The complements that a person of this sex may show. A man's tumour may have lost Y altogether."""
    if sex == "female":
        # A girl may have 45,X with many XY cells. But a sample that is mostly XY beside XX is another person's.
        return candidates.y <= np.where(
            candidates.is_mixture, _LEAST_CELLS_OF_STATED_SEX, 1 - _LEAST_CELLS_OF_STATED_SEX
        )
    return np.full(len(candidates.y), True) if tumour else candidates.y >= _LEAST_CELLS_OF_STATED_SEX


def _rivals(posterior: Floats, candidates: Complements) -> Mask:
    """The best complement for each reference, and the others, as far as the array does not rule them out.

    Beside every whole complement lie mosaics that fit nearly as well, so those are no rivals. But a reference is
    ruled out only with all its mosaics: a man who lacks Y in some cells reads against a man as a woman against a woman.
    """
    is_best = posterior == posterior.max(axis=1, keepdims=True)
    best_is_whole = candidates.is_whole[np.argmax(posterior.max(axis=0))]
    close_and_whole = best_is_whole & candidates.is_whole & (posterior >= posterior.max() - _SETTLED)
    of_reference = logsumexp(posterior, axis=1, keepdims=True)
    reference_is_open = of_reference >= of_reference.max() - _SETTLED
    rivals: Mask = close_and_whole | (is_best & reference_is_open)
    return rivals


def _pairing(posterior: Floats, candidates: Complements, stated: Sexes, evidence: SexEvidence, tumour: bool) -> Pairing:
    references, rows = np.nonzero(_rivals(posterior, candidates))
    if len(set(references)) == 1 and not evidence.is_uniform(Y):
        # A part of Y is gained in a female or lost in a male. Either way it is found, so the likelier will do.
        rows = np.argmax(posterior.max(axis=0), keepdims=True)
    sample_sexes = {_SEXES[int(is_male)] for is_male in candidates.is_male[rows]}
    single_x = (candidates.x[rows] + candidates.y[rows] == 1).any()
    reference_sexes = {_SEXES[reference] for reference in references}
    could_be_either = (
        len(reference_sexes) > 1  # the sample's copies are known only against the reference's
        or (tumour and single_x)  # a tumour of either sex can be left with one X
        or not (evidence.y or candidates.is_whole[rows].all())  # a mosaic, without probes on Y
    )
    if could_be_either:
        sample_sexes = set(_SEXES)
    return Pairing(
        _only_sex(sample_sexes, stated.sex), _only_sex(reference_sexes, stated.reference_sex), _in_words(evidence)
    )


def _only_sex(fitting: set[Sex], stated: str) -> Sex:
    for sex in _SEXES:
        if stated == sex or (stated == "auto" and fitting == {sex}):
            return sex
    return "unsure"


def counts_of(candidates: Complements, chances: Floats, sex: Sex, evidence: SexEvidence) -> dict[str, Count]:
    """The chromosome that is likelier abnormal is counted first, and the other given that count."""
    copies = {X: candidates.x, Y: candidates.y}
    normal = dict(zip((X, Y), NORMAL_COPIES[sex], strict=True))
    counts = {}
    for chrom in sorted((X, Y), key=lambda chrom: chances[copies[chrom] == normal[chrom]].sum()):
        abnormal = chances * (copies[chrom] != normal[chrom])
        chance = abnormal.sum() / chances.sum()
        count = float(copies[chrom][np.argmax(abnormal)]) if chance >= _POSSIBLE else normal[chrom]
        if chrom == X and count == normal[chrom]:
            count = _rival_count_of_x(candidates, chances, normal[chrom])
        counts[chrom] = Count(count, normal[chrom], sure=bool(chance > _SURE), uniform=evidence.is_uniform(chrom))
        chances = chances * (copies[chrom] == count)
    return counts


def _rival_count_of_x(candidates: Complements, chances: Floats, normal: int) -> float:
    """A whole number of X that fits nearly as well as the normal one is shown, however rare it is.

    Against a male reference, XXX on a poor array has the X ratio of XX on a good one.
    """
    fits = chances / np.exp(candidates.log_prior) * candidates.is_whole
    is_normal = candidates.x == normal
    rival = np.argmax(fits * ~is_normal)
    return float(candidates.x[rival]) if fits[rival] > _RIVAL_FIT * fits[is_normal].max() else normal


def _large_rival(candidates: Complements, chances: Floats, sex: Sex) -> int | None:
    """The likeliest complement that is abnormal in a third of the cells or more, unless all those are surely ruled out.

    Against the other sex, such a sample on a good array reads as a normal one on a poor array. The caller's own test
    cannot see it, for X sets its own normal level there.
    """
    normal_x, normal_y = NORMAL_COPIES[sex]
    is_large = np.maximum(np.abs(candidates.x - normal_x), np.abs(candidates.y - normal_y)) >= _LARGE_MOSAIC
    is_ruled_out = chances[~is_large].sum() > _SURE * chances.sum()
    return None if is_ruled_out else int(np.argmax(chances * is_large))


def sex_conflict_flag(who: str, sex: str, reading: str, tumour: bool) -> Flag:
    detail = (
        f"The {who} is stated as {sex}, but the array reads as {reading}. "
        "Rule out a sample swap or the wrong dye before going on."
    )
    # A tumour may gain or lose X and Y, so there a conflict need not be a swapped sample.
    return Flag(FlagKind.SEX_CONFLICT, detail, QcStatus.REVIEW if tumour else QcStatus.FAIL)


def _open_flag(posterior: Floats, candidates: Complements, evidence: SexEvidence) -> Flag:
    detail = (
        f"The array ({_in_words(evidence)}) fits {_readings(posterior, candidates)}. "
        "State the sexes to have X and Y counted."
    )
    is_normal = candidates.log_prior == 0
    normal_fits = posterior[:, is_normal].max() >= posterior.max() - _SETTLED
    return Flag(FlagKind.SEX_NOT_ASSESSED, detail, QcStatus.PASS if normal_fits else QcStatus.REVIEW)


def _count_flags(evidence: SexEvidence, pairing: Pairing, counts: dict[str, Count], is_mixture: bool) -> list[Flag]:
    flags = []
    if is_mixture:
        flags.append(Flag(FlagKind.MIXTURE, _mixture_text(counts[Y].copies), QcStatus.REVIEW))
    if (pairing.sample, pairing.reference) == ("male", "female"):
        if not evidence.par:
            detail = "Against a female reference and without pseudo-autosomal probes, a second Y may not show."
            flags.append(Flag(FlagKind.Y_NOT_COUNTED, detail))
        elif not counts[Y].is_normal and not is_mixture:
            detail = "Against a female reference, Y is counted from its signal and from the pseudo-autosomal regions."
            flags.append(Flag(FlagKind.Y_INFERRED, detail))
    return flags


def _mixture_text(y_copies: float) -> str:
    if y_copies > 1:
        return "X and Y read as those of a triploid with XYY. Confirm it by another method."
    return (
        f"X and Y read as a mixture of XX and XY, with about {y_copies:.0%} of XY. Rule out maternal cell "
        "contamination or a mixed sample; a chimera is the rarer cause. A triploid with XXY reads as 67%."
    )


def _readings(posterior: Floats, candidates: Complements) -> str:
    """XX or XXY against a male reference; or ..."""
    parts = []
    for reference, rivals in zip(_SEXES, _rivals(posterior, candidates), strict=True):
        names = [complement_name(x, y) for x, y in zip(candidates.x[rivals], candidates.y[rivals], strict=True)]
        if names:
            parts.append(f"{' or '.join(names)} against a {reference} reference")
    return "; or ".join(parts)


def complement_name(x: float, y: float) -> str:
    if x % 1 == y % 1 == 0:
        return "X" * int(x) + "Y" * int(y) or "neither X nor Y"
    return f"a mosaic with {x:g} X and {y:g} Y to a cell"


def _in_words(evidence: SexEvidence) -> str:
    parts = []
    if evidence.x:
        parts.append(f"X ratio {max(evidence.x, key=lambda level: level.share).log2:+z.2f}")
    if evidence.y:
        log2 = max(evidence.y, key=lambda level: level.share).log2
        if evidence.y_by_brightness:
            parts.append(f"the test's Y signal is that of {max(2**log2 - 1, 0):.1f} copies")
        else:
            parts.append(f"Y ratio {log2:+z.2f}")
    if evidence.par:
        parts.append(f"pseudo-autosomal ratio {max(evidence.par, key=lambda level: level.share).log2:+z.2f}")
    if evidence.reference_has_y is not None:
        parts.append(f"Y {'bright' if evidence.reference_has_y else 'dark'} in the reference")
    return ", ".join(parts) or "no probes on X or Y"
