"""Gives each call its priority and the reason, from the genome's tables and the laboratory's rule.

The first ground that applies decides. A call is folded away only when no ground for showing it has applied.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cghdesk.genome.build import Genome
from cghdesk.interpretation.annotation import genes_in, is_common_by_clingen, is_x_linked, population_frequency
from cghdesk.interpretation.dosage import (
    EMERGING,
    ESTABLISHED,
    MIN_COVERAGE,
    SOME_EVIDENCE,
    clingen_genes,
    has_dosage_tables,
    regions_and_genes,
)
from cghdesk.interpretation.genes import Gene, Importance, gene_index
from cghdesk.interpretation.iscn import repeats_aneuploidy
from cghdesk.interpretation.naming import NAMED_GENES, aneuploidy_name, constitutional_name, plain_name
from cghdesk.interpretation.phenotype import Phenotype, phenotype_of
from cghdesk.interpretation.syndromes import Penetrance, Syndrome, syndromes_of
from cghdesk.interpretation.transcripts import exons_of
from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.chromosomes import Y, is_autosome
from cghdesk.model.presets import SampleKind
from cghdesk.model.regions import size_text
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.model.triage import Ground, OwnRegion, Triage, TriageRule
from cghdesk.model.words import first_few

_NAMED = 3  # genes or regions in a reason
_GOOD_FIT = 0.5
_NOT_COMMON = Triage(Ground.UNSORTED, "Not a common variant")


def triaged(sample: Sample, genome: Genome | None, rule: TriageRule) -> tuple[Finding, ...]:
    """The sample's findings, each with its triage."""
    if not sample.findings:
        return ()
    phenotype = phenotype_of(sample.details, genome.knowledge if genome else None)
    whole = [finding.call for finding in sample.findings if finding.is_called and finding.call.whole_chromosome]
    findings = [
        replace(finding, triage=_triage(finding.call, whole, sample.kind, genome, rule, phenotype))
        for finding in sample.findings
    ]
    reportable = [finding.call for finding in findings if finding.reportable and not finding.call.to_normal]
    return tuple(_in_context(finding, reportable, genome) for finding in findings)


def _triage(
    call: Call,
    aneuploidies: Sequence[Call],
    kind: SampleKind | None,
    genome: Genome | None,
    rule: TriageRule,
    phenotype: Phenotype,
) -> Triage:
    if call.whole_chromosome:
        is_named = kind is not SampleKind.TUMOUR and genome is not None and genome.knowledge is not None
        name = aneuploidy_name(call, aneuploidies) if is_named else plain_name(call, genome)
        return Triage(Ground.ANEUPLOIDY, "A whole chromosome", name)
    if genome is None or not has_dosage_tables(genome):
        return Triage(Ground.UNSORTED, "This genome has no dosage tables to sort by", plain_name(call, genome))
    facts = _Facts(call, genome, rule, phenotype)
    if kind is SampleKind.TUMOUR:
        somatic = _in_own_region(facts) or _folded(facts) or _kept_though_common(facts) or _NOT_COMMON
        return replace(somatic, name=plain_name(call, genome))
    triage = _significant(facts) or _in_own_region(facts) or _folded(facts) or _large(facts)
    triage = triage or (_NOT_COMMON if kind is SampleKind.SINGLE_CELL else _doubtful(facts))
    fit = max((phenotype.fit([*gene.diseases, *gene.regional_diseases]) for gene in facts.genes), default=0.0)
    return replace(triage, name=facts.name, fit=round(fit, 3))


def _in_context(finding: Finding, reportable: Sequence[Call], genome: Genome | None) -> Finding:
    """Some calls only add to another, and are reported with it or not at all."""
    call = finding.call
    own = finding.triage
    if own is None or not finding.is_called or own.group.is_settled:
        return finding
    if call.to_normal:
        if any(other.direction is not call.direction and other.overlap(call) for other in reportable):
            ground, reason = Ground.WITHIN_REPORTED, "Normal copies within a reportable change"
        else:
            ground, reason = Ground.PART_OF_ANOTHER, "Normal copies within a change that is not reportable"
        return replace(finding, triage=replace(own, ground=ground, reason=reason))
    if genome and not is_autosome(call.chrom):
        aneuploidies = [other for other in reportable if other.whole_chromosome and not is_autosome(other.chrom)]
        if repeats_aneuploidy(call, aneuploidies, genome):
            reason = "The pseudo-autosomal copies that came or went with the whole X or Y"
            return replace(finding, triage=Triage(Ground.PART_OF_ANOTHER, reason, plain_name(call, genome)))
    return finding


