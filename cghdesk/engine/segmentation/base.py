"""What a segmenter provides, and how it is run over a sample."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from cghdesk.engine.robust import probe_sd, smooth_outliers
from cghdesk.model.probes import Floats, Integers, Positions
from cghdesk.model.progress import Progress, silent


@dataclass(frozen=True)
class Segmenter(ABC):
    title: ClassVar[str]

    @abstractmethod
    def breaks(self, values: Floats, sd: float) -> Integers:
        """The first row of each segment but the first, rising. `values` is one chromosome; `sd` is the probe noise."""

    def segment(self, positions: Positions, values: Floats, edges: Integers, progress: Progress = silent) -> Integers:
        """Breaks over the whole sample. They include `edges`, which no segment may cross."""
        sd = probe_sd(positions, values)
        values = smooth_outliers(positions, values, sd)
        found = [edges]
        for first, last in pairwise(edges):
            progress(first / len(values), "Segmenting")
            if last - first >= 4:
                found.append(first + self.breaks(values[first:last], sd))
        return np.unique(np.concatenate(found)).astype(np.int64)
