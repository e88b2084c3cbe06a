"""A report's appendix: the evidence, the genome, the other calls, QC, the limits and the method."""

from collections.abc import Sequence

from cghdesk.interpretation.acmg import applied_codes_text, points_text, score_text, worksheet
from cghdesk.interpretation.evidence import knowledge_releases
from cghdesk.interpretation.import_account import signal_text
from cghdesk.interpretation.patterns import PatternKind
from cghdesk.interpretation.quality import (
    alleles_text,
    blind_spots,
    detection_limit_text,
    number_text,
    platform,
    probes_used,
    response_text,
    sexes,
)
from cghdesk.model.alleles import AlleleRules
from cghdesk.model.calls import Call, Reason
from cghdesk.model.coverage import regions_without_data, sex_chromosomes_assessed
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import size_text
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.reports import (
    DIRECTION_TONES,
    Facts,
    GenomeFigures,
    Heading,
    NewPage,
    Paragraph,
    Part,
    Style,
    TableCell,
    Tone,
)
from cghdesk.model.results import Summary
from cghdesk.model.review import INHERITANCE, Annotation, Finding, FindingState, Origin, is_scored_by_acmg
from cghdesk.model.samples import Sample
from cghdesk.model.triage import Group
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import counted, first_few
from cghdesk.workflow import startup
from cghdesk.workflow.reporting.finding_section import finding_section
from cghdesk.workflow.reporting.material import Material, build_text, facts, table, time_text
from cghdesk.workflow.reporting.tumour_section import gene_appendix

_SHUFFLED = "Neighbouring markers are mirrored and shuffled, so that no genotype can be read."
_MOST_NAMED_GENES = 80
_MOST_NAMED_SYNDROMES = 12
_MOST_NAMED_GAPS = 30
_NOTICEABLE_LEVEL = 0.05  # a normal level further than this from zero is stated
_QC_TONES = {QcStatus.PASS: Tone.PASS, QcStatus.REVIEW: Tone.REVIEW, QcStatus.FAIL: Tone.FAIL}
_QC_COLUMN_WIDTHS = {"Metric": 3, "Value": 1.2, "Scanner": 1.2, "Limits": 4, "Verdict": 1}
_TABLED_GENES = 3
_CALL_COLUMN_WIDTHS = {
    "Type": 74,
    "Bands": 74,
    "Position": 156,
    "Size": 46,
    "Probes": 44,
    "log2": 37,
    "Copies": 44,
    "Genes": 88,
    "Status": 123,
}


def appendix(material: Material, first_page: Sequence[Part]) -> list[Part]:
    """A sample with no result has nothing to add, unless it has earlier versions."""
    sample = material.sample
    summary = sample.summary
    parts = _versions(sample)
    if summary:
        parts += [
            *_details_of_findings(material),
            *_genome(material, first_page),
            *_tables_of_calls(material),
            *(gene_appendix(material.tumour) if material.tumour else ()),
            *_quality(material, summary),
            *_limits(material, summary),
            *_method(material, summary),
        ]
    return [NewPage("Appendix"), *parts] if parts else []


def _genome(material: Material, first_page: Sequence[Part]) -> list[Part]:
    """What the first page has not shown. Empty ideograms say nothing, and would make a failure look normal."""
    shown = [part for part in first_page if isinstance(part, GenomeFigures)]
    needs_karyogram = material.sample.verdict is Verdict.ABNORMAL and not any(each.with_karyogram for each in shown)
    return [Heading("Genome"), GenomeFigures(with_karyogram=needs_karyogram)] if needs_karyogram or not shown else []


def _versions(sample: Sample) -> list[Part]:
    rows = {}
    for number, version in enumerate(sample.earlier_versions, 1):
        signature = f"Signed off by {version.analyst} on {time_text(version.time)}"
        rows[f"Version {number}"] = f"{signature}: {version.outcome}. Reopened: {version.reason}"
    return [Heading("Earlier versions of this report"), facts(rows, small=True)] if rows else []


def _details_of_findings(material: Material) -> list[Part]:
    parts: list[Part] = []
    for finding in material.plotted if material.sample.verdict is Verdict.ABNORMAL else ():
        if material.tumour:
            parts += finding_section(material, finding, finding.name)
        else:
            parts += [Heading(f"Evidence: {finding.name}"), _call_facts(material, finding)]
    return parts


