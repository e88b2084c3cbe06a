"""The syndromes of recurrent regions and of aneuploidies. Their names and penetrance are model-labelled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cache

from cghdesk.genome.build import Genome
from cghdesk.interpretation.dosage import (
    ESTABLISHED,
    MIN_COVERAGE,
    SOME_EVIDENCE,
    ClinGenEntry,
    clingen_regions,
    covers_most,
)
from cghdesk.interpretation.imprinting import imprinted_region
from cghdesk.interpretation.labelled_tables import rows_of
from cghdesk.model.calls import Call, Direction
from cghdesk.model.chromosomes import X, Y, is_autosome, short
from cghdesk.model.review import Finding

_LEAST_PROBED_SHARE = 0.5  # of a region whose ends lie between probes
_LARGE_PART = 5_000_000  # of X or Y. With such a change, the count of whole chromosomes names no syndrome.
_TRISOMIES = {"chr13": "Patau syndrome", "chr18": "Edwards syndrome", "chr21": "Down syndrome"}
_SOMIES = ("nullisomy", "monosomy", "disomy", "trisomy", "tetrasomy", "pentasomy")
# By the copies of X and of Y.
_SEX_SYNDROMES = {
    (1, 0): "Turner syndrome",
    (2, 1): "Klinefelter syndrome",
    (3, 0): "triple X syndrome",
    (1, 2): "XYY syndrome",
    (2, 2): "XXYY syndrome",
    (3, 1): "XXXY syndrome",
    (4, 1): "XXXXY syndrome",
    (4, 0): "tetrasomy X",
}


class Penetrance(StrEnum):
    HIGH = auto()
    REDUCED = auto()
    LOW = auto()
    PARENTAL = auto()

    @property
    def sentence(self) -> str:
        return _PENETRANCE_SENTENCES[self]


_PENETRANCE_SENTENCES = {
    Penetrance.HIGH: "Penetrance is high, though the features vary.",
    Penetrance.REDUCED: "Penetrance is reduced: some carriers are unaffected, and a healthy parent may have it.",
    Penetrance.LOW: "Penetrance is low: most carriers are unaffected, so it may not explain the referral.",
    Penetrance.PARENTAL: "The region is imprinted, so the effect depends on the parent of origin.",
}


@dataclass(frozen=True)
class Syndrome:
    """A ClinGen region that a call covers."""

    region: ClinGenEntry
    name: str  # empty where only ClinGen's name for the region is known
    penetrance: Penetrance | None

    @property
    def is_reported(self) -> bool:
        """Whether it is a diagnosis by itself."""
        return self.region.score == ESTABLISHED and self.penetrance is not Penetrance.LOW


@cache
def _labels() -> dict[tuple[str, str], tuple[str, Penetrance | None]]:
    """Each syndrome's name and penetrance, by ClinGen's ID and the direction."""
    return {
        (row["id"], row["direction"]): (row["syndrome"], Penetrance(row["penetrance"]) if row["penetrance"] else None)
        for row in rows_of("syndromes")
    }


def syndrome_of(region: ClinGenEntry, direction: Direction) -> Syndrome:
    return Syndrome(region, *_labels().get((region.id, direction), ("", None)))


def _syndrome_in(call: Call, region: ClinGenEntry, genome: Genome) -> Syndrome:
    """In an imprinted region, the name follows the parent of origin where that is known.

    A loss leaves the other parent's copy alone, and so acts as that parent's disomy. A gain causes the syndrome only
    if the extra copy is from one particular parent.
    """
    syndrome = syndrome_of(region, call.direction)
    imprinted = imprinted_region(call.chrom, genome)
    if syndrome.penetrance is not Penetrance.PARENTAL or imprinted is None or not call.parent_of_origin:
        return syndrome
    if call.direction is Direction.GAIN:
        return syndrome if imprinted.harmful_gain in ("", call.parent_of_origin) else replace(syndrome, name="")
    return replace(syndrome, name=imprinted.disorder(is_maternal=call.parent_of_origin == "paternal") or syndrome.name)


def syndromes_of(call: Call, genome: Genome) -> list[Syndrome]:
    """The established or named regions that the call covers: diagnoses first, and then those most like it."""
    if call.whole_chromosome or call.to_normal:
        return []
    regions = clingen_regions(call, genome, call.direction, 0, *SOME_EVIDENCE)
    covered = [_syndrome_in(call, region, genome) for region in regions if _stands_for(call, region)]
    known = [syndrome for syndrome in covered if syndrome.name or syndrome.region.score == ESTABLISHED]
    return sorted(known, key=lambda syndrome: (not syndrome.is_reported, -call.reciprocal_overlap(syndrome.region)))


def partly_covered_syndrome(call: Call, genome: Genome) -> Syndrome | None:
    """A named diagnosis of whose region the call covers half or more, as in a terminal deletion of any size."""
    regions = clingen_regions(call, genome, call.direction, ESTABLISHED)
    halves = [each for each in regions if call.changed_bases(each) >= _LEAST_PROBED_SHARE * each.size]
    syndromes = [_syndrome_in(call, region, genome) for region in halves]
    return next((syndrome for syndrome in syndromes if syndrome.name and syndrome.is_reported), None)


def _stands_for(call: Call, region: ClinGenEntry) -> bool:
    """Recurrent breakpoints lie in repeats that have no probes, so the outer limits count too."""
    is_half_probed = call.changed_bases(region) >= _LEAST_PROBED_SHARE * region.size
    return covers_most(call, region) or (is_half_probed and call.outer.overlap(region) >= MIN_COVERAGE * region.size)


def calls_on_x_and_y(findings: Sequence[Finding]) -> list[Call]:
    """The losses and gains that are called there."""
    calls = [finding.call for finding in findings if finding.is_called and not finding.call.is_neutral]
    return [call for call in calls if not is_autosome(call.chrom)]


def aneuploidy_of(call: Call, on_x_and_y: Sequence[Call]) -> tuple[str, str]:
    """The name of a whole chromosome's change, and its syndrome if it has one. X and Y are counted together."""
    copies = call.copy_number
    plain = f"{call.direction} of chromosome {short(call.chrom)}"
    if copies is None or call.normal_copies is None or copies == call.normal_copies:
        return plain, ""
    if is_autosome(call.chrom):
        name = f"{_SOMIES[copies]} {short(call.chrom)}" if copies < len(_SOMIES) else plain
        return name, _TRISOMIES.get(call.chrom, "") if copies == 3 else ""
    is_male = call.normal_copies == 1
    counts = {X: 1 if is_male else 2, Y: 1 if is_male else 0}
    for other in on_x_and_y:
        if not other.whole_chromosome and other.size >= _LARGE_PART:
            return plain, ""  # two X with only the tip of Y are an XX male, and not XXY
        if other.whole_chromosome and other.copy_number is not None:
            if other.mosaic_fraction is not None and call.mosaic_fraction is None:
                continue  # it is not in all the cells that this one is in
            counts[other.chrom] = other.copy_number
    counts[call.chrom] = copies
    complement = (counts[X], counts[Y])
    # Men often lose Y from some blood cells as they age, which an array cannot tell from 45,X/46,XY.
    is_mosaic_y_loss = call.chrom == Y and copies == 0 and call.mosaic_fraction is not None
    if complement not in _SEX_SYNDROMES or is_mosaic_y_loss:
        return plain, ""
    name = "monosomy X" if complement == (1, 0) else "X" * counts[X] + "Y" * counts[Y]
    return name, _SEX_SYNDROMES[complement]
