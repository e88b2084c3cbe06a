"""One reportable finding on a report's first page: its plot, and what it means."""

from collections.abc import Sequence

from cghdesk.interpretation.evidence import Evidence, diseases_of, dosage_text
from cghdesk.interpretation.genes import Gene
from cghdesk.interpretation.patterns import PatternKind
from cghdesk.interpretation.transcripts import exons_of
from cghdesk.model.calls import Call, Direction
from cghdesk.model.outcome import change_text
from cghdesk.model.presets import SampleKind
from cghdesk.model.reports import CallFigure, Part
from cghdesk.model.review import INHERITANCE, Finding
from cghdesk.model.words import counted, first_few
from cghdesk.workflow.reporting.allele_section import recessive_genes_text
from cghdesk.workflow.reporting.figure_data import figure_region, tracks_in
from cghdesk.workflow.reporting.material import Material, facts

_NAMED_GENES = 3
_LISTED_GENES = 10
_NAMED_DISEASES = 2
_NAMED_SYNDROMES = 3


def finding_section(material: Material, finding: Finding, caption: str) -> list[Part]:
    summary = material.sample.summary
    assert summary is not None, "only a sample with a result has findings"
    call = finding.call
    annotation = material.case.annotation_of(finding)
    assessment = finding.assessment
    evidence = material.evidence(finding)
    region = figure_region(call, material.lengths, summary.probes)
    tracks = {} if call.whole_chromosome else tracks_in(region, material)
    change = change_text(finding, annotation)
    if annotation.genes and not call.whole_chromosome:
        change += f", involving {counted(len(annotation.genes), 'coding gene')}"
    genes = [] if call.is_neutral else _genes_of_note(call, evidence)
    symbols = [*(gene.symbol for gene in genes), *finding.cancer_genes]
    genes_text = _genes_text(material, call, genes)
    if not genes_text and material.sample.kind is not SampleKind.TUMOUR:
        genes_text = first_few(annotation.dosage_genes, _LISTED_GENES)
    rows = {
        "Change": f"{change}.",
        "Class": assessment.classification.capitalize() or ("" if material.sample.is_embryo else "Not classified"),
        "Meaning": _meaning(evidence),
        "Genes" if len(genes) == len(annotation.genes) else "Genes of note": genes_text,
        "Recessive genes": recessive_genes_text(material, finding, _LISTED_GENES),
        "Cancer genes": first_few(finding.cancer_genes, _LISTED_GENES),
        "Exons": "; ".join(part for part in annotation.exons.split("; ") if part.partition(" ")[0] in symbols),
        "Inheritance": INHERITANCE.get(assessment.inheritance, "").capitalize(),
        "Comment": assessment.comment,
    }
    return [CallFigure(caption, region, tracks), facts(rows)]


def _meaning(evidence: Evidence) -> str:
    syndromes = evidence.syndromes[:_NAMED_SYNDROMES]
    regions = [f"the region of {each.name}" if each.name else each.region.name for each in syndromes]
    sentences = [f"It covers {', and '.join(dict.fromkeys(regions))}."] if regions else []
    if len(syndromes) == 1 and syndromes[0].penetrance:
        sentences.append(syndromes[0].penetrance.sentence)
    sentences += evidence.cautions
    # Beside a syndrome, the recessive genes that any large loss holds are left to the appendix.
    if not evidence.syndromes and len(evidence.genes) <= _NAMED_GENES:
        sentences += [pattern.explanation for pattern in evidence.patterns if pattern.kind is PatternKind.CARRIER]
    return " ".join(sentences)


def _genes_of_note(call: Call, evidence: Evidence) -> list[Gene]:
    """Those whose dose is known to matter, or of which no copy is left. Else those of a call that has few."""
    genes = [each.gene for each in evidence.genes]
    of_note = [
        gene
        for gene in genes
        if gene.is_dosage_sensitive(call.direction) or (call.copy_number == 0 and gene.causes_disease)
    ]
    return of_note or (genes if len(genes) <= _NAMED_GENES else [])


def _genes_text(material: Material, call: Call, genes: Sequence[Gene]) -> str:
    lines = [_gene_line(material, gene, call) for gene in genes[:_NAMED_GENES]]
    if further := [gene.symbol for gene in genes[_NAMED_GENES:]]:
        lines.append(f"Also {first_few(further, _LISTED_GENES)}.")
    return "\n".join(lines)


def _gene_line(material: Material, gene: Gene, call: Call) -> str:
    """A gene's diseases mostly come from its loss. A gain is given them only if it may break the gene."""
    genome = material.genome
    if genome is None or genome.knowledge is None:
        return gene.symbol
    is_whole = all(map(call.outer.contains, exons_of(gene.symbol, call, genome)))
    is_whole_gain = is_whole and call.direction is Direction.GAIN
    if is_whole_gain:
        diseases = [genome.knowledge.dosage_diseases[Direction.GAIN].get(gene.symbol, "")]
    else:
        diseases = diseases_of(gene, Direction.LOSS, genome.knowledge)
    # Where ClinGen names what the loss of a whole copy causes, the gene's other diseases have other causes.
    is_curated = (
        is_whole and call.copy_number != 0 and genome.knowledge.dosage_diseases[Direction.LOSS].get(gene.symbol)
    )
    linked = "; ".join(diseases[: 1 if is_curated else _NAMED_DISEASES])
    line = f"{gene.symbol}, linked with {linked}." if linked else f"{gene.symbol}."
    dosage = dosage_text(gene, [Direction.GAIN if is_whole_gain else Direction.LOSS])
    return f"{line} ClinGen: {dosage}." if dosage else line
