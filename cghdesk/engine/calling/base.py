"""What a caller is given and gives back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from cghdesk.engine.noise import noise_despite_changes, noise_of_normal
from cghdesk.engine.robust import autosomal_mask, dlrs, partial_sums, probe_sd, smooth_outliers
from cghdesk.model.calls import Zone
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.model.results import Noise, Sensitivity
from cghdesk.model.settings import setting

_DLRS_ERROR = 3.0  # over the root of the probes: between two and three standard errors of a DLRS
_LEAST_NORMAL_SHARE, _LEAST_NORMAL_PROBES = 0.25, 100  # to measure noise on uncalled probes alone


@dataclass(frozen=True, eq=False)
class Segmented:
    """A sample that is ready for calling. Deviations are from each zone's expected level."""

    positions: Positions
    values: Floats
    smoothed: Floats  # what the segmenter saw
    breaks: Integers
    zones: tuple[Zone, ...]
    before_gc: Floats
    uncorrected: frozenset[str]  # chromosomes that kept their GC waves
    remembered: dict[object, Any] = field(default_factory=dict)  # what a caller may use again

    @cached_property
    def expected(self) -> Floats:
        expected = np.zeros(len(self.values))
        for zone in self.zones:
            expected[self.positions.within(zone)] = zone.expected_log2
        return expected

    @cached_property
    def sd(self) -> float:
        return probe_sd(self.positions, self.values)

    @cached_property
    def deviation(self) -> Floats:
        return self.values - self.expected

    @cached_property
    def winsorized(self) -> Floats:
        """The deviations, with outliers smoothed."""
        return smooth_outliers(self.positions, self.deviation, self.sd)

    @cached_property
    def winsorized_before_gc(self) -> Floats:
        return smooth_outliers(self.positions, self.before_gc, self.sd)

    @cached_property
    def sums(self) -> Floats:
        return partial_sums(self.winsorized)

    @cached_property
    def levels(self) -> Floats:
        """Each segment's deviation."""
        return np.diff(self.sums[self.breaks]) / np.diff(self.breaks)

    @cached_property
    def noisier(self) -> dict[Zone, float]:
        """Each zone's probe noise over the array's, at the least. With fewer copies there is less signal."""
        parts = ((zone, self.values[rows]) for zone, rows, _ in self.assessed())
        return {zone: dlrs(part) / self.sd / (1 + _DLRS_ERROR / np.sqrt(len(part))) for zone, part in parts}

    @cached_property
    def spacing(self) -> int:
        positions = self.positions
        return sum(positions.span(rows).size for _, rows in positions.by_chromosome()) // len(positions)

    @property
    def gc_corrected(self) -> bool:
        return len(self.uncorrected) < len(self.positions.chromosomes)

    @property
    def longest(self) -> int:
        return int(np.diff(self.positions.offsets).max())

    def assessed(self) -> Iterator[tuple[Zone, slice, Integers]]:
        """Each zone that is called, its rows, and its breaks, both ends included."""
        for zone in self.zones:
            if zone.assessed:
                rows = self.positions.within(zone)
                first, last = np.searchsorted(self.breaks, [rows.start, rows.stop])
                yield zone, rows, self.breaks[first : last + 1]

    def normal(self, changes: list["Change"]) -> Mask:
        """The uncalled autosomal probes."""
        normal = autosomal_mask(self.positions).copy()
        for change in changes:
            normal[change.first : change.last] = False
        return normal

    def enough(self, normal: Mask) -> bool:
        least = max(_LEAST_NORMAL_SHARE * np.count_nonzero(autosomal_mask(self.positions)), _LEAST_NORMAL_PROBES)
        return bool(np.count_nonzero(normal) >= least)

    def noise(self, values: Floats, normal: Mask | None) -> Noise:
        """The noise on the normal probes, or despite the changes while they are unknown or fill the array."""
        clean = normal is not None and self.enough(normal)
        rows = np.flatnonzero(normal if clean and normal is not None else autosomal_mask(self.positions))
        offsets = np.unique(np.searchsorted(rows, self.positions.offsets))
        if clean:
            return noise_of_normal(values[rows] - np.mean(values[rows]), offsets, self.longest)
        return noise_despite_changes(values[rows], offsets, self.longest)


@dataclass(frozen=True)
class Change:
    first: int
    last: int  # the row after its last
    level: float  # from the expected level
    possible: bool = False  # short of a call, for review

    @property
    def probes(self) -> int:
        return self.last - self.first


@dataclass(frozen=True)
class Decision:
    changes: list[Change]
    noise: Noise
    thresholds: tuple[float, float]  # loss, gain
    sensitivity: Sensitivity | None = None


@dataclass(frozen=True)
class Caller(ABC):
    title: ClassVar[str]

    min_probes: int = setting(3, "Fewest probes", "The fewest probes in a call.", "probes", (1, 1000))
    min_size_kb: float = setting(0.0, "Smallest call", "Shorter changes are not called.", "kb", (0, 100_000))
    amplification: float = setting(
        2.0, "Amplification from", "A gain this high is an amplification. A triplication gives 1.", "log2", (0.6, 6)
    )
    homozygous_loss: float = setting(
        -1.8, "Homozygous loss from", "A loss this deep has no copy left. One of two copies gives -1.", "log2", (-6, -1)
    )
    mosaic_below: float = setting(
        66.0, "Mosaic below",
        "A large one-copy change is called mosaic when it clearly shows in fewer cells than this. Arrays compress "
        "ratios, so a change in every cell seldom reads 100%. 0 gives no mosaic fractions.", "% of cells", (0, 100),
    )  # fmt: skip

    @abstractmethod
    def decide(self, sample: Segmented) -> Decision: ...

    def large_enough(self, positions: Positions, first: int, last: int) -> bool:
        return bool(positions.end[last - 1] - positions.start[first] >= self.min_size_kb * 1000)
