"""Holds the scale of a file's ratios against the ratios themselves.

Log10 ratios look like log2 ones at 0.3 times the height. So they can be told only by what is known of arrays: how
noisy they are, and how high X against the other sex, and a change of one copy, must stand. The values may bear a
scale out or put it in doubt. They never change it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cghdesk.formats.joining.noise import median_dlrs, sd_of_median
from cghdesk.formats.tables.scales import Scale
from cghdesk.model.account import SCALE_OF_SNP_ARRAYS, Basis, Fact
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.probes import Design, Floats, Mask

_LOG2_OF_10 = float(np.log2(10))
_LEAST_PROBES = 50

# DLRS of the values as the file gives them.
_QUIET = 0.3 / _LOG2_OF_10  # in log10, any array that passes QC. In log2, only clones and bins are so quiet.
_NOISY = 0.45 / _LOG2_OF_10  # in log10, well past what fails QC

# Only oligonucleotides lie so close together, and are so short.
_OLIGO_SPACING = 400_000
_OLIGO_LENGTH = 1_000
_AGILENT_PROBE = b"A_1"

# In log2, at responses from 0.7 to 1. X against the other sex stands as high as a loss, on either side.
_ONE_COPY_GAIN = (0.41, 0.65)
_ONE_COPY_LOSS = (0.7, 1.1)
_MOST_CHANGED = 2  # autosomes. With more it may be a tumour, whose diluted changes stand at any height.
_WINDOW = 9  # probes
_CLEAR_SDS = 6  # of a window's median: beyond the reach of noise and of waves


@dataclass(frozen=True, kw_only=True)
class _Signs:
    """What one sample's values speak for, each in words."""

    log2: tuple[str, ...] = ()
    log10: tuple[str, ...] = ()  # from the noise
    low_heights: tuple[str, ...] = ()  # these speak for log10 too, unless normal cells dilute the changes
    may_be_tumour: bool = False


def check_scales(
    design: Design, samples: Sequence[tuple[Fact, Floats]], *, unit_in_doubt: bool, are_tumours: bool
) -> list[Fact]:
    """The fact on the scale for each sample of one table, from its fact so far and its log2 ratios as they were read.

    A sample whose own values say nothing goes by the others.
    """
    if not any(_is_checked(fact) for fact, _ in samples):
        return [fact for fact, _ in samples]
    is_oligo = not unit_in_doubt and _is_oligo_design(design)
    all_signs = [_signs(design, _as_written(fact, log2), is_oligo) for fact, log2 in samples]
    has_log2 = any(signs.log2 for signs in all_signs)
    if not (are_tumours or has_log2 or any(signs.may_be_tumour for signs in all_signs)):
        all_signs = [replace(signs, log10=signs.log10 + signs.low_heights) for signs in all_signs]
    others = _Signs()
    if has_log2:
        others = _Signs(log2=("other columns show it",))
    elif any(signs.log10 for signs in all_signs):
        others = _Signs(log10=("other columns look like log10",))
    return [
        _weigh_signs(fact, signs if signs.log2 or signs.log10 else others) if _is_checked(fact) else fact
        for (fact, _), signs in zip(samples, all_signs, strict=True)
    ]


def _is_checked(fact: Fact) -> bool:
    if fact == SCALE_OF_SNP_ARRAYS:  # they respond so weakly that they would look like log10
        return False
    return fact.basis is Basis.GUESSED or (fact.basis is Basis.READ and fact.value == Scale.LOG2)


def _as_written(fact: Fact, log2: Floats) -> Floats:
    return log2 / _LOG2_OF_10 if fact.value == Scale.LOG10 else log2


