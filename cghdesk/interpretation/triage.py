"""Gives each call its priority and the reason, from the genome's tables and the laboratory's rule.

The first ground that applies decides. A call is folded away only when no ground for showing it has applied.
"""

from collections.abc import Sequence
from dataclasses import replace

from cghdesk.genome.build import Genome
from cghdesk.interpretation.call_facts import NAMED_GENES, CallFacts, symbols_text
from cghdesk.interpretation.dosage import (
    EMERGING,
    ESTABLISHED,
    clingen_genes,
    cut_hi_genes,
    has_dosage_tables,
    regions_and_genes,
)
from cghdesk.interpretation.folding import by_laboratory, folded, in_own_reported_region, kept_though_common
from cghdesk.interpretation.genes import Importance
from cghdesk.interpretation.homozygosity import Homozygosity
from cghdesk.interpretation.iscn import repeats_aneuploidy
from cghdesk.interpretation.naming import aneuploidy_name, plain_name, triploidy_name
from cghdesk.interpretation.phenotype import Phenotype, phenotype_of
from cghdesk.interpretation.syndromes import Penetrance, Syndrome, calls_on_x_and_y
from cghdesk.interpretation.tumours.triage import TumourContext, tumour_triages
from cghdesk.model.alleles import MakeUp
from cghdesk.model.calls import Call
from cghdesk.model.chromosomes import is_autosome, short
from cghdesk.model.presets import EMBRYO_KINDS, SampleKind
from cghdesk.model.regions import size_text
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.model.triage import Ground, Triage, TriageRule
from cghdesk.model.words import first_few

_NOT_COMMON = Triage(Ground.UNSORTED, "Not a common variant")


def triaged(
    sample: Sample, genome: Genome | None, rule: TriageRule, context: TumourContext | None = None
) -> tuple[Finding, ...]:
    """The sample's findings, each with its triage."""
    if not sample.findings:
        return ()
    phenotype = phenotype_of(sample.details, genome.knowledge if genome else None)
    if sample.kind is SampleKind.TUMOUR:
        triages = tumour_triages(sample, genome, rule, phenotype, context or TumourContext())
    else:
        on_x_and_y = calls_on_x_and_y(sample.findings)
        homozygosity = Homozygosity(sample, genome, phenotype)
        triages = []
        for finding in sample.findings:
            if finding.call.is_neutral:
                triages.append(homozygosity.triage(finding))
            elif triage := _of_triploid(finding.call, on_x_and_y, sample):
                triages.append(triage)
            else:
                triages.append(_of_loss_or_gain(finding, on_x_and_y, sample.kind, genome, rule, phenotype))
    findings = [
        replace(finding, triage=_under_mosaic_band(finding, triage, sample) or triage)
        for finding, triage in zip(sample.findings, triages, strict=True)
    ]
    reportable = [finding.call for finding in findings if finding.reportable and not finding.call.to_normal]
    return tuple(_in_context(finding, reportable, genome) for finding in findings)


def _of_triploid(call: Call, on_x_and_y: Sequence[Call], sample: Sample) -> Triage | None:
    """The gains of all chromosomes are one finding."""
    summary = sample.summary
    if summary is None or summary.make_up is not MakeUp.TRIPLOID or not call.whole_chromosome:
        return None
    if is_autosome(call.chrom) and call.copy_number != 3:
        name = f"{call.copy_number} copies of chromosome {short(call.chrom)}"
        return Triage(Ground.ANEUPLOIDY, "A whole chromosome, in a triploid", name, place=1)
    name = triploidy_name(on_x_and_y, summary.pairing.sample)
    return Triage(Ground.ANEUPLOIDY, "Three sets of chromosomes", name, label=name)


def _of_loss_or_gain(
    finding: Finding,
    on_x_and_y: Sequence[Call],
    kind: SampleKind | None,
    genome: Genome | None,
    rule: TriageRule,
    phenotype: Phenotype,
) -> Triage:
    call = finding.call
    if call.whole_chromosome:
        is_named = genome is not None and genome.knowledge is not None
        name = aneuploidy_name(call, on_x_and_y) if is_named else plain_name(call, genome)
        return Triage(Ground.ANEUPLOIDY, "A whole chromosome", name)
    if genome is None or not has_dosage_tables(genome):
        return Triage(Ground.UNSORTED, "This genome has no dosage tables to sort by", plain_name(call, genome))
    facts = CallFacts(finding, genome, rule, phenotype)
    triage = _significant(facts) or in_own_reported_region(facts) or folded(facts) or _large(facts)
    triage = triage or (_NOT_COMMON if kind in EMBRYO_KINDS else _doubtful(facts))
    triage = by_laboratory(facts, triage)
    fit = max((phenotype.fit([*gene.diseases, *gene.regional_diseases]) for gene in facts.genes), default=0.0)
    return replace(triage, name=facts.name, fit=round(fit, 3))


def _under_mosaic_band(finding: Finding, triage: Triage, sample: Sample) -> Triage | None:
    """An embryo's mosaic is set aside only if it stays under the band at the lowest response that is likely."""
    limit = float(sample.settings.get("embryo.euploid_below", 0)) / 100
    fraction = finding.call.mosaic_fraction
    response = sample.summary.response if sample.summary else None
    if fraction is None or response is None or finding.call.to_normal or triage.group.is_settled:
        return None
    if fraction * response.value / response.least >= limit:
        return None
    return replace(triage, ground=Ground.UNDER_MOSAIC_BAND, reason=f"In under {limit:.0%} of cells")


