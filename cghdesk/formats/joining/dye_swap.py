"""One sample from the two arrays of a dye swap, whose spots become replicates."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.joining.assembly import required_coordinates
from cghdesk.formats.joining.combining import channel_of_dye, mask_or_false, match_spots, merge_sources, only_sample
from cghdesk.formats.tables.reading import Coordinates, Reading, SampleValues, finite_median, to_float32
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Brightness, Channel, Floats

_SLIDE_GAP = 10  # rows between the two arrays of a swap, when they are drawn as one slide


def join_dye_swap(first: Reading, second: Reading) -> Reading:
    """Both arrays' spots as replicates. Each channel holds one DNA, and goes by the dye that it has on the first."""
    if first.source.checksum == second.source.checksum:
        raise InputError("Both arrays of the dye swap are the same file.")
    match_spots(first, second)  # only to refuse arrays that do not belong together
    names = np.concatenate([first.name, second.name])
    left_out = {
        reason: np.concatenate([mask_or_false(array.left_out.get(reason), array) for array in (first, second)])
        for reason in first.left_out | second.left_out
    }
    values = _stack_swapped_values(first, second)
    source = merge_sources(first.source, second.source)
    if values.channels:
        source = replace(source, swap_brightness=(_brightness(first, "cy5", "cy3"), _brightness(second, "cy3", "cy5")))
    return Reading(
        source=source,
        name=np.where(names == b"", b".", names),  # as in the stored designs, whose digests cover the names
        coordinates=_stack_coordinates(required_coordinates(first), required_coordinates(second)),
        samples=(values,),
        left_out=left_out,
        flagged=np.concatenate([mask_or_false(array.flagged, array) for array in (first, second)]),
        swapped=np.arange(len(names)) >= len(first.name),
        row=_stack_with_offset(first.row, second.row, gap=_SLIDE_GAP),
        column=_stack(first.column, second.column),
        block=_stack_with_offset(first.block, second.block, gap=1),
        probe_gc=_stack(first.probe_gc, second.probe_gc),
    )


def _brightness(reading: Reading, first_dye: str, second_dye: str) -> tuple[Brightness, Brightness]:
    first, second = (Brightness.of(channel_of_dye(reading, dye), reading.wanted) for dye in (first_dye, second_dye))
    return first, second


def _stack_swapped_values(first: Reading, second: Reading) -> SampleValues:
    forward = _balance_dyes(first)
    swapped = _balance_dyes(second)
    if forward.log2 is not None and swapped.log2 is not None:
        return SampleValues(log2=np.concatenate([forward.log2, -swapped.log2]))
    if not (forward.channels and swapped.channels):
        raise InputError(f"It and {second.source.file} must both hold signals, or both ratios.")
    forward_cy5, forward_cy3 = forward.channels
    swapped_cy5, swapped_cy3 = swapped.channels
    return SampleValues(channels=(_stack_channels(forward_cy5, swapped_cy3), _stack_channels(forward_cy3, swapped_cy5)))


def _balance_dyes(reading: Reading) -> SampleValues:
    """Brings the median of Cy5 / Cy3 to 1, by dividing Cy5 and multiplying Cy3 by its square root.

    A spot whose replicate on the other array is lost is then still in line with the rest.
    """
    sample = only_sample(reading)
    if not reading.source.usual_test_dye or len(sample.channels) == 1:
        raise InputError(f"{reading.source.file} does not hold a Cy5 and a Cy3 channel, which a dye swap needs.")
    wanted = reading.wanted
    if sample.log2 is not None:
        median_log2 = finite_median(sample.log2[wanted]) or 0
        return SampleValues(log2=(sample.log2 - median_log2).astype(np.float32))
    cy5, cy3 = sample.channels
    usable = wanted & (cy5.signal > 0) & (cy3.signal > 0)
    median_ratio = finite_median(cy5.signal[usable].astype(np.float64) / cy3.signal[usable]) or 1
    factor = median_ratio**0.5
    return SampleValues(channels=(_scale_channel(cy5, 1 / factor), _scale_channel(cy3, factor)))


def _scale_channel(channel: Channel, factor: float) -> Channel:
    return Channel(
        signal=to_float32(channel.signal * np.float64(factor)),
        background=None if channel.background is None else channel.background * factor,
        noise=None if channel.noise is None else channel.noise * factor,
        saturated=channel.saturated,
    )


def _stack_channels(first: Channel, second: Channel) -> Channel:
    return Channel(
        signal=np.concatenate([first.signal, second.signal]),
        background=_mean(first.background, second.background),
        noise=_mean(first.noise, second.noise),
        saturated=_stack(first.saturated, second.saturated),
    )


def _stack_coordinates(first: Coordinates, second: Coordinates) -> Coordinates:
    return Coordinates(
        chromosome=np.concatenate([first.chromosome, second.chromosome]),
        start=np.concatenate([first.start, second.start]),
        end=np.concatenate([first.end, second.end]),
        unit=first.unit,
    )


def _stack(first: NDArray[Any] | None, second: NDArray[Any] | None) -> NDArray[Any] | None:
    return None if first is None or second is None else np.concatenate([first, second])


def _stack_with_offset(first: Floats | None, second: Floats | None, gap: int) -> Floats | None:
    """Row or block numbers, with the second array's counted on from the first's."""
    if first is None or second is None:
        return None
    return np.concatenate([first, second + np.nan_to_num(first).max() + gap])


def _mean(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else (first + second) / 2
