"""The part of a report that the referrer reads. With one finding or none, it fits on one page."""

from collections import Counter

from cghdesk.genome.build import HUMAN_BUILDS
from cghdesk.interpretation.patterns import Pattern
from cghdesk.interpretation.quality import number_text
from cghdesk.model.alleles import MakeUp
from cghdesk.model.calls import Direction
from cghdesk.model.embryos import embryo_class
from cghdesk.model.flags import FlagKind
from cghdesk.model.outcome import describe
from cghdesk.model.presets import SampleKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.ranking import ranked
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.reports import (
    GenomeFigures,
    Heading,
    Letterhead,
    Paragraph,
    Part,
    Style,
    Tone,
)
from cghdesk.model.review import HARMFUL_CLASSES, Finding
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.workflow.reporting.allele_section import genome_wide_section
from cghdesk.workflow.reporting.embryo_section import segregation_section
from cghdesk.workflow.reporting.finding_section import finding_section
from cghdesk.workflow.reporting.material import Material, facts, report_title
from cghdesk.workflow.reporting.signatures import signatures_of, status_of
from cghdesk.workflow.reporting.tumour_section import tumour_section
from cghdesk.workflow.review.sorting import OUTDATED_TRIAGE, hides_too_much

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
    signatures = signatures_of(sample, material.template.roles)
    segregation = sample.summary.segregation if sample.summary else None
    if segregation and sample.verdict is not Verdict.NO_RESULT:
        parts += segregation_section(segregation)
    if material.tumour:
        parts += [*_patterns(material), *tumour_section(material.tumour), *_conclusion(material)]
    elif sample.verdict is Verdict.ABNORMAL and len(material.plotted) > 1:
        # Several plots would push the conclusion and the signatures off the first page.
        parts += [*_patterns(material), *_conclusion(material), signatures]
        return [*parts, Heading("Findings"), *_findings(material)]
    elif sample.verdict is Verdict.ABNORMAL:
        parts += [*_patterns(material), *_findings(material), *_conclusion(material)]
    elif sample.verdict is Verdict.NORMAL:
        parts += [*_normal_meaning(material), *_conclusion(material)]
    else:
        parts += _conclusion(material)
    return [*parts, signatures]


def _letterhead(material: Material) -> Letterhead:
    template = material.template
    title = report_title(template, [material.sample])
    return Letterhead(template.laboratory, template.address, template.logo, title, status_of(material.sample))


def _patient(material: Material) -> list[Part]:
    sample = material.sample
    details = sample.details
    identity = {
        "Patient": details.patient_name,
        "Identifier": details.identifier,
        "Patient ID": details.patient_id,
        "Date of birth": details.birth_date,
        "Sample": sample.name,
        "Sex": _sex_text(sample),
        "Specimen": details.specimen,
        "Cycle": details.cycle,
    }
    referral = {
        "Referrer": details.referrer,
        "Indication": details.indication,
        "Phenotype": material.loaded.phenotype.with_names(details.phenotype) if material.with_knowledge else "",
    }
    return [facts(identity, paired=True), facts(referral)]


def _sex_text(sample: Sample) -> str:
    summary = sample.summary
    if summary is None:
        return ""
    if summary.masked:
        return "not reported"
    if (stated := sample.settings.get("sample.sex")) in ("female", "male"):
        return str(stated)
    is_known = summary.pairing.sample in ("female", "male") and sample.verdict is not Verdict.NO_RESULT
    return f"{summary.pairing.sample} (inferred)" if is_known else "not determined"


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
            return f"{'Euploid' if sample.is_embryo else 'Normal'}: {material.template.normal_result}"
        case Verdict.ABNORMAL:
            return f"{_significance(sample)}: {_findings_in_a_line(material)}"
        case Verdict.REVIEW:
            return f"Inconclusive: {sample.outcome}"
    return f"No result: {sample.outcome}"


def _reported_classes(sample: Sample) -> set[str]:
    """Homozygosity is no diagnosis, unless the analyst has classified it so."""
    return {
        finding.assessment.classification or ("uncertain" if _is_only_homozygous(finding, sample) else "")
        for finding in sample.findings
        if finding.reportable
    }


def _is_only_homozygous(finding: Finding, sample: Sample) -> bool:
    return finding.call.is_run and not finding.call.disomy and sample.make_up is not MakeUp.HOMOZYGOUS


def _may_be_harmful(sample: Sample) -> bool:
    return bool(_reported_classes(sample).intersection(("", *HARMFUL_CLASSES)))


def _significance(sample: Sample) -> str:
    """To a referrer, "abnormal" means a diagnosis."""
    if sample.is_embryo:
        return embryo_class(sample).label
    return "Abnormal" if _may_be_harmful(sample) else "Finding"


def _reported_patterns(material: Material) -> list[Pattern]:
    reportable = {finding.call for finding in material.reportable}
    patterns = material.loaded.rearrangements if material.with_knowledge else []
    return [pattern for pattern in patterns if reportable.issuperset(pattern.calls)]


def _findings_in_a_line(material: Material) -> str:
    """A pattern leads where it accounts for every finding."""
    for pattern in () if material.tumour else _reported_patterns(material):
        if len(pattern.calls) == len(material.reportable):
            return f"{pattern.title}, with {' and '.join(finding.name for finding in material.reportable)}"
    return material.sample.headline


