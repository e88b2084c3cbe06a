"""Counts X and Y on a SNP array, which has no reference DNA.

Its ratios are to the signal that was usual among the people who calibrated it, who were of both sexes or of one. So X
and Y have no fixed zero, and their levels only tell roughly. The alleles tell closely: a second X brings heterozygous
markers, and the pseudo-autosomal regions weigh all sex chromosomes against each other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import logsumexp

from cghdesk.engine.alleles.balance import Balance
from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.calling.constants import LARGE_PART_OF_Y
from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.copy_number.complements import Complements, SexEvidence, complements
from cghdesk.engine.copy_number.response import Level, log_density
from cghdesk.engine.copy_number.sexes import (
    CONFLICT,
    TOO_FEW_ON_X,
    Count,
    Sexes,
    SexFit,
    complement_name,
    could_be,
    counts_of,
    sex_conflict_flag,
)
from cghdesk.engine.pseudoautosomal import pseudoautosomal_regions, sex_linked
from cghdesk.genome.build import Genome
from cghdesk.model.alleles import MakeUp
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Floats, Integers, Mask
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Pairing, Sex

# Where each lies on the usual array, in log2, with its SD among arrays
_TWO_X = Level(0.1, 0.13)
_TWO_PAR = Level(0, 0.05)  # two copies of the pseudo-autosomal regions
ONE_Y = Level(-0.3, 0.3)
NO_Y = Level(-2.8, 1.1)
_HIGHEST_NO_Y = Level(-2.2, 0.45)  # any deeper level is as likely: it only tells what else the markers bind
SIGNAL_OF_Y = -1.0  # no array is known to read so high without Y
_LOW_Y = -0.8  # one man in twenty reads lower, by ONE_Y
_STRAY = 0.25  # X and Y stray from the autosomes' compression by this share of their level
_ANY_LEVEL = 1e-4  # the density, for each log2, of a level that fits no count

_LEAST_MARKERS = 20
_LEAST_PART = 0.1  # of X
_SAME_LEVEL = 0.1  # log2
# The chances that X, or its ends, are out of balance or homozygous for another reason than their number
_OWN_IMBALANCE = 2e-4
_OWN_IMBALANCE_IN_TUMOUR = 0.1
_ISODISOMY = 1e-3
_FALSE_HETEROZYGOSITY = 1e-5
_MIXED_SEXES = 0.3  # the odds of a mixture of XX and XY, each way round
SAME_Y = 0.7  # log2: the parts of one Y differ this much
_FAINT_SECOND_X = 1.15  # copies. So few maternal cells may not show on the autosomes.
_NOT_TRIPLOID = -5.0  # log odds of other than three sex chromosomes in a triploid
_FEW_FEMALE_CELLS = (
    "X has a faint second allele, as if up to a tenth of the DNA were a woman's. In a prenatal sample, rule out "
    "maternal cell contamination. A few XXY cells read alike."
)


@dataclass(frozen=True, kw_only=True)
class _Evidence:
    x: Level  # of the part that speaks for its count
    y: Level | None
    par: Level | None
    x_balance: Balance | None
    par_balance: Balance | None
    usual_share: float  # of the autosomes' commoner allele


@dataclass(frozen=True, eq=False)
class CountedSexes:
    fit: SexFit
    x_level: float  # of the part of X that has the counted copies
    y_level: float


def count_sexes(
    segments: Segments,
    levels: SexEvidence,
    alleles: AlleleProfile | None,
    genome: Genome | None,
    *,
    stated: Sexes,
    kind: SampleKind,
    compression: float,
    copies_at_zero: float,
) -> CountedSexes:
    """X and Y are counted for two sets of autosomes. `copies_at_zero` is what a tumour's cells have, on average."""
    if not levels.x:
        fit = SexFit(pairing=Pairing("unsure", "none", "no probes on X"), flags=(TOO_FEW_ON_X,))
        return CountedSexes(fit, x_level=0, y_level=0)
    tumour = kind is SampleKind.TUMOUR
    make_up = alleles.make_up if alleles else MakeUp.DIPLOID
    evidence = _gather(segments, levels, alleles, genome)
    candidates = complements(kind)
    prior = _log_prior(candidates, make_up, alleles.foreign_share if alleles else None)
    posterior = prior + _of_levels(evidence, candidates, compression)
    if make_up is not MakeUp.MIXTURE:
        posterior += _of_alleles(evidence, candidates, tumour, make_up, copies_at_zero / 2)

    flags = []
    words = _in_words(evidence)
    if stated.sex != "auto":
        fits = could_be(candidates, stated.sex, tumour)
        if posterior.max() - posterior[fits].max() > CONFLICT and not levels.y_is_partial:
            best = np.argmax(posterior)
            reading = complement_name(candidates.x[best], candidates.y[best])
            flags.append(sex_conflict_flag("sample", stated.sex, f"{reading} ({words})", tumour))
        else:
            posterior = np.where(fits | candidates.is_mixture, posterior, -np.inf)
    best = np.argmax(posterior)
    is_male = candidates.is_male[best] if stated.sex == "auto" else stated.sex == "male"
    sex: Sex = "male" if is_male else "female"
    if sex == "male" and evidence.y and evidence.par_balance is None:
        flags.append(_y_not_counted_flag(evidence.y, words, tumour))
        if candidates.y[best] == 1:
            posterior = np.where((candidates.x == 2) & (candidates.y < 1), -np.inf, posterior)  # XXY, in every cell
    if make_up is MakeUp.MIXTURE:
        posterior = np.where(candidates.is_mixture == candidates.is_mixture[best], posterior, -np.inf)
    has_other_x = evidence.x_balance is not None and evidence.x_balance.is_imbalanced
    if has_other_x and sex == "female" and candidates.x[best] == 2:
        # The imbalance is a finding in any case, so a less likely count need not be shown in its place.
        posterior = np.where(candidates.x == 2, posterior, -np.inf)
    counts = counts_of(candidates, np.exp(posterior - logsumexp(posterior)), sex, levels)
    if evidence.y and evidence.y.log2 > SIGNAL_OF_Y and not (counts[Y].copies or levels.y_is_partial):
        detail = f"Y's markers have signal, but the rest does not fit a Y chromosome ({words}). Look at X and Y."
        flags.append(Flag(FlagKind.SEX_NOT_ASSESSED, detail, QcStatus.REVIEW))
    has_faint_x = has_other_x and sex == "male" and 1 < counts[X].copies <= _FAINT_SECOND_X
    may_be_maternal = has_faint_x and not tumour and make_up is not MakeUp.MIXTURE
    if may_be_maternal:
        flags.append(Flag(FlagKind.MIXTURE, _FEW_FEMALE_CELLS, QcStatus.REVIEW))
    fit = SexFit(
        pairing=Pairing(sex, "none", words),
        counts=counts | {Y: replace(counts[Y], uniform=not _is_gain_of_a_part(counts[Y], levels.y))},
        is_mixture=bool(candidates.is_mixture[best]) or may_be_maternal,
        flags=tuple(flags),
    )
    return CountedSexes(fit, evidence.x.log2, _level_of_y(levels.y, counts[Y].copies, compression))


