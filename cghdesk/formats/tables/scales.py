"""Brings a column of ratios to log2, and refuses values whose bulk cannot be what they are taken for."""

import re
from enum import Enum, StrEnum, auto

import numpy as np

from cghdesk.formats.tables.reading import fits_float32, to_float32
from cghdesk.model.account import Basis, Fact, Topic
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats, Mask


class Scale(StrEnum):
    """The values of the setting import.value_scale."""

    AUTO = auto()  # not stated: log2, if the values look like it
    LOG2 = auto()
    LOG10 = auto()
    LN = auto()
    LOG2X1000 = auto()
    RATIO = auto()


class _Appearance(Enum):
    """What a column's values look like."""

    LOG2 = auto()
    LOG2X1000 = auto()
    RATIOS = auto()
    COPY_NUMBERS = auto()
    INTENSITIES = auto()
    SHARES = auto()


_SCALE_OF = {_Appearance.LOG2: Scale.LOG2, _Appearance.LOG2X1000: Scale.LOG2X1000, _Appearance.RATIOS: Scale.RATIO}
_SET_SCALE = "Set the value scale (import.value_scale)"
_ADVICE = {
    _Appearance.LOG2: f"log2 ratios. {_SET_SCALE}",
    _Appearance.LOG2X1000: f"log2 ratios × 1000. {_SET_SCALE}",
    _Appearance.RATIOS: f"linear ratios. {_SET_SCALE}",
    _Appearance.SHARES: "allele frequencies or probabilities, for they fill the range from 0 to 1",
    _Appearance.COPY_NUMBERS: "copy numbers. Give log2 ratios",
    _Appearance.INTENSITIES: "intensities or counts. A pair of channels is named NAME.test and NAME.ref",
}
_SCALE_WORDS = {
    Scale.AUTO: "log2",
    Scale.LOG2: "log2",
    Scale.LOG10: "log10",
    Scale.LN: "natural log",
    Scale.LOG2X1000: "log2x1000",
    Scale.RATIO: "linear",
}
_FACTOR_TO_LOG2 = {
    Scale.AUTO: 1.0,
    Scale.LOG2: 1.0,
    Scale.LOG10: float(np.log2(10)),
    Scale.LN: float(np.log2(np.e)),
    Scale.LOG2X1000: 0.001,
}
_LOG_BASE = re.compile(r"log[ _.(-]*(?:ratios?[ _.(]*(?=base))?(?:base[ _.-]*)?(2|10)(?!\d)", re.IGNORECASE)
_NATURAL_LOG = re.compile(r"(?<![A-Za-z])ln[ _.]*(?:\(|[Rr]atio)|(?i:natural[ _.]log)")  # LN is also a lymph node

MISSING_CODES = (-99, -999, -9999)
_MAX_LOG2 = 99  # no scanner spans such a ratio
_LEAST_DAMAGED = 10  # a spreadsheet that takes a point for thousands makes 1.5 at least 15
_MAX_MEDIAN_LOG2 = 4.0  # half of the probes beyond 16-fold: not even unbalanced dyes do that
_MAX_MEDIAN_GAIN = 0.75  # a table of one trisomic chromosome lies at 0.58, and linear ratios lie near 1
_MAX_MEDIAN_RATIO = 1.6  # the ratios of a trisomy lie at 1.5, and copy numbers near 2
_MAX_MEDIAN_COPIES = 4.0
_RARELY_NEGATIVE = 0.01  # as a share of the values; log ratios are negative more often
_MAX_NEGATIVE_RATIOS = 0.1  # as a share; subtracting the background makes a few linear ratios negative
_LEAST_SHARES = 20  # fewer ratios may all be positive by chance
_NEAR_BOUND = 0.2  # homozygous markers lie within this of 0 or 1, even on a noisy array
_SHARES_NEAR_BOUND = 0.1  # of the values, at each bound
_TINY_RATIO = 1e-30  # stands in for zero under a logarithm
# The log2 of a scanner's counts lies in this narrow band, which linear signals never do.
_MIN_LOG2_INTENSITY = 3
_MAX_LOG2_INTENSITY = 21


def scale_named_in(text: str) -> Scale:
    """The scale that a title or a description names. AUTO unless it names just one."""
    named = {Scale(f"log{base}") for base in _LOG_BASE.findall(text)}
    if _NATURAL_LOG.search(text):
        named.add(Scale.LN)
    return named.pop() if len(named) == 1 else Scale.AUTO


def scale_of_format(scale: Scale) -> Fact:
    return Fact(Topic.SCALE, scale.value, Basis.READ, "the format")


def chosen_scale(stated: Scale, of_file: Fact) -> Fact:
    """What the user states goes before what the file says."""
    if stated is Scale.AUTO:
        return of_file
    is_overruled = is_named_scale(of_file) and of_file.value != stated
    return Fact(Topic.SCALE, stated.value, Basis.STATED, rival=of_file.value if is_overruled else "")


def is_named_scale(fact: Fact) -> bool:
    """Whether it comes from the file's own words. A guess of log2 may be no more than the custom."""
    return fact.basis is Basis.READ or (fact.basis is Basis.GUESSED and fact.value not in ("", Scale.LOG2))


