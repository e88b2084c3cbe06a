"""The default caller: CGHss step 5 (Hu et al. 2007), extended to any segmenter and to noise at every scale.

Segments that differ by no more than the noise merge. One that stands out at its own length is called. The noise is
then measured again without the calls, and the round repeats.
"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from cghdesk.engine.calling.base import Caller, Change, Decision, Segmented
from cghdesk.engine.calling.doubts import in_doubt
from cghdesk.engine.calling.joining import join
from cghdesk.engine.calling.significance import GAIN, LOSS, SURE_Z, Yardstick, critical_z, yardstick_of
from cghdesk.engine.robust import autosomal_mask, winsorized_mean
from cghdesk.engine.segmentation.merging import merge
from cghdesk.model.calls import Zone
from cghdesk.model.probes import Integers, Mask
from cghdesk.model.results import Sensitivity
from cghdesk.model.settings import setting

_MERGE_Z = 3.5
_ROUNDS, _SETTLED = 5, 0.002  # the share of probes that may still change sides in the last round
_BROAD_PROBES = 10  # a mosaic needs this many probes as well as its size
_POSSIBLE_Z = 3.0
_GROWN = 0.75  # of the least height
_HEIGHT_LEFT = 0.9  # a low mosaic lifts the baseline and the dye curve a little, and so loses some of its height
_PAIR_HEIGHT = 0.75  # of one copy's: two probes are too few to show a change in only some cells
_MISMATCH_FLOOR = 0.4  # of X's shift: against the other sex, its probes respond too unevenly to show less


@dataclass(frozen=True)
class CghSsCaller(Caller):
    title = "CGHss"

    t2: float = setting(0.3, "Gain threshold (T2)", "The least height of a short gain.", "log2", (0.01, 3))
    t3: float = setting(-0.35, "Loss threshold (T3)", "The least depth of a short loss.", "log2", (-3, -0.01))
    false_calls: float = setting(
        0.01, "False-call risk", "The chance that noise alone gives a call of any one length on this array.",
        "", (1e-6, 0.5),
    )  # fmt: skip
    broad_size_mb: float = setting(
        10.0, "Low-level changes from", "A change this long need not reach T2 or T3, only the level below.",
        "Mb", (0.1, 500),
    )  # fmt: skip
    broad_level: float = setting(
        0.08, "Lowest level", "The least height or depth of a long change. A gain in 12% of cells gives 0.08.",
        "log2", (0.01, 3),
    )  # fmt: skip
    largest_wave: float = setting(
        1.0, "Largest wave",
        "The noise that neighbouring probes share is never taken as larger than this SD. In a tumour with many "
        "changes, the changes themselves would otherwise pass for waves.", "log2", (0.01, 1),
    )  # fmt: skip
    pairs: bool = setting(True, "Call overwhelming pairs", "Call two probes when both are far beyond the noise.")

    def decide(self, sample: Segmented) -> Decision:
        normal: Mask | None = None
        for _ in range(_ROUNDS):
            measured = yardstick_of(sample, normal, self.false_calls)
            yardstick = measured.capped(self.largest_wave)
            found = self._round(sample, yardstick, normal, autosomes=True)
            before = normal
            normal = sample.normal(
                [change for change in found if not change.possible] + self._suspects(sample, yardstick)
            )
            if before is not None and np.count_nonzero(before != normal) < _SETTLED * len(normal):
                break
        assert normal is not None
        found += self._round(sample, yardstick, normal, autosomes=False)
        return Decision(found, measured.noise, (self.t3, self.t2), self._sensitivity(sample, yardstick, normal))

    def _suspects(self, sample: Segmented, yardstick: Yardstick) -> list[Change]:
        """Segments that may yet prove to be changes. Counted as noise, many of them would hide one another."""
        levels, probes = sample.levels, np.diff(sample.breaks)
        high = (levels >= self.t2) | (levels <= self.t3)
        clear = (probes >= _BROAD_PROBES) & (levels**2 >= _POSSIBLE_Z**2 * yardstick.variance[probes])
        return [Change(sample.breaks[i], sample.breaks[i + 1], levels[i]) for i in np.flatnonzero(high & clear)]

    def _round(self, sample: Segmented, yardstick: Yardstick, normal: Mask | None, autosomes: bool) -> list[Change]:
        """The changes on the chromosomes that the noise is measured on, or on the others."""
        found, anchored, wavy = [], autosomal_mask(sample.positions), None
        for zone, rows, breaks in sample.assessed():
            if anchored[rows.start] != autosomes:
                continue
            own = yardstick
            if zone.chrom in sample.uncorrected and sample.gc_corrected:
                wavy = wavy or yardstick_of(sample, normal, self.false_calls, before_gc=True)
                own = wavy.capped(self.largest_wave)
            if (factor := sample.noisier[zone]) > 1:
                own = own.scaled(factor)
            found += self._zone(sample, zone, merge(sample.sums, breaks, own.variance, own.shared, _MERGE_Z), own)
        return found

    def floor(self, sample: Segmented, zone: Zone, first: int, last: int, level: float) -> float:
        size = sample.positions.end[last - 1] - sample.positions.start[first]
        whole = first in sample.positions.offsets and last in sample.positions.offsets
        broad = last - first >= _BROAD_PROBES and (whole or size >= self.broad_size_mb * 1e6)
        short = self.t2 if level > 0 else -self.t3
        # Of one copy, the same share of cells gives twice the level. X and Y are also dimmer, and less well normalized.
        floor = min(self.broad_level * (2 if zone.normal_copies == 1 else 1), short) if broad else short
        return max(floor, _MISMATCH_FLOOR * min(abs(zone.expected_log2), 1))

    def stands_out(self, sample: Segmented, zone: Zone, yardstick: Yardstick, run: Change, base: float) -> bool:
        """Whether a run differs from the level `base` enough to be a change in its own right."""
        level = run.level - base
        floor = self.floor(sample, zone, run.first, run.last, level)
        if abs(level) < floor or not self.large_enough(sample.positions, run.first, run.last):
            return False
        deviations = sample.deviation[run.first : run.last] - base
        if np.median(deviations) * np.sign(level) < 0.8 * floor:
            return False
        if run.probes < self.min_probes:
            whole_copy = not _PAIR_HEIGHT * LOSS < level < _PAIR_HEIGHT * GAIN
            return self.pairs and self.min_probes <= 3 and whole_copy and yardstick.overwhelming(deviations, level)
        rows = sample.positions.within(zone)
        around = sample.deviation[rows] - base if base else sample.deviation[rows]
        significant = yardstick.significant(around, run.first - rows.start, run.last - rows.start, level)
        return significant or yardstick.overwhelming(deviations, level)

    def _zone(self, sample: Segmented, zone: Zone, breaks: Integers, yardstick: Yardstick) -> list[Change]:
        levels = np.diff(sample.sums[breaks]) / np.diff(breaks)
        runs = [Change(a, b, level) for (a, b), level in zip(pairwise(breaks.tolist()), levels.tolist(), strict=True)]
        changes = join(runs, sample, yardstick, partial(self.stands_out, sample, zone, yardstick), self)
        # A piece that only just passed may have grown into something far too low.
        changes = [c for c in changes if abs(c.level) >= _GROWN * self.floor(sample, zone, c.first, c.last, c.level)]
        return [
            replace(change, possible=True)
            if self.t3 < change.level < self.t2 and in_doubt(sample, zone, yardstick, change, changes)
            else change
            for change in self._with_whole(sample, zone, changes, yardstick, runs)
        ]

    def _with_whole(
        self, sample: Segmented, zone: Zone, changes: list[Change], yardstick: Yardstick, runs: list[Change]
    ) -> list[Change]:
        """Tests the zone as a whole: there are only as many tries as chromosomes, so less evidence is enough."""
        first, last = runs[0].first, runs[-1].last
        rest = np.ones(last - first, bool)
        for change in changes:
            rest[change.first - first : change.last - first] = False
        on_chromosome = sample.positions.on(zone.chrom)
        if rest.sum() < max(_BROAD_PROBES, 0.8 * (on_chromosome.stop - on_chromosome.start), self.min_probes):
            return changes
        values = sample.winsorized[first:last][rest]
        level = float(values.mean())
        floor = self.floor(sample, zone, on_chromosome.start, on_chromosome.stop, level)
        if abs(level) < 0.75 * floor or not self.large_enough(sample.positions, first, last):
            return changes
        level = winsorized_mean(values)
        even = all(part.mean() / level > 0.3 for part in np.array_split(values, 3))
        z = yardstick.z(level, len(values))
        if not even or z < (_POSSIBLE_Z if abs(level) >= floor else self._whole_z(sample)):
            return changes
        certain = abs(level) >= floor and z >= self._whole_z(sample)
        return [Change(first, last, level, possible=not certain), *changes]

    def _whole_z(self, sample: Segmented) -> float:
        return critical_z(self.false_calls / 2, len(sample.positions.chromosomes))

    def _sensitivity(self, sample: Segmented, yardstick: Yardstick, unchanged: Mask) -> Sensitivity:
        positions, normal, spacing = sample.positions, sample.deviation[unchanged], sample.spacing
        least = max(self.min_probes, int(np.ceil(self.min_size_kb * 1000 / max(spacing, 1))) + 1)
        loss, gain = (
            yardstick.shortest(normal, level, floor, least) for level, floor in ((LOSS, self.t3), (GAIN, self.t2))
        )
        sd = yardstick.noise.at(float(np.median(np.diff(positions.offsets))))
        level = (max(min(self.broad_level, self.t2), self._whole_z(sample) * sd) + SURE_Z * sd) / _HEIGHT_LEFT
        # One chromosome alone is its own baseline, so a change of the whole of it cannot show.
        visible = level < GAIN and self.mosaic_below > 0 and len(positions.chromosomes) > 2
        return Sensitivity(loss, gain, spacing, 2 * (2**level - 1) if visible else None)