def _result(material: Material) -> list[Part]:
    sample = material.sample
    case = material.case
    parts: list[Part] = [
        Heading("Result"),
        Paragraph(_result_line(material), Style.OUTCOME, _RESULT_TONES[sample.verdict]),
    ]
    if sample.verdict is Verdict.ABNORMAL and not material.tumour:
        parts += _other_harmful_findings(material)
    if case.iscn and not material.is_summarized and sample.verdict is not Verdict.NO_RESULT:
        parts.append(Paragraph(case.iscn, Style.ISCN))
    elif material.tumour and material.is_summarized:
        text = f"The appendix lists all {len(material.reportable):,} reportable changes, in place of an ISCN string."
        parts.append(Paragraph(text, Style.SMALL, Tone.FAINT))
    if hides_too_much(sample, material.loaded.cohort.samples):
        parts.append(Paragraph(f"{OUTDATED_TRIAGE} This result is not final.", tone=Tone.REVIEW))
    if sample.message:
        parts.append(Paragraph(sample.message, tone=Tone.FAIL))
    for metric in sample.summary.metrics if sample.summary else ():
        if metric.qc is not QcStatus.PASS:
            text = f"Quality control: {metric.label} is {number_text(metric.value)} ({metric.limit_text})."
            parts.append(Paragraph(text, tone=_doubt_tone(metric.qc)))
    parts += [Paragraph(f"{flag.title}: {flag.detail}", tone=_doubt_tone(flag.qc)) for flag in material.leading_flags]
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


def _other_harmful_findings(material: Material) -> list[Part]:
    """The result's line counts all but the leading finding, and a second diagnosis must not hide in that count."""
    result_line = _result_line(material)
    names = [
        ", ".join(filter(None, [finding.name, finding.assessment.classification]))
        for finding in material.single
        if _is_a_diagnosis(finding, material) and finding.name not in result_line
    ]
    return [Paragraph(f"Also: {'; '.join(names)}.", Style.FINDING)] if names else []


def _is_a_diagnosis(finding: Finding, material: Material) -> bool:
    """By its class. Until it has one, by its priority, if it is among those that the report plots."""
    if classification := finding.assessment.classification:
        return classification in HARMFUL_CLASSES
    return finding.triage is not None and finding.triage.priority == 1 and finding in material.plotted


def _doubt_tone(qc: QcStatus) -> Tone:
    return Tone.FAIL if qc is QcStatus.FAIL else Tone.REVIEW


def _normal_meaning(material: Material) -> list[Part]:
    template = material.template
    parts: list[Part] = []
    if template.normal_meaning and _is_of_a_patient(material.sample):
        parts.append(Paragraph(template.normal_meaning, Style.FINDING))
    if template.plots_normal_genome:
        parts.append(GenomeFigures(with_karyogram=False))
    return parts


def _patterns(material: Material) -> list[Part]:
    """Each with its title, unless the result's line has given that."""
    result_line = _result_line(material)
    return [
        Paragraph(each.explanation if each.title in result_line else f"{each.title}. {each.explanation}", Style.FINDING)
        for each in _reported_patterns(material)
    ]


def _findings(material: Material) -> list[Part]:
    parts: list[Part] = []
    if material.is_summarized:
        counts = Counter(finding.call.direction for finding in material.single)
        neutral = f" Copy-neutral: {counts[Direction.NEUTRAL]:,}." if counts[Direction.NEUTRAL] else ""
        text = (
            f"Gains: {counts[Direction.GAIN]:,}. Losses: {counts[Direction.LOSS]:,}.{neutral} The appendix lists them "
            f"all, in place of an ISCN string. The leading {len(material.plotted)} follow here."
        )
        parts += [Paragraph(text, Style.FINDING), GenomeFigures()]
    # A lone finding needs no title, for the result's line has just named it.
    is_alone = len(material.single) + len(material.genome_wide) == 1
    result_line = _result_line(material)
    for number, finding in enumerate(material.plotted, 1):
        caption = f"{number}. {finding.name}" if len(material.single) > 1 else finding.name
        parts += finding_section(material, finding, "" if is_alone and caption in result_line else caption)
    for label, findings in material.genome_wide.items():
        parts += [] if is_alone and label in result_line else [Heading(label)]
        parts += genome_wide_section(material, findings)
    return parts


def _is_of_a_patient(sample: Sample) -> bool:
    """The stock texts on a result's meaning are for a human constitutional sample."""
    return sample.kind is SampleKind.CONSTITUTIONAL and sample.genome in ("", *HUMAN_BUILDS)


def stock_advice(sample: Sample, template: ReportTemplate) -> str:
    """What the report recommends unless the analyst has written something else."""
    if sample.verdict is Verdict.NO_RESULT:
        # A sex conflict may be the diagnosis, which a new sample would only repeat.
        is_poor = sample.summary is not None and not sample.summary.has_flag(FlagKind.SEX_CONFLICT)
        return template.advice_if_no_result if is_poor else ""
    if not _is_of_a_patient(sample) or sample.verdict is Verdict.REVIEW:
        return ""
    if sample.verdict is Verdict.NORMAL:
        return template.advice_if_normal
    if _may_be_harmful(sample):
        return template.advice_if_abnormal
    if "uncertain" not in _reported_classes(sample):
        return ""
    # What homozygosity raises is a risk of recessive or imprinting disease, which is a matter for counselling.
    has_only_runs = all(finding.call.is_run for finding in sample.findings if finding.reportable)
    return template.advice_if_abnormal if has_only_runs else template.advice_if_uncertain


def _conclusion(material: Material) -> list[Part]:
    """With the recommendation."""
    details = material.sample.details
    advice = details.recommendation or stock_advice(material.sample, material.template)
    parts: list[Part] = []
    for title, text in (("Conclusion", details.conclusion), ("Recommendation", advice)):
        if text:
            parts += [Heading(title), Paragraph(text)]
    return parts
