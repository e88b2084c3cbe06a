"""QC of each array that a sample is made of. Joining two arrays must not hide the faults of either."""

from collections.abc import Iterator
from dataclasses import replace

from cghdesk.engine.platforms.two_colour.filtering import Array, Spots
from cghdesk.engine.platforms.two_colour.hybridization import compare_channels
from cghdesk.engine.platforms.two_colour.normalization.base import Normalization
from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios, combine_some
from cghdesk.engine.platforms.two_colour.spot_qc import spot_measurements
from cghdesk.engine.qc import IMPOSSIBLE_DLRS, Limit, Measurement
from cghdesk.engine.robust import LEAST_PROBES, autosomal_mask, dlrs
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Source
from cghdesk.model.qc import QcStatus


def check_arrays(
    spots: Spots, ratios: ProbeRatios, source: Source, normalization: Normalization
) -> tuple[tuple[Measurement, ...], tuple[Flag, ...]]:
    """`ratios` are those of the whole sample."""
    found: list[Measurement | Flag] = []
    for array in spots.arrays:
        if array.number is None:
            found += [*spot_measurements(spots, array, source), *_check_channels(ratios, array)]
        else:
            own = (*spot_measurements(spots, array, source), *_check_alone(spots, array, ratios, normalization))
            found += [_numbered(item, array.number) for item in own]
    measurements = tuple(item for item in found if isinstance(item, Measurement))
    return measurements, tuple(item for item in found if isinstance(item, Flag))


def _check_channels(ratios: ProbeRatios, array: Array) -> Iterator[Measurement | Flag]:
    if array.brightness:
        channels = compare_channels(ratios, *array.brightness)
        yield from channels.measurements()
        if fault := channels.fault():
            yield fault


def _check_alone(
    spots: Spots, array: Array, joined: ProbeRatios, normalization: Normalization
) -> Iterator[Measurement | Flag]:
    """One array of a dye swap. The mean of two has less noise than either, so each has a DLRS of its own."""
    usable = spots.usable & array.spots
    ratios = combine_some(spots, usable, joined.genome) if usable.any() else None
    if ratios is None or len(ratios.positions) < LEAST_PROBES:
        yield Flag(FlagKind.DEAD_CHANNEL, "Next to none of its spots are usable.", QcStatus.FAIL)
        return
    noise = dlrs(normalization.normalize(ratios).values[autosomal_mask(ratios.positions)])
    yield Measurement("dlrs", "DLRS", noise, Limit.DLRS)
    yield from _check_channels(ratios, array)
    if noise < IMPOSSIBLE_DLRS:
        yield Flag(FlagKind.NO_NOISE, "Its ratios have less noise than any array gives.", QcStatus.FAIL)


def _numbered(item: Measurement | Flag, number: int) -> Measurement | Flag:
    if isinstance(item, Flag):
        return replace(item, detail=f"Array {number} of the dye swap: {item.detail}")
    return replace(item, name=f"{item.name}_array{number}", label=f"Array {number}: {item.label}")
