"""Quality metrics, and the limits that turn them into pass, review or fail."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Spots
from cghdesk.model.probes import Source, Vendor
from cghdesk.model.qc import Metric, QcLimit
from cghdesk.model.results import Noise
from cghdesk.model.settings import setting

_WAVE_PROBES = 100
_REVIEW, _FAIL = "Beyond this, the sample needs review.", "Beyond this, the sample fails QC."
_AGILENT = " Applies to Agilent files."


@dataclass(frozen=True)
class Qc:
    dlrs_review: float = setting(0.3, "DLRS: review", _REVIEW, "log2", (0, 5))
    dlrs_fail: float = setting(0.4, "DLRS: fail", _FAIL, "log2", (0, 5))
    waviness_review: float = setting(0.1, "Waviness: review", _REVIEW, "log2", (0, 5))
    waviness_fail: float = setting(0.2, "Waviness: fail", _FAIL, "log2", (0, 5))
    dropped_review: float = setting(20.0, "Dropped: review", _REVIEW, "%", (0, 100))
    dropped_fail: float = setting(50.0, "Dropped: fail", _FAIL, "%", (0, 100))
    signal_review: float = setting(50.0, "Signal: review", _REVIEW, "counts", (0, 65535))
    signal_fail: float = setting(20.0, "Signal: fail", _FAIL, "counts", (0, 65535))
    signal_to_noise_review: float = setting(30.0, "Signal-to-noise: review", _REVIEW + _AGILENT, "", (0, 1000))
    signal_to_noise_fail: float = setting(10.0, "Signal-to-noise: fail", _FAIL + _AGILENT, "", (0, 1000))
    background_review: float = setting(25.0, "Background noise: review", _REVIEW + _AGILENT, "counts", (0, 65535))
    background_fail: float = setting(100.0, "Background noise: fail", _FAIL + _AGILENT, "counts", (0, 65535))
    hurst_method: str = setting(
        "variance", "Hurst estimate", "How the reach of the noise's correlation is estimated.",
        choices={"variance": "Variance-spacing", "dfa": "Detrended fluctuation"},
    )  # fmt: skip

    def limit(self, name: str, low_is_bad: bool = False) -> QcLimit:
        review = getattr(self, f"{name}_review")
        fail = getattr(self, f"{name}_fail")
        return QcLimit(name=name, review=review, fail=fail, low_is_bad=low_is_bad)

    def of_noise(self, dlrs: float, noise: Noise) -> tuple[Metric, ...]:
        waviness = float(np.sqrt(max(noise.at(_WAVE_PROBES) ** 2 - dlrs**2 / _WAVE_PROBES, 0)))
        return (
            Metric("dlrs", "DLRS", dlrs, self.limit("dlrs")),
            Metric("waviness", "Waviness", waviness, self.limit("waviness")),
        )

    def of_spots(self, spots: Spots, source: Source) -> tuple[Metric, ...]:
        # Y is left out of the share, for a female reference has none.
        counted_spots = spots.design.autosomal if spots.design.autosomal.any() else slice(None)
        dropped = 100 * float(1 - spots.usable[counted_spots].mean())
        return (
            Metric("dropped", "Spots dropped, %", dropped, self.limit("dropped")),
            *self._of_channels(spots, source),
        )

    def _of_channels(self, spots: Spots, source: Source) -> Iterator[Metric]:
        dyes = {"cy5": ("cy5", "cy3"), "cy3": ("cy3", "cy5")}.get(spots.test_dye, ("test", "reference"))
        # Other scanners measure the background's noise in other ways, which these limits do not fit.
        agilent = source.vendor is Vendor.AGILENT
        for channel, role, dye in zip(spots.channels or (), ("test", "reference"), dyes, strict=False):
            signal = float(np.nanmedian(channel.signal))
            limit = self.limit("signal", low_is_bad=True) if channel.noise else None
            yield Metric(f"signal_{dye}", f"Signal, {role}", signal, limit)
            if channel.noise:
                limit = self.limit("signal_to_noise", low_is_bad=True) if agilent else None
                yield Metric(f"signal_to_noise_{dye}", f"Signal-to-noise, {role}", signal / channel.noise, limit)
                limit = self.limit("background") if agilent else None
                yield Metric(f"background_noise_{dye}", f"Background noise, {role}", channel.noise, limit)
