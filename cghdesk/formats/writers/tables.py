"""The rows of the tables of calls, possible calls, samples and candidates, header first.

Coordinates are 1-based and inclusive. New columns follow the old ones, for programs read them by place.
"""

import math
from collections.abc import Iterator, Sequence

from cghdesk.formats.writers.exported import Exported, has_probe_ratios
from cghdesk.model.alleles import Platform
from cghdesk.model.calls import Call
from cghdesk.model.coverage import regions_without_data
from cghdesk.model.embryos import embryo_class
from cghdesk.model.laboratory import UNAVAILABLE
from cghdesk.model.outcome import open_reason
from cghdesk.model.review import Annotation, Finding, FindingState
from cghdesk.model.verdict import Verdict

Cell = str | int | float | None
Row = Sequence[Cell]
DECIMALS = 4

CALL_COLUMNS = (
    "sample", "chrom", "start", "end", "type", "probes", "log2", "p_snr", "size", "bands", "outer_start", "outer_end",
    "copy_number", "mosaic_fraction", "confidence", "genes", "iscn", "expected_log2", "origin", "classification",
    "inheritance", "comment", "qc", "flags", "dosage_genes", "syndromes", "population_frequency", "seen", "genome",
    "reportable", "exons", "finding", "triage", "priority", "triage_reason", "identifier", "cancer_genes",
    "tumour_share", "proposed_inheritance", "lab_seen", "lab_cases", "minor_copies", "parent_of_origin",
    "recessive_genes",
)  # fmt: skip
POSSIBLE_COLUMNS = (*CALL_COLUMNS, "reason")
SAMPLE_COLUMNS = (
    "sample", "status", "probes", "dlrs", "hurst", "sex", "qc", "flags", "iscn", "message", "outcome", "calls",
    "possible_mosaics", "no_data", "reference_sex", "test_dye", "genome", "file", "signed_off_by", "signed_off_at",
    "verdict", "response", "identifier", "conclusion", "leading_finding", "reportable_calls", "iscn_all",
    "report_version", "purity", "ploidy", "embryo", "cycle", "translocation", "group", "checked_by", "checked_at",
    "stage", "roh_percent", "mixture_percent",
)  # fmt: skip
PERSONAL_COLUMNS = ("patient_name", "birth_date")  # they follow the samples' columns, only when asked for
CANDIDATE_COLUMNS = ("sample", "chrom", "start", "end", "probe", "log2", "qc", "flags", "genome")


def rounded(value: float | None, decimals: int = DECIMALS) -> float | None:
    """None for a value that is missing or not finite. Adding 0 turns -0.0 into 0.0."""
    return round(float(value), decimals) + 0.0 if value is not None and math.isfinite(value) else None


def call_rows(samples: Sequence[Exported]) -> Iterator[Row]:
    yield CALL_COLUMNS
    for exported in samples:
        for finding, annotation in exported.case.called:
            cells = _call_cells(exported, finding, annotation)
            yield [cells[column] for column in CALL_COLUMNS]


def possible_rows(samples: Sequence[Exported]) -> Iterator[Row]:
    """What falls short of a call."""
    yield POSSIBLE_COLUMNS
    for exported in samples:
        for finding, annotation in exported.case.falling_short:
            cells = _call_cells(exported, finding, annotation) | {"reason": open_reason(finding)}
            yield [cells[column] for column in POSSIBLE_COLUMNS]


def _call_cells(exported: Exported, finding: Finding, annotation: Annotation) -> dict[str, Cell]:
    call = finding.call
    proposal = exported.proposals.get(call)
    count = exported.lab_counts.get(call)
    return {
        "sample": exported.sample.name,
        "chrom": call.chrom,
        "start": call.start + 1,
        "end": call.end,
        "type": call.type,
        "probes": call.probes,
        "log2": rounded(call.log2) if call.has_ratio else None,
        "p_snr": None if call.is_neutral else rounded(call.p_snr, 2),
        "size": call.size,
        "bands": annotation.bands,
        "outer_start": call.outer_start + 1,
        "outer_end": call.outer_end,
        "copy_number": call.copy_number,
        "mosaic_fraction": rounded(call.mosaic_fraction, 2),
        "confidence": call.confidence,
        "genes": ", ".join(annotation.genes),
        "iscn": annotation.iscn,
        "expected_log2": rounded(call.expected_log2) if call.has_ratio else None,
        "origin": finding.origin,
        "classification": finding.assessment.classification,
        "inheritance": finding.assessment.inheritance,
        "comment": finding.assessment.comment,
        "qc": exported.qc,
        "flags": exported.flags,
        "dosage_genes": ", ".join(annotation.dosage_genes),
        "syndromes": "; ".join(annotation.syndromes),
        "population_frequency": rounded(annotation.population_frequency),
        "seen": annotation.seen,
        "genome": exported.build,
        "reportable": "yes" if finding.reportable else "no",
        "exons": annotation.exons,
        "finding": finding.name,
        "triage": finding.group,
        "priority": finding.triage.priority if finding.triage else None,
        "triage_reason": finding.triage.reason if finding.triage else "",
        "identifier": exported.sample.details.identifier,
        "cancer_genes": ", ".join(finding.cancer_genes),
        "tumour_share": rounded(call.tumour_share, 2),
        "proposed_inheritance": proposal.code if proposal else "",
        "lab_seen": count.seen if count else UNAVAILABLE,
        "lab_cases": count.cases if count else UNAVAILABLE,
        "minor_copies": call.minor_copies,
        "parent_of_origin": proposal.origin.adjective if proposal and proposal.origin else "",
        "recessive_genes": ", ".join(annotation.recessive_genes),
    }


