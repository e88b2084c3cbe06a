"""What a sample's report says."""

import re

from cghdesk import workflow
from cghdesk.gui.painting.profile import ProfilePainter
from cghdesk.gui.reporting.figures import call_plot, genome_plot, karyogram
from cghdesk.gui.reporting.pages import TEXT_WIDTH, Block, Document, Text, facts, heading, table, text_row
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.theme import LIGHT
from cghdesk.interpretation.acmg import score_text, worksheet
from cghdesk.interpretation.quality import SCOPE, detection_limit_text, number_text, platform, probes_used, sexes
from cghdesk.model.coverage import regions_without_data, sex_chromosomes_assessed
from cghdesk.model.flags import FlagKind
from cghdesk.model.history import now
from cghdesk.model.outcome import describe
from cghdesk.model.presets import SampleKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import size_text
from cghdesk.model.results import Summary
from cghdesk.model.review import Annotation, Finding, FindingState, Origin
from cghdesk.model.words import counted

_NAMED_GENES = 80
_SMALL = 9


def report_of(shown: SampleView) -> Document:
    case, blocks = shown.case, [*_identifiers(shown), *_result(shown)]
    if shown.plot_data and case.sample.summary:
        profile = ProfilePainter(
            shown.plot_data, [finding for finding in case.sample.findings if finding.state is not FindingState.REJECTED]
        )
        blocks += [*heading("Genome"), karyogram(shown, profile), genome_plot(profile), *_calls(shown)]
        for number, (finding, annotation) in enumerate(case.reported, 1):
            blocks += _call(shown, profile, number, finding, annotation)
        blocks += [
            *_quality(shown, case.sample.summary),
            *_method(shown, case.sample.summary),
            *_limits(case.sample.summary),
        ]
    signed = case.sample.signed
    signature = (
        [("Signed off by", signed.analyst), ("On", _time(signed.time)), ("Note", signed.note)]
        if signed
        else [("Draft", "Not signed off.")]
    )
    blocks += [*heading("Sign-off"), *facts([*signature, ("Report made", _time(now()))])]
    return Document(case.sample.name, ("" if signed else "DRAFT · ") + "For research use", blocks)


def _time(stamp: str) -> str:
    return f"{stamp[:10]} {stamp[11:16]} (UTC{stamp[19:]})"


def _identifiers(shown: SampleView) -> list[Block]:
    case, details, summary = shown.case, shown.sample.details, shown.sample.summary
    title = "Array-CGH report" + ("" if case.sample.signed else ": draft, not signed off")
    build = f"{shown.genome.assembly} ({shown.genome.name})" if shown.genome else shown.sample.genome or "not known"
    spacing = f"; {summary.probes:,} probes" if summary else ""
    if summary and summary.sensitivity:
        spacing += f", a mean of {size_text(summary.sensitivity.probe_spacing)} apart"
    stated = (case.sample.settings.get("sample.sex"), case.sample.settings.get("sample.reference_sex"))
    pairs = [
        ("Identifier", details.identifier),
        ("Specimen", details.specimen),
        ("Indication", details.indication),
        ("Sex", sexes(summary, stated) if summary else ""),
        ("Array", platform(case.sample.source) + spacing),
        ("Genome build", build),
        ("File", case.sample.source.file),
    ]
    return [
        *text_row([Text(title, 12, bold=True, colour=LIGHT.accent)]),
        *text_row([Text(case.sample.name, 20, bold=True)]),
        Block(6),
        *facts(pairs),
    ]


def _wrapped(iscn: str) -> str:
    """Lines break between items, never inside a position."""
    lines = [""]
    for item in re.split(r"(?<=,)(?=\(|[\dXY]+[pq])", iscn):
        if lines[-1] and len(Text(lines[-1] + item, 12).lines(TEXT_WIDTH - 12)) > 1:
            lines.append("")
        lines[-1] += item
    return "\n".join(lines)


def _result(shown: SampleView) -> list[Block]:
    case = shown.case
    failed = case.sample.summary is None or case.sample.summary.qc is QcStatus.FAIL
    blocks = [
        *heading("Result"),
        *text_row([Text(case.sample.outcome, 13, bold=True, colour=LIGHT.fail if failed else LIGHT.text)]),
        Block(3),
    ]
    if case.iscn:
        blocks += [*text_row([Text(_wrapped(case.iscn), 12)], background=LIGHT.window), Block(5)]
    blocks += text_row([Text(case.sample.message, colour=LIGHT.fail)])
    if len(case.reported) <= 5:
        for finding, annotation in case.reported:
            blocks += [*text_row([Text(describe(finding, annotation))]), Block(3)]
    for finding, annotation in zip(case.sample.findings, case.annotations, strict=True):
        if finding.is_open:
            blocks += text_row(
                [Text(f"For review, not reported: {describe(finding, annotation)}", colour=LIGHT.review)]
            )
    for flag in case.sample.flags:
        if flag.qc is not QcStatus.PASS or flag.kind in (FlagKind.DYE_ASSUMED, FlagKind.SIMULATED):
            colour = LIGHT.fail if flag.qc is QcStatus.FAIL else LIGHT.review
            blocks += text_row([Text(f"{flag.title}: {flag.detail}", colour=colour)])
    if conclusion := shown.sample.details.conclusion:
        blocks += [*heading("Conclusion"), *text_row([Text(conclusion)])]
    return blocks


