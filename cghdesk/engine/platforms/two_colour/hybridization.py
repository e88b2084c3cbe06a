"""Whether a hybridization worked, from how its two channels follow each other.

Probes differ in brightness, and they do so alike in any two DNAs. Everything is measured on the steps between
neighbouring probes, which a change of copy number enters only at its edges.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import log2_signals
from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios
from cghdesk.engine.qc import IMPOSSIBLE_DLRS, Measurement
from cghdesk.engine.robust import LEAST_PROBES, autosomal_mask, dlrs
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.chromosomes import short
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Brightness, Floats
from cghdesk.model.qc import QcStatus
from cghdesk.quantiles import quantiles

# Real arrays reach 0.75 and more. The limit is far lower, for probes that differ little in brightness.
_LEAST_AGREEMENT = 0.2
_CHANCE_AGREEMENT = 4  # over the root of the number of steps: about three SDs, for unrelated channels
_CLIPPED_SHARE = 0.05  # of the steps: a few wild spots must neither make nor break the agreement

# Spreads of a channel's log2 signal. Real arrays have 0.45 and more.
_FLAT_SPREAD = 0.25
_LIVELY_SPREAD = 0.4
_FLATTER = 3  # times: amplification makes one channel about twice as wide as the other

# Times dimmer than the other channel. Dyes and scanner gains account for two or three.
_DIM = 4
_VERY_DIM = 10  # the other dye's bleed-through can give as much
_NOISY_DLRS = 0.3  # a channel that is dim only by the scanner's gain leaves the ratios quieter than this
_LEAST_OVER_BACKGROUND = 0.5  # the signal, as a share of the background that was taken from it


@dataclass(frozen=True)
class _Channel:
    role: str
    brightness: Brightness
    spread: float  # of its log2 signal, from probe to probe

    @property
    def is_dark(self) -> bool:
        """Where the background's noise is known, the limits of QC judge the signal instead."""
        background = 0 if self.brightness.noise else self.brightness.background or 0
        return self.brightness.signal <= _LEAST_OVER_BACKGROUND * max(background, 0)

    def is_flat_beside(self, other: "_Channel") -> bool:
        return self.spread < min(_FLAT_SPREAD, other.spread / _FLATTER) and other.spread > _LIVELY_SPREAD


@dataclass(frozen=True, kw_only=True)
class ChannelComparison:
    test: _Channel
    reference: _Channel
    agreement: float  # the correlation of the channels' steps
    steps: int
    ratio_noise: float  # DLRS, before normalization
    unrelated: tuple[str, ...]  # chromosomes on which the channels do not follow each other

    def measurements(self) -> Iterator[Measurement]:
        yield Measurement("channel_agreement", "Channel agreement", self.agreement, None)
        for channel in (self.test, self.reference):
            yield Measurement(f"spread_{channel.role}", f"Signal spread, {channel.role}", channel.spread, None)

    def fault(self) -> Flag | None:
        """The first cause that fits, for one fault brings the signs of others with it."""
        return self._dead() or self._given_twice() or self._dim() or self._unrelated()

    @property
    def _follow_each_other(self) -> bool:
        return self.agreement >= max(_LEAST_AGREEMENT, _CHANCE_AGREEMENT / np.sqrt(self.steps))

    def _dead(self) -> Flag | None:
        both_flat = max(self.test.spread, self.reference.spread) < _FLAT_SPREAD
        if (self.test.is_dark and self.reference.is_dark) or (both_flat and not self._follow_each_other):
            detail = "Both channels are blank: neither shows which probes are bright. Was the array hybridized?"
            return Flag(FlagKind.DEAD_CHANNEL, detail, QcStatus.FAIL)
        for channel, other in ((self.test, self.reference), (self.reference, self.test)):
            if channel.is_dark or channel.is_flat_beside(other):
                sign = "barely rises above the background" if channel.is_dark else "is much the same on every probe"
                detail = f"The {channel.role} channel is dead: its signal {sign}. Was that DNA labelled?"
                return Flag(FlagKind.DEAD_CHANNEL, detail, QcStatus.FAIL)
        return None

    def _given_twice(self) -> Flag | None:
        if self.ratio_noise >= IMPOSSIBLE_DLRS:
            return None
        detail = "The channels are more alike than any two DNAs. Was one channel given twice?"
        return Flag(FlagKind.SAME_CHANNEL, detail, QcStatus.FAIL)

    def _dim(self) -> Flag | None:
        dimmer, brighter = sorted((self.test, self.reference), key=lambda channel: channel.brightness.signal)
        times = brighter.brightness.signal / dimmer.brightness.signal
        seen = f"The {dimmer.role} channel is {times:,.0f} times dimmer than the {brighter.role}"
        if times > _DIM and self.ratio_noise > _NOISY_DLRS:
            detail = f"{seen}, and noisy. Its DNA likely failed to amplify, or to take the label."
            return Flag(FlagKind.DIM_CHANNEL, detail, QcStatus.FAIL)
        if times > _VERY_DIM and self._follow_each_other:
            detail = f"{seen}. Unless the scanner's gains explain that, it may hold only the other dye's glow."
            return Flag(FlagKind.DIM_CHANNEL, detail, QcStatus.REVIEW)
        return None

    def _unrelated(self) -> Flag | None:
        seen = "The channels do not follow each other from probe to probe"
        if not self._follow_each_other:
            detail = f"{seen} (agreement {self.agreement:z.2f}). One is dead, or their rows do not belong together."
            return Flag(FlagKind.CHANNELS_DISAGREE, detail, QcStatus.FAIL)
        if self.unrelated:
            detail = f"{seen} on chromosome {', '.join(map(short, self.unrelated))}. Were rows shifted or sorted there?"
            return Flag(FlagKind.CHANNELS_DISAGREE, detail, QcStatus.FAIL)
        return None


