"""A reference panel: the frozen profiles that recurrent artefacts are estimated from."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from cghdesk.model.probes import Columns, Floats, Positions, digest_of
from cghdesk.model.settings import Stored, Value

PANEL_SETTING = "recurrent.panel"


@dataclass(frozen=True, eq=False, kw_only=True)
class Panel(Columns):
    members: tuple[str, ...]  # their names when the panel was built
    member_digests: tuple[str, ...]  # of their probes, so that a sample is never corrected by itself
    genome: str
    upstream: dict[str, Value]  # the settings that shaped the members' values. Format 1 kept only the methods.
    positions: Positions
    values: Floats  # members × positions; NaN where missing, or where the member has a change of its own
    doubts: tuple[str, ...] = ()  # loci where the members form two groups, and either could be the normal one

    @cached_property
    def digest(self) -> str:
        positions = self.positions
        return digest_of(
            self.member_digests,
            self.genome,
            sorted(self.upstream.items()),
            positions.chromosomes,
            positions.offsets,
            positions.start,
            self.values,
        )[:16]

    def differing_settings(self, upstream: Stored) -> list[str]:
        """The keys of the settings in which a sample was treated otherwise than the members."""
        return [key for key, value in self.upstream.items() if key in upstream and upstream[key] != value]

    def without(self, digests: Collection[str]) -> "Panel":
        """The panel with nothing left of the members that have these probe digests."""
        kept = [row for row, digest in enumerate(self.member_digests) if digest not in digests]
        return replace(
            self,
            members=tuple(self.members[row] for row in kept),
            member_digests=tuple(self.member_digests[row] for row in kept),
            values=self.values[kept],
        )
