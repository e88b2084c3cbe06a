"""Quality metrics, and the limits that turn them into pass, review or fail."""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from cghdesk.model.qc import Metric, QcLimit
from cghdesk.model.results import Noise
from cghdesk.model.settings import setting

# The quietest real arrays, BACs spotted in triplicate, have a DLRS of about 0.045.
IMPOSSIBLE_DLRS = 0.02
SUSPECT_DLRS = 0.04

_WAVE_PROBES = 100
_REVIEW = "Beyond this, the sample needs review."
_FAIL = "Beyond this, the sample fails QC."
_AGILENT = " Applies to Agilent files."
_ALLELES = " Applies to allele shares."
_EMBRYOS = " Applies to embryos."


class Limit(StrEnum):
    """Each names two settings, such as `dlrs_review` and `dlrs_fail`."""

    DLRS = auto()
    WAVINESS = auto()
    DROPPED = auto()
    SIGNAL = auto()
    SIGNAL_TO_NOISE = auto()
    BACKGROUND = auto()
    SEGMENT_NOISE = auto()
    BATCH_NOISE = auto()
    ALLELE_NOISE = auto()


_LOW_IS_BAD = {Limit.SIGNAL, Limit.SIGNAL_TO_NOISE}


@dataclass(frozen=True)
class Measurement:
    """A metric that has not yet been given the values of its limit, so that no stage depends on them."""

    name: str
    label: str
    value: float
    limit: Limit | None


def noise_measurements(dlrs: float, noise: Noise) -> tuple[Measurement, ...]:
    """Waviness is the SD of the means of 100 probes, less what independent noise would give."""
    wave_variance = noise.at(_WAVE_PROBES) ** 2 - dlrs**2 / _WAVE_PROBES
    return (
        Measurement("dlrs", "DLRS", dlrs, Limit.DLRS),
        Measurement("waviness", "Waviness", float(np.sqrt(max(wave_variance, 0))), Limit.WAVINESS),
    )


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
    # A gain of one copy is about 0.5, and so stands three SDs out at the first limit, and two at the second.
    segment_noise_review: float = setting(0.16, "Noise over 10 Mb: review", _REVIEW + _EMBRYOS, "log2", (0, 5))
    segment_noise_fail: float = setting(0.25, "Noise over 10 Mb: fail", _FAIL + _EMBRYOS, "log2", (0, 5))
    batch_noise_review: float = setting(1.6, "Noise against the batch: review", _REVIEW + _EMBRYOS, "times", (1, 100))
    batch_noise_fail: float = setting(2.2, "Noise against the batch: fail", _FAIL + _EMBRYOS, "times", (1, 100))
    # A trisomy moves the bands by a sixth, which is two SDs at the first limit. At the second, all bands run together.
    allele_noise_review: float = setting(0.085, "Allele noise: review", _REVIEW + _ALLELES, "", (0, 1))
    allele_noise_fail: float = setting(0.25, "Allele noise: fail", _FAIL + _ALLELES, "", (0, 1))
    hurst_method: str = setting(
        "variance", "Hurst estimate", "How the reach of the noise's correlation is estimated.",
        choices={"variance": "Variance-spacing", "dfa": "Detrended fluctuation"},
    )  # fmt: skip

    def metric(self, measurement: Measurement) -> Metric:
        limit = self._values_of(measurement.limit) if measurement.limit else None
        return Metric(measurement.name, measurement.label, measurement.value, limit)

    def _values_of(self, limit: Limit) -> QcLimit:
        review = getattr(self, f"{limit}_review")
        fail = getattr(self, f"{limit}_fail")
        return QcLimit(name=limit.value, review=review, fail=fail, low_is_bad=limit in _LOW_IS_BAD)
