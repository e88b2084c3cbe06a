"""The evidence about a call, and the summary of a sample, as rich text. All that goes into it is escaped."""

from collections.abc import Sequence
from html import escape

from cghdesk.gui.calls.worksheet import has_worksheet
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.text import titled_paragraph
from cghdesk.interpretation.acmg import applied_codes_text, score_text, worksheet
from cghdesk.interpretation.evidence import Evidence, GeneEvidence, diseases_of, dosage_text, inheritance_text
from cghdesk.interpretation.genes import Importance
from cghdesk.interpretation.patterns import Pattern, PatternKind
from cghdesk.interpretation.quality import alleles_text
from cghdesk.interpretation.syndromes import Penetrance
from cghdesk.interpretation.transcripts import main_transcript
from cghdesk.model.alleles import AlleleRules
from cghdesk.model.calls import Call, Direction
from cghdesk.model.outcome import open_reason
from cghdesk.model.regions import size_text
from cghdesk.model.review import INHERITANCE, Finding, FindingState
from cghdesk.model.words import counted, first_few, with_capital

GENE_LINK = "gene"  # the scheme of a link to a gene's place
PART_LINK = "part"  # of a link to one of the sample's findings, by its number
UPDATE_LINK = "update"
_DETAILED_GENES = 6
_LISTED_GENES = 60
_NAMED_DISEASES = 3
_NAMED_REGIONS = 4
_GENES_OF_A_PART = 4


def call_html(sample_view: SampleView, finding: Finding, theme: Theme, history: str) -> str:
    """What decides the case comes first, so that it shows without scrolling. `history` is markup already."""
    annotation = sample_view.case.annotation_of(finding)
    assessment = finding.assessment
    evidence = sample_view.loaded.evidence(finding)
    carriers = [pattern for pattern in evidence.patterns if pattern.kind is PatternKind.CARRIER]
    rearrangements = [pattern for pattern in evidence.patterns if pattern not in carriers]
    others = counted(annotation.seen, "other sample") if annotation.seen else "no other sample"
    seen = f"Seen in {others} of this project."
    parts = [
        _fact("Not called", f"{open_reason(finding).capitalize()}." if finding.falls_short else "", theme.review),
        _fact("Rejected", "Y accepts it." if finding.state is FindingState.REJECTED else "", theme.review),
        _priority(finding, theme),
        *(_pattern(pattern, theme) for pattern in rearrangements),
        *_syndromes(evidence, theme),
        _cancer_genes(finding),
        _fact("Exons", annotation.exons, theme.text),
        *_notes(finding, evidence, theme),
        _fact("Alleles", _alleles_of(finding.call), theme.text),
        history,
        _fact("Frequency", f"{evidence.frequency} {seen}".strip(), theme.text),
        _fact("Genes", first_few(annotation.genes, _LISTED_GENES), theme.text)
        if sample_view.loaded.tumour
        else _genes(sample_view, finding.call, evidence, theme),
        *(_pattern(pattern, theme) for pattern in carriers),
        _fact("Score", _score(sample_view, finding), theme.text),
        _fact("Inheritance", INHERITANCE.get(assessment.inheritance, ""), theme.text),
        _fact("Comment", assessment.comment, theme.text),
        _unknown_terms(sample_view, theme),
        _sources(sample_view, theme),
    ]
    return "".join(parts)


def whole_html(sample_view: SampleView, parts: Sequence[Finding], theme: Theme) -> str:
    """For all the parts of one finding: what it means, and a link to each part that is not a whole chromosome."""
    first = parts[0]
    comments = dict.fromkeys(part.assessment.comment for part in parts if part.assessment.comment)
    rows = "".join(_part_row(sample_view, part, theme) for part in parts if not part.call.whole_chromosome)
    return "".join(
        [
            _priority(first, theme),
            _fact("Meaning", " ".join(sample_view.loaded.evidence(first).cautions), theme.accent),
            f"<table cellspacing='0' cellpadding='2' style='margin-bottom:4px'>{rows}</table>" if rows else "",
            _sample_alleles(sample_view, theme),
            _fact("Comment", "\n".join(comments), theme.text),
            _sources(sample_view, theme),
        ]
    )