def _is_gain_of_a_part(count: Count, levels: Sequence[Level]) -> bool:
    """Whether Y's count is up while a large part of it is gone, as in an isodicentric Y."""
    gone = sum(level.share for level in levels if level.log2 < SIGNAL_OF_Y)
    return 0 < count.normal < count.copies and gone >= LARGE_PART_OF_Y


def _y_not_counted_flag(y: Level, words: str, tumour: bool) -> Flag:
    """For a male without pseudo-autosomal alleles."""
    if y.log2 < _LOW_Y and not tumour:
        detail = f"Y reads low ({words}), as with 45,X cells. There are no pseudo-autosomal alleles to count it."
        return Flag(FlagKind.Y_NOT_COUNTED, detail, QcStatus.REVIEW)
    detail = "Without pseudo-autosomal alleles, a second Y may not show, nor a mosaic of X or Y in half the cells."
    return Flag(FlagKind.Y_NOT_COUNTED, detail)


def _level_of_y(levels: Sequence[Level], copies: float, compression: float) -> float:
    """Of the part that has the counted copies.

    Without any, that is the lowest. Else it is the part with signal that lies nearest their usual level.
    """
    if not levels:
        return 0
    log2 = np.array([level.log2 for level in levels])
    if copies:
        with_signal = log2[log2 >= min(SIGNAL_OF_Y, log2.max())]
        usual = ONE_Y.log2 + compression * np.log2(copies)
        is_alike = np.abs(log2 - with_signal[np.argmin(np.abs(with_signal - usual))]) < SAME_Y
    else:
        is_alike = log2 - log2.min() < 3 * SAME_Y
    return float(np.average(log2, weights=is_alike * [level.share for level in levels]))


