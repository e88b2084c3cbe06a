"""The imprinted regions, whose disomy causes disease, and the disorders of each parent's."""

import re
from dataclasses import dataclass
from functools import cache

from cghdesk.genome.build import HUMAN_BUILDS, Genome
from cghdesk.interpretation.labelled_tables import rows_of
from cghdesk.interpretation.places import find_place
from cghdesk.model.regions import Region


@dataclass(frozen=True)
class ImprintedRegion:
    bands: str
    maternal: str  # the disorder of two maternal copies; empty where none is established
    paternal: str
    harmful_gain: str  # maternal or paternal: whose extra copy causes its duplication syndrome; empty if it has none

    def disorder(self, is_maternal: bool) -> str:
        return self.maternal if is_maternal else self.paternal

    @property
    def both_disorders(self) -> str:
        named = ((self.maternal, "maternal"), (self.paternal, "paternal"))
        return " or ".join(f"{disorder} if {parent}" for disorder, parent in named if disorder)

    def is_touched_by(self, region: Region, genome: Genome | None) -> bool:
        """Without bands, anything on its chromosome may touch it."""
        places = [find_place(bands, genome) for bands in self.bands.split(" and ")]
        return any(place is None or place.overlap(region) for place in places)


@cache
def _regions() -> dict[str, ImprintedRegion]:
    regions = [ImprintedRegion(**row) for row in rows_of("imprinting")]
    return {"chr" + re.split("[pq]", region.bands)[0]: region for region in regions}


def imprinted_region(chrom: str, genome: Genome | None) -> ImprintedRegion | None:
    """That of a human chromosome."""
    return _regions().get(chrom) if genome is None or genome.name in HUMAN_BUILDS else None


def touched_imprinted_region(region: Region, genome: Genome | None) -> ImprintedRegion | None:
    imprinted = imprinted_region(region.chrom, genome)
    return imprinted if imprinted and imprinted.is_touched_by(region, genome) else None
