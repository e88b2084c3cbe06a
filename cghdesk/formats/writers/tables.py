"""The rows of the calls, samples and candidates tables, header first. Coordinates are 1-based and inclusive."""

import math
from collections.abc import Iterator, Sequence

from cghdesk.formats.writers.exported import Exported
from cghdesk.model.calls import Call
from cghdesk.model.coverage import regions_without_data
from cghdesk.model.review import FindingState

Row = Sequence[str | int | float | None]
DECIMALS = 4

CALL_COLUMNS = (
    "sample", "chrom", "start", "end", "type", "probes", "log2", "p_snr", "size", "bands", "outer_start", "outer_end",
    "copy_number", "mosaic_fraction", "confidence", "genes", "iscn", "expected_log2", "origin", "classification",
    "inheritance", "comment", "qc", "flags", "dosage_genes", "syndromes", "population_frequency", "seen", "genome",
)  # fmt: skip
SAMPLE_COLUMNS = (
    "sample", "status", "probes", "dlrs", "hurst", "sex", "qc", "flags", "iscn", "message", "outcome", "calls",
    "possible_mosaics", "no_data", "reference_sex", "test_dye", "genome", "file", "signed_off_by", "signed_off_at",
)  # fmt: skip
CANDIDATE_COLUMNS = ("sample", "chrom", "start", "end", "probe", "log2", "qc", "flags")


def rounded(value: float | None, decimals: int = DECIMALS) -> float | None:
    """None for a value that is missing or not finite. Adding 0 turns -0.0 into 0.0."""
    return round(float(value), decimals) + 0.0 if value is not None and math.isfinite(value) else None


def call_rows(samples: Sequence[Exported]) -> Iterator[Row]:
    yield CALL_COLUMNS
    for sample in samples:
        qc, flags = sample.qc, sample.flags
        for finding, annotation in sample.case.reported:
            call, assessment = finding.call, finding.assessment
            yield (
                *(sample.case.sample.name, call.chrom, call.start + 1, call.end, call.type, call.probes),
                *(rounded(call.log2), rounded(call.p_snr, 2), call.size, annotation.bands),
                *(call.outer_start + 1, call.outer_end, call.copy_number, rounded(call.mosaic_fraction, 2)),
                *(call.confidence, ", ".join(annotation.genes), annotation.iscn, rounded(call.expected_log2)),
                *(finding.origin, assessment.classification, assessment.inheritance, assessment.comment, qc, flags),
                *(", ".join(annotation.dosage_genes), "; ".join(annotation.syndromes)),
                *(rounded(annotation.population_frequency), annotation.seen, sample.build),
            )


def sample_rows(samples: Sequence[Exported]) -> Iterator[Row]:
    yield SAMPLE_COLUMNS
    for sample in samples:
        case, summary = sample.case, sample.case.sample.summary
        row: dict[str, str | int | float | None] = {
            "sample": case.sample.name,
            "status": case.sample.status,
            "flags": sample.flags,
            "iscn": case.iscn,
            "message": " ".join(filter(None, [case.sample.message, *(flag.detail for flag in case.sample.flags)])),
            "outcome": case.sample.outcome,
            "genome": sample.build,
            "file": case.sample.source.file,
        }
        if summary:
            possible = [finding.call for finding in case.sample.findings if finding.state is FindingState.POSSIBLE]
            row |= {
                "probes": summary.probes,
                "dlrs": rounded(summary.dlrs),
                "hurst": rounded(summary.hurst),
                "sex": summary.pairing.sample,
                "qc": summary.qc,
                "calls": len(case.reported),
                "possible_mosaics": "; ".join(map(_possible, possible)),
                "no_data": "; ".join(region.locus for region in regions_without_data(summary)),
                "reference_sex": summary.pairing.reference,
                "test_dye": summary.test_dye,
            }
        if case.sample.signed:
            row |= {"signed_off_by": case.sample.signed.analyst, "signed_off_at": case.sample.signed.time}
        yield [row.get(column) for column in SAMPLE_COLUMNS]


def candidate_rows(samples: Sequence[Exported]) -> Iterator[Row]:
    yield CANDIDATE_COLUMNS
    for sample in samples:
        name, qc, flags = sample.case.sample.name, sample.qc, sample.flags
        for found in sample.case.sample.summary.candidates if sample.case.sample.summary else ():
            yield name, found.chrom, found.start + 1, found.end, found.probe, rounded(found.log2), qc, flags


def _possible(call: Call) -> str:
    share = "" if call.mosaic_fraction is None else f" in about {call.mosaic_fraction:.0%} of cells"
    return f"{call.locus} {call.type}{share}"