def _gather(segments: Segments, levels: SexEvidence, alleles: AlleleProfile | None, genome: Genome | None) -> _Evidence:
    """Where a good part of X has two alleles in balance, that part speaks for it. Else its commonest level does."""
    positions = segments.sums.positions

    def balance_of(rows: slice | Integers) -> Balance | None:
        balance = alleles.shares.balance(rows) if alleles else None
        return balance if balance and balance.markers >= _LEAST_MARKERS else None

    is_x_linked = sex_linked(positions, X, genome)
    probe_levels = np.repeat(segments.sums.levels_between(segments.breaks), np.diff(segments.breaks))
    parts = []
    for level in sorted(levels.x, key=lambda level: -level.share):
        is_at_level = is_x_linked & (np.abs(probe_levels - level.log2) < _SAME_LEVEL)
        parts.append((level, balance_of(np.flatnonzero(is_at_level))))
    in_balance = [
        (level, balance) for level, balance in parts if balance and balance.is_balanced and level.share >= _LEAST_PART
    ]
    x, x_balance = (in_balance or parts)[0]

    par = max(levels.par, key=lambda level: level.share, default=None)
    in_par = np.zeros(len(positions), bool)
    for region in pseudoautosomal_regions(positions, X, genome) if levels.par else ():
        in_par[positions.within(region)] = True
    if par:
        in_par &= np.abs(probe_levels - par.log2) < 2 * _SAME_LEVEL
    return _Evidence(
        x=x,
        y=max(levels.y, key=lambda level: level.share, default=None),
        par=par if levels.par_is_exact else None,
        x_balance=x_balance,
        par_balance=balance_of(np.flatnonzero(in_par)),
        usual_share=alleles.usual_share(positions) if alleles else 0.5,
    )


def _log_prior(candidates: Complements, make_up: MakeUp, foreign_share: float | None) -> Floats:
    """XX beside XY cells would show on the autosomes too."""
    prior = candidates.log_prior
    if foreign_share:
        lesser = np.minimum(candidates.y, 1 - candidates.y)
        at_that_share = candidates.is_mixture & np.isclose(lesser, max(round(20 * foreign_share) / 20, 0.1))
        return np.where(at_that_share, np.log(_MIXED_SEXES), np.where(candidates.is_whole, prior, -np.inf))
    if make_up is MakeUp.TRIPLOID:
        prior = np.where(candidates.is_whole & (candidates.x + candidates.y == 3), 0, prior + _NOT_TRIPLOID)
    return np.where(candidates.is_mixture, prior - 2 * CONFLICT, prior)


def _of_levels(evidence: _Evidence, candidates: Complements, compression: float) -> Floats:
    def density(level: Level, usual: Level, ratio: Floats) -> Floats:
        height = compression * np.log2(np.maximum(ratio, 0.01))
        return log_density(level.log2, usual.log2 + height, np.sqrt(usual.sd**2 + level.sd**2 + (_STRAY * height) ** 2))

    densities = [density(evidence.x, _TWO_X, candidates.x / 2)]
    if evidence.par:
        densities.append(density(evidence.par, _TWO_PAR, (candidates.x + candidates.y) / 2))
    if evidence.y:
        beyond = max(evidence.y.log2 - _HIGHEST_NO_Y.log2, 0) / _HIGHEST_NO_Y.sd
        absent = log_density(0, np.zeros(1), NO_Y.sd) - beyond**2 / 2
        densities.append(np.where(candidates.y > 0, density(evidence.y, ONE_Y, candidates.y), absent))
    total: Floats = np.logaddexp(densities, np.log(_ANY_LEVEL)).sum(axis=0)
    return total


