"""All that is known about one call, for the evidence pane and the report."""

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass

from cghdesk.genome.build import Genome
from cghdesk.genome.cancer_genes import CANCER_GENE_SOURCES, cancer_genes
from cghdesk.genome.knowledge import Knowledge
from cghdesk.genome.origins import TableOrigin
from cghdesk.genome.phenotypes import Inheritance
from cghdesk.interpretation.annotation import is_common_by_clingen, is_x_linked
from cghdesk.interpretation.carriers import LARGE_ON_X, X_CARRIER_CAUTION, may_be_carried_on_x
from cghdesk.interpretation.dosage import BENIGN, ESTABLISHED, SCORE_WORDS, SOME_EVIDENCE, clingen_regions
from cghdesk.interpretation.genes import Gene, Importance, gene_index
from cghdesk.interpretation.homozygosity import meaning_of
from cghdesk.interpretation.patterns import Pattern, carrier_status
from cghdesk.interpretation.phenotype import Phenotype
from cghdesk.interpretation.syndromes import Syndrome, syndromes_of
from cghdesk.model.alleles import MakeUp
from cghdesk.model.calls import GAIN_AND_LOSS, Call, Direction
from cghdesk.model.presets import SampleKind
from cghdesk.model.review import Annotation, Finding
from cghdesk.model.samples import Sample
from cghdesk.model.words import with_capital

_SENSITIVITIES = {Direction.LOSS: "haploinsufficiency", Direction.GAIN: "triplosensitivity"}
_COUNTS_ONLY = "An array counts copies, and does not show how they are arranged. A karyotype can."
_TRIPLOIDY = (
    "Every chromosome has its alleles at one third and two thirds, which shows three sets. A third set from the father "
    "gives a partial hydatidiform mole; the parents' genotypes can tell."
)
_KNOWLEDGE_TITLES = {"mane": "MANE", "constraint": "gnomAD constraint", "hpo_terms": "Human Phenotype Ontology"}
_TRACK_TITLES = {
    "clingen_genes": "Dosage genes",
    "clingen_regions": "Dosage regions",
    "common_cnvs": "Common variants",
    "genes": "Genes",
}


@dataclass(frozen=True, kw_only=True)
class GeneEvidence:
    gene: Gene
    fit: float  # with the patient's phenotype, from 0 to 1
    shared_terms: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    syndromes: Sequence[Syndrome] = ()
    partly_covered: Sequence[str] = ()  # the names of established regions that it only touches
    genes: Sequence[GeneEvidence] = ()  # the most important first
    patterns: Sequence[Pattern] = ()
    cautions: Sequence[str] = ()
    frequency: str = ""


def evidence_of(
    call: Call,
    annotation: Annotation,
    kind: SampleKind | None,
    genome: Genome | None,
    phenotype: Phenotype,
    rearrangements: Sequence[Pattern],
) -> Evidence:
    """An aneuploidy is named, so it gets no genes or regions. A tumour's call gets nothing constitutional."""
    patterns = [pattern for pattern in rearrangements if call in pattern.calls]
    if call.whole_chromosome:
        return Evidence(patterns=patterns, cautions=[_COUNTS_ONLY] if kind is SampleKind.CONSTITUTIONAL else [])
    if genome is None:
        return Evidence()
    genes = ranked_genes([*annotation.genes, *annotation.dosage_genes], call.direction, genome, phenotype)
    frequency = _frequency_text(call, annotation, genome)
    if kind is SampleKind.TUMOUR:
        return Evidence(patterns=patterns, frequency=frequency)
    if call.to_normal:
        return Evidence(genes=genes, patterns=patterns, frequency=frequency)
    syndromes = syndromes_of(call, genome)
    covered = [syndrome.region for syndrome in syndromes]
    established = clingen_regions(call, genome, call.direction, ESTABLISHED)
    if carrier := carrier_status(call, genome):
        patterns.append(carrier)
    cautions = []
    if call.parent_of_origin:
        which = "lost" if call.direction is Direction.LOSS else "extra"
        cautions.append(f"The {which} copy is {call.parent_of_origin}.")
    is_large_on_x = is_x_linked(call, genome) and call.size >= LARGE_ON_X
    if is_large_on_x and call.direction is Direction.LOSS and call.normal_copies == 2:
        cautions.append("In a female, the loss of so much of X can cause features of Turner syndrome.")
    if may_be_carried_on_x(call, genome) and (syndromes or annotation.dosage_genes):
        cautions.append(X_CARRIER_CAUTION)
    return Evidence(
        syndromes=_without_nested(syndromes),
        partly_covered=[region.name for region in established if not any(map(region.overlap, covered))],
        genes=genes,
        patterns=patterns,
        cautions=cautions,
        frequency=frequency,
    )