def _part_row(sample_view: SampleView, part: Finding, theme: Theme) -> str:
    annotation = sample_view.case.annotation_of(part)
    genes = escape(counted(len(annotation.recessive_genes), "recessive gene")) if sample_view.genome else ""
    if part.triage and part.triage.fit:
        fitting = [each.gene.symbol for each in sample_view.loaded.evidence(part).genes if each.fit]
        genes += f"; <span style='color:{theme.accent}'>fit: {escape(first_few(fitting, _GENES_OF_A_PART))}</span>"
    number = sample_view.sample.findings.index(part)
    link = f"<a href='{PART_LINK}:{number}'>{escape(annotation.bands or part.call.locus)}</a>"
    size = f"<td align='right' style='white-space:nowrap; padding-right:8px'>{size_text(part.call.size)}</td>"
    return f"<tr><td>{link}</td>{size}<td>{genes}</td></tr>"


def sample_html(sample_view: SampleView, theme: Theme) -> str:
    """For when no single call is chosen."""
    sample = sample_view.sample
    phenotype = sample_view.loaded.phenotype
    tumour = sample_view.loaded.tumour
    parts = [
        _fact("Result", sample.outcome, theme.text),
        *(_pattern(pattern, theme) for pattern in sample_view.loaded.rearrangements),
        *(_fact(title, text, theme.text) for title, text in (tumour.facts if tumour else {}).items()),
        _sample_alleles(sample_view, theme),
        _fact("Indication", sample.details.indication, theme.text),
        _fact("Phenotype", "; ".join(term.name for term in phenotype.terms), theme.text),
        _unknown_terms(sample_view, theme),
        _fact("Conclusion", sample.details.conclusion, theme.text),
        _sources(sample_view, theme),
    ]
    return "".join(parts)


def _fact(title: str, text: str, colour: str) -> str:
    return titled_paragraph(title, text, colour) if text else ""


def _faint(text: str, theme: Theme) -> str:
    return f"<span style='color:{theme.faint}'>{escape(text)}</span>"


def _priority(finding: Finding, theme: Theme) -> str:
    triage = finding.triage
    if triage is None:
        return _fact("Not triaged", "Choose Sample, Triage Again to sort these calls.", theme.review)
    return _fact(f"Priority {triage.priority}", f"{triage.reason}.", theme.text)


def _notes(finding: Finding, evidence: Evidence, theme: Theme) -> list[str]:
    """Those on a copy-neutral finding read as one paragraph."""
    if finding.call.is_neutral:
        return [_fact("Meaning", " ".join(evidence.cautions), theme.accent)]
    return [_fact("Note", caution, theme.review) for caution in evidence.cautions]


def _alleles_of(call: Call) -> str:
    """As they were measured."""
    if call.disomy and call.disomy.has_heterodisomy and call.disomy.isodisomic:
        return f"Homozygous, so isodisomic, in {', '.join(region.locus for region in call.disomy.isodisomic)}."
    if call.major_share is None or call.is_run:
        return ""
    if round(call.major_share, 2) == 1:
        return "No heterozygous band is left."
    return f"The heterozygous markers lie at {1 - call.major_share:.2f} and {call.major_share:.2f}."


def _sample_alleles(sample_view: SampleView, theme: Theme) -> str:
    sample = sample_view.sample
    text = alleles_text(sample.summary, AlleleRules.of(sample.settings)) if sample.summary else ""
    return _fact("Alleles", text, theme.text)


def _pattern(pattern: Pattern, theme: Theme) -> str:
    return _fact(pattern.title, pattern.explanation, theme.accent)


def _cancer_genes(finding: Finding) -> str:
    links = [f"<a href='{GENE_LINK}:{escape(symbol)}'>{escape(symbol)}</a>" for symbol in finding.cancer_genes]
    return f"<p style='margin:0 0 4px'><b>Cancer genes.</b> {', '.join(links)}</p>" if links else ""


def _syndromes(evidence: Evidence, theme: Theme) -> list[str]:
    parts = []
    for syndrome in evidence.syndromes[:_NAMED_REGIONS]:
        name = syndrome.name or syndrome.region.name
        penetrance = syndrome.penetrance.sentence if syndrome.penetrance else "Its penetrance is not listed here."
        colour = theme.review if syndrome.penetrance is Penetrance.LOW else theme.accent
        parts.append(_fact(with_capital(name), penetrance, colour))
    further = [syndrome.name or syndrome.region.name for syndrome in evidence.syndromes[_NAMED_REGIONS:]]
    parts.append(_fact("Also covers", "; ".join(further), theme.text))
    return [*parts, _fact("Covers part of", first_few(evidence.partly_covered, _NAMED_REGIONS), theme.text)]