class _Facts:
    """What the grounds ask about one call. Each is worked out once, if at all."""

    def __init__(self, call: Call, genome: Genome, rule: TriageRule, phenotype: Phenotype) -> None:
        self.phenotype = phenotype
        self.call = call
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
        genes = self.dosage_genes or (others if len(others) <= NAMED_GENES else [])  # no few stand for many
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
        """Why it counts as common; empty if it does not."""
        frequency = population_frequency(self.call, self.genome)
        if frequency and frequency >= self.rule.common_frequency:
            return f"Common {self.call.direction}, frequency {frequency:.1%}"
        # Such a region has no frequency, so it cannot meet a stricter rule than the usual one.
        has_usual_rule = self.rule.common_frequency <= TriageRule().common_frequency
        if has_usual_rule and is_common_by_clingen(self.call, self.genome):
            return f"Common {self.call.direction}, by ClinGen's population regions"
        return ""

    @cached_property
    def sensitive_entries(self) -> list[str]:
        """What it touches with any evidence, in either direction: a gain can also break a gene."""
        entries = [
            entry
            for direction in Direction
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


def _symbols(genes: Sequence[Gene]) -> str:
    return first_few([gene.symbol for gene in genes], _NAMED)


def _significant(facts: _Facts) -> Triage | None:
    """What is reported however small it is."""
    if syndrome := next((syndrome for syndrome in facts.syndromes if syndrome.is_reported), None):
        return Triage(Ground.SYNDROME, f"Covers the established {syndrome.region.name}")
    if facts.dosage_genes:
        symbols = first_few(list(dict.fromkeys(facts.dosage_genes)), _NAMED)
        return Triage(Ground.DOSAGE_GENE, f"Dosage sensitivity is established for {symbols}")
    if facts.leaves_no_copy:
        # Many healthy people lack a gene that is only linked with a risk or a trait. Those calls are left for review.
        genes = [gene for gene in facts.disease_genes if gene.is_curated or not facts.commonness]
        if lost := [gene for gene in genes if facts.takes_exons_of(gene.symbol)]:
            return Triage(Ground.NO_COPY, f"Leaves no whole copy of the disease gene {_symbols(lost)}")
    return None


def _in_own_region(facts: _Facts) -> Triage | None:
    if regions := facts.own_regions(facts.rule.reported_regions):
        return Triage(Ground.OWN_REGION, f"In the laboratory's reported region {regions[0].name or regions[0].locus}")
    return None


def _never_folded(facts: _Facts) -> str:
    """What no rule overrides; empty if there is nothing."""
    if facts.disease_genes and facts.leaves_no_copy:
        return f"no copy is left of part of the disease gene {_symbols(facts.disease_genes)}"
    if facts.disease_genes and facts.call.type is CallType.AMPLIFICATION:
        return f"it amplifies the disease gene {_symbols(facts.disease_genes)}"
    return ""


def _why_not_folded(facts: _Facts) -> str:
    """For a call that is common; empty if it can be folded."""
    if reason := _never_folded(facts):
        return reason
    if facts.sensitive_entries:
        return f"it touches the dosage-sensitive {facts.sensitive_entries[0]}"
    if lost := _lost_genes_of_note(facts):
        return f"it takes exons of the disease gene {_symbols(lost)}"
    if beyond := _disease_genes_beyond_variants(facts):
        return f"it reaches further, into {_symbols(beyond)}"
    if facts.call.size > facts.rule.largest_common:
        return f"it is larger than {size_text(facts.rule.largest_common)}"
    return "" if facts.rule.fold_common else "the laboratory folds nothing away"


def _lost_genes_of_note(facts: _Facts) -> list[Gene]:
    """Those that ClinGen has curated, or that fit the phenotype.

    Such a loss is frequent because carriers are. The other copy may have a variant, or be lost too and be masked by the
    signal of a similar gene.
    """
    if facts.call.direction is Direction.GAIN:
        return []
    of_note = [
        gene for gene in facts.disease_genes if gene.is_curated or facts.phenotype.fit(gene.diseases) >= _GOOD_FIT
    ]
    return [gene for gene in of_note if facts.takes_exons_of(gene.symbol)]


def _disease_genes_beyond_variants(facts: _Facts) -> list[Gene]:
    """Those with an exon in the call that no common variant of its direction reaches."""
    call = facts.call
    beyond = []
    for gene in facts.disease_genes:
        exons = [exon for exon in exons_of(gene.symbol, call, facts.genome) if call.overlap(exon)]
        parts = [replace(call, start=max(each.start, call.start), end=min(each.end, call.end)) for each in exons]
        if not all(_Facts(part, facts.genome, facts.rule, facts.phenotype).commonness for part in parts):
            beyond.append(gene)
    return beyond


def _folded(facts: _Facts) -> Triage | None:
    if facts.commonness and not _why_not_folded(facts):
        return Triage(Ground.COMMON, facts.commonness)
    for region in facts.own_regions(facts.rule.harmless_regions):
        if facts.call.overlap(region) >= MIN_COVERAGE * facts.call.size and not _never_folded(facts):
            return Triage(Ground.OWN_HARMLESS, f"In the laboratory's harmless region {region.name or region.locus}")
    return None


def _large(facts: _Facts) -> Triage | None:
    limit = facts.rule.large(facts.call.direction)
    is_explained = facts.commonness or any(_is_low_penetrance_locus(facts.call, each) for each in facts.syndromes)
    if facts.call.size >= limit and not is_explained:
        return Triage(Ground.LARGE, f"A {facts.call.direction} of {size_text(limit)} or more")
    return None


def _is_low_penetrance_locus(call: Call, syndrome: Syndrome) -> bool:
    """Whether the call is that locus, with no more than the repeats around it."""
    return syndrome.penetrance is Penetrance.LOW and call.size <= 2 * syndrome.region.size


def _kept_though_common(facts: _Facts) -> Triage | None:
    if facts.commonness:
        return Triage(Ground.COMMON_BUT_KEPT, f"{facts.commonness}, but {_why_not_folded(facts)}")
    return None


def _doubtful(facts: _Facts) -> Triage:
    """What is left for the analyst, unless the laboratory sets small changes aside."""
    call = facts.call
    if syndrome := next(iter(facts.syndromes), None):
        if syndrome.penetrance is Penetrance.LOW:
            return Triage(Ground.LOW_PENETRANCE, f"Low penetrance: {syndrome.name}")
        return Triage(Ground.NEAR_DOSAGE, f"Covers the {syndrome.region.name}, which is not established")
    if triage := _kept_though_common(facts):
        return triage
    if regions_and_genes(call, facts.genome, call.direction, EMERGING, ESTABLISHED) or _breaks_dosage_gene(facts):
        return Triage(Ground.NEAR_DOSAGE, f"Touches the dosage-sensitive {facts.sensitive_entries[0]}")
    if nearby := clingen_genes(call.outer, facts.genome, call.direction, ESTABLISHED):
        return Triage(Ground.NEAR_DOSAGE, f"Its outer limits reach the dosage-sensitive {nearby[0].name}")
    if notable := [gene for gene in facts.genes if gene.importance([call.direction]) > Importance.OTHER]:
        return Triage(Ground.DISEASE_GENE, f"Not known to be common; touches {_symbols(notable)}")
    limit = facts.rule.small(call.direction)
    if call.size < limit and not facts.sensitive_entries:
        return Triage(Ground.SMALL, f"Under the laboratory's {size_text(limit)}, with no disease gene")
    return Triage(Ground.RARE, f"Not known to be common; no {'disease' if facts.genes else 'coding'} gene")


def _breaks_dosage_gene(facts: _Facts) -> bool:
    """A gain that ends within a haploinsufficient gene may act as a loss."""
    genes = clingen_genes(facts.call, facts.genome, Direction.LOSS, ESTABLISHED)
    return any(not facts.call.contains(gene) for gene in genes)