def sample_rows(samples: Sequence[Exported]) -> Iterator[Row]:
    with_names = any(exported.with_names for exported in samples)
    columns = (*SAMPLE_COLUMNS, *PERSONAL_COLUMNS) if with_names else SAMPLE_COLUMNS
    yield columns
    for exported in samples:
        cells = _sample_cells(exported)
        yield [cells.get(column) for column in columns]


def _sample_cells(exported: Exported) -> dict[str, Cell]:
    sample = exported.sample
    cells: dict[str, Cell] = {
        "sample": sample.name,
        "status": sample.status,
        "flags": exported.flags,
        "iscn": exported.case.iscn,
        "message": " ".join(filter(None, [sample.message, *(flag.detail for flag in sample.flags)])),
        "outcome": sample.outcome,
        "genome": exported.build,
        "file": sample.source.files,
        "verdict": sample.verdict,
        "identifier": sample.details.identifier,
        "conclusion": sample.details.conclusion,
        "leading_finding": sample.headline if sample.verdict is Verdict.ABNORMAL else "",
        "iscn_all": exported.case.iscn_all,
        "embryo": embryo_class(sample) if sample.is_embryo else "",
        "cycle": sample.details.cycle,
        "group": sample.details.group,
        "patient_name": sample.details.patient_name,
        "birth_date": sample.details.birth_date,
    }
    if summary := sample.summary:
        possible = [finding.call for finding in sample.findings if finding.state is FindingState.POSSIBLE]
        cells |= {
            "probes": summary.probes,
            "dlrs": rounded(summary.dlrs) if summary.has_ratios else None,
            "hurst": rounded(summary.hurst),
            "sex": summary.pairing.sample,
            "qc": summary.qc,
            "calls": len(exported.case.called),
            "reportable_calls": sum(finding.reportable for finding in sample.findings),
            "possible_mosaics": "; ".join(map(_possible_text, possible)),
            "no_data": "; ".join(region.locus for region in regions_without_data(summary)),
            "reference_sex": summary.pairing.reference if summary.platform is Platform.TWO_COLOUR else "",
            "test_dye": summary.test_dye,
            "response": summary.shown_response.value if summary.shown_response else None,
        }
        if summary.solution and sample.verdict is not Verdict.NO_RESULT:
            cells |= {"purity": rounded(summary.solution.purity, 2), "ploidy": summary.solution.ploidy}
        if summary.alleles and sample.verdict is not Verdict.NO_RESULT:
            foreign = summary.alleles.foreign_share
            cells |= {"roh_percent": summary.alleles.roh_percent, "mixture_percent": foreign and round(100 * foreign)}
        if summary.segregation and sample.verdict is not Verdict.NO_RESULT:
            cells["translocation"] = summary.segregation.product
    if sample.signed:
        cells |= {"signed_off_by": sample.signed.analyst, "signed_off_at": sample.signed.time}
        cells |= {"report_version": sample.version, "stage": "authorised" if sample.is_authorised else "analysed"}
        if check := sample.signed.check:
            cells |= {"checked_by": check.checker, "checked_at": check.time}
    return cells


def _possible_text(call: Call) -> str:
    share = "" if call.mosaic_fraction is None else f" in about {call.mosaic_fraction:.0%} of cells"
    return f"{call.locus} {call.type}{share}"


def candidate_rows(samples: Sequence[Exported]) -> Iterator[Row]:
    yield CANDIDATE_COLUMNS
    for exported in samples:
        summary = exported.sample.summary
        for candidate in summary.candidates if summary and has_probe_ratios(summary) else ():
            place = (candidate.chrom, candidate.start + 1, candidate.end)
            of_sample = (exported.qc, exported.flags, exported.build)
            yield exported.sample.name, *place, candidate.probe, rounded(candidate.log2), *of_sample