def compare_channels(ratios: ProbeRatios, test: Brightness, reference: Brightness) -> ChannelComparison:
    assert ratios.intensity is not None
    # On the backbone, so that a homozygous deletion of a densely tiled gene does not pass for a dead channel.
    used = autosomal_mask(ratios.positions)
    on_backbone = used & spacing_of(ratios.positions).backbone
    rows = np.flatnonzero(on_backbone if on_backbone.sum() >= LEAST_PROBES else used)
    log2_test, log2_reference = log2_signals(ratios.log2[rows], ratios.intensity[rows])
    test_steps = _clipped_steps(log2_test)
    reference_steps = _clipped_steps(log2_reference)

    agreements = {
        chrom: (_correlation(test_steps[own], reference_steps[own]), own.stop - own.start)
        for chrom, own in ratios.positions.take(rows).by_chromosome()
    }
    return ChannelComparison(
        test=_Channel("test", test, dlrs(log2_test)),
        reference=_Channel("reference", reference, dlrs(log2_reference)),
        agreement=_correlation(test_steps, reference_steps),
        steps=len(rows) - 1,
        ratio_noise=dlrs(ratios.log2[rows]),
        unrelated=_unrelated_chromosomes(agreements),
    )


def _unrelated_chromosomes(agreements: dict[str, tuple[float, int]]) -> tuple[str, ...]:
    """Those below the limit, and further below the best quarter than chance allows. Each has its count of steps."""
    good = np.percentile([agreement for agreement, _ in agreements.values()], 75)
    return tuple(
        chrom
        for chrom, (agreement, steps) in agreements.items()
        # Twice the usual allowance for chance, since every chromosome of every array is tried.
        if agreement < min(_LEAST_AGREEMENT, good - 2 * _CHANCE_AGREEMENT / np.sqrt(steps))
    )


def _clipped_steps(log2_signal: Floats) -> Floats:
    steps = np.diff(log2_signal)
    [limit] = quantiles(np.abs(steps), [1 - _CLIPPED_SHARE])
    return np.clip(steps, -limit, limit)


def _correlation(first: Floats, second: Floats) -> float:
    """Of values whose mean is zero. It is 0 where either does not vary."""
    scale = np.sqrt(np.sum(first**2) * np.sum(second**2))
    return float(np.sum(first * second) / scale) if scale > 0 else 0.0