def scale_to_read(fact: Fact) -> Scale:
    """The scale for `to_log2`. Unless the user states log2, it is AUTO, which refuses values that do not look like it.

    A title that says log2 is not enough, for a column keeps its title when its values are converted.
    """
    if fact.basis is not Basis.STATED and fact.value in ("", Scale.LOG2):
        return Scale.AUTO
    return Scale(fact.value)


def likely_scale(values: Floats) -> Scale | None:
    """The scale that some finite values look like. None if they look like no ratios at all."""
    return _SCALE_OF.get(_appearance(values))


def looks_like_shares(values: Floats) -> bool:
    """Whether finite values come near both 0 and 1, and pass neither. The noise of ratios knows no such bounds."""
    if len(values) < _LEAST_SHARES or values.min() < 0 or values.max() > 1:
        return False
    low, high = np.quantile(values, [_SHARES_NEAR_BOUND, 1 - _SHARES_NEAR_BOUND])
    return bool(low < _NEAR_BOUND and high > 1 - _NEAR_BOUND)


def _appearance(values: Floats) -> _Appearance:
    median = float(np.median(values))
    if looks_like_shares(values):
        return _Appearance.SHARES
    if np.mean(values < 0) < _RARELY_NEGATIVE and median > _MAX_MEDIAN_GAIN:
        if median < _MAX_MEDIAN_RATIO:
            return _Appearance.RATIOS
        return _Appearance.COPY_NUMBERS if median < _MAX_MEDIAN_COPIES else _Appearance.INTENSITIES
    return _Appearance.LOG2X1000 if np.median(np.abs(values)) > _MAX_MEDIAN_LOG2 else _Appearance.LOG2


def to_log2(values: Floats, scale: Scale, title: str) -> Floats:
    """A column as log2 ratios. `title` names the column in messages.

    What is missing is NaN. What is too extreme for a ratio is infinite, for its sign may still show a change.
    """
    _refuse_wrong_scale(_measured_values(values, scale), scale, title)
    if scale is not Scale.LOG2X1000:
        values = np.where(np.isin(values, MISSING_CODES), np.nan, values)
    with np.errstate(divide="ignore", over="ignore"):
        if scale is Scale.RATIO:
            log2 = np.log2(np.maximum(values, 0))
        else:
            log2 = values.astype(np.float32) * np.float64(_FACTOR_TO_LOG2[scale])
    is_extreme = np.abs(log2) >= _MAX_LOG2
    if scale not in (Scale.RATIO, Scale.LOG2X1000):
        is_extreme |= _taken_for_thousands(values)
    return np.where(is_extreme, np.copysign(np.inf, log2), log2).astype(np.float32)


def _taken_for_thousands(values: Floats) -> Mask:
    """The values that a spreadsheet has damaged, as one that expects decimal commas makes -12.345 of -1.2345.

    It leaves no value from 1 to 10. A floor under the ratios may do so too, but that is one value throughout.
    """
    size = np.abs(values)
    is_large = np.isfinite(size) & (size >= _LEAST_DAMAGED)
    is_damaged = len(np.unique(size[is_large])) > 1 and not ((size > 1) & (size < _LEAST_DAMAGED)).any()
    return is_large & is_damaged


def _measured_values(values: Floats, scale: Scale) -> Floats:
    """Without missing values, and without the codes for them unless there is nothing else."""
    finite = values[fits_float32(values)]
    if scale is Scale.LOG2X1000:  # where -99 is an ordinary value
        return finite
    measured = finite[~np.isin(finite, MISSING_CODES)]
    return measured if len(measured) else finite


def _refuse_wrong_scale(values: Floats, scale: Scale, title: str) -> None:
    if not len(values):
        raise InputError(f"The column '{title}' holds no values.")
    if scale is Scale.RATIO:
        if np.mean(values < 0) > _MAX_NEGATIVE_RATIOS:
            raise InputError(f"The column '{title}' has many negative values, so it holds log ratios. {_SET_SCALE}.")
        absolute_log2 = np.abs(np.log2(np.maximum(values, _TINY_RATIO)))
    else:
        absolute_log2 = np.abs(values) * _FACTOR_TO_LOG2[scale]
    appearance = _appearance(values)
    if np.median(absolute_log2) > _MAX_MEDIAN_LOG2 or (scale is Scale.AUTO and appearance is not _Appearance.LOG2):
        raise InputError(
            f"The values of '{title}' (median {np.median(values):.3g}) cannot be {_SCALE_WORDS[scale]} ratios. "
            f"They look like {_ADVICE[appearance]}."
        )


def to_linear_signal(values: Floats, title: str) -> Floats:
    """A column as one channel's signal. Intensities that were already logged are refused."""
    signal = to_float32(values)
    finite = signal[np.isfinite(signal)]
    if not len(finite):
        raise InputError(f"The column '{title}' holds no values.")
    low, high = np.quantile(finite.astype(np.float64), [0.1, 0.99])
    if low > _MIN_LOG2_INTENSITY and high < _MAX_LOG2_INTENSITY:
        raise InputError(f"The values of '{title}' look like log2 intensities. Give linear ones, or log2 ratios.")
    return signal
