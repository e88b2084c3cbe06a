"""What a caller is given and gives back."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.copy_number.fitting import CopyModel
from cghdesk.engine.copy_number.zones import ZoneModel
from cghdesk.engine.robust import autosomal_mask
from cghdesk.model.calls import Direction, Reason
from cghdesk.model.flags import Flag
from cghdesk.model.probes import Floats, Integers, Mask, Positions
from cghdesk.model.results import Sensitivity
from cghdesk.model.settings import setting

USUAL_MOSAIC_LIMIT = 66.0  # % of cells


@dataclass(frozen=True, kw_only=True)
class Change:
    """A run of probes that a caller has called, or lists as possible."""

    rows: slice
    direction: Direction
    reason: Reason
    islands: tuple[slice, ...] = ()  # runs inside it that lie at other levels
    surrounding: float | None = None  # the level of a change that it lies within

    @property
    def probes(self) -> int:
        return self.rows.stop - self.rows.start


def whole_copies(change: float) -> int:
    """The copies that the abnormal cells have gained or lost: at least one."""
    return int(np.sign(change)) * max(round(abs(change)), 1)


def restores(change: float, around: float) -> bool:
    """Whether probes within a change are back to normal. Both are given as the copies gained or lost."""
    return abs(change) < abs(around) / 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Segmented:
    """A sample that is ready for calling."""

    smoothed: Floats  # what the segmenter saw
    breaks: Integers  # the segmenter's own
    segments: Segments
    copies: CopyModel
    gc_waves: dict[str, float]  # for each chromosome that kept its GC waves, the height that they may reach

    @property
    def positions(self) -> Positions:
        return self.segments.sums.positions

    @property
    def values(self) -> Floats:
        return self.segments.sums.raw

    @cached_property
    def expected(self) -> Floats:
        """For each probe, its level if it has no change of its own."""
        expected = np.zeros(len(self.values))
        for model in self.copies.zones:
            expected[model.rows] = model.zone.expected_log2 if model.surrounding is None else model.surrounding
        return expected

    def assessed(self) -> Iterator[ZoneModel]:
        return (model for model in self.copies.zones if model.zone.assessed)

    def unchanged(self, changes: Iterable[Change]) -> Mask:
        """The autosomal probes outside these changes."""
        unchanged = autosomal_mask(self.positions).copy()
        for change in changes:
            unchanged[change.rows] = False
        return unchanged


@dataclass(frozen=True)
class Decision:
    changes: list[Change]
    thresholds: tuple[float, float]  # loss and gain, as measured on the autosomes
    sensitivity: Sensitivity | None = None
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True)
class Caller(ABC):
    title: ClassVar[str]

    min_probes: int = setting(3, "Fewest probes", "The fewest probes in a call.", "probes", (1, 1000))
    min_size_kb: float = setting(0.0, "Smallest call", "Shorter changes are not called.", "kb", (0, 100_000))
    amplification: float = setting(
        2.0, "Amplification from",
        "A gain this high, at full response, is an amplification. A triplication gives 1.", "log2", (0.6, 6),
    )  # fmt: skip
    homozygous_loss: float = setting(
        -1.8, "Homozygous loss from",
        "A loss this deep, at full response, has no copy left. One of two copies gives -1.", "log2", (-6, -1),
    )  # fmt: skip
    mosaic_below: float = setting(
        USUAL_MOSAIC_LIMIT, "Mosaic below",
        "A large one-copy change is called mosaic when it clearly shows in fewer cells than this. Regions respond "
        "unevenly, so a change in every cell seldom reads just 100%. 0 gives fractions only to possible findings.",
        "% of cells", (0, 100),
    )  # fmt: skip

    @property
    def wave_limit(self) -> float:
        """The largest SD that waves are taken to have."""
        return math.inf

    @abstractmethod
    def decide(self, sample: Segmented) -> Decision: ...

    def large_enough(self, positions: Positions, rows: slice) -> bool:
        return positions.span(rows).size >= self.min_size_kb * 1000