def _call_facts(material: Material, finding: Finding) -> Facts:
    call = finding.call
    annotation = material.case.annotation_of(finding)
    evidence = material.evidence(finding)
    genes = annotation.genes
    syndromes = "; ".join(annotation.syndromes[:_MOST_NAMED_SYNDROMES])
    if len(annotation.syndromes) > _MOST_NAMED_SYNDROMES:
        syndromes += " …"
    stored_frequency = f"{annotation.population_frequency:.1%}" if annotation.population_frequency else ""
    rows = {
        "ISCN": "" if annotation.iscn == material.case.iscn else annotation.iscn,
        "Outer limits": f"{call.outer.locus} ({size_text(call.outer.size)})",
        "Measured": _measurement(finding),
        "Syndromes": syndromes,
        "Genes": ", ".join(genes) if len(genes) <= _MOST_NAMED_GENES else f"{len(genes):,} coding genes",
        "Recessive genes": first_few(annotation.recessive_genes, _MOST_NAMED_GENES),
        "Exons": annotation.exons,
        "Carrier status": " ".join(each.explanation for each in evidence.patterns if each.kind is PatternKind.CARRIER),
        "Population frequency": evidence.frequency or stored_frequency,
        "Score": _score(material, finding),
    }
    return facts(rows, small=True)


def _measurement(finding: Finding) -> str:
    call = finding.call
    level = f"log2 {call.log2:+z.2f}"
    if abs(call.expected_log2) > _NOTICEABLE_LEVEL:
        level += f" where {call.expected_log2:+.2f} is expected"
    parts = [counted(call.probes, "probe"), *([level] if call.has_ratio else [])]
    if call.major_share is not None:
        parts.append(f"alleles at {1 - call.major_share:.2f} and {call.major_share:.2f}")
    if call.p_snr is not None and not call.is_neutral:
        parts.append(f"p-SNR {call.p_snr:.1f}")
    parts.append(f"{call.confidence} confidence")
    if call.reason not in (None, Reason.THRESHOLD):
        parts.append(call.reason.label)
    if finding.origin is not Origin.COMPUTED:
        parts.append(f"{finding.origin} by the analyst")
    return ", ".join(parts)


def _score(material: Material, finding: Finding) -> str:
    assessment = finding.assessment
    if not is_scored_by_acmg(material.sample.kind) or finding.call.whole_chromosome or finding.call.is_neutral:
        return ""
    if material.with_knowledge:
        sheet = worksheet(finding.call, material.genome, assessment)
        score = score_text(sheet).removesuffix(".")
        if not (assessment.evidence or assessment.confirmed):  # its class would stand beside the analyst's
            score = f"ACMG/ClinGen total {points_text(sheet.total)}, from the position alone and not confirmed"
        return f"{score}. Codes: {applied_codes_text(sheet, assessment.evidence)}."
    if not (assessment.evidence or assessment.confirmed):
        return ""
    state = "confirmed" if assessment.confirmed else "provisional"
    codes = ", ".join(f"{code} {points_text(points)}" for code, points in assessment.evidence.items())
    own_codes = f" The analyst's own codes: {codes}." if codes else ""
    return f"ACMG/ClinGen worksheet {state}; its total was not stored at sign-off.{own_codes}"


def _tables_of_calls(material: Material) -> list[Part]:
    findings = material.sample.findings
    if material.sample.verdict is Verdict.NO_RESULT:
        return _call_table("Unreliable calls", [finding for finding in findings if finding.is_called], material)
    parts = []
    if material.tumour:
        parts += _call_table("Reportable calls", material.reportable, material)
    elif material.is_summarized:
        parts += _call_table("Reportable calls", [finding for finding in findings if finding.reportable], material)
    parts += _call_table("For review", [finding for finding in findings if finding.is_open], material)
    others = [finding for finding in findings if _is_listed_as_other(finding, material.template)]
    parts += _call_table("Other calls, not reported", others, material)
    if rejected := sum(finding.state is FindingState.REJECTED for finding in findings):
        parts.append(Paragraph(f"The analyst rejected {counted(rejected, 'computed call')}.", Style.SMALL, Tone.FAINT))
    return parts


def _is_listed_as_other(finding: Finding, template: ReportTemplate) -> bool:
    """One that could be the diagnosis is listed whatever the template says. Everybody has common runs."""
    is_common_run = finding.call.is_run and finding.group is Group.COMMON
    is_unreported = finding.is_called and finding.group.is_settled and not is_common_run
    return finding.is_withheld or (is_unreported and template.lists_other_calls)


def _call_table(title: str, findings: Sequence[Finding], material: Material) -> list[Part]:
    rows = [_call_row(finding, material.case.annotation_of(finding)) for finding in findings]
    return [Heading(f"{title} ({len(rows):,})"), table(_CALL_COLUMN_WIDTHS, rows)] if rows else []


def _call_row(finding: Finding, annotation: Annotation) -> tuple[TableCell, ...]:
    call = finding.call
    return (
        TableCell(_type_text(call), DIRECTION_TONES[call.direction], bold=True),
        TableCell(annotation.bands),
        TableCell(call.locus),
        TableCell(size_text(call.size)),
        TableCell(f"{call.probes:,}"),
        TableCell(f"{call.log2:+z.2f}" if call.has_ratio else ""),
        TableCell(_copies_text(call)),
        TableCell(first_few(finding.cancer_genes, _TABLED_GENES) or _genes_text(annotation.genes)),
        TableCell(_status_text(finding)),
    )


