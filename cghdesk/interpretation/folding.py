"""When a call is common enough, and safe enough, to be folded away."""

from dataclasses import replace

from cghdesk.interpretation.call_facts import CallFacts, symbols_text
from cghdesk.interpretation.dosage import MIN_COVERAGE
from cghdesk.interpretation.genes import Gene
from cghdesk.interpretation.precedents import HARMFUL_BEFORE, LEAST_CARRIERS, least_frequency
from cghdesk.interpretation.transcripts import exons_of
from cghdesk.model.calls import CallType, Direction
from cghdesk.model.regions import size_text
from cghdesk.model.triage import Ground, Group, Triage

GOOD_FIT = 0.5  # a gene that explains half of the phenotype is worth a look, however common its loss
_FOLDABLE_BY_LABORATORY = (Ground.DISEASE_GENE, Ground.RARE)


def _never_folded(facts: CallFacts) -> str:
    """What no rule overrides; empty if there is nothing."""
    if facts.disease_genes and facts.leaves_no_copy:
        return f"no copy is left of part of the disease gene {symbols_text(facts.disease_genes)}"
    if facts.disease_genes and facts.call.type is CallType.AMPLIFICATION:
        return f"it amplifies the disease gene {symbols_text(facts.disease_genes)}"
    return ""


def _why_not_folded(facts: CallFacts) -> str:
    """For a call that is common; empty if it can be folded."""
    if reason := _never_folded(facts):
        return reason
    if facts.sensitive_entries:
        return f"it touches the dosage-sensitive {facts.sensitive_entries[0]}"
    if lost := _lost_genes_of_note(facts):
        return f"it takes exons of the disease gene {symbols_text(lost)}"
    if beyond := _genes_beyond_variants(facts):
        return f"it reaches further, into {symbols_text(beyond)}"
    if facts.call.size > facts.rule.largest_common:
        return f"it is larger than {size_text(facts.rule.largest_common)}"
    return "" if facts.rule.fold_common else "the laboratory folds nothing away"


def _lost_genes_of_note(facts: CallFacts) -> list[Gene]:
    """The disease genes whose common loss is no proof of harmlessness, with an exon in the call.

    The loss of a recessive gene is frequent because carriers are. The other copy may have a variant, or be lost too and
    be masked by the signal of a similar gene. The frequent loss of a constrained gene is likely a fault in the table.
    """
    if facts.call.direction is Direction.GAIN:
        return []
    of_note = [
        gene
        for gene in facts.disease_genes
        if gene.is_curated
        or gene.is_constrained
        or gene.is_only_recessive
        or facts.phenotype.fit(gene.diseases) >= GOOD_FIT
    ]
    return [gene for gene in of_note if facts.takes_exons_of(gene.symbol)]


def _genes_beyond_variants(facts: CallFacts) -> list[Gene]:
    """Disease genes, and for a loss constrained ones, with an exon in the call that no common variant reaches."""
    call = facts.call
    is_loss = call.direction is Direction.LOSS
    beyond = []
    for gene in facts.genes:
        if gene.causes_disease or (is_loss and gene.is_constrained):
            exons = [exon for exon in exons_of(gene.symbol, call, facts.genome) if call.overlap(exon)]
            if not all(map(facts.commonness_of, exons)):
                beyond.append(gene)
    return beyond


def folded(facts: CallFacts) -> Triage | None:
    if facts.commonness and not _why_not_folded(facts):
        return Triage(Ground.COMMON, facts.commonness)
    return None if _never_folded(facts) else in_own_harmless_region(facts)


def _lab_commonness(facts: CallFacts) -> str:
    """Why it is common among the laboratory's cases; empty if it is not."""
    precedent = facts.precedent
    if precedent is None or precedent.carriers < LEAST_CARRIERS or not facts.rule.fold_by_laboratory:
        return ""
    if least_frequency(precedent) < facts.rule.common_frequency:
        return ""
    return f"Common in this laboratory, at {precedent.carriers / precedent.covered:.1%}"


def by_laboratory(facts: CallFacts, otherwise: Triage) -> Triage:
    """A call's triage in the light of the earlier cases.

    A laboratory's cases are patients, so what is frequent among them may be why they were referred. It is folded only
    with nothing known against it.
    """
    precedent = facts.precedent
    if precedent is None:
        return otherwise
    if precedent.is_harmful:
        if otherwise.group is Group.REPORT:
            return otherwise
        return (otherwise.group.is_settled and in_own_harmless_region(facts)) or HARMFUL_BEFORE
    commonness = _lab_commonness(facts)
    if not commonness or otherwise.ground not in _FOLDABLE_BY_LABORATORY or facts.syndromes:
        return otherwise
    obstacle = "it has been classified as uncertain" if precedent.is_uncertain else _why_not_folded(facts)
    if not obstacle:
        return Triage(Ground.LAB_COMMON, commonness)
    return replace(otherwise, reason=f"{commonness}, but {obstacle}")


def in_own_harmless_region(facts: CallFacts) -> Triage | None:
    if facts.call.size > facts.rule.largest_common:
        return None
    for region in facts.own_regions(facts.rule.harmless_regions):
        if facts.call.overlap(region) >= MIN_COVERAGE * facts.call.size:
            return Triage(Ground.OWN_HARMLESS, f"In the laboratory's harmless region {region.name or region.locus}")
    return None


def in_own_reported_region(facts: CallFacts) -> Triage | None:
    if regions := facts.own_regions(facts.rule.reported_regions):
        return Triage(Ground.OWN_REGION, f"In the laboratory's reported region {regions[0].name or regions[0].locus}")
    return None


def kept_though_common(facts: CallFacts) -> Triage | None:
    if facts.commonness:
        return Triage(Ground.COMMON_BUT_KEPT, f"{facts.commonness}, but {_why_not_folded(facts)}")
    return None
