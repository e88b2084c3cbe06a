"""Sorts a tumour's calls: drivers lead, then known patterns and other cancer genes. The germ line is folded away."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cghdesk.genome.arms import human_arms
from cghdesk.genome.build import HUMAN_BUILDS, Genome
from cghdesk.genome.cancer_genes import CancerGene, Listing, cancer_genes
from cghdesk.interpretation.call_facts import NAMED_GENES, CallFacts
from cghdesk.interpretation.dosage import MIN_COVERAGE
from cghdesk.interpretation.folding import in_own_harmless_region, in_own_reported_region
from cghdesk.interpretation.naming import tumour_name
from cghdesk.interpretation.patterns import Pattern
from cghdesk.interpretation.phenotype import Phenotype
from cghdesk.interpretation.tumours.drivers import (
    ONE_COPY_DOUBT,
    deciding_findings,
    is_aimed,
    is_high_level,
    may_be_one_copy,
    may_drive,
)
from cghdesk.interpretation.tumours.karyotype import SIGNS, karyotype_of
from cghdesk.interpretation.tumours.known_patterns import tumour_patterns
from cghdesk.model.alleles import MB, AlleleRules
from cghdesk.model.calls import Call, Direction
from cghdesk.model.chromosomes import short
from cghdesk.model.flags import FlagKind
from cghdesk.model.gene_panels import GenePanel
from cghdesk.model.purity import NEARLY_PURE
from cghdesk.model.review import Finding, FindingState
from cghdesk.model.samples import Sample
from cghdesk.model.triage import Ground, Triage, TriageRule
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import first_few, with_capital

_FURTHER_THAN_GERM_LINE = 0.4  # log2: a tumour that departs so much further has a change of its own there


@dataclass(frozen=True)
class TumourContext:
    """What a tumour's triage takes from beyond the sample."""

    panel: GenePanel | None = None
    normal: Sample | None = None


def tumour_triages(
    sample: Sample, genome: Genome | None, rule: TriageRule, phenotype: Phenotype, context: TumourContext
) -> list[Triage]:
    """One for each finding."""
    assert sample.summary is not None, "only a sample with a result has findings"
    genes = cancer_genes(genome, context.panel)
    places = {gene.symbol: place for place, gene in enumerate(genes)}
    genes_by_call = _genes_by_call(sample.findings, genes)
    normal = None if sample.summary.has_flag(FlagKind.OTHER_PERSON) else context.normal
    triages = []
    for finding in sample.findings:
        call = finding.call
        own = genes_by_call[call]
        symbols = tuple(gene.symbol for gene in own)
        facts = CallFacts(finding, genome, rule, phenotype) if genome and not call.whole_chromosome else None
        named = own if may_drive(call) else []
        if call.is_neutral:
            triage = _inborn_run(call, own, sample, normal) or _somatic(call, named, None, rule, genome)
        else:
            triage = _germline(call, own, facts, rule, normal) or _somatic(call, named, facts, rule, genome)
        if triage.ground is Ground.DRIVER and may_be_one_copy(call, sample.findings, sample.summary):
            triage = replace(triage, reason=f"{triage.reason}; {ONE_COPY_DOUBT}", label=f"Probable {triage.label}")
        place = (places[named[0].symbol] if named else 0) + len(genes) * call.is_subclonal
        name = tumour_name(call, genome, symbols if named else (), triage.is_in_normal)
        triages.append(replace(triage, name=name, cancer_genes=symbols, place=place))

    sorted_findings = [
        replace(finding, triage=triage) for finding, triage in zip(sample.findings, triages, strict=True)
    ]
    own_calls = somatic_calls(sorted_findings)
    patterns = tumour_patterns(sample.summary, karyotype_of(sample.summary, own_calls, genome), own_calls)
    pattern_of: dict[Call, tuple[int, Pattern]] = {}
    for place, pattern in enumerate(patterns):
        for call in pattern.calls:
            pattern_of.setdefault(call, (place, pattern))  # a call in two patterns goes with the first
    return [
        _in_pattern(triage, *pattern_of[finding.call]) if finding.call in pattern_of else triage
        for finding, triage in zip(sample.findings, triages, strict=True)
    ]


def somatic_calls(findings: Sequence[Finding]) -> list[Call]:
    """The reportable losses and gains, which are the tumour's own."""
    return [finding.call for finding in findings if finding.reportable and not finding.call.is_neutral]


def _genes_by_call(findings: Sequence[Finding], genes: Sequence[CancerGene]) -> dict[Call, list[CancerGene]]:
    by_chromosome = defaultdict(list)
    for finding in findings:
        by_chromosome[finding.call.chrom].append(finding)
    by_call = defaultdict(list)
    for gene in (gene for gene in genes if not gene.is_broad):
        deciding = [
            each for each in deciding_findings(gene, by_chromosome[gene.chrom]) if gene.matters_for(each.call.direction)
        ]
        # Where a homozygous loss takes a part of the gene, the loss around it adds nothing.
        has_extreme = any(each.is_called and is_high_level(each.call) for each in deciding)
        for call in (each.call for each in deciding if is_high_level(each.call) or not has_extreme):
            if gene.listing is not Listing.MUTATED or is_aimed(call):
                by_call[call].append(gene)
    return by_call


