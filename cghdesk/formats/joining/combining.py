"""One sample from two files: a channel from each, or the two arrays of a dye swap. Rows are joined on the probe."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.joining.assembly import NO_POSITIONS, chromosome_codes
from cghdesk.formats.joining.keys import Keys, keys_of, lookup, taken
from cghdesk.formats.tables.reading import Places, Reading, Sample, median_of, single
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Channel, Floats, Integers, Source

_LEAST_SHARED = 0.9  # of the probes; fewer means another design
_SLIDE_GAP = 10  # rows between the two arrays of a swap, when they are drawn as one slide


def _only_sample(reading: Reading) -> Sample:
    if len(reading.samples) != 1:
        raise InputError(f"{reading.source.file} holds {len(reading.samples)} samples, and cannot be part of a pair.")
    if reading.samples[0].problem:
        raise InputError(reading.samples[0].problem)
    return reading.samples[0]


def _spot_keys(reading: Reading) -> Keys:
    """A key for each spot: its probe, and which of that probe's replicates it is."""
    if (places := reading.places) is None:
        raise InputError(NO_POSITIONS)
    chromosomes, codes, _ = chromosome_codes(places.chromosome)
    probe = keys_of(reading.name, np.array([*chromosomes, ""], "S")[codes], places.start)
    sample = _only_sample(reading)
    ties = [sample.log2, *(channel.signal for channel in sample.channels), reading.column, reading.row]
    order = np.lexsort([*(column for column in ties if column is not None), probe])
    replicate = np.empty(len(probe))
    replicate[order] = np.arange(len(probe)) - np.searchsorted(probe[order], probe[order])
    return probe + keys_of(replicate)


def _partners(first: Reading, second: Reading) -> Integers:
    """For each spot of the first, the second's row."""
    builds = first.source.build, second.source.build
    if all(builds) and builds[0] != builds[1]:
        raise InputError(f"{first.source.file} is of {builds[0]}, but {second.source.file} is of {builds[1]}.")
    rows = lookup(_spot_keys(first), _spot_keys(second))
    # One file of a design may be cut short, but one design may also be a part of another.
    measure = min if first.source.design == second.source.design else max
    shared, count = int((rows >= 0)[first.wanted].sum()), measure(int(first.wanted.sum()), int(second.wanted.sum()))
    if shared < _LEAST_SHARED * count:
        raise InputError(
            f"{first.source.file} and {second.source.file} are of different designs: "
            f"they share {shared:,} of {count:,} probes."
        )
    return rows


def _both(first: Source, second: Source) -> Source:
    if first.checksum == second.checksum:
        return first
    return replace(
        first,
        file=f"{first.file} + {second.file}",
        checksum=hashlib.sha256((first.checksum + second.checksum).encode()).hexdigest(),
        barcode=" + ".join(dict.fromkeys(filter(None, (first.barcode, second.barcode)))),
        build=first.build or second.build,
        vendor=None,
        scanner_metrics={},  # they describe one scan
        scanner_verdict=" + ".join(dict.fromkeys(filter(None, (first.scanner_verdict, second.scanner_verdict)))),
        flags=tuple(dict.fromkeys((*first.flags, *second.flags))),
    )


def _channel(reading: Reading, dye: str) -> Channel:
    channels = _only_sample(reading).channels
    if len(channels) == 1 and reading.dye in (dye, None):
        return channels[0]
    if len(channels) == 2 and reading.source.usual_test_dye:
        return channels[dye == "cy3"]
    raise InputError(f"{reading.source.file} holds no {dye.title()} signal.")


def paired(first: Reading, first_dye: str, second: Reading, second_dye: str) -> Reading:
    """The two channels in this order, on the first file's spots."""
    ours, theirs = _channel(first, first_dye), _channel(second, second_dye)
    if np.array_equal(ours.signal, theirs.signal, equal_nan=True):
        raise InputError("The same channel was given twice.")
    rows = _partners(first, second)
    flagged = first.flagged
    if second.flagged is not None:
        flagged = taken(second.flagged, rows) | (False if flagged is None else flagged)
    sample = Sample(channels=(ours, replace(theirs, signal=single(taken(theirs.signal, rows)))))
    return replace(first, source=_both(first.source, second.source), samples=(sample,), flagged=flagged, dye=None)


def _balanced(reading: Reading) -> Sample:
    """With the dyes equally bright, a spot whose partner on the other array is lost is still in line."""
    sample, rows = _only_sample(reading), reading.wanted
    if not reading.source.usual_test_dye or len(sample.channels) == 1:
        raise InputError(f"{reading.source.file} does not hold a Cy5 and a Cy3 channel, which a dye swap needs.")
    if sample.log2 is not None:
        return Sample(log2=single(sample.log2 - (median_of(sample.log2[rows]) or 0)))
    red, green = (channel.signal[rows].astype(np.float64) for channel in sample.channels)
    lit = (red > 0) & (green > 0)
    factor = (median_of(red[lit] / green[lit]) or 1) ** 0.5
    return Sample(channels=(_scaled(sample.channels[0], 1 / factor), _scaled(sample.channels[1], factor)))


def _scaled(channel: Channel, factor: float) -> Channel:
    background, noise = (value and value * factor for value in (channel.background, channel.noise))
    return Channel(single(channel.signal * np.float64(factor)), background, noise)


def _mean(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else (first + second) / 2


def dye_swapped(first: Reading, second: Reading) -> Reading:
    """Both arrays' spots as replicates. Each channel holds one DNA, and goes by the dye that it has on the first."""
    if first.source.checksum == second.source.checksum:
        raise InputError("Both arrays of the dye swap are the same file.")
    _partners(first, second)
    ours, theirs = _balanced(first), _balanced(second)
    if ours.log2 is not None and theirs.log2 is not None:
        sample = Sample(log2=np.concatenate([ours.log2, -theirs.log2]))
    elif ours.channels and theirs.channels:
        sample = Sample(channels=tuple(
            Channel(np.concatenate([a.signal, b.signal]), _mean(a.background, b.background), _mean(a.noise, b.noise))
            for a, b in zip(ours.channels, theirs.channels[::-1], strict=True)
        ))  # fmt: skip
    else:
        raise InputError(f"It and {second.source.file} must both hold signals, or both ratios.")
    assert first.places and second.places

    def stacked(a: NDArray[Any] | None, b: NDArray[Any] | None) -> NDArray[Any] | None:
        return None if a is None or b is None else np.concatenate([a, b])

    def marked(a: NDArray[Any] | None, b: NDArray[Any] | None) -> NDArray[Any]:
        return np.concatenate([np.zeros(len(r.name), bool) if m is None else m for m, r in ((a, first), (b, second))])

    def after(a: Floats | None, b: Floats | None, gap: int) -> Floats | None:
        return None if a is None or b is None else np.concatenate([a, b + np.nan_to_num(a).max() + gap])

    chromosome, start, end = (
        np.concatenate([getattr(first.places, part), getattr(second.places, part)])
        for part in ("chromosome", "start", "end")
    )
    name = np.concatenate([first.name, second.name])
    return Reading(
        _both(first.source, second.source),
        # Only spots with a name count as replicates.
        np.where(name == b"", b".", name),
        Places(chromosome, start, end, first.places.unit),
        (sample,),
        {why: marked(first.left_out.get(why), second.left_out.get(why)) for why in first.left_out | second.left_out},
        marked(first.flagged, second.flagged),
        after(first.row, second.row, _SLIDE_GAP),
        stacked(first.column, second.column),
        after(first.block, second.block, 1),
        stacked(first.probe_gc, second.probe_gc),
    )
