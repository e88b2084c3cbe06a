"""Orients the channels as test and reference, and drops the spots that cannot be used."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.robust import LEAST_PROBES
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.account import Account
from cghdesk.model.chromosomes import Y
from cghdesk.model.errors import AnalysisError
from cghdesk.model.probes import Brightness, Channel, Design, Floats, Mask, Probes
from cghdesk.model.settings import ImportSettings, setting
from cghdesk.quantiles import median

_LOG2_OF_10 = float(np.log2(10))
_LEAST_USABLE_SHARE = 0.01  # of the design's spots
_DEEPEST_SIGNAL = 2.0**-7  # of the channel's median: the floor where the file gives no background noise
_DARK_SHARE = 0.9  # of the test channel's spots: no deletion leaves so many weak
_WEAK_REFERENCE = "weak reference"

# Runs of zeros in a table of ratios
_MOST_REPEATS = 0.5  # of neighbours: with more, it is a table of segment means, which QC refuses as such
_ZERO_EXCESS = 1.5  # times the commonest other value: zero is the peak
_FALSE_RUNS = 0.001  # on an array
_LEAST_ZERO_RUN = 5


@dataclass(frozen=True)
class Filter:
    drop_flagged: bool = setting(
        True, "Drop flagged spots",
        "Leave out spots that the scanner marked as saturated, uneven or bad. Saturated ones that show a change stay.",
    )  # fmt: skip
    signal_to_noise: float = setting(
        3.0, "Least signal-to-noise", "Drop a spot whose reference is weaker than this many background SDs.",
        "× SD", (0, 100),
    )  # fmt: skip
    background_multiple: float = setting(
        0.0, "Least signal", "Drop a spot whose reference is weaker than this multiple of the median background.",
        "× background", (0, 100),
    )  # fmt: skip
    weak_test: bool = setting(
        False, "Drop weak test spots too", "Apply both limits to the test channel. This hides homozygous deletions."
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Array:
    """One of the hybridizations that a sample is made of. A dye swap has two."""

    number: int | None  # None for a sample's only array
    spots: Mask
    test_dye: str
    brightness: tuple[Brightness, Brightness] | None  # test, reference


@dataclass(frozen=True, eq=False, kw_only=True)
class Spots:
    """Every spot of the design, as test against reference."""

    design: Design
    log2: Floats  # M = log2(test / reference); NaN where missing
    intensity: Floats | None  # A = log10 sqrt(test × reference)
    channels: tuple[Channel, Channel] | None  # test, reference
    test_dye: str  # empty when the file names test and reference
    dye_assumed: bool  # the vendor's usual dye was taken, for none was stated
    account: Account  # with what the settings state
    arrays: tuple[Array, ...]
    usable: Mask
    bounded: Mask  # usable though saturated: the true ratio lies further out
    extreme: Floats  # 1 or -1 where the file's value was too high or too low for a ratio, and else 0
    weak_reference: Mask  # whatever else they were dropped for
    dropped: dict[str, int]  # by reason


def log2_signals(log2: Floats, intensity: Floats) -> tuple[Floats, Floats]:
    """The test's and the reference's log2 signal, from M and A."""
    mean = intensity * _LOG2_OF_10
    return mean + log2 / 2, mean - log2 / 2


def filter_spots(probes: Probes, orientation: ImportSettings, rules: Filter) -> Spots:
    usual_dye = probes.source.usual_test_dye
    dye_stated = orientation.test_dye != "auto"
    test_dye = ""
    if usual_dye is not None:
        test_dye = orientation.test_dye if dye_stated else usual_dye
    # Channels that are known by their dye are stored with Cy5 first.
    swap = (test_dye == "cy3") != orientation.invert

    channels = probes.channels
    if channels:
        if swap:
            channels = (channels[1], channels[0])
        log2, intensity = _ratios_and_intensities(*channels)
    else:
        log2 = _table_ratios(probes, swap)
        intensity = None

    extreme = np.where(np.isinf(log2), np.sign(log2), 0).astype(np.float16)
    log2 = np.where(extreme == 0, log2, np.nan)
    rejected = {"too extreme": extreme != 0, "missing": np.isnan(log2)}
    none = np.zeros(len(log2), bool)
    bounded = _bounded_changes(*channels, log2) if channels else none
    if rules.drop_flagged and probes.flagged is not None:
        rejected["flagged"] = probes.flagged & ~bounded
    if channels:
        rejected |= _weak_spots(*channels, probes.design, present=~rejected["missing"], rules=rules)
    usable, dropped = _drop(rejected, probes)
    _check_enough_left(probes.design, usable, dropped)
    return Spots(
        design=probes.design,
        log2=log2,
        intensity=intensity,
        channels=channels,
        test_dye=test_dye,
        dye_assumed=usual_dye is not None and not dye_stated,
        account=probes.source.account.as_set(orientation.test_dye, orientation.invert),
        arrays=_arrays(probes, test_dye, swap),
        usable=usable,
        bounded=bounded & usable,
        extreme=extreme,
        weak_reference=rejected.get(_WEAK_REFERENCE, none),
        dropped=dropped,
    )


def _arrays(probes: Probes, test_dye: str, swap: bool) -> tuple[Array, ...]:
    def oriented(first: Brightness, second: Brightness) -> tuple[Brightness, Brightness]:
        return (second, first) if swap else (first, second)

    if probes.swapped is None:
        brightness = None
        if probes.channels:
            # The deletion of one densely tiled gene must not make a channel look dim.
            backbone = spacing_of(probes.design).backbone
            brightness = oriented(*(Brightness.of(channel, backbone) for channel in probes.channels))
        return (Array(number=None, spots=np.ones(len(probes.design), bool), test_dye=test_dye, brightness=brightness),)
    first, second = [oriented(*pair) for pair in probes.source.swap_brightness] or (None, None)
    return (
        Array(number=1, spots=~probes.swapped, test_dye=test_dye, brightness=first),
        Array(number=2, spots=probes.swapped, test_dye="cy3" if test_dye == "cy5" else "cy5", brightness=second),
    )


def _bounded_changes(test: Channel, reference: Channel, log2: Floats) -> Mask:
    """The spots that saturate one channel only, and whose ratio leans that channel's way even so.

    Such a ratio understates a change. One that leans the other way is only a bright probe that was cut off.
    """
    if test.saturated is None or reference.saturated is None or np.isnan(log2).all():
        return np.zeros(len(log2), bool)
    raised = log2 > median(log2[~np.isnan(log2)])
    return np.where(raised, test.saturated & ~reference.saturated, reference.saturated & ~test.saturated)


def _table_ratios(probes: Probes, swap: bool) -> Floats:
    assert probes.log2 is not None
    log2 = probes.log2.astype(np.float64)
    log2[_filled_with_zeros(log2)] = np.nan
    return -log2 if swap else log2


def _filled_with_zeros(log2: Floats) -> Mask:
    """The runs of exact zeros that are too long for chance, and so stand for missing values."""
    is_zero = log2 == 0
    if not is_zero.any() or np.mean(log2[1:] == log2[:-1]) > _MOST_REPEATS:
        return np.zeros(len(log2), bool)
    # Rounding gives zeros too, about as often as it gives the commonest other value.
    counts = np.unique(log2[np.isfinite(log2) & ~is_zero], return_counts=True)[1]
    chance = min(_ZERO_EXCESS * counts.max(initial=1) / counts.sum(initial=1), 0.9)
    least_run = max(np.log(len(log2) / _FALSE_RUNS) / -np.log(chance), _LEAST_ZERO_RUN)
    lengths = np.diff(np.flatnonzero(np.diff(is_zero)) + 1, prepend=0, append=len(log2))
    return is_zero & (np.repeat(lengths, lengths) >= least_run)


def _log2_signal(channel: Channel) -> Floats:
    """A signal at or below the background counts as just visible: that is what a homozygous loss gives."""
    floor = channel.noise
    if not floor:
        positive = channel.signal[channel.signal > 0]
        floor = median(positive) * _DEEPEST_SIGNAL if len(positive) else 1.0
    return np.log2(np.maximum(channel.signal.astype(np.float64), floor))


def _ratios_and_intensities(test: Channel, reference: Channel) -> tuple[Floats, Floats]:
    present = np.isfinite(test.signal) & np.isfinite(reference.signal)
    log2_test = np.where(present, _log2_signal(test), np.nan)
    log2_reference = np.where(present, _log2_signal(reference), np.nan)
    return log2_test - log2_reference, (log2_test + log2_reference) / 2 / _LOG2_OF_10


def _is_weak(channel: Channel, rules: Filter) -> Mask:
    by_noise = rules.signal_to_noise * (channel.noise or 0)
    by_background = rules.background_multiple * (channel.background or 0)
    return channel.signal <= max(by_noise, by_background, 0)


def _weak_spots(test: Channel, reference: Channel, design: Design, present: Mask, rules: Filter) -> dict[str, Mask]:
    """The spots to drop for their weakness, by reason."""
    weak = {_WEAK_REFERENCE: _is_weak(reference, rules)}
    # A female reference has no Y, and the test channel's brightness there is evidence.
    weak[_WEAK_REFERENCE][design.on(Y)] = False
    if rules.weak_test:
        weak["weak test"] = _is_weak(test, rules)
    elif present.any() and _is_weak(test, rules)[present].mean() > _DARK_SHARE:
        raise AnalysisError("Filtering: the test channel is dark on nearly every spot. Was the sample labelled?")
    return weak


def _drop(rejected: dict[str, Mask], probes: Probes) -> tuple[Mask, dict[str, int]]:
    """The usable spots, and a count of the others, each under the first reason that it was rejected for."""
    usable = np.ones(len(probes.design), bool)
    dropped = dict(probes.source.dropped)
    for reason, spots in rejected.items():
        if count := int((spots & usable).sum()):
            dropped[reason] = dropped.get(reason, 0) + count
            usable &= ~spots
    return usable, dropped


def _check_enough_left(design: Design, usable: Mask, dropped: dict[str, int]) -> None:
    probe_count = np.count_nonzero(np.diff(design.probe[usable], prepend=-1))
    if probe_count >= max(LEAST_PROBES, _LEAST_USABLE_SHARE * len(usable)):
        return
    message = f"Filtering left {probe_count:,} usable probes of {len(usable):,} spots, too few to analyse"
    if dropped:
        causes = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        message += f" (dropped: {causes})"
    raise AnalysisError(f"{message}.")
