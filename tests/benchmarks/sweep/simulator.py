"""Simulated hybridizations. No formula here is one that the product fits, or that its own simulator uses."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from cghdesk.model.chromosomes import X
from cghdesk.model.probes import Channel, Probes, Source
from tests.benchmarks.sweep.binding import copies_of, draw_binding
from tests.benchmarks.sweep.designs import Layout, draw_layout

CEILING = 65_535.0  # counts: the most that a scanner reads
BACKGROUND = 35.0  # counts
BACKGROUND_NOISE = 5.0
_BRIGHTNESS_SD = 0.6  # of its logarithm, between probes
_FLAGGED_SHARE = 0.002
_OUTLIER_SHARE = 0.002  # spots with dust or a scratch that the scanner did not flag
_OUTLIER_SIZE = 2.0  # mean, in SDs of the noise
_FRAGMENT = 2_000  # bases: probes this near bind the same labelled fragments, and share some noise
_FRAGMENT_NOISE = 0.25  # of the noise's SD
_WAVE_STEP = 100_000  # bases
_LONGEST_WAVE = 60e6  # bases
_GC_WINDOWS = (150_000, 280_000, 650_000, 1_500_000)
_DYE_BIAS_LEFT_IN_RATIOS = 0.2  # by the scanner's own normalization


@dataclass(frozen=True)
class Simulated:
    """One hybridization. Its noise is the same whatever changes the sample is given."""

    layout: Layout
    sex: str
    reference_sex: str
    stated: str  # both, reference or neither
    two_channels: bool
    response: float
    noise: float  # SD of a usual probe's log2 ratio
    wave: float  # SD
    gc_bias: float  # SD, signed
    seed: int

    source = "simulated"

    def __str__(self):
        return (
            f"{self.layout}, {'two channels' if self.two_channels else 'ratios'}, "
            f"{self.sex} against {self.reference_sex} ({self.stated} stated), response {self.response:.2f}, "
            f"noise {self.noise:.2f}, wave {self.wave:.3f}, GC {self.gc_bias:+.2f}"
        )

    @property
    def genome(self):
        return self.layout.genome

    @property
    def design(self):
        return self.layout.design

    @property
    def design_kind(self):
        return self.layout.kind

    @property
    def can_be_normal(self):
        """Ratios alone cannot tell two women from two men."""
        return self.two_channels or self.stated != "neither" or self.sex != self.reference_sex

    @property
    def settings(self):
        return {
            "sample__sex": self.sex if self.stated == "both" else "auto",
            "sample__reference_sex": "auto" if self.stated == "neither" else self.reference_sex,
        }

    def probes(self, changes=()):
        return self.as_imported(*self.scan(changes))

    def scan(self, changes=()):
        """The test's and the reference's counts above the background, and the flagged spots."""
        random = np.random.default_rng(self.seed)
        design = self.design
        count = len(design)
        binding = draw_binding(design, self.response, random)
        brightness = random.uniform(400, 2000) * random.lognormal(0, _BRIGHTNESS_SD, count)

        def bound(sex, changes):
            copies = copies_of(design, self.genome, sex, changes)
            return brightness * binding.signal(copies, np.median(copies[design.on(X)]))

        test = bound(self.sex, changes)
        reference = bound(self.reference_sex, ())
        level = np.log2(test * reference) / 2 - np.log2(np.median(brightness))
        dye_bias = _dye_bias(level, random) * (1 if self.two_channels else _DYE_BIAS_LEFT_IN_RATIOS)
        error = (
            dye_bias
            + self.gc_bias * _gc_bias(self.layout, random)
            + self.wave * _waves(design, random)
            + self.noise * _probe_noise(design, level, random)
        )
        test_part = random.uniform(0.5, 0.8)
        test = test * random.uniform(0.7, 1.4) * 2 ** (test_part * error)
        reference = reference * 2 ** ((test_part - 1) * error)
        test, reference = (signal + random.normal(0, BACKGROUND_NOISE, count) for signal in (test, reference))
        return test, reference, random.random(count) < _FLAGGED_SHARE

    def as_imported(self, test, reference, flagged):
        """Saturated spots are flagged. A table of ratios is centred, and has no value for a flagged spot."""
        flagged = flagged | (np.maximum(test, reference) > CEILING)
        test, reference = (np.minimum(signal, CEILING).astype(np.float32) for signal in (test, reference))
        source = Source("sweep", build=self.layout.build)
        if self.two_channels:
            channels = tuple(Channel(signal, BACKGROUND, BACKGROUND_NOISE) for signal in (test, reference))
            return Probes(self.design, source, channels, flagged=flagged)
        log2 = np.log2(np.maximum(test, BACKGROUND_NOISE) / np.maximum(reference, BACKGROUND_NOISE))
        log2 -= np.nanmedian(log2)
        return Probes(self.design, source, log2=np.where(flagged, np.nan, log2).astype(np.float32))


def draw_simulated(random):
    """A hybridization that a laboratory would accept: its DLRS stays under about 0.27."""
    layout = draw_layout(random)
    return Simulated(
        layout=layout,
        sex=str(random.choice(["female", "male"])),
        reference_sex=str(random.choice(["female", "male"])),
        stated=str(random.choice(["both", "reference", "neither"], p=[0.45, 0.15, 0.4])),
        two_channels=random.random() < 0.65,
        response=random.uniform(0.55, 0.85) if layout.kind == "BAC" else random.triangular(0.55, 0.95, 1),
        noise=random.uniform(0.05, 0.11) if layout.kind == "BAC" else random.uniform(0.1, 0.22),
        wave=random.uniform(0.008, 0.035),
        gc_bias=random.choice([-1, 1]) * random.uniform(0.01, 0.09),
        seed=int(random.integers(2**32)),
    )


def _probe_noise(design, level, random):
    """Skewed and heavy-tailed (a sinh-arcsinh law), with outliers, and larger on dim spots. Its core has an SD of 1."""
    count = len(design)
    skew, tails = random.uniform(-0.15, 0.15), random.uniform(1.05, 1.35)
    noise = np.sinh(tails * np.arcsinh(random.normal(size=count)) + skew)
    low, middle, high = np.percentile(noise, [15.87, 50, 84.13])
    noise = (noise - middle) / ((high - low) / 2)
    noise += (random.random(count) < _OUTLIER_SHARE) * random.laplace(0, _OUTLIER_SIZE, count)
    fragment = np.cumsum(np.diff(design.start // _FRAGMENT, prepend=-1) != 0) - 1
    noise += _FRAGMENT_NOISE * random.normal(size=count)[fragment]
    return noise * np.sqrt(0.7 + 0.3 * 2 ** -level.clip(-3))


def _waves(design, random):
    """Noise with an SD of 1 along the bases, whose power falls as a power of the frequency."""
    last_probes = design.start[design.offsets[1:] - 1]
    place = design.start + np.repeat(np.cumsum(last_probes) - last_probes, np.diff(design.offsets))
    steps = 2**15  # enough for a human genome
    frequency = np.fft.rfftfreq(steps, _WAVE_STEP).clip(1 / _LONGEST_WAVE)
    spectrum = np.fft.rfft(random.normal(size=steps)) * frequency ** -random.uniform(0.35, 0.6)
    wave = np.fft.irfft(spectrum)
    return np.interp(place / _WAVE_STEP, np.arange(steps), (wave - wave.mean()) / wave.std())


@cache
def _gc(layout, window):
    return np.nan_to_num(layout.genome.gc_around(layout.design, window), nan=0.41)


def _gc_bias(layout, random):
    """A saturating or kinked function of the GC in two windows, with an SD of 1."""
    narrow, wide = (_gc(layout, int(window)) for window in np.sort(random.choice(_GC_WINDOWS, 2, replace=False)))
    gc = narrow + random.uniform(0.2, 0.8) * (wide - narrow)
    from_knee = gc - random.uniform(0.39, 0.45)
    if random.integers(2):
        bias = np.arctan(from_knee / random.uniform(0.04, 0.1))
    else:
        bias = np.where(from_knee > 0, 1, random.uniform(0.2, 2)) * from_knee
    return (bias - bias.mean()) / bias.std()


def _dye_bias(level, random):
    """Flat on bright spots and straight below a knee, until it levels off on the dimmest."""
    below_knee = (random.uniform(-0.5, 1) - level).clip(0, 3)
    return random.uniform(-0.2, 0.2) * below_knee
