"""One report for a cycle: a row for each embryo on the first page, and then each one's profile."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cghdesk.interpretation.alerts import is_normal_by_earlier_caller
from cghdesk.interpretation.embryos import cycle_text, findings_text
from cghdesk.interpretation.quality import blind_spots, platform
from cghdesk.model.cases import Case
from cghdesk.model.cycles import Cycle
from cghdesk.model.embryos import COMPLEX_FROM, EmbryoClass, embryo_class
from cghdesk.model.flags import FlagKind
from cghdesk.model.history import now
from cghdesk.model.presets import PRESETS, SampleKind
from cghdesk.model.regions import size_text
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.reports import (
    EmbryoProfile,
    Heading,
    Letterhead,
    NewPage,
    Paragraph,
    Part,
    Report,
    ReportTable,
    Signatures,
    Style,
    TableCell,
    Tone,
)
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import counted
from cghdesk.workflow.reporting.embryo_section import CARRIER_LIMIT, copies_text
from cghdesk.workflow.reporting.material import build_text, facts, report_title, sample_title, table, time_text
from cghdesk.workflow.reporting.signatures import without_checker

_CLASS_TONES = {EmbryoClass.EUPLOID: Tone.PASS, EmbryoClass.REVIEW: Tone.REVIEW, EmbryoClass.NO_RESULT: Tone.FAIL}
_COLUMN_WIDTHS = {"Embryo": 90, "Result": 68, "Findings": 270, "Translocation": 170, "Sex": 48, "Signed": 66}


def is_authorised(cycle: Cycle) -> bool:
    """Whether every embryo that was analysed has all its signatures."""
    analysed = [embryo for embryo in cycle.embryos if embryo.summary]
    return bool(analysed) and all(embryo.is_authorised for embryo in analysed)


def compose_cycle_report(cycle: Cycle, cases: Sequence[Case], namesakes: int, template: ReportTemplate) -> Report:
    """`cases` are those of the cycle's embryos.

    `namesakes` is the number of embryos whose cycle has its name, but whose patient is another.
    """
    is_final = is_authorised(cycle)
    status = ["AMENDED REPORT"] if any(embryo.earlier_versions for embryo in cycle.embryos) else []
    if not is_final:
        status.append("DRAFT, not signed off")
    title = f"{report_title(template, cycle.embryos)}: cycle"
    parts = [
        Letterhead(template.laboratory, template.address, template.logo, title, ". ".join(status)),
        *_patient(cycle),
        *_result(cycle),
        table(_COLUMN_WIDTHS, [_cells(embryo, cycle) for embryo in cycle.embryos]),
        *_remarks(cycle),
        *([] if is_final else _namesake_remark(namesakes)),
        _signatures(cycle, template, is_final),
        NewPage("Profiles"),
        *_profiles(cases, cycle.is_masked),
        *_translocation(cycle),
        *_limits(cycle, template),
    ]
    return Report(
        title=" · ".join(filter(None, [f"Cycle {cycle.name}".strip(), cycle.detail("patient_name")])),
        footer=" · ".join(filter(None, ["" if is_final else "DRAFT", template.footer])),
        parts=tuple(parts),
        chromosome_lengths={},
        cytobands=None,
    )


def _translocations(cycle: Cycle) -> list[str]:
    summaries = [embryo.summary for embryo in cycle.embryos if embryo.summary]
    return list(dict.fromkeys(summary.segregation.translocation for summary in summaries if summary.segregation))


def _patient(cycle: Cycle) -> list[Part]:
    identity = {
        "Patient": cycle.detail("patient_name"),
        "Patient ID": cycle.detail("patient_id"),
        "Date of birth": cycle.detail("birth_date"),
        "Cycle": cycle.title,
        "Specimen": cycle.detail("specimen"),
    }
    referral = {
        "Referrer": cycle.detail("referrer"),
        "Indication": cycle.detail("indication"),
        "Parent carries": "; ".join(_translocations(cycle)),
    }
    return [facts(identity, paired=True), facts(referral)]


def _result(cycle: Cycle) -> list[Part]:
    """A carrier's embryo is named as euploid only if it was tested for the translocation."""
    euploid = [embryo for embryo in cycle.embryos if embryo_class(embryo) is EmbryoClass.EUPLOID]
    untested = [
        each.name for each in euploid if _translocations(cycle) and each.summary and not each.summary.segregation
    ]
    names = [embryo.name for embryo in euploid if embryo.name not in untested]
    line = f"Euploid: {', '.join(names)}" if names else f"No embryo was found euploid{' and balanced' * bool(untested)}"
    parts: list[Part] = [Heading("Result"), Paragraph(line, Style.OUTCOME, Tone.PASS if names else Tone.PLAIN)]
    if untested:
        text = f"No change found, but not tested for the parent's translocation: {', '.join(untested)}."
        parts.append(Paragraph(text, Style.FINDING, Tone.REVIEW))
    if old := [embryo.name for embryo in euploid if is_normal_by_earlier_caller(embryo)]:
        text = f"Analysed by version 0.1.0, which could call an abnormal or failed array normal: {', '.join(old)}."
        parts.append(Paragraph(f"{text} Run them again.", Style.FINDING, Tone.REVIEW))
    return [*parts, Paragraph(f"{cycle_text(cycle)}.", Style.FINDING)]