def _in_context(finding: Finding, reportable: Sequence[Call], genome: Genome | None) -> Finding:
    """Some calls only add to another, and are reported with it or not at all."""
    call = finding.call
    own = finding.triage
    if own is None or not finding.is_called or own.group.is_settled:
        return finding
    if call.to_normal:
        if any(other.direction is not call.direction and other.overlap(call) for other in reportable):
            # In a tumour it would otherwise go before the cancer genes.
            ground = Ground.SOMATIC if call.tumour_share or own.ground is Ground.SOMATIC else Ground.WITHIN_REPORTED
            reason = "Normal copies within a reportable change"
        else:
            ground, reason = Ground.PART_OF_ANOTHER, "Normal copies within a change that is not reportable"
        return replace(finding, triage=replace(own, ground=ground, reason=reason, label=""))
    if genome and not is_autosome(call.chrom):
        aneuploidies = [other for other in reportable if other.whole_chromosome and not is_autosome(other.chrom)]
        if repeats_aneuploidy(call, aneuploidies, genome):
            reason = "The pseudo-autosomal copies that came or went with the whole X or Y"
            return replace(finding, triage=Triage(Ground.PART_OF_ANOTHER, reason, plain_name(call, genome)))
    return finding


def _significant(facts: CallFacts) -> Triage | None:
    """What is reported however small it is."""
    if syndrome := next((syndrome for syndrome in facts.syndromes if syndrome.is_reported), None):
        return Triage(Ground.SYNDROME, f"Covers the established {syndrome.region.name}")
    if facts.dosage_genes:
        symbols = first_few(list(dict.fromkeys(facts.dosage_genes)), NAMED_GENES)
        return Triage(Ground.DOSAGE_GENE, f"Dosage sensitivity is established for {symbols}")
    if facts.call.normal_copies == 0 and any(gene.symbol == "SRY" for gene in facts.genes):
        return Triage(Ground.DOSAGE_GENE, "Material of Y with SRY, where no Y is expected")
    if facts.leaves_no_copy:
        # Many healthy people lack a gene that is only linked with a risk or a trait. Those calls are left for review.
        genes = [gene for gene in facts.disease_genes if gene.is_curated or not facts.commonness]
        if lost := [gene for gene in genes if facts.takes_exons_of(gene.symbol)]:
            return Triage(Ground.NO_COPY, f"Leaves no whole copy of the disease gene {symbols_text(lost)}")
    return None


def _large(facts: CallFacts) -> Triage | None:
    limit = facts.rule.large(facts.call.direction)
    is_explained = facts.commonness or any(_is_low_penetrance_locus(facts.call, each) for each in facts.syndromes)
    if facts.call.size >= limit and not is_explained:
        return Triage(Ground.LARGE, f"A {facts.call.direction} of {size_text(limit)} or more")
    return None


def _is_low_penetrance_locus(call: Call, syndrome: Syndrome) -> bool:
    """Whether the call is that locus, with no more than the repeats around it."""
    return syndrome.penetrance is Penetrance.LOW and call.size <= 2 * syndrome.region.size


def _doubtful(facts: CallFacts) -> Triage:
    """What is left for the analyst, unless the laboratory sets small changes aside."""
    call = facts.call
    if syndrome := next(iter(facts.syndromes), None):
        if syndrome.penetrance is Penetrance.LOW:
            return Triage(Ground.LOW_PENETRANCE, f"Low penetrance: {syndrome.name}")
        return Triage(Ground.NEAR_DOSAGE, f"Covers the {syndrome.region.name}, which is not established")
    if facts.leaves_no_copy and (lost := [each for each in facts.disease_genes if facts.takes_exons_of(each.symbol)]):
        return Triage(Ground.DISEASE_GENE, f"Leaves no whole copy of {symbols_text(lost)}. {facts.commonness}")
    if triage := kept_though_common(facts):
        return triage
    if regions_and_genes(call, facts.genome, call.direction, EMERGING, ESTABLISHED) or cut_hi_genes(call, facts.genome):
        return Triage(Ground.NEAR_DOSAGE, f"Touches the dosage-sensitive {facts.sensitive_entries[0]}")
    if nearby := clingen_genes(call.outer, facts.genome, call.direction, ESTABLISHED):
        return Triage(Ground.NEAR_DOSAGE, f"Its outer limits reach the dosage-sensitive {nearby[0].name}")
    if notable := [gene for gene in facts.genes if gene.importance([call.direction]) > Importance.OTHER]:
        return Triage(Ground.DISEASE_GENE, f"Not known to be common; touches {symbols_text(notable)}")
    limit = facts.rule.small(call.direction)
    if call.size < limit and not facts.sensitive_entries:
        return Triage(Ground.SMALL, f"Under the laboratory's {size_text(limit)}, with no disease gene")
    return Triage(Ground.RARE, f"Not known to be common; no {'disease' if facts.genes else 'coding'} gene")
