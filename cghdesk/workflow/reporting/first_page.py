"""The part of a report that the referrer reads. With one finding or none, it fits on one page."""

from cghdesk.interpretation.evidence import Evidence, diseases_of, dosage_text
from cghdesk.interpretation.genes import Gene
from cghdesk.interpretation.patterns import PatternKind
from cghdesk.model.calls import Direction
from cghdesk.model.flags import FlagKind
from cghdesk.model.history import now
from cghdesk.model.outcome import change_text, describe
from cghdesk.model.presets import SampleKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.ranking import ranked
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.reports import (
    CallFigure,
    GenomeFigures,
    Heading,
    Letterhead,
    Paragraph,
    Part,
    Signatures,
    Style,
    Tone,
)
from cghdesk.model.review import HARMFUL_CLASSES, INHERITANCE, Finding
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import counted, first_few
from cghdesk.workflow.reporting.figure_data import figure_region, tracks_in
from cghdesk.workflow.reporting.material import Material, facts, time_text

_NAMED_GENES = 3
_LISTED_GENES = 10
_NAMED_DISEASES = 2
_NAMED_SYNDROMES = 3
_NAMED_OPEN_FINDINGS = 3
_RESULT_TONES = {
    Verdict.NORMAL: Tone.PASS,
    Verdict.ABNORMAL: Tone.PLAIN,
    Verdict.REVIEW: Tone.REVIEW,
    Verdict.NO_RESULT: Tone.FAIL,
}


def first_page(material: Material) -> list[Part]:
    sample = material.sample
    parts = [_letterhead(material), *_patient(material), *_amendment(sample), *_result(material)]
    if sample.verdict is Verdict.ABNORMAL:
        parts += _findings(material)
    elif sample.verdict is Verdict.NORMAL:
        parts += _normal_meaning(material)
    for title, text in (("Conclusion", sample.details.conclusion), ("Recommendation", _advice(material))):
        if text:
            parts += [Heading(title), Paragraph(text)]
    return [*parts, _signatures(material)]


def _letterhead(material: Material) -> Letterhead:
    template = material.template
    sample = material.sample
    status = [f"AMENDED REPORT, version {sample.version}"] if sample.earlier_versions else []
    if not sample.signed:
        status.append("DRAFT, not signed off")
    return Letterhead(template.laboratory, template.address, template.logo, template.title, ". ".join(status))


def _patient(material: Material) -> list[Part]:
    sample = material.sample
    details = sample.details
    sex = ""
    if sample.summary:
        stated_sex = sample.settings.get("sample.sex")
        sex = str(stated_sex) if stated_sex in ("female", "male") else f"{sample.summary.pairing.sample} (inferred)"
    identity = {
        "Patient": details.patient_name,
        "Identifier": details.identifier,
        "Date of birth": details.birth_date,
        "Sample": sample.name,
        "Sex": sex,
        "Specimen": details.specimen,
    }
    referral = {
        "Referrer": details.referrer,
        "Indication": details.indication,
        "Phenotype": material.loaded.phenotype.text if material.with_knowledge else "",
    }
    return [facts(identity, paired=True), facts(referral)]


def _amendment(sample: Sample) -> list[Part]:
    if not sample.earlier_versions:
        return []
    last = sample.earlier_versions[-1]
    text = f"This report replaces version {sample.version - 1}, signed on {last.time[:10]}. Reason: {last.reason}"
    return [Paragraph(text, tone=Tone.REVIEW)]


def _result_line(material: Material) -> str:
    sample = material.sample
    if not material.with_knowledge:  # signed when there were no verdicts
        return sample.outcome
    match sample.verdict:
        case Verdict.NORMAL:
            return f"Normal: {material.template.normal_result}"
        case Verdict.ABNORMAL:
            return f"Abnormal: {sample.headline}"
        case Verdict.REVIEW:
            return f"Inconclusive: {sample.outcome}"
    return f"No result: {sample.outcome}"


def _result(material: Material) -> list[Part]:
    sample = material.sample
    case = material.case
    parts: list[Part] = [
        Heading("Result"),
        Paragraph(_result_line(material), Style.OUTCOME, _RESULT_TONES[sample.verdict]),
    ]
    if case.iscn and not material.is_summarized and sample.verdict is not Verdict.NO_RESULT:
        parts.append(Paragraph(case.iscn, Style.ISCN))
    if sample.message:
        parts.append(Paragraph(sample.message, tone=Tone.FAIL))
    for flag in sample.flags:
        if flag.qc is not QcStatus.PASS or flag.kind in (FlagKind.DYE_ASSUMED, FlagKind.SIMULATED):
            tone = Tone.FAIL if flag.qc is QcStatus.FAIL else Tone.REVIEW
            parts.append(Paragraph(f"{flag.title}: {flag.detail}", tone=tone))
    if sample.verdict is Verdict.ABNORMAL and sample.has_other_doubts:
        parts.append(Paragraph(f"In full: {sample.outcome}.", tone=Tone.REVIEW))
    if sample.verdict is not Verdict.NO_RESULT:
        open_findings = ranked(finding for finding in sample.findings if finding.is_open)
        for finding in open_findings[:_NAMED_OPEN_FINDINGS]:
            text = f"For review, not reported: {describe(finding, case.annotation_of(finding))}"
            parts.append(Paragraph(text, tone=Tone.REVIEW))
        if len(open_findings) > _NAMED_OPEN_FINDINGS:
            text = f"The appendix lists all {len(open_findings):,} that are for review."
            parts.append(Paragraph(text, tone=Tone.REVIEW))
    return parts


