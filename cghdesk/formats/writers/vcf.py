"""One sample's calls as VCF 4.4.

An array measures only the total copy number, for which the specification asks for one <CNV> allele and no genotype.
Annotators such as AnnotSV rank only <DEL> and <DUP>, so a second form has those.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cghdesk.formats.writers.exported import Exported, genome_order, only_sample
from cghdesk.formats.writers.files import write_lines
from cghdesk.formats.writers.tables import rounded
from cghdesk.formats.writers.text import bare_cell, phrase
from cghdesk.model.calls import Call, Direction
from cghdesk.model.chromosomes import order
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import Region
from cghdesk.model.review import Annotation, Finding
from cghdesk.version import __version__

_CNV = "CNV"
_ALLELES = {
    _CNV: "Region of altered dosage",
    "DEL": "Region with fewer copies than normal",
    "DUP": "Region with more copies than normal",
}
_ALL_CNV = dict.fromkeys(Direction, _CNV)
_DEL_AND_DUP = {Direction.LOSS: "DEL", Direction.GAIN: "DUP", Direction.NEUTRAL: _CNV}
_FILTERS = {
    "FailedQC": "The sample failed QC",
    "NoResult": "Not a call: the copy number here is unknown, for the REASON given",
}
_INFO = (
    ("IMPRECISE", "0", "Flag", "The ends lie between probes"),
    ("END", "1", "Integer", "Last base of the last abnormal probe"),
    ("SVLEN", "A", "Integer", "Bases affected"),
    ("SVTYPE", "1", "String", "The type of ALT, for readers of older versions"),
    ("SVCLAIM", "A", "String", "D: the evidence is dosage alone"),
    ("CIPOS", ".", "Integer", "Offsets from POS to the flanking normal probe"),
    ("CIEND", ".", "Integer", "Offsets from END to the flanking normal probe"),
    ("CHANGE", "1", "String", "loss, homozygous_loss, gain, amplification, loh or upd"),
    ("BANDS", "1", "String", "Chromosome bands"),
    ("ORIGIN", "1", "String", "computed, or else edited or added by the analyst"),
    ("CLASS", "1", "String", "The analyst's classification"),
    ("INHERITANCE", "1", "String", "Inheritance, as an ISCN suffix"),
    ("REPORTABLE", "1", "String", "yes, or no for a call that is common, set aside or still to review"),
    ("REASON", "1", "String", "Why there is no result"),
)
_FORMAT = (
    ("GT", "1", "String", "Genotype, which an array cannot tell"),
    ("CN", "1", "Float", "Total copies; in a mosaic, those of the abnormal cells"),
    ("NCN", "1", "Integer", "Normal number of copies here"),
    ("MF", "1", "Float", "Estimated share of abnormal cells in a mosaic"),
    ("NP", "1", "Integer", "Probes"),
    ("LR", "1", "Float", "Measured log2 ratio"),
    ("ELR", "1", "Float", "log2 ratio expected for the normal number of copies"),
)
_MINOR_COPIES = ("MCN", "1", "Integer", "Copies of the rarer parental chromosome")


def write_vcf(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, only_sample(samples, "VCF"), _ALL_CNV)


def write_vcf_del_dup(path: Path, samples: Sequence[Exported]) -> None:
    _write(path, only_sample(samples, "VCF"), _DEL_AND_DUP)


def _write(path: Path, exported: Exported, alleles: Mapping[Direction, str]) -> None:
    vcf_filter = "FailedQC" if exported.qc is QcStatus.FAIL else "PASS"
    records: list[tuple[Region, str]] = [(region, _no_result(region, why)) for region, why in exported.unassessed()]
    for found, annotation in exported.case.called:
        records.append((found.call, _record(found, annotation, _allele(found.call, alleles), vcf_filter)))
    records.sort(key=lambda record: genome_order(record[0]))
    header = _header(exported, {region.chrom for region, _ in records}, {_CNV, *alleles.values()})
    write_lines(path, [*header, *(line for _, line in records)])


def _allele(call: Call, alleles: Mapping[Direction, str]) -> str:
    """Normal copies within a deletion are no duplication, and an annotator would rank them as one."""
    return _CNV if call.to_normal else alleles[call.direction]


def _header(exported: Exported, chromosomes: set[str], alleles: set[str]) -> Iterator[str]:
    case = exported.case
    lengths = exported.genome.lengths if exported.genome else {}
    yield "##fileformat=VCFv4.4"
    yield f"##source=cghdesk {__version__}"
    facts = {
        "reference": exported.genome.assembly if exported.genome else exported.build,
        "cghdeskStatus": case.sample.status,
        "cghdeskOutcome": case.sample.outcome,
        "cghdeskQC": exported.qc,
        "cghdeskFlags": exported.flags,
        "cghdeskISCN": case.iscn,
        "cghdeskMessage": case.sample.message,
        "cghdeskVerdict": case.sample.verdict,
        "cghdeskIdentifier": case.sample.details.identifier,
        "cghdeskConclusion": case.sample.details.conclusion,
    }
    yield from (f"##{key}={phrase(value)}" for key, value in facts.items() if value)
    for chrom in sorted(chromosomes | set(lengths), key=order):
        yield f"##contig=<ID={chrom},length={lengths[chrom]}>" if chrom in lengths else f"##contig=<ID={chrom}>"
    yield from (f'##ALT=<ID={name},Description="{text}">' for name, text in _ALLELES.items() if name in alleles)
    yield from (f'##FILTER=<ID={name},Description="{text}">' for name, text in _FILTERS.items())
    has_alleles = case.sample.summary is not None and case.sample.summary.alleles is not None
    for kind, fields in (("INFO", _INFO), ("FORMAT", (*_FORMAT, _MINOR_COPIES) if has_alleles else _FORMAT)):
        for name, number, datatype, text in fields:
            yield f'##{kind}=<ID={name},Number={number},Type={datatype},Description="{text}">'
    yield f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{bare_cell(case.sample.name).strip() or 'sample'}"


def _padding_base(region: Region) -> int:
    """The base before the region. At a chromosome's start it is base 1, because some readers refuse POS 0."""
    return max(region.start, 1)