def _calls(shown: SampleView) -> list[Block]:
    rows = []
    for number, (finding, annotation) in enumerate(shown.case.reported, 1):
        call = finding.call
        copies = "?" if call.copy_number is None else str(call.copy_number)
        copies += "" if call.mosaic_fraction is None else f" in ~{call.mosaic_fraction:.0%}"
        texts = (
            annotation.bands,
            call.locus,
            size_text(call.size),
            f"{call.probes:,}",
            f"{call.log2:+.2f}",
            copies,
            finding.assessment.classification,
        )
        kind = Text(call.type.label, _SMALL, bold=True, colour=LIGHT.direction(call.direction))
        rows.append([Text(str(number), _SMALL), kind, *(Text(text, _SMALL) for text in texts)])
    titles = ("", "Type", "Bands", "Position", "Size", "Probes", "log2", "Copies", "Class")
    blocks = [*heading("Calls"), *table(titles, (24, 80, 88, 166, 56, 48, 42, 66, 100), rows)] if rows else []
    if rejected := sum(finding.state is FindingState.REJECTED for finding in shown.sample.findings):
        blocks += text_row(
            [Text(f"The analyst rejected {counted(rejected, 'computed call')}.", _SMALL, colour=LIGHT.faint)]
        )
    return blocks


def _evidence(finding: Finding) -> str:
    call = finding.call
    parts = (
        counted(call.probes, "probe"),
        f"log2 {call.log2:+.2f}"
        + (f" where {call.expected_log2:+.2f} is normal" if abs(call.expected_log2) > 0.05 else ""),
        "" if call.p_snr is None else f"p-SNR {call.p_snr:.1f}",
        f"{call.confidence} confidence",
        "" if finding.origin is Origin.COMPUTED else f"{finding.origin} by the analyst",
    )
    return ", ".join(filter(None, parts))


def _call(
    shown: SampleView, profile: ProfilePainter, number: int, finding: Finding, annotation: Annotation
) -> list[Block]:
    call, assessment, genes = finding.call, finding.assessment, annotation.genes
    scored = (assessment.evidence or assessment.confirmed) and shown.sample.kind is not SampleKind.TUMOUR
    frequency = annotation.population_frequency
    pairs = [
        ("ISCN", annotation.iscn),
        ("Outer limits", f"{call.outer.locus} ({size_text(call.outer.size)})"),
        ("Evidence", _evidence(finding)),
        ("Syndromes", "; ".join(annotation.syndromes[:12]) + (" …" if len(annotation.syndromes) > 12 else "")),
        ("Genes", ", ".join(genes) if len(genes) <= _NAMED_GENES else f"{len(genes):,} coding genes"),
        ("Population frequency", f"{frequency:.1%}" if frequency else ""),
        ("Score", score_text(worksheet(call, shown.genome, assessment)) if scored else ""),
        ("Comment", assessment.comment),
    ]
    title = text_row([Text(f"{number}. {describe(finding, annotation)}", bold=True)], with_next=True)
    figure = call_plot(shown, profile, call)
    return [Block(12, with_next=True), *title, Block(figure.height, figure.draw, with_next=True), *facts(pairs, _SMALL)]


def _quality(shown: SampleView, summary: Summary) -> list[Block]:
    source, rows = shown.sample.source, []
    for metric in summary.metrics:
        theirs = source.scanner_metrics.get(metric.name)
        verdict = Text(metric.qc if metric.limit_text else "", _SMALL, bold=True, colour=LIGHT.qc(metric.qc))
        texts = (
            metric.label,
            number_text(metric.value),
            "" if theirs is None else number_text(theirs),
            metric.limit_text,
        )
        rows.append([*(Text(text, _SMALL) for text in texts), verdict])
    notes = [(flag.title, flag.detail) for flag in summary.flags]
    notes = [
        ("Scanner's verdict", source.scanner_verdict),
        ("Probes", probes_used(summary, source)),
        ("Sex", summary.pairing.evidence),
        *notes,
    ]
    titles = ("Metric", "Value", "Scanner" if source.scanner_metrics else "", "Limits", "Verdict")
    return [
        *heading(f"Quality control: {summary.qc}"),
        *table(titles, (3, 1.2, 1.2, 4, 1), rows),
        *facts(notes, _SMALL),
    ]


def _method(shown: SampleView, summary: Summary) -> list[Block]:
    pairs = [
        pair for pair in workflow.methods.in_words(shown.sample.settings) if pair[0] not in ("QC limits", "Sample")
    ]
    pairs += [
        ("Common profile", f"{summary.panel_size} arrays, panel {summary.panel}" if summary.panel else ""),
        ("Versions", ", ".join(f"{name} {version}" for name, version in summary.versions.items())),
        ("File's SHA-256", shown.sample.source.checksum),
    ]
    return [*heading("Method"), *facts(pairs, _SMALL)]


def _limits(summary: Summary) -> list[Block]:
    gaps = [region.locus for region in regions_without_data(summary)]
    pairs = [
        (
            "Scope",
            f"{SCOPE} Nor does it see sequence variants, or changes between its probes.",
        ),
        ("This sample can show", detection_limit_text(summary)),
        ("Sex chromosomes", "" if sex_chromosomes_assessed(summary) else "The sex chromosomes were not assessed."),
        ("No data", ", ".join(gaps[:30]) + (f" and {len(gaps) - 30} more" if len(gaps) > 30 else "")),
    ]
    return [*heading("Limits of the test"), *facts(pairs, _SMALL)]