def _normal_meaning(material: Material) -> list[Part]:
    template = material.template
    parts: list[Part] = []
    if template.normal_meaning and material.sample.kind is SampleKind.CONSTITUTIONAL:
        parts.append(Paragraph(template.normal_meaning, Style.FINDING))
    if template.plots_normal_genome:
        parts.append(GenomeFigures(with_karyogram=False))
    return parts


def _findings(material: Material) -> list[Part]:
    parts: list[Part] = []
    reportable = {finding.call for finding in material.reportable}
    for pattern in material.loaded.rearrangements if material.with_knowledge else ():
        if reportable.issuperset(pattern.calls):
            parts.append(Paragraph(f"{pattern.title}. {pattern.explanation}", Style.FINDING))
    if material.is_summarized:
        gains = sum(call.direction is Direction.GAIN for call in reportable)
        text = (
            f"Gains: {gains:,}. Losses: {len(reportable) - gains:,}. The appendix lists them all, in place of an ISCN "
            f"string. The leading {len(material.plotted)} follow here."
        )
        parts += [Paragraph(text, Style.FINDING), GenomeFigures()]
    for number, finding in enumerate(material.plotted, 1):
        parts += _finding(material, finding, f"{number}. " if len(material.reportable) > 1 else "")
    return parts


def _finding(material: Material, finding: Finding, number: str) -> list[Part]:
    summary = material.sample.summary
    assert summary is not None, "only a sample with a result has findings"
    call = finding.call
    annotation = material.case.annotation_of(finding)
    assessment = finding.assessment
    evidence = material.evidence(finding)
    region = figure_region(call, material.lengths, summary.probes)
    tracks = {} if call.whole_chromosome else tracks_in(region, material.genome, material.with_knowledge)
    size = change_text(finding, annotation)
    if annotation.genes and not call.whole_chromosome:
        size += f", involving {counted(len(annotation.genes), 'coding gene')}"
    rows = {
        "Change": f"{size}.",
        "Class": assessment.classification.capitalize() or "Not classified",
        "Meaning": _meaning(evidence),
        "Genes of note": _genes_text(material, finding, evidence),
        "Exons": annotation.exons,
        "Inheritance": INHERITANCE.get(assessment.inheritance, "").capitalize(),
        "Comment": assessment.comment,
    }
    return [CallFigure(number + finding.name, region, tracks), facts(rows)]


def _meaning(evidence: Evidence) -> str:
    sentences = []
    for syndrome in evidence.syndromes[:_NAMED_SYNDROMES]:
        sentences.append(
            f"It covers the region of {syndrome.name}." if syndrome.name else f"It covers {syndrome.region.name}."
        )
        if syndrome.penetrance and len(evidence.syndromes) == 1:
            sentences.append(syndrome.penetrance.sentence)
    sentences += evidence.cautions
    # Beside a syndrome, the recessive genes that any large loss holds are left to the appendix.
    if not evidence.syndromes and len(evidence.genes) <= _NAMED_GENES:
        sentences += [pattern.explanation for pattern in evidence.patterns if pattern.kind is PatternKind.CARRIER]
    return " ".join(sentences)


def _genes_text(material: Material, finding: Finding, evidence: Evidence) -> str:
    """A line for each gene whose dose is known to matter. Without evidence, the dosage genes that were signed.

    Other genes' diseases often come from other kinds of variant, so they are given only where the call has few genes.
    """
    direction = finding.call.direction
    named = [each.gene for each in evidence.genes if each.gene.is_dosage_sensitive(direction)]
    if not named and len(evidence.genes) <= _NAMED_GENES:
        named = [each.gene for each in evidence.genes]
    if not named:
        return first_few(material.case.annotation_of(finding).dosage_genes, _NAMED_GENES)
    lines = [_gene_line(material, gene, direction) for gene in named[:_NAMED_GENES]]
    if further := [gene.symbol for gene in named[_NAMED_GENES:]]:
        lines.append(f"Also {first_few(further, _LISTED_GENES)}.")
    return "\n".join(lines)


def _gene_line(material: Material, gene: Gene, direction: Direction) -> str:
    if material.sample.kind is SampleKind.TUMOUR:
        return gene.symbol
    diseases = diseases_of(gene, direction, material.genome.knowledge if material.genome else None)
    line = f"{gene.symbol}, linked with {'; '.join(diseases[:_NAMED_DISEASES])}." if diseases else f"{gene.symbol}."
    return f"{line} ClinGen: {dosage_text(gene)}." if dosage_text(gene) else line


def stock_advice(sample: Sample, template: ReportTemplate) -> str:
    """What the report recommends unless the analyst has written something else."""
    if sample.verdict is Verdict.NO_RESULT:
        return template.advice_if_no_result if sample.summary else ""
    if sample.kind is not SampleKind.CONSTITUTIONAL or sample.verdict is Verdict.REVIEW:
        return ""
    if sample.verdict is Verdict.NORMAL:
        return template.advice_if_normal
    classes = {finding.assessment.classification for finding in sample.findings if finding.reportable}
    if classes.intersection(("", *HARMFUL_CLASSES)):
        return template.advice_if_abnormal
    return template.advice_if_uncertain if "uncertain" in classes else ""


def _advice(material: Material) -> str:
    return material.sample.details.recommendation or stock_advice(material.sample, material.template)


def _signatures(material: Material) -> Signatures:
    if signed := material.sample.signed:
        text = f"Signed off by {signed.analyst} on {time_text(signed.time)}."
        if signed.note:
            text += f"\nNote: {signed.note}"
    else:
        text = f"Not signed off. This draft was made on {time_text(now())}."
    roles = tuple(filter(None, map(str.strip, material.template.countersignatures.splitlines())))
    return Signatures(text, roles if signed else ())