def _record(finding: Finding, annotation: Annotation, allele: str, vcf_filter: str) -> str:
    call = finding.call
    position = _padding_base(call)
    words = {
        "CHANGE": call.type,
        "BANDS": annotation.bands,
        "ORIGIN": finding.origin,
        "CLASS": finding.assessment.classification,
        "INHERITANCE": finding.assessment.inheritance or (call.disomy.code if call.disomy else ""),
        "REPORTABLE": "yes" if finding.reportable else "no",
    }
    info = [
        f"IMPRECISE;END={call.end};SVLEN={call.end - position};SVTYPE={allele};SVCLAIM=D",
        f"CIPOS={min(max(call.outer_start, 1) - position, 0)},0;CIEND=0,{max(call.outer_end - call.end, 0)}",
        *(f"{key}={_token(value)}" for key, value in words.items() if value),
    ]
    fields = {
        "GT": None,
        "CN": call.copy_number,
        "NCN": call.normal_copies,
        "MF": rounded(call.mosaic_fraction, 2),
        "NP": call.probes,
        "LR": rounded(call.log2) if call.has_ratio else None,
        "ELR": rounded(call.expected_log2) if call.has_ratio else None,
    }
    if call.minor_copies is not None:
        fields["MCN"] = call.minor_copies
    values = ":".join("." if value is None else str(value) for value in fields.values())
    keys = ":".join(fields)
    return f"{call.chrom}\t{position}\t.\tN\t<{allele}>\t.\t{vcf_filter}\t{';'.join(info)}\t{keys}\t{values}"


def _no_result(region: Region, why: str) -> str:
    info = f"END={region.end};REASON={_token(why)}"
    return f"{region.chrom}\t{region.start + 1}\t.\tN\t.\t.\tNoResult\t{info}\tGT\t."


def _token(text: str) -> str:
    return re.sub(r"[^\w.]", "_", text)