def _germline(
    call: Call, genes: Sequence[CancerGene], facts: CallFacts | None, rule: TriageRule, normal: Sample | None
) -> Triage | None:
    """A cancer gene is never folded away: its change may be inherited, or be the tumour's in a tainted normal."""
    symbols = first_few([gene.symbol for gene in genes], NAMED_GENES)
    is_small = call.size <= rule.largest_common
    if normal and _is_in_normal(call, normal):
        if is_small and not genes:
            return Triage(Ground.GERMLINE, "Also in the matched normal")
        return Triage(Ground.CONSTITUTIONAL, "Also in the matched normal: constitutional, or from tumour cells there")
    if facts is None or not is_small or (genes and is_high_level(call)) or in_own_reported_region(facts):
        return None
    if facts.commonness and (genes or not rule.fold_common):
        why = f"it touches the cancer gene {symbols}" if genes else "the laboratory folds nothing away"
        return Triage(Ground.COMMON_BUT_KEPT, f"{facts.commonness}, but {why}")
    if facts.commonness:
        return Triage(Ground.COMMON, facts.commonness)
    return None if genes else in_own_harmless_region(facts)


def _inborn_run(call: Call, genes: Sequence[CancerGene], sample: Sample, normal: Sample | None) -> Triage | None:
    """Homozygosity of every cell is inborn, unless the sample may be all tumour."""
    assert sample.summary is not None
    if normal and _is_in_normal(call, normal):
        return Triage(Ground.GERMLINE, "Also homozygous in the matched normal")
    if not call.is_run or (normal and normal.has_genotypes):
        return None
    solution = sample.summary.solution
    may_be_somatic = solution is None or solution.purity >= NEARLY_PURE
    is_long = call.size >= AlleleRules.of(sample.settings).reported_run_mb * MB
    if is_long or (may_be_somatic and genes):
        return Triage(Ground.RUN_OF_NOTE, "Homozygous in every cell: inborn, or LOH in a pure tumour")
    return Triage(Ground.SHORT_RUN, "A short run in every cell, as many healthy people have")


def _is_in_normal(call: Call, normal: Sample) -> bool:
    """Whether the matched normal has the change in every cell, and at about the same level."""
    if normal.verdict is Verdict.NO_RESULT:
        return False
    for finding in normal.findings:
        other = finding.call
        if finding.state is not FindingState.CALLED or other.direction is not call.direction or other.is_mosaic:
            continue
        is_same_place = other.outer.overlap(call) >= MIN_COVERAGE * call.size and 2 * call.outer.size >= other.size
        further = abs(call.log2 - call.expected_log2) - abs(other.log2 - other.expected_log2)
        if is_same_place and (further < _FURTHER_THAN_GERM_LINE or other.copy_number == 0):
            return True
    return False


def _somatic(
    call: Call, genes: Sequence[CancerGene], facts: CallFacts | None, rule: TriageRule, genome: Genome | None
) -> Triage:
    symbols = first_few([gene.symbol for gene in genes], NAMED_GENES)
    leading = "/".join(gene.symbol for gene in genes[:2] if gene is genes[0] or gene.listing is not Listing.MUTATED)
    if genes and is_high_level(call):
        kind = "amplification" if call.direction is Direction.GAIN else "homozygous loss"
        return Triage(Ground.DRIVER, f"{kind.capitalize()} of {symbols}", label=f"{leading} {kind}")
    word = call.label if call.is_neutral else call.direction.value
    change = f"{'subclonal ' if call.is_subclonal else ''}{word}"
    broad = "" if is_aimed(call) else _broad_label(call, change, genome)
    if genes:
        label = f"{broad} ({genes[0].symbol})" if broad else f"{leading} {change}"
        return Triage(Ground.CANCER_GENE, f"{with_capital(word)} of {symbols}", label=label)
    if own := facts and in_own_reported_region(facts):
        return own
    if call.size <= rule.largest_common:
        return Triage(Ground.SOMATIC, "No cancer gene. So small a change may be the germ line's")
    return Triage(Ground.SOMATIC, "A whole chromosome" if call.whole_chromosome else "A broad change", label=broad)


def _broad_label(call: Call, change: str, genome: Genome | None) -> str:
    """+12, or 5q loss. A broad change is known by its place, whatever genes it holds."""
    if call.to_normal:
        return ""
    if call.whole_chromosome and call.is_neutral:
        return f"{change} of {short(call.chrom)}"
    if call.whole_chromosome:
        return f"{SIGNS[call.direction]}{short(call.chrom)}{' subclonal' if call.is_subclonal else ''}"
    arms = human_arms(call.chrom, genome) if genome and genome.name in HUMAN_BUILDS else []
    on_arms = sum(arm.overlap(call) for arm in arms)
    main = [arm.name for arm in arms if arm.overlap(call) > MIN_COVERAGE * on_arms]
    return f"{main[0]} {change}" if main else f"partial {change} of {short(call.chrom)}"


def _in_pattern(triage: Triage, place: int, pattern: Pattern) -> Triage:
    if triage.ground is Ground.DRIVER:
        return triage
    reason = f"Part of a pattern: {pattern.title}"
    return replace(triage, ground=Ground.TUMOUR_PATTERN, reason=reason, label=pattern.title, place=place)