def _what_may_hide(cycle: Cycle) -> str:
    """The detection limits of the least sensitive array among the euploid embryos."""
    euploid = [each.summary for each in cycle.embryos if each.summary and embryo_class(each) is EmbryoClass.EUPLOID]
    limits = [summary.sensitivity for summary in euploid if summary.sensitivity and summary.response]
    if not limits:
        return ""
    usual = max(each.mosaic_fraction or 1 for each in limits)
    hardest = max(each.any_mosaic_fraction or 1 for each in limits)
    sizes = [(each.gain_probes or math.inf) * each.probe_spacing for each in limits]
    segments = f"a segment of {size_text(max(sizes))}" if math.isfinite(max(sizes)) else "no segment"
    if all(embryo.kind is SampleKind.SINGLE_CELL for embryo in cycle.embryos):  # one cell is no mosaic
        return f"In the euploid embryos, these arrays would surely show {segments}. A smaller one may be missed."
    return (
        f"In the euploid embryos, these arrays would surely show {segments} in every cell, and a trisomy in "
        f"{usual:.0%} of cells ({hardest:.0%} for the hardest chromosome). "
        "Less than that, and a mosaic of X or Y, may be missed."
    )


def _cells(embryo: Sample, cycle: Cycle) -> tuple[TableCell, ...]:
    result = embryo_class(embryo)
    summary = embryo.summary if embryo.verdict is not Verdict.NO_RESULT else None
    product = ""
    if summary and _translocations(cycle):
        product = summary.segregation.product if summary.segregation else "Not tested"
    return (
        TableCell(sample_title(embryo), bold=True),
        TableCell(result.label, _CLASS_TONES.get(result, Tone.PLAIN), bold=True),
        TableCell("\n".join(filter(None, [findings_text(embryo), embryo.details.conclusion]))),
        TableCell(product),
        TableCell(summary.pairing.sample if summary and not cycle.is_masked else ""),
        TableCell(embryo.signed.time[:10] if embryo.signed else ""),
    )


def _remarks(cycle: Cycle) -> list[Part]:
    text = (
        "Euploid: no reportable change. Aneuploid: a whole chromosome, in every cell. Segmental: a part of one. "
        f"Mosaic: only in some of the cells. Complex: {COMPLEX_FROM} chromosomes or more. "
        "Review: neither normal nor abnormal yet. No result: the test failed."
    )
    parts: list[Part] = [Paragraph(text, Style.SMALL, Tone.FAINT)]
    if limits := _what_may_hide(cycle):
        parts.append(Paragraph(limits, Style.SMALL))
    if _translocations(cycle):
        parts.append(Paragraph(CARRIER_LIMIT, Style.SMALL, Tone.FAINT))
    if cycle.is_masked:
        text = "The sex is not reported. X and Y are hatched in a profile, unless they have a change."
        parts.append(Paragraph(text, Style.SMALL, Tone.FAINT))
    if not cycle.name:
        parts.append(
            Paragraph("These embryos were given no cycle. Check that they are one patient's.", tone=Tone.REVIEW)
        )
    for embryo in cycle.embryos:
        for earlier in embryo.earlier_versions[-1:]:
            parts.append(Paragraph(f"Amended: {embryo.name}, which read “{earlier.outcome}”. {earlier.reason}"))
    flags = {flag.kind: flag for embryo in cycle.embryos for flag in embryo.flags}
    for kind in (FlagKind.SIMULATED, FlagKind.DYE_ASSUMED):
        if flag := flags.get(kind):
            parts.append(Paragraph(f"{flag.title}: {flag.detail}", tone=Tone.REVIEW))
    return parts


def _namesake_remark(namesakes: int) -> list[Part]:
    text = f"Left out, as another patient's: {counted(namesakes, 'embryo')} of a cycle with this name."
    return [Paragraph(text, tone=Tone.REVIEW)] if namesakes else []


