"""Brings a column of ratios to log2, and refuses values whose bulk cannot be what they are taken for."""

import re

import numpy as np

from cghdesk.formats.tables.reading import single
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats

_FACTORS = {"log2": 1.0, "log10": float(np.log2(10)), "log2x1000": 0.001}
SCALES = (*_FACTORS, "ratio")
_PLACEHOLDER = 99  # no scanner spans such a log2 ratio: -99 and -999 stand for a missing value
_WIDEST_BULK = 4.0  # half of the probes beyond 16-fold: not even unbalanced dyes do that
_HIGHEST_GAIN = 0.75  # a table of one trisomic chromosome lies at 0.58, and linear ratios lie near 1
_SET_SCALE = "Set the value scale (import.value_scale)"


def scale_in(text: str) -> str:
    """The scale that a title or a description names, if it names just one."""
    bases = set(re.findall(r"log[ _.(-]*(?:ratios?[ _.(]*(?=base))?(?:base[ _.-]*)?(2|10)(?!\d)", text, re.IGNORECASE))
    return f"log{bases.pop()}" if len(bases) == 1 else "auto"


def likely_scale(values: Floats) -> str:
    """The scale that known values look like; `copies` and `intensity` are no scales of ratios."""
    centre = float(np.median(values))
    if np.mean(values < 0) < 0.01 and centre > _HIGHEST_GAIN:
        return "ratio" if centre < 1.6 else "copies" if centre < _WIDEST_BULK else "intensity"
    return "log2x1000" if np.median(np.abs(values)) > _WIDEST_BULK else "log2"


def to_log2(values: Floats, scale: str, title: str) -> Floats:
    """With the scale `auto`, the values must look like log2 ratios."""
    known = values[np.abs(values) < np.finfo(np.float32).max]
    if scale != "log2x1000" and len(measured := known[~np.isin(known, (-99, -999, -9999))]):
        known = measured
    if not len(known):
        raise InputError(f"The column '{title}' holds no values.")
    if scale == "ratio":
        if np.mean(known < 0) > 0.1:
            raise InputError(f"The column '{title}' has many negative values, so it holds log ratios. {_SET_SCALE}.")
        log2 = np.log2(np.where(values > 0, values, np.nan))
        bulk = np.abs(np.log2(np.maximum(known, 1e-30)))
    else:
        log2 = single(values) * np.float64(_FACTORS.get(scale, 1.0))
        bulk = np.abs(known) * _FACTORS.get(scale, 1.0)
    likely = likely_scale(known)
    if np.median(bulk) > _WIDEST_BULK or (scale == "auto" and likely != "log2"):
        cause = {
            "ratio": f"linear ratios. {_SET_SCALE}",
            "copies": "copy numbers. Give log2 ratios",
            "intensity": "intensities or counts. A pair of channels is named NAME.test and NAME.ref",
            "log2x1000": f"log2 ratios × 1000. {_SET_SCALE}",
            "log2": f"log2 ratios. {_SET_SCALE}",
        }[likely]
        taken = {"auto": "log2", "ratio": "linear"}.get(scale, scale)
        raise InputError(
            f"The values of '{title}' (median {np.median(known):.3g}) cannot be {taken} ratios. They look like {cause}."
        )
    return single(np.where(np.abs(log2) < _PLACEHOLDER, log2, np.nan))


def linear_signal(values: Floats, title: str) -> Floats:
    signal = single(values)
    known = signal[np.isfinite(signal)]
    if not len(known):
        raise InputError(f"The column '{title}' holds no values.")
    # The log2 of a scanner's counts lies in a narrow band, which linear signals never do.
    low, high = np.quantile(known.astype(np.float64), [0.1, 0.99])
    if low > 3 and high < 21:
        raise InputError(f"The values of '{title}' look like log2 intensities. Give linear ones, or log2 ratios.")
    return signal
