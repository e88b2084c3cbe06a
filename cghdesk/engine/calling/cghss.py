"""The default caller: CGHss step 5 (Hu et al. 2007), extended to any segmenter and to noise at every scale.

Segments that differ by no more than the noise merge. One that stands out at its own length is called. The noise is
then measured again without the calls, and the round repeats.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cghdesk.engine.calling.base import Caller, Change, Decision, Segmented
from cghdesk.engine.calling.joining import join
from cghdesk.engine.calling.significance import GAIN, SURE_Z, Yardstick, critical_z
from cghdesk.engine.robust import anchor, dlrs, level_of, spread, tamed, thinned
from cghdesk.engine.segmentation.merging import merge, partial_sums
from cghdesk.model.calls import Zone
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.probes import Floats, Integers
from cghdesk.model.results import Sensitivity
from cghdesk.model.settings import setting

_MERGE_Z = 3.5
_ROUNDS = 4
_BROAD_PROBES = 10  # a mosaic needs this many probes as well as its size
_POSSIBLE_Z = 3.0
_MISMATCH_FLOOR = 0.4  # of X's shift: against the other sex, its probes respond too unevenly to show less


@dataclass(frozen=True)
class CghSsCaller(Caller):
    title = "CGHss, noise at every scale"

    t2: float = setting(0.3, "Gain threshold (T2)", "The least height of a short gain.", "log2", (0.01, 3))
    t3: float = setting(-0.35, "Loss threshold (T3)", "The least depth of a short loss.", "log2", (-3, -0.01))
    false_calls: float = setting(
        0.02, "False-call risk", "The chance that noise alone gives a call of any one length on this array.",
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
    pairs: bool = setting(True, "Call overwhelming pairs", "Call two probes when both are far beyond the noise.")

    def decide(self, sample: Segmented) -> Decision:
        sums = partial_sums(sample.calm)
        changes: list[Change] | None = None
        for _ in range(_ROUNDS):
            yardstick = self._yardstick(sample, sample.calm, changes)
            found = self._round(sample, sums, yardstick, changes, autosomes=True)
            called = [change for change in found if not change.possible]
            settled = changes is not None and [(c.first, c.last) for c in called] == [
                (c.first, c.last) for c in changes
            ]
            changes = called
            if settled:
                break
        found += self._round(sample, sums, yardstick, changes, autosomes=False)
        return Decision(found, yardstick.noise, (self.t3, self.t2), self._sensitivity(sample, yardstick, changes or []))

    def _yardstick(self, sample: Segmented, calm: Floats, changes: list[Change] | None) -> Yardstick:
        noise = sample.noise(calm, changes)
        normal = sample.normal(changes or [])
        residuals: Floats
        if changes is None or normal.mean() < 0.25:
            fitted = np.repeat(
                np.diff(partial_sums(calm)[sample.breaks]) / np.diff(sample.breaks), np.diff(sample.breaks)
            )
            residuals = (sample.deviation - fitted)[anchor(sample.positions)]
        else:
            residuals = sample.deviation[normal]
        white = spread(thinned(np.diff(calm), 20_000)) ** 2 / 2
        return Yardstick(noise, np.sort(residuals), white, len(calm), sample.longest, self.false_calls)

    def _round(
        self, sample: Segmented, sums: Floats, yardstick: Yardstick, changes: list[Change] | None, autosomes: bool
    ) -> list[Change]:
        """The changes on the chromosomes that the noise is measured on, or on the others."""
        found, measured, wavy = [], anchor(sample.positions), None
        for zone, rows, breaks in sample.assessed():
            if measured[rows.start] != autosomes:
                continue
            own = yardstick
            if zone.chrom in sample.uncorrected:
                own = wavy = wavy or self._yardstick(
                    sample, tamed(sample.positions, sample.before_gc, sample.sd), changes
                )
            if not is_autosome(zone.chrom) and rows.stop - rows.start >= 50:
                own = own.scaled(max(dlrs(sample.values[rows]) / sample.sd, 1))
            found += self._zone(sample, zone, merge(sums, breaks, own.variance, own.shared, _MERGE_Z), own)
        return found

    def floor(self, sample: Segmented, zone: Zone, first: int, last: int, level: float) -> float:
        size = sample.positions.end[last - 1] - sample.positions.start[first]
        whole = slice(first, last) == sample.positions.on(zone.chrom)
        broad = last - first >= _BROAD_PROBES and (whole or size >= self.broad_size_mb * 1e6)
        short = self.t2 if level > 0 else -self.t3
        floor = min(self.broad_level, short) if broad else short
        return max(floor, _MISMATCH_FLOOR * min(abs(zone.expected_log2), 1))

    def stands_out(self, sample: Segmented, zone: Zone, yardstick: Yardstick, run: Change, base: float = 0) -> bool:
        """Whether a run differs from the level `base` enough to be a change in its own right."""
        deviations, level = sample.deviation[run.first : run.last] - base, run.level - base
        floor = self.floor(sample, zone, run.first, run.last, level)
        if abs(level) < floor or not self.large_enough(sample.positions, run.first, run.last):
            return False
        if np.median(deviations) * np.sign(level) < 0.8 * floor:
            return False
        if run.probes < self.min_probes:
            return self.pairs and self.min_probes <= 3 and yardstick.overwhelming(deviations, level)
        return yardstick.run_z(deviations, level) >= yardstick.needed(run.probes) or yardstick.overwhelming(
            deviations, level
        )

    def _zone(self, sample: Segmented, zone: Zone, breaks: Integers, yardstick: Yardstick) -> list[Change]:
        runs = [Change(a, b, float(sample.calm[a:b].mean())) for a, b in pairwise(breaks.tolist())]
        changes = join(
            runs, sample, yardstick, lambda run, base: self.stands_out(sample, zone, yardstick, run, base), self
        )
        return self._with_whole(sample, zone, changes, yardstick, runs)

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
        values = sample.calm[first:last][rest]
        level = float(values.mean())
        floor = max(min(self.broad_level, self.t2, -self.t3), _MISMATCH_FLOOR * min(abs(zone.expected_log2), 1))
        if abs(level) < 0.75 * floor or not self.large_enough(sample.positions, first, last):
            return changes
        level = level_of(values)
        even = all(part.mean() / level > 0.3 for part in np.array_split(values, 3))
        z = yardstick.z(level, len(values))
        if not even or z < _POSSIBLE_Z:
            return changes
        certain = abs(level) >= floor and z >= self._whole_z(sample)
        return [Change(first, last, level, possible=not certain), *changes]

    def _whole_z(self, sample: Segmented) -> float:
        return critical_z(self.false_calls / 4, len(sample.positions.chromosomes))

    def _sensitivity(self, sample: Segmented, yardstick: Yardstick, changes: list[Change]) -> Sensitivity:
        positions, normal = sample.positions, sample.deviation[sample.normal(changes)]
        spacing = sum(positions.span(rows).size for _, rows in positions.by_chromosome()) // len(positions)
        least = max(self.min_probes, int(np.ceil(self.min_size_kb * 1000 / max(spacing, 1))) + 1)
        loss, gain = (
            yardstick.shortest(normal, level, floor, least) for level, floor in ((-1, self.t3), (GAIN, self.t2))
        )
        sd = yardstick.noise.at(float(np.median(np.diff(positions.offsets))))
        level = max(min(self.broad_level, self.t2), self._whole_z(sample) * sd) + SURE_Z * sd
        # One chromosome alone is its own baseline, so a change of the whole of it cannot show.
        visible = level < GAIN and self.mosaic_below > 0 and len(positions.chromosomes) > 2
        return Sensitivity(loss, gain, int(spacing), 2 * (2**level - 1) if visible else None)