def allele_evidence(
    finding: Finding, annotation: Annotation, sample: Sample, genome: Genome | None, phenotype: Phenotype
) -> Evidence | None:
    """For what only the alleles show. A copy-neutral finding gets its recessive genes, the best fitting first."""
    if sample.make_up is MakeUp.TRIPLOID and finding.part_of:
        return Evidence(cautions=[_TRIPLOIDY])
    if not finding.call.is_neutral:
        return None
    if sample.kind is SampleKind.TUMOUR:
        return Evidence()
    genes = ranked_genes(annotation.recessive_genes, Direction.LOSS, genome, phenotype) if genome else []
    genes.sort(key=lambda each: -each.fit)
    return Evidence(genes=genes, cautions=meaning_of(finding, sample.make_up, genome))


def _without_nested(syndromes: Sequence[Syndrome]) -> list[Syndrome]:
    """A locus has a region for each pair of breakpoints. The one most like the call stands for those it overlaps."""
    kept: list[Syndrome] = []
    for syndrome in syndromes:
        if not any(other.region.overlap(syndrome.region) for other in kept):
            kept.append(syndrome)
    return kept


def ranked_genes(
    symbols: Sequence[str], direction: Direction, genome: Genome, phenotype: Phenotype
) -> list[GeneEvidence]:
    """By importance, to which a perfect fit with the phenotype adds as much as from none to a key gene."""
    genes = [
        GeneEvidence(gene=gene, fit=phenotype.fit(gene.diseases), shared_terms=phenotype.shared_with(gene.diseases))
        for gene in map(gene_index(genome).gene, dict.fromkeys(symbols))
    ]

    def rank(evidence: GeneEvidence) -> tuple[float, float]:
        importance = evidence.gene.importance([direction])
        constraint = evidence.gene.constraint
        return -(importance / Importance.KEY + evidence.fit), constraint.loeuf if constraint else float("inf")

    return sorted(genes, key=rank)


def _frequency_text(call: Call, annotation: Annotation, genome: Genome) -> str:
    if annotation.population_frequency:
        return f"A {call.direction} with a frequency of {annotation.population_frequency:.1%} covers most of it."
    if is_common_by_clingen(call, genome):
        return f"It lies in one of ClinGen's population regions, where a {call.direction} is common."
    if annotation.population_frequency is None:
        return "Not known: this genome has no table of common variants."
    return f"No {call.direction} in the table of common variants covers it."


def dosage_text(gene: Gene, directions: Collection[Direction] = GAIN_AND_LOSS) -> str:
    """ClinGen's scores other than 0: haploinsufficiency (established), triplosensitivity (little evidence)."""
    phrases = []
    for direction, sensitivity in _SENSITIVITIES.items():
        score = gene.scores.get(direction)
        if direction in directions and score in (*SOME_EVIDENCE, BENIGN):
            phrases.append(f"{sensitivity} ({SCORE_WORDS[score]})")
    return ", ".join(phrases)


def inheritance_text(modes: Set[Inheritance]) -> str:
    return ", ".join(mode for mode in Inheritance if mode in modes)


def diseases_of(gene: Gene, direction: Direction, knowledge: Knowledge | None) -> list[str]:
    """The one that ClinGen names for this direction comes first. Orphanet's count only where OMIM has none."""
    if knowledge is None:
        return []
    ids = [disease for disease in gene.diseases if disease.startswith("OMIM")] or list(gene.diseases)
    names: dict[str, str] = {}
    if curated := knowledge.dosage_diseases[direction].get(gene.symbol):
        names[_without_punctuation(curated)] = with_capital(curated)
    for disease in ids:
        name = knowledge.disease_names.get(disease, disease)
        modes = inheritance_text(gene.diseases[disease])
        names[_without_punctuation(name)] = f"{name} ({modes})" if modes else name
    regional = [f"the region of {knowledge.disease_names.get(each, each)}" for each in gene.regional_diseases]
    return list(names.values()) or sorted(regional)[:1]


def _without_punctuation(name: str) -> str:
    """The tables spell one disease in several ways: "Tuberous sclerosis 2" and "Tuberous sclerosis-2"."""
    return "".join(filter(str.isalnum, name.casefold()))


def knowledge_releases(genome: Genome | None, kind: SampleKind | None = None) -> dict[str, str]:
    """The source and release of each table that the evidence rests on, by its title."""
    if genome is None:
        return {}
    releases = {title: _release(genome.origin_of(table)) for table, title in _TRACK_TITLES.items() if genome.has(table)}
    if kind is SampleKind.TUMOUR:
        releases = {title: releases[title] for title in ("Common variants", "Genes") if title in releases}
        return releases | ({"Cancer genes": CANCER_GENE_SOURCES} if cancer_genes(genome) else {})
    if knowledge := genome.knowledge:
        releases |= {title: knowledge.origin_of(table).release or "?" for table, title in _KNOWLEDGE_TITLES.items()}
    return releases


def _release(origin: TableOrigin) -> str:
    return f"{origin.provider} {origin.release}".strip()
