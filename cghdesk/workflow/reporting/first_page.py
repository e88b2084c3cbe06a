"""The part of a report that the referrer reads. With one finding or none, it fits on one page."""

from collections import Counter

from cghdesk.genome.build import HUMAN_BUILDS
from cghdesk.interpretation.patterns import Pattern
from cghdesk.model.alleles import MakeUp, Platform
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
from cghdesk.workflow.reporting.material import Material, facts
from cghdesk.workflow.reporting.signatures import signatures_of, status_of
from cghdesk.workflow.reporting.tumour_section import tumour_section
from cghdesk.workflow.review.sorting import OUTDATED_TRIAGE, hides_too_much

_NAMED_OPEN_FINDINGS = 3
_STOCK_TITLES = {Platform.SNP_ARRAY: "SNP array report", Platform.ALLELES_ALONE: "Genotype report"}
_RESULT_TONES = {
    Verdict.NORMAL: Tone.PASS,
    Verdict.ABNORMAL: Tone.PLAIN,
    Verdict.REVIEW: Tone.REVIEW,
    Verdict.NO_RESULT: Tone.FAIL,
}


def first_page(material: Material) -> list[Part]:
    sample = material.sample
    parts = [_letterhead(material), *_patient(material), *_amendment(sample), *_result(material)]
    segregation = sample.summary.segregation if sample.summary else None
    if segregation and sample.verdict is not Verdict.NO_RESULT:
        parts += segregation_section(segregation)
    if material.tumour:
        parts += [*_patterns(material), *tumour_section(material.tumour)]
    elif sample.verdict is Verdict.ABNORMAL:
        parts += _findings(material)
    elif sample.verdict is Verdict.NORMAL:
        parts += _normal_meaning(material)
    for title, text in (("Conclusion", sample.details.conclusion), ("Recommendation", _advice(material))):
        if text:
            parts += [Heading(title), Paragraph(text)]
    return [*parts, signatures_of(sample, material.template.roles)]


def _letterhead(material: Material) -> Letterhead:
    template = material.template
    summary = material.sample.summary
    title = template.title
    if summary and title == ReportTemplate().title:
        title = _STOCK_TITLES.get(summary.platform, title)
    return Letterhead(template.laboratory, template.address, template.logo, title, status_of(material.sample))


def _patient(material: Material) -> list[Part]:
    sample = material.sample
    details = sample.details
    sex = ""
    if sample.summary:
        stated_sex = sample.settings.get("sample.sex")
        sex = str(stated_sex) if stated_sex in ("female", "male") else f"{sample.summary.pairing.sample} (inferred)"
        if sample.summary.masked:
            sex = "not reported"
    identity = {
        "Patient": details.patient_name,
        "Identifier": details.identifier,
        "Date of birth": details.birth_date,
        "Sample": sample.name,
        "Sex": sex,
        "Specimen": details.specimen,
        "Cycle": details.cycle,
    }
    referral = {
        "Referrer": details.referrer,
        "Indication": details.indication,
        "Phenotype": material.loaded.phenotype.with_names(details.phenotype) if material.with_knowledge else "",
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
    if case.iscn and not material.is_summarized and sample.verdict is not Verdict.NO_RESULT:
        parts.append(Paragraph(case.iscn, Style.ISCN))
    elif material.tumour and material.is_summarized:
        text = f"The appendix lists all {len(material.reportable):,} reportable changes, in place of an ISCN string."
        parts.append(Paragraph(text, Style.SMALL, Tone.FAINT))
    if hides_too_much(sample, material.loaded.cohort.samples):
        parts.append(Paragraph(f"{OUTDATED_TRIAGE} This result is not final.", tone=Tone.REVIEW))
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
    if template.normal_meaning and _is_of_a_patient(material.sample):
        parts.append(Paragraph(template.normal_meaning, Style.FINDING))
    if template.plots_normal_genome:
        parts.append(GenomeFigures(with_karyogram=False))
    return parts


def _patterns(material: Material) -> list[Part]:
    return [Paragraph(f"{each.title}. {each.explanation}", Style.FINDING) for each in _reported_patterns(material)]


def _findings(material: Material) -> list[Part]:
    parts = _patterns(material)
    if material.is_summarized:
        counts = Counter(finding.call.direction for finding in material.single)
        neutral = f" Copy-neutral: {counts[Direction.NEUTRAL]:,}." if counts[Direction.NEUTRAL] else ""
        text = (
            f"Gains: {counts[Direction.GAIN]:,}. Losses: {counts[Direction.LOSS]:,}.{neutral} The appendix lists them "
            f"all, in place of an ISCN string. The leading {len(material.plotted)} follow here."
        )
        parts += [Paragraph(text, Style.FINDING), GenomeFigures()]
    for number, finding in enumerate(material.plotted, 1):
        parts += finding_section(material, finding, f"{number}. " if len(material.single) > 1 else "")
    for label, findings in material.genome_wide.items():
        parts += genome_wide_section(material, label, findings)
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


def _advice(material: Material) -> str:
    return material.sample.details.recommendation or stock_advice(material.sample, material.template)