def _weigh_signs(fact: Fact, signs: _Signs) -> Fact:
    """The fact as it was, or settled by signs that agree with it, or put in doubt by signs that do not."""
    seen = " and ".join(signs.log2 or signs.log10)
    favoured = Scale.LOG2 if signs.log2 else Scale.LOG10
    doubted = replace(fact, in_doubt=True, rival=favoured.value)
    if fact.basis is Basis.READ:
        # A label is only rarely wrong, so one sign is not enough.
        is_contradicted = len(signs.log10) > 1
        return replace(doubted, origin=f"{fact.origin}, but {seen}") if is_contradicted else fact
    if not seen:
        return fact
    if fact.value == favoured:
        return replace(fact, origin=seen, in_doubt=False)
    return replace(doubted, origin=f"{fact.origin}; {seen}" if fact.in_doubt else seen)


def _is_oligo_design(design: Design) -> bool:
    steps = np.diff(design.start)
    is_dense = (steps > 0).any() and np.median(steps[steps > 0]) < _OLIGO_SPACING
    return bool(is_dense and np.median(design.end - design.start) < _OLIGO_LENGTH)


def _signs(design: Design, values: Floats, is_oligo: bool) -> _Signs:
    # Y against a female is no ratio of copies.
    chromosomes = {chrom: values[rows] for chrom, rows in design.by_chromosome() if chrom != Y}
    chromosomes = {chrom: own[np.isfinite(own)] for chrom, own in chromosomes.items()}
    if sum(map(len, chromosomes.values())) < _LEAST_PROBES:
        return _Signs()
    measured = np.concatenate(list(chromosomes.values()))
    noise = median_dlrs(measured)
    if noise > _NOISY:
        return _Signs(log2=(f"the noise is that of log2 ratios (DLRS {noise:.2f})",))

    centre = float(np.median(measured))
    on_x = chromosomes.pop(X, measured[:0])
    x_height = abs(float(np.median(on_x)) - centre) if len(on_x) >= _WINDOW else 0
    changes = [levels for own in chromosomes.values() if len(levels := _clear_levels(own - centre, noise))]
    levels = np.concatenate(changes) if changes else measured[:0]
    if x_height > _ONE_COPY_GAIN[0] or _are_one_copy(levels):
        return _Signs(log2=("X or clear changes stand as high as in log2",))

    is_quiet = noise < _QUIET
    names = design.name.astype(f"S{len(_AGILENT_PROBE)}")
    of_noise = {
        f"the noise is too low for log2 ratios of so dense an array (DLRS {noise:.3f})": is_quiet and is_oligo,
        "the probes are Agilent's": is_quiet and np.mean(names == _AGILENT_PROBE) > 0.5,
    }
    of_heights = {
        "X stands as high as in log10": _within(x_height * _LOG2_OF_10, _ONE_COPY_LOSS),
        "the changes stand as high as in log10": is_quiet and _are_one_copy(levels * _LOG2_OF_10),
    }
    return _Signs(
        log10=tuple(sign for sign, is_seen in of_noise.items() if is_seen),
        low_heights=tuple(sign for sign, is_seen in of_heights.items() if is_seen),
        may_be_tumour=len(changes) > _MOST_CHANGED,
    )


def _clear_levels(values: Floats, noise: float) -> Floats:
    """The medians of those windows of a chromosome that stand clear of zero."""
    levels: Floats = np.median(values[: len(values) // _WINDOW * _WINDOW].reshape(-1, _WINDOW), axis=1)
    sd = sd_of_median(noise, _WINDOW)
    return levels[np.abs(levels) > max(_CLEAR_SDS * sd, _ONE_COPY_GAIN[0] / _LOG2_OF_10)]


def _are_one_copy(levels: Floats) -> bool:
    """Whether most of them are one copy more or fewer, if they are log2."""
    return bool(2 * np.sum(_within(levels, _ONE_COPY_GAIN) | _within(-levels, _ONE_COPY_LOSS)) > len(levels))


def _within(height: Floats | float, bounds: tuple[float, float]) -> Mask:
    return np.logical_and(height > bounds[0], height < bounds[1])