def _type_text(call: Call) -> str:
    """Short enough for its column."""
    if call.disomy or call.is_run:
        return "homozygous" if call.is_run else "UPD"
    return call.label


def _genes_text(genes: Sequence[str]) -> str:
    return ", ".join(genes) if len(genes) <= _TABLED_GENES else counted(len(genes), "gene")


def _status_text(finding: Finding) -> str:
    """Its class, or else why it is not reported; then its inheritance, and a reported one's comment."""
    if finding.state is FindingState.REJECTED:
        return "Rejected by the analyst"
    if finding.falls_short:
        return "Possible, not called"
    assessment = finding.assessment
    status = assessment.classification.capitalize()
    if not status and not finding.reportable:
        triage = finding.triage
        status = triage.reason if triage and triage.group is finding.group else "Set aside by the analyst"
    inheritance = INHERITANCE.get(assessment.inheritance, "").capitalize()
    return ". ".join(filter(None, [status, inheritance, assessment.comment if finding.reportable else ""]))


def _copies_text(call: Call) -> str:
    copies = "?" if call.copy_number is None else str(call.copy_number)
    if call.copies_by_parent and call.copy_number != 1:
        copies = call.copies_by_parent
    return copies if call.mosaic_fraction is None else f"{copies} in ~{call.mosaic_fraction:.0%}"


def _quality(material: Material, summary: Summary) -> list[Part]:
    """A metric gets a row if there is something to hold it against: a limit, or the scanner's own value."""
    sample = material.sample
    source = sample.source
    rows = []
    others = []
    for metric in summary.metrics:
        scanners_value = source.scanner_metrics.get(metric.name)
        if metric.limit is None and scanners_value is None:
            others.append(f"{metric.label}: {number_text(metric.value)}")
            continue
        row = (
            TableCell(metric.label),
            TableCell(number_text(metric.value)),
            TableCell("" if scanners_value is None else number_text(scanners_value)),
            TableCell(metric.limit_text),
            TableCell(metric.qc.value if metric.limit else "", _QC_TONES[metric.qc], bold=True),
        )
        rows.append(row)
    stated_sexes = (sample.settings.get("sample.sex"), sample.settings.get("sample.reference_sex"))
    notes = [
        ("See the first page", "; ".join(flag.title for flag in summary.flags if flag.qc is not QcStatus.PASS)),
        ("Other metrics", "; ".join(others)),
        ("Scanner's verdict", source.scanner_verdict),
        ("Signal", signal_text(source)),
        ("Probes", probes_used(summary, source)),
        ("Response", response_text(summary)),
        ("Alleles", alleles_text(summary, AlleleRules.of(sample.settings))),
        ("Sex", f"{sexes(summary, stated_sexes)} {summary.pairing.evidence}"),
        *((flag.title, flag.detail) for flag in summary.flags if flag not in material.leading_flags),
    ]
    return [
        Heading(f"Quality control: {summary.qc}"),
        *([table(_QC_COLUMN_WIDTHS, rows)] if rows else []),
        facts(notes, small=True),
    ]


def _method(material: Material, summary: Summary) -> list[Part]:
    sample = material.sample
    array = f"{platform(sample.source)}; {summary.probes:,} probes"
    if summary.sensitivity:
        array += f", usually {size_text(summary.sensitivity.probe_spacing)} apart"
    releases = knowledge_releases(material.genome, sample.kind) if material.with_knowledge else {}
    rows = [
        ("Array", array),
        ("Genome build", build_text(sample)),
        ("File", sample.source.file),
        *startup.methods.method_in_words(sample.settings, summary.platform),
        ("Common profile", f"{summary.panel_size} arrays, panel {summary.panel}" if summary.panel else ""),
        ("Plots of alleles", _SHUFFLED if summary.alleles else ""),
        ("Knowledge used", "; ".join(f"{name}: {release}" for name, release in releases.items())),
        ("Versions", ", ".join(f"{name} {version}" for name, version in summary.versions.items())),
        ("File's SHA-256", sample.source.checksum),
    ]
    return [Heading("Method"), facts(rows, small=True)]


def _limits(material: Material, summary: Summary) -> list[Part]:
    """No sensitivity is promised for an array that failed."""
    gaps = [region.locus for region in regions_without_data(summary)]
    rows = {
        "Scope": f"{blind_spots(summary)} Sequence variants, and changes between the probes, are not tested.",
        "This sample can show": "" if material.sample.verdict is Verdict.NO_RESULT else detection_limit_text(summary),
        "Sex chromosomes": "" if sex_chromosomes_assessed(summary) else "The sex chromosomes were not assessed.",
        "No data": first_few(gaps, _MOST_NAMED_GAPS),
        "Validation": material.template.validation,
    }
    return [Heading("Limits of the test"), facts(rows, small=True)]
