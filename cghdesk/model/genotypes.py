"""One sample's genotypes, for comparing with another's. They identify a person, and are never stored by themselves."""

from dataclasses import dataclass, field

import numpy as np

from cghdesk.model.probes import Genotype, Integers, Positions
from cghdesk.model.results import Result


@dataclass(frozen=True)
class Genotypes:
    """Two are equal if they come from the same measurements."""

    digest: str
    positions: Positions = field(compare=False)
    genotype: Integers = field(compare=False)

    def at(self, positions: Positions) -> Integers:
        """The genotype at each of another sample's markers. There is no call where this one has no marker."""
        found = np.full(len(positions), Genotype.NO_CALL, np.int8)
        for chrom, rows in positions.by_chromosome():
            own = self.positions.on(chrom)
            if own.stop > own.start:
                starts = self.positions.start[own]
                nearest = np.minimum(np.searchsorted(starts, positions.start[rows]), len(starts) - 1)
                is_shared = starts[nearest] == positions.start[rows]
                found[rows] = np.where(is_shared, self.genotype[own][nearest], Genotype.NO_CALL)
        return found


def genotypes_at(result: Result, positions: Positions) -> Integers:
    """A result's genotype at each of another sample's markers."""
    assert result.genotype is not None
    return Genotypes("", result.positions, result.genotype).at(positions)