def _genes(sample_view: SampleView, call: Call, evidence: Evidence, theme: Theme) -> str:
    title = "Recessive genes" if call.is_neutral else "Genes"
    if not evidence.genes:
        is_unsought = call.whole_chromosome or sample_view.genome is None or (call.is_neutral and not call.is_run)
        return "" if is_unsought else _fact(title, "None.", theme.text)
    notable = [
        each
        for each in evidence.genes
        if each.fit or call.is_neutral or each.gene.importance([call.direction]) > Importance.OTHER
    ]
    detailed = (evidence.genes if len(evidence.genes) <= _NAMED_DISEASES else notable)[:_DETAILED_GENES]
    named = {each.gene.symbol for each in detailed}
    others = [each.gene.symbol for each in evidence.genes if each.gene.symbol not in named]
    rows = "".join(_gene_row(sample_view, call, each, theme) for each in detailed)
    order = "by fit" if call.is_neutral and evidence.genes[0].fit else "by importance"
    title += f" ({len(evidence.genes):,}), {order}" if len(evidence.genes) > 1 else " (1)"
    heading = f"<p style='margin:2px 0 0'><b>{title}</b></p>"
    rest = f"<p style='margin:0 0 4px'>{_faint(first_few(others, _LISTED_GENES), theme)}</p>" if others else ""
    return f"{heading}<table cellspacing='0' cellpadding='2' style='margin-bottom:4px'>{rows}</table>{rest}"


def _gene_row(sample_view: SampleView, call: Call, evidence: GeneEvidence, theme: Theme) -> str:
    gene = evidence.gene
    genome = sample_view.genome
    knowledge = genome.knowledge if genome else None
    # Homozygosity brings out the diseases of a gene's loss.
    diseases = diseases_of(gene, Direction.LOSS if call.is_neutral else call.direction, knowledge)
    more = f"; {len(diseases) - _NAMED_DISEASES} more" if len(diseases) > _NAMED_DISEASES else ""
    full_name = knowledge.gene_names.get(gene.symbol, "") if knowledge else ""
    transcript = main_transcript(gene.symbol, call, genome) if genome else None
    accession = transcript.accession if transcript else ""
    figures = [
        "Key gene of the region" if call.direction in gene.key_directions else "",
        f"ClinGen: {dosage_text(gene)}" if dosage_text(gene) else "",
        inheritance_text(gene.inheritance),
        f"pLI {gene.constraint.pli:.2f}, LOEUF {gene.constraint.loeuf:.2f}" if gene.constraint else "",
        f"{accession} (MANE)" if knowledge and knowledge.is_mane(accession) else accession,
    ]
    lines = [escape("; ".join(diseases[:_NAMED_DISEASES]) + more or full_name)]
    if evidence.fit:
        terms = "; ".join(evidence.shared_terms) or "broader terms only"
        lines.append(f"<span style='color:{theme.accent}'>Fits the phenotype: {escape(terms)}</span>")
    lines.append(f"<small>{_faint(' · '.join(filter(None, figures)), theme)}</small>")
    symbol = escape(gene.symbol)
    link = f"<a href='{GENE_LINK}:{symbol}' style='text-decoration:none'><b>{symbol}</b></a>"
    return f"<tr><td style='white-space:nowrap'>{link}</td><td>{'<br>'.join(filter(None, lines))}</td></tr>"


def _score(sample_view: SampleView, finding: Finding) -> str:
    if not has_worksheet(sample_view, finding):
        return ""
    sheet = worksheet(finding.call, sample_view.genome, finding.assessment)
    if not sheet.lines:
        return " ".join(sheet.notes)
    return f"{score_text(sheet).removesuffix('.')}. {applied_codes_text(sheet, finding.assessment.evidence)}."


def _unknown_terms(sample_view: SampleView, theme: Theme) -> str:
    """A sample sheet's are not checked when they come in."""
    return _fact("Not HPO terms, so not used", "; ".join(sample_view.loaded.phenotype.unknown), theme.review)


def _sources(sample_view: SampleView, theme: Theme) -> str:
    if not sample_view.releases:
        return ""
    text = "; ".join(f"{title}: {release}" for title, release in sample_view.releases.items()) + "."
    if sample_view.sample.signed:
        text += " These are today's tables. The signed report holds the evidence as it was signed."
    return f"<p style='margin:6px 0 0'><small>{_faint(text, theme)} <a href='{UPDATE_LINK}:'>Update…</a></small></p>"
