"""From spots to probes: orient the channels, drop what cannot be used, and combine replicates."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cghdesk.engine.robust import LEAST_PROBES
from cghdesk.genome.build import Genome
from cghdesk.model.errors import AnalysisError
from cghdesk.model.probes import Channel, Design, Floats, Integers, Mask, Positions, Probes
from cghdesk.model.regions import Region
from cghdesk.model.settings import ImportSettings, setting

LOG2_OF_10 = float(np.log2(10))
_LEAST_SHARE = 0.01  # of the design's probes
_DEEPEST_SIGNAL = 2.0**-7  # of the channel's median: the floor where the file gives no background noise
_NO_DATA_PROBES = 10  # a shorter run of dropped probes is ordinary spot loss


@dataclass(frozen=True)
class Filter:
    drop_flagged: bool = setting(
        True, "Drop flagged spots", "Leave out spots that the scanner marked as saturated, uneven or bad."
    )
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


@dataclass(frozen=True, eq=False)
class Spots:
    """Every spot of the design, as test against reference."""

    design: Design
    log2: Floats  # M; NaN where missing
    intensity: Floats | None  # A
    channels: tuple[Channel, Channel] | None  # test, reference
    test_dye: str
    usable: Mask
    dropped: dict[str, int]


@dataclass(frozen=True, eq=False)
class Profile:
    """The probes that are analysed."""

    positions: Positions
    spot: Integers
    log2: Floats
    intensity: Floats | None
    genome: Genome | None = None


def _floored(channel: Channel) -> Floats:
    """log2 signal. One at or below the background counts as just visible: that is what a homozygous loss gives."""
    lit = channel.signal[channel.signal > 0]
    floor = channel.noise or (float(np.median(lit)) * _DEEPEST_SIGNAL if len(lit) else 1.0)
    return np.log2(np.maximum(channel.signal.astype(np.float64), floor))


def _weak(channel: Channel, rules: Filter) -> Mask:
    least = max(rules.signal_to_noise * (channel.noise or 0), rules.background_multiple * (channel.background or 0), 0)
    return channel.signal <= least


def screen(probes: Probes, orientation: ImportSettings, rules: Filter) -> Spots:
    usual = probes.source.usual_test_dye
    dye = "" if usual is None else usual if orientation.test_dye == "auto" else orientation.test_dye
    swap = (dye == "cy3") != orientation.invert
    reasons = {"flagged": probes.flagged} if rules.drop_flagged and probes.flagged is not None else {}
    channels = intensity = None
    if probes.channels:
        channels = (probes.channels[1], probes.channels[0]) if swap else probes.channels
        present = np.isfinite(channels[0].signal) & np.isfinite(channels[1].signal)
        test, reference = (np.where(present, _floored(channel), np.nan) for channel in channels)
        log2, intensity = test - reference, (test + reference) / 2 / LOG2_OF_10
        reasons["weak reference"] = _weak(channels[1], rules)
        if rules.weak_test:
            reasons["weak test"] = _weak(channels[0], rules)
        elif present.any() and _weak(channels[0], rules)[present].mean() > 0.9:
            raise AnalysisError("Filtering: the test channel is dark on nearly every spot. Was the sample labelled?")
    else:
        assert probes.log2 is not None
        log2 = np.where(np.isfinite(probes.log2), probes.log2, np.nan).astype(np.float64) * (-1 if swap else 1)
    usable, dropped = np.ones(len(log2), bool), dict(probes.source.dropped)
    for reason, bad in {"missing": np.isnan(log2), **reasons}.items():
        if count := int((bad & usable).sum()):
            dropped[reason] = dropped.get(reason, 0) + count
            usable &= ~bad
    kept = np.count_nonzero(np.diff(probes.design.probe[usable], prepend=-1))
    if kept < max(LEAST_PROBES, _LEAST_SHARE * len(usable)):
        causes = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        raise AnalysisError(
            f"Filtering left {kept:,} usable probes of {len(usable):,} spots, too few to analyse"
            + (f" (dropped: {causes})." if causes else ".")
        )
    return Spots(probes.design, log2, intensity, channels, dye, usable, dropped)


def combine(spots: Spots, genome: Genome | None = None) -> Profile:
    """One row for each probe: the median of its usable replicates."""
    rows = np.flatnonzero(spots.usable)
    probe = spots.design.probe[rows]
    first = np.flatnonzero(np.diff(probe, prepend=-1))
    count = np.diff(first, append=len(rows))
    repeated = np.flatnonzero(np.repeat(count > 1, count))

    def median(column: Floats) -> Floats:
        values = column[rows]
        values[repeated] = values[repeated][np.lexsort((values[repeated], probe[repeated]))]
        return (values[first + (count - 1) // 2] + values[first + count // 2]) / 2

    profile = Profile(spots.design.take(rows[first]), rows[first], median(spots.log2), None, genome)
    return profile if spots.intensity is None else replace(profile, intensity=median(spots.intensity))


def no_data(design: Design, profile: Profile) -> tuple[Region, ...]:
    """Runs of the design's probes, or whole chromosomes, of which none was usable."""
    lost = ~np.isin(design.probe, design.probe[profile.spot], kind="table")
    edges = np.union1d(np.flatnonzero(np.diff(lost)) + 1, design.offsets)
    length = design.probe[edges[1:] - 1] - design.probe[edges[:-1]] + 1
    whole = np.isin(edges[:-1], design.offsets) & np.isin(edges[1:], design.offsets)
    runs = np.flatnonzero(lost[edges[:-1]] & ((length >= _NO_DATA_PROBES) | whole))
    return tuple(design.span(slice(int(a), int(b))) for run in runs for a, b in pairwise(edges[run : run + 2]))
