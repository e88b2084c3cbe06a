"""What triage asks about one call."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cghdesk.genome.build import Genome
from cghdesk.interpretation.annotation import genes_in, is_common_by_clingen, is_x_linked, population_frequency
from cghdesk.interpretation.dosage import (
    ESTABLISHED,
    SOME_EVIDENCE,
    clingen_genes,
    regions_and_genes,
)
from cghdesk.interpretation.genes import Gene, gene_index
from cghdesk.interpretation.naming import constitutional_name
from cghdesk.interpretation.phenotype import Phenotype
from cghdesk.interpretation.syndromes import Syndrome, syndromes_of
from cghdesk.interpretation.transcripts import exons_of
from cghdesk.model.calls import GAIN_AND_LOSS, CallType, Direction
from cghdesk.model.chromosomes import Y
from cghdesk.model.regions import Region
from cghdesk.model.review import Finding
from cghdesk.model.triage import OwnRegion, TriageRule
from cghdesk.model.words import first_few

NAMED_GENES = 3  # in a reason
_LEAST_CORE_SHARE = 0.5  # a call that is mostly the gaps to its end probes may be a larger change


class CallFacts:
    """Each fact is worked out once, if at all."""

    def __init__(self, finding: Finding, genome: Genome, rule: TriageRule, phenotype: Phenotype) -> None:
        self.phenotype = phenotype
        self.call = finding.call
        self._core = finding.core
        self.precedent = finding.precedent
        self.genome = genome
        self.rule = rule

    @cached_property
    def genes(self) -> list[Gene]:
        """The most important first. ClinGen also curates genes that code for no protein."""
        curated = clingen_genes(self.call, self.genome, self.call.direction, *SOME_EVIDENCE)
        symbols = dict.fromkeys([*genes_in(self.call, self.genome), *(gene.name for gene in curated)])
        genes = map(gene_index(self.genome).gene, symbols)
        return sorted(genes, key=lambda gene: -gene.importance([self.call.direction]))

    @cached_property
    def disease_genes(self) -> list[Gene]:
        return [gene for gene in self.genes if gene.causes_disease]

    def takes_exons_of(self, symbol: str) -> bool:
        """A gene that codes for no protein has none on record, and any part of it may matter."""
        exons = exons_of(symbol, self.call, self.genome)
        return not exons or any(map(self.call.overlap, exons))

    @cached_property
    def dosage_genes(self) -> list[str]:
        """The established genes whose dose it changes. A gain must hold the whole gene, or may hold it."""
        call = self.call
        genes = [] if call.to_normal else clingen_genes(call, self.genome, call.direction, ESTABLISHED)
        if call.direction is Direction.GAIN:
            return [gene.name for gene in genes if call.outer.contains(gene)]
        return [gene.name for gene in genes if self.takes_exons_of(gene.name)]

    @cached_property
    def syndromes(self) -> list[Syndrome]:
        return syndromes_of(self.call, self.genome)

    @cached_property
    def name(self) -> str:
        syndrome = next(iter(self.syndromes), None)
        if syndrome and not syndrome.is_reported and self.dosage_genes:
            syndrome = None
        others = [gene.symbol for gene in self.disease_genes or self.genes]
        genes = ["SRY"] if "SRY" in others and self.call.normal_copies == 0 else self.dosage_genes or others
        return constitutional_name(self.call, self.genome, syndrome, list(dict.fromkeys(genes)))

    @cached_property
    def leaves_no_copy(self) -> bool:
        """In any cell. A loss on X may be a male's wherever the sex is not known to be female."""
        call = self.call
        if call.direction is Direction.GAIN or call.to_normal:
            return False
        is_single = (is_x_linked(call, self.genome) or call.chrom == Y) and call.normal_copies != 2
        return is_single or call.copy_number == 0 or call.type is CallType.HOMOZYGOUS_LOSS

    @cached_property
    def commonness(self) -> str:
        """Why it counts as common; empty if it does not.

        Noise often adds one normal probe to an end of a call. Where probes are sparse that is much of its length.
        """
        if reason := self.commonness_of(self.call):
            return reason
        core = self._core
        if core and core.size >= _LEAST_CORE_SHARE * self.call.size and (reason := self.commonness_of(core)):
            return f"{reason}, apart from its end probes"
        return ""

    def commonness_of(self, part: Region) -> str:
        """As `commonness`, for a part of the call."""
        call = replace(self.call, start=max(part.start, self.call.start), end=min(part.end, self.call.end))
        frequency = population_frequency(call, self.genome)
        if frequency and frequency >= self.rule.common_frequency:
            return f"Common {call.direction}, frequency {frequency:.1%}"
        # Such a region has no frequency, so it cannot meet a stricter rule than the usual one.
        has_usual_rule = self.rule.common_frequency <= TriageRule().common_frequency
        if has_usual_rule and is_common_by_clingen(call, self.genome):
            return f"Common {call.direction}, by ClinGen's population regions"
        return ""

    @cached_property
    def sensitive_entries(self) -> list[str]:
        """What it touches with any evidence, in either direction: a gain can also break a gene."""
        entries = [
            entry
            for direction in GAIN_AND_LOSS
            for entry in regions_and_genes(self.call, self.genome, direction, *SOME_EVIDENCE)
        ]
        entries.sort(key=lambda entry: (-entry.score, entry.size))
        return list(dict.fromkeys(entry.name for entry in entries))

    def own_regions(self, regions: Sequence[OwnRegion]) -> list[OwnRegion]:
        return [
            region
            for region in regions
            if region.build == self.genome.name
            and region.direction in (None, self.call.direction)
            and self.call.changed_bases(region) > 0
        ]


def symbols_text(genes: Sequence[Gene]) -> str:
    return first_few([gene.symbol for gene in genes], NAMED_GENES)
