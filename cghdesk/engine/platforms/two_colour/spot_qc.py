"""What QC measures on a two-colour array's spots and channels."""

from collections.abc import Iterator

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Spots
from cghdesk.engine.qc import Limit, Measurement
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Channel, Source, Vendor

# The names of the test and the reference channel, by the test's dye.
_CHANNEL_NAMES = {"cy5": ("cy5", "cy3"), "cy3": ("cy3", "cy5"), "": ("test", "reference")}


def dye_flags(spots: Spots) -> tuple[Flag, ...]:
    if not spots.dye_assumed:
        return ()
    detail = f"{spots.test_dye.title()} was taken as the test. If that is wrong, every gain is a loss."
    return (Flag(FlagKind.DYE_ASSUMED, detail),)


def spot_measurements(spots: Spots, source: Source) -> tuple[Measurement, ...]:
    # Y is left out of the share, for a female reference has none.
    autosomal = spots.design.autosomal
    usable = spots.usable[autosomal] if autosomal.any() else spots.usable
    measurements = [Measurement("dropped", "Spots dropped, %", 100 * float(1 - usable.mean()), Limit.DROPPED)]
    if spots.channels:
        test, reference = spots.channels
        test_name, reference_name = _CHANNEL_NAMES[spots.test_dye]
        measurements += _channel_measurements(test, test_name, "test", source)
        measurements += _channel_measurements(reference, reference_name, "reference", source)
    return tuple(measurements)


def _channel_measurements(channel: Channel, name: str, role: str, source: Source) -> Iterator[Measurement]:
    signal = float(np.nanmedian(channel.signal))
    # Without a background, the signal need not be in a scanner's counts.
    yield Measurement(f"signal_{name}", f"Signal, {role}", signal, Limit.SIGNAL if channel.noise else None)
    if channel.noise:
        # Other scanners measure the background's noise in other ways, which these limits do not fit.
        agilent = source.vendor is Vendor.AGILENT
        limit = Limit.SIGNAL_TO_NOISE if agilent else None
        yield Measurement(f"signal_to_noise_{name}", f"Signal-to-noise, {role}", signal / channel.noise, limit)
        limit = Limit.BACKGROUND if agilent else None
        yield Measurement(f"background_noise_{name}", f"Background noise, {role}", channel.noise, limit)
