"""Callers that compare each segment's level with a pair of thresholds."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cghdesk.engine.calling.base import Caller, Change, Decision, Segmented
from cghdesk.engine.robust import LEAST_SD, means_between, windowed_sd
from cghdesk.model.calls import Direction, Reason
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.settings import setting

_SETTLED = 0.01  # of the threshold: it has settled when a round moves it less
_MOST_ROUNDS = 20


def _changes_beyond(rules: Caller, sample: Segmented, loss: float, gain: float) -> list[Change]:
    """Each run of neighbouring segments beyond one threshold."""
    changes = []
    is_smoothed = sample.smoothed is not sample.values
    deviation = (sample.smoothed if is_smoothed else sample.segments.sums.values) - sample.expected
    for model in sample.assessed():
        if not model.has_ratio:
            continue
        breaks = sample.breaks[(sample.breaks >= model.rows.start) & (sample.breaks <= model.rows.stop)]
        levels = means_between(deviation[model.rows], breaks - model.rows.start)
        side = (levels > gain).astype(int) - (levels < loss)
        for first, stop in pairwise([*np.flatnonzero(np.diff(side, prepend=2)).tolist(), len(side)]):
            rows = slice(int(breaks[first]), int(breaks[stop]))
            if (
                side[first]
                and rows.stop - rows.start >= rules.min_probes
                and rules.large_enough(sample.positions, rows)
            ):
                direction = Direction.GAIN if side[first] > 0 else Direction.LOSS
                changes.append(Change(rows=rows, direction=direction, reason=Reason.THRESHOLD))
    return changes


def _decision(rules: Caller, sample: Segmented, loss: float, gain: float) -> Decision:
    return Decision(_changes_beyond(rules, sample, loss, gain), (loss, gain))


@dataclass(frozen=True)
class Fixed(Caller):
    title = "Fixed"

    t2: float = setting(0.25, "Gain threshold (T2)", "Segments above this are gains.", "log2", (0.01, 3))
    t3: float = setting(-0.25, "Loss threshold (T3)", "Segments below this are losses.", "log2", (-3, -0.01))

    def decide(self, sample: Segmented) -> Decision:
        return _decision(self, sample, self.t3, self.t2)


@dataclass(frozen=True)
class Published(Fixed):
    """CGHss step 5 (Hu et al. 2007): T2 = -T3 = signal / p-SNR, repeated until it settles."""

    title = "As published"

    iterate: bool = setting(
        True, "Iterate by p-SNR", "Start from T2 and T3, then move them to signal / p-SNR until that settles."
    )

    def decide(self, sample: Segmented) -> Decision:
        loss = self.t3
        gain = self.t2
        deviation = sample.values - sample.expected
        for _ in range(_MOST_ROUNDS if self.iterate else 0):
            changes = _changes_beyond(self, sample, loss, gain)
            background = deviation[sample.unchanged(changes)]
            if not changes or len(background) < 2:
                break
            # Signal over p-SNR leaves the larger of the two SDs. The longest change gives the steadiest.
            longest = max(changes, key=lambda change: change.rows.stop - change.rows.start)
            inside = deviation[longest.rows]
            threshold = float(max(inside.std(ddof=int(len(inside) > 1)), background.std(ddof=1), LEAST_SD))
            settled = abs(threshold - gain) < _SETTLED * threshold and loss == -gain
            loss = -threshold
            gain = threshold
            if settled:
                break
        return _decision(self, sample, loss, gain)


@dataclass(frozen=True)
class Adaptive(Caller):
    """Staaf et al. 2007: thresholds scale with the sample's own windowed SD."""

    title = "Adaptive"

    factor: float = setting(2.0, "Factor", "The thresholds are this many times the median windowed SD.", "×", (0.5, 10))
    window_share: float = setting(1.0, "Window", "As a share of each chromosome's probes.", "%", (0.1, 50))

    def decide(self, sample: Segmented) -> Decision:
        rows = [rows for chrom, rows in sample.positions.by_chromosome() if is_autosome(chrom)] or [slice(None)]
        parts = (sample.smoothed[on] for on in rows)
        sds = [windowed_sd(part, max(round(len(part) * self.window_share / 100), 5)) for part in parts]
        threshold = self.factor * max(float(np.median(np.concatenate(sds))), LEAST_SD)
        return _decision(self, sample, -threshold, threshold)