def _of_alleles(evidence: _Evidence, candidates: Complements, tumour: bool, make_up: MakeUp, scale: float) -> Floats:
    own = _OWN_IMBALANCE_IN_TUMOUR if tumour else _OWN_IMBALANCE
    # The second X of XXY is often a copy of the first, and then adds no other allele. Where only some cells have Y,
    # it is no likelier a copy than in any woman.
    is_often_alike = (candidates.y >= 1) | (make_up is MakeUp.HOMOZYGOUS)
    homozygous_chance = np.where(is_often_alike, 0.5, max(own, _ISODISOMY))
    of_balance = partial(_of_balance, scale=scale, usual_share=evidence.usual_share, own=own)
    total = np.zeros(len(candidates.x))
    if evidence.x_balance:
        total += of_balance(evidence.x_balance, candidates.x, homozygous_chance)
    if evidence.par_balance:
        is_x_homozygous = evidence.x_balance is not None and evidence.x_balance.is_homozygous
        of_par = np.where((candidates.y == 0) & is_x_homozygous, 0.5, own)
        total += of_balance(evidence.par_balance, candidates.x + candidates.y, of_par)
    if evidence.x_balance and evidence.par_balance:
        of_one_change = _of_one_imbalance(evidence.x_balance, evidence.par_balance, own)
        total = np.where((candidates.x == 2) & (candidates.y == 0), np.logaddexp(total, of_one_change), total)
    return total


def _of_one_imbalance(x: Balance, par: Balance, own: float) -> float:
    """A copy-neutral change of the whole of X moves its ends with it, so the two are one rare event and not two."""
    if not (x.is_imbalanced and par.is_imbalanced):
        return -np.inf
    return float(np.log(2 * own) + log_density(par.share, np.array(x.share), np.hypot(x.sd, par.sd)))


def _of_balance(
    balance: Balance, counts: Floats, homozygous_chance: Floats, *, scale: float, usual_share: float, own: float
) -> Floats:
    """Of two different chromosomes, one has one copy and the other the rest.

    Four copies may also be two and two, and five three and two. Two may have the imbalance of most autosomes.
    """
    copies = scale * counts
    is_single: Mask = copies <= 1
    share = np.maximum(copies - 1, 1) / np.maximum(copies, 1)
    if balance.is_homozygous:
        chance: Floats = np.log(np.where(share >= balance.merged_from, 1, homozygous_chance))
        return chance
    sd = np.hypot(balance.sd, _STRAY / 3 * (share - 0.5))
    density = np.exp(log_density(balance.share, share, sd))
    for count, other_share in ((4, 0.5), (5, 0.6), (2, usual_share)):
        other_density = np.exp(log_density(balance.share, np.array(other_share), balance.sd))
        density = np.where(counts == count, (density + other_density) / 2, density)
    density = np.where(is_single, _FALSE_HETEROZYGOSITY, (1 - own) * density + 2 * own)
    return np.log(np.where(copies > 0, density, 1))  # without a copy, the shares are noise


def _in_words(evidence: _Evidence) -> str:
    parts = [f"X ratio {evidence.x.log2:+z.2f}"]
    if evidence.y:
        parts.append(f"Y ratio {evidence.y.log2:+z.2f}")
    for name, balance in (("X", evidence.x_balance), ("pseudo-autosomal", evidence.par_balance)):
        if balance:
            state = "homozygous" if balance.is_homozygous else "heterozygous"
            parts.append(f"{name} alleles {f'at {balance.share:.2f}' if balance.is_imbalanced else state}")
    return ", ".join(parts)