def _signatures(cycle: Cycle, template: ReportTemplate, is_final: bool) -> Signatures:
    signed = [(embryo.name, embryo.signed) for embryo in cycle.embryos if embryo.signed]
    if not is_final:
        done = f"{len(signed)} of {counted(len(cycle.embryos), 'embryo')} signed off"
        if waiting := sum(not sign_off.is_authorised for _, sign_off in signed):
            done += f", {waiting} awaiting the second signature"
        return Signatures(f"{done}. This draft was made on {time_text(now())}.", ())
    analysts = " and ".join(dict.fromkeys(sign_off.analyst for _, sign_off in signed))
    lines = [f"Signed off by {analysts}, last on {time_text(max(sign_off.time for _, sign_off in signed))}."]
    private = {embryo.name for embryo in cycle.embryos if embryo.has_private_notes}
    lines += [f"Note on {name}: {sign_off.note}" for name, sign_off in signed if sign_off.note and name not in private]
    checks = [(name, sign_off.check) for name, sign_off in signed if sign_off.check]
    if len(checks) < len(signed):
        return Signatures("\n".join(lines), template.roles)
    checkers = " and ".join(dict.fromkeys(check.checker for _, check in checks))
    lines.append(f"Checked and authorised by {checkers}, last on {time_text(max(check.time for _, check in checks))}.")
    lines += [f"Checker's note on {name}: {check.note}" for name, check in checks if check.note and name not in private]
    return Signatures("\n".join(lines), without_checker(template.roles))


def _profiles(cases: Sequence[Case], is_masked: bool) -> list[Part]:
    parts: list[Part] = []
    for number, case in enumerate(case for case in cases if case.sample.summary):
        embryo = case.sample
        if is_masked and embryo.shows_sex_needlessly:
            parts.append(Paragraph(f"{embryo.name}: its profile is withheld, for it would show the sex."))
            continue
        parts.append(EmbryoProfile(f"{embryo.name}: {embryo_class(embryo).label.lower()}", number))
        dlrs = f"DLRS {embryo.summary.dlrs:.2f}, QC {embryo.summary.qc}" if embryo.summary else ""
        parts.append(Paragraph(" · ".join(filter(None, [case.iscn, dlrs])), Style.SMALL, Tone.FAINT))
    return parts


def _translocation(cycle: Cycle) -> list[Part]:
    """Each embryo's copies of each segment."""
    parts: list[Part] = []
    for translocation in _translocations(cycle):
        tested = [
            (embryo, embryo.summary.segregation.segments)
            for embryo in cycle.embryos
            if embryo.summary and embryo.summary.segregation and embryo.verdict is not Verdict.NO_RESULT
            if embryo.summary.segregation.translocation == translocation
        ]
        if tested:
            titles = ("Embryo", *(each.name for each in tested[0][1]))
            rows = tuple(
                (
                    TableCell(embryo.name),
                    *(TableCell(f"{copies_text(each)}, {counted(each.probes, 'probe')}") for each in own),
                )
                for embryo, own in tested
            )
            parts += [
                Heading(f"Copies of the segments of {translocation}"),
                ReportTable(titles, (1,) * len(titles), rows),
            ]
    return parts


def _limits(cycle: Cycle, template: ReportTemplate) -> list[Part]:
    analysed = [embryo for embryo in cycle.embryos if embryo.summary]
    bands = [
        f"from {embryo.settings['embryo.euploid_below']:g}% to {embryo.settings['calling.mosaic_below']:g}% of cells"
        for embryo in analysed
        if embryo.kind is SampleKind.BIOPSY
    ]
    scopes = dict.fromkeys(blind_spots(embryo.summary) for embryo in cycle.embryos if embryo.summary)
    rows = {
        "Array": "; ".join(dict.fromkeys(platform(replace(embryo.source, barcode="")) for embryo in analysed)),
        "Genome build": ", ".join(dict.fromkeys(map(build_text, analysed))),
        "Preset": ", ".join(dict.fromkeys(PRESETS[embryo.settings["preset"]].title for embryo in analysed)),
        "Mosaic band": "; ".join(dict.fromkeys(bands)),
        "Scope": " ".join([*scopes, "The cells that were tested need not stand for the whole embryo."]),
        "Details": "Each embryo's own report gives its QC, its method, and the smallest changes that it can show.",
        "Validation": template.validation,
    }
    return [Heading("Method and limits"), facts(rows, small=True)]
