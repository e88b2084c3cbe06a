"""A reference panel: the frozen profiles that recurrent artefacts are estimated from."""

from dataclasses import dataclass
from functools import cached_property

from cghdesk.model.probes import Columns, Floats, Positions, digest_of


@dataclass(frozen=True, eq=False)
class Panel(Columns):
    members: tuple[str, ...]  # their names when the panel was built
    member_digests: tuple[str, ...]  # of their probes, so that a sample is never corrected by itself
    genome: str
    method: str  # the normalization and GC correction that the members went through
    positions: Positions
    values: Floats  # members × positions; NaN where missing, or where the member has a change of its own
    doubts: tuple[str, ...] = ()  # loci where the members form two groups, and either could be the normal one

    @cached_property
    def digest(self) -> str:
        places = (self.positions.chromosomes, self.positions.offsets, self.positions.start)
        return digest_of(self.member_digests, self.genome, self.method, *places, self.values)[:16]
