"""Parses a VCF's records with vcfpy, and keeps what they say of each sample's alleles at biallelic SNVs.

vcfpy's errors and warnings quote the record, so none of them is passed on or logged.
"""

import io
import math
import re
import warnings
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import vcfpy
from vcfpy.exceptions import VCFPyException, VCFPyWarning

from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats, Genotype, Integers, Mask

# vcfpy gets a header of our own. It refuses header lines that real files have, and files often leave fields undeclared.
_NUMBERS = {"AD": ".", "AO": ".", "RD": "1", "RO": "1", "DP": "1", "GQ": "1", "BAF": "1", "LRR": "1"}
_HEADER = (
    "##fileformat=VCFv4.2\n"
    '##INFO=<ID=ALLELE_B,Number=1,Type=String,Description="">\n'
    '##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'
    + "".join(f'##FORMAT=<ID={key},Number={count},Type=Float,Description="">\n' for key, count in _NUMBERS.items())
    + "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"
)
_QUALITY_COLUMN = 5
_FORMAT_COLUMN = 8
_ALLELE_B = re.compile(r"(?<![^;])ALLELE_B=[^;]*")
_ANY_OTHER_ALLELE = ("NON_REF", "*")  # a gVCF adds one of these to every record
_BASES = frozenset("ACGTacgt")
_GENOTYPES = {
    (0,): Genotype.AA,
    (1,): Genotype.BB,
    (0, 0): Genotype.AA,
    (0, 1): Genotype.AB,
    (1, 0): Genotype.AB,
    (1, 1): Genotype.BB,
}
_NO_VALUES = (Genotype.NO_CALL, *[math.nan] * 6)


@dataclass(frozen=True, eq=False, kw_only=True)
class Calls:
    """One sample's values, for each record."""

    genotype: Integers  # the ALT alleles of two
    quality: Floats
    depth: Floats
    reference_reads: Floats
    alternative_reads: Floats
    share: Floats  # BAF, of the array's B allele
    ratio: Floats  # LRR


@dataclass(frozen=True, eq=False, kw_only=True)
class Records:
    alternative: Integers  # the letter of a biallelic SNV's ALT, and 0 for any other record
    is_structural: Mask
    b_allele: Floats  # 0 where the array's B allele is REF, 1 where it is ALT, and NaN where the record does not say
    samples: list[Calls]


def parse_records(lines: Iterable[tuple[int, str]], sample_count: int) -> Records:
    """From each record's line number and text."""
    warnings.filterwarnings("ignore", category=VCFPyWarning)  # for good: catch_warnings is not safe on a thread
    header = _HEADER + "".join(f"\tsample{number}" for number in range(sample_count))
    parser = vcfpy.Reader.from_stream(io.StringIO(header + "\n")).parser  # type: ignore[arg-type]
    sites = array("f")
    values = array("f")
    for number, text in lines:
        try:
            record = parser.parse_line(_without_annotation(text))
            base = _alternative_base(record)
            is_structural = not base and any(map(_is_structural, record.ALT))
            sites.extend((ord(base or "\0"), is_structural, _b_allele(record, base)))
            for call in record.calls:
                values.extend(_values_of(call) if base else _NO_VALUES)
        except (VCFPyException, ValueError, TypeError, LookupError, OverflowError, AssertionError):
            raise InputError(f"Line {number} is no valid VCF record. The file is damaged there.") from None
    alternative, structural, b_allele = np.frombuffer(sites, np.float32).reshape(-1, 3).T
    columns = np.frombuffer(values, np.float32).reshape(len(alternative), sample_count, len(_NO_VALUES))
    return Records(
        alternative=alternative.astype(np.uint8),
        is_structural=structural > 0,
        b_allele=b_allele,
        samples=[_calls(columns[:, sample]) for sample in range(sample_count)],
    )


def _without_annotation(text: str) -> str:
    """QUAL, FILTER and all of INFO but ALLELE_B are not needed, and would take most of the time."""
    cells = text.replace('"', "").split("\t", _FORMAT_COLUMN)  # a spreadsheet quotes cells with commas
    allele_b = _ALLELE_B.search(cells[_FORMAT_COLUMN - 1])
    cells[_QUALITY_COLUMN:_FORMAT_COLUMN] = ".", ".", allele_b[0] if allele_b else "."
    return "\t".join(cells)


def _is_structural(allele: Any) -> bool:
    return not isinstance(allele, vcfpy.Substitution) and getattr(allele, "value", "") not in _ANY_OTHER_ALLELE


def _alternative_base(record: Any) -> str:
    """Empty unless the record is a biallelic SNV."""
    alleles = record.ALT
    if len(alleles) == 2 and isinstance(alleles[1], vcfpy.SymbolicAllele) and not _is_structural(alleles[1]):
        alleles = alleles[:1]
    is_snv = len(alleles) == 1 and alleles[0].type == vcfpy.SNV and {record.REF, alleles[0].value} <= _BASES
    return str(alleles[0].value).upper() if is_snv else ""


def _b_allele(record: Any, alternative: str) -> float:
    """gtc2vcf gives the allele's number. Picard gives its base, with a star if that is REF."""
    allele = (record.INFO.get("ALLELE_B") or "?").rstrip("*").upper()
    if allele in ("0", record.REF.upper()):
        return 0
    return 1 if allele in ("1", alternative) else math.nan


def _values_of(call: Any) -> tuple[float, ...]:
    """In the order of `Calls`."""
    data = call.data
    depth = _number(data.get("DP"))
    reads = data.get("AD") or []
    if len(reads) > 1:
        reference, alternative = _number(reads[0]), _number(reads[1])
    elif reads and "RD" in data:  # VarScan's AD counts only the alternative allele
        reference, alternative = _number(data["RD"]), _number(reads[0])
    elif reads := data.get("AO"):
        alternative = _number(reads[0])
        reference = depth - alternative if data.get("RO") is None else _number(data["RO"])
    else:
        reference = alternative = math.nan
    genotype = _GENOTYPES.get(tuple(call.gt_alleles or ()), Genotype.NO_CALL)
    quality = _number(data.get("GQ"))
    return genotype, quality, depth, reference, alternative, _number(data.get("BAF")), _number(data.get("LRR"))


def _number(value: Any) -> float:
    """Text that vcfpy could not convert raises ValueError."""
    return math.nan if value is None or value == "" else float(value)


def _calls(columns: Floats) -> Calls:
    genotype, quality, depth, reference_reads, alternative_reads, share, ratio = columns.T
    return Calls(
        genotype=genotype.astype(np.int8),
        quality=quality,
        depth=depth,
        reference_reads=reference_reads,
        alternative_reads=alternative_reads,
        share=share,
        ratio=ratio,
    )
